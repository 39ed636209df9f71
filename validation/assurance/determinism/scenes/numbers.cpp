// The arithmetic by itself, and at the edge of its range.

#include <cstring>

#include "random.hpp"
#include "scene.hpp"

namespace determinism {

using namespace hooke;

namespace {

std::string bits_of(double x) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &x, sizeof bits);
  return std::to_string(bits);
}

// Of every exponent from well under a step to past the range, and at times subnormal or not finite.
double any_double(tests::Random& random) {
  std::uint64_t exponent = 940 + random.below(150);
  if (random.below(8) == 0) exponent = random.below(2) == 0 ? 0 : 0x7FF;
  const std::uint64_t bits = (random.bits() & ~(std::uint64_t{0x7FF} << 52)) | exponent << 52;
  double x = 0;
  std::memcpy(&x, &bits, sizeof x);
  return x;
}

std::string calculate(World& /*world*/, int frame) {
  tests::Random random(frame);
  const auto any = [&] { return Fix128::from_raw(random.integer(1 + random.below(127))); };
  const Vec3 u{any(), any(), any()};
  const Vec3 v = random.vector(100);
  const Quat q = random.rotation();
  const Mat3 m{{random.vector(2), random.vector(2), v}};
  const double real = any_double(random);

  std::string results = "to_double=" + bits_of(u.x.to_double());
  const auto note = [&](const std::string& name, const auto& work) {
    results += " " + name + "=";
    try {
      const Vec3 value{work()};
      for (std::size_t i = 0; i < 3; ++i)
        results += value[i] == 0 ? "," : value[i].to_string() + ",";
    } catch (const std::exception& error) {
      results += error.what();
    }
  };
  note("from_double", [&] { return Fix128::from_double(real); });
  note("parse", [&] { return Fix128::parse(u.x.to_string() + "e-3/" + v.x.to_string()); });
  note("parse_accent", [&] { return Fix128::parse("1\xC3\xA9"); });
  note("sum", [&] { return u.x + Fix128::max(); });
  note("difference", [&] { return Fix128::lowest() - u.x; });
  note("product", [&] { return u.x * u.y; });
  note("quotient", [&] { return u.x / u.y; });
  note("mul_div", [&] { return mul_div(u.x, u.y, u.z); });
  note("sqrt", [&] { return sqrt(u.x); });
  note("atan2", [&] { return atan2(u.x, u.y); });
  note("sin", [&] { return sin(u.x); });
  note("cos", [&] { return cos(u.y); });
  note("from_axis_angle", [&] { return from_axis_angle(u, v.x).vector(); });
  note("dot", [&] { return dot(u, v); });
  note("cross", [&] { return cross(u, v); });
  note("length", [&] { return length(u); });
  note("normalized", [&] { return normalized(u); });
  note("rotate", [&] { return rotate(normalized(q * q), u); });
  note("inverse", [&] { return (inverse(m) * transposed(m) + u.x * m - m) * v; });
  note("coefficients", [&] {
    const SpringCoefficients c =
        combine_coefficients(static_cast<SpringModel>(frame % 4), abs(q.w), abs(v.x), abs(v.y));
    return Vec3{c.stiffness, c.damping, c.gamma};
  });
  return results;
}

World runaway() {
  World world({.substeps = 2});
  tests::Random random;
  for (int i = 0; i < 20; ++i) world.add_body({.velocity = random.vector(1)});
  world.set_body(13, {.position = {Fix128::max() - 100, 0, 0}, .velocity = {1000, 0, 0}});
  return world;
}

std::string step_or_turn_back(World& world, int /*frame*/) {
  try {
    return step_and_report(world);
  } catch (const StepError& error) {
    RigidBody body = world.body(error.site().index);
    body.velocity = -body.velocity;
    world.set_body(error.site().index, body);
    return error.what();
  }
}

}  // namespace

// Each frame puts new operands of any size through every function, errors included.
Scene numbers_scene() {
  return {"numbers", 300, [] { return World(); }, calculate};
}

// One body of twenty flies out of range. The frame is undone, and the body sent back.
Scene overflow_scene() { return {"overflow", 12, runaway, step_or_turn_back}; }

}  // namespace determinism
