// What makes a row or a joint valid.

#include "numbers/limits.hpp"
#include "scene/check_parts.hpp"
#include "scene/joints.hpp"

namespace validation {
namespace {

const Number& pi() {
  static const Number value = Number::from_precise(Precise::pi());  // its last digit rounds up
  return value;
}

void check_drive(const Subject& it, const Drive& drive, const LimitKeys& limits) {
  it.not_negative("stiffness", drive.stiffness);
  it.not_negative("damping", drive.damping);
  if (drive.model == RowModel::hard) {
    constexpr std::string_view kReason =
        "under the hard model; name a spring model, such as model = \"force_spring\"";
    it.unused("stiffness", drive.stiffness, kReason);
    it.unused("damping", drive.damping, kReason);
  }
  if (!drive.target) it.unused("stiffness", drive.stiffness, "without a target");
  it.ordered(limits, drive.min_force, drive.max_force);
}

void check_angle(const Subject& it, std::string_view key, const std::optional<Number>& angle) {
  it.between(key, angle.value_or(0), -limits::kAngle, limits::kAngle);
}

// `obstacle` says why there can be no bounce; it is empty if there can.
template <class Link>
void check_bounce(const Subject& it, const Link& link, std::string_view obstacle) {
  it.between("restitution", link.restitution, 0, 1);
  it.not_negative("bounce_threshold", link.bounce_threshold);
  if (!obstacle.empty()) {
    it.unused("restitution", link.restitution, obstacle);
    it.unused("bounce_threshold", link.bounce_threshold, obstacle);
  } else if (link.restitution == 0 && !it.typed("restitution")) {
    it.unused("bounce_threshold", link.bounce_threshold, "without a restitution");
  }
}

void check_limits(const Subject& it, const Joint& joint) {
  const LimitKeys keys =
      joint.is_hinge_table() ? LimitKeys{"min_angle", "max_angle"} : LimitKeys{"min", "max"};
  for (const auto& [key, limit] : {std::pair{keys.min, joint.min}, {keys.max, joint.max}}) {
    const Number value = limit.value_or(0);
    if (joint.is_hinge_table()) {
      it.in_range(abs(value) <= pi(), key, value, "be from -pi to pi, in radians");
    } else if (joint.kind == JointKind::hinge) {
      check_angle(it, key, limit);
    }
  }
  it.ordered(keys, joint.min, joint.max);
  check_bounce(it, joint,
               joint.min || joint.max ? "" : fmt::format("without {} or {}", keys.min, keys.max));
}

void check_keys_of_kind(const Subject& it, const Joint& joint) {
  const JointPreset preset = preset_of(joint.kind);
  const std::string reason = fmt::format("on a {} joint", name_of(joint.kind));
  const auto owned_by = [&]<class T>(std::string_view key, const T& value, bool owner) {
    if (!owner) it.unused(key, it.typed(key) || value != T{}, reason);
  };
  owned_by("axis", joint.axis, preset.has_axis);
  owned_by("axis_b", joint.axis_b, joint.kind == JointKind::universal);
  owned_by("length", joint.length, joint.kind == JointKind::distance);
  if (preset.can_be_driven()) return;
  const std::string undriven = reason + ", only on a hinge or a slider";
  const auto refuse_if = [&](std::string_view key, bool is_set) {
    it.unused(key, is_set || it.typed(key), undriven);
  };
  refuse_if("min", joint.min.has_value());
  refuse_if("max", joint.max.has_value());
  refuse_if("restitution", joint.restitution != 0);
  refuse_if("bounce_threshold", joint.bounce_threshold != 0);
  refuse_if("friction", joint.friction != 0);
  refuse_if("curve", joint.curve.has_value());
  for (const LimitKeys& keys : {kForceLimits, kTorqueLimits})
    for_each_drive_key(keys, [&](std::string_view key, auto) { refuse_if(key, false); });
  refuse_if("a drive", joint.drive.has_value());
}

void check_axis(const Subject& it, const Joint& joint, std::string_view key, const Vector& axis) {
  if (axis == Vector{} && !it.typed(key) && !joint.is_hinge_table())
    it.refuse(key, fmt::format("a {} joint needs '{}'", name_of(joint.kind), key));
  it.direction(key, axis);
}

void check_square(const Subject& it, const Scene& scene, const Joint& joint) {
  constexpr double kSixDigits = 1e-6;  // axes that were typed so are closed like any open joint
  check_axis(it, joint, "axis_b", joint.axis_b);
  const Joint axes = in_the_world(scene, joint);
  const Precise angle =
      atan2(norm(precise(cross(axes.axis, axes.axis_b))), dot(axes.axis, axes.axis_b).to_precise());
  if (abs(cos(angle)) <= kSixDigits) return;
  it.refuse("axis_b", fmt::format("axis and axis_b must be square to each other, but are {}° apart",
                                  (angle * 180 / Precise::pi()).general(7)));
}

void check_length(const Subject& it, const Scene& scene, const Joint& joint) {
  it.require(it.typed("point_b") || !it.typed("kind"), "", "a distance joint needs 'point_b'");
  if (joint.length) it.positive("length", *joint.length);
  const Joint ends = in_the_world(scene, joint);
  it.require(ends.anchor_a != ends.anchor_b, "point_b",
             "point and point_b are the same, so it has no direction; a ball joint holds two "
             "points together");
}

void check_joint_drive(const Subject& it, const Scene& scene, const Joint& joint) {
  if (!joint.drive) return it.unused("curve", joint.curve, "without a drive");
  const Drive& drive = *joint.drive;
  check_drive(it, drive, limit_keys_of(joint.kind));
  if (joint.kind == JointKind::hinge) check_angle(it, "target", drive.target);
  if (drive.model != RowModel::hard && drive.target && drive.stiffness == 0 &&
      !it.typed("stiffness"))
    it.unused("curve", joint.curve, "on a damper, without a stiffness or a target_velocity");
  const bool is_moved = drive.model == RowModel::hard && drive.target;
  check_curve_use(it, scene, joint.curve, is_moved ? "a hard drive's target" : "");
}

// The key at fault, and what it makes of the drive.
std::pair<std::string_view, std::string_view> without_motion(const Drive& drive, bool is_distance) {
  if (drive.model == RowModel::velocity_based)
    return {"model", "model velocity_based, which stiffens without end as the substep shrinks"};
  if (drive.model != RowModel::hard || !drive.target) return {};
  if (drive.target_velocity != 0)
    return {"target_velocity", "a hard row with both a target and a target_velocity"};
  if (is_distance && *drive.target == 0)
    return {"target", "a hard distance row with the target 0, which has no direction"};
  return {};
}

}  // namespace

void check(const Scene& scene, const Row& row) {
  const Subject it("row", row.name, row.source);
  check_ends(it, scene, row);
  check_drive(it, row.drive, kForceLimits);
  const std::string_view spring_row =
      row.drive.model == RowModel::hard ? "" : "on a spring row, only on a hard one";
  check_bounce(it, row, spring_row);
  if (!spring_row.empty()) it.unused("keep_bias", row.keep_bias, spring_row);
  if (row.kind == RowKind::distance) {
    it.unused("axis", row.axis, "on a distance row");
    it.not_negative("target", row.drive.target.value_or(0));
  } else {
    it.direction("axis", row.axis);
  }
  if (row.kind == RowKind::angular) {
    it.unused("anchor_a", row.anchor_a, "on an angular row");
    it.unused("anchor_b", row.anchor_b, "on an angular row");
    check_angle(it, "target", row.drive.target);
  }
}

void check(const Scene& scene, const Joint& joint) {
  const Subject it(table_of("joint", joint), joint.name, joint.source);
  check_ends(it, scene, joint);
  check_keys_of_kind(it, joint);
  if (preset_of(joint.kind).has_axis) check_axis(it, joint, "axis", joint.axis);
  if (joint.kind == JointKind::universal) check_square(it, scene, joint);
  if (joint.kind == JointKind::distance) check_length(it, scene, joint);
  check_limits(it, joint);
  it.not_negative("friction", joint.friction);
  check_joint_drive(it, scene, joint);
}

std::string row_without_motion(const Scene& scene, std::string_view method) {
  std::string first;
  const auto look_at = [&](const Subject& it, const Drive& drive, bool is_distance) {
    const auto [key, what] = without_motion(drive, is_distance);
    if (first.empty() && !key.empty())
      first = it.message(key, fmt::format("method {} cannot solve {}", method, what));
  };
  for (const Row& row : scene.rows)
    look_at({"row", row.name, row.source}, row.drive, row.kind == RowKind::distance);
  for (const Joint& joint : scene.joints) {
    if (joint.drive)
      look_at({table_of("joint", joint), joint.name, joint.source}, *joint.drive, false);
  }
  return first;
}

}  // namespace validation
