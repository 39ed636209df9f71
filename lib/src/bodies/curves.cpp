#include "bodies/curves.hpp"

#include <algorithm>

#include "arithmetic/sine.hpp"
#include "execution/require.hpp"

namespace hooke::detail {
namespace {

/// Whether one time is over 2⁻⁴⁰ s before another.
bool is_earlier(Fix128 a, Fix128 b) {
  return a<b&& static_cast<u128>(b.raw()) - static_cast<u128>(a.raw())> u128{1} << 24;
}

Fix128 slope_between(const CurvePoint& from, const CurvePoint& to) {
  return (to.value - from.value) / (to.time - from.time);
}

// The product of frequency and time is exact, and only its whole turns are dropped.
CurveValue value_of(const Sine& sine, Fix128 time, Side /*side*/) {
  const Phase phase = signed_product(sine.frequency.raw(), time.raw()).lower + phase_of(sine.phase);
  const Fix128 rate = kTwoPi * sine.frequency;
  const Fix128 swing = sine.amplitude * sine_of(phase);
  return {sine.offset + swing, sine.amplitude * rate * cosine_of(phase), -(swing * rate * rate)};
}

CurveValue value_of(const BrokenLine& points, Fix128 time, Side side) {
  const auto to = std::partition_point(points.begin(), points.end(), [&](const CurvePoint& point) {
    return side == Side::before ? is_earlier(point.time, time) : !is_earlier(time, point.time);
  });
  if (to == points.begin()) return {.value = to->value};
  const CurvePoint& from = to[-1];
  if (to == points.end()) return {.value = from.value};

  const Fix128 slope = from.value == to->value ? 0 : slope_between(from, *to);
  if (!is_earlier(time, to->time)) return {to->value, slope};
  if (!is_earlier(from.time, time)) return {from.value, slope};
  return {from.value + mul_div(to->value - from.value, time - from.time, to->time - from.time),
          slope};
}

/// Works out its largest numbers. @throws ArithmeticError if one is out of range.
void check_shape(const Sine& sine) {
  const Fix128 rate = kTwoPi * sine.frequency;
  static_cast<void>(abs(sine.offset) + abs(sine.amplitude));
  static_cast<void>(abs(sine.amplitude * rate * rate));
}

void check_shape(const BrokenLine& points) {
  require(!points.empty(), "a curve needs at least one point");
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (points[i].time < points[i - 1].time) {
      throw std::invalid_argument("a curve's times must not go back, as they do at point " +
                                  std::to_string(i));
    }
    if (points[i].time != points[i - 1].time) slope_between(points[i - 1], points[i]);
  }
}

}  // namespace

CurveValue evaluate(const Curve& curve, Fix128 time, Side side) {
  return std::visit([&](const auto& shape) { return value_of(shape, time, side); }, curve);
}

bool has_step(const Curve& curve) {
  const auto is_step = [](const CurvePoint& from, const CurvePoint& to) {
    return !is_earlier(from.time, to.time) && from.value != to.value;
  };
  const auto* points = std::get_if<BrokenLine>(&curve);
  return points != nullptr &&
         std::adjacent_find(points->begin(), points->end(), is_step) != points->end();
}

void check_curve(const Curve& curve) {
  try {
    std::visit([](const auto& shape) { check_shape(shape); }, curve);
  } catch (const ArithmeticError&) {
    throw std::invalid_argument("a curve's value, slope and curvature must stay within ±2⁶³");
  }
}

}  // namespace hooke::detail
