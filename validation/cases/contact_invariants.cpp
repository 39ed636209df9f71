// Family `rigid-contact`: what contact must not change, in set scenes and in random ones.

#include <fmt/format.h>

#include <algorithm>

#include "analysis/contact_laws.hpp"
#include "analysis/contact_warnings.hpp"
#include "cases/contact_checks.hpp"
#include "cases/contact_scenes.hpp"
#include "cases/dice.hpp"
#include "cases/families.hpp"
#include "cases/measures.hpp"
#include "cases/scenes.hpp"
#include "cases/soft_checks.hpp"
#include "cases/symmetries.hpp"

namespace validation {
namespace {

void overlapped(Study& study, Method method) {
  const Vector cube{"0.5", "0.5", "0.5"};
  Scene scene = contact_on_floor({.duration = "0.05", .method = method}, "0.5");
  scene.solver.gravity = {};
  // In pairs, whose centres must end 0.5 m apart: two at one centre, and two that are not.
  scene.add(solid_ball("ball", "0.25", {0, 2, 0}));
  scene.add(solid_ball("twin", "0.25", {0, 2, 0}, 3));
  scene.add(solid_box("box", cube, {2, 2, 0}));
  scene.add(solid_box("double", cube, {2, 2, 0}));
  scene.add(solid_box("left", cube, {4, 2, 0}));
  scene.add(solid_ball("right", "0.25", {"4.3", 2, 0}));
  for (Body& body : std::span(scene.bodies).subspan(1)) body.restitution = 1;
  scene.add(solid_capsule("sunk", {"0.25", 1}, {6, "0.5", 0}));
  scene.deformables = {soft_cube()};
  const Run run = run_contact(study, scene);

  const Frame& end = run.frames.back();
  Precise miss = max(abs(run.last("sunk.y") - 0.75), abs(end.particles[0][0].position.y));
  for (std::size_t i = 1; i < 7; i += 2)
    miss = max(miss, abs(norm(end.bodies[i + 1].position - end.bodies[i].position) - 0.5));
  study.at_most({"parted", "Each pair ends just touching."}, miss, touching(run).times(8, "m"));
  study.at_most({"no-speed", "Nothing gains speed, though e = 1."},
                sqrt(2 * highest(kinetic_energy(run))), touching(run).times(1 / run.h(), "m/s"));
  study.at_most(
      {"centre", "The centre of mass of a pair stays."},
      norm((end.bodies[1].position + 3 * end.bodies[2].position) / 4 - PreciseVector{0, 2, 0}),
      run.position_rounding());
  study.holds({"warning", "The scene gets a warning."},
              ContactWatch(scene).look_at(run.frames.front()).size() == 1,
              "its shapes start overlapped");
}

// Bodies fall on a tilted floor, and on each other, with friction and bounces.
Scene tumbling_heap(Method method, bool has_box) {
  Scene scene = contact_on_floor({.duration = "0.25", .substeps = 2, .method = method}, "0.4");
  scene.colliders[0].normal = {"0.1", 1, "0.05"};
  scene.colliders[0].restitution = "0.3";
  scene.add(moving(solid_ball("ball", "0.1", {"-0.1", "0.15", 0}), {2, -1, "0.1"}, {1, 2, 3}));
  Body other = has_box ? solid_box("box", {"0.2", "0.15", "0.25"}, {"0.25", "0.2", "0.02"}, 2)
                       : solid_capsule("capsule", {"0.08", "0.2"}, {"0.25", "0.2", "0.02"}, 2);
  other.orientation = {8, 2, 1, 3};
  other.friction = "0.3";
  scene.add(moving(std::move(other), {0, -1, 0}));
  return scene;
}

void moved_and_mirrored(Study& study, Method method) {
  study.require_fixed("only fixed point has the same step everywhere");
  const Scene round = tumbling_heap(method, false);
  const Scene boxed = tumbling_heap(method, true);
  const Run of_round = run_contact(study, round);
  const Run of_boxed = run_contact(study, boxed);
  study.holds(
      {"impacts", "Both heaps have impacts."},
      std::min(of_round.frames.back().events.count, of_boxed.frames.back().events.count) > 2,
      "each body meets the floor and the other");

  const Vector by{"1e15", "-1e15", "1e15"};
  const auto far_difference = [&](const Run& here) {
    return largest_state_difference(here, study.run_alone(moved(*here.scene, by)),
                                    [&](const Frame& frame) { return moved_back(frame, by); });
  };
  study.at_most(
      {"far-away", "Moved by 1e15 m along each axis, every bit of the motion is the same."},
      max(far_difference(of_round), far_difference(of_boxed)),
      no_difference("contacts see only differences, and those are exact"));
  study.at_most(
      {"mirror", "The heap with no box gives exactly the mirrored motion."},
      largest_state_difference(of_round, study.run_alone(mirrored(round)), mirrored_frame),
      no_difference("every rounding treats the two signs alike"));
  const Precise difference =
      largest_state_difference(of_boxed, study.run_alone(mirrored(boxed)), mirrored_frame);
  if (method == Method::radau) {
    study.at_most({"mirror-box", "With a box it is mirrored to the solver's tolerance."},
                  difference, touching(of_boxed).times(1 / of_boxed.h(), "m"));
    return;
  }
  study.info(
      {"mirror-box", "With a box it differs by this, in metres or metres a second."}, difference,
      {.basis = "a mirror reorders a box's corners, and so the sweeps", .kind = Kind::behaviour});
}

// On the lattice, sizes and places are multiples of 0.25 m and turns are right angles, so that
// faces, edges and centres coincide.
Body random_shape(Dice& dice, std::size_t index, bool on_lattice) {
  const auto length = [&] { return on_lattice ? "0.5" : Number("0.4") + dice.within("0.2"); };
  const auto place = [&] {
    return on_lattice ? (Number(dice.below(5)) - 2) / 4 : dice.within("0.6");
  };
  Body body{.name = fmt::format("body{}", index),
            .mass = dice.magnitude(0, 1),
            .position = {place(), place(), place()},
            .friction = Number(dice.below(5)) / 4,
            .restitution = Number(dice.below(5)) / 4};
  const std::size_t kind = dice.below(4);
  if (kind == 0) {
    body.radius = length() / 2;
  } else if (kind == 1) {
    body.capsule = Capsule{length() / 2, length()};
  } else {
    body.box = Vector{length(), length(), length()};
  }
  const Vector turn = on_lattice ? Vector{dice.below(2), 0, 0} : dice.vector(2);
  body.orientation = {1, turn.x, turn.y, turn.z};
  if (!on_lattice) body.angular_velocity = dice.vector(3);
  body.velocity = -4 * body.position + (on_lattice ? Vector{} : dice.vector(1));
  return solid(std::move(body));
}

// A throw has nothing outside it. A pile falls on a floor, which in every other one is smooth. With
// one stage a tumbling body gains no energy by itself.
Scene random_contact_scene(Dice& dice, Method method, int number) {
  const Settings settings{.dt = "1/120",
                          .duration = "1/12",
                          .substeps = method == Method::radau ? 1 : 2,
                          .method = method,
                          .stages = method == Method::radau ? 1 : 3};
  const bool is_pile = number % 2 == 1;
  Scene scene = contact_in_space(settings);
  if (is_pile) {
    scene = contact_on_floor(settings, number % 4 == 1 ? 0 : 1);
    scene.colliders[0].position.y = "-0.5";
  }
  const bool on_lattice = dice.below(3) == 0;
  for (std::size_t count = 2 + dice.below(4); count > 0; --count) {
    Body body = random_shape(dice, count, on_lattice);
    if (is_pile) body.velocity.y = body.velocity.y - 3;
    scene.add(std::move(body));
  }
  return scene;
}

// As a share of its rounding. A rough floor takes up any momentum, and a smooth one the vertical.
Precise momentum_lost(const Run& run) {
  const std::vector<Collider>& floors = run.scene->colliders;
  if (!floors.empty() && floors[0].friction != Number(0)) return 0;
  const PreciseVector start = run.mechanics().momentum(run.frames.front());
  return highest(run.each([&](const Frame& frame) {
           PreciseVector change = run.mechanics().momentum(frame) - start;
           if (!floors.empty()) change.y = 0;
           return norm(change);
         })) /
         run.momentum_rounding().value;
}

// Nothing in a throw can add kinetic energy. As a share of what the guard on impacts lets pass.
Precise kinetic_energy_gained(const Run& run) {
  const Samples energy = kinetic_energy(run);
  return max(largest_rise(energy), 0) /
         (0x1p-36 * energy.front() + run.energy_rounding(energy.front()).value);
}

void piles_and_throws(Study& study, Method method) {
  const int count = study.thorough() ? 500 : 24;
  Dice dice(method == Method::radau ? 6 : 5);
  std::vector<Gap> momenta;
  std::vector<Gap> of_throws;
  std::vector<Gap> of_piles;
  int with_impacts = 0;
  for (int i = 0; i < count; ++i) {
    const Scene scene = random_contact_scene(dice, method, i);
    const Run run =
        i < count / 20 ? run_contact(study, scene) : study.run_both(scene, 1, 0).subject;
    const Precise& end = run.frames.back().time;
    const std::string subject = fmt::format("scene {}", i);
    momenta.push_back({momentum_lost(run), end, subject});
    with_impacts += run.frames.back().events.count > 0 ? 1 : 0;
    if (scene.colliders.empty()) {
      of_throws.push_back({kinetic_energy_gained(run), end, subject});
    } else {
      const Breach gain = contact_laws(run, run.arithmetic()).energy.broken.value_or(Breach());
      of_piles.push_back({gain.size, gain.time, subject});
    }
  }
  study.at_most({"momentum", fmt::format("In each of {}, contacts keep the momentum.", count)},
                largest(momenta),
                {1, "", "as a share of each run's bound on rounding", Kind::rounding});
  study.at_most({"throws", "No frame of a throw gains kinetic energy."}, largest(of_throws),
                {1, "",
                 "as a share of rounding, and of the 2⁻³⁶ of it that eight rounds of impacts may "
                 "do as work"});
  study.at_most(
      {"piles", "No frame of a pile gains more energy than parting can lift it by."},
      largest(of_piles),
      {0, "J", "the measure is the largest gain that breaks the bound of `impact-energy`"});
  study.holds({"impacts", "Over half of them have impacts."}, 2 * with_impacts > count,
              "the bodies are thrown at each other");
}

}  // namespace

Family contact_invariant_cases() {
  Family cases;
  add_under_both(cases, "overlapped",
                 "Shapes that start overlapped are parted without gaining speed.", overlapped,
                 citation::kPassivity, promise::kParting);
  add_under_both(cases, "symmetries", "Where a heap is, and which way round, does not matter.",
                 moved_and_mirrored, citation::kSymmetry, promise::kContactSymmetry);
  add_under_both(cases, "random", "Random piles and throws keep momentum, and gain no energy.",
                 piles_and_throws, citation::kImpact, promise::kContactPassive);
  return cases;
}

}  // namespace validation
