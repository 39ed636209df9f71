#pragma once

#include "math/vector.hpp"

namespace reference {

/// w + vec; of unit length, it turns a body's frame into the world's.
template <class Real>
struct Quaternion {
  Real w = 1;
  Vector<Real> vec;

  friend bool operator==(const Quaternion&, const Quaternion&) = default;
  /// First b, then a.
  friend Quaternion operator*(const Quaternion& a, const Quaternion& b) {
    return {a.w * b.w - dot(a.vec, b.vec), a.w * b.vec + b.w * a.vec + cross(a.vec, b.vec)};
  }
  friend Quaternion conjugate(const Quaternion& q) { return {q.w, -q.vec}; }
  friend Quaternion normalised(const Quaternion& q) {
    const Real length = sqrt(q.w * q.w + squared_norm(q.vec));
    return {q.w / length, q.vec / length};
  }
  friend Vector<Real> rotate(const Quaternion& q, const Vector<Real>& v) {
    const Vector<Real> half = cross(q.vec, q.w * v + cross(q.vec, v));
    return v + (half + half);
  }
  friend Vector<Real> rotate_back(const Quaternion& q, const Vector<Real>& v) {
    return rotate(conjugate(q), v);
  }
  /// dq/dt = ½ (0, ω) q, for an angular velocity in world space.
  friend Quaternion rate_of(const Quaternion& q, const Vector<Real>& omega) {
    const Vector<Real> half = Real(0.5) * omega;
    return {-dot(half, q.vec), q.w * half + cross(half, q.vec)};
  }
  /// normalise(q + ½ (0, angle) q): `q` turned by a small `angle`, given in world space.
  friend Quaternion turned(const Quaternion& q, const Vector<Real>& angle) {
    const Quaternion change = rate_of(q, angle);
    return normalised(Quaternion{q.w + change.w, q.vec + change.vec});
  }
};

}  // namespace reference
