#include "radau/mechanisms.hpp"
#include "support.hpp"

namespace hooke::tests {
namespace {

/// Keeps b at least `gap` beyond a along x.
void keep_apart(World& world, std::size_t a, std::size_t b, Fix128 gap, Fix128 restitution = 0) {
  const Drive drive{.target = gap, .row = {.min_force = 0, .restitution = restitution}};
  world.add_joint(
      b, a,
      std::make_shared<CoordinateJoint>(std::vector<Coordinate>{{.axis = {1}, .drive = drive}}));
}

World wheel_on(JointSpec hinge, const RigidBody& wheel) {
  World world = radau_world();
  world.add_body(wheel);
  hinge.axis = {0, 0, 1};
  world.add_joint(1, 0, std::make_shared<StandardJoint>(hinge));
  return world;
}

TEST(RadauLimits, SolvesSimultaneousImpactsTogether) {
  World world = radau_world();
  world.add_body({.position = {-0.01_fx}, .velocity = {3}});
  world.add_body({.position = {1}});
  world.add_body({.position = {2}});
  keep_apart(world, 1, 2, 1, 1);
  keep_apart(world, 2, 3, 1, 1);
  EXPECT_EQ(world.step({1, 60}).events[0], 1U);
  EXPECT_TRUE(near(world.body(1).velocity, {-1}));
  EXPECT_TRUE(near(world.body(2).velocity, {2}));
  EXPECT_TRUE(near(world.body(3).velocity, {2}));
}

TEST(RadauLimits, BringsABouncingBallToRest) {
  World world = radau_world({-10, 0, 0}, 2);
  world.add_body({.mass = 2, .position = {0.2_fx}});
  keep_apart(world, 0, 1, 0, 0.5_fx);
  world.step({1, 10});
  EXPECT_TRUE(near(world.body(1).position, {0.15_fx}));  // free flight keeps all its stages
  EXPECT_EQ(world.row_forces(0)[0], 0);
  EXPECT_EQ(run_frames(world, {1, 60}, 60), 0U);
  EXPECT_TRUE(near(world.body(1).position, {}));
  EXPECT_TRUE(near(world.body(1).velocity, {}));
  EXPECT_TRUE(near(world.row_forces(0)[0], 20));
}

TEST(RadauLimits, BouncesAKickOffAStopThatTouches) {
  World world = radau_world();
  world.add_body({});
  keep_apart(world, 0, 1, 0, 0.5_fx);
  world.step(1, std::array{Kick{.body = 1, .impulse = {-4, 1, 0}}});
  EXPECT_TRUE(near(world.body(1).position, {2, 1, 0}));
}

// A spin of 3 about the centre is one of 3 I/(I + m r²) about the hinge.
// A kick along a hinge's axis leaves its stop with neither speed nor impulse, but for the factors'
// error.
TEST(RadauLimits, DecidesAStopThatAKickNeitherLoadsNorLeaves) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    World world = radau_world();
    const auto add = [&](Fix128 mass) {
      return world.add_body({.mass = mass,
                             .inertia = box_inertia(mass, {0.2_fx, 0.3_fx, 0.4_fx}),
                             .position = random.vector(1)});
    };
    join(world, JointKind::slider, 0, add(0.1_fx), {random.vector(1), {1}});
    join(world, JointKind::ball, 1, add(0.1_fx), {random.vector(1)});
    const std::size_t flap = add(5);
    JointSpec hinge =
        joint_at(JointKind::hinge, world.body(flap), world.body(1), {random.vector(1), {1}});
    hinge.max = 0;
    world.add_joint(flap, 1, std::make_shared<StandardJoint>(hinge));
    world.step({1, 600}, std::array{Kick{2, random.vector(1)}});
    EXPECT_TRUE(near(world.joint_angle(2).value_or(1), 0)) << seed;
  }
}

TEST(RadauLimits, BouncesAtTheSpeedThatTheJointLeaves) {
  World world = wheel_on(
      {.local_anchor_b = {-1}, .max = 0, .restitution = 1},
      {.mass = 2, .inertia = Vec3{1, 1, 1}, .position = {1}, .angular_velocity = {0, 0, 3}});
  world.step({1, 1000});
  EXPECT_TRUE(near(world.body(1).angular_velocity, {0, 0, -1}));
}

