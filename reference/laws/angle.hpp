#pragma once

// The twist of one body about another's axis, and its whole turns: see docs/reference/joints.md.

#include <algorithm>
#include <cmath>
#include <vector>

#include "model/model.hpp"

namespace reference {

template <class Real>
const Real& whole_turn() {
  static const Real turn = 2 * atan2(Real(0), Real(-1));
  return turn;
}

/// The whole number of turns nearest to an angle.
template <class Real>
Real turns_in(const Real& angle) {
  return Real(std::nearbyint(static_cast<double>(angle / whole_turn<Real>())));
}

/// 2 atan2(vec·axis, w), with the quaternion's sign chosen so that w ≥ 0.
template <class Real>
Real twist_of(const Quaternion<Real>& relative, const Vector<Real>& axis) {
  const Real along = dot(relative.vec, axis);
  return 2 * atan2(relative.w < 0 ? -along : along, abs(relative.w));
}

/// Whether the swing σ has cos σ < −7/8, for cos²(σ/2) = w² + (vec·axis)².
template <class Real>
bool overturns(const Quaternion<Real>& relative, const Vector<Real>& axis) {
  const Real along = dot(relative.vec, axis);
  return 16 * (relative.w * relative.w + along * along) < 1;
}

/// Whether the force depends on the coordinate. A motor's and a damper's do not.
template <class Real>
bool holds_position(const Drive<Real>& drive) {
  if (!drive.target || drive.model == RowModel::disabled) return false;
  return drive.model == RowModel::hard || drive.stiffness != 0;
}

template <class Real>
bool holds_angle(const Row<Real>& row) {
  return row.kind == RowKind::angular && holds_position(row.drive);
}

/// Chooses between the two ways round to a starting `twist` about the unit `axis`, given all the
/// rows of the joint.
template <class Real>
Real starting_angle(const std::vector<Row<Real>>& rows, const Vector<Real>& axis,
                    const Real& twist) {
  // The largest error that a row about this axis would act against, if the angle were θ.
  const auto misfit = [&](const Real& theta) {
    Real largest = 0;
    for (const Row<Real>& row : rows) {
      if (!holds_angle(row)) continue;
      const Vector<Real> own = normalised(row.axis);
      if (own != axis && own != -axis) continue;
      const Real e = (own == axis ? theta : -theta) - *row.drive.target;
      if (row.drive.min_force.value_or(Real(-1)) < 0) largest = std::max<Real>(largest, e);
      if (row.drive.max_force.value_or(Real(1)) > 0) largest = std::max<Real>(largest, -e);
    }
    return largest;
  };
  const Real other_way = twist - Real(twist > 0 ? 1 : -1) * whole_turn<Real>();
  const bool is_meant =
      2 * misfit(twist) > whole_turn<Real>() && misfit(other_way) < abs(twist) - Real(0.125);
  return is_meant ? other_way : twist;
}

}  // namespace reference
