// Family `rk4`: how short a substep is of use, and how long a one is stable.

#include <fmt/format.h>

#include "analysis/rk4_limit.hpp"
#include "analysis/springs.hpp"
#include "cases/families.hpp"
#include "cases/random_networks.hpp"
#include "cases/theory.hpp"

namespace validation {
namespace {

std::vector<Level> levels_of(const Solver& solver, const Trajectory& exact,
                             const std::vector<int>& counts) {
  std::vector<Level> levels;
  for (const int substeps : counts) {
    const Run run = run_of(solver, with_substeps(*exact.scene, substeps));
    levels.push_back({run.h(), largest(gaps(run, exact)).size});
  }
  return levels;
}

reports::Series series_of(const Solver& solver, const std::vector<Level>& levels) {
  Samples steps;
  Samples errors;
  for (const Level& level : levels) {
    steps.push_back(level.step);
    errors.push_back(level.error);
  }
  return series(solver.name, steps, errors);
}

// Here the solver's own runs are held to the exact solution, rounding and all.
void reaches_the_floor(Study& study, const std::string& name, const Scene& scene,
                       const std::vector<int>& counts) {
  const Number promise = "1e-15";
  const Trajectory exact = record(kExactSolver, scene);
  study.run(with_substeps(scene, counts.front()));
  const std::vector<Level> fixed = levels_of(kFixedSolver, exact, counts);
  const std::vector<Level> floating = levels_of(kDoubleSolver, exact, counts);
  study.at_most({name + "-error",
                 fmt::format("At {} substeps the whole error is under 1e-15 m.", counts.back())},
                fixed.back().error, {promise, "m", "the promise"});
  const Precise epsilon = 10 * fixed.front().step;
  study.order(
      {name + "-order", "All the way there it shrinks at order 4."}, {fixed.front(), fixed.back()},
      4,
      {.value = -log((1 - epsilon) * Precise(0.75)) / log(fixed.front().step / fixed.back().step),
       .basis = "the first error may be off by ω h of itself, and rounding may be a quarter of the "
                "last"},
      "substep (s)", "error (m)");

  Precise least = floating.front().error;
  for (const Level& level : floating) least = min(least, level.error);
  study
      .holds({name + "-double", "The same method in double levels off above 1e-15 m."},
             least > Precise(promise), "each substep rounds a position by about 1e-16 of itself")
      .detail = fmt::format("its least error is {} m", least.general(2));
  study.plot({"Error against the substep: " + name,
              "substep (s)",
              "error (m)",
              true,
              true,
              {series_of(kFixedSolver, fixed), series_of(kDoubleSolver, floating)}});
}

void down_to_the_floor(Study& study) {
  study.require_fixed("this is a promise about fixed point");
  reaches_the_floor(study, "spring", Oscillator{}.scene({.method = Method::rk4}),
                    {8, 32, 128, 256, 512});

  Scene pendulum{.solver = {.duration = "0.5", .method = Method::rk4, .gravity = {0, "-9.81", 0}}};
  const std::size_t bob = pendulum.add({.name = "bob", .mass = 1, .position = {"0.6", "-0.8", 0}});
  pendulum.springs.push_back({.body_b = bob, .rest_length = 1, .stiffness = 100});
  reaches_the_floor(study, "pendulum", pendulum, {8, 32, 128, 256, 512});
}

bool is_told(const Scene& scene, int substeps) {
  const std::vector<std::string> warnings = stability_warnings(scene);
  return warnings.size() == 1 &&
         warnings[0].find(fmt::format("at least {} substeps", substeps)) != std::string::npos;
}

// With h = 0.1 s, the limits are at k = 800 and, for a spring too weak to matter, at c = 27.85.
void limit(Study& study) {
  struct Side {
    std::string name;
    std::string what;
    Oscillator spring;
    bool is_stable;
  };
  const Settings settings{.dt = "0.1", .duration = 4, .substeps = 1, .method = Method::rk4};
  const auto damper = [](const Number& c) {
    return Oscillator{.stiffness = "1e-3", .damping = c, .offset = 0, .velocity = 1};
  };
  for (const Side& side : {Side{"ringing-inside", "ω h = 2.82", {.stiffness = "795.24"}, true},
                           Side{"ringing-outside", "ω h = 2.84", {.stiffness = "806.56"}, false},
                           Side{"damper-inside", "c h w = 2.78", damper("27.8"), true},
                           Side{"damper-outside", "c h w = 2.79", damper("27.9"), false}}) {
    const Scene scene = side.spring.scene(settings);
    const Run run = side.is_stable ? study.run(scene) : study.run_alone(scene);
    const Samples energy = run.column("energy");
    study.holds(
        {side.name,
         fmt::format("At {} its energy {}.", side.what, side.is_stable ? "falls" : "grows")},
        (energy.back() < energy.front()) == side.is_stable, "the limits are 2√2 = 2.828 and 2.785");
    if (side.is_stable) continue;
    study.holds(
        {side.name + "-told", "It is told to use 2 substeps, and with those it gets no warning."},
        is_told(scene, 2) && stability_warnings(with_substeps(scene, 2)).empty(),
        "half of that substep is well inside");
  }
}

bool gains_energy(Study& study, const Scene& scene) {
  try {
    const Samples energy = study.run_alone(scene).column("energy");
    return energy.back() > energy.front();
  } catch (const SolverFailure&) {
    return true;
  }
}

// Each body's K is at most the fastest mode's ω², so the advice is at most √2 · 2.83/2.6 = 1.54
// times what an undamped network of rest length zero needs.
void advice(Study& study) {
  const int count = study.thorough() ? 400 : 40;
  Dice dice(5);
  std::size_t too_few = 0;
  std::size_t too_many = 0;
  for (int i = 0; i < count; ++i) {
    const bool is_plain = i % 2 == 0;
    Scene scene = random_network(dice, !is_plain, Method::rk4);
    for (Spring& spring : scene.springs) spring.damping = is_plain ? 0 : spring.damping;
    scene.solver.substeps = 1;
    scene.solver.dt = 1;
    // The frame is cut to need 50 substeps, so that no network takes long.
    scene.solver.dt = Number("49.5") / Number::from_precise(rk4_substeps_needed(scene));
    scene.solver.duration = 4 * scene.solver.dt;
    too_few += !is_told(scene, 50) || gains_energy(study, with_substeps(scene, 50)) ? 1 : 0;
    too_many += is_plain && !gains_energy(study, with_substeps(scene, 32)) ? 1 : 0;
  }
  study.never(
      {"enough",
       fmt::format("With the substeps that it is told, none of {} networks gains energy.", count)},
      too_few, "no mode is faster than the bound of docs/reference/higher-order.md");
  study.never({"not-wasteful", "With 64% of them, each undamped one of rest length zero does."},
              too_many, "its fastest mode is at least 1/√2 of that bound");
}

}  // namespace

Family rk4_limit_cases() {
  return {{"floor",
           "The error goes on down to 1e-15 m, where double's does not.",
           down_to_the_floor,
           citation::kForceLaw,
           {promise::kRk4Floor}},
          {"limit",
           "One spring is stable up to the stated limit, and no further.",
           limit,
           citation::kStabilityFunction,
           {promise::kRk4Limit}},
          {"advice",
           "The substeps that a network is told to use are enough, and not far too many.",
           advice,
           citation::kPassivity,
           {promise::kRk4Limit}}};
}

}  // namespace validation
