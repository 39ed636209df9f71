#pragma once

// What the ready-made joints share.

#include "bodies/axis.hpp"
#include "hooke/joints.hpp"

namespace hooke::detail {

struct Anchors {
  Vec3 arm_a;
  Vec3 arm_b;
  Vec3 d;

  Anchors(const Pose& a, const Vec3& local_a, const Pose& b, const Vec3& local_b)
      : arm_a(rotate(a.orientation, local_a)),
        arm_b(rotate(b.orientation, local_b)),
        d(b.position - a.position + (arm_b - arm_a)) {}
};

/// The speed along `direction` of b's point at `arm_b`, less that of a's point at `arm_a`.
inline void set_linear(ConstraintRow& row, const Vec3& direction, const Vec3& arm_b,
                       const Vec3& arm_a) {
  row.linear0 = row.linear1 = direction;
  row.angular0 = Jacobian::at(arm_b, direction).angular;
  row.angular1 = Jacobian::at(arm_a, direction).angular;
}

inline void set_angular(ConstraintRow& row, const Vec3& axis) {
  row.linear0 = row.linear1 = {};
  row.angular0 = row.angular1 = axis;
}

/// The part of a rotation that is about a unit axis, in [−π, π].
inline Fix128 twist(const Quat& q, const Vec3& axis) {
  const Fix128 sine = dot(q.vector(), axis);
  const Fix128 half = q.w < 0 ? atan2(-sine, -q.w) : atan2(sine, q.w);
  return half + half;
}

/// The shorter way round from the drive's target.
inline Fix128 angle_error(Fix128 angle, const Drive& drive) {
  if (!drive.target) return 0;
  const Fix128 error = angle - *drive.target;
  if (error > Fix128::pi()) return error - 2 * Fix128::pi();
  return error < -Fix128::pi() ? error + 2 * Fix128::pi() : error;
}

inline Vec3 unit_axis(const Vec3& axis) {
  require(!axis.is_zero(), "an axis must not be zero");
  return normalized(axis);
}

}  // namespace hooke::detail
