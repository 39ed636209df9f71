// Whole turns: the one thing that a joint carries from frame to frame.

#include "../busy_world.hpp"
#include "../support.hpp"
#include "samples.hpp"

namespace hooke::tests {
namespace {

const Vec3 kAxle{0, 0, 1};

Coordinate turn_to(Fix128 target, const ConstraintRow& row = {}, const Vec3& axis = kAxle) {
  return {.kind = Coordinate::Kind::angular, .axis = axis, .drive = {target, row}};
}

ConstraintRow torsion(Fix128 stiffness) {
  return {.response = RowResponse::force_spring, .stiffness = stiffness};
}

World wheel_world(std::vector<Coordinate> rows, const Quat& orientation = {}, Fix128 spin = 0) {
  World world = world_with(
      {.inertia = Vec3{1, 1, 1}, .orientation = orientation, .angular_velocity = spin * kAxle});
  world.add_joint(1, 0, std::make_shared<CoordinateJoint>(std::move(rows)));
  return world;
}

Fix128 held_angle(const World& world, std::size_t row = 0) {
  return world.row_angle(0, row).value();
}

void turn_wheel_to(World& world, const Quat& orientation) {
  RigidBody wheel = world.body(1);
  wheel.orientation = orientation;
  world.set_body(1, wheel);
}

TEST(Turns, AreCountedBetweenTwoFreeBodiesThatPartByOverHalfATurnASubstep) {
  for (const ConstraintRow& row : {ConstraintRow(), torsion(1000000000)}) {
    World world({.substeps = 1});
    for (int i = 0; i < 2; ++i) world.add_body({.inertia = Vec3{1, 1, 1}});
    const std::vector rows{turn_to(100, row), turn_to(0, {}, {1, 0, 0})};
    world.add_joint(1, 0, std::make_shared<CoordinateJoint>(rows));
    world.step(kFrame);
    EXPECT_GT(held_angle(world), 6);
    run(world, 100);
    EXPECT_TRUE(near(held_angle(world), 100));
    EXPECT_EQ(held_angle(world, 1), 0);
  }
}

TEST(Turns, StartWithinHalfATurnUnlessThePoseIsMeantTheOtherWayRound) {
  const Fix128 turned = 2 * atan2(2, -1);  // 4.07 rad
  const Fix128 twist = turned - 2 * Fix128::pi();
  const ConstraintRow above{.min_force = 0};
  const ConstraintRow below{.max_force = 0};
  for (const Quat& pose : {Quat{-1, 0, 0, 2}, Quat{1, 0, 0, -2}}) {
    EXPECT_TRUE(near(held_angle(wheel_world({turn_to(4)}, pose)), turned));
    EXPECT_TRUE(near(held_angle(wheel_world({turn_to(10)}, pose)), twist));
    EXPECT_TRUE(
        near(held_angle(wheel_world({turn_to(5, below), turn_to(3, above)}, pose)), turned));
    EXPECT_TRUE(near(held_angle(wheel_world({turn_to(5, below), turn_to(-3, below, -kAxle)}, pose)),
                     turned));
    EXPECT_TRUE(
        near(held_angle(wheel_world({turn_to(5, below), turn_to(-5, above)}, pose)), twist));
  }
  EXPECT_EQ(held_angle(wheel_world({turn_to(2 * Fix128::pi())})), 0);
  EXPECT_TRUE(throws("within ±2³² rad", [] { wheel_world({turn_to(two_to(33))}); }));
}

TEST(Turns, AreNotCountedByAMotorOrADamper) {
  Coordinate motor = turn_to(0, {.velocity_target = 30});
  motor.drive.target.reset();
  World world =
      wheel_world({motor, turn_to(0, {.response = RowResponse::force_spring, .damping = 1})});
  const std::size_t size = save_snapshot(world).size();
  run(world, 30);
  EXPECT_FALSE(world.row_angle(0, 0));
  EXPECT_FALSE(world.row_angle(0, 1));
  EXPECT_EQ(save_snapshot(world).size(), size);
  EXPECT_THROW(std::ignore = world.row_angle(0, 2), std::out_of_range);
}

// Each time that it has spun half a turn about z, its twist about x runs through a whole turn.
TEST(Turns, AreNotCountedWhileTheAxisIsEndOverEnd) {
  World world = world_with({.inertia = Vec3{1, 1, 1}, .angular_velocity = {0.3_fx, 0, 3}});
  const std::vector rows{turn_to(0, torsion(two_to(-20)), {1, 0, 0})};
  world.add_joint(1, 0, std::make_shared<CoordinateJoint>(rows));
  Fix128 widest;
  for (int frame = 0; frame < 400; ++frame) {
    world.step(kFrame);
    widest = std::max(widest, abs(held_angle(world)));
  }
  EXPECT_GT(widest, 2.5_fx);
  EXPECT_LE(widest, Fix128::pi());
}

TEST(Turns, FollowSmallEditsAndStartAfreshAfterLargeOnes) {
  World world = wheel_world({turn_to(-4, {.min_force = 0})});
  for (int i = 0; i < 10; ++i) turn_wheel_to(world, Quat{-2, 0, 0, -1} * world.body(1).orientation);
  EXPECT_TRUE(near(held_angle(world), 20 * atan2(1, 2)));
  turn_wheel_to(world, {});
  EXPECT_EQ(held_angle(world), 0);
}

TEST(Turns, AreKeptByAFrameThatFails) {
  World world = wheel_world({turn_to(-1, {.min_force = 0})}, {}, 100);
  world.set_settings({.substeps = 16});
  const std::size_t doomed = world.add_body({.velocity = {Fix128::max() - 1, 0, 0}});
  const World before = world;
  const Kick kick{.body = doomed, .impulse = {2, 0, 0}, .substep = 15};
  EXPECT_THROW(world.step({1, 10}, {&kick, 1}), StepError);
  EXPECT_EQ(difference(world, before), "none");
  world.step({1, 10});
  EXPECT_TRUE(near(held_angle(world), 32 * atan2(100, 320)));
}

TEST(Turns, ResumeFromASnapshotToTheSameBits) {
  World world = wheel_world({turn_to(20, torsion(9))});
  world.add_joint(1, 0, std::make_shared<HingeJoint>(Hinge{.axis = kAxle, .min_angle = -1}));
  World unbroken = world;
  World rolled_back = world;
  for (int frame = 0; frame < 120; ++frame) {
    const Bytes snapshot = save_snapshot(world);
    world = World();
    restore_snapshot(world, snapshot);
    run(rolled_back, 9);
    restore_snapshot(rolled_back, snapshot);
    for (World* each : {&world, &rolled_back, &unbroken}) each->step(kFrame);
    ASSERT_EQ(difference(world, unbroken), "none") << frame;
    ASSERT_EQ(difference(rolled_back, unbroken), "none") << frame;
    if (frame == 60) {
      EXPECT_GT(world.row_angle(1, HingeJoint::kFirstAxialRow), 35);
    }
  }
}

TEST(Turns, AreTheLastBytesOfASnapshotAndAreChecked) {
  World world = wheel_world({turn_to(20)});
  const Bytes good = save_snapshot(world);
  const std::uint64_t hash = state_hash(world);
  const auto with_byte = [&](std::size_t at, std::uint8_t value) {
    Bytes bytes = good;
    bytes[at] = value;
    return resealed(bytes);
  };
  const auto refused = [&](std::string_view words, const Bytes& bytes) {
    EXPECT_TRUE(throws<SnapshotError>(words, [&] { restore_snapshot(world, bytes); }));
    EXPECT_EQ(state_hash(world), hash);
  };
  const std::size_t list = good.size() - 8 - 28;
  refused("28 bytes follow its world", with_byte(8, 1));
  Bytes none = with_byte(list, 0);
  none.resize(list + 4 + 8);
  refused("its list of turns is there, but empty", resealed(none));
  refused("turn count 0: it is of no row that holds an angle", with_byte(list + 4, 1));
  refused("turn count 0: it is of no row that holds an angle", with_byte(list + 8, 1));
  refused("turn count 0: it must be a whole number", with_byte(list + 12, 1));
  refused("turn count 0: it must be a whole number", with_byte(list + 27, 0x80));

  World other;
  restore_snapshot(other, with_byte(list + 20, 0xFC));
  EXPECT_NE(state_hash(other), hash);
  EXPECT_TRUE(difference(world, other).starts_with("world: turns[0].count is -3.0"));
  EXPECT_TRUE(near(held_angle(other), -2 * Fix128::pi()));
}

}  // namespace
}  // namespace hooke::tests
