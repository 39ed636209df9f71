// sin and cos, curves, and the loads and shifts that they scale.

#include "bodies/curves.hpp"
#include "busy_world.hpp"
#include "exact.hpp"
#include "support.hpp"

namespace hooke::tests {
namespace {

using detail::evaluate;
using detail::Side;

TEST(Sine, IsWithinHalfAStepOverTheWholeRange) {
  Random random;
  std::vector<Fix128> angles{Fix128::lowest(), Fix128::max(), Fix128::epsilon()};
  for (int eighth = 0; eighth < 17; ++eighth) angles.push_back(eighth * Fix128::pi() / 4);
  for (int trial = 0; trial < 1000; ++trial)
    angles.push_back(Fix128::from_raw(random.integer(1 + random.below(127))));
  for (const Fix128 angle : angles) {
    ASSERT_LE(error_in(-64, exact(sin(angle)), sin(exact(angle))), 0.51) << angle;
    ASSERT_LE(error_in(-64, exact(cos(angle)), cos(exact(angle))), 0.51) << angle;
    if (angle == Fix128::lowest()) continue;
    ASSERT_EQ(sin(-angle), -sin(angle));
    ASSERT_EQ(cos(-angle), cos(angle));
  }
  EXPECT_EQ(sin(Fix128()), 0);
  EXPECT_EQ(cos(Fix128()), 1);
}

TEST(Sine, GivesARotationFromAnAxisAndAnAngle) {
  Random random;
  for (int trial = 0; trial < 200; ++trial) {
    const Vec3 axis = random.vector(9);
    const Fix128 angle = random.between(-99, 99);
    const Quat q = from_axis_angle(axis, angle);
    const Exact size = sqrt(pow(exact(axis.x), 2) + pow(exact(axis.y), 2) + pow(exact(axis.z), 2));
    ASSERT_LE(error_in(-64, exact(q.w), cos(exact(angle) / 2)), 2);
    for (std::size_t i = 0; i < 3; ++i)
      ASSERT_LE(error_in(-64, exact(q.vector()[i]), sin(exact(angle) / 2) * exact(axis[i]) / size),
                2);
  }
  EXPECT_TRUE(near(rotate(from_axis_angle({0, 0, 5}, Fix128::pi() / 2), {1, 0, 0}), {0, 1, 0}));
  EXPECT_THROW(from_axis_angle({}, 1), ArithmeticError);
}

TEST(Curves, ASineLosesNothingInALongRun) {
  const Sine sine{1234.567_fx, 3, -0.7_fx, 5};
  const Exact rate = 2 * acos(Exact(-1)) * exact(sine.frequency);
  for (const Fix128 time : {0.1_fx, 123456789012345.678_fx}) {
    const Exact phase = rate * exact(time) + exact(sine.phase);
    const detail::CurveValue got = evaluate(sine, time, Side::before);
    // Each is a few roundings of its own amplitude.
    EXPECT_LE(error_in(-62, exact(got.value), 5 + 3 * sin(phase)), 1);
    EXPECT_LE(error_in(-62, exact(got.slope) / rate, 3 * cos(phase)), 1);
    EXPECT_LE(error_in(-62, exact(got.curvature) / rate / rate, -3 * sin(phase)), 1);
  }
}

TEST(Curves, ABrokenLineHasTwoSidesWithinReachOfEachPoint) {
  const Curve line = BrokenLine{{1, 2}, {3, 6}, {3, -1}, {4, 0}};
  const auto at = [&](Fix128 time) {
    const detail::CurveValue before = evaluate(line, time, Side::before);
    const detail::CurveValue after = evaluate(line, time, Side::after);
    return std::array{before.value, before.slope, after.value, after.slope};
  };
  using Sides = std::array<Fix128, 4>;
  const Fix128 reach = two_to(-40);
  EXPECT_EQ(at(Fix128::lowest()), (Sides{2, 0, 2, 0}));
  EXPECT_EQ(at(2), (Sides{4, 2, 4, 2}));
  EXPECT_EQ(at(Fix128::max()), (Sides{0, 0, 0, 0}));
  for (const Fix128 off : {-reach, Fix128(), reach}) {
    EXPECT_EQ(at(1 + off), (Sides{2, 0, 2, 2}));
    EXPECT_EQ(at(3 + off), (Sides{6, 2, -1, 1}));
    EXPECT_EQ(at(4 + off), (Sides{0, 1, 0, 0}));
  }
  EXPECT_EQ(at(3 - 2 * reach), (Sides{6 - 4 * reach, 2, 6 - 4 * reach, 2}));
  EXPECT_EQ(at(3 + 2 * reach), (Sides{2 * reach - 1, 1, 2 * reach - 1, 1}));
}

TEST(Loads, ASteadyOneActsAsTheBodysOwnForceAndTorque) {
  for (const Method method : kEveryMethod) {
    RigidBody body{.mass = 3, .inertia = Vec3{1, 2, 2.5_fx}, .angular_velocity = {1, 2, 3}};
    World loaded = world_with(body, {.method = method});
    body.force = {1, -2, 0.3_fx};
    body.torque = {0.7_fx, 1, -1};
    World pushed = world_with(body, {.method = method});
    loaded.add_load({1, body.force, body.torque});
    run(loaded, 2);
    run(pushed, 2);
    EXPECT_TRUE(near(loaded.body(1).position, pushed.body(1).position));
    EXPECT_TRUE(near(loaded.body(1).angular_velocity, pushed.body(1).angular_velocity));
  }
}

TEST(Loads, AStepBetweenTwoSubstepsGivesTheExactImpulse) {
  for (const Method method : kEveryMethod) {
    World world = world_with({.mass = 2}, {.substeps = 3, .method = method});
    const Fix128 when = Fix128(7) / 180;
    world.add_load({.body = 1,
                    .force = {360, 0, 0},
                    .curve = world.add_curve(BrokenLine{{when, 0}, {when, 1}})});
    run(world, 4);
    EXPECT_TRUE(near(world.body(1).velocity.x, 5)) << static_cast<int>(method);
  }
}

// The differences between runs at h, h/2 and h/4 shrink by 2^order, but for the series' next term.
// That halves with h, and is largest in rk4's position: a quarter at 32 substeps. At 256, radau's
// differences would be rounding.
TEST(Loads, AndShiftsKeepEachMethodsOrder) {
  const auto end_of = [](Method method, int substeps) {
    World world({.substeps = substeps, .method = method});
    world.add_body({.kind = BodyKind::kinematic});
    world.add_body(
        {.inertia = Vec3{1, 1.5_fx, 2}, .position = {1, 0, 0}, .angular_velocity = {1, 2, -1}});
    world.add_spring({0, 1, {}, {0.1_fx, 0.2_fx, 0}, 1, 30, 2});
    world.set_shift(0, Shift{{0.1_fx, 0.3_fx, 0}, world.add_curve(Sine{0.9_fx})});
    world.add_load(
        {1, {3, 0, 9}, {1, 2, 0}, {0.5_fx, 0.3_fx, 0}, world.add_curve(Sine{0.7_fx, 1, 1})});
    world.step(0.5_fx);
    return world.body(1);
  };
  for (const Method method : kEveryMethod) {
    const int order = std::array{1, 1, 1, 2, 4, 5}.at(static_cast<std::size_t>(method));
    const int n = method == Method::radau ? 32 : 256;
    const std::array ends{end_of(method, n), end_of(method, 2 * n), end_of(method, 4 * n)};
    for (const auto part : {&RigidBody::position, &RigidBody::angular_velocity}) {
      const Fix128 ratio =
          length(ends[0].*part - ends[1].*part) / length(ends[1].*part - ends[2].*part);
      EXPECT_TRUE(near(ratio / two_to(order), 1, 0.1_fx)) << static_cast<int>(method);
    }
  }
}

TEST(Shifts, GatherNoRoundingAndShowTheirVelocity) {
  const Vec3 start{0.1_fx, 0.2_fx, 0.3_fx};
  const Vec3 offset{0.7_fx, -0.3_fx, 0};
  for (const Method method : kEveryMethod) {
    World world = world_with({.kind = BodyKind::kinematic, .position = start},
                             {.substeps = 3, .method = method});
    const Shift shift{
        offset, world.add_curve(BrokenLine{{0, 0.3_fx}, {0.25_fx, 1.3_fx}, {0.7_fx, 0.3_fx}})};
    world.set_shift(1, shift);
    EXPECT_EQ(world.shift(1), shift);
    EXPECT_EQ(world.body(1).velocity, 4 * offset);
    run(world, 15);
    EXPECT_TRUE(near(world.body(1).position, start + offset));
    EXPECT_EQ(world.body(1).velocity, 4 * offset) << "from before the corner";
    run(world, 40);
    EXPECT_EQ(world.body(1).position, start);

    world.set_curve(0, BrokenLine{{0, 50}, {1, 52}});
    EXPECT_EQ(world.body(1).velocity, 2 * offset);
    world.set_shift(1, std::nullopt);
    run(world, 30);
    EXPECT_TRUE(near(world.body(1).position, start + offset));
  }
}

TEST(Curves, AFrameThatFailsLeavesLoadsAndShiftsAsTheyWere) {
  World world = world_with({.kind = BodyKind::kinematic}, {.substeps = 4});
  world.set_shift(1, Shift{{1, 0, 0}, world.add_curve(Sine{3})});
  const std::size_t surge = world.add_curve(BrokenLine{{0.01_fx, 0}, {0.01_fx, two_to(40)}});
  world.add_load({.body = world.add_body({}), .force = {two_to(40), 0, 0}, .curve = surge});
  World before = world;
  EXPECT_TRUE(throws<StepError>("body 2: overflow in load", [&] { world.step(kFrame); }));
  for (World* each : {&world, &before}) {
    each->remove_load(0);
    each->step(kFrame);
  }
  EXPECT_EQ(state_hash(world), state_hash(before));
}

TEST(Curves, WhatMakesNoSenseIsRefusedAndChangesNothing) {
  World world = world_with({.kind = BodyKind::kinematic});
  const std::size_t point = world.add_body({});
  const Curve step = BrokenLine{{1, 0}, {1, 1}};
  world.set_shift(1, Shift{{1, 0, 0}, world.add_curve(Sine{1})});
  world.add_load({.body = point, .curve = world.add_curve(step)});
  const std::uint64_t before = state_hash(world);

  EXPECT_TRUE(throws("at least one point", [&] { world.add_curve(BrokenLine()); }));
  EXPECT_TRUE(throws("go back, as they do at point 2", [&] {
    world.add_curve(BrokenLine{{0}, {2}, {1}});
  }));
  EXPECT_TRUE(throws("within ±2⁶³", [&] { world.add_curve(Sine{two_to(30)}); }));
  EXPECT_TRUE(throws("within ±2⁶³", [&] {
    world.set_curve(1, BrokenLine{{0, 0}, {two_to(-60), 9}});
  }));
  EXPECT_TRUE(throws("with a step", [&] { world.set_curve(0, step); }));
  EXPECT_TRUE(throws("with a step", [&] { world.set_shift(1, Shift{.curve = 1}); }));
  EXPECT_TRUE(throws("only a kinematic", [&] { world.set_shift(point, Shift()); }));
  EXPECT_TRUE(throws("only a kinematic", [&] { world.set_body(1, {}); }));
  EXPECT_TRUE(throws("only a dynamic", [&] { world.add_load({.body = 1}); }));
  EXPECT_TRUE(throws("only a dynamic", [&] { world.set_body(point, {.kind = BodyKind::fixed}); }));
  EXPECT_TRUE(throws("torque", [&] { world.set_load(0, {.body = point, .torque = {1, 0, 0}}); }));
  EXPECT_THROW(world.add_load({.body = point, .curve = 2}), std::out_of_range);
  EXPECT_THROW(world.add_load({.body = 3}), std::out_of_range);
  EXPECT_THROW(world.set_load(1, {.body = point}), std::out_of_range);
  EXPECT_THROW(world.set_shift(1, Shift{.curve = 2}), std::out_of_range);
  EXPECT_THROW(world.set_curve(2, step), std::out_of_range);
  EXPECT_EQ(state_hash(world), before);
}

}  // namespace
}  // namespace hooke::tests
