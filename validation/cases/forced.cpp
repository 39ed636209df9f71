// Family `forced`: an oscillator under loads and on a shaken base, by every method.

#include <fmt/format.h>

#include <array>

#include "analysis/links.hpp"
#include "cases/families.hpp"
#include "cases/forced_oscillator.hpp"
#include "cases/joint_scenes.hpp"
#include "scene/methods.hpp"
#include "scene/names.hpp"

namespace validation {
namespace {

/// Adds a body that moves along x, on a spring from `base`.
std::size_t add_bob(Scene& scene, const ForcedOscillator& spring, std::size_t base = kWorld) {
  const std::size_t bob =
      scene.add({.name = fmt::format("bob{}", scene.springs.size()), .mass = spring.mass});
  scene.springs.push_back(
      {.body_a = base, .body_b = bob, .stiffness = spring.stiffness, .damping = spring.damping});
  return bob;
}

void add_load(Scene& scene, std::size_t body, const Number& force, const Curve& curve) {
  scene.loads.push_back({.body = body, .force = {force, 0, 0}, .curve = add_curve(scene, curve)});
}

// Coarse enough at high orders that the error stays well above the rounding of double.
std::vector<int> levels_for(int order) {
  if (order == 1) return {2, 16, 32};
  return order < 4 ? std::vector{2, 4, 8} : std::vector{1, 2, 4};
}

void by_every_method(Study& study, const std::string& what, const Scene& scene,
                     const Precise& omega, const std::function<Precise(const Run&)>& error) {
  if (study.solver().is_engine) throw Unsupported("this is the order of each of Hooke's methods");
  const auto converges = [&](const std::string& name, const Scene& under) {
    const int order = order_of(under.solver);
    study.converges({.claim = {name, fmt::format("Under {}, {} at order {}.",
                                                 scheme_name(under.solver), what, order)},
                     .scene = under,
                     .substeps = levels_for(order),
                     .error = error,
                     .omega = omega,
                     .oracle_levels = 1});
  };
  for (const Method method : kAllMethods) {
    Scene under = with_method(scene, method);
    converges(std::string(method_name(method)), under);
    if (!study.solver().follows_scheme) return;
    if (method != Method::radau) continue;
    for (const int stages : {1, 2}) {
      under.solver.stages = stages;
      converges(fmt::format("radau-{}", stages), under);
    }
  }
}

/// The distance of the last body's x from theory, which is worked out once for all the runs.
std::function<Precise(const Run&)> distance_from(
    const Scene& scene, const std::function<Precise(const Precise& time)>& theory) {
  Samples expected;
  for (std::int64_t frame = 0; frame <= scene.solver.frames(); ++frame)
    expected.push_back(theory(frame * scene.solver.dt));
  return [expected](const Run& run) {
    return largest_difference(
        run.each([](const Frame& frame) { return frame.bodies.back().position.x; }), expected);
  };
}

// Its own frequency is 1.59 Hz.
const std::array<Number, 5> kSweep{"0.5", "1.25", "1.6", 2, "2.5"};

Scene swept(const ForcedOscillator& spring, const Settings& settings) {
  Scene scene{.solver = settings};
  for (const Number& frequency : kSweep)
    add_load(scene, add_bob(scene, spring), 5, sine_curve(frequency));
  return scene;
}

// A position and a velocity give an amplitude and a phase. After 12 s at ζ ω = 2.5/s, the start has
// fallen to e⁻³⁰.
void amplitude_and_phase(Study& study) {
  const ForcedOscillator spring{.damping = 5};
  const Run run = long_run(
      study, swept(spring, {.duration = 12, .substeps = 1, .method = Method::radau}), 60, 6);
  for (std::size_t i = 0; i < kSweep.size(); ++i) {
    const Precise rate = rate_of(kSweep[i]);
    const ForcedOscillator::Response expected = spring.response(rate);
    const BodyState& end = run.frames.back().bodies[i + 1];
    const Precise amplitude = sqrt(square(end.position.x) + square(end.velocity.x / rate));
    const Precise lag = rate * 12 - atan2(end.position.x, end.velocity.x / rate);
    // An error lives only as long as the damping lets it, which is 1/ζω.
    const Precise omega = max(rate, 10);
    const Bound share =
        Bound{pow(omega * run.h(), 5) * omega / 2.5 / 720, "",
              "ω/ζω₀ times (ω h)⁵/6!, the first term of the series that order 5 may miss"} +
        Bound{.value = 1e-12, .basis = "what is left of the start"} +
        run.position_rounding().times(omega / rate / amplitude, "");
    const std::string at = kSweep[i].text();
    study.near({"amplitude-" + at, fmt::format("At {} Hz it settles to F/|k − m Ω² + i c Ω|.", at)},
               amplitude, 5 * expected.amplitude, share.times(amplitude, "m"));
    study.near({"phase-" + at, "It lags the force by the argument of that."},
               expected.lag + wrapped(lag - expected.lag), expected.lag, share.times(1, "rad"));
  }
}

// The distance in the plane of x and v/Ω holds the errors of amplitude and of phase together.
void through_resonance(Study& study) {
  const ForcedOscillator spring{.damping = 2};
  by_every_method(study, "amplitude and phase converge at five frequencies",
                  swept(spring, {.duration = "0.5"}), 16, [&](const Run& run) {
                    Precise worst;
                    for (std::size_t i = 0; i < kSweep.size(); ++i) {
                      const Precise rate = rate_of(kSweep[i]);
                      const Motion expected = spring.under_sine(rate, 0, 0.5);
                      const BodyState& end = run.frames.back().bodies[i + 1];
                      worst += sqrt(square(end.position.x - 5 * expected.position) +
                                    square((end.velocity.x - 5 * expected.velocity) / rate));
                    }
                    return worst;
                  });
}

// 10 and 12.57 rad/s swell and cancel once in 2.45 s.
void beats(Study& study) {
  const ForcedOscillator spring{};
  Scene scene{.solver = {.duration = "2.5"}};
  add_load(scene, add_bob(scene, spring), 2,
           {.sine = Sine{.frequency = 2, .amplitude = 3, .phase = "1.5", .offset = "0.5"}});
  by_every_method(study, "it beats", scene, 13, distance_from(scene, [&](const Precise& t) {
                    return 6 * spring.under_sine(rate_of(2), 1.5, t).position +
                           spring.under_step(t);
                  }));
}

// The step and the corners fall between substeps, where they cost no accuracy.
void step_response(Study& study) {
  const ForcedOscillator spring{.mass = 2, .stiffness = 200, .damping = 4};
  Scene scene{.solver = {.duration = 1}};
  add_load(scene, add_bob(scene, spring), 20,
           {.points = {{"0.1", 0}, {"0.1", 1}, {"0.6", 1}, {"0.8", 0}}});
  by_every_method(
      study, "it answers a step and a ramp", scene, 10, distance_from(scene, [&](const Precise& t) {
        return 20 * spring.under_step(t - Number("0.1")) -
               100 * (spring.under_ramp(t - Number("0.6")) - spring.under_ramp(t - Number("0.8")));
      }));
}

Scene on_a_base(const ForcedOscillator& spring, const Curve& curve) {
  Scene scene{.solver = {.duration = 1}};
  add_bob(scene, spring,
          scene.add({.name = "base",
                     .kind = BodyKind::kinematic,
                     .shift = {"0.1", 0, 0},
                     .curve = add_curve(scene, curve)}));
  return scene;
}

// A base at y(t) exerts k y + c y′.
void shaken_base(Study& study) {
  const ForcedOscillator spring{.damping = 4};
  const Scene scene = on_a_base(spring, sine_curve("1.25"));
  const Precise rate = rate_of("1.25");
  by_every_method(
      study, "it follows a base that a sine shakes", scene, 10,
      distance_from(scene, [&](const Precise& t) {
        return (spring.stiffness * spring.under_sine(rate, 0, t).position +
                spring.damping * rate * spring.under_sine(rate, Precise::pi() / 2, t).position) /
               10;
      }));
}

void moved_base(Study& study) {
  const ForcedOscillator spring{.damping = 4};
  const Scene scene = on_a_base(spring, {.points = {{0, 0}, {"0.3", "0.6"}}});
  const auto from = [&](const Precise& t) {
    return (spring.stiffness * spring.under_ramp(t) + spring.damping * spring.under_step(t)) / 5;
  };
  by_every_method(
      study, "it follows a base that starts and stops", scene, 10,
      distance_from(scene, [&](const Precise& t) { return from(t) - from(t - Number("0.3")); }));
}

// A force that keeps its direction swings the body like a pendulum, so only `exact` has the answer.
void off_centre_load(Study& study) {
  Scene scene{.solver = {.duration = "0.5"}};
  const std::size_t box = scene.add({.name = "box",
                                     .mass = 2,
                                     .orientation = kPartTurn,
                                     .angular_velocity = {1, -2, "1.5"},
                                     .inertia = Vector{"0.2", "0.3", "0.4"}});
  scene.loads.push_back({.body = box,
                         .force = {3, -8, 2},
                         .torque = {1, "0.5", -1},
                         .anchor = {"0.3", "-0.2", "0.4"},
                         .curve = add_curve(scene, {.sine = Sine{.frequency = 1, .phase = 1}})});
  const Run exact = exact_run(study, scene);
  by_every_method(study, "a tumbling box answers it", scene, 10,
                  [&](const Run& run) { return largest(gaps(run, exact)).size; });
}

}  // namespace

Family forced_cases() {
  return {{"steady-state", "Under radau it settles to the amplitude and phase of theory.",
           amplitude_and_phase, citation::kForcedOscillator},
          {"resonance", "A sine drives it below, at and above its own frequency.",
           through_resonance, citation::kForcedOscillator},
          {"beats", "Undamped and driven near its own frequency, it beats.", beats,
           citation::kForcedOscillator},
          {"step", "A step and a ramp set it ringing.", step_response, citation::kForcedOscillator},
          {"shaken-base", "A shaken base drives it through its spring and its damper.", shaken_base,
           citation::kForcedOscillator},
          {"moved-base", "So does a base that moves along a broken line.", moved_base,
           citation::kForcedOscillator},
          {"off-centre", "A load off the centre turns a body, by its arm at the time.",
           off_centre_load, citation::kForceLaw}};
}

}  // namespace validation
