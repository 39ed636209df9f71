#include "cases/common_scenes.hpp"

#include "cases/theory.hpp"

namespace validation {
namespace {

const Vector kEarth{0, "-9.81", 0};

CommonScene named(std::string name, std::string description, Scene scene) {
  scene.name = std::move(name);
  return {std::move(scene), std::move(description)};
}

Scene pendulum() {
  Scene scene{.solver = {.duration = 2, .gravity = kEarth}};
  const std::size_t bob = scene.add({.name = "bob", .mass = 1, .position = {"0.6", "-0.8", 0}});
  scene.springs.push_back({.body_b = bob, .rest_length = 1, .stiffness = 100});
  return scene;
}

Scene chain() {
  Scene scene{.solver = {.duration = 2, .gravity = kEarth}};
  for (std::size_t link = 1; link <= 3; ++link) {
    scene.add({.name = "link" + std::to_string(link),
               .mass = link,
               .position = {0, Number(link) / -2, 0}});
    scene.springs.push_back(
        {.body_a = link - 1, .body_b = link, .rest_length = "0.5", .stiffness = 400, .damping = 2});
  }
  return scene;
}

Body box(std::string name, const Vector& position) {
  return {.name = std::move(name),
          .mass = 2,
          .position = position,
          .inertia = box_inertia(2, {"0.6", "0.4", "0.8"})};
}

Scene tumbling_box() {
  Scene scene{.solver = {.duration = 1, .gravity = kEarth}};
  Body body = box("box", {0, "-1.2", 0});
  body.orientation = {10, 1, 2, 1};
  body.angular_velocity = {1, 2, -1};
  scene.springs.push_back({.body_b = scene.add(body),
                           .anchor_b = {"0.1", "0.2", "0.1"},
                           .rest_length = "0.8",
                           .stiffness = 100,
                           .damping = 1});
  return scene;
}

Scene pushed_boxes() {
  Scene scene{.solver = {.duration = 1}};
  Body left = box("left", {});
  left.force = {1, 2, 0};
  left.orientation = {4, 0, 0, 1};
  Body right = box("right", {"1.5", "0.2", 0});
  right.torque = {0, 0, "0.2"};
  right.angular_velocity = {0, 0, -1};
  scene.springs.push_back({.body_a = scene.add(left),
                           .body_b = scene.add(right),
                           .anchor_a = {"0.2", "0.1", 0},
                           .anchor_b = {"-0.2", 0, 0},
                           .rest_length = 1,
                           .stiffness = 40,
                           .damping = 2});
  scene.kicks.push_back({.body = 2, .time = "0.5", .impulse = {0, 1, 0}, .anchor = {"0.1", 0, 0}});
  return scene;
}

Scene kicked_box() {
  Scene scene{.solver = {.duration = 1}};
  Body body = box("box", {"0.1", 0, 0});
  body.orientation = {3, 1, 0, 1};
  body.torque = {"0.1", "-0.2", 0};
  scene.springs.push_back(
      {.body_a = scene.add(body), .body_b = kWorld, .anchor_a = {0, "0.1", 0}, .stiffness = 40});
  scene.kicks.push_back(
      {.body = 1, .time = "0.25", .impulse = {0, "0.5", 1}, .anchor = {"0.2", "0.1", 0}});
  return scene;
}

Scene crank() {
  Scene scene{.solver = {.duration = 1, .gravity = kEarth}};
  const std::size_t wheel = scene.add({.name = "wheel",
                                       .kind = BodyKind::kinematic,
                                       .velocity = {"0.5", 0, 0},
                                       .angular_velocity = {0, 0, 3}});
  scene.springs.push_back({.body_a = wheel,
                           .body_b = scene.add({.name = "bob", .mass = 1, .position = {0, -1, 0}}),
                           .anchor_a = {"0.2", 0, 0},
                           .rest_length = 1,
                           .stiffness = 100,
                           .damping = 5});
  return scene;
}

// Neither body turns, but both start turned; and gravity pulls with the spring for half of a swing.
Scene turned_anchors() {
  Scene scene{.solver = {.duration = 1, .gravity = kEarth}};
  const std::size_t post = scene.add({.name = "post",
                                      .kind = BodyKind::fixed,
                                      .position = {1, 0, 0},
                                      .orientation = {1, 0, 0, 1}});
  const std::size_t bob = scene.add({.name = "bob",
                                     .mass = 1,
                                     .position = {"0.8", "0.6", 0},
                                     .velocity = {1, 0, 0},
                                     .orientation = {2, 0, 0, 1}});
  scene.springs.push_back({.body_a = bob,
                           .body_b = post,
                           .anchor_a = {"0.1", 0, 0},
                           .anchor_b = {"0.2", "0.1", 0},
                           .stiffness = 100,
                           .damping = 2});
  return scene;
}

Scene snapping() {
  Scene scene = pendulum();
  scene.solver.duration = 1;
  scene.springs[0].break_force = 12;
  return scene;
}

// It hangs in a plane from its top row, unstretched, and each row starts faster sideways than the
// one above. The masses differ, so that the rows' springs have work to do.
Scene net(const Number& stiffness, const Number& damping, const Number& duration) {
  constexpr std::size_t kSide = 8;
  const Number spacing = "0.25";
  Scene scene{.solver = {.duration = duration, .gravity = kEarth}};
  const auto tie = [&](std::size_t a, std::size_t b) {
    scene.springs.push_back({.body_a = a,
                             .body_b = b,
                             .rest_length = spacing,
                             .stiffness = stiffness,
                             .damping = damping});
  };
  for (std::size_t row = 0; row < kSide; ++row) {
    for (std::size_t column = 0; column < kSide; ++column) {
      const std::size_t knot =
          scene.add({.name = "knot" + std::to_string(row) + std::to_string(column),
                     .kind = row == 0 ? BodyKind::fixed : BodyKind::dynamic,
                     .mass = Number(1 + (row + 2 * column) % 3) / 10,
                     .position = {spacing * column, -spacing * row, 0},
                     .velocity = {Number(row * row) / 40, 0, 0}});
      if (row == 0) continue;
      tie(knot - kSide, knot);
      if (column > 0) tie(knot - 1, knot);
    }
  }
  return scene;
}

}  // namespace

std::vector<CommonScene> net_scenes() {
  CommonScene stiff =
      named("stiff-net", "The same net swings on springs of 1e6 N/m.", net("1e6", 10, "0.5"));
  stiff.is_stiff = true;
  return {named("smooth-net", "A net of 8 by 8 knots sags and swings on springs of 200 N/m.",
                net(200, "0.1", 1)),
          std::move(stiff)};
}

std::vector<CommonScene> benchmark_scenes() {
  return {named("undamped", "The standard spring: 1 kg on 100 N/m, released from 0.1 m.",
                standard_spring(0).scene()),
          named("damped", "The standard spring with a damping ratio of 0.1.",
                standard_spring("0.1").scene()),
          named("critical", "The standard spring, critically damped.", standard_spring(1).scene()),
          named("pendulum", "A pendulum on a soft spring swings and bounces.", pendulum()),
          named("chain", "Three masses drop on a chain of damped springs.", chain()),
          named("tumbling", "A spinning box hangs from an off-centre spring.", tumbling_box())};
}

std::vector<CommonScene> feature_scenes() {
  return {named("pushed", "Two joined boxes take a force, a torque and a kick, in a plane.",
                pushed_boxes()),
          named("kicked", "A box on an off-centre spring of rest length zero is kicked aslant.",
                kicked_box()),
          named("crank", "A kinematic wheel rolls along and shakes a hanging mass.", crank()),
          named("turned-anchors", "Anchors are given in the frames of bodies that start turned.",
                turned_anchors()),
          named("snapping", "A pendulum's spring breaks, and its bob flies off.", snapping())};
}

}  // namespace validation
