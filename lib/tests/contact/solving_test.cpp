// The paths of a contact substep that the suite's scenes seldom take.

#include "../support.hpp"

namespace hooke::tests {
namespace {

World floored(Method method, int substeps, const Vec3& gravity = {0, -10, 0}) {
  World world(
      {.gravity = gravity, .substeps = substeps, .method = method, .contact = ContactSettings()});
  world.add_collider({.shape = SdfPlane()});
  return world;
}

std::size_t add_ball(World& world, RigidBody body, Fix128 restitution = 0, Fix128 friction = 0) {
  body.inertia = sphere_inertia(body.mass, 1);
  const std::size_t index = world.add_body(body);
  world.set_shape(index, BodyShape{SdfSphere{1}, friction, restitution});
  return index;
}

std::size_t add_block(World& world, const Vec3& size, RigidBody body, Fix128 restitution = 0) {
  body.inertia = box_inertia(body.mass, size);
  const std::size_t index = world.add_body(body);
  world.set_shape(index, BodyShape{SdfBox{size}, 0.5_fx, restitution});
  return index;
}

Fix128 spin_energy(const RigidBody& body) {
  const Vec3 spin = rotate(conjugate(body.orientation), body.angular_velocity);
  const Vec3 moments = body.inertia.value_or(Vec3());
  return (moments.x * spin.x * spin.x + moments.y * spin.y * spin.y + moments.z * spin.z * spin.z) /
         2;
}

constexpr TimeStep kFrame{1, 64};

class Solving : public testing::TestWithParam<Method> {};
INSTANTIATE_TEST_SUITE_P(Methods, Solving, testing::Values(Method::xpbd, Method::radau));

TEST_P(Solving, ABallBouncesAtTheTimeThatItMeetsTheFloor) {
  World world = floored(GetParam(), 1, {});
  add_ball(world, {.position = {0, 1.25_fx, 0}, .velocity = {0, -64, 0}}, 0.5_fx);
  EXPECT_EQ(world.step(kFrame).events, std::vector<std::uint32_t>{1});
  EXPECT_TRUE(near(world.body(0).velocity, {0, 32, 0}));
  EXPECT_TRUE(near(world.body(0).position, {0, 1.375_fx, 0}));
  EXPECT_TRUE(world.contacts().empty());
}

TEST_P(Solving, AnImpactPassesAlongBallsWithGapsInOneSubstep) {
  World world = floored(GetParam(), 1, {});
  for (int i = 0; i < 4; ++i)
    add_ball(world, {.position = {2.125_fx * i, 5, 0}, .velocity = {i == 0 ? 64 : 0, 0, 0}}, 1);
  world.step(kFrame);
  const Fix128 within = 3 * two_to(8 - 58);  // each of three impacts changes u by under 2⁸ m/s
  for (std::size_t i = 0; i < 4; ++i)
    EXPECT_TRUE(near(world.body(i).velocity, {i == 3 ? 64 : 0, 0, 0}, within)) << i;
  EXPECT_TRUE(near(world.body(3).position.x, 7));
}

TEST_P(Solving, AHingedArmMeetsABallWithItsMassAboutTheHinge) {
  World world = floored(GetParam(), 1, {});
  const std::size_t frame = world.add_body({.kind = BodyKind::fixed});
  const std::size_t arm = add_ball(world, {.position = {0, 5, 0}}, 1);
  const std::size_t ball = add_ball(world, {.position = {-2, 5, 0}, .velocity = {1, 0, 0}}, 1);
  world.add_joint(
      arm, frame,
      std::make_shared<StandardJoint>(
          joint_at(JointKind::hinge, world.body(arm), world.body(frame), {{0, 7, 0}, {0, 0, 1}})));
  world.step(kFrame);
  const Fix128 mass = 1.1_fx;  // m + I/L²
  EXPECT_TRUE(near(world.body(ball).velocity, {(1 - mass) / (1 + mass), 0, 0}, two_to(-40)));
}

TEST_P(Solving, ABallBetweenTwoWallsThatTouchItGainsNoSpeed) {
  World world = floored(GetParam(), 1, {});
  world.add_collider({.shape = SdfPlane{{0, -1, 0}}, .position = {0, 2, 0}});
  add_ball(world, {.position = {0, 1, 0}, .velocity = {1, -1, 0}}, 1);
  world.step(kFrame);
  EXPECT_TRUE(near(world.body(0).velocity, {1, 0, 0}));
}

TEST_P(Solving, PartingATumblingPlankAddsNoEnergy) {
  Random random(4);
  for (int trial = 0; trial < 20; ++trial) {
    World world = floored(GetParam(), 1, {});
    add_block(world, {4, 0.5_fx, 1},
              {.velocity = {0, 64, 0},
               .orientation = random.rotation(),
               .angular_velocity = random.vector(1)});
    const Fix128 before = spin_energy(world.body(0));
    const StepReport& report = world.step({1, 4096});
    EXPECT_GT(report.parted.value_or(Overlap()).depth, 0.2_fx);
    EXPECT_EQ(world.body(0).velocity, (Vec3{0, 64, 0}));
    EXPECT_LE(spin_energy(world.body(0)), before + kRounding);
  }
}

// Its impulse is then many times every speed, and the sweeps outgrow their first unit.
TEST(SweptContact, KeepsMomentumWhereAHeavyBallPressesALightOneOnAnother) {
  World world = floored(Method::xpbd, 1, {});
  const std::array<Fix128, 3> masses{1000, 1, 1000};
  for (std::size_t i = 0; i < 3; ++i)
    add_ball(world, {.mass = masses[i],
                     .position = {2 * static_cast<int>(i), 5, 0},
                     .velocity = {i == 0 ? 1 : 0, 0, 0}});
  world.step(kFrame);
  Vec3 momentum;
  for (std::size_t i = 0; i < 3; ++i) momentum += masses[i] * world.body(i).velocity;
  EXPECT_GT(world.body(2).velocity.x, 0.1_fx);
  // An impulse of up to 2¹⁰ m/s makes the unit 2⁻⁴⁷, and each of 261 sweeps errs by half of it.
  EXPECT_TRUE(near(momentum, {1000, 0, 0}, 2001 * 261 * two_to(-48)));
}

TEST_P(Solving, FrictionBeyondItsLimitIsRefused) {
  World world = floored(GetParam(), 1);
  add_ball(world, {}, 0, 1000);
  EXPECT_TRUE(throws("at most 1000", [&] { add_ball(world, {}, 0, 1001); }));
  world.set_collider(0, {.shape = SdfPlane(), .friction = 1001});
  EXPECT_TRUE(throws("at most 1000", [&] { world.step(kFrame); }));
}

TEST(SweptContact, SaysThatABodyUnderTooGreatAWeightMayHavePassedThrough) {
  World world = floored(Method::xpbd, 1);
  add_ball(world, {.mass = 0.001_fx, .position = {0, 1, 0}});
  add_ball(world, {.mass = 1000000, .position = {0, 3, 0}});
  bool is_told = false;
  for (int frame = 0; frame < 128 && !is_told; ++frame)
    is_told = world.step(kFrame).passed.has_value();
  EXPECT_TRUE(is_told);
}

TEST(ConvergedContact, HalvesTheSubstepOfABallThatRollsTooFast) {
  World world = floored(Method::radau, 1);
  add_ball(world,
           {.position = {0, 1, 0}, .velocity = {192, 0, 0}, .angular_velocity = {0, 0, -192}}, 0,
           1);
  world.step(kFrame);
  EXPECT_EQ(world.step(kFrame).halvings, std::vector<std::uint32_t>{3});
  EXPECT_TRUE(near(world.body(0).position, {6, 1, 0}));
  EXPECT_TRUE(near(world.contact_force({Part::Kind::body, 0}), {0, 10, 0}, two_to(-40)));
}

TEST(ConvergedContact, RefusesToCrushABodyAndLeavesTheWorldAsItWas) {
  World world = floored(Method::radau, 1);
  const std::size_t ball = add_ball(world, {.position = {0, 1, 0}});
  add_block(world, {4, 2, 4},
            {.kind = BodyKind::kinematic, .position = {0, 3, 0}, .velocity = {0, -1, 0}});
  const RigidBody before = world.body(ball);
  EXPECT_TRUE(throws<StepError>("no room", [&] { world.step(kFrame); }));
  EXPECT_EQ(world.body(ball), before);
  EXPECT_EQ(world.frame_count(), 0U);
}

TEST(ConvergedContact, RefusesAMatrixBeyondTheLimitOfMemory) {
  World world({.gravity = {0, -10, 0},
               .method = Method::radau,
               .memory_limit = 1 << 16,
               .contact = ContactSettings()});
  world.add_collider({.shape = SdfPlane()});
  for (int i = 0; i < 8; ++i) add_block(world, {1, 1, 1}, {.position = {0, 0.5_fx + i, 0}});
  EXPECT_TRUE(throws("matrix of contacts", [&] { world.step(kFrame); }));
}

}  // namespace
}  // namespace hooke::tests
