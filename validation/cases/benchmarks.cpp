// Family `mechanisms`: the published benchmarks, for `exact` and for radau.

#include <fmt/format.h>

#include <array>

#include "analysis/links.hpp"
#include "cases/families.hpp"
#include "cases/joint_scenes.hpp"
#include "cases/row_scenes.hpp"

namespace validation {
namespace {

// With its whole turns, for a body that turns by less than π a frame.
Precise turn_about_z(const Run& run, std::size_t body) {
  Precise turn;
  for (const Frame& frame : run.frames) {
    const Rotation<Precise>& q = frame.bodies[body].orientation;
    turn += wrapped(2 * atan2(q.z, q.w) - turn);
  }
  return turn;
}

Gap error_in_andrews(const Run& run) {
  const std::array<Number, 7> published{"15.872485086313", "0.116114026470", "-0.414457579032",
                                        "-0.720353520152", "0.037044986337", "0.574931802981",
                                        "-0.182466703508"};
  std::vector<Gap> errors;
  for (std::size_t body = 1; body <= published.size(); ++body) {
    errors.push_back({abs(turn_about_z(run, body) - published[body - 1]), run.frames.back().time,
                      run.scene->bodies[body].name});
  }
  return largest(errors);
}

void andrews_squeezer(Study& study) {
  const Scene scene = mechanism("andrews");
  const Run exact = exact_run(study, scene, 1, Digits::nine);
  const Bound published{1e-8, "rad", "how far the published turns can be trusted"};
  study.at_most({"exact", "After 0.03 s exact has the seven published turns."},
                error_in_andrews(exact), published);
  study.near({"exact-spin", "It has the crank's published spin."}, exact.last("b1.wz"),
             Number("1139.92030215"), published.times(1140, "rad/s"));
  const Run run = long_run(study, scene, 2);
  study.at_most({"radau", "In 480 substeps radau has them to 1e-7 rad."}, error_in_andrews(run),
                Bound{1e-7, "rad", "the promise"} + angle_rounding(run, 2));
}

void double_four_bar(Study& study) {
  const auto error_in = [](const Run& run) {
    const BodyState& crank = run.frames.back().bodies[1];
    return norm(crank.position + rotate(crank.orientation, {0, 0.5, 0}) -
                precise(Vector{"0.32845811154081538", "0.94451853817860096", 0}));
  };
  const Scene scene = mechanism("four-bar");
  if (study.thorough()) {
    study.at_most({"exact", "At 10 s exact has the first crank's top within 1e-10 m."},
                  error_in(exact_run(study, scene, 1000, Digits::nine)),
                  {1e-10, "m", "the promise"});
  }
  const Run run = long_run(study, scene, 130);
  study.at_most({"radau", "At steps of 10 ms radau has it within 2e-6 m."}, error_in(run),
                Bound{2e-6, "m", "the promise"} + run.position_rounding());
  const Number energy = "35.835";
  study.follows(
      {"energy", "Its energy stays within 1e-5 J of 35.835 J."}, run, "energy",
      [&](const Frame&) { return energy.to_precise(); },
      Bound{1e-5, "J", "the promise"} + run.energy_rounding(energy));
}

void spatial_slider_crank(Study& study) {
  const auto error_in = [](const Run& run) {
    return max(abs(run.at("slider.x", 1) - Number("0.211721661393")),
               abs(run.at("slider.x", 5) - Number("0.240719573731")));
  };
  const Scene scene = mechanism("slider-crank");
  study.at_most({"exact", "After 1 s and 5 s exact has the slider within 1e-8 m."},
                error_in(exact_run(study, scene, 100, Digits::nine)), {1e-8, "m", "the promise"});
  const Run run = long_run(study, scene, 10, 10);
  study.at_most({"radau", "At steps of 1 ms radau has it within 1e-6 m."}, error_in(run),
                Bound{1e-6, "m", "the promise"} + run.position_rounding());
}

// The recordings may not be copied into the project, so a unit test holds `exact` to them.
void adams_joint(Study& study, const std::string& kind) {
  const Scene scene = mechanism("adams-" + kind);
  const Run exact = exact_run(study, scene, 1, Digits::nine);
  const Run run = long_run(study, scene, 64 / scene.solver.substeps);
  if (scene.solver.substeps > 1) {
    study.info({"at-10-ms", "A substep of 10 ms does not resolve the whip of this motion."},
               largest(gaps(study.run_alone(with_substeps(scene, 1)), exact)).size,
               {.unit = "m", .basis = "the largest gap to exact"});
  }
  const Bound bound = Bound{1e-6, "m", "the promise"} + run.position_rounding();
  study.at_most({"motion", fmt::format("At substeps of {} ms radau stays within 1e-6 m of exact.",
                                       (1000 * scene.solver.substep()).text())},
                largest(gaps(run, exact)), bound);

  const std::vector<PreciseVector> found = reaction_forces(run, "joint");
  const std::vector<PreciseVector> expected = reaction_forces(exact, "joint");
  Precise error;
  for (std::size_t i = 1; i < found.size(); ++i) error = max(error, norm(found[i] - expected[i]));
  Bound force = bound.times(1 / square(run.dt()), "N");
  force.basis =
      "m δx/dt², which is the force that frames so far out would show, with δx from " + force.basis;
  study.at_most({"force", "Its reaction is that of exact."}, error, force);
  study.note(
      "the recordings are not part of Hooke; where they are present, the test AdamsRecordings "
      "holds "
      "exact to them");
}

Scene chain_with_heavy_end() {
  Scene scene{
      .solver = {
          .duration = 1, .substeps = 1, .method = Method::radau, .gravity = {0, "-9.81", 0}}};
  for (std::size_t i = 1; i <= 10; ++i) {
    const Number mass = i == 10 ? 100000 : 1;
    const Vector top{Number(i - 1), 0, 0};
    scene.add({.name = fmt::format("link{}", i),
               .mass = mass,
               .position = top + Vector{"0.5", 0, 0},
               .inertia = box_inertia(mass, {1, "0.1", "0.1"})});
    add_joint(scene,
              {.body_a = i - 1, .body_b = i, .anchor_a = top, .anchor_b = top, .axis = {0, 0, 1}});
  }
  return scene;
}

void mass_ratio(Study& study) {
  const Run run = long_run(study, chain_with_heavy_end(), 12);
  study.at_most(
      {"closed", "Every joint stays closed to 1e-12 m."}, widest_opening(run),
      Bound{1e-12, "m", "the promise"} + Bound{.value = 64 * study.solver().arithmetic.relative,
                                               .basis = "a few roundings of a coordinate of 10 m"});
  const Precise kinetic = run.mechanics().kinetic_energy(run.frames.back());
  study.at_most(
      {"energy", "For 1 s its energy is kept to 1e-5 of the kinetic energy it reaches."},
      largest_size(run.column("energy")) / kinetic,
      Bound{1e-5, "", "the promise"} + run.energy_rounding(kinetic).times(1 / kinetic, ""));
}

}  // namespace

Family benchmark_cases() {
  Family cases{
      {"andrews",
       "Andrews' squeezing mechanism reaches its published answer.",
       andrews_squeezer,
       "The answer at t = 0.03 s in the Bari/CWI test set for IVP solvers.",
       {promise::kBenchmarks}},
      {"four-bar",
       "The double four-bar passes its singular poses, and keeps its energy.",
       double_four_bar,
       "The IFToMM multibody benchmark, whose angle obeys a″ = (3.5 g/3) sin a.",
       {promise::kBenchmarks}},
      {"slider-crank",
       "The spatial slider-crank moves as a separate program finds.",
       spatial_slider_crank,
       "The IFToMM multibody benchmark, integrated by a separate program in double.",
       {promise::kBenchmarks},
       /*thorough_only=*/true},
      {"mass-ratio",
       "Ten links, the last 1e5 times as heavy, swing from level at one substep of 1/60 s.",
       mass_ratio,
       "Conservation of energy, and that a joint's anchors coincide.",
       {promise::kRadauSolves}}};
  for (const std::string kind :
       {"hinge", "ball", "slider", "cylindrical", "distance", "universal"}) {
    cases.push_back(
        {"adams-" + kind,
         fmt::format("The {} joint that was recorded from MSC ADAMS moves as in exact.", kind),
         [kind](Study& study) { adams_joint(study, kind); },
         "The exact solution of the scenes that Project Chrono recorded from MSC ADAMS.",
         {promise::kBenchmarks},
         /*thorough_only=*/kind == "distance"});
  }
  return cases;
}

}  // namespace validation
