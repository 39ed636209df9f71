#pragma once

#include <array>
#include <vector>

#include "methods/coordinate_row.hpp"

namespace reference {

/// A hinge as rows: the drive, three that hold the anchors together, two that keep the axes
/// aligned, the lower limit and the upper.
template <class Real>
class HingeRows {
 public:
  HingeRows(const Joint<Real>& hinge, RigidBody<Real>& a, RigidBody<Real>& b)
      : hinge_(hinge),
        axis_(normalised(hinge.axis)),
        rest_(conjugate(a.orientation) * b.orientation),
        anchor_a_(a, hinge.anchor_a),
        anchor_b_(b, hinge.anchor_b),
        axis_a_(a, axis_),
        axis_b_(b, rotate_back(rest_, axis_)),
        tangents_{{{a, first_tangent(axis_)}, {a, cross(axis_, first_tangent(axis_))}}},
        angle_(a, b, axis_, rest_),
        is_driven_to_angle_(hinge.drive && holds_position(*hinge.drive)),
        holds_angle_(is_driven_to_angle_ || hinge.min || hinge.max) {}

  void set_angle_near(const Real& guess) { angle_.set_near(guess); }
  /// After a substep.
  void count_turns() {
    if (holds_angle_) angle_.follow();
  }

  /// How each row responds.
  [[nodiscard]] std::vector<Row<Real>> rows() const {
    std::vector<Row<Real>> result;
    if (hinge_.drive) result.push_back({.drive = *hinge_.drive, .hint = RowHint::drive});
    result.resize(result.size() + kEqualities, {.hint = RowHint::equality});
    const auto add_limit = [&](const Drive<Real>& one_sided) {
      result.push_back({.drive = one_sided,
                        .restitution = hinge_.restitution,
                        .bounce_threshold = hinge_.bounce_threshold,
                        .hint = RowHint::inequality});
    };
    if (hinge_.min) add_limit({.min_force = Real(0)});
    if (hinge_.max) add_limit({.max_force = Real(0)});
    return result;
  }

  /// Appends where each row stands.
  void add_geometry(std::vector<RowGeometry<Real>>& geometry) const {
    const Jacobian<Real> turning = rotation_about(axis_a_.in_world());
    if (hinge_.drive) {
      const Real target = hinge_.drive->target.value_or(Real(0));
      geometry.push_back({turning, is_driven_to_angle_ ? angle_.less(target) : Real(0)});
    }

    const Span<Real> span{anchor_a_.point(), anchor_b_.point()};
    const Vector<Real> d = span.separation();
    for (std::size_t i = 0; i < 3; ++i) {
      geometry.push_back({motion_along(span, Vector<Real>::unit(i)), d[i]});
    }

    // b's axis B stays square to each of a's tangents T: e = T·B.
    const Vector<Real> axis_b = axis_b_.in_world();
    for (const BodyVector<Real>& tangent : tangents_) {
      const Vector<Real> t = tangent.in_world();
      geometry.push_back({rotation_about(cross(axis_b, t)), dot(t, axis_b)});
    }

    if (hinge_.min) geometry.push_back({turning, angle_.less(*hinge_.min)});
    if (hinge_.max) geometry.push_back({turning, angle_.less(*hinge_.max)});
  }

  /// From the force of each row.
  [[nodiscard]] JointState<Real> state(const std::vector<Real>& forces) const {
    const std::size_t point = hinge_.drive ? 1 : 0;
    JointState<Real> result{
        .angle = angle_.twist(),
        .force = norm(Vector<Real>{forces[point], forces[point + 1], forces[point + 2]}),
        .counted_angle = holds_angle_ ? angle_.value() : Real(0)};
    if (hinge_.drive) result.torque = forces[0];
    for (std::size_t i = point + kEqualities; i < forces.size(); ++i) result.torque += forces[i];
    return result;
  }

 private:
  static constexpr std::size_t kEqualities = 5;

  /// normalise(axis × e_m), where m is the first coordinate along which the axis is least.
  static Vector<Real> first_tangent(const Vector<Real>& axis) {
    std::size_t least = 0;
    for (std::size_t i = 1; i < 3; ++i) {
      if (abs(axis[i]) < abs(axis[least])) least = i;
    }
    return normalised(cross(axis, Vector<Real>::unit(least)));
  }

  Joint<Real> hinge_;
  Vector<Real> axis_;  ///< in a's frame
  Quaternion<Real> rest_;
  BodyVector<Real> anchor_a_;
  BodyVector<Real> anchor_b_;
  BodyVector<Real> axis_a_;
  BodyVector<Real> axis_b_;
  std::array<BodyVector<Real>, 2> tangents_;
  CountedAngle<Real> angle_;
  bool is_driven_to_angle_;
  bool holds_angle_;
};

}  // namespace reference
