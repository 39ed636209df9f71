// Family `materials`: soft bodies in motion under loads, pins and damping, by radau and by xpbd.

#include <fmt/format.h>

#include "cases/families.hpp"
#include "cases/joint_scenes.hpp"
#include "cases/measures.hpp"
#include "cases/soft_checks.hpp"
#include "checks/oracle_mark.hpp"
#include "scene/methods.hpp"
#include "scene/names.hpp"

namespace validation {
namespace {

/// 1 m along x, with its end x = −0.5 held.
Deformable held_bar(const Number& side, int cells, const Number& poisson_ratio) {
  Deformable bar = soft_block({1, side, side}, {cells, 1, 1}, poisson_ratio);
  bar.pins = {{.min = {-1, -1, -1}, .max = {"-0.5", 1, 1}, .name = "root"}};
  return bar;
}

void pin_the_far_end(Scene& scene, Body body) {
  const std::size_t index = scene.add(std::move(body));
  scene.deformables[0].pins.push_back(
      {.min = {"0.5", -1, -1}, .max = {1, 1, 1}, .name = "tip", .body = index});
}

// An order shows only where the substep resolves every mode, so the bar is soft and coarse: with
// cells of 0.5 m and waves of under 4 m/s, no mode is above 25 rad/s.
Scene slow_bar() {
  Scene scene{.solver = {.duration = "0.25"}, .deformables = {held_bar("0.5", 2, "0.3")}};
  scene.deformables[0].youngs_modulus = 10000;
  return scene;
}

Scene swinging_cantilever() {
  Scene scene = slow_bar();
  scene.solver.gravity = {0, -5, 1};
  return scene;
}

// The chuck's axis is off the bar's, so that its pin must also carry its particles round.
Scene twisted_bar() {
  Scene scene = slow_bar();
  scene.deformables[0].stiffness_damping = "0.01";
  pin_the_far_end(scene, {.name = "chuck",
                          .kind = BodyKind::kinematic,
                          .position = {0, "0.1", 0},
                          .angular_velocity = {2, 0, 0}});
  return scene;
}

Scene pressed_block() {
  Scene scene = slow_bar();
  scene.soft_loads.push_back({.force = {0, 100, 0},
                              .pressure = 2000,
                              .region = Region{{"0.5", -1, -1}, {1, 1, 1}},
                              .curve = add_curve(scene, sine_curve(2))});
  scene.soft_kicks.push_back(
      {.time = "0.1", .impulse = {0, 0, 20}, .region = Region{{0, 0, -1}, {1, 1, 1}}});
  return scene;
}

Scene shaken_with_a_weight() {
  Scene scene = slow_bar();
  Pin& root = scene.deformables[0].pins[0];
  root.shift = {"0.02", "0.1", 0};
  root.curve = add_curve(scene, sine_curve("1.5"));
  pin_the_far_end(scene, {.name = "weight",
                          .mass = 100,
                          .position = {"0.7", "0.1", 0},
                          .orientation = kPartTurn,
                          .angular_velocity = {1, "0.5", 0},
                          .inertia = Vector{10, 15, 20}});
  return scene;
}

// In newtons, with a torque taken at an arm of 1 m.
Precise gap_in_reactions(const Run& run, const Run& exact) {
  Precise worst;
  for (std::size_t i = 1; i < run.frames.size(); ++i) {
    for (std::size_t pin = 0; pin < run.frames[i].pins.size(); ++pin) {
      const PinState& found = run.frames[i].pins[pin];
      const PinState& expected = exact.frames[i].pins[pin];
      worst = max(worst, norm(found.force - expected.force) + norm(found.torque - expected.torque));
    }
  }
  return worst;
}

// A reaction counts by how far it would stretch the bar, whose stiffness is 2500 N/m.
Precise error_with_reactions(const Run& run, const Run& exact) {
  return largest(gaps(run, exact)).size + gap_in_reactions(run, exact) / 2500;
}

void shows_each_order(Study& study, Scene scene) {
  const Run exact = exact_run(study, scene);
  const auto converges = [&](const std::string& name, std::vector<int> substeps) {
    if (study.solver().follows_scheme) {
      // The order is the oracle's, and the rounding check sees only positions.
      const Study::Pair pair = study.run_both(with_substeps(scene, substeps.front()));
      study.at_most({name + "-reactions",
                     "Its reactions are those of the same scheme, written independently."},
                    gap_in_reactions(pair.subject, pair.oracle),
                    against_oracle(force_rounding(pair, 250)));
    }
    study.converges(
        {.claim = {name, fmt::format("Under {}, its motion and reactions converge at order {}.",
                                     scheme_name(scene.solver), order_of(scene.solver))},
         .scene = scene,
         .substeps = std::move(substeps),
         .error = [&](const Run& run) { return error_with_reactions(run, exact); },
         .omega = 25,
         .oracle_levels = 1});
  };
  converges("xpbd", {2, 32, 64});
  scene.solver.method = Method::radau;
  converges("radau", {1, 2, 4});
  scene.solver.stages = 2;
  converges("radau-2", {1, 2, 4});
  scene.solver.stages = 1;
  converges("radau-1", {1, 8, 16});
}

// A mode's damping goes as the square of its frequency, so after a while the lowest is left alone.
Mode last_mode(const Run& run, const Samples& samples, std::size_t frames) {
  return fit_mode(std::span(samples).last(frames), run.dt());
}

Precise undamped_rate(const Mode& mode) {
  return sqrt(square(mode.frequency) + square(mode.decay_rate));
}

// The bar is wider than deep, so that it does not also sway sideways at nearly the same frequency.
void damped_mode(Study& study) {
  const Number beta = "0.03";
  Scene scene{.solver = {.dt = "0.05",
                         .duration = 8,
                         .substeps = 1,
                         .method = Method::radau,
                         .gravity = {0, "-1e-4", 0}},
              .deformables = {held_bar("0.2", 4, "0.3")}};
  scene.deformables[0].mesh = box_mesh({1, "0.2", "0.5"}, {4, 1, 1});
  scene.deformables[0].stiffness_damping = beta;
  const Run run = long_run(study, scene, 4);
  const Mode mode = last_mode(
      run, run.each([&](const Frame& frame) { return run.mechanics().center_of_mass(frame).y; }),
      60);
  const Precise expected = beta * undamped_rate(mode) / 2;
  study.near({"ratio", "A cantilever's lowest mode has the damping ratio β ω/2."},
             mode.damping_ratio(), expected, target(1).times(expected, ""));
}

// A damper that saw the spin would stop it at a rate of about β E/ρ L², which is 1000/s.
void no_drag(Study& study) {
  Deformable block = soft_block({"0.1", "0.1", "0.1"}, {1, 1, 1}, "0.3");
  block.stiffness_damping = "0.1";
  block.angular_velocity = {0, 0, 2};
  for (const auto& [method, substeps] : {std::pair(Method::radau, 1), {Method::xpbd, 64}}) {
    const Run run = study.run({.solver = {.duration = "0.5",
                                          .substeps = substeps,
                                          .method = method,
                                          .gravity = {0, 0, -10}},
                               .deformables = {block}});
    const std::string name(method_name(method));
    const Mechanics& mechanics = run.mechanics();
    const Frame& end = run.frames.back();
    study.near({name + "-fall", fmt::format("Under {} it falls freely.", name)},
               mechanics.momentum(end).z, -5, run.momentum_rounding());
    const Precise spin = mechanics.angular_momentum(run.frames.front()).z;
    study.near({name + "-spin", "It keeps its spin."}, mechanics.angular_momentum(end).z, spin,
               truncation(run, 4, spin, "kg·m²/s") + run.momentum_rounding().times(1, "kg·m²/s"));
  }
}

// The rod's mass equals the weight's, so x tan x = 1, with x = ω L/c. The slider keeps the weight
// from swinging.
void weight_on_a_rod(Study& study) {
  require_small_strains(study);
  Precise x = 1;
  for (int round = 0; round < 10; ++round) x -= (x * sin(x) - cos(x)) / (2 * sin(x) + x * cos(x));
  Scene scene{.solver = {.duration = "1.5"}, .deformables = {held_bar("0.125", 8, 0)}};
  scene.deformables[0].stiffness_damping = "0.01";
  pin_the_far_end(scene, {.name = "weight",
                          .mass = "15.625",
                          .position = {"0.6", 0, 0},
                          .velocity = {"0.001", 0, 0},
                          .inertia = Vector{1, 1, 1}});
  add_joint(scene, {.body_b = 1, .axis = {1, 0, 0}, .kind = JointKind::slider});
  for (const auto& [method, substeps] : {std::pair(Method::radau, 1), {Method::xpbd, 64}}) {
    const Run run = long_run(study, with_substeps(with_method(scene, method), substeps), 2);
    const std::string name(method_name(method));
    study.near({name, fmt::format("Under {} it rings at the lowest root, 8.603 rad/s.", name)},
               undamped_rate(last_mode(run, run.column("weight.x"), 45)), 10 * x,
               target(1).times(10 * x, "rad/s"));
  }
}

SuiteCase order_case(std::string name, std::string claim, Scene (*scene)()) {
  return {std::move(name),
          std::move(claim),
          [scene](Study& study) { shows_each_order(study, scene()); },
          "The exact solution of the laws in docs/reference/soft-bodies.md.",
          {promise::kSoftOrders}};
}

}  // namespace

Family soft_motion_cases() {
  return {order_case("swinging", "A cantilever swings under its weight.", swinging_cantilever),
          order_case("twisted", "A damped bar is twisted by a kinematic chuck.", twisted_bar),
          order_case("loaded", "A block answers a pressure, a force and a kick.", pressed_block),
          order_case("carrying", "A bar on a shaken pin carries a tumbling weight.",
                     shaken_with_a_weight),
          {"damped-mode",
           "Material damping gives a mode the ratio β ω/2.",
           damped_mode,
           "Rayleigh damping in proportion to stiffness.",
           {promise::kMaterialDamping}},
          {"no-drag",
           "A damped body falls and spins with no drag.",
           no_drag,
           citation::kNoStrain,
           {promise::kMaterialDamping}},
          {"weight-on-a-rod",
           "A rigid mass on a soft rod rings at the root of the frequency equation.",
           weight_on_a_rod,
           citation::kElasticBar,
           {promise::kPinnedBody}}};
}

}  // namespace validation
