#pragma once

// An angle that counts whole turns, as docs/reference/joints.md defines it.

#include "laws/angle.hpp"
#include "laws/rigid_body.hpp"

namespace reference {

/// θ = twist + 2π m, of a body b relative to a body a.
template <class Real>
class CountedAngle {
 public:
  /// `axis` has unit length and is in a's frame; `rest` is the relative orientation at θ = 0.
  CountedAngle(const RigidBody<Real>& a, const RigidBody<Real>& b, const Vector<Real>& axis,
               const Quaternion<Real>& rest = {})
      : a_(&a), b_(&b), axis_(axis), rest_(rest) {
    look();
  }

  /// Of the bodies as they are.
  [[nodiscard]] Real twist() const { return twist_of(relative(), axis_); }

  /// θ − target
  [[nodiscard]] Real less(const Real& target) const {
    return (twist_ - target) + turns_ * whole_turn<Real>();
  }
  [[nodiscard]] Real value() const { return less(Real(0)); }

  /// Takes the value nearest to `guess` that the bodies' orientations allow.
  void set_near(const Real& guess) {
    look();
    turns_ = turns_in<Real>(guess - twist_);
  }

  /// After a substep: θ has grown by about what b has turned about the axis, less what a has.
  void follow() {
    const Vector<Real> n = rotate(a_->orientation, axis_);
    set_near(value() + turn_about(n, b_->orientation * conjugate(seen_b_)) -
             turn_about(n, a_->orientation * conjugate(seen_a_)));
  }

  [[nodiscard]] bool is_overturned() const { return overturns(relative(), axis_); }

 private:
  [[nodiscard]] Quaternion<Real> relative() const {
    return conjugate(a_->orientation) * b_->orientation * conjugate(rest_);
  }

  /// The part along n of a rotation's axis times its angle, from 0 to 2π.
  static Real turn_about(const Vector<Real>& n, const Quaternion<Real>& rotation) {
    const Real sine = norm(rotation.vec);
    return sine > 0 ? 2 * atan2(sine, rotation.w) * dot(rotation.vec, n) / sine : Real(0);
  }

  void look() {
    twist_ = twist();
    seen_a_ = a_->orientation;
    seen_b_ = b_->orientation;
  }

  const RigidBody<Real>* a_;
  const RigidBody<Real>* b_;
  Vector<Real> axis_;
  Quaternion<Real> rest_;
  Real turns_{};  ///< m
  Real twist_{};  ///< when the bodies were last seen
  Quaternion<Real> seen_a_;
  Quaternion<Real> seen_b_;
};

}  // namespace reference
