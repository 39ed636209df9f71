#include "cases/scenes.hpp"

namespace validation {

Scene tumbling_pair(const Number& rest_length) {
  Scene scene{.solver = {.duration = "0.5"}};
  const std::size_t a = scene.add({.name = "a",
                                   .mass = 1,
                                   .position = {"0.1", 0, "-0.2"},
                                   .velocity = {0, "0.3", "0.1"},
                                   .orientation = {4, 1, -2, 1},
                                   .angular_velocity = {1, "-0.5", 2},
                                   .inertia = box_inertia(1, {1, "0.6", "0.8"})});
  const std::size_t b = scene.add({.name = "b",
                                   .mass = 3,
                                   .position = {"1.3", "0.4", 0},
                                   .velocity = {0, "-0.1", "0.2"},
                                   .orientation = {3, -1, 1, 2},
                                   .angular_velocity = {"0.5", 1, -1},
                                   .inertia = box_inertia(3, {"0.5", 1, "0.7"})});
  scene.springs.push_back({.name = "tie",
                           .body_a = a,
                           .body_b = b,
                           .anchor_a = {"0.3", "0.1", "-0.2"},
                           .anchor_b = {"-0.2", "0.3", "0.1"},
                           .rest_length = rest_length,
                           .stiffness = 10,
                           .damping = "0.5"});
  return scene;
}

Scene stiff_pendulum() {
  Scene scene{.solver = {.duration = 10, .gravity = {0, -1, 0}}};
  const std::size_t bob = scene.add({.name = "bob", .mass = 1, .position = {1, 0, 0}});
  scene.springs.push_back({.body_b = bob, .rest_length = 1, .stiffness = "1e6"});
  return scene;
}

Precise stiff_pendulum_error(const Trajectory& run) {
  const PreciseVector published = precise(Vector{"-0.811576367657", "-0.584249351678", 0});
  return norm(run.frames.back().bodies[1].position - published);
}

Scene damped_clamps() {
  Scene scene = tumbling_pair(1);
  Spring& tie = scene.springs[0];
  tie.isotropic_damper = true;
  tie.clamp_a = {2, 0, -1};
  tie.clamp_b = {-3, 1, 1};
  tie.clamp_torque = 2;
  tie.clamp_damping = "0.2";
  tie.clamp_angular_damping = "0.1";
  return scene;
}

Deformable soft_cube() {
  return {.name = "cube",
          .mesh = box_mesh({"0.5", "0.5", "0.5"}, {1, 1, 1}),
          .mass_per_particle = "0.125",
          .youngs_modulus = 200};
}

Scene medley() {
  Scene scene = tumbling_pair(1);
  scene.solver.gravity = {"0.3", "-9.81", "0.2"};
  const std::size_t hook =
      scene.add({.name = "hook", .kind = BodyKind::fixed, .position = {"0.2", 1, "0.1"}});
  const std::size_t bead =
      scene.add({.name = "bead", .mass = "0.3", .position = {"0.7", "0.9", "0.3"}});
  scene.springs.push_back(
      {.body_a = hook, .body_b = 1, .anchor_b = {"0.1", "0.3", 0}, .stiffness = 30, .damping = 1});
  scene.springs.push_back(
      {.body_a = hook, .body_b = bead, .rest_length = "0.5", .stiffness = 50, .damping = "0.2"});
  scene.kicks.push_back(
      {.body = 2, .time = "0.21", .impulse = {"0.4", 1, "-0.3"}, .anchor = {"0.1", "0.2", "0.3"}});

  scene.add({.name = "ball",
             .mass = "0.7",
             .position = {"2.43", "0.11", "0.07"},
             .velocity = {1, "0.1", "0.2"},
             .radius = "0.2"});
  Deformable& cube = scene.deformables.emplace_back(soft_cube());
  cube.position = {3, 0, 0};
  cube.angular_velocity = {"0.3", "0.5", "-0.2"};
  return scene;
}

}  // namespace validation
