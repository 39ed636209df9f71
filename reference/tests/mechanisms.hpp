#pragma once

// Jointed models, for the tests of radau and of the exact solution.

#include <algorithm>
#include <vector>

#include "tests/support.hpp"

namespace reference::mechanisms {

inline const Precise kGravity = Precise(981) / 100;

/// Body 0 is the world, and gravity is along −y.
inline Model<Precise> under_gravity(const Precise& dt, int substeps = 1) {
  return empty_model<Precise>(
      {.dt = dt, .substeps = substeps, .method = Method::radau, .gravity = {0, -kGravity, 0}});
}

inline Model<Precise> weightless(const Precise& dt, int substeps = 1) {
  return empty_model<Precise>({.dt = dt, .substeps = substeps, .method = Method::radau});
}

/// Adds a joint whose anchors are at one point of the world, and whose axis is in the world.
inline Joint<Precise>& join(Model<Precise>& model, JointKind kind, std::size_t a, std::size_t b,
                            const Vector50& point, const Vector50& axis = {0, 0, 1}) {
  const auto own = [&](std::size_t body, const Vector50& v) {
    return rotate_back(normalised(model.bodies[body].orientation), v);
  };
  model.joints.push_back({.body_a = a,
                          .body_b = b,
                          .anchor_a = own(a, point - model.bodies[a].position),
                          .anchor_b = own(b, point - model.bodies[b].position),
                          .axis = own(a, axis),
                          .kind = kind});
  return model.joints.back();
}

inline Row<Precise>& add_row(Model<Precise>& model, std::size_t a, std::size_t b,
                             const Row<Precise>& row) {
  model.row_joints.push_back({a, b, {row}});
  return model.row_joints.back().rows.back();
}

/// 1.5 kg on a rod of 1 m, let go level.
inline Model<Precise> level_pendulum(const Precise& dt, int substeps = 1) {
  Model<Precise> model = under_gravity(dt, substeps);
  model.bodies.push_back({.mass = 1.5, .position = {1, 0, 0}});
  add_row(model, 0, 1, {.kind = RowKind::distance, .drive = {.target = 1}});
  return model;
}

/// 1 kg, 1 m above a floor.
inline Model<Precise> dropped_ball(const Precise& dt, const Precise& restitution) {
  Model<Precise> model = under_gravity(dt);
  model.bodies.push_back({.mass = 1, .position = {0, 1, 0}});
  add_row(model, 0, 1, {.axis = {0, 1, 0}, .drive = {.min_force = 0}, .restitution = restitution});
  return model;
}

/// Hinged links of 1 kg and 0.25 m, let go level.
inline Model<Precise> level_chain(std::size_t links, const Precise& dt,
                                  const Precise& last_mass = 1) {
  Model<Precise> model = under_gravity(dt);
  for (std::size_t i = 0; i < links; ++i) {
    const Precise mass = i + 1 == links ? last_mass : 1;
    model.bodies.push_back({.mass = mass,
                            .position = {Precise(2 * i + 1) / 8, 0, 0},
                            .inertia = mass / 192 * Vector50{0.125, 1, 1}});
    join(model, JointKind::hinge, i, i + 1, {Precise(i) / 4, 0, 0});
  }
  return model;
}

/// The IFToMM double four-bar, turned as a whole by `tilt`. Its hinges are redundant, and it is
/// singular whenever it lies flat.
inline Model<Precise> double_four_bar(const Precise& dt, const Quaternion<Precise>& tilt = {}) {
  const Quaternion<Precise> q = normalised(tilt);
  const auto at = [&](const Precise& x, const Precise& y, const Precise& z = 0) {
    return rotate(q, {x, y, z});
  };
  const Precise moment = Precise(1) / 12;
  Model<Precise> model = under_gravity(dt);
  model.settings.gravity = at(0, -kGravity);
  for (int i = 0; i < 3; ++i) {
    model.bodies.push_back({.mass = 1,
                            .position = at(i, 0.5),
                            .velocity = at(0.5, 0),
                            .orientation = q,
                            .angular_velocity = at(0, 0, -1),
                            .inertia = Vector50{moment, 0.001, moment}});
    join(model, JointKind::hinge, 0, i + 1, at(i, 0), at(0, 0, 1));
  }
  for (int i = 0; i < 2; ++i) {
    model.bodies.push_back({.mass = 1,
                            .position = at(i + 0.5, 1),
                            .velocity = at(1, 0),
                            .orientation = q,
                            .inertia = Vector50{0.001, moment, moment}});
    for (const int crank : {i, i + 1})
      join(model, JointKind::hinge, crank + 1, i + 4, at(crank, 1), at(0, 0, 1));
  }
  return model;
}

/// Six tumbling bodies in a row, hung by one joint of each kind but the fixed from a base that is
/// shaken and spins, with a clamped spring, a spring drive, a spring row and a load off centre.
inline Model<Precise> menagerie(const Precise& dt, int substeps = 1) {
  Model<Precise> model = under_gravity(dt, substeps);
  model.curves = {{.frequency = 0.75, .amplitude = 0.125, .phase = 0.5}};
  model.bodies[0] = {.kind = BodyKind::kinematic,
                     .angular_velocity = {0.25, 0.5, 0},
                     .shift = {1, 0.5, 0},
                     .curve = 0};
  using enum JointKind;
  for (const JointKind kind : {hinge, slider, universal, cylindrical, ball, distance}) {
    const std::size_t i = model.bodies.size();
    const Precise n(i);
    model.bodies.push_back({.mass = 1 + n / 4,
                            .position = {n / 2, sin(n) / 4, cos(2 * n) / 4},
                            .velocity = {0, sin(3 * n), cos(n)},
                            .orientation = {2, {sin(n), cos(n), 0.5}},
                            .angular_velocity = {cos(n), 1, sin(2 * n)},
                            .inertia = Vector50{0.25, 0.375, 0.25 + n / 16}});
    Joint<Precise>& joint = join(model, kind, i - 1, i, {n / 2 - 0.25, 0, 0.125}, {1, n / 4, -0.5});
    joint.axis_b = rotate_back(normalised(model.bodies[i].orientation),
                               cross({1, n / 4, -0.5}, Vector50{0, 1, 0}));
  }
  model.joints[1].drive = {
      .model = RowModel::force_spring, .target = 0.5, .stiffness = 40, .damping = 1};
  model.joints[1].curve = 0;
  model.joints[5].anchor_b += {0.5, 0, 0};
  model.joints[5].length = 0.5;
  model.springs.push_back({.body_a = 2,
                           .body_b = 5,
                           .anchor_a = {0.125, 0, 0},
                           .rest_length = 1.5,
                           .stiffness = 30,
                           .damping = 0.5,
                           .clamp_b = Vector50{-1, 0, 0},
                           .clamp_torque = 2});
  add_row(model, 3, 6,
          {.kind = RowKind::angular,
           .axis = {0, 1, 1},
           .drive = {.model = RowModel::acceleration_spring, .stiffness = 4, .damping = 0.5}});
  model.loads.push_back({.body = 4,
                         .force = {8, 0, 16},
                         .torque = {0, 4, 0},
                         .anchor = {0.25, 0, 0.125},
                         .curve = 0});
  return model;
}

inline Precise energy_of(const Model<Precise>& model, const State<Precise>& state) {
  Precise energy = kinetic_energy(model, state);
  for (std::size_t i = 0; i < state.bodies.size(); ++i)
    energy -= model.bodies[i].mass * dot(model.settings.gravity, state.bodies[i].position);
  return energy;
}

/// The largest difference in any joint's reaction or any row's force.
inline double force_gap(const State<Precise>& a, const State<Precise>& b) {
  double largest = 0;
  for (std::size_t i = 0; i < a.joints.size(); ++i) {
    largest = std::max({largest, gap(a.joints[i].reaction_force, b.joints[i].reaction_force),
                        gap(a.joints[i].reaction_torque, b.joints[i].reaction_torque)});
  }
  for (std::size_t i = 0; i < a.row_forces.size(); ++i)
    largest = std::max(largest, gap(a.row_forces[i][0], b.row_forces[i][0]));
  return largest;
}

}  // namespace reference::mechanisms
