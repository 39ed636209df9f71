#pragma once

// A scene's curves, at the times of its frames.

#include "scene/scene.hpp"

namespace validation {

struct CurveValue {
  Number value;
  Number slope;
};

/// Exact for a broken line, and to 45 digits for a sine. At a corner or a step it is the value that
/// a frame ends with, from before; but at t = 0 it is the one that the run starts with, from after.
/// With no curve, it is a steady 1.
CurveValue curve_at(const Scene& scene, const CurveIndex& curve, const Number& time);

/// The time of the curve's first step, if it has one.
std::optional<Number> first_step(const Curve& curve);

/// In 1/s: a sine's angular frequency, or one over the shortest piece of a broken line.
Precise fastest_rate(const Curve& curve);

/// How far a body's shift takes it at t = 0, and how fast the body then moves.
Vector starting_shift(const Scene& scene, const Body& body);
Vector starting_velocity(const Scene& scene, const Body& body);

}  // namespace validation
