// Families `sdirk2`, `rk4` and `radau`: what is asked of these methods alike.

#include <fmt/format.h>

#include "cases/common_scenes.hpp"
#include "cases/families.hpp"
#include "cases/oscillator_checks.hpp"
#include "cases/recurrence.hpp"
#include "cases/scenes.hpp"
#include "scene/methods.hpp"

namespace validation {
namespace {

void one_spring(Study& study, Method method) {
  const Settings settings{.duration = "0.5", .substeps = 2, .method = method};
  const Oscillator undamped{};
  follows_recurrence(study, {"undamped", "An undamped spring follows the method's recurrence."},
                     undamped, study.run(undamped.scene(settings)));

  const Oscillator driven{
      .mass = 2, .damping = 4, .velocity = "-0.5", .gravity = 3, .anchor_velocity = "0.25"};
  Scene scene = driven.scene(settings);
  follows_recurrence(study, {"driven", "So does a damped one, under gravity, on a moving anchor."},
                     driven, study.run(scene));
  scene.springs[0].anchor_a = {-1, 0, 0};
  scene.springs[0].rest_length = 1;
  const Run run = study.run(scene);
  follows_recurrence(study, {"with-length", "So does that one with a rest length."}, driven, run);
  study.near({"force", "Its reported force is the law's at the end of the frame."},
             run.last("mount.force"),
             100 * (run.last("bob.x") - run.last("anchor.x")) +
                 4 * (run.last("bob.vx") - run.last("anchor.vx")),
             run.spring_law_rounding({driven.mass, driven.stiffness, driven.damping}));

  // A long run's rounding bound would hide a coefficient that had lost ten bits.
  const Oscillator quick{.mass = 3, .stiffness = 24000, .damping = 7, .offset = 1};
  follows_recurrence(
      study, {"one-substep", "A single substep is right to more digits than a double has."}, quick,
      study.run(quick.scene({.dt = "1/60", .duration = "1/60", .substeps = 1, .method = method})));
}

// From order 2 up a fall is exact, so what is left is the rounding of the method's own constants.
void exact_free_fall(Study& study, Method method) {
  study.require_fixed("this holds the fixed-point constants to their 63 bits");
  Scene scene{.solver = {.duration = 1, .substeps = 1, .method = method, .gravity = {0, 2000, 0}}};
  scene.add({.name = "stone", .mass = 1});
  const Run run = study.run(scene);
  const Bound share{0x1p-58, "", "sixteen roundings of 2⁻⁶² of the result", Kind::rounding};
  study.near({"distance", "It falls g t²/2."}, run.last("stone.y"), 1000, share.times(1000, "m"));
  study.near({"speed", "It reaches g t."}, run.last("stone.vy"), 2000, share.times(2000, "m/s"));
}

void standard_spring_by_sdirk2(Study& study) {
  for (const auto& [zeta, millimetres] :
       {std::pair<Number, Number>{0, "0.04"}, {"0.1", "0.01"}, {1, "0.001"}}) {
    const Oscillator spring = standard_spring(zeta);
    const Run run = study.run(spring.scene({.method = Method::sdirk2}));
    study.at_most(
        {"zeta-" + zeta.text(), fmt::format("With ζ = {} at 8 substeps it errs by at most {} mm.",
                                            zeta.text(), millimetres.text())},
        1000 * error_against(spring, run),
        Bound{millimetres, "mm", "the promise"} + run.position_rounding().times(1000, "mm"));
  }
}

void standard_spring_by_rk4(Study& study) {
  matches_published_errors(study, Method::rk4, "RK4", published_errors("rk4"));
}

void standard_spring_by_radau(Study& study) {
  for (const Number& zeta : {Number(0), Number("0.1"), Number(1)}) {
    const Oscillator spring = standard_spring(zeta);
    const Run run = study.run(spring.scene({.substeps = 1, .method = Method::radau}));
    study.at_most(
        {"zeta-" + zeta.text(),
         fmt::format("With ζ = {} at one substep it errs by at most 4e-8 m.", zeta.text())},
        error_against(spring, run), Bound{4e-8, "m", "the promise"} + run.position_rounding());
  }
  // ω h = 527, where only an L-stable method lets the motion die at once.
  const Oscillator stiff{.stiffness = "1e9"};
  for (const int stages : {1, 2, 3}) {
    const Settings settings{
        .duration = "0.1", .substeps = 1, .method = Method::radau, .stages = stages};
    const Oscillator spring = standard_spring("0.1");
    follows_recurrence(study,
                       {fmt::format("stages-{}", stages),
                        fmt::format("With stages = {} it follows that recurrence.", stages)},
                       spring, study.run(spring.scene(settings)));
    follows_recurrence(
        study, {fmt::format("stiff-{}", stages), "So does one of 1e9 N/m, which dies at once."},
        stiff, study.run(stiff.scene(settings)));
  }
}

// The stretch is ±0.1 sin 10t, so the force reaches 5 N in the fourth frame.
void breaks_on_time(Study& study, Method method) {
  for (const int direction : {1, -1}) {
    const std::string load = direction > 0 ? "tension" : "compression";
    const Oscillator spring{.offset = 0, .velocity = direction};
    Scene scene = spring.scene({.duration = "0.1", .method = method});
    scene.springs[0].anchor_a = {-1, 0, 0};
    scene.springs[0].rest_length = 1;
    scene.springs[0].break_force = 5;
    const Run run = study.run(scene);
    std::int64_t substeps = 1;
    while (abs(recurrence(method, spring, run.h(), substeps).position) <= Number("0.05"))
      ++substeps;
    study.near({load + "-time",
                "In " + load + " it breaks at the end of the first substep past its limit."},
               run.frames.back().springs[0].break_time, substeps * run.h(),
               run.position_rounding().times(1, "s"));
    study.near({load + "-speed", "The body keeps the speed that it had then."}, run.last("bob.vx"),
               recurrence(method, spring, run.h(), substeps).velocity,
               run.velocity_rounding(spring.omega()));
    study.holds({load + "-after", "Afterwards it is marked broken, and has no force."},
                run.last("mount.broken") == 1 && run.last("mount.force") == 0,
                "exact: a broken spring is skipped");
  }
}

struct Smooth {
  std::string name;
  std::string what;
  Scene scene;
  Precise omega;  ///< the fastest rate in it, rounded up
};

Scene common_scene(std::string_view name) {
  for (const std::vector<CommonScene>& scenes : {benchmark_scenes(), feature_scenes()}) {
    for (const CommonScene& common : scenes) {
      if (common.scene.name == name) return common.scene;
    }
  }
  throw std::logic_error("no such scene");
}

Scene with_tangent_factor() {
  Scene scene = damped_clamps();
  scene.springs[0].clamp_force = 4;
  return scene;
}

Scene damped_by_frame() {
  Scene scene = common_scene("tumbling");
  scene.solver.damping_factor = "0.99";
  scene.bodies[1].angular_damping_factor = "0.95";
  return scene;
}

std::vector<Smooth> smooth_scenes() {
  return {{"chain", "a damped chain", common_scene("chain"), 31},
          {"pendulum", "an elastic pendulum", common_scene("pendulum"), 10},
          {"off-centre", "a spinning box on an off-centre spring", common_scene("tumbling"), 10},
          {"kicked", "a box under a torque, on a spring of rest length zero, that is kicked",
           common_scene("kicked"), 10},
          {"crank", "a mass that a kinematic wheel shakes", common_scene("crank"), 10},
          {"frame-damping", "a box with damping factors", damped_by_frame(), 10},
          {"clamped", "a clamped spring with every kind of damper", damped_clamps(), 10},
          {"tangent-force", "a clamp with a tangent force factor", with_tangent_factor(), 10}};
}

void shows_its_order(Study& study, Method method, const Smooth& smooth, const std::string& claim) {
  if (!study.solver().follows_scheme)
    throw Unsupported("this is the order of one of Hooke's methods");
  Scene scene = with_method(smooth.scene, method);
  scene.solver.duration = "0.5";
  // Any finer, and the errors of rk4 and radau would near the exact solution's own.
  std::vector<int> substeps{2, 8, 32, 64};
  if (method == Method::rk4) substeps = {2, 4, 8};
  if (method == Method::radau) substeps = smooth.omega > 10 ? std::vector{2, 4} : std::vector{1, 2};
  study.converges({.claim = {"motion", claim},
                   .scene = scene,
                   .substeps = substeps,
                   .omega = smooth.omega,
                   .oracle_levels = study.thorough() ? SIZE_MAX : 1});
}

Family cases_of(Method method, SuiteCase standard) {
  const bool is_radau = method == Method::radau;
  Family cases{{"recurrence",
                "One spring follows the method's own recurrence, to rounding.",
                [method](Study& study) { one_spring(study, method); },
                citation::kStabilityFunction,
                {is_radau ? promise::kRadauRecurrence : promise::kRecurrence}},
               {"free-fall", "A fall is exact, but for the last bits of the method's constants.",
                [method](Study& study) { exact_free_fall(study, method); }, citation::kForceLaw},
               std::move(standard),
               {"breaking",
                "A spring breaks at its break force.",
                [method](Study& study) { breaks_on_time(study, method); },
                citation::kStabilityFunction,
                {is_radau ? promise::kBreaking : promise::kHigherOrderInvariants}}};
  for (const Smooth& smooth : smooth_scenes()) {
    const std::string claim =
        fmt::format("The error shrinks at order {} on {}.", order_of(method), smooth.what);
    cases.push_back({smooth.name, claim,
                     [=](Study& study) { shows_its_order(study, method, smooth, claim); },
                     citation::kForceLaw});
  }
  return cases;
}

}  // namespace

Family sdirk2_cases() {
  return cases_of(Method::sdirk2, {"standard-spring",
                                   "The standard spring is within the promised errors.",
                                   standard_spring_by_sdirk2,
                                   citation::kTabulatedErrors,
                                   {promise::kSdirk2Errors}});
}

Family rk4_cases() {
  return cases_of(Method::rk4, {"standard-spring",
                                "The standard spring has the errors of RK4 in another engine.",
                                standard_spring_by_rk4,
                                citation::kTabulatedErrors,
                                {promise::kRecurrence}});
}

Family radau_cases() {
  return cases_of(Method::radau, {"standard-spring",
                                  "The standard spring is within 4e-8 m at one substep.",
                                  standard_spring_by_radau,
                                  citation::kStabilityFunction,
                                  {promise::kRadauRecurrence}});
}

}  // namespace validation
