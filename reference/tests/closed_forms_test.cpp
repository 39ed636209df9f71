// Each closed form is put back into the equation that it claims to solve.

#include <stdexcept>
#include <utility>
#include <vector>

#include "exact/chain.hpp"
#include "exact/free_rotation.hpp"
#include "exact/oscillator.hpp"
#include "exact/pendulum.hpp"
#include "tests/support.hpp"

namespace reference {
namespace {

Oscillator loaded(const Precise& stiffness, const Precise& damping) {
  return {.mass = 2,
          .stiffness = stiffness,
          .damping = damping,
          .position = 0.75,
          .velocity = -1.5,
          .force = 3,
          .anchor = 0.25,
          .anchor_velocity = 0.5};
}

/// With m = 2 and k = 50, c = 20 is critical.
std::vector<Oscillator> every_regime() {
  const Precise hair = Precise::parse("1e-30");
  return {loaded(50, 0),
          loaded(50, 3),
          loaded(50, 20),
          loaded(50, 20 - hair),
          loaded(50, 20 + hair),
          loaded(50, 90),
          loaded(0, 0),
          loaded(0, 4),
          loaded(hair, 0),
          loaded(0, hair),
          loaded(hair * hair * hair, 4),
          loaded(1e12, 0),
          loaded(1e12, 1e3),
          loaded(50, 1e9),
          loaded(1e12, 1e9)};
}

Precise spring_force(const Oscillator& o, const OscillatorState& state, const Precise& time) {
  return o.stiffness * (state.position - o.anchor - o.anchor_velocity * time) +
         o.damping * (state.velocity - o.anchor_velocity);
}

/// At least the size of the fastest root.
Precise pace(const Oscillator& o) { return 1 + sqrt(o.stiffness / o.mass) + o.damping / o.mass; }

TEST(Oscillator, StartsAsGiven) {
  for (const Oscillator& o : every_regime()) {
    for (const OscillatorState& start : {exact_motion(o, 0), backward_euler_motion(o, 0.5, 0)}) {
      EXPECT_EQ(start.position, o.position);
      EXPECT_EQ(start.velocity, o.velocity);
    }
  }
}

TEST(Oscillator, SolvesItsDifferentialEquation) {
  for (const Oscillator& o : every_regime()) {
    SCOPED_TRACE(testing::Message() << "k " << o.stiffness << ", c " << o.damping);
    const Precise rate = pace(o);
    const auto position = [&](const Precise& t) { return exact_motion(o, t).position; };
    const auto velocity = [&](const Precise& t) { return exact_motion(o, t).velocity; };
    for (const Precise& t : {Precise(1 / rate), Precise(0.75)}) {
      const OscillatorState state = exact_motion(o, t);
      // Rounding t itself costs another factor of t × rate.
      const auto bound = static_cast<double>(kDerivativeError * rate * (1 + t * rate));
      EXPECT_LE(gap(derivative(position, t, 1 / rate), state.velocity), bound);
      EXPECT_LE(gap(derivative(velocity, t, 1 / rate), (o.force - state.spring_force) / o.mass),
                bound * rate);
      EXPECT_LE(gap(state.spring_force, spring_force(o, state, t)), kRounding * rate * rate);
    }
  }
}

// Differences cannot see beyond 33 digits. The Taylor series that the equation generates can.
TEST(Oscillator, MatchesItsTaylorSeriesToAllDigits) {
  for (const Oscillator& o : every_regime()) {
    const Precise t = 1 / pace(o);
    Precise before = o.position - o.anchor;
    Precise term = (o.velocity - o.anchor_velocity) * t;
    Precise sum = o.position + o.velocity * t;
    for (int n = 2; n < 60; ++n) {
      const Precise pull = (n == 2 ? o.force : 0) - o.stiffness * before;
      before = term;
      term = (pull * t - o.damping * (n - 1) * term) * t / (o.mass * n * (n - 1));
      sum += term;
    }
    EXPECT_LE(gap(exact_motion(o, t).position, sum), kRounding) << o.stiffness << ' ' << o.damping;
  }
}

// With the series for short times, this carries all the digits to long ones.
TEST(Oscillator, RestartsWithoutChange) {
  for (const Oscillator& o : every_regime()) {
    const OscillatorState half = exact_motion(o, 1);
    Oscillator rest = o;
    rest.position = half.position;
    rest.velocity = half.velocity;
    rest.anchor += o.anchor_velocity;
    EXPECT_LE(gap(exact_motion(rest, 1).position, exact_motion(o, 2).position), kRounding);
  }
}

TEST(Oscillator, BackwardEulerSolvesItsRecurrence) {
  const Precise h = Precise(1) / 480;
  for (const Oscillator& o : every_regime()) {
    for (const int n : {1, 2, 960}) {
      const OscillatorState before = backward_euler_motion(o, h, n - 1);
      const OscillatorState after = backward_euler_motion(o, h, n);
      const Precise bound = kRounding * square(pace(o));
      EXPECT_LE(gap(after.position, before.position + h * after.velocity), kRounding);
      EXPECT_LE(gap(after.velocity, before.velocity + h * (o.force - after.spring_force) / o.mass),
                bound);
      EXPECT_LE(gap(after.spring_force, spring_force(o, after, n * h)), bound);
    }
  }
}

TEST(Pendulum, SolvesItsDifferentialEquation) {
  for (const double amplitude : {0.0, 0.01, -1.0, 3.0}) {
    const Pendulum pendulum{.length = 2, .gravity = 10, .amplitude = amplitude};
    const auto angle = [&](const Precise& t) { return angle_at(pendulum, t); };
    EXPECT_LE(gap(angle(0), amplitude), kRounding);
    for (const double t : {0.0, 0.3, 7.0}) {
      // θ'' θ' integrates to ½ θ'² = (g/L) (cos θ − cos θ₀); but a constant solves that too, so
      // θ'' is checked as well, by a second difference that keeps 24 digits.
      EXPECT_LE(gap(square(derivative(angle, t)) / 2, 5 * (cos(angle(t)) - cos(angle(0)))),
                kDerivativeError);
      const Precise step = Precise::parse("1e-12");
      const Precise curvature = (angle(t + step) - 2 * angle(t) + angle(t - step)) / square(step);
      EXPECT_LE(gap(curvature, -5 * sin(angle(t))), 1e-22);
    }
  }
}

TEST(Pendulum, HasGausssPeriod) {
  const Pendulum pendulum{.length = 2, .gravity = 8, .amplitude = 2};
  Precise arithmetic = 1;
  Precise geometric = cos(Precise(1));
  for (int i = 0; i < 10; ++i) {
    geometric = sqrt(std::exchange(arithmetic, (arithmetic + geometric) / 2) * geometric);
  }
  EXPECT_LE(gap(period(pendulum), pi() / arithmetic), kRounding);
  EXPECT_LE(gap(angle_at(pendulum, period(pendulum) / 4), 0), kRounding);
  EXPECT_LE(gap(angle_at(pendulum, period(pendulum) / 2), -2), kRounding);
}

TEST(Chain, ModesSolveTheEquationsOfMotion) {
  for (const int masses : {1, 2, 7}) {
    const Chain chain{.masses = masses, .mass = 2, .stiffness = 5};
    Precise slower = 0;
    for (int index = 1; index <= masses; ++index) {
      const NormalMode mode = normal_mode(chain, index);
      ASSERT_EQ(mode.shape.size(), masses);
      EXPECT_GT(mode.shape[0], 0);
      EXPECT_GT(mode.angular_frequency, std::exchange(slower, mode.angular_frequency));
      for (int i = 0; i < masses; ++i) {
        const Precise inner = mode.shape[i] - (i == 0 ? 0 : mode.shape[i - 1]);
        const Precise outer = mode.shape[std::min(i + 1, masses - 1)] - mode.shape[i];
        EXPECT_LE(gap(5 * (outer - inner), -2 * square(mode.angular_frequency) * mode.shape[i]),
                  kRounding);
      }
    }
  }
}

TEST(FreeRotation, SolvesEulersEquations) {
  const std::vector<Vector50> inertias{{1, 2, 3}, {3, 2, 1}, {2, 1, 3}, {2, 3, 1},
                                       {2, 2, 3}, {1, 2, 2}, {2, 2, 2}, {3, 4, 6}};
  // The last is on the separatrix of the last inertia.
  const std::vector<Vector50> spins{{1, 0.5, 0.25}, {-0.25, 1, -2}, {0.015625, 2, 0},
                                    {0, 2, 0},      {0, 0, 0},      {-2, 1, 1}};
  for (const Vector50& inertia : inertias) {
    for (const Vector50& spin : spins) {
      const auto omega = [&](const Precise& t) { return angular_velocity_at({inertia, spin}, t); };
      EXPECT_LE(gap(omega(0), spin), kRounding);
      for (const double t : {0.25, 5.0}) {
        EXPECT_LE(
            gap(scale(inertia, derivative(omega, t)), cross(scale(inertia, omega(t)), omega(t))),
            kDerivativeError);
      }
    }
  }
}

TEST(ClosedForms, RefuseWhatIsOutOfRange) {
  EXPECT_THROW(exact_motion({.mass = 0}, 1), std::invalid_argument);
  EXPECT_THROW(exact_motion({.stiffness = -1}, 1), std::invalid_argument);
  EXPECT_THROW(exact_motion({}, -1), std::invalid_argument);
  EXPECT_THROW(backward_euler_motion({}, 0, 1), std::invalid_argument);
  EXPECT_THROW(period({.amplitude = 4}), std::invalid_argument);
  EXPECT_THROW(normal_mode({.masses = 2}, 3), std::invalid_argument);
  EXPECT_THROW(angular_velocity_at({.inertia = {1, 0, 1}}, 1), std::invalid_argument);
}

}  // namespace
}  // namespace reference
