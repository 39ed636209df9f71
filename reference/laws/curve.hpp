#pragma once

// Functions of time, and what they scale: loads and the shifts of kinematic bodies.

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "model/model.hpp"

namespace reference {

/// Which side of a corner or a step counts: `after` at the start of a substep, else `before`.
enum class Side { before, after };

/// c, c′ and c″. As it is built, it scales nothing.
template <class Real>
struct CurveValue {
  Real value = 1;
  Real slope{};
  Real curvature{};
};

/// A time this near to a point is that point's time: 2⁻⁴⁰ s, or the few roundings by which a
/// substep's time may be off, where `Real` cannot resolve that.
template <class Real>
Real time_tolerance(const Real& time) {
  return std::max(Real(0x1p-40), 4 * std::numeric_limits<Real>::epsilon() * abs(time));
}

/// Which straight piece of a broken line holds `time`: piece i ends at point i.
template <class Real>
std::size_t piece_at(const Curve<Real>& curve, const Real& time, Side side) {
  const Real near = time_tolerance(time);
  const auto end = std::ranges::partition_point(curve.points, [&](const auto& point) {
    return side == Side::before ? point[0] < time - near : point[0] <= time + near;
  });
  return end - curve.points.begin();
}

/// One smooth piece of a curve, carried on beyond its ends. A sine is all one piece.
template <class Real>
CurveValue<Real> on_piece(const Curve<Real>& curve, std::size_t piece, const Real& time) {
  using std::cos;
  using std::sin;
  const auto& points = curve.points;
  if (points.empty()) {
    static const Real kTurn = 2 * atan2(Real(0), Real(-1));
    const Real omega = kTurn * curve.frequency;
    const Real angle = omega * time + curve.phase;
    const Real wave = curve.amplitude * sin(angle);
    return {curve.offset + wave, curve.amplitude * omega * cos(angle), -omega * omega * wave};
  }
  if (piece == 0) return {points.front()[1]};
  if (piece == points.size()) return {points.back()[1]};
  const auto& [start, first] = points[piece - 1];
  const auto& [end, last] = points[piece];
  const Real slope = (last - first) / (end - start);
  return {first + slope * (time - start), slope};
}

template <class Real>
CurveValue<Real> curve_at(const Curve<Real>& curve, const Real& time, Side side = Side::before) {
  const auto& points = curve.points;
  const std::size_t piece = piece_at(curve, time, side);
  CurveValue<Real> result = on_piece(curve, piece, time);
  if (side == Side::before ? piece < points.size() : piece > 0) {
    const auto& [corner, value] = points[side == Side::before ? piece : piece - 1];
    if (abs(time - corner) <= time_tolerance(time)) result.value = value;
  }
  return result;
}

/// The curve that a body, a load or a joint names; the constant 1 if it names none.
template <class Real>
CurveValue<Real> curve_at(const std::vector<Curve<Real>>& curves,
                          const std::optional<std::size_t>& index, const Real& time,
                          Side side = Side::before) {
  return index ? curve_at(curves[*index], time, side) : CurveValue<Real>{};
}

/// Whether two of its points give different values at one time.
template <class Real>
bool has_step(const Curve<Real>& curve) {
  return std::ranges::adjacent_find(curve.points, [](const auto& a, const auto& b) {
           return a[0] == b[0] && a[1] != b[1];
         }) != curve.points.end();
}

template <class Real>
struct Wrench {
  Vector<Real> force;
  Vector<Real> torque;  ///< about the body's centre, in world space
};

/// What a load exerts when its curve has the value `scale`, and its body the unit `orientation`.
template <class Real>
Wrench<Real> wrench_of(const Load<Real>& load, const Real& scale,
                       const Quaternion<Real>& orientation) {
  const Vector<Real> force = scale * load.force;
  return {force, scale * load.torque + cross(rotate(orientation, load.anchor), force)};
}

template <class Real>
struct Place {
  Vector<Real> position;
  Vector<Real> velocity;
  Vector<Real> acceleration;
};

/// Where a kinematic body with a curve is.
template <class Real>
Place<Real> shifted_place(const Body<Real>& body, const CurveValue<Real>& c) {
  return {body.position + c.value * body.shift, c.slope * body.shift, c.curvature * body.shift};
}

}  // namespace reference
