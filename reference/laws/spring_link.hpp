#pragma once

#include <vector>

#include "laws/span.hpp"

namespace reference {

/// A clamped end of a spring.
template <class Real>
struct Clamp {
  BodyVector<Real> near;       ///< the anchor on the clamped body
  BodyVector<Real> far;        ///< the other anchor
  BodyVector<Real> direction;  ///< a, of unit length

  [[nodiscard]] Span<Real> span() const { return {near.point(), far.point()}; }
};

/// An axial force or impulse on a spring's end b. A spring uses one of the two members.
template <class Real>
struct AxialLoad {
  Real along{};        ///< with a rest length: the part along n
  Vector<Real> whole;  ///< with none: the vector

  AxialLoad& operator+=(const AxialLoad& other) {
    along += other.along;
    whole += other.whole;
    return *this;
  }
  friend AxialLoad operator*(const Real& s, const AxialLoad& load) {
    return {s * load.along, s * load.whole};
  }
  /// As it is reported: a pull is positive, and so is any vector.
  [[nodiscard]] Real tension() const { return norm(whole) - along; }
};

/// A spring, tied to its bodies.
template <class Real>
struct SpringLink {
  Spring<Real> given;
  BodyVector<Real> anchor_a;
  BodyVector<Real> anchor_b;
  std::vector<Clamp<Real>> clamps;  ///< a's, then b's
  bool broken = false;
  Real break_time{};

  SpringLink(const Spring<Real>& spring, RigidBody<Real>& a, RigidBody<Real>& b)
      : given(spring), anchor_a(a, spring.anchor_a), anchor_b(b, spring.anchor_b) {
    if (spring.clamp_a) clamps.push_back({anchor_a, anchor_b, {a, normalised(*spring.clamp_a)}});
    if (spring.clamp_b) clamps.push_back({anchor_b, anchor_a, {b, normalised(*spring.clamp_b)}});
  }

  [[nodiscard]] Span<Real> span() const { return {anchor_a.point(), anchor_b.point()}; }
  [[nodiscard]] bool has_length() const { return given.rest_length > 0; }
  [[nodiscard]] bool acts() const {
    return !broken && (anchor_a.body().movable || anchor_b.body().movable);
  }
  [[nodiscard]] bool can_break() const { return !broken && given.break_force.has_value(); }

  /// |d| − L
  [[nodiscard]] Real extension() const { return norm(span().separation()) - given.rest_length; }

  /// |k (|d| − L)| less the break force: it breaks when this is positive.
  [[nodiscard]] Real overload() const {
    return abs(given.stiffness * extension()) - *given.break_force;
  }

  void snap(const Real& time) {
    broken = true;
    break_time = time;
  }
};

}  // namespace reference
