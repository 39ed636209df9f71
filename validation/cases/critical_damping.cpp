// Family `critical-damping`.

#include <fmt/format.h>

#include "cases/families.hpp"
#include "cases/oscillator_checks.hpp"
#include "wording.hpp"

namespace validation {
namespace {

/// The textbook's formula, apart from the reference's general one.
Precise critical_position(const Oscillator& spring, const Precise& t) {
  return (spring.offset + (spring.velocity + spring.omega() * spring.offset) * t) *
         exp(-spring.omega() * t);
}

void critical_closed_form(Study& study) {
  const std::vector<std::pair<std::string, Number>> starts{
      {"from-rest", 0}, {"moving-away", 2}, {"moving-back", -2}};
  for (const auto& start : starts) {
    const Oscillator spring{.damping = 20, .velocity = start.second};
    const auto error = [&](const Run& run) {
      return largest_difference(run.column("bob.x"), run.each([&](const Frame& frame) {
        return critical_position(spring, frame.time);
      }));
    };
    study.converges(
        {.claim = {start.first,
                   fmt::format("With v₀ = {} m/s it tends to (x₀ + (v₀ + ω x₀) t) e^(−ω t).",
                               start.second.text())},
         .scene = spring.scene({.duration = 1}),
         .substeps = {8, 16, 32, 64},
         .error = error,
         .omega = spring.omega()});
  }
  for (const auto& start : starts) {
    const Oscillator spring{.damping = 20, .velocity = start.second};
    follows_backward_euler(
        study, {start.first + "-scheme", "The motion is backward Euler's, to rounding."}, spring,
        study.run(spring.scene()));
  }
}

void no_overshoot(Study& study) {
  for (const int substeps : {1, 8, 64}) {
    const Run run = study.run(standard_spring(1).scene({.duration = 4, .substeps = substeps}));
    study.not_above(
        {fmt::format("at-{}", substeps), fmt::format("At {} it never passes its rest point.",
                                                     reports::counted(substeps, "substep"))},
        -lowest(run.column("bob.x")), 0, run.position_rounding());
  }
}

// The frames are cut so that one ends at the first trough, t = π/ω_d.
void overshoot(Study& study) {
  const Oscillator spring = standard_spring("0.9");
  const Precise root = sqrt(1 - square(spring.zeta()));
  const Precise depth = spring.offset * exp(-Precise::pi() * spring.zeta() / root);
  const Number dt = Number::from_precise(Precise::pi() / (spring.omega() * root * 40));
  study.converges(
      {.claim = {"depth", "It overshoots by x₀ e^(−π ζ/√(1 − ζ²)), which is 0.152 mm."},
       .scene = spring.scene({.dt = dt, .duration = 60 * dt}),
       .substeps = {16, 32, 64, 128},
       .error = [&](const Run& run) { return abs(-lowest(run.column("bob.x")) - depth); },
       .omega = spring.omega()});
}

// When it first comes within 2% of its start.
Precise settling_time(Samples x, const Precise& dt) {
  for (Precise& value : x) value -= 0.002;
  return zero_crossings(x, dt).at(0);
}

void settling(Study& study) {
  const auto measured = [&](const Number& zeta) {
    const Run run = study.run(standard_spring(zeta).scene({.duration = 1, .substeps = 64}));
    const Precise time = settling_time(run.column("bob.x"), run.dt());
    const Precise expected = settling_time(run.each([&](const Frame& frame) {
      return standard_spring(zeta).exact(frame.time).position;
    }),
                                           run.dt());
    // To first order backward Euler adds h t x''/2, which delays a crossing by h t |x''/x'|/2.
    study.near(
        {"zeta-" + zeta.text(),
         fmt::format("With ζ = {} it settles to 2% when the closed form does.", zeta.text())},
        time, expected,
        Bound{run.h() * expected * 10 / 2, "s",
              "backward Euler is late by h t |x''/x'|/2, and that ratio is below ω"} +
            run.position_rounding().times(1 / (0.002 * 5), "s"));
    return time;
  };
  const Precise critical = measured(1);
  study.holds({"later", "The over-damped spring settles later than the critical one."},
              measured("1.1") > critical, "its slow rate is 0.64 ω");
}

void two_bodies(Study& study) {
  const Oscillator relative{.mass = "1.2", .stiffness = 120, .damping = 24};
  Scene scene{.solver = {.duration = 1}};
  const std::size_t a = scene.add({.name = "a", .mass = 2, .velocity = {0, 1, 0}});
  const std::size_t b =
      scene.add({.name = "b", .mass = 3, .position = {"0.1", 0, 0}, .velocity = {0, 1, 0}});
  scene.springs.push_back(
      {.body_a = a, .body_b = b, .stiffness = relative.stiffness, .damping = relative.damping});
  const auto stretch = [&](const Run& run) {
    return run.each([&](const Frame& frame) {
      return frame.bodies[b].position.x - frame.bodies[a].position.x;
    });
  };
  const auto error = [&](const Run& run) {
    return largest_difference(stretch(run), run.each([&](const Frame& frame) {
      return critical_position(relative, frame.time);
    }));
  };
  study.converges(
      {.claim = {"stretch",
                 "With c = 2 m_eff ω, their distance tends to the critical closed form."},
       .scene = scene,
       .substeps = {8, 16, 32, 64},
       .error = error,
       .omega = relative.omega()});
  const Run run = study.run(scene);
  study.not_above({"no-overshoot", "They never pass each other."}, -lowest(stretch(run)), 0,
                  run.position_rounding());
}

void any_mass(Study& study) {
  for (const char* text : {"1e-6", "1e-3", "1e0", "1e3", "1e6"}) {
    const Number mass = text;
    const Oscillator spring{.mass = mass, .stiffness = 100 * mass, .damping = 20 * mass};
    follows_backward_euler(
        study,
        {fmt::format("mass-{}", text), fmt::format("At {} kg the motion is that of 1 kg.", text)},
        standard_spring(1), study.run(spring.scene()));
  }
}

}  // namespace

Family critical_damping_cases() {
  return {{"closed-form", "A critically damped spring follows its closed form, from any start.",
           critical_closed_form, citation::kOscillator},
          {"no-overshoot", "From rest it does not overshoot.", no_overshoot, citation::kOscillator},
          {"just-under", "At ζ = 0.9 it overshoots by the predicted amount.", overshoot,
           citation::kOscillator},
          {"just-over", "At ζ = 1.1 it settles later.", settling, citation::kOscillator},
          {"two-bodies", "Two moving bodies are critically damped by their reduced mass.",
           two_bodies, citation::kOscillator},
          {"any-mass",
           "Critical damping holds from a milligram to a thousand tonnes.",
           any_mass,
           citation::kOscillator,
           {promise::kStandardRounding}}};
}

}  // namespace validation
