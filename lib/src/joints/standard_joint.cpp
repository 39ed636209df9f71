// The kinds of joint, as presets of rows.

#include <array>

#include "hooke/joints.hpp"
#include "joints/description.hpp"
#include "joints/joint_geometry.hpp"

namespace hooke {

using namespace detail;

namespace {

Vec3 least_aligned_unit(const Vec3& axis) {
  std::size_t least = 0;
  for (std::size_t i = 1; i < 3; ++i) {
    if (abs(axis[i]) < abs(axis[least])) least = i;
  }
  return Mat3::identity().rows[least];
}

/// Makes a joint's rows, in the groups that docs/reference/joints.md names.
class JointBuilder {
 public:
  explicit JointBuilder(const JointSpec& spec) : spec_(spec) {
    require_orientation(spec.rest);
    rest_ = normalized(spec.rest);
    joint_.anchor_b = spec.local_anchor_b;
    joint_.counts_angle = true;
    add_held_rows();
    add_axial_rows();
    joint_.rows.shrink_to_fit();
  }

  JointDescription take() { return std::move(joint_); }

 private:
  using Kind = RowDescription::Kind;

  void add_held_rows() {
    switch (spec_.kind) {
      case JointKind::hinge:
        set_axis(spec_.axis);
        hold_point();
        hold_axis();
        return free_angle();
      case JointKind::ball:
        return hold_point();
      case JointKind::slider:
        set_axis(spec_.axis);
        hold_line();
        hold_axis();
        hold_lock();
        return free_offset();
      case JointKind::cylindrical:
        set_axis(spec_.axis);
        hold_line();
        hold_axis();
        free_angle();
        return free_offset();
      case JointKind::universal:
        set_axis(spec_.axis);
        hold_point();
        return hold_square();
      case JointKind::fixed:
        set_axis({0, 0, 1});
        hold_point();
        hold_axis();
        return hold_lock();
      case JointKind::distance:
        require(spec_.length > 0, "a distance joint's length must be positive");
        hold(Kind::distance, {}).target = spec_.length;
        return;
    }
    require(false, "the kind of joint is none that Hooke has");
  }

  void set_axis(const Vec3& axis) {
    axis_ = unit_axis(axis);
    across_[0] = normalized(cross(axis_, least_aligned_unit(axis_)));
    across_[1] = cross(axis_, across_[0]);
  }

  [[nodiscard]] RowDescription row(Kind kind, const Vec3& direction) const {
    return {.kind = kind,
            .direction = direction,
            .anchor_a = spec_.local_anchor_a,
            .anchor_b = spec_.local_anchor_b,
            .rest = rest_};
  }

  RowDescription& add(const RowDescription& described, const ConstraintRow& law, SolveHint hint) {
    RowDescription& added = joint_.rows.emplace_back(described);
    added.law = law;
    added.law.hint = hint;
    return added;
  }

  RowDescription& hold(Kind kind, const Vec3& direction) {
    return add(row(kind, direction), {}, SolveHint::equality);
  }

  [[nodiscard]] Vec3 in_b(const Vec3& direction) const {
    return rotate(conjugate(rest_), direction);
  }

  void hold_point() {
    for (std::size_t i = 0; i < 3; ++i) hold(Kind::point, Mat3::identity().rows[i]);
  }
  void hold_line() {
    for (const Vec3& across : across_) hold(Kind::along, across);
  }
  void hold_axis() {
    for (const Vec3& across : across_) hold(Kind::dot, across).direction_b = in_b(axis_);
  }
  void hold_lock() { hold(Kind::dot, across_[1]).direction_b = in_b(across_[0]); }
  void hold_square() {
    const Vec3 axis_b = unit_axis(spec_.axis_b);
    require(abs(dot(in_b(axis_), axis_b)) * 1'000'000 <= 1,
            "a universal joint's axes must be square to each other, within 1e-6 rad");
    hold(Kind::dot, axis_).direction_b = axis_b;
  }

  void free_angle() { joint_.angle.emplace(row(Kind::twist, axis_)).is_stop = true; }
  void free_offset() { joint_.offset = row(Kind::along, axis_); }

