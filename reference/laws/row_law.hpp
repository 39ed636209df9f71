#pragma once

// A row as a law of motion: its coordinate, that coordinate's derivatives, and its force. See
// docs/reference/radau.md.

#include <optional>

#include "laws/angle.hpp"
#include "laws/curve.hpp"
#include "laws/span.hpp"

namespace reference {

/// With A fixed in body a and B in body b.
enum class Coordinate {
  point,   ///< d along an axis of the world
  line,    ///< A·d
  length,  ///< |d|
  square,  ///< A·B
  angle    ///< b's twist about A, of which B is b's copy
};

/// A coordinate's value, and its Jacobian in the world. An angle's value lacks its whole turns.
template <class Real>
struct Reading {
  Real value{};
  Vector<Real> linear;     ///< of b; a's is its opposite
  Vector<Real> angular_a;  ///< with the opposite sign
  Vector<Real> angular_b;
};

template <class Real>
struct RowLaw {
  Coordinate coordinate;
  BodyVector<Real> anchor_a;
  BodyVector<Real> anchor_b;
  BodyVector<Real> axis_a;  ///< A
  BodyVector<Real> axis_b;  ///< B
  Vector<Real> axis;        ///< A in a's frame, or a point row's axis
  Quaternion<Real> rest;    ///< b's orientation in a's frame at the angle 0
  Drive<Real> drive;
  Real restitution{};
  Real bounce_threshold{};
  std::optional<std::size_t> curve;

  [[nodiscard]] RigidBody<Real>& a() const { return anchor_a.body(); }
  [[nodiscard]] RigidBody<Real>& b() const { return anchor_b.body(); }
  [[nodiscard]] Span<Real> span() const { return {anchor_a.point(), anchor_b.point()}; }
  [[nodiscard]] Quaternion<Real> relative() const {
    return conjugate(a().orientation) * b().orientation * conjugate(rest);
  }

  [[nodiscard]] bool is_angular() const { return coordinate >= Coordinate::square; }
  [[nodiscard]] bool is_hard() const { return drive.model == RowModel::hard; }
  [[nodiscard]] bool is_motor() const { return is_hard() && !drive.target; }
  [[nodiscard]] bool is_rigid() const { return is_hard() && drive.target; }
  [[nodiscard]] bool is_limited() const { return drive.min_force || drive.max_force; }
  [[nodiscard]] bool is_one_sided() const {
    return drive.min_force.has_value() != drive.max_force.has_value();
  }
  [[nodiscard]] bool counts_turns() const {
    return coordinate == Coordinate::angle && holds_position(drive);
  }
  [[nodiscard]] bool ignores_mass() const {
    return drive.model == RowModel::acceleration_spring ||
           drive.model == RowModel::acceleration_based;
  }
  /// For two rows of one joint.
  [[nodiscard]] bool shares_coordinate_with(const RowLaw& other) const {
    return coordinate == other.coordinate && axis == other.axis &&
           (is_angular() || (anchor_a.in_world() == other.anchor_a.in_world() &&
                             anchor_b.in_world() == other.anchor_b.in_world()));
  }
  /// Whether it can exert anything.
  [[nodiscard]] bool acts() const {
    if (drive.model == RowModel::disabled) return false;
    return is_angular() ? a().turnable || b().turnable : a().movable || b().movable;
  }

  /// `ends` is span(), which the rows of a joint share. An angular row does not look at it.
  [[nodiscard]] Reading<Real> read(const Span<Real>& ends) const {
    if (coordinate == Coordinate::angle) return read_angle();
    if (coordinate == Coordinate::square) {
      const Vector<Real> of_a = axis_a.in_world();
      const Vector<Real> of_b = axis_b.in_world();
      const Vector<Real> normal = cross(of_b, of_a);
      return {dot(of_a, of_b), {}, normal, normal};
    }
    const Vector<Real> d = ends.separation();
    if (coordinate == Coordinate::line) {
      // The axis turns with a, so a feels the row where b's anchor is.
      const Vector<Real> n = axis_a.in_world();
      return {dot(n, d), n, cross(ends.from.arm + d, n), cross(ends.to.arm, n)};
    }
    const Real value = coordinate == Coordinate::point ? dot(axis, d) : norm(d);
    if (coordinate == Coordinate::length && value == 0) return {};
    const Vector<Real> n = coordinate == Coordinate::point ? axis : d / value;
    return {value, n, cross(ends.from.arm, n), cross(ends.to.arm, n)};
  }

