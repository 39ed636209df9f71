// Bodies and springs under each method.

#include <array>

#include "exact/oscillator.hpp"
#include "laws/colouring.hpp"
#include "laws/force_law.hpp"
#include "tests/support.hpp"

namespace reference {
namespace {

constexpr std::array kImplicitMethods{Method::xpbd, Method::symmetric};
constexpr std::array kMethods{Method::xpbd, Method::symmetric, Method::explicit_forces};

template <class Real>
class EveryType : public testing::Test {};
TYPED_TEST_SUITE(EveryType, RealTypes);

// A substep rounds x and v a few times each, and backward Euler never magnifies an error.
TYPED_TEST(EveryType, OneSpringIsBackwardEuler) {
  using Real = TypeParam;
  for (const Method method : kImplicitMethods) {
    for (const int length : {0, 2}) {
      Model<Real> model = empty_model<Real>({.method = method, .gravity = {3, 0, 0}});
      model.bodies[0] = {.kind = BodyKind::kinematic, .velocity = {0.5, 0, 0}};
      model.bodies.push_back({.mass = 2, .position = {Real(length + 0.25), 0, 0}});
      model.springs.push_back(
          {.body_b = 1, .rest_length = Real(length), .stiffness = 50, .damping = 3});
      const State<Real> state = run(model, 30);
      const OscillatorState expected = backward_euler_motion(
          {2, 50, 3, length + 0.25, 0, 6, length, 0.5}, Precise(1) / 480, 240);
      const double bound = 4 * 240 * epsilon<Real>();
      EXPECT_LE(gap(state.bodies[1].position.x, expected.position), bound);
      EXPECT_LE(gap(state.bodies[1].velocity.x, expected.velocity), 5 * bound);
      EXPECT_LE(gap(state.springs[0].force,
                    length > 0 ? expected.spring_force : abs(expected.spring_force)),
                50 * bound);
    }
  }
}

TEST(Springs, RoundingStaysSmallWithRotationAndClamps) {
  // 80 substeps, each of which rounds a position near 3 four times.
  constexpr double kRoundings = 80 * 4 * 3;
  for (const Method method : kMethods) {
    const auto height = [&](auto real) {
      return run(clamped_pair<decltype(real)>({.method = method}), 10).bodies[1].position.y;
    };
    const Precise expected = height(Precise());
    EXPECT_LE(gap(height(float()), expected), kRoundings * epsilon<float>());
    EXPECT_LE(gap(height(double()), expected), kRoundings * epsilon<double>());
  }
}

/// The standard spring's largest error over 2 s, in millimetres.
double worst_error(Method method, double damping, int substeps) {
  Simulation<double> simulation(
      standard_spring<double>(damping, {.substeps = substeps, .method = method}));
  double worst = 0;
  for (int frame = 1; frame <= 120; ++frame) {
    simulation.step();
    const OscillatorState exact =
        exact_motion({.stiffness = 100, .damping = damping, .position = 0.1}, Precise(frame) / 60);
    worst = std::max(worst, gap(simulation.state().bodies[1].position.x, exact.position));
  }
  return 1000 * worst;
}

// The figures are those of other engines, and each bound is half a unit in their last place.
TEST(Springs, ErrAsBackwardAndSymplecticEulerDo) {
  EXPECT_NEAR(worst_error(Method::xpbd, 0, 1), 79.09, 0.005);
  EXPECT_NEAR(worst_error(Method::xpbd, 0, 8), 17.81, 0.005);
  EXPECT_NEAR(worst_error(Method::xpbd, 2, 1), 21.71, 0.005);
  EXPECT_NEAR(worst_error(Method::xpbd, 2, 8), 3.658, 0.0005);
  EXPECT_NEAR(worst_error(Method::xpbd, 20, 1), 2.415, 0.0005);
  EXPECT_NEAR(worst_error(Method::xpbd, 20, 8), 0.319, 0.0005);
  EXPECT_NEAR(worst_error(Method::explicit_forces, 0, 1), 10.35, 0.005);
  EXPECT_NEAR(worst_error(Method::explicit_forces, 0, 8), 1.071, 0.0005);
  EXPECT_NEAR(worst_error(Method::explicit_forces, 2, 1), 8.416, 0.0005);
  EXPECT_NEAR(worst_error(Method::explicit_forces, 2, 8), 1.028, 0.0005);
  EXPECT_NEAR(worst_error(Method::explicit_forces, 20, 1), 5.331, 0.0005);
  EXPECT_NEAR(worst_error(Method::explicit_forces, 20, 8), 0.650, 0.0005);
}

TEST(Springs, OnlySymmetricKeepsAStiffHubFromGainingEnergy) {
  const auto energy_gain = [](Method method) {
    Model<Precise> model{.settings = {.method = method}, .bodies = {{.mass = 1}}};
    for (const int speed : {1, -1, 0}) {
      model.springs.push_back({.body_b = model.bodies.size(), .stiffness = 1e6});
      model.bodies.push_back({.mass = 10, .velocity = {speed, 0, 0}});
    }
    return static_cast<double>(kinetic_energy(model, run(model, 60)) / 10);
  };
  EXPECT_NEAR(energy_gain(Method::xpbd), 26, 0.5);
  EXPECT_LT(energy_gain(Method::symmetric), 1);
}

TEST(Springs, SoftenOnAnOffCentreAnchor) {
  // The arm lies along the axis, so w = 1/m; k is divided by 1 + h² k · 2 · 0.5/0.25 = 17.
  Model<Precise> model = empty_model({.dt = 0.5, .substeps = 1});
  model.bodies.push_back({.mass = 1, .position = {3.5, 0, 0}, .inertia = Vector50{1, 0.25, 1}});
  model.springs.push_back(
      {.body_b = 1, .anchor_b = {-0.5, 0, 0}, .rest_length = 1, .stiffness = 16});
  const Precise k = Precise(16) / 17;
  EXPECT_LE(gap(run(model, 1).springs[0].force, 2 * k / (1 + k / 4)), kRounding);
}

TEST(Springs, WithNoLengthSolveTheWholeInverseMass) {
  // At arm (1, 0, 0), W = diag(1, 1 + 1/I_z, 1 + 1/I_y); and k h² = 1.
  for (const Method method : kImplicitMethods) {
    Model<Precise> model = empty_model({.dt = 1, .substeps = 1, .method = method});
    model.bodies.push_back({.mass = 1, .inertia = Vector50{1, 0.5, 0.25}});
    const Precise tiny = Precise::parse("1e-30");
    model.springs.push_back(
        {.body_b = 1, .anchor_a = {1 + tiny, tiny, tiny}, .anchor_b = {1, 0, 0}, .stiffness = 1});
    const BodyState<Precise> body = run(model, 1).bodies[1];
    EXPECT_LE(gap(body.velocity, {tiny / 2, tiny / 6, tiny / 4}), kRounding);
    EXPECT_LE(gap(body.angular_velocity, {0, -tiny / 2, tiny * 2 / 3}), kRounding);
  }
}

TEST(Springs, DoNothingWithoutADirectionOrAMovableEnd) {
  for (const Method method : kMethods) {
    Model<Precise> model = empty_model({.method = method});
    model.bodies.push_back({.mass = 1});
    model.bodies.push_back({.kind = BodyKind::kinematic, .position = {1, 0, 0}});
    model.springs.push_back({.body_b = 1,
                             .rest_length = 1,
                             .stiffness = 9,
                             .clamp_b = Vector50{0, 1, 0},
                             .clamp_torque = 1});
    model.springs.push_back({.body_b = 2, .stiffness = 9});
    const State<Precise> state = run(model, 2);
    EXPECT_EQ(state.bodies[1].position, Vector50{});
    EXPECT_EQ(state.springs[0].force, 0);
    EXPECT_EQ(state.springs[1].force, 0);
  }
}

TEST(Springs, BreakAtTheEndOfTheSubstepThatOverloadsThem) {
  for (const Method method : kMethods) {
    for (const int speed : {1, -1}) {
      // The body is so heavy that ||d| − L| = t, and k t passes 3.5 N in the fourth substep.
      Model<Precise> model = empty_model({.dt = 0.5, .substeps = 4, .method = method});
      model.bodies.push_back({.mass = 1e9, .position = {2, 0, 0}, .velocity = {speed, 0, 0}});
      model.springs.push_back(
          {.body_b = 1, .rest_length = 2, .stiffness = 8, .damping = 100, .break_force = 3.5});
      const State<Precise> breaking = run(model, 1);
      EXPECT_TRUE(breaking.springs[0].broken);
      EXPECT_EQ(breaking.springs[0].break_time, 0.5);
      EXPECT_EQ(breaking.events, (std::vector{0, 0, 0, 1}));
      EXPECT_GT(speed * breaking.springs[0].force, 100);
      const State<Precise> after = run(model, 2);
      EXPECT_EQ(after.springs[0].force, 0);
      EXPECT_EQ(after.bodies[1].velocity, breaking.bodies[1].velocity);
    }
  }
}

TEST(Colouring, GivesEachTheLowestFreeColour) {
  Colouring colouring(4);
  for (const auto& bodies :
       std::vector<std::vector<std::size_t>>{{0, 1}, {1, 2}, {2, 3}, {1}, {}, {0}}) {
    colouring.add(bodies);
  }
  EXPECT_EQ(colouring.order(), (std::vector<std::size_t>{0, 2, 4, 1, 5, 3}));
}

TEST(Bodies, TakeKicksBeforeTheirSubstepAndDampingAfterTheFrame) {
  Model<Precise> model = empty_model({.dt = 1, .substeps = 4, .damping_factor = 0.5});
  model.bodies.push_back({.mass = 2,
                          .inertia = Vector50{4, 4, 4},
                          .damping_factor = 0.5,
                          .angular_damping_factor = 0.25});
  model.bodies.push_back({.kind = BodyKind::kinematic, .velocity = {1, 0, 0}});
  model.kicks.push_back({.body = 1, .substep = 4, .impulse = {9, 9, 9}});
  model.kicks.push_back({.body = 1, .substep = 3, .impulse = {0, 8, 0}, .anchor = {1, 0, 0}});
  model.kicks.push_back({.body = 2, .impulse = {9, 9, 9}});
  const State<Precise> state = run(model, 1);
  EXPECT_EQ(state.bodies[1].position, (Vector50{0, 1, 0}));
  EXPECT_EQ(state.bodies[1].velocity, (Vector50{0, 1, 0}));
  EXPECT_LE(gap(state.bodies[1].angular_velocity, {0, 0, 0.25}), kRounding);
  EXPECT_LE(gap(state.bodies[1].orientation.vec.z, sin(atan(Precise(0.25)))), kRounding);
  EXPECT_EQ(state.bodies[2].velocity, (Vector50{1, 0, 0}));
}

TEST(Bodies, NeverGainEnergyFromTheGyroscopicTerm) {
  const Model<Precise> model{
      .settings = {.substeps = 1},
      .bodies = {{.mass = 1, .angular_velocity = {1, 90, 2}, .inertia = Vector50{1, 2, 3}}}};
  Simulation<Precise> simulation(model);
  for (int frame = 0; frame < 30; ++frame) {
    const Precise energy = kinetic_energy(model, simulation.state());
    simulation.step();
    EXPECT_LT(kinetic_energy(model, simulation.state()), energy);
  }
}

TEST(ForceLaw, IsMinusTheGradientOfTheEnergy) {
  Model<Precise> model = clamped_pair();
  model.springs.push_back(
      {.body_b = 1, .anchor_a = {1, 0, 0}, .anchor_b = {0, 0, 1}, .stiffness = 3});
  const Loads<Precise> loads = internal_loads(model);
  for (std::size_t body = 0; body < 2; ++body) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto shifted = [&](const Precise& s) {
        Model<Precise> moved = model;
        moved.bodies[body].position[axis] += s;
        return potential_energy(moved);
      };
      const auto rotated = [&](const Precise& s) {
        Model<Precise> moved = model;
        moved.bodies[body].orientation =
            turned(model.bodies[body].orientation, s * Vector50::unit(axis));
        return potential_energy(moved);
      };
      EXPECT_LE(gap(loads.bodies[body].force[axis], -derivative(shifted, 0)), kDerivativeError);
      EXPECT_LE(gap(loads.bodies[body].torque[axis], -derivative(rotated, 0)), kDerivativeError);
    }
  }
}

