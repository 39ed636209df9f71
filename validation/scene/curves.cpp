#include "scene/curves.hpp"

#include <algorithm>

namespace validation {
namespace {

CurveValue on_sine(const Sine& sine, const Number& time) {
  const Precise rate = 2 * Precise::pi() * sine.frequency.to_precise();
  const Precise angle = rate * time.to_precise() + sine.phase.to_precise();
  return {sine.offset + sine.amplitude * Number::from_precise(sin(angle)),
          sine.amplitude * Number::from_precise(rate * cos(angle))};
}

CurveValue on_line(const std::vector<std::array<Number, 2>>& points, const Number& time) {
  const auto next = std::partition_point(points.begin(), points.end(), [&](const auto& point) {
    return time == 0 ? point[0] <= time : point[0] < time;
  });
  if (next == points.begin()) return {points.front()[1]};
  if (next == points.end()) return {points.back()[1]};
  const auto& [start, value] = next[-1];
  const Number slope = ((*next)[1] - value) / ((*next)[0] - start);
  return {value + slope * (time - start), slope};
}

}  // namespace

CurveValue curve_at(const Scene& scene, const CurveIndex& curve, const Number& time) {
  if (!curve) return {1};
  const Curve& found = scene.curves.at(*curve);
  return found.sine ? on_sine(*found.sine, time) : on_line(found.points, time);
}

std::optional<Number> first_step(const Curve& curve) {
  const auto step = std::adjacent_find(curve.points.begin(), curve.points.end(),
                                       [](const auto& a, const auto& b) { return a[0] == b[0]; });
  return step == curve.points.end() ? std::nullopt : std::optional((*step)[0]);
}

Precise fastest_rate(const Curve& curve) {
  if (curve.sine) return 2 * Precise::pi() * curve.sine->frequency.to_precise();
  Number rate;
  for (std::size_t i = 1; i < curve.points.size(); ++i) {
    const Number length = curve.points[i][0] - curve.points[i - 1][0];
    if (length > 0) rate = std::max(rate, 1 / length);
  }
  return rate;
}

Vector starting_shift(const Scene& scene, const Body& body) {
  return body.curve ? curve_at(scene, body.curve, 0).value * body.shift : Vector();
}

Vector starting_velocity(const Scene& scene, const Body& body) {
  return body.curve ? curve_at(scene, body.curve, 0).slope * body.shift : body.velocity;
}

}  // namespace validation
