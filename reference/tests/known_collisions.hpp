#pragma once

// Collisions whose motion is known in closed form.

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "exact/solution.hpp"
#include "model/conversion.hpp"
#include "tests/collisions.hpp"

namespace reference::collisions {

/// One coordinate of a motion, and its rate.
struct Course {
  double place = 0;
  double rate = 0;
};

struct Known {
  Model<double> model;
  int frames = 60;
  std::function<Course(double)> truth;
  std::function<Course(const State<double>&)> seen = [](const State<double>& state) {
    return Course{state.bodies.back().position.x, state.bodies.back().velocity.x};
  };
};

/// How `exact` did on one.
struct Showing {
  double error = 0;     ///< the largest of position
  double estimate = 0;  ///< the last
  double worst_share =
      0;  ///< the largest error, of position or velocity, over its frame's estimate
  std::vector<Remark> remarks;
  std::int64_t work = 0;

  Showing(const Known& known, Accuracy accuracy) {
    accuracy.frames = known.frames;
    ExactSolution solution(Conversion<Precise, double>::of(known.model), accuracy);
    for (int frame = 1; frame <= known.frames; ++frame) {
      solution.step();
      const Course truth = known.truth(frame * known.model.settings.dt);
      const Course seen = known.seen(Conversion<double, Precise>::of(solution.state()));
      error = std::max(error, std::abs(seen.place - truth.place));
      worst_share =
          std::max({worst_share, std::abs(seen.place - truth.place) / solution.error().position,
                    std::abs(seen.rate - truth.rate) / solution.error().velocity});
    }
    estimate = solution.error().position;
    remarks = solution.remarks();
    work = solution.work();
  }
};

/// From `speed`, at `first` m/s² until `change`, and at `later` after it.
inline Course two_phases(double t, double speed, double first, double change, double later) {
  const double a = std::min(t, change);
  const double b = t - a;
  return {speed * t + first * a * (a / 2 + b) + later * b * b / 2, speed + first * a + later * b};
}

/// A box sent up a slope of that angle: it stops, and stays or slides back.
inline Known slope(double angle, double friction, double speed) {
  Known known{on_a_floor<double>(friction)};
  const double pull = 10 * std::sin(angle);
  const double grip = 10 * friction * std::cos(angle);
  known.model.settings.gravity = {-pull, -10 * std::cos(angle), 0};
  known.model.bodies.push_back(box<double>(2, {1, 0.25, 0.5}, {0, 0.125, 0}));
  known.model.bodies[1].velocity.x = speed;
  known.truth = [=](double t) {
    return two_phases(t, speed, -pull - grip, speed / (pull + grip), std::min(grip - pull, 0.0));
  };
  return known;
}

/// A ball thrown sliding rolls at 5/7 of its speed.
inline Known thrown_ball(double friction, double speed) {
  Known known{on_a_floor<double>(friction)};
  known.model.bodies.push_back(ball<double>(1, 0.25, {0, 0.25, 0}));
  known.model.bodies[1].velocity.x = speed;
  known.truth = [=](double t) {
    return two_phases(t, speed, -10 * friction, speed / (35 * friction), 0);
  };
  return known;
}

/// Its bounces end at (1 + e)/(1 − e) times its first fall.
inline Known bounces(double height, double restitution) {
  Known known{on_a_floor<double>(0, restitution), 120};
  known.model.bodies.push_back(ball<double>(1, 0.25, {0, 0.25 + height, 0}));
  known.truth = [=](double t) {
    double speed = std::sqrt(20 * height);
    for (t += speed / 10; t > speed / 5 && speed > 1e-15; speed *= restitution) t -= speed / 5;
    return speed > 1e-15 ? Course{(speed - 5 * t) * t, speed - 10 * t} : Course{};
  };
  known.seen = [](const State<double>& state) {
    return Course{state.bodies[1].position.y - 0.25, state.bodies[1].velocity.y};
  };
  return known;
}

/// A ball of 1 kg strikes one at rest, with that offset between their centres.
inline Known two_balls(double mass, double restitution, double speed, double offset) {
  Known known{on_a_floor<double>(0)};
  known.model.colliders.clear();
  known.model.settings.gravity = {};
  known.model.bodies.push_back(ball<double>(1, 0.25, {-1, offset, 0}));
  known.model.bodies.push_back(ball<double>(mass, 0.25, {}));
  known.model.bodies[1].velocity.x = speed;
  known.model.bodies[1].restitution = restitution;
  const double along = std::sqrt(0.25 - offset * offset);
  const double gain = (1 + restitution) / (1 + mass) * speed * square(2 * along);
  known.truth = [=](double t) {
    const double since = t - (1 - along) / speed;
    return since > 0 ? Course{gain * since, gain} : Course{};
  };
  return known;
}

/// θ″ = acceleration(θ), by the classical Runge–Kutta method.
inline Course swung(Course from, double h, const auto& acceleration) {
  const double a = acceleration(from.place);
  const double b = acceleration(from.place + h / 2 * from.rate);
  const double c = acceleration(from.place + h / 2 * from.rate + h * h / 4 * a);
  const double d = acceleration(from.place + h * from.rate + h * h / 2 * b);
  return {from.place + h * from.rate + h * h / 6 * (a + b + c),
          from.rate + h / 6 * (a + 2 * b + 2 * c + d)};
}

/// Housner's block, 1 m high, let go at `tilt`. Each impact keeps 1 − 1.5 sin² α of its spin.
inline Known rocking_block(double width, double tilt) {
  Known known{on_a_floor<double>(2)};
  const double alpha = std::atan(width);
  const double radius = std::hypot(width, 1) / 2;
  known.model.bodies.push_back(box<double>(
      1, {width, 1, 1}, {radius * std::sin(alpha - tilt), radius * std::cos(alpha - tilt), 0}));
  known.model.bodies[1].orientation = {std::cos(tilt / 2), {0, 0, std::sin(tilt / 2)}};
  known.truth = [=](double t) {
    const auto pull = [=](double lean) { return -7.5 / radius * std::sin(alpha - lean); };
    Course lean{tilt, 0};
    double side = 1;
    while (t > 0) {
      double h = std::min(t, 1e-3);
      const bool lands = swung(lean, h, pull).place < 0;
      for (int i = 0; lands && i < 8; ++i)
        h -= swung(lean, h, pull).place / swung(lean, h, pull).rate;
      lean = swung(lean, h, pull);
      t -= h;
      if (!lands) continue;
      lean = {0, -lean.rate * (1 - 1.5 * square(std::sin(alpha)))};
      side = -side;
    }
    return Course{std::sin(side * lean.place / 2), side * lean.rate};
  };
  known.seen = [](const State<double>& state) {
    return Course{state.bodies[1].orientation.vec.z, state.bodies[1].angular_velocity.z};
  };
  return known;
}

/// A ladder of 2 m, between a smooth wall and floor. It leaves the wall at 2/3 of its top's height,
/// and its centre then keeps its speed from the wall.
inline Known sliding_ladder(double tilt) {
  Known known{on_a_floor<double>(0), 36};
  known.model.colliders.push_back({.normal = {1, 0, 0}});
  known.model.bodies.push_back({.mass = 1,
                                .position = {0.125 + std::sin(tilt), 0.125 + std::cos(tilt), 0},
                                .orientation = {std::cos(tilt / 2), {0, 0, std::sin(tilt / 2)}},
                                .inertia = Vector<double>{1.0 / 3, 0.01, 1.0 / 3},
                                .capsule = Capsule<double>{0.125, 2}});
  known.truth = [=](double t) {
    const auto pull = [](double lean) { return 7.5 * std::sin(lean); };
    const double last = std::acos(2 * std::cos(tilt) / 3);
    Course lean{tilt, 0};
    for (bool leaves = false; t > 0 && !leaves;) {
      double h = std::min(t, 1e-3);
      leaves = swung(lean, h, pull).place > last;
      for (int i = 0; leaves && i < 8; ++i)
        h -= (swung(lean, h, pull).place - last) / swung(lean, h, pull).rate;
      lean = swung(lean, h, pull);
      t -= h;
    }
    const double speed = std::cos(lean.place) * lean.rate;
    return Course{0.125 + std::sin(lean.place) + speed * t, speed};
  };
  return known;
}

/// A box on a spring of ω rad/s, let go at `stretch`. Each half swing is 2 μ g/ω² shorter.
inline Known rubbing_spring(double omega, double friction, double stretch) {
  Known known{on_a_floor<double>(friction)};
  known.model.bodies.push_back(box<double>(1, {1, 0.25, 0.5}, {stretch, 0.125, 0}));
  known.model.springs.push_back(
      {.body_b = 1, .anchor_a = {0, 0.125, 0}, .stiffness = omega * omega});
  known.truth = [=](double t) {
    const double band = 10 * friction / (omega * omega);
    double from = stretch;
    for (; std::abs(from) > band; t -= std::numbers::pi / omega) {
      const double middle = std::copysign(band, from);
      if (t < std::numbers::pi / omega)
        return Course{middle + (from - middle) * std::cos(omega * t),
                      (middle - from) * omega * std::sin(omega * t)};
      from = 2 * middle - from;
    }
    return Course{from, 0};
  };
  return known;
}

}  // namespace reference::collisions
