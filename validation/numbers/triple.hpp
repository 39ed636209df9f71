#pragma once

#include <cstddef>

#include "numbers/number.hpp"

namespace validation {

/// A vector in space.
template <class T>
struct Triple {
  T x{};
  T y{};
  T z{};

  [[nodiscard]] const T& operator[](std::size_t axis) const {
    return axis == 0 ? x : axis == 1 ? y : z;
  }
  [[nodiscard]] T& operator[](std::size_t axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  Triple& operator+=(const Triple& b) { return *this = *this + b; }

  friend bool operator==(const Triple&, const Triple&) = default;
  friend Triple operator+(const Triple& a, const Triple& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend Triple operator-(const Triple& a, const Triple& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend Triple operator-(const Triple& a) { return {-a.x, -a.y, -a.z}; }
  friend Triple operator*(const T& s, const Triple& a) { return {s * a.x, s * a.y, s * a.z}; }
  friend Triple operator/(const Triple& a, const T& s) { return {a.x / s, a.y / s, a.z / s}; }
  friend T dot(const Triple& a, const Triple& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend Triple cross(const Triple& a, const Triple& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
};

/// An orientation, as a quaternion.
template <class T>
struct Rotation {
  T w = 1;
  T x{};
  T y{};
  T z{};

  friend bool operator==(const Rotation&, const Rotation&) = default;
};

using Vector = Triple<Number>;          ///< exact, as in a scene
using PreciseVector = Triple<Precise>;  ///< as in a trajectory

inline PreciseVector precise(const Vector& v) { return {v.x, v.y, v.z}; }
inline Precise norm(const PreciseVector& v) { return sqrt(dot(v, v)); }

/// The unit quaternion that a scene's orientation stands for.
inline Rotation<Precise> precise(const Rotation<Number>& q) {
  const Precise size = sqrt(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z);
  return {q.w.to_precise() / size, q.x.to_precise() / size, q.y.to_precise() / size,
          q.z.to_precise() / size};
}

template <class T>
Rotation<T> inverse(const Rotation<T>& q) {
  return {q.w, -q.x, -q.y, -q.z};
}

/// First b, then a.
inline Rotation<Precise> operator*(const Rotation<Precise>& a, const Rotation<Precise>& b) {
  const PreciseVector u{a.x, a.y, a.z};
  const PreciseVector v{b.x, b.y, b.z};
  const PreciseVector axis = a.w * v + b.w * u + cross(u, v);
  return {a.w * b.w - dot(u, v), axis.x, axis.y, axis.z};
}

/// By a quaternion of unit length.
template <class T>
Triple<T> rotate(const Rotation<T>& q, const Triple<T>& v) {
  const Triple<T> axis{q.x, q.y, q.z};
  return v + 2 * cross(axis, q.w * v + cross(axis, v));
}

}  // namespace validation
