#pragma once

// A joint of any kind as rows, as docs/reference/joints.md defines it.

#include <array>
#include <optional>
#include <vector>

#include "laws/curve.hpp"
#include "laws/joint_layout.hpp"
#include "methods/coordinate_row.hpp"

namespace reference {

/// The equalities, and then those of the drive, the friction, the lower limit and the upper that
/// the joint has.
template <class Real>
class JointRows {
 public:
  JointRows(const Joint<Real>& joint, RigidBody<Real>& a, RigidBody<Real>& b)
      : joint_(joint),
        layout_(layout_of(joint.kind)),
        axis_(axis_of(joint)),
        rest_(conjugate(a.orientation) * b.orientation),
        anchor_a_(a, joint.anchor_a),
        anchor_b_(b, joint.anchor_b),
        axis_a_(a, axis_),
        axis_b_(b, layout_.square ? normalised(joint.axis_b) : rotate_back(rest_, axis_)),
        tangents_{{{a, first_tangent(axis_)}, {a, cross(axis_, first_tangent(axis_))}}},
        tangent_b_(b, rotate_back(rest_, first_tangent(axis_))) {
    if (layout_.has_angle()) angle_.emplace(a, b, axis_, rest_);
  }

  [[nodiscard]] const Joint<Real>& given() const { return joint_; }

  void set_angle_near(const Real& guess) {
    if (angle_) angle_->set_near(guess);
  }
  /// After a substep.
  void count_turns() {
    if (angle_) angle_->follow();
  }

  [[nodiscard]] std::vector<Row<Real>> rows() const { return responses_of(joint_); }

  /// Where each row stands, for a substep of length h at whose end the drive's curve is `c`.
  [[nodiscard]] std::vector<RowGeometry<Real>> geometry(const CurveValue<Real>& c = {},
                                                        const Real& h = Real(0)) const {
    const Span<Real> span{anchor_a_.point(), anchor_b_.point()};
    std::vector<RowGeometry<Real>> rows = equalities(span);
    if (joint_.drive) rows.push_back(drive_row(span, c, h));
    if (joint_.friction > 0) rows.push_back({free_coordinate(span, Real(0)).jacobian});
    if (joint_.min) rows.push_back(free_coordinate(span, *joint_.min));
    if (joint_.max) rows.push_back(free_coordinate(span, *joint_.max));
    return rows;
  }

  /// From the force of each row, at the present poses.
  [[nodiscard]] JointState<Real> state(const std::vector<Real>& forces) const {
    const Span<Real> span{anchor_a_.point(), anchor_b_.point()};
    const std::vector<RowGeometry<Real>> rows = geometry();
    JointState<Real> result;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Jacobian<Real>& j = rows[i].jacobian;
      result.reaction_force += forces[i] * j.linear0;
      result.reaction_torque += forces[i] * (j.angular0 - cross(span.to.arm, j.linear0));
      if (i >= layout_.equalities()) result.torque += forces[i];
    }
    result.force = norm(result.reaction_force);
    if (angle_) {
      result.angle = angle_->twist();
      result.counted_angle = angle_->value();
    }
    if (layout_.has_offset()) result.offset = dot(axis_a_.in_world(), span.separation());
    return result;
  }

 private:
  /// e = A·B, for a direction A of a and one B of b.
  static RowGeometry<Real> square_to(const BodyVector<Real>& of_a, const BodyVector<Real>& of_b) {
    const Vector<Real> a = of_a.in_world();
    const Vector<Real> b = of_b.in_world();
    return {rotation_about(cross(b, a)), dot(a, b)};
  }

  /// e = A·d. The direction turns with a, so a feels the row where b's anchor is.
  static RowGeometry<Real> along(const BodyVector<Real>& of_a, const Span<Real>& span) {
    const Vector<Real> a = of_a.in_world();
    return {motion_along(span.closed(), a), dot(a, span.separation())};
  }

  [[nodiscard]] std::vector<RowGeometry<Real>> equalities(const Span<Real>& span) const {
    std::vector<RowGeometry<Real>> rows;
    if (layout_.point) {
      const Vector<Real> d = span.separation();
      for (std::size_t i = 0; i < 3; ++i)
        rows.push_back({motion_along(span, Vector<Real>::unit(i)), d[i]});
    }
    if (layout_.line) {
      for (const BodyVector<Real>& tangent : tangents_) rows.push_back(along(tangent, span));
    }
    if (layout_.axis) {
      for (const BodyVector<Real>& tangent : tangents_) rows.push_back(square_to(tangent, axis_b_));
    }
    if (layout_.lock) rows.push_back(square_to(tangents_[1], tangent_b_));
    if (layout_.square) rows.push_back(square_to(axis_a_, axis_b_));
    if (layout_.length) {
      RowGeometry<Real>& row = rows.emplace_back();
      if (const auto axis = span.axis())
        row = {motion_along(span, axis->direction), axis->length - joint_.length};
    }
    return rows;
  }

  /// A hinge's angle or a slider's offset, less `target`.
  [[nodiscard]] RowGeometry<Real> free_coordinate(const Span<Real>& span,
                                                  const Real& target) const {
    if (angle_) return {rotation_about(axis_a_.in_world()), angle_->less(target)};
    RowGeometry<Real> row = along(axis_a_, span);
    row.error -= target;
    return row;
  }

  [[nodiscard]] RowGeometry<Real> drive_row(const Span<Real>& span, const CurveValue<Real>& c,
                                            const Real& h) const {
    const Drive<Real>& drive = *joint_.drive;
    RowGeometry<Real> row = free_coordinate(span, c.value * drive.target.value_or(Real(0)));
    if (!holds_position(drive)) row.error = 0;
    if (!drive.target) {
      row.target_velocity = c.value * drive.target_velocity;
    } else if (drive.model == RowModel::hard) {
      const Real rate = c.slope * *drive.target;
      row.target_velocity = drive.target_velocity + rate;
      row.error += h * rate;
    }
    return row;
  }

  Joint<Real> joint_;
  JointLayout layout_;
  Vector<Real> axis_;  ///< in a's frame
  Quaternion<Real> rest_;
  BodyVector<Real> anchor_a_;
  BodyVector<Real> anchor_b_;
  BodyVector<Real> axis_a_;
  BodyVector<Real> axis_b_;  ///< b's copy of the axis, or a universal joint's second axis
  std::array<BodyVector<Real>, 2> tangents_;
  BodyVector<Real> tangent_b_;  ///< b's copy of the first
  std::optional<CountedAngle<Real>> angle_;
};

}  // namespace reference
