// One substep of each kind of spring, worked by hand.

#include "busy_world.hpp"
#include "support.hpp"

namespace hooke::tests {
namespace {

constexpr Fix128 kSpringStep = two_to(-3);

World stepped(const RigidBody& body, const SpringJoint& spring, Method method = Method::xpbd) {
  World world = world_with(body, {.substeps = 1, .method = method});
  world.add_spring(spring);
  world.step(kSpringStep);
  return world;
}

/// A body that can turn, so that an anchor off its centre takes the general path.
RigidBody turning(const Vec3& position, const Vec3& velocity = {}) {
  return {.mass = 2, .inertia = Vec3{4, 4, 4}, .position = position, .velocity = velocity};
}

TEST(SpringJoint, IsAPlainValue) {
  const SpringJoint plain{.body_a = 1, .body_b = 2, .rest_length = 3, .stiffness = 4};
  SpringJoint breakable = plain.with_break_force(9);
  EXPECT_FALSE(plain.break_force);
  EXPECT_EQ(breakable.break_force, Fix128(9));
  EXPECT_NE(breakable, plain);
  breakable.break_force.reset();
  EXPECT_EQ(breakable, plain);
  breakable.clamps.torque = 1;
  EXPECT_NE(breakable, plain);
}

TEST(Spring, TakesABackwardEulerStepUnderBothImplicitMethods) {
  for (const Method method : {Method::xpbd, Method::symmetric}) {
    for (const Fix128 rest_length : {0, 2}) {
      // An arm along the spring's own line has no torque, and so gives the same answer.
      for (const Fix128 arm : {Fix128(), Fix128::epsilon()}) {
        const World world = stepped(turning({3, 0, 0}, {1, 0, 0}),
                                    {0, 1, {}, {arm, 0, 0}, rest_length, 40, 3}, method);
        const Fix128 p = -kSpringStep * (40 * (3 + kSpringStep - rest_length) + 3) /
                         (1 + (40 * kSpringStep + 3) * kSpringStep / 2);
        EXPECT_TRUE(near(world.body(1).velocity, {1 + p / 2, 0, 0}));
        EXPECT_TRUE(near(world.body(1).position, {3 + kSpringStep * (1 + p / 2), 0, 0}));
        EXPECT_TRUE(near(world.spring_force(0), -p / kSpringStep));
      }
    }
  }
}

TEST(Spring, TheExplicitMethodTakesTheForceAtTheStart) {
  for (const Fix128 rest_length : {0, 2}) {
    const World world = stepped({.mass = 2, .position = {3, 0, 0}, .velocity = {1, 0, 0}},
                                {0, 1, {}, {}, rest_length, 40, 3}, Method::explicit_forces);
    const Fix128 tension = 40 * (3 - rest_length) + 3;
    EXPECT_TRUE(near(world.spring_force(0), tension));
    EXPECT_TRUE(near(world.body(1).velocity, {1 - kSpringStep * tension / 2, 0, 0}));
  }
}

TEST(Spring, SharesItsImpulseByInverseMassAndReportsCompressionAsNegative) {
  World world({.substeps = 1});
  world.add_body({.mass = 1});
  world.add_body({.mass = 3, .position = {0, 3, 4}});
  world.add_spring({.body_b = 1, .rest_length = 6, .stiffness = 48});
  world.step(kSpringStep);
  const Vec3 p = kSpringStep * 48 / 2 * Vec3{0, 0.6_fx, 0.8_fx};  // 1 + k h² w = 2
  EXPECT_TRUE(near(world.body(0).velocity, -p));
  EXPECT_TRUE(near(world.body(1).velocity, p / 3));
  EXPECT_TRUE(near(world.spring_force(0), -24));
}

TEST(Spring, AnOffCentreAnchorIsSoftenedAndTurnsItsBody) {
  const World world = stepped(turning({3, -1, 0}), {0, 1, {}, {0, 1, 0}, 1, 100});
  const Fix128 k = 100 / (1 + kSpringStep * kSpringStep * 100 * 2 / 4);
  const Fix128 p = -kSpringStep * k * 2 / (1 + k * kSpringStep * kSpringStep * 3 / 4);
  EXPECT_TRUE(near(world.body(1).velocity, {p / 2, 0, 0}));
  EXPECT_TRUE(near(world.body(1).angular_velocity, {0, 0, -p / 4}));
}

TEST(Spring, WithNoRestLengthAnOffCentreAnchorSolvesAllThreeAxesTogether) {
  const Vec3 arm{1, 2, -1};
  const Vec3 d{1, -1, 2};
  const World world = stepped(turning(d - arm), {0, 1, {}, arm, 0, 40, 3});
  const RigidBody& body = world.body(1);
  const Vec3 p = 2 * body.velocity;
  const Vec3 anchor_velocity = body.velocity + cross(body.angular_velocity, arm);  // W p
  EXPECT_TRUE(near(4 * body.angular_velocity, cross(arm, p)));
  EXPECT_TRUE(
      near(p + (40 * kSpringStep + 3) * kSpringStep * anchor_velocity, -kSpringStep * 40 * d));
  EXPECT_TRUE(near(world.spring_force(0), length(p) / kSpringStep));
}

TEST(Spring, WithItsAnchorsTogetherHasNoDirectionAndDoesNothing) {
  SpringJoint clamped{0, 1, {}, {}, 1, 40};
  clamped.clamps = {.direction_a = Vec3{1, 0, 0}, .torque = 5, .tangent_force = 1};
  for (const Method method : kMethods) {
    for (const SpringJoint& spring : {SpringJoint{0, 1, {}, {}, 1, 40}, clamped}) {
      const World world = stepped(turning({}), spring, method);
      EXPECT_EQ(world.body(1), turning({}));
      EXPECT_EQ(world.spring_force(0), 0);
    }
  }
}

TEST(Spring, ALengthWhoseSquareIsOutOfRangeGivesTheRightForce) {
  const World world = stepped({.position = {4e9_fx, 0, 0}}, {0, 1, {}, {}, 4e9_fx - 1, 64});
  EXPECT_TRUE(near(world.spring_force(0), 32));
}

TEST(Spring, BreaksAboveItsBreakForceInTensionOrCompression) {
  for (const Fix128 speed : {1, -1}) {
    World world =
        world_with({.kind = BodyKind::kinematic, .position = {2, 0, 0}, .velocity = {speed, 0, 0}},
                   {.substeps = 4});
    // k |stretch| is 6 after six substeps, which holds. The damper's force does not count.
    world.add_spring(SpringJoint{0, 1, {}, {}, 2, 8, 1000}.with_break_force(6));
    EXPECT_TRUE(world.step(4 * kSpringStep).breaks.empty());
    const StepReport& report = world.step(4 * kSpringStep);
    ASSERT_EQ(report.breaks.size(), 1);
    EXPECT_EQ(report.breaks[0].spring, 0);
    EXPECT_EQ(report.breaks[0].substep, 2);
    EXPECT_EQ(report.breaks[0].time, 7 * kSpringStep);
    EXPECT_EQ(report.events, (std::vector<std::uint32_t>{0, 0, 1, 0}));
    EXPECT_TRUE(world.step(4 * kSpringStep).breaks.empty());
  }
}

TEST(Spring, OnceBrokenDoesNothingUntilItIsReplaced) {
  const SpringJoint spring{0, 1, {}, {}, 1, 64};
  World world = stepped({.position = {4, 0, 0}}, spring.with_break_force(1));
  EXPECT_TRUE(world.spring_broken(0));
  EXPECT_TRUE(near(world.spring_force(0), 96));
  const Vec3 velocity = world.body(1).velocity;
  world.step(kSpringStep);
  EXPECT_EQ(world.spring_force(0), 0);
  EXPECT_EQ(world.body(1).velocity, velocity);

  world.set_spring(0, spring);
  EXPECT_EQ(world.springs()[0], spring);
  world.step(kSpringStep);
  EXPECT_FALSE(world.spring_broken(0));
  EXPECT_NE(world.body(1).velocity, velocity);
}

TEST(Spring, AnIsotropicDamperAlsoDampsMotionAcrossTheAxis) {
  const RigidBody body{.mass = 2, .position = {3, -kSpringStep, 0}, .velocity = {0, 1, 0}};
  SpringJoint spring{0, 1, {}, {}, 3, 0, 16};
  EXPECT_EQ(stepped(body, spring).body(1).velocity, body.velocity);
  spring.isotropic_damper = true;
  EXPECT_TRUE(near(stepped(body, spring).body(1).velocity, body.velocity / 2));  // c h w = 1
}

// The spring lies along x and its clamp, on the ground, points along y.
TEST(Clamp, PushesTheFarAnchorTowardsItsDirection) {
  const RigidBody body{.mass = 2, .position = {4, 0, 0}};
  SpringJoint spring{.body_b = 1, .rest_length = 4};
  spring.clamps = {.direction_a = Vec3{0, 7, 0}, .torque = 64};
  const Vec3 gain{0, kSpringStep * 64 / 4 / 2, 0};  // h κ/ℓ over the mass
  EXPECT_TRUE(near(stepped(body, spring, Method::explicit_forces).body(1).velocity, gain));
  const Fix128 trace = Fix128(2) / (4 * 4 * 2);
  EXPECT_TRUE(near(stepped(body, spring).body(1).velocity,
                   gain / (1 + 4 * kSpringStep * kSpringStep * 64 * trace)));
  spring.clamps.tangent_force = 3;
  EXPECT_TRUE(near(stepped(body, spring, Method::explicit_forces).body(1).velocity,
                   {0, kSpringStep * 3 / 2, 0}));
}

TEST(Clamp, DampsSidewaysMotionAndRelativeSpin) {
  SpringJoint spring{.body_b = 1, .rest_length = 4};
  spring.clamps = {.direction_a = Vec3{1, 0, 0}, .tangent_damping = 16, .angular_damping = 96};
  RigidBody body = turning({4, -kSpringStep, 0}, {0, 1, 0});
  body.angular_velocity = {0, 0, 4};
  const World world = stepped(body, spring);
  EXPECT_TRUE(near(world.body(1).velocity, {0, 0.5_fx, 0}));     // c h/m = 1
  EXPECT_TRUE(near(world.body(1).angular_velocity, {0, 0, 1}));  // c h/I = 3
}

}  // namespace
}  // namespace hooke::tests
