#pragma once

// What the ready-made joints share.

#include "bodies/axis.hpp"
#include "hooke/joints.hpp"

namespace hooke::detail {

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

inline Vec3 unit_axis(const Vec3& axis) {
  require(!axis.is_zero(), "an axis must not be zero");
  return normalized(axis);
}

}  // namespace hooke::detail
