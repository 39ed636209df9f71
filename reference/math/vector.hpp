#pragma once

#include <cmath>
#include <cstddef>

namespace reference {

// The built-in types find their functions here; Precise finds its own by argument.
using std::abs;
using std::atan2;
using std::sqrt;

template <class Real>
Real square(const Real& x) {
  return x * x;
}

template <class Real>
struct Vector {
  Real x{};
  Real y{};
  Real z{};

  /// The unit vector along coordinate `axis`.
  static Vector unit(std::size_t axis) {
    Vector result;
    result[axis] = 1;
    return result;
  }

  const Real& operator[](std::size_t axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  Real& operator[](std::size_t axis) { return axis == 0 ? x : axis == 1 ? y : z; }

  Vector& operator+=(const Vector& b) {
    x += b.x;
    y += b.y;
    z += b.z;
    return *this;
  }
  Vector& operator-=(const Vector& b) {
    x -= b.x;
    y -= b.y;
    z -= b.z;
    return *this;
  }
  Vector& operator*=(const Real& s) {
    x *= s;
    y *= s;
    z *= s;
    return *this;
  }

  friend bool operator==(const Vector&, const Vector&) = default;
  friend Vector operator+(const Vector& a, const Vector& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend Vector operator-(const Vector& a, const Vector& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend Vector operator-(const Vector& a) { return {-a.x, -a.y, -a.z}; }
  friend Vector operator*(const Real& s, const Vector& a) { return {s * a.x, s * a.y, s * a.z}; }
  friend Vector operator/(const Vector& a, const Real& s) { return {a.x / s, a.y / s, a.z / s}; }
  friend Real dot(const Vector& a, const Vector& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend Vector cross(const Vector& a, const Vector& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  /// The product of the diagonal matrix `a` with `b`.
  friend Vector scale(const Vector& a, const Vector& b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
  }
  friend Real squared_norm(const Vector& a) { return dot(a, a); }
  friend Real norm(const Vector& a) { return sqrt(dot(a, a)); }
  friend Vector normalised(const Vector& a) { return a / norm(a); }
  /// The part of `a` at right angles to the unit vector `n`.
  friend Vector across(const Vector& a, const Vector& n) { return a - dot(a, n) * n; }
};

}  // namespace reference
