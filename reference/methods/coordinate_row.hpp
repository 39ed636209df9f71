#pragma once

// The geometry of rows that hold one coordinate of a body b relative to a body a.

#include "laws/span.hpp"
#include "methods/constraint_row.hpp"

namespace reference {

/// θ = 2 atan2(vec·axis, w), with the quaternion's sign chosen so that w ≥ 0.
template <class Real>
Real twist_angle(const Quaternion<Real>& q, const Vector<Real>& axis) {
  const Real along = dot(q.vec, axis);
  return 2 * atan2(q.w < 0 ? -along : along, abs(q.w));
}

/// A motor has no target, and so no error.
template <class Real>
Real error_from(const Drive<Real>& drive, const Real& coordinate) {
  return drive.target ? coordinate - *drive.target : Real(0);
}

/// The error of an angle, the short way round.
template <class Real>
Real angle_error_from(const Drive<Real>& drive, const Real& angle) {
  static const Real pi = atan2(Real(0), Real(-1));
  Real error = error_from(drive, angle);
  if (error > pi) return error - 2 * pi;
  if (error < -pi) return error + 2 * pi;
  return error;
}

/// The rate of n·d, for an n fixed in the world.
template <class Real>
Jacobian<Real> motion_along(const Span<Real>& span, const Vector<Real>& n) {
  return {n, cross(span.to.arm, n), n, cross(span.from.arm, n)};
}

/// n·(ω_b − ω_a)
template <class Real>
Jacobian<Real> rotation_about(const Vector<Real>& n) {
  return {.angular0 = n, .angular1 = n};
}

template <class Real>
class CoordinateRow {
 public:
  CoordinateRow(const Row<Real>& row, RigidBody<Real>& a, RigidBody<Real>& b)
      : kind_(row.kind),
        drive_(row.drive),
        anchor_a_(a, row.anchor_a),
        anchor_b_(b, row.anchor_b),
        local_axis_(row.kind == RowKind::distance ? Vector<Real>{} : normalised(row.axis)),
        axis_(a, local_axis_) {}

  [[nodiscard]] RowGeometry<Real> geometry() const {
    if (kind_ == RowKind::angular) {
      const Quaternion<Real> relative =
          conjugate(anchor_a_.body().orientation) * anchor_b_.body().orientation;
      return {rotation_about(axis_.in_world()),
              angle_error_from(drive_, twist_angle(relative, local_axis_))};
    }
    const Span<Real> span{anchor_a_.point(), anchor_b_.point()};
    if (kind_ == RowKind::linear) {
      // The axis turns with a, so a feels the row where b's anchor is.
      const Vector<Real> n = axis_.in_world();
      return {motion_along(span.closed(), n), error_from(drive_, dot(n, span.separation()))};
    }
    const auto axis = span.axis();
    if (!axis) return {};
    return {motion_along(span, axis->direction), error_from(drive_, axis->length)};
  }

 private:
  RowKind kind_;
  Drive<Real> drive_;
  BodyVector<Real> anchor_a_;
  BodyVector<Real> anchor_b_;
  Vector<Real> local_axis_;
  BodyVector<Real> axis_;
};

}  // namespace reference