  /// s = J V
  [[nodiscard]] Real rate(const Reading<Real>& j) const {
    Real sum = is_angular() ? Real(0) : dot(j.linear, b().velocity - a().velocity);
    if (a().rotates) sum -= dot(j.angular_a, a().angular_velocity);
    if (b().rotates) sum += dot(j.angular_b, b().angular_velocity);
    return sum;
  }

  /// J A, for accelerations A that have been put in place of the bodies' forces and torques.
  [[nodiscard]] Real response(const Reading<Real>& j) const {
    return dot(j.linear, b().force - a().force) + dot(j.angular_b, b().torque) -
           dot(j.angular_a, a().torque);
  }

  /// w = J M⁻¹ Jᵀ
  [[nodiscard]] Real inverse_mass(const Reading<Real>& j) const {
    return (a().inverse_mass + b().inverse_mass) * squared_norm(j.linear) +
           dot(j.angular_a, a().spin_from(j.angular_a)) +
           dot(j.angular_b, b().spin_from(j.angular_b));
  }

  /// Adds Jᵀ λ to what acts on the bodies.
  void exert(const Reading<Real>& j, const Real& force) const {
    if (!is_angular()) {
      const Vector<Real> push = force * j.linear;
      a().force -= push;
      b().force += push;
    }
    if (a().turnable) a().torque -= force * j.angular_a;
    if (b().turnable) b().torque += force * j.angular_b;
  }

  /// What λ is multiplied by in a spring's law: w if it ignores mass, and else 1.
  [[nodiscard]] Real force_scale(const Reading<Real>& j) const {
    const Real w = ignores_mass() ? inverse_mass(j) : Real(1);
    return w > 0 ? w : Real(1);
  }

  /// What is zero while the row holds, given its error e and its rate less its target's.
  [[nodiscard]] Real residual(const Reading<Real>& j, const Real& e, const Real& slip,
                              const Real& force) const {
    if (is_hard()) return drive.target ? e : slip;
    return force_scale(j) * force + drive.stiffness * e + drive.damping * slip;
  }

  /// The residual's derivative by the rate.
  [[nodiscard]] Real rate_weight() const { return is_hard() ? Real(is_motor()) : drive.damping; }

  /// The rate at which it aims, when its curve is `c`.
  [[nodiscard]] Real aim(const CurveValue<Real>& c) const {
    if (!drive.target) return c.value * drive.target_velocity;
    return is_hard() ? c.slope * *drive.target : drive.target_velocity;
  }

  /// How fast a hard row's rate would part from its aim if no body gained speed or spin.
  [[nodiscard]] Real drift(const CurveValue<Real>& c) const {
    return turning() -
           (drive.target ? c.curvature * *drive.target : c.slope * drive.target_velocity);
  }

 private:
  /// The twist's derivative is (A + B)/(1 + A·B). Only a hard row with a target needs that.
  [[nodiscard]] Reading<Real> read_angle() const {
    Vector<Real> n = axis_a.in_world();
    if (is_rigid()) {
      const Vector<Real> copy = axis_b.in_world();
      n = (n + copy) / (1 + dot(n, copy));
    }
    return {counts_turns() ? twist_of(relative(), axis) : Real(0), {}, n, n};
  }

  /// J′ V
  [[nodiscard]] Real turning() const {
    const Vector<Real>& spin_a = a().angular_velocity;
    const Vector<Real>& spin_b = b().angular_velocity;
    const Vector<Real> n = axis_a.in_world();
    const Vector<Real> n_rate = cross(spin_a, n);
    if (is_angular()) {
      const Vector<Real> m = axis_b.in_world();
      const Vector<Real> m_rate = cross(spin_b, m);
      const Vector<Real> spin = spin_b - spin_a;
      if (coordinate == Coordinate::square) return dot(cross(m_rate, n) + cross(m, n_rate), spin);
      if (!is_rigid()) return dot(n_rate, spin);
      const Real sum = 1 + dot(n, m);
      return dot(n_rate + m_rate - (dot(n_rate, m) + dot(n, m_rate)) / sum * (n + m), spin) / sum;
    }
    const Span<Real> ends = span();
    const Vector<Real> u = ends.velocity();
    const Vector<Real> u_rate =
        cross(spin_b, cross(spin_b, ends.to.arm)) - cross(spin_a, cross(spin_a, ends.from.arm));
    if (coordinate == Coordinate::point) return dot(axis, u_rate);
    if (coordinate == Coordinate::line)
      return dot(cross(spin_a, n_rate), ends.separation()) + 2 * dot(n_rate, u) + dot(n, u_rate);
    const auto line = ends.axis();
    if (!line) return 0;
    return dot(line->direction, u_rate) + squared_norm(across(u, line->direction)) / line->length;
  }
};

}  // namespace reference
