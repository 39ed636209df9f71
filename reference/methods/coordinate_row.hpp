#pragma once

// The geometry of rows that hold one coordinate of a body b relative to a body a.

#include <optional>
#include <vector>

#include "laws/span.hpp"
#include "methods/constraint_row.hpp"
#include "methods/counted_angle.hpp"

namespace reference {

/// A motor has no target, and so no error.
template <class Real>
Real error_from(const Drive<Real>& drive, const Real& coordinate) {
  return drive.target ? coordinate - *drive.target : Real(0);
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
        axis_(a, local_axis_) {
    if (holds_angle(row)) angle_.emplace(a, b, local_axis_);
  }

  /// θ, if the row holds an angle, and otherwise 0.
  [[nodiscard]] Real angle() const { return angle_ ? angle_->value() : Real(0); }
  void set_angle_near(const Real& guess) {
    if (angle_) angle_->set_near(guess);
  }

  /// Chooses the starting angle, given all the rows of its joint.
  void start_among(const std::vector<Row<Real>>& rows) {
    if (angle_) angle_->set_near(starting_angle(rows, local_axis_, angle_->twist()));
  }

  /// After a substep. While the axis is overturned, the error keeps its number of whole turns.
  void count_turns() {
    if (!angle_) return;
    const Real turns = turns_in(angle_->less(target()));
    angle_->follow();
    if (angle_->is_overturned()) angle_->set_near(target() + turns * whole_turn<Real>());
  }

  [[nodiscard]] RowGeometry<Real> geometry() const {
    if (kind_ == RowKind::angular)
      return {rotation_about(axis_.in_world()), angle_ ? angle_->less(target()) : Real(0)};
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
  [[nodiscard]] Real target() const { return drive_.target.value_or(Real(0)); }

  RowKind kind_;
  Drive<Real> drive_;
  BodyVector<Real> anchor_a_;
  BodyVector<Real> anchor_b_;
  Vector<Real> local_axis_;
  BodyVector<Real> axis_;
  std::optional<CountedAngle<Real>> angle_;
};

}  // namespace reference
