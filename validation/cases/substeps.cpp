// Family `substeps`: what substeps change, and what they must not.

#include <fmt/format.h>

#include "cases/families.hpp"
#include "cases/measures.hpp"
#include "cases/oscillator_checks.hpp"
#include "cases/scenes.hpp"
#include "checks/oracle_mark.hpp"
#include "scene/names.hpp"
#include "wording.hpp"

namespace validation {
namespace {

// Backward Euler's solution is x + (h t/2) x'' + O(h²).
void error_constant(Study& study) {
  const Oscillator spring = standard_spring("0.1");
  const std::vector<Level> levels = study.converges(
      {.claim = {"trajectory", "From 1 to 512 substeps the motion tends to the closed form."},
       .scene = spring.scene(),
       .substeps = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512},
       .error = [&](const Run& run) { return error_against(spring, run); },
       .omega = spring.omega()});
  if (levels.empty()) return;
  Precise constant;
  for (int frame = 0; frame <= 120; ++frame) {
    const Precise t = Precise(frame) / 60;
    const Motion motion = spring.exact(t);
    constant =
        max(constant,
            t / 2 * abs(spring.stiffness * motion.position + spring.damping * motion.velocity));
  }
  const Level& fine = levels.back();
  study.near({"constant", "The largest error is h times the largest t |x''|/2."},
             fine.error / fine.step, constant,
             {constant * 110 * fine.step, "m/s", "the next term is ω h (1 + ω T/2) of this one"});
}

// Roundings of up to half a step, of either sign, add up like a random walk. Over 7,680 substeps
// with three in each that is √(23040/12) · 5.4e-20 = 2.4e-18 m; the promise leaves a factor of
// forty.
void rounding_promise(Study& study) {
  study.require_fixed("the promise is fixed point's");
  const auto worst_of = [&](const std::vector<Scene>& scenes) {
    std::vector<Gap> worst;
    for (const Scene& scene : scenes) {
      const Study::Pair runs = study.run_both(scene);
      worst.push_back(largest(gaps(runs.subject, runs.oracle)));
    }
    return largest(worst);
  };
  const std::vector<Number> zetas{0, "0.1", 1};
  for (int substeps = 1; substeps <= 64; substeps *= 2) {
    std::vector<Scene> scenes;
    scenes.reserve(zetas.size());
    for (const Number& zeta : zetas)
      scenes.push_back(standard_spring(zeta).scene({.substeps = substeps}));
    study.at_most(
        {fmt::format("substeps-{}", substeps),
         fmt::format("At {} the standard spring is within 1e-16 m of the reference.",
                     reports::counted(substeps, "substep"))},
        worst_of(scenes),
        against_oracle({Number("1e-16"), "m",
                        "forty times a random walk of half-step roundings over 7,680 substeps",
                        Kind::rounding}));
  }

  std::vector<Scene> scenes;
  for (Number mass = "1e-6"; mass <= "1e6"; mass = 10 * mass) {
    for (const Number& zeta : zetas)
      scenes.push_back(
          Oscillator{.mass = mass, .stiffness = 100 * mass, .damping = 20 * zeta * mass}.scene());
  }
  study.at_most(
      {"any-mass", "At 8 substeps it is within 1e-12 m for masses from 1e-6 to 1e6 kg."},
      worst_of(scenes),
      against_oracle({Number("1e-12"), "m",
                      "1e-6 kg is rounded by up to 2.7e-14 of itself, which over ω T A/2 = 1 m is "
                      "2.7e-14 m; forty times that",
                      Kind::rounding}));
}

void equal_h(Study& study) {
  Scene scene = medley();
  const Run usual = study.run(scene);
  for (const int substeps : {1, 3, 48}) {
    scene.solver.dt = Number(substeps) / 480;
    scene.solver.substeps = substeps;
    study.at_most({fmt::format("frames-of-{}", substeps),
                   fmt::format("Frames of {} end where frames of 8 do.",
                               reports::counted(substeps, "substep"))},
                  state_difference(study.run_alone(scene).frames.back(), usual.frames.back()),
                  same_bits(study, usual, "h is the same integer"));
  }
}

void iterations(Study& study) {
  for (const Method method : {Method::xpbd, Method::symmetric}) {
    Scene scene = with_method(medley(), method);
    scene.solver.iterations = 1;
    const Run once = study.run(scene);
    scene.solver.iterations = 50;
    study.at_most(
        {std::string(method_name(method)), "With 1 iteration and with 50, every bit is the same."},
        state_difference(study.run_alone(scene).frames.back(), once.frames.back()),
        no_difference("only rows iterate"));
  }
}

// After 10 s even one substep a frame leaves less than 1e-35 of the start.
void hanging(Study& study) {
  const Oscillator spring{
      .mass = 2, .stiffness = 200, .damping = 40, .offset = 0, .gravity = "-9.81"};
  for (const int substeps : {1, 4, 16, 64}) {
    const Run run = study.run(spring.scene({.duration = 10, .substeps = substeps}), 10);
    const Bound unsettled{.value = 1e-33, .basis = "what is left of the start"};
    study.near({fmt::format("sag-at-{}", substeps), "It sags by m g/k."}, run.last("bob.x"),
               Number("-0.0981"), run.position_rounding() + unsettled);
    study.near(
        {fmt::format("force-at-{}", substeps), "It reports the force m g."},
        run.last("mount.force"), Number("19.62"),
        run.spring_force_rounding({spring.mass, spring.stiffness, spring.damping}) + unsettled);
  }
}

void frame_damping(Study& study) {
  Scene scene{.solver = {.duration = "0.5", .damping_factor = "0.9"}};
  scene.add({.name = "ball",
             .mass = 1,
             .velocity = {1, 0, 0},
             .angular_velocity = {0, 0, 1},
             .inertia = Vector{1, 1, 1},
             .damping_factor = "0.95",
             .angular_damping_factor = "0.99"});
  scene.add({.name = "cart", .kind = BodyKind::kinematic, .velocity = {1, 0, 0}});
  Deformable& cube = scene.deformables.emplace_back(soft_cube());
  cube.velocity = {1, 0, 0};
  cube.damping_factor = "0.98";
  for (const int substeps : {1, 16}) {
    const Run run = study.run(with_substeps(scene, substeps));
    const auto keeps = [&](const char* name, const char* sentence, const char* column,
                           const Number& share) {
      study.near({fmt::format("{}-at-{}", name, substeps), sentence}, run.last(column),
                 pow(share, 30), run.velocity_rounding(0));
    };
    keeps("linear", "Each frame keeps the world's share of velocity times the body's.", "ball.vx",
          "0.855");
    keeps("angular", "Spin has a share of its own.", "ball.wz", "0.891");
    keeps("deformable", "So has a deformable body.", "cube.vx", "0.882");
    keeps("kinematic", "A kinematic body is not damped.", "cart.vx", 1);
    study.near({fmt::format("distance-at-{}", substeps), "Damping comes after a frame's motion."},
               run.last("ball.x"), run.dt() * (1 - pow(Number("0.855"), 30)) / Number("0.145"),
               run.position_rounding());
  }
}

void moving_pins(Study& study) {
  Scene scene{.solver = {.duration = "0.5", .gravity = {0, -10, 0}, .damping_factor = "0.9"}};
  Deformable& cube = scene.deformables.emplace_back(soft_cube());
  cube.damping_factor = "0.8";
  cube.pins = {{.min = {-1, 0, -1}, .max = {1, 1, 1}, .velocity = {1, 0, 0}}};
  const Run run = study.run(scene);
  const ParticleState& start = run.frames.front().particles[0].back();
  const ParticleState& end = run.frames.back().particles[0].back();
  study.at_most({"path", "A pinned corner goes on at its own velocity."},
                norm(end.position - start.position - PreciseVector{0.5, 0, 0}),
                run.position_rounding());
}

// The rounding bound grows with the substeps, and over a long run it would hide a coefficient that
// had lost ten bits. After one substep it is a few parts in 1e18.
void one_substep(Study& study) {
  for (const int stiffness : {7000, 11000, 13000, 100000}) {
    const Oscillator spring{.mass = 3, .stiffness = stiffness, .damping = 7, .offset = 1};
    follows_backward_euler(
        study,
        {fmt::format("stiffness-{}", stiffness),
         fmt::format("At {} N/m, one substep is backward Euler's.", stiffness)},
        spring, study.run(spring.scene({.dt = "1/60", .duration = "1/60", .substeps = 1})));
  }
}

}  // namespace

Family substep_cases() {
  return {{"convergence", "More substeps converge at order 1, with the error that theory predicts.",
           error_constant, citation::kOscillator},
          {"rounding-promise",
           "Rounding stays tiny however many substeps there are, and whatever the mass.",
           rounding_promise,
           "A random walk of roundings, each of up to half a step of the format.",
           {promise::kStandardRounding}},
          {"equal-h",
           "Equal substeps give equal results, however the frames are cut.",
           equal_h,
           citation::kAnotherRun,
           {promise::kEqualSubsteps}},
          {"iterations",
           "Iterations change nothing in springs, deformables or contacts.",
           iterations,
           citation::kAnotherRun,
           {promise::kNoIterations}},
          {"hanging",
           "One spring's sag and force do not depend on substeps.",
           hanging,
           citation::kNewton,
           {promise::kSag}},
          {"frame-damping",
           "Frame damping does not depend on substeps.",
           frame_damping,
           citation::kSubstep,
           {promise::kFrameDamping}},
          {"moving-pins", "Neither frame damping nor gravity acts on a pinned particle.",
           moving_pins, citation::kSubstep},
          {"one-substep", "A single substep is right to more digits than a double has.",
           one_substep, citation::kOscillator}};
}

}  // namespace validation
