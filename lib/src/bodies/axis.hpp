#pragma once

// The parts that springs, clamps and rows are all made of: a way in which two bodies can move
// relative to each other, the mass that resists it, and an impulse along it.

#include <array>
#include <span>

#include "bodies/solver_body.hpp"

namespace hooke::detail {

/// One body's share of an axis: its speed along it is v·linear + ω·angular.
struct Jacobian {
  Vec3 linear;
  Vec3 angular;

  /// Of the point at `arm` from the centre of mass, along `direction`.
  static Jacobian at(const Vec3& arm, const Vec3& direction) {
    return {direction, arm.is_zero() ? Vec3() : cross(arm, direction)};
  }
};

/// The first body's speed less the second's. Inverse inertias are those of the moment it is made.
class Axis {
 public:
  struct End {
    SolverBody* body = nullptr;
    ScaledVec linear;
    ScaledVec angular;
    ScaledVec spin;  ///< I⁻¹ angular
  };

  Axis() = default;
  Axis(SolverBody& first, const Jacobian& on_first, SolverBody& second, const Jacobian& on_second);

  [[nodiscard]] Fix128 speed() const;
  /// The change in this axis's speed for a unit impulse along `other`, of the same two bodies.
  [[nodiscard]] Scaled coupling(const Axis& other) const;
  [[nodiscard]] Scaled inverse_mass() const { return coupling(*this); }

  /// Impulses along several axes of the same two bodies, at once.
  static void apply(std::span<const Axis> axes, std::span<const Scaled> impulses, Effect effect,
                    Substep& step);
  void apply(Scaled impulse, Effect effect, Substep& step) const {
    apply({this, 1}, {&impulse, 1}, effect, step);
  }

  [[nodiscard]] const std::array<End, 2>& ends() const { return ends_; }

 private:
  std::array<End, 2> ends_;  // the second with its sign turned
};

inline bool is_zero(const Scaled3& v) { return v[0].is_zero() && v[1].is_zero() && v[2].is_zero(); }

inline Scaled3 times(Scaled s, const Vec3& v) {
  return {s * Scaled(v.x), s * Scaled(v.y), s * Scaled(v.z)};
}

/// Three axes of the same two bodies, with their 3×3 inverse-mass matrix W.
class Triad {
 public:
  /// `make(e)` gives the axis for each of the world's unit vectors.
  template <class Make>
  explicit Triad(const Make& make)
      : axes_{make(Vec3{1, 0, 0}), make(Vec3{0, 1, 0}), make(Vec3{0, 0, 1})} {}

  [[nodiscard]] Vec3 speeds() const {
    return {axes_[0].speed(), axes_[1].speed(), axes_[2].speed()};
  }
  [[nodiscard]] Scaled trace() const {
    return axes_[0].inverse_mass() + axes_[1].inverse_mass() + axes_[2].inverse_mass();
  }
  /// W p.
  [[nodiscard]] Scaled3 response(const Scaled3& p) const;
  /// The p with (I + s W) p = b, for s ≥ 0.
  [[nodiscard]] Scaled3 solve(Scaled s, const Scaled3& b) const;

  void apply(const Scaled3& impulse, Effect effect, Substep& step) const {
    Axis::apply(axes_, impulse, effect, step);
  }

 private:
  std::array<Axis, 3> axes_;
};

}  // namespace hooke::detail
