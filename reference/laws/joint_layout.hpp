#pragma once

// Which rows a joint has, as docs/reference/joints.md defines them.

#include <cstddef>
#include <vector>

#include "model/model.hpp"

namespace reference {

/// A kind's equalities, which come in this order, and its free coordinates.
struct JointLayout {
  bool point = false;
  bool line = false;
  bool axis = false;
  bool lock = false;
  bool square = false;
  bool length = false;

  [[nodiscard]] constexpr std::size_t equalities() const {
    return 3 * point + 2 * line + 2 * axis + lock + square + length;
  }
  [[nodiscard]] constexpr bool has_angle() const { return axis && !lock; }
  [[nodiscard]] constexpr bool has_offset() const { return line; }
};

constexpr JointLayout layout_of(JointKind kind) {
  switch (kind) {
    case JointKind::hinge:
      return {.point = true, .axis = true};
    case JointKind::slider:
      return {.line = true, .axis = true, .lock = true};
    case JointKind::cylindrical:
      return {.line = true, .axis = true};
    case JointKind::universal:
      return {.point = true, .square = true};
    case JointKind::fixed:
      return {.point = true, .axis = true, .lock = true};
    case JointKind::distance:
      return {.length = true};
    case JointKind::ball:
      break;
  }
  return {.point = true};
}

/// Of unit length. A fixed joint's is a's own z, which also serves the kinds that use none.
template <class Real>
Vector<Real> axis_of(const Joint<Real>& joint) {
  return has_axis(joint.kind) ? normalised(joint.axis) : Vector<Real>::unit(2);
}

/// normalise(axis × e_m), where m is the first coordinate along which the axis is least.
template <class Real>
Vector<Real> first_tangent(const Vector<Real>& axis) {
  std::size_t least = 0;
  for (std::size_t i = 1; i < 3; ++i) {
    if (abs(axis[i]) < abs(axis[least])) least = i;
  }
  return normalised(cross(axis, Vector<Real>::unit(least)));
}

/// How each row responds: the equalities, and then those of the drive, the friction, the lower
/// limit and the upper that the joint has. Their geometry is left blank.
template <class Real>
std::vector<Row<Real>> responses_of(const Joint<Real>& joint) {
  std::vector<Row<Real>> result(layout_of(joint.kind).equalities(), {.hint = RowHint::equality});
  if (joint.drive) result.push_back({.drive = *joint.drive, .hint = RowHint::drive});
  if (joint.friction > 0) {
    result.push_back({.drive = {.target = std::nullopt,
                                .min_force = -joint.friction,
                                .max_force = joint.friction},
                      .hint = RowHint::drive});
  }
  const auto add_limit = [&](const Drive<Real>& one_sided) {
    result.push_back({.drive = one_sided,
                      .restitution = joint.restitution,
                      .bounce_threshold = joint.bounce_threshold,
                      .hint = RowHint::inequality});
  };
  if (joint.min) add_limit({.target = joint.min, .min_force = Real(0)});
  if (joint.max) add_limit({.target = joint.max, .max_force = Real(0)});
  return result;
}

}  // namespace reference
