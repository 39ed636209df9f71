#include "analysis/links.hpp"

#include "scene/curves.hpp"
#include "scene/joints.hpp"

namespace validation {
namespace {

PreciseVector unit(const Vector& v) { return precise(v) / norm(precise(v)); }

// The frame's poses give the angle, and the solver's count only its whole turns.
Precise with_turns(const Precise& angle, const std::vector<Precise>& counted, std::size_t index) {
  const Precise guess = index < counted.size() ? counted[index] : 0;
  return guess + wrapped(angle - guess);
}

}  // namespace

Precise elastic_energy(const Spring& spring, const Frame& frame) {
  const PreciseVector d = separation(spring, frame);
  const Precise length = norm(d);
  Precise energy = spring.stiffness * square(length - spring.rest_length) / 2;
  const auto add_clamp = [&](const std::optional<Vector>& direction, std::size_t body, int sign) {
    if (!direction || length == 0) return;
    const Precise cosine =
        sign * dot(rotate(frame.bodies[body].orientation, unit(*direction)), d) / length;
    energy += spring.clamp_torque * (1 - cosine);
  };
  add_clamp(spring.clamp_a, spring.body_a, 1);
  add_clamp(spring.clamp_b, spring.body_b, -1);
  return energy;
}

Precise wrapped(const Precise& angle) { return atan2(sin(angle), cos(angle)); }

Precise row_error(const Row& row, std::size_t index, const Frame& frame) {
  if (!row.drive.target) return 0;
  const Precise target = *row.drive.target;
  if (row.kind == RowKind::distance) return norm(separation(row, frame)) - target;
  const Rotation<Precise>& a = frame.bodies[row.body_a].orientation;
  if (row.kind == RowKind::linear)
    return dot(rotate(a, unit(row.axis)), separation(row, frame)) - target;
  const Rotation<Precise> q = inverse(a) * frame.bodies[row.body_b].orientation;
  const Precise twist = 2 * atan2(dot(PreciseVector{q.x, q.y, q.z}, unit(row.axis)), q.w);
  return with_turns(twist, frame.row_angles, index) - target;
}

Precise joint_angle(std::size_t index, const Frame& frame) {
  return with_turns(frame.joints[index].angle, frame.joint_angles, index);
}

Precise joint_coordinate(const Scene& scene, std::size_t index, const Frame& frame) {
  return scene.joints[index].kind == JointKind::hinge ? joint_angle(index, frame)
                                                      : frame.joints[index].offset;
}

Precise drive_error(const Scene& scene, std::size_t index, const Frame& frame) {
  const Joint& joint = scene.joints[index];
  if (!joint.drive || !joint.drive->target) return 0;
  const Number scale = curve_at(scene, joint.curve, frame.index * scene.solver.dt).value;
  return joint_coordinate(scene, index, frame) - scale * *joint.drive->target;
}

JointErrors errors_of(const Scene& scene, const Joint& joint, const Frame& frame) {
  const PreciseVector d = separation(joint, frame);
  if (joint.kind == JointKind::distance) return {{norm(d) - length_of(scene, joint), 0, 0}};
  if (joint.kind == JointKind::ball) return {d};
  const Rotation<Precise>& a = frame.bodies[joint.body_a].orientation;
  const Rotation<Precise>& b = frame.bodies[joint.body_b].orientation;
  const JointPreset preset = preset_of(joint.kind);
  const PreciseVector n = preset.has_axis ? rotate(a, unit(joint.axis)) : PreciseVector();
  if (joint.kind == JointKind::universal) return {d, {dot(n, rotate(b, unit(joint.axis_b))), 0, 0}};

  // How b has turned in the world, beyond what a has.
  const Rotation<Precise> turn = b * inverse(precise(scene.bodies[joint.body_b].orientation)) *
                                 precise(scene.bodies[joint.body_a].orientation) * inverse(a);
  return {preset.has_offset ? d - dot(d, n) * n : d,
          preset.has_angle ? cross(n, rotate(turn, n)) : 2 * PreciseVector{turn.x, turn.y, turn.z}};
}

Precise elastic_energy(const Drive& drive, const Precise& error) {
  const bool is_a_force =
      drive.model == RowModel::force_spring || drive.model == RowModel::force_based;
  if (!is_a_force || drive.stiffness == 0) return 0;
  Precise force = -drive.stiffness * error;
  if (drive.min_force) force = max(force, *drive.min_force);
  if (drive.max_force) force = min(force, *drive.max_force);
  return -force * error - square(force) / (2 * drive.stiffness);
}

}  // namespace validation