double net_torque(const Model<Precise>& model) {
  const Loads<Precise> loads = internal_loads(model);
  Vector50 sum;
  for (std::size_t i = 0; i < model.bodies.size(); ++i) {
    sum += loads.bodies[i].torque + cross(model.bodies[i].position, loads.bodies[i].force);
  }
  return gap(sum, {});
}

TEST(ForceLaw, CreatesAngularMomentumOnlyByATangentFactorOrAnIsotropicDamper) {
  Model<Precise> model = clamped_pair();
  Spring<Precise>& spring = model.springs[0];
  spring.damping = spring.clamp_damping = spring.clamp_angular_damping = 2;
  EXPECT_LE(net_torque(model), kRounding);
  spring.isotropic_damper = true;
  EXPECT_GT(net_torque(model), 0.1);
  spring.isotropic_damper = false;
  spring.clamp_force = 15;
  EXPECT_GT(net_torque(model), 0.1);
}

TEST(ForceLaw, TakesATurningKinematicBodyAsMoving) {
  // Body 0's own point at the far anchor moves at ω × d = (0, 6, 0).
  Model<Precise> model{
      .bodies = {{.kind = BodyKind::kinematic, .angular_velocity = {0, 0, 3}},
                 {.mass = 1, .position = {2, 0, 0}, .inertia = Vector50{1, 1, 1}}}};
  model.springs.push_back({.body_b = 1,
                           .rest_length = 2,
                           .clamp_a = Vector50{1, 0, 0},
                           .clamp_damping = 5,
                           .clamp_angular_damping = 7});
  const Wrench<Precise> load = internal_loads(model).bodies[1];
  EXPECT_EQ(load.force, (Vector50{0, 30, 0}));
  EXPECT_EQ(load.torque, (Vector50{0, 0, 21}));
}