  void add_axial_rows() {
    require(spec_.drive || !spec_.curve, "a joint's curve needs a drive to scale");
    if (!spec_.drive && !spec_.min && !spec_.max && spec_.friction == 0) return;
    require(joint_.angle.has_value() != joint_.offset.has_value(),
            "only a hinge or a slider can have limits, friction or a drive");
    require(spec_.friction >= 0, "a joint's friction must not be negative");
    require(!spec_.min || !spec_.max || *spec_.min <= *spec_.max,
            "a joint's limits must be in order");

    const RowDescription free = row(joint_.angle ? Kind::twist : Kind::along, axis_);
    if (spec_.drive) {
      RowDescription& drive = add(free, spec_.drive->row, SolveHint::drive);
      drive.target = spec_.drive->target;
      drive.curve = spec_.curve;
      joint_.has_curve = spec_.curve.has_value();
    }
    if (spec_.friction > 0) {
      add(free, {.min_force = -spec_.friction, .max_force = spec_.friction}, SolveHint::drive)
          .target.reset();
    }
    if (spec_.min) add_limit(free, *spec_.min).min_impulse = 0;
    if (spec_.max) add_limit(free, *spec_.max).max_impulse = 0;
  }

  ConstraintRow& add_limit(const RowDescription& free, Fix128 at) {
    RowDescription& stop =
        add(free, {.restitution = spec_.restitution, .bounce_threshold = spec_.bounce_threshold},
            SolveHint::inequality);
    stop.target = at;
    stop.is_stop = true;
    return stop.law;
  }

  const JointSpec& spec_;
  Quat rest_;
  Vec3 axis_;
  std::array<Vec3, 2> across_;
  JointDescription joint_;
};

JointDescription described(const Hinge& hinge) {
  const Fix128 lower = hinge.min_angle.value_or(-Fix128::pi());
  const Fix128 upper = hinge.max_angle.value_or(Fix128::pi());
  require(-Fix128::pi() <= lower && lower <= upper && upper <= Fix128::pi(),
          "a hinge's limits must be in order and within ±π");
  const JointSpec spec{.local_anchor_a = hinge.local_anchor_a,
                       .local_anchor_b = hinge.local_anchor_b,
                       .axis = hinge.axis,
                       .rest = hinge.rest,
                       .min = hinge.min_angle,
                       .max = hinge.max_angle,
                       .restitution = hinge.restitution,
                       .bounce_threshold = hinge.bounce_threshold,
                       .drive = hinge.drive};
  JointDescription joint = JointBuilder(spec).take();
  joint.counts_angle = false;
  return joint;
}

}  // namespace

StandardJoint::StandardJoint(const JointSpec& spec)
    : DescribedJoint(JointBuilder(spec).take()), given_(spec) {}

HingeJoint::HingeJoint(const Hinge& hinge) : DescribedJoint(described(hinge)), given_(hinge) {}

Fix128 HingeJoint::angle(const Quat& orientation_b, const Quat& orientation_a) const {
  return twist_of(*description().angle, orientation_b, orientation_a);
}

JointSpec joint_at(JointKind kind, const RigidBody& b, const RigidBody& a,
                   const JointPlace& place) {
  require_orientation(a.orientation);
  require_orientation(b.orientation);
  const Quat into_a = conjugate(normalized(a.orientation));
  const Quat into_b = conjugate(normalized(b.orientation));
  // A short axis would lose its direction to the rounding of its turn.
  const auto turned = [](const Quat& into, const Vec3& axis) {
    return axis.is_zero() ? axis : rotate(into, normalized(axis));
  };
  const Vec3 point_b = place.point_b.value_or(place.point);
  return {.kind = kind,
          .local_anchor_a = rotate(into_a, place.point - a.position),
          .local_anchor_b = rotate(into_b, point_b - b.position),
          .axis = turned(into_a, place.axis),
          .axis_b = turned(into_b, place.axis_b),
          .rest = into_a * conjugate(into_b),
          .length = length(point_b - place.point)};
}

}  // namespace hooke
