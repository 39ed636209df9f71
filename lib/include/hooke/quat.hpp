#pragma once

#include "hooke/mat3.hpp"
#include "hooke/vec3.hpp"

namespace hooke {

/// A quaternion of Fix128; the identity by default. As an orientation it has unit length and takes
/// a body's frame to the world's.
struct Quat {
  Fix128 w = 1;
  Fix128 x;
  Fix128 y;
  Fix128 z;

  [[nodiscard]] constexpr Vec3 vector() const { return {x, y, z}; }
  friend constexpr bool operator==(const Quat&, const Quat&) = default;
};

constexpr Quat conjugate(const Quat& q) { return {q.w, -q.x, -q.y, -q.z}; }

/// Hamilton's product: first b, then a. Each component is rounded once.
Quat operator*(const Quat& a, const Quat& b);

/// Each component within 0.51 steps. @throws ArithmeticError for the zero quaternion.
Quat normalized(const Quat& q);

/// A right-handed turn, in rad, about an axis of any length. Each component is within 2 steps.
/// @throws ArithmeticError for the zero axis.
Quat from_axis_angle(const Vec3& axis, Fix128 angle);

/// The rotation matrix of a unit quaternion, each entry rounded once.
Mat3 to_matrix(const Quat& q);

/// to_matrix(q) * v.
Vec3 rotate(const Quat& q, const Vec3& v);

}  // namespace hooke
