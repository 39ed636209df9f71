#include <gtest/gtest.h>

#include "analysis/cost.hpp"
#include "analysis/hash.hpp"
#include "analysis/springs.hpp"
#include "cases/scenes.hpp"
#include "cases/theory.hpp"
#include "formats/toml/read_scene.hpp"

namespace validation {
namespace {

// Closed forms are good to 45 digits, and these sums lose a few more.
#define EXPECT_PRECISE(actual, expected) \
  EXPECT_LT(abs((actual)-Precise(expected)).to_double(), 1e-35) << (actual).general(20)

Samples sampled(int count, const Precise& interval,
                const std::function<Precise(const Precise&)>& value) {
  Samples samples;
  for (int i = 0; i < count; ++i) samples.push_back(value(i * interval));
  return samples;
}

Trajectory start_of_scene(const std::string& tables) {
  return record(
      kReferenceSolver,
      parse_scene("[solver]\nduration = '1/60'\ngravity = [0, -10, 0]\n" + tables, "scene.toml"));
}

TEST(Fits, AnOrderKeepsItsSign) {
  EXPECT_PRECISE(observed_order({2, 8}, {1, 2}), 2);
  EXPECT_PRECISE(observed_order({2, 1}, {1, 2}), -1);
  EXPECT_FALSE(observed_order({2, 0}, {1, 0}).is_finite());
}

TEST(Fits, AModeIsRecoveredAboutAnyEquilibrium) {
  const Mode mode = fit_mode(
      sampled(40, 0.125, [](const Precise& t) { return 7 + exp(-3 * t / 4) * cos(t + 1); }), 0.125);
  EXPECT_PRECISE(mode.frequency, 1);
  EXPECT_PRECISE(mode.decay_rate, 0.75);
  EXPECT_PRECISE(mode.damping_ratio(), Number("0.6"));
}

TEST(Fits, WhatDoesNotOscillateHasNoFrequency) {
  EXPECT_FALSE(
      fit_mode(sampled(40, 0.125, [](const Precise& t) { return exp(-t) + exp(-5 * t); }), 0.125)
          .frequency.is_finite());
  EXPECT_FALSE(fit_mode({}, 1).frequency.is_finite());
}

TEST(Fits, CrossingsOfACubicAreExact) {
  const Samples times = zero_crossings(
      sampled(8, 0.5, [](const Precise& t) { return (t - 0.25) * (t - 1.75) * (t - 3.375); }), 0.5);
  ASSERT_EQ(times.size(), 3U);
  EXPECT_NEAR(times[0].to_double(), 0.25, 1e-16);
  EXPECT_NEAR(times[1].to_double(), 1.75, 1e-16);
  EXPECT_NEAR(times[2].to_double(), 3.375, 1e-16);
}

TEST(Fits, NothingAndNanNeverLookSmall) {
  EXPECT_FALSE(largest_size({}).is_finite());
  EXPECT_FALSE(largest_size(Samples{1, Precise::nan(), 2}).is_finite());
  EXPECT_FALSE(largest_difference(Samples{1}, Samples{1, 2}).is_finite());
  EXPECT_FALSE(largest({{.size = 1}, {.size = Precise::nan()}, {.size = 2}}).size.is_finite());
  EXPECT_EQ(largest_rise(Samples{3, 1, 1.5, 0}), 0.5);
}

TEST(Mechanics, CountsEveryPartOfABodysEnergyAndMomentum) {
  const Trajectory run = start_of_scene(R"(
    [[body]]
    name = "top"
    mass = 2
    inertia = [1, 3, 5]
    position = [0, 4, 0]
    velocity = [3, 0, 0]
    orientation = [1, 0, 0, 1]  # a quarter turn about z: its own y lies along the world's −x
    angular_velocity = [2, 0, 0]
    [[spring]]
    body_a = "world"
    body_b = "top"
    anchor_b = [1, 0, 0]
    rest_length = 2
    stiffness = 10)");
  const Mechanics mechanics(run.scene);
  const Frame& frame = run.frames[0];
  EXPECT_PRECISE(mechanics.kinetic_energy(frame), 9 + 6);
  EXPECT_PRECISE(mechanics.gravitational_energy(frame), 80);
  EXPECT_PRECISE(mechanics.elastic_energy(frame), 45);
  EXPECT_PRECISE(norm(mechanics.angular_momentum(frame) - PreciseVector{6, 0, -24}), 0);
}

TEST(Mechanics, AStretchedBlockHasTheMaterialsEnergy) {
  const Trajectory run = start_of_scene(R"(
    [[deformable]]
    name = "block"
    box = [1, 2, 3]
    cells = [2, 1, 1]
    density = 10
    youngs_modulus = 5
    poisson_ratio = 0.25  # μ = λ = 2
    deformation = [[1.5, 0, 0], [0, 1, 0], [0, 0, 1]]
    position = [0, 1, 0])");
  const Mechanics mechanics(run.scene);
  EXPECT_PRECISE(mechanics.total_mass(), 60);
  EXPECT_PRECISE(mechanics.continuum(0).volume(run.frames[0].particles[0]), 9);
  EXPECT_PRECISE(mechanics.elastic_energy(run.frames[0]), 6 * (1.25 - 1 + 0.5));
  EXPECT_PRECISE(mechanics.gravitational_energy(run.frames[0]), 600);
}

TEST(SpringFigures, AnOffCentreAnchorIsLighter) {
  Scene scene = Oscillator{.mass = 2, .damping = 5}.scene();
  scene.bodies[1].inertia = {9, 9, 2};
  scene.springs[0].anchor_a = scene.springs[0].anchor_b = {0, 1, 0};
  const SpringFigures figures = figures_of(scene, scene.springs[0]).value();
  EXPECT_PRECISE(figures.effective_mass, 1);
  EXPECT_PRECISE(figures.omega, 10);
  EXPECT_PRECISE(figures.damping_ratio, 0.25);
}

TEST(SpringFigures, TheAddedDampingIsWhatARunShows) {
  const Scene scene = standard_spring(0).scene({.substeps = 2});
  const auto run = run_of(kReferenceSolver, scene);
  EXPECT_PRECISE(figures_of(scene, scene.springs[0]).value().added_damping_ratio,
                 fit_mode(run.column("bob.x"), run.dt()).damping_ratio());
}

TEST(Comparison, SeesAnOrientationAndNamesIt) {
  const Trajectory run = record(kReferenceSolver, tumbling_pair(1));
  Trajectory turned = run;
  Rotation<Precise>& orientation = turned.frames[3].bodies[2].orientation;
  orientation = orientation * Rotation<Precise>{0, 1, 0, 0};
  const Gap gap = largest(gaps(run, turned));
  EXPECT_EQ(gap.where(), "b's orientation at t = 0.05 s");
  EXPECT_PRECISE(gap.size, 2 * turning_radius(run.scene->bodies[2]));
}

TEST(Comparison, EndsWhereEventsFallOnDifferentSubsteps) {
  Scene scene = Oscillator{.offset = 0, .velocity = 1}.scene();
  scene.springs[0].break_force = 5;
  const Trajectory early = record(kFixedSolver, scene);
  EXPECT_EQ(frames_before_branching(early, record(kReferenceSolver, scene)), early.frames.size());
  scene.springs[0].break_force = "5.3";  // in the same frame, the fourth, and a later substep
  EXPECT_EQ(frames_before_branching(early, record(kFixedSolver, scene)), 4U);
}

TEST(Hash, SeesOneBitOfAnyPartOfTheState) {
  const Frame frame = record(kFixedSolver, medley()).frames.back();
  const Precise bit = Precise::from_fixed(0, 1);
  std::vector<Frame> changed(5, frame);
  changed[0].bodies[1].position.x += bit;
  changed[1].bodies[2].angular_velocity.z += bit;
  changed[2].bodies[1].orientation.w += bit;
  changed[3].particles[0][7].velocity.y += bit;
  changed[4].springs[1].broken = true;
  for (const Frame& other : changed) EXPECT_NE(Hash().add(other).text(), Hash().add(frame).text());
}

TEST(Cost, DoubleStandsInOnlyForLongRuns) {
  EXPECT_EQ(&oracle_for(standard_spring(0).scene(), kFixedSolver, 10), &kReferenceSolver);
  const Scene long_run = standard_spring(0).scene({.duration = 1000, .substeps = 1000});
  EXPECT_EQ(&oracle_for(long_run, kFixedSolver, 10), &kDoubleSolver);
  EXPECT_EQ(&oracle_for(long_run, kDoubleSolver, 10), &kFixedSolver);
}

}  // namespace
}  // namespace validation