// The first stop's rebound would drive the point into the second, nearly opposed, and wedge it out
// at 10 m/s.
TEST(RadauLimits, MakesNoEnergyInAWedge) {
  World world = radau_world();
  world.add_body({.velocity = {-1}});
  const auto stop = [](const Vec3& normal, Fix128 restitution) {
    return Coordinate{.axis = normal,
                      .drive = {.row = {.min_force = 0, .restitution = restitution}}};
  };
  world.add_joint(
      1, 0,
      std::make_shared<CoordinateJoint>(std::vector{stop({1, 0, 0}, 1), stop({-10, 1, 0}, 0)}));
  world.step({1, 60});
  EXPECT_LE(length(world.body(1).velocity), 1);
}

TEST(RadauLimits, DoesNotBounceWhereThereIsNoRoom) {
  World world = wheel_on({.min = 0, .max = 0, .restitution = 1},
                         {.inertia = Vec3{1, 1, 1}, .angular_velocity = {0, 0, 2}});
  EXPECT_EQ(world.step({1, 60}).events[0], 0U);
  EXPECT_TRUE(near(world.body(1).angular_velocity, {}));
}

TEST(RadauLimits, SwingsATautRopeAsARod) {
  const auto after = [](Fix128 most_force) {
    World world = radau_world({0, -10, 0});
    world.add_body({.position = {0.6_fx, -0.8_fx, 0}});
    const Drive drive{.target = 1, .row = {.max_force = most_force}};
    world.add_joint(1, 0,
                    std::make_shared<CoordinateJoint>(std::vector<Coordinate>{
                        {.kind = Coordinate::Kind::distance, .drive = drive}}));
    run_frames(world, {1, 60}, 60);
    return world.body(1).position;
  };
  EXPECT_TRUE(near(after(0), after(Fix128::max())));
}

// As a heavy end snaps these ropes taut, the stages of seeds 6 and 234 have roots that gain
// thousands of joules.
TEST(RadauLimits, MakesNoEnergyInWhippingRopes) {
  for (const std::uint64_t seed : {2U, 6U, 10U, 234U}) {
    Random random(seed);
    const int stages = 1 + random.below(3);
    World world = radau_world({0, -9.81_fx, 0}, 1 + random.below(3), stages);
    const Drive rope{.target = 0.2_fx,
                     .row = {.max_force = 0, .restitution = random.below(3) / Fix128(4)}};
    const int count = 3 + random.below(8);
    for (int link = 1; link <= count; ++link) {
      const std::size_t bob =
          world.add_body({.mass = link == count ? random.between(1, 1000) : 1,
                          .position = world.bodies().back().position + random.vector(0.1_fx),
                          .velocity = random.vector(1)});
      world.add_joint(bob, bob - 1,
                      std::make_shared<CoordinateJoint>(std::vector<Coordinate>{
                          {.kind = Coordinate::Kind::distance, .drive = rope}}));
    }
    const double start = energy_of(world);
    for (int frame = 0; frame < 45; ++frame) {
      world.step({1, 60});
      ASSERT_LT(energy_of(world), start + 1e-6) << "seed " << seed;
    }
  }
}

TEST(RadauLimits, SlidesUnderFrictionAndThenSticks) {
  World world = wheel_on(
      {.friction = 3},
      {.inertia = Vec3{1, 1, 1}, .angular_velocity = {0, 0, 2.01_fx}, .torque = {0, 0, 1}});
  run_frames(world, {1, 60}, 30);
  EXPECT_TRUE(near(world.body(1).angular_velocity, {0, 0, 1.01_fx}));
  EXPECT_EQ(world.row_forces(0)[5], -3);
  run_frames(world, {1, 60}, 40);
  const Fix128 stopped = world.joint_angle(0).value_or(0);
  EXPECT_TRUE(
      near(stopped, 2.01_fx * 2.01_fx / 4, 1e-4_fx));  // h² a/8, from the one substep of order 1
  run_frames(world, {1, 60}, 60);
  EXPECT_TRUE(near(world.joint_angle(0).value_or(0), stopped));
  EXPECT_TRUE(near(world.row_forces(0)[5], -1));
}

