// Tetrahedra under radau, and the exact solution's three ways with a mesh, each against another.

#include <gmock/gmock.h>

#include "exact/solution.hpp"
#include "model/conversion.hpp"
#include "tests/beams.hpp"

namespace reference::mechanisms {
namespace {

State<Precise> run_in_double(const Model<Precise>& model, int frames) {
  return Conversion<Precise, double>::of(run(Conversion<double, Precise>::of(model), frames));
}

ExactSolution within(const Model<Precise>& model, int frames, std::int64_t budget) {
  ExactSolution solution(model, {.work_budget = budget, .frames = frames});
  for (int frame = 0; frame < frames; ++frame) solution.step();
  return solution;
}

/// With a shaken force and a kick on its tip, a pressure that steps up, and damping of each frame.
Model<Precise> busy_beam(double modulus, const Precise& dt) {
  Model<Precise> model = cantilever(modulus, 0.3, 1, dt);
  model.settings.damping_factor = 0.875;
  model.curves = {{.frequency = 0.3 / dt, .phase = 1, .offset = 0.5},
                  {.points = {{1.5 * dt, 0}, {1.5 * dt, 1}, {3.25 * dt, 2}}}};
  model.soft_loads = {{.force = {0, 0, 0.25}, .shares = {{22, 0.5}, {23, 0.5}}, .curve = 0},
                      {.pressure = 1000, .faces = {{20, 22, 23}, {20, 23, 21}}, .curve = 1}};
  model.soft_kicks = {
      {.substep = 2, .time = 2 * dt, .impulse = {0, dt / 64, 0}, .shares = {{23, 1}}}};
  return model;
}

/// A box of 50 g, pinned to the tip.
Model<Precise> with_tip_mass(Model<Precise> model) {
  model.bodies.push_back({.mass = 0.05,
                          .position = {0.11, 0.01, 0.01},
                          .angular_velocity = {1, 0, 0},
                          .inertia = Vector50{4e-6, 5e-6, 6e-6}});
  model.pins.push_back({.particles = {20, 21, 22, 23}, .body = 1});
  return model;
}

/// The two are within the sum of their estimates, and those under `most`.
void expect_agreement(const ExactSolution& rough, const ExactSolution& truth, double most) {
  const MeshGap apart(rough.state(), truth.state());
  EXPECT_LE(apart.position, rough.error().position + truth.error().position);
  EXPECT_LE(apart.velocity, rough.error().velocity + truth.error().velocity);
  EXPECT_LE(apart.force, rough.error().force + truth.error().force);
  EXPECT_LT(std::max(rough.error().position, truth.error().position), most);
}

TEST(RadauMesh, SettlesSteelInAFewSubstepsOnAPinThatBearsItsWeight) {
  const State<Precise> state = run(with_tip_mass(cantilever(2e11, 0.3, 1)), 16);
  // Each substep leaves 3/(ω h) of the ringing, which is under a twentieth.
  EXPECT_LT(gap(state.pins[0].force, {0, (0.05 + 7850 * Precise(4) / 100000) * kGravity, 0}),
            1e-15);
  EXPECT_LT(gap(state.pins[1].force, {0, -0.05 * kGravity, 0}), 1e-15);
}

TEST(RadauMesh, GivesOneResultInDoubleAndAcrossAContinuation) {
  Model<Precise> model = with_tip_mass(busy_beam(1e6, 0.0078125));
  model.deformables[0].stiffness_damping = 1e-4;
  const State<Precise> twin = run(model, 4);
  EXPECT_LT(MeshGap(twin, run_in_double(model, 4)).position, 16 * epsilon<double>());
  Simulation<Precise> resumed(model);
  resumed.continue_from(run(model, 3));
  resumed.step();
  EXPECT_LT(MeshGap(twin, resumed.state()).position, kRounding);
}

TEST(RadauMesh, ConvergesOnTheExactMotionAtOrderFiveWithAShakenPin) {
  Model<Precise> model = busy_beam(1e5, 0.00390625);
  model.pins[0].shift = {0, 0.001, 0};
  model.pins[0].curve = 0;
  const ExactSolution truth = within(model, 4, 4'000'000);
  const auto error_at = [&](int substeps) {
    model.settings.substeps = substeps;
    model.soft_kicks[0].substep = 2 * std::int64_t{substeps};
    return MeshGap(run_in_double(model, 4), truth.state()).position;
  };
  // The fastest mode turns by under 0.5 rad in the longer substep.
  const double finer = error_at(32);
  EXPECT_NEAR(std::log2(error_at(16) / finer), 5, 0.25);
  EXPECT_LT(truth.error().position, finer / 10);
}

TEST(RadauMesh, TurnsAnInvertedCubeRightSideOut) {
  Model<Precise> model = weightless(Precise(1) / 60);
  model.deformables = {unit_cube()};
  model.deformables[0].youngs_modulus = 1e9;
  model.deformables[0].poisson_ratio = 0.499;
  model.deformables[0].stiffness_damping = 0.01;
  model.deformables[0].particles[7].position = {0.25, 0.25, 0.25};
  const auto corners = run_in_double(model, 60).particles[0];
  EXPECT_LT(gap(norm(corners[7].position - corners[0].position), sqrt(Precise(3))), 1e-6);
}

TEST(ExactMesh, SumsTheModesOfSteelAsSplittingIntegratesIt) {
  // The larger budget affords steps that resolve every mode, and the smaller does not.
  const Model<Precise> model = busy_beam(2e11, 0.0005);
  expect_agreement(within(model, 4, 10'000), within(model, 4, 4'000'000), 2e-10);
  EXPECT_LT(within(cantilever(2e11, 0.3, 1), 180, 60'000'000).work(), 100'000);
}

TEST(ExactMesh, SumsDampedModesAsRadauIntegratesThem) {
  Model<Precise> model = busy_beam(2e11, 0.0001);
  model.deformables[0].stiffness_damping = 1e-5;
  const ExactSolution modes = within(model, 4, 1'000'000);
  model.settings.substeps = 64;
  model.soft_kicks[0].substep = 128;
  const MeshGap apart(modes.state(), run_in_double(model, 4));
  EXPECT_LE(apart.position, modes.error().position);
  EXPECT_LE(apart.velocity, modes.error().velocity);
  EXPECT_LE(apart.force, modes.error().force);
  EXPECT_LT(modes.error().position, 2e-10);
}

TEST(ExactMesh, OwnsUpToWhatASmallBudgetLeavesOut) {
  const Model<Precise> model = busy_beam(1e6, Precise(1) / 60);
  const ExactSolution truth = within(model, 4, 4'000'000);
  expect_agreement(within(model, 4, 10'000), truth, 1e-4);

  // The least damping takes it to the collocation.
  Model<Precise> damped = model;
  damped.deformables[0].stiffness_damping = 1e-30;
  expect_agreement(within(damped, 4, 50'000), truth, 1e-3);
  expect_agreement(within(damped, 4, 2'000'000), truth, 1e-6);
}

TEST(ExactMesh, CarriesARigidBodyAsRadauDoes) {
  Model<Precise> model = with_tip_mass(cantilever(1e5, 0.3, 1, 0.0078125));
  const ExactSolution exact = within(model, 2, 4'000'000);
  model.settings.substeps = 128;
  const State<Precise> stepped = run_in_double(model, 2);
  // (ω h)⁵ ω t/7200 of a twist of 20 µm at up to 2,000 rad/s.
  EXPECT_LE(MeshGap(exact.state(), stepped).position, exact.error().position + 3e-12);
  EXPECT_LT(exact.error().position, 1e-10);
}

}  // namespace
}  // namespace reference::mechanisms
