#include "analysis/conservation.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/comparison.hpp"
#include "analysis/links.hpp"
#include "analysis/start.hpp"
#include "scene/fields.hpp"

namespace validation {
namespace {

bool drives(const Body& body) {
  return !body.is_dynamic() && (body.velocity != Vector{} || body.turns() || body.curve);
}

// Whether anything can hit it.
bool is_struck(const Scene& scene, const Body& body) {
  return scene.contact ? body.has_shape() : body.radius && !scene.deformables.empty();
}

// Under [contact], with every dynamic shape: it is smooth, and perfectly elastic.
bool bounces_back(const Scene& scene, const auto& shape, bool is_dynamic) {
  return scene.contact && scene.contact->bounce_threshold == 0 && shape.friction.value_or(0) == 0 &&
         shape.restitution.value_or(is_dynamic ? 0 : 1) == 1;
}

bool keeps_energy(const Scene& scene, const Body& body) {
  return !drives(body) && body.force == Vector{} && body.torque == Vector{} &&
         body.damping_factor == 1 && body.angular_damping_factor == 1 &&
         (!is_struck(scene, body) || bounces_back(scene, body, body.is_dynamic()));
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
  return joint.friction == 0 && !joint.curve &&
         (!joint.drive || keeps_energy(*joint.drive, false)) &&
         ((!joint.min && !joint.max) || is_elastic(joint));
}

bool keeps_energy(const Scene&, const OnADeformable auto&) { return false; }

bool has_still_pins(const Deformable& body) {
  return std::all_of(body.pins.begin(), body.pins.end(),
                     [](const Pin& pin) { return pin.velocity == Vector{} && !pin.curve; });
}

// A particle that strikes something stops dead.
bool keeps_energy(const Scene& scene, const Deformable& body) {
  return !scene.contact && body.damping_factor == 1 && body.stiffness_damping == 0 &&
         has_still_pins(body);
}

bool keeps_energy(const Scene& scene, const Collider& collider) {
  return bounces_back(scene, collider, false);
}
bool keeps_energy(const Scene&, const Curve&) { return true; }
bool keeps_energy(const Scene&, const Load&) { return false; }
bool keeps_energy(const Scene&, const Kick&) { return false; }
bool keeps_energy(const Scene&, const Expectation&) { return true; }

Precise lever_of(const Scene& scene, const auto& link) {
  return max(turning_radius(scene.bodies[link.body_a]), turning_radius(scene.bodies[link.body_b]));
}

// Of a [[hinge]], only its anchors count.
Precise joint_gap(const Scene& scene, std::size_t index, const Frame& frame) {
  const Joint& joint = scene.joints[index];
  if (joint.is_hinge_table()) return norm(separation(joint, frame));
  const JointErrors errors = errors_of(scene, joint, frame);
  const Precise lever = lever_of(scene, joint);
  Precise past;
  if (joint.min) past = max(past, *joint.min - joint_coordinate(scene, index, frame));
  if (joint.max) past = max(past, joint_coordinate(scene, index, frame) - *joint.max);
  const std::optional<Drive>& drive = joint.drive;
  if (drive && drive->model == RowModel::hard && !drive->min_force && !drive->max_force)
    past = max(past, abs(drive_error(scene, index, frame)));
  return max(max(norm(errors.slide), lever * norm(errors.turn)),
             joint.kind == JointKind::hinge ? lever * past : past);
}

}  // namespace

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
    return body.damping_factor == 1 && (body.is_dynamic() || !is_struck(scene, body));
  };
  const auto is_free_deformable = [&](const Deformable& body) {
    return body.damping_factor == 1 && all(body.pins, [&](const Pin& pin) {
             return pin.body && scene.bodies[*pin.body].is_dynamic();
           });
  };
  const auto is_steady_force = [](const SoftLoad& load) {
    return !load.curve && load.pressure == 0;
  };
  return scene.solver.damping_factor == 1 && scene.colliders.empty() && links_are_internal &&
         all(scene.loads, [](const Load& load) { return !load.curve; }) &&
         all(scene.soft_loads, is_steady_force) && all(scene.bodies, is_free_body) &&
         all(scene.deformables, is_free_deformable);
}

bool is_conservative(const Scene& scene) {
  bool keeps = scene.solver.damping_factor == 1;
  for_each_element(scene,
                   [&](const auto& element) { keeps = keeps && keeps_energy(scene, element); });
  return keeps && starts_within_constraints(scene);
}

bool is_passive(const Scene& scene) {
  const auto does_work = [](const Drive& drive) {
    Drive undamped = drive;
    undamped.damping = 0;
    return !keeps_energy(undamped, true);
  };
  const auto none = [](const auto& list, const auto& holds) {
    return std::ranges::none_of(list, holds);
  };
  return scene.loads.empty() && scene.soft_loads.empty() &&
         none(scene.bodies,
              [](const Body& body) { return drives(body) || body.torque != Vector{}; }) &&
         none(scene.springs, [](const Spring& spring) { return spring.clamp_force.has_value(); }) &&
         none(scene.rows, [&](const Row& row) { return does_work(row.drive); }) &&
         none(scene.joints,
              [&](const Joint& joint) {
                return joint.curve || (joint.drive && does_work(*joint.drive));
              }) &&
         std::ranges::all_of(scene.deformables, has_still_pins);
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
    gap = max(gap, (row.kind == RowKind::angular ? lever_of(scene, row) : 1) * abs(error));
  }
  for (std::size_t i = 0; i < scene.joints.size(); ++i) gap = max(gap, joint_gap(scene, i, frame));
  return gap;
}

Precise largest_constraint_gap(const Trajectory& run) {
  Precise gap;
  for (const Frame& frame : std::span(run.frames).subspan(1))
    gap = max(gap, constraint_gap(*run.scene, frame));
  return gap;
}

}  // namespace validation
