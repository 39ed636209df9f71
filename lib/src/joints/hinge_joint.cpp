#include "hooke/joints.hpp"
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

}  // namespace

HingeJoint::HingeJoint(const Hinge& hinge) : given_(hinge), hinge_(hinge) {
  require_orientation(hinge.rest);
  const Fix128 lower = hinge.min_angle.value_or(-Fix128::pi());
  const Fix128 upper = hinge.max_angle.value_or(Fix128::pi());
  require(-Fix128::pi() <= lower && lower <= upper && upper <= Fix128::pi(),
          "a hinge's limits must be in order and within ±π");
  hinge_.axis = unit_axis(hinge.axis);
  hinge_.rest = normalized(hinge.rest);
  axis_in_b_ = rotate(conjugate(hinge_.rest), hinge_.axis);
  across_[0] = normalized(cross(hinge_.axis, least_aligned_unit(hinge_.axis)));
  across_[1] = cross(hinge_.axis, across_[0]);
}

Fix128 HingeJoint::angle(const Quat& orientation_b, const Quat& orientation_a) const {
  return twist(conjugate(orientation_a) * orientation_b * conjugate(hinge_.rest), hinge_.axis);
}

std::size_t HingeJoint::row_count() const {
  return kFirstAxialRow + (hinge_.drive ? 1 : 0) + (hinge_.min_angle ? 1 : 0) +
         (hinge_.max_angle ? 1 : 0);
}

void HingeJoint::write_rows(const Pose& b, const Pose& a, std::span<ConstraintRow> rows) const {
  auto row = rows.begin();
  const auto next = [&](SolveHint hint, Fix128 error) -> ConstraintRow& {
    row->hint = hint;
    row->geometric_error = error;
    return *row++;
  };

  const Anchors anchors(a, hinge_.local_anchor_a, b, hinge_.local_anchor_b);
  for (std::size_t i = 0; i < 3; ++i) {
    set_linear(next(SolveHint::equality, anchors.d[i]), Mat3::identity().rows[i], anchors.arm_b,
               anchors.arm_a);
  }

  const Mat3 frame_a = to_matrix(a.orientation);
  const Vec3 axis_b = rotate(b.orientation, axis_in_b_);
  for (const Vec3& local : across_) {
    const Vec3 across = frame_a * local;
    set_angular(next(SolveHint::equality, dot(across, axis_b)), cross(axis_b, across));
  }
  if (row == rows.end()) return;

  const Vec3 axis = frame_a * hinge_.axis;
  const Fix128 turned = angle(b.orientation, a.orientation);
  if (hinge_.drive) {
    *row = hinge_.drive->row;
    set_angular(next(SolveHint::drive, angle_error(turned, *hinge_.drive)), axis);
  }
  const auto limit = [&](Fix128 at) -> ConstraintRow& {
    ConstraintRow& stop = next(SolveHint::inequality, turned - at);
    set_angular(stop, axis);
    stop.restitution = hinge_.restitution;
    stop.bounce_threshold = hinge_.bounce_threshold;
    return stop;
  };
  if (hinge_.min_angle) limit(*hinge_.min_angle).min_impulse = 0;
  if (hinge_.max_angle) limit(*hinge_.max_angle).max_impulse = 0;
}

}  // namespace hooke
