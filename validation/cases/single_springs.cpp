// Family `oscillation`: springs on their own, along a line.

#include <fmt/format.h>

#include "cases/families.hpp"
#include "cases/oscillator_checks.hpp"

namespace validation {
namespace {

const Claim kTendsToClosedForm{"trajectory", "The motion tends to the closed form."};
const Claim kIsBackwardEuler{"scheme", "The motion is backward Euler's, to rounding."};

// Backward Euler turns an exponent s into −ln(1 − s h)/h = s + s² h/2 + …, and |s| = ω.
void damped(Study& study, const Number& zeta) {
  const Oscillator spring = standard_spring(zeta);
  converges_to(study, kTendsToClosedForm, spring, spring.scene());
  const Run run = study.run(spring.scene({.substeps = 64}));
  follows_backward_euler(study, kIsBackwardEuler, spring, run);

  const Precise omega = spring.omega();
  const Samples x = run.column("bob.x");
  const auto exponent_bound = [&](const Precise& rate) {
    return Bound{square(rate) * run.h() / (2 * (1 - rate * run.h())), "1/s",
                 "backward Euler moves an exponent s by at most s² h/(2 (1 − |s| h))"};
  };
  if (zeta < 1) {
    const Mode mode = fit_mode(x, run.dt());
    const Precise period = 2 * Precise::pi() / (omega * sqrt(1 - zeta * zeta));
    study.near({"period", "The period is 2π/(ω √(1 − ζ²))."}, mode.period(), period,
               exponent_bound(omega).times(period * mode.period() / (2 * Precise::pi()), "s"));
    study.near({"decay", "The amplitude decays at the rate ζ ω."}, mode.decay_rate, zeta * omega,
               exponent_bound(omega));
  } else {
    const Precise slow_rate = square(omega) / spring.fastest_rate();
    study.near(
        {"decay", "Once the fast part has died, it creeps back at the rate ω (ζ − √(ζ² − 1))."},
        log(run.at("bob.x", 1) / run.at("bob.x", 2)), slow_rate, exponent_bound(slow_rate));
    study.not_above({"no-period", "It never crosses its rest point."}, -lowest(x), 0,
                    run.position_rounding());
  }
}

void standard_table(Study& study) {
  if (study.solver().is_engine) return engine_matches_published_errors(study);
  matches_published_errors(study, Method::xpbd, "backward Euler",
                           published_errors("backward-euler"));
}

void reduced_mass(Study& study) {
  const Oscillator relative{.mass = "0.75", .stiffness = 75, .damping = "1.5"};
  Scene scene{.solver = {.duration = 2}};
  const std::size_t light = scene.add({.name = "light", .mass = 1});
  const std::size_t heavy = scene.add({.name = "heavy", .mass = 3, .position = {"1.1", 0, 0}});
  scene.springs.push_back(
      {.body_a = light, .body_b = heavy, .rest_length = 1, .stiffness = 75, .damping = "1.5"});
  const auto light_at = [&](const Motion& stretch) {
    return 3 * (relative.offset - stretch.position) / 4;
  };

  study.converges({.claim = {"trajectory",
                             "The light body takes ¾ of the motion of one mass of m₁m₂/(m₁ + m₂)."},
                   .scene = scene,
                   .substeps = {8, 16, 32, 64},
                   .error =
                       [&](const Run& run) {
                         return largest_difference(run.column("light.x"),
                                                   run.each([&](const Frame& frame) {
                                                     return light_at(relative.exact(frame.time));
                                                   }));
                       },
                   .omega = relative.omega()});
  const Run run = study.run(scene);
  study.follows(
      kIsBackwardEuler, run, "light.x",
      [&](const Frame& frame) {
        return light_at(relative.backward_euler(run.h(), run.substeps_to(frame)));
      },
      run.position_rounding());
}

void several_frequencies(Study& study) {
  const std::vector<Oscillator> springs{
      {.stiffness = 4}, {.mass = 2, .stiffness = 200}, {.mass = "0.01", .stiffness = 9}};
  Scene scene{.solver = {.duration = 2, .substeps = 64}};
  for (std::size_t i = 0; i < springs.size(); ++i) {
    const std::size_t bob = scene.add({.name = fmt::format("bob{}", i),
                                       .mass = springs[i].mass,
                                       .position = {springs[i].offset, 0, 0}});
    scene.springs.push_back({.body_b = bob, .stiffness = springs[i].stiffness});
  }
  const Run run = study.run(scene);
  for (std::size_t i = 0; i < springs.size(); ++i) {
    const Precise omega = springs[i].omega();
    const std::string column = fmt::format("bob{}.x", i);
    study.near({"frequency-" + omega.general(3),
                fmt::format("One rings at {} rad/s, whatever the others do.", omega.general(3))},
               fit_mode(run.column(column), run.dt()).frequency, omega,
               Bound{pow(omega, 3) * square(run.h()) / 3, "rad/s",
                     "backward Euler rings at atan(ω h)/h, within ω³h²/3 of ω"} +
                   run.position_rounding().times(omega / springs[i].offset, "rad/s"));
    follows_backward_euler(study, {"scheme-" + omega.general(3), kIsBackwardEuler.sentence},
                           springs[i], run, column);
  }
}

void along_a_line(Study& study, const Oscillator& spring) {
  converges_to(study, kTendsToClosedForm, spring, spring.scene());
  follows_backward_euler(study, kIsBackwardEuler, spring, study.run(spring.scene()));
}

void sag(Study& study) {
  const Oscillator spring{
      .mass = 2, .stiffness = 200, .damping = 40, .offset = 0, .gravity = "-9.81"};
  along_a_line(study, spring);
  const Run run = study.run(spring.scene({.duration = 6}));
  study.near({"rest", "It comes to rest m g/k below its anchor."}, run.last("bob.x"),
             Number("-0.0981"),
             run.position_rounding() +
                 Bound{.value = 1e-24, .basis = "what is left of the start after ω t = 60"});
}

// A spring that acted along its axis alone would leave the sideways speed undamped.
void no_orbit(Study& study) {
  const Oscillator sideways{.damping = 4, .offset = 0, .velocity = 1};
  Scene scene = Oscillator{.damping = 4}.scene();
  scene.bodies[1].velocity = {0, 1, 0};
  converges_to(study, {"sideways", "Sideways motion is a damped oscillation of its own."}, sideways,
               scene, "bob.y");
  const Run run = study.run(scene);
  const Precise kept = 1 / (1 + 4 * run.h() + 100 * square(run.h()));
  study.near(
      {"angular-momentum",
       "The angular momentum about the anchor dies away, by 1 + (c h + k h²)/m each substep."},
      run.mechanics().angular_momentum(run.frames.back()).z,
      Number("0.1") * pow(kept, run.substeps_to(run.frames.back())),
      run.velocity_rounding(sideways.omega()).times(2 * Number("0.1"), "kg·m²/s"));
}

}  // namespace

Family single_spring_cases() {
  Family cases;
  for (const Number& zeta : {Number(0), Number("0.1"), Number("0.5"), Number(2)}) {
    cases.push_back({"zeta-" + zeta.text(),
                     "The standard spring with a damping ratio of " + zeta.text() + ".",
                     [zeta](Study& study) { damped(study, zeta); },
                     citation::kOscillator,
                     {promise::kClosedForm}});
  }
  cases.insert(
      cases.end(),
      {{"standard-spring",
        "The standard spring has the errors that its integrator has in any engine.",
        standard_table,
        citation::kTabulatedErrors,
        {promise::kBackwardEuler}},
       {"reduced-mass",
        "Two free bodies oscillate with their reduced mass.",
        reduced_mass,
        citation::kOscillator,
        {promise::kClosedForm}},
       {"several-frequencies", "Springs of different frequencies share a world.",
        several_frequencies, citation::kOscillator},
       {"moving-anchor",
        "A spring on a moving anchor is damped by the relative velocity.",
        [](Study& study) { along_a_line(study, {.damping = 4, .anchor_velocity = "0.5"}); },
        citation::kOscillator,
        {promise::kRelativeDamping}},
       {"sag", "A hanging mass sags by m g/k.", sag, citation::kOscillator},
       {"no-orbit",
        "A body held by a spring of rest length zero does not orbit.",
        no_orbit,
        citation::kOscillator,
        {promise::kRestLength}}});
  return cases;
}

}  // namespace validation