TEST(Clamps, TakeTheStepOfTheirFormula) {
  // A point at distance 2 has tr W = 2 w/ℓ² = 1/2, so p = −C/3; P C is (0, 1, 0).
  Model<Precise> model = empty_model({.dt = 1, .substeps = 1});
  model.bodies.push_back({.mass = 1, .position = {2, 0, 0}});
  model.springs.push_back(
      {.body_b = 1, .rest_length = 2, .clamp_a = Vector50{0, 1, 0}, .clamp_torque = 1});
  EXPECT_LE(gap(run(model, 1).bodies[1].velocity, {0, Precise(1) / 6, 0}), kRounding);
}

TEST(Clamps, StayBoundedAndKeepMomentumHoweverStiff) {
  for (const Method method : kImplicitMethods) {
    Model<Precise> model = clamped_pair({.method = method});
    Spring<Precise>& spring = model.springs[0];
    spring.clamp_torque = spring.damping = spring.clamp_damping = spring.clamp_angular_damping =
        1e9;
    spring.isotropic_damper = true;
    const State<Precise> start = run(model, 0);
    const State<Precise> end = run(model, 20);
    EXPECT_LE(gap(momentum(model, end), momentum(model, start)), 1e3 * kRounding);
    EXPECT_LT(kinetic_energy(model, end), kinetic_energy(model, start) + potential_energy(model));
  }
}

}  // namespace
}  // namespace reference
