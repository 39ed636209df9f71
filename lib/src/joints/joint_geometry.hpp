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

inline constexpr Fix128 kWholeTurn = Fix128::pi() + Fix128::pi();

/// The whole number of turns nearest to an angle; zero from −π to π.
inline std::int64_t nearest_turns(Fix128 angle) {
  if (abs(angle) <= Fix128::pi()) return 0;
  const std::int64_t turns = ((abs(angle) + Fix128::pi()) / kWholeTurn).whole();
  return angle < 0 ? -turns : turns;
}

inline Fix128 within_half_turn(Fix128 angle) { return angle - nearest_turns(angle) * kWholeTurn; }

/// The shorter way round from the drive's target. A world's TurnCounter adds the whole turns.
inline Fix128 angle_error(Fix128 angle, const Drive& drive) {
  return drive.target ? within_half_turn(angle - *drive.target) : 0;
}

inline Vec3 unit_axis(const Vec3& axis) {
  require(!axis.is_zero(), "an axis must not be zero");
  return normalized(axis);
}

}  // namespace hooke::detail