// An equal share of the load would pass the friction's limit, but the stop can take the rest.
TEST(RadauLimits, KeepsItsOrderWhileFrictionRestsAgainstAStop) {
  const auto after = [](JointKind kind) {
    World world = radau_world({0, -10, 0});
    world.add_body({.inertia = Vec3{1, 1, 1}});
    world.add_body({.position = {1}});
    JointSpec base{.kind = kind, .axis = {0, 1, 0}};
    if (kind == JointKind::slider) {
      base.min = 0;
      base.friction = 1;
    }
    world.add_joint(1, 0, std::make_shared<StandardJoint>(base));
    world.add_joint(2, 1, std::make_shared<DistanceJoint>(1));
    run_frames(world, {1, 60}, 40);
    return world.body(2).position;
  };
  EXPECT_TRUE(near(after(JointKind::slider), after(JointKind::fixed)));
}

TEST(RadauLimits, KeepsItsOrderWhenThatStopIsOnASwingingBody) {
  const auto after = [](JointKind kind) {
    World world = radau_world({0, -10, 0});
    world.add_body({.inertia = Vec3{1, 1, 1}, .position = {0.6_fx, -0.8_fx, 0}});
    world.add_body({.inertia = Vec3{1, 1, 1}, .position = {1, -1, 0}});
    join(world, JointKind::hinge, 0, 1, {{}, {0, 0, 1}});
    JointSpec bead = joint_at(kind, world.body(2), world.body(1), {{1, -1, 0}, {0, 1, 0}});
    if (kind == JointKind::slider) {
      bead.min = 0;
      bead.friction = 1;
    }
    world.add_joint(2, 1, std::make_shared<StandardJoint>(bead));
    run_frames(world, {1, 60}, 30);
    return world.body(2).position;
  };
  EXPECT_TRUE(near(after(JointKind::slider), after(JointKind::fixed)));
}

TEST(RadauLimits, StallsAMotorAgainstAStopSeveralTurnsAway) {
  const Drive motor{.target = std::nullopt,
                    .row = {.velocity_target = 100, .min_force = -500, .max_force = 500}};
  World world = wheel_on({.max = 20, .drive = motor}, {.inertia = Vec3{1, 1, 1}});
  run_frames(world, {1, 60}, 40);
  EXPECT_TRUE(near(world.joint_angle(0).value_or(0), 20));
  EXPECT_EQ(world.row_forces(0)[5], 500);
  EXPECT_TRUE(near(world.row_forces(0)[6], -500));
}

TEST(RadauClosing, MovesEachBodyByItsInverseMassAndSaysHowFar) {
  World world = radau_world();
  world.add_body({.mass = 3});
  world.add_body({.position = {5}});
  world.add_joint(2, 1, std::make_shared<DistanceJoint>(1));
  const ClosedJoint closed = world.step({1, 60}).closed.value_or(ClosedJoint());
  EXPECT_TRUE(near(closed.gap, 4));
  EXPECT_TRUE(near(world.body(1).position, {1}));
  EXPECT_TRUE(near(world.body(2).position, {2}));
  EXPECT_TRUE(near(world.body(2).velocity, {}));
  EXPECT_FALSE(world.step({1, 60}).closed);
}

TEST(RadauClosing, TurnsASpinWithItsBody) {
  // The hinge is about x in the world, and the wheel starts tilted off it, spinning on its own x.
  const Quat tilt = normalized(Quat{1, 0, 0, 0.25_fx});
  World world = radau_world();
  world.add_body(
      {.inertia = Vec3{1, 1, 1}, .orientation = tilt, .angular_velocity = rotate(tilt, {3, 0, 0})});
  world.add_joint(1, 0, std::make_shared<StandardJoint>(JointSpec{.axis = {1, 0, 0}}));
  world.step({1, 60});
  EXPECT_TRUE(near(world.body(1).angular_velocity, {3, 0, 0}, two_to(-40)));
}

TEST(RadauClosing, TurnsAWheelToAFarTarget) {
  World world = wheel_on({.drive = Drive{.target = 10}}, {.inertia = Vec3{1, 1, 1}});
  EXPECT_EQ(world.step({1, 60}).closed.value_or(ClosedJoint()).row, 5U);
  EXPECT_TRUE(near(world.joint_angle(0).value_or(0), 10));
  EXPECT_TRUE(near(world.body(1).angular_velocity, {}));
}

}  // namespace
}  // namespace hooke::tests
