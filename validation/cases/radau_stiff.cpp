// Family `radau`: random stiff, damped networks and linkages, at one substep of 1/60 s.

#include <fmt/format.h>

#include <array>

#include "analysis/links.hpp"
#include "cases/dice.hpp"
#include "cases/families.hpp"
#include "cases/joint_scenes.hpp"

namespace validation {
namespace {

// Boxes of 0.1 to 0.9 m, so an anchor within 1 m is up to 40 radii of gyration from a centre.
void add_random_boxes(Scene& scene, Dice& dice) {
  const std::size_t count = 2 + dice.below(4);
  for (std::size_t i = 1; i <= count; ++i) {
    const Number mass = dice.magnitude(-1, 2);
    const Vector size{dice.magnitude(-1, 0), dice.magnitude(-1, 0), dice.magnitude(-1, 0)};
    scene.add({.name = fmt::format("box{}", i),
               .mass = mass,
               .position = dice.vector(1),
               .velocity = dice.vector(1),
               .orientation = dice.below(2) == 0 ? kPostTurn : kPartTurn,
               .angular_velocity = dice.vector(3),
               .inertia = box_inertia(mass, size)});
  }
}

// It starts unstretched. A quarter of them have no rest length, and half no damper.
void add_random_spring(Scene& scene, Dice& dice, std::size_t a, std::size_t b) {
  const Vector from = scene.bodies[a].position + dice.vector(1);
  const Vector to = dice.below(4) == 0 ? from : scene.bodies[b].position + dice.vector(1);
  const auto anchor = [&](std::size_t index, const Vector& point) {
    return rotate(inverse(scene.bodies[index].orientation), point - scene.bodies[index].position);
  };
  scene.springs.push_back({.body_a = a,
                           .body_b = b,
                           .anchor_a = anchor(a, from),
                           .anchor_b = anchor(b, to),
                           .rest_length = Number::from_precise(norm(precise(to - from))),
                           .stiffness = dice.magnitude(4, 10),
                           .damping = dice.below(2) == 0 ? 0 : dice.magnitude(0, 6)});
}

void add_random_joint(Scene& scene, Dice& dice, std::size_t a, std::size_t b) {
  constexpr std::array kKinds{JointKind::ball,        JointKind::hinge,     JointKind::slider,
                              JointKind::cylindrical, JointKind::universal, JointKind::fixed,
                              JointKind::distance};
  const JointKind kind = kKinds[dice.below(kKinds.size())];
  const Vector point = dice.vector(1);
  const Vector axis = dice.vector(1) + Vector{2, 0, 0};
  add_joint(scene, {.body_a = a,
                    .body_b = b,
                    .anchor_a = point,
                    .anchor_b = kind == JointKind::distance ? point + axis / 2 : point,
                    .axis = axis,
                    .kind = kind,
                    .axis_b = cross(axis, {0, 1, 0})});
}

// Each box hangs on an earlier one, or on the world, and more springs close loops.
Scene random_mechanism(Dice& dice, bool has_joints) {
  Scene scene{.solver = {.duration = "1/6", .substeps = 1, .method = Method::radau}};
  add_random_boxes(scene, dice);
  for (std::size_t b = 1; b < scene.bodies.size(); ++b) {
    (has_joints ? add_random_joint : add_random_spring)(scene, dice, dice.below(b), b);
    if (dice.below(2) == 0) add_random_spring(scene, dice, dice.below(b), b);
  }
  return scene;
}

// Over any earlier frame: the first substep takes out much that would otherwise hide a gain.
Precise largest_gain(const Samples& energy) {
  Precise least = energy.front();
  Precise gain;
  for (const Precise& value : energy) {
    gain = max(gain, value - least);
    least = min(least, value);
  }
  return gain / energy.front();
}

// For the rounding check. At one substep the equations are so hard that two solvers may halve
// different substeps, and then differ by more than rounding.
Scene first_frame_finely(Scene scene) {
  scene.solver.duration = scene.solver.dt;
  return with_substeps(std::move(scene), 16);
}

void none_gains(Study& study, bool has_joints) {
  study.require_fixed("only the library refuses a root of the stages that makes energy");
  const int count = study.thorough() ? 500 : 25;
  Dice dice(has_joints ? 3 : 4);
  std::vector<Gap> gains;
  for (int i = 0; i < count; ++i) {
    const Scene scene = random_mechanism(dice, has_joints);
    const Run run = study.run_alone(scene);
    if (i < count / 25) study.run(first_frame_finely(scene));
    gains.push_back({100 * largest_gain(run.each(
                               [&](const Frame& frame) { return run.mechanics().energy(frame); })),
                     run.frames.back().time, fmt::format("scene {}", i)});
  }
  study.at_most(
      {"gain", fmt::format("In none of {} does the energy rise by 1% of its start.", count)},
      largest(gains), {1, "%", "the promise"});
}

}  // namespace

Family radau_stiff_cases() {
  return {{"random-networks",
           "Turning bodies on stiff springs with far anchors gain no energy.",
           [](Study& study) { none_gains(study, false); },
           citation::kPassivity,
           {promise::kRadauPassive}},
          {"random-linkages",
           "Nor do they on joints of every kind.",
           [](Study& study) { none_gains(study, true); },
           citation::kPassivity,
           {promise::kRadauPassive}}};
}

}  // namespace validation
