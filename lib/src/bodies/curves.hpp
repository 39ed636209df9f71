#pragma once

#include "hooke/curve.hpp"

namespace hooke::detail {

/// Which of its two values and slopes a curve has at a corner or a step.
enum class Side { before, after };

struct Instant {
  Fix128 time;
  Side side = Side::before;

  friend bool operator==(const Instant&, const Instant&) = default;
};

struct CurveValue {
  Fix128 value;
  Fix128 slope;
  Fix128 curvature;
};

/// A time within 2⁻⁴⁰ s of a point is that point's time.
CurveValue evaluate(const Curve& curve, Fix128 time, Side side);

/// The velocity that a shift has from this time on.
inline Vec3 shift_velocity(const Shift& shift, const Curve& curve, Fix128 time) {
  return evaluate(curve, time, Side::after).slope * shift.offset;
}

bool has_step(const Curve& curve);

/// After it, evaluate() cannot fail. @throws std::invalid_argument
void check_curve(const Curve& curve);

}  // namespace hooke::detail
