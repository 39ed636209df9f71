#include "analysis/conservation.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/comparison.hpp"
#include "analysis/links.hpp"
#include "scene/fields.hpp"

namespace validation {
namespace {

bool keeps_energy(const Scene& scene, const Body& body) {
  const bool drives = !body.is_dynamic() && (body.velocity != Vector{} || body.turns());
  return !drives && body.force == Vector{} && body.torque == Vector{} && body.damping_factor == 1 &&
         body.angular_damping_factor == 1 && (!body.radius || scene.deformables.empty());
}

bool keeps_energy(const Scene&, const Spring& spring) {
  return spring.damping == 0 && !spring.break_force && !spring.clamp_force &&
         spring.clamp_damping == 0 && spring.clamp_angular_damping == 0;
}

bool is_elastic(const auto& link) { return link.restitution == 1 && link.bounce_threshold == 0; }

bool keeps_energy(const Drive& drive, bool bounces) {
  if (drive.target_velocity != 0 || drive.damping != 0) return false;
  switch (drive.model) {
    case RowModel::hard:
      if (!drive.min_force && !drive.max_force) return true;
      return bounces && drive.target && drive.min_force.value_or(0) == 0 &&
             drive.max_force.value_or(0) == 0;
    case RowModel::force_spring:
    case RowModel::force_based:
      return drive.min_force.value_or(0) <= 0 && drive.max_force.value_or(0) >= 0;
    case RowModel::disabled:
      return true;
    case RowModel::acceleration_spring:
    case RowModel::acceleration_based:
    case RowModel::velocity_based:
      break;
  }
  return false;
}

bool keeps_energy(const Scene&, const Row& row) { return keeps_energy(row.drive, is_elastic(row)); }

bool keeps_energy(const Scene&, const Joint& joint) {
  return (!joint.drive || keeps_energy(*joint.drive, false)) &&
         ((!joint.min && !joint.max) || is_elastic(joint));
}

bool keeps_energy(const Scene&, const Deformable& body) {
  return body.damping_factor == 1 &&
         std::all_of(body.pins.begin(), body.pins.end(),
                     [](const Pin& pin) { return pin.velocity == Vector{}; });
}

bool keeps_energy(const Scene&, const Collider&) { return false; }
bool keeps_energy(const Scene&, const Kick&) { return false; }
bool keeps_energy(const Scene&, const Expectation&) { return true; }

// The frame that the starting velocities would give after `time`, with no forces. Turns are to
// first order.
Frame start_after(const Scene& scene, const Precise& time) {
  Frame frame;
  for (const Body& body : scene.bodies) {
    const PreciseVector turn = time / 2 * precise(body.angular_velocity);
    frame.bodies.push_back(
        {.position = precise(body.position) + time * precise(body.velocity),
         .orientation = Rotation<Precise>{1, turn.x, turn.y, turn.z} * precise(body.orientation)});
  }
  return frame;
}

}  // namespace

bool starts_within_constraints(const Scene& scene) {
  const Precise instant = 1e-15;
  const Frame start = start_after(scene, 0);
  const Frame soon = start_after(scene, instant);
  const auto is_small = [](const Precise& x) { return abs(x) <= 1e-9; };
  for (std::size_t i = 0; i < scene.rows.size(); ++i) {
    Row row = scene.rows[i];
    if (row.drive.model != RowModel::hard || row.drive.min_force || row.drive.max_force) continue;
    row.drive.target = row.drive.target.value_or(0);
    if (!is_small((row_error(row, i, soon) - row_error(row, i, start)) / instant)) return false;
  }
  for (const Joint& joint : scene.joints) {
    const Body& a = scene.bodies[joint.body_a];
    const PreciseVector axis = rotate(precise(a.orientation), precise(joint.axis));
    const PreciseVector spin =
        precise(scene.bodies[joint.body_b].angular_velocity - a.angular_velocity);
    const bool is_locked = joint.drive && joint.drive->model == RowModel::hard;
    if (!is_small(norm(separation(joint, soon) - separation(joint, start)) / instant) ||
        !is_small(is_locked ? norm(spin) : norm(cross(spin, axis)) / norm(axis)) ||
        (is_locked && joint.drive->target.value_or(0) != 0) || joint.min.value_or(0) > 0 ||
        joint.max.value_or(0) < 0) {
      return false;
    }
  }
  return is_small(constraint_gap(scene, start));
}

bool is_closed(const Scene& scene) {
  const auto all = [](const auto& list, const auto& holds) {
    return std::all_of(list.begin(), list.end(), holds);
  };
  bool links_are_internal = true;
  for_each_link(scene, [&](const auto& link) {
    links_are_internal &=
        scene.bodies[link.body_a].is_dynamic() && scene.bodies[link.body_b].is_dynamic();
  });
  const auto is_free_body = [&](const Body& body) {
    return body.damping_factor == 1 &&
           (body.is_dynamic() || !body.radius || scene.deformables.empty());
  };
  const auto is_free_deformable = [](const Deformable& body) {
    return body.damping_factor == 1 && body.pins.empty();
  };
  return scene.solver.damping_factor == 1 && scene.colliders.empty() && links_are_internal &&
         all(scene.bodies, is_free_body) && all(scene.deformables, is_free_deformable);
}

bool is_conservative(const Scene& scene) {
  bool keeps = scene.solver.damping_factor == 1;
  for_each_element(scene,
                   [&](const auto& element) { keeps = keeps && keeps_energy(scene, element); });
  return keeps && starts_within_constraints(scene);
}

EnergyDrift energy_drift(const Trajectory& run, const Mechanics& mechanics) {
  const auto parts = [&](const Frame& frame) {
    return PreciseVector{mechanics.kinetic_energy(frame), mechanics.gravitational_energy(frame),
                         mechanics.elastic_energy(frame)};
  };
  const PreciseVector start = parts(run.frames.front());
  EnergyDrift drift;
  for (const Frame& frame : run.frames) {
    const PreciseVector change = parts(frame) - start;
    drift.largest = std::max(drift.largest, abs(change.x + change.y + change.z).to_double());
    drift.exchanged = std::max(drift.exchanged,
                               max(abs(change.x), max(abs(change.y), abs(change.z))).to_double());
  }
  return drift;
}

Precise constraint_gap(const Scene& scene, const Frame& frame) {
  Precise gap;
  for (std::size_t i = 0; i < scene.rows.size(); ++i) {
    const Row& row = scene.rows[i];
    const Drive& drive = row.drive;
    // A row whose force is capped may give way.
    if (drive.model != RowModel::hard || drive.min_force.value_or(0) != 0 ||
        drive.max_force.value_or(0) != 0)
      continue;
    Precise error = row_error(row, i, frame);
    if (drive.min_force) error = min(error, 0);
    if (drive.max_force) error = max(error, 0);
    const Precise lever = row.kind != RowKind::angular
                              ? 1
                              : max(turning_radius(scene.bodies[row.body_a]),
                                    turning_radius(scene.bodies[row.body_b]));
    gap = max(gap, lever * abs(error));
  }
  for (const Joint& joint : scene.joints) gap = max(gap, norm(separation(joint, frame)));
  return gap;
}

}  // namespace validation
