#include <gmock/gmock.h>

#include <complex>
#include <numeric>

#include "exact/pendulum.hpp"
#include "model/conversion.hpp"
#include "tests/mechanisms.hpp"

namespace reference::mechanisms {
namespace {

/// The state after some frames in another arithmetic.
template <class Real>
State<Precise> run_in(const Model<Precise>& model, int frames) {
  return Conversion<Precise, Real>::of(run(Conversion<Real, Precise>::of(model), frames));
}

TEST(Radau, MultipliesASpringsStateByItsStabilityFunction) {
  // The Padé approximants of degrees (s − 1, s), at z = i ω h = 2i, in lowest terms.
  const std::vector<std::array<int, 3>> factors{{1, 2, 5}, {-5, 14, 17}, {-30, 66, 73}};
  for (int stages = 1; stages <= 3; ++stages) {
    const auto [real, imaginary, divisor] = factors[stages - 1];
    const auto model = standard_spring<Precise>(
        0, {.dt = Precise(1) / 5, .substeps = 1, .method = Method::radau, .stages = stages});
    const State<Precise> state = run(model, 1);
    EXPECT_LT(gap(state.bodies[1].position.x, Precise(real) / divisor / 10), kRounding) << stages;
    EXPECT_LT(gap(state.bodies[1].velocity.x, -Precise(imaginary) / divisor), kRounding) << stages;
    EXPECT_LT(gap(state.springs[0].force, 100 * abs(state.bodies[1].position.x)), 100 * kRounding);
  }
}

TEST(Radau, SwingsAPendulumOnItsRodWithTheTensionOfItsState) {
  const State<Precise> state = run(level_pendulum(Precise(1) / 50), 50);
  const BodyState<Precise>& bob = state.bodies[1];
  const Precise angle = angle_at({.gravity = kGravity, .amplitude = pi() / 2}, 1);
  // (ω h)⁵ ω t/7200, as on a spring, at the rate of the swing's third harmonic: 8 rad/s.
  EXPECT_LT(gap(bob.position, {sin(angle), -cos(angle), 0}), 1.2e-7);
  EXPECT_LT(gap(norm(bob.position), 1), kRounding);
  EXPECT_LT(gap(dot(bob.position, bob.velocity), 0), kRounding);
  EXPECT_LT(
      gap(state.row_forces[0][0], -1.5 * (squared_norm(bob.velocity) - kGravity * bob.position.y)),
      100 * kRounding);
}

TEST(Radau, HasOrdersOneThreeAndFiveOnEveryKindOfJoint) {
  for (int stages = 1; stages <= 3; ++stages) {
    const auto with = [&](int substeps) {
      Model<Precise> model = menagerie(0.25, stages == 1 ? 4 * substeps : substeps);
      model.settings.stages = stages;
      return run_in<double>(model, 1);
    };
    const State<Precise> middle = with(16);
    // The next term of the series is about ω h = 0.1 of the first.
    EXPECT_NEAR(std::log2(pose_gap(with(8), middle) / pose_gap(middle, with(32))), 2 * stages - 1,
                0.2);
  }
}

TEST(Radau, GivesOneResultInEveryArithmeticAndInAnyOrderOfJoints) {
  Model<Precise> model = menagerie(0.03125, 2);
  const State<Precise> twin = run(model, 2);
  // Four substeps on lengths of 3 m, with levers of a tenth of that.
  EXPECT_LT(pose_gap(twin, run_in<double>(model, 2)), 120 * epsilon<double>());
  EXPECT_LT(pose_gap(twin, run_in<float>(model, 2)), 120 * epsilon<float>());
  std::ranges::reverse(model.joints);
  State<Precise> reversed = run(model, 2);
  std::ranges::reverse(reversed.joints);
  EXPECT_LT(pose_gap(twin, reversed), kRounding);
  EXPECT_LT(force_gap(twin, reversed), 1e4 * kRounding);
}

TEST(Radau, TakesRedundantHingesThroughSingularPosesInAnyPlane) {
  const Quaternion<Precise> tilt = normalised(Quaternion<Precise>{3, {1, -2, 0.5}});
  const State<Precise> early = run(double_four_bar(0.125), 8);
  const State<Precise> tilted = run(double_four_bar(0.125, tilt), 8);
  EXPECT_LT(early.bodies[1].position.y, 0);
  EXPECT_LT(gap(rotate(tilt, early.bodies[1].position), tilted.bodies[1].position),
            100 * kRounding);
}

TEST(Radau, SharesALoadAmongRedundantRowsByLeastSquares) {
  // Three legs in a line, at −1, 0 and 2, with w = 2, 1 and 5: w λ is linear along it.
  Model<Precise> model = under_gravity(0.125);
  model.bodies.push_back({.mass = 1, .inertia = Vector50{1, 1, 1}});
  for (const int x : {-1, 0, 2})
    add_row(model, 0, 1, {.anchor_b = {x, 0, 0}, .axis = {0, 1, 0}, .drive = {.min_force = 0}});
  const std::array shares{Precise(6) / 22, Precise(13) / 22, Precise(3) / 22};
  const auto check = [&](const State<Precise>& state, double rounding) {
    for (std::size_t i = 0; i < 3; ++i)
      EXPECT_LT(gap(state.row_forces[i][0], shares[i] * kGravity), rounding);
  };
  check(run(model, 2), 100 * kRounding);
  check(run_in<double>(model, 2), 1000 * epsilon<double>());
}

TEST(Radau, KeepsAChainClosedAndItsEnergyAtAMassRatioOf1e5) {
  const Model<Precise> model = level_chain(10, Precise(1) / 60, 1e5);
  const State<Precise> state = run_in<double>(model, 60);
  EXPECT_LT(gap(energy_of(model, state) / kinetic_energy(model, state), 0), 1e-5);
  for (std::size_t i = 1; i < 10; ++i) {
    const auto end = [&](std::size_t body, double x) {
      return state.bodies[body].position + rotate(state.bodies[body].orientation, {x, 0, 0});
    };
    EXPECT_LT(gap(end(i, 0.125), end(i + 1, -0.125)), 1e-14);
  }
}

TEST(Radau, BouncesInOneStageAtTheSpeedOfTheSubstepsStart) {
  Simulation<Precise> simulation(dropped_ball(0.125, 0.5));
  for (int frame = 0; frame < 4; ++frame) simulation.step();
  const State<Precise> state = simulation.state();
  EXPECT_LT(gap(state.bodies[1].position.y, 0), kRounding);
  EXPECT_LT(gap(state.bodies[1].velocity.y, kGravity * 0.375 / 2), kRounding);
  EXPECT_EQ(state.row_forces[0][0], 0);
  EXPECT_EQ(state.events, std::vector{1});
  for (int frame = 0; frame < 16; ++frame) simulation.step();
  EXPECT_LT(gap(simulation.state().row_forces[0][0], kGravity), 100 * kRounding);
}

TEST(Radau, DoesNotBounceWhereThatWouldMakeEnergy) {
  Model<Precise> model = weightless(0.125);
  model.bodies.push_back({.mass = 1, .velocity = {-1, 0, 0}});
  add_row(model, 0, 1, {.axis = {1, 0, 0}, .drive = {.min_force = 0}, .restitution = 1});
  EXPECT_LT(gap(run(model, 1).bodies[1].velocity, {1, 0, 0}), kRounding);
  // Newton's law would send it up this wedge at 10 m/s.
  add_row(model, 0, 1, {.axis = {-10, 1, 0}, .drive = {.min_force = 0}});
  EXPECT_LT(gap(run(model, 1).bodies[1].velocity, {}), kRounding);
}

TEST(Radau, SlidesAgainstFrictionToAStopAndIsDrivenOffItAgain) {
  Model<Precise> model = weightless(0.125);
  model.bodies.push_back({.mass = 2, .velocity = {1, 0, 0}, .inertia = Vector50{1, 1, 1}});
  join(model, JointKind::slider, 0, 1, {}, {1, 0, 0}).friction = 4;
  EXPECT_LT(gap(run(model, 2).joints[0].torque, -4), kRounding);
  const State<Precise> stopped = run(model, 6);
  EXPECT_LT(gap(stopped.joints[0].offset, 0.25), kRounding);
  EXPECT_LT(gap(stopped.joints[0].torque, 0), kRounding);

  // At rest, both the friction and the drive hold, and they contradict each other.
  model.bodies[1].velocity = {};
  model.curves = {{.frequency = 0.25, .phase = -pi() / 2, .offset = 1}};
  model.joints[0].drive = {.target = 3};
  model.joints[0].curve = 0;
  const State<Precise> driven = run(model, 8);
  EXPECT_LT(gap(driven.joints[0].offset, 3), kRounding);
  EXPECT_THAT(run(model, 1).halvings, testing::ElementsAre(0));
}

TEST(Radau, KeepsItsOrderWhileFrictionAndAStopShareALoad) {
  Model<Precise> model = level_chain(1, 0.03125);
  const State<Precise> fixed = run(model, 8);
  model.bodies.push_back({.mass = 1, .inertia = Vector50{1, 1, 1}});
  model.joints[0].body_a = 2;
  Joint<Precise>& slider = join(model, JointKind::slider, 0, 2, {}, {0, 1, 0});
  slider.min = 0;
  slider.friction = 1;
  EXPECT_LT(gap(run(model, 8).bodies[1].position, fixed.bodies[1].position), kRounding);
}

TEST(Radau, HalvesFastSpinAndCountsItsTurnsAcrossAContinuation) {
  Model<Precise> model = weightless(0.5);
  model.bodies.push_back({.mass = 1, .angular_velocity = {0, 0, 7}, .inertia = Vector50{1, 1, 1}});
  join(model, JointKind::hinge, 0, 1, {});
  const State<Precise> whole = run(model, 4);
  EXPECT_THAT(whole.halvings, testing::ElementsAre(3));
  EXPECT_LT(gap(whole.joints[0].counted_angle, 14), 1e-5);  // (ω h/2)⁶ ω t/7200, and far less
  Simulation<Precise> resumed(model);
  resumed.continue_from(run(model, 3));
  resumed.step();
  EXPECT_LT(gap(resumed.state().joints[0].counted_angle, whole.joints[0].counted_angle),
            10 * kRounding);
}

TEST(Radau, ClosesAnOpenJointWithNoSpeedAndNamesAContradiction) {
  Model<Precise> model = weightless(0.125);
  model.bodies.push_back({.mass = 1, .position = {0, 3, 0}, .inertia = Vector50{1, 1, 1}});
  add_row(model, 0, 1, {.kind = RowKind::distance, .drive = {.target = 1}});
  add_row(model, 0, 1, {.kind = RowKind::angular, .axis = {1, 0, 0}, .drive = {.target = 10}});
  const State<Precise> closed = run(model, 1);
  EXPECT_LT(gap(closed.bodies[1].position, {0, 1, 0}), kRounding);
  EXPECT_LT(gap(closed.row_angles[1][0], 10), 10 * kRounding);
  EXPECT_LT(gap(closed.bodies[1].angular_velocity, {}), kRounding);

  add_row(model, 0, 1, {.axis = {0, 1, 0}, .drive = {.target = 2}});
  Simulation<double> simulation(Conversion<double, Precise>::of(model));
  EXPECT_THAT([&] { simulation.step(); }, testing::ThrowsMessage<NoConvergence>(
                                              testing::ContainsRegex("row 0 of row joint [02]")));
  EXPECT_EQ(simulation.state().bodies[1].position.y, 3);
}

TEST(Radau, KicksThenBreaksThenDamps) {
  Model<Precise> model = standard_spring<Precise>(
      0, {.dt = 0.125, .substeps = 2, .method = Method::radau, .damping_factor = 0.5});
  model.springs[0].stiffness = 0x1p-100;
  model.springs[0].break_force = 0x1p-100;
  model.kicks.push_back({.body = 1, .substep = 1, .impulse = {16, 0, 0}});
  const State<Precise> state = run(model, 1);
  EXPECT_THAT(state.events, testing::ElementsAre(0, 1));
  EXPECT_EQ(state.springs[0].break_time, 0.125);
  EXPECT_LT(gap(state.bodies[1].velocity.x, 8), 1e-30);
}

}  // namespace
}  // namespace reference::mechanisms
