#include <cmath>

#include "radau/mechanisms.hpp"
#include "support.hpp"

namespace hooke::tests {
namespace {

/// The tolerance of a substep that rounding magnifies.
constexpr Fix128 kSolved = two_to(-44);

// On x″ = −x a substep multiplies x + i v by the stability function at −i h: a Padé approximant of
// exp.
TEST(Radau, StepsASpringByItsStabilityFunction) {
  const std::array<std::array<Fix128, 2>, 3> after_one_second{
      {{Fix128(1) / 2, Fix128(-1) / 2},
       {Fix128(22) / 41, Fix128(-34) / 41},
       {Fix128(2067) / 3826, Fix128(-3219) / 3826}}};
  for (int stages = 1; stages <= 3; ++stages) {
    World world = radau_world({}, 1, stages);
    world.add_body({.position = {1}});
    world.add_spring({.body_b = 1, .stiffness = 1});
    world.step(1);
    const auto [x, v] = after_one_second[static_cast<std::size_t>(stages - 1)];
    EXPECT_TRUE(near(world.body(1).position, {x}, two_to(-58))) << stages;
    EXPECT_TRUE(near(world.body(1).velocity, {v}, two_to(-58))) << stages;
    EXPECT_TRUE(near(world.spring_force(0), x, two_to(-58))) << stages;
  }
}

TEST(Radau, SettlesTheStiffestSpringInAFewSubsteps) {
  World world = radau_world({0, -10, 0});
  world.add_body({.position = {0, -1.5_fx, 0}});
  world.add_spring({.body_b = 1, .rest_length = 1, .stiffness = std::int64_t{1} << 60});
  EXPECT_EQ(run_frames(world, {1, 60}, 5), 0U);
  EXPECT_TRUE(near(world.body(1).position, {0, -1, 0}));
}

TEST(Radau, CrossesSingularPosesOfARedundantLoopInAnyPlane) {
  const Quat turn = normalized({1, 0.3_fx, 0.2_fx, -0.4_fx});
  World level = double_four_bar();
  World tilted = double_four_bar(turn);
  EXPECT_EQ(run_frames(level, {1, 100}, 200) + run_frames(tilted, {1, 100}, 200), 0U);
  // It stays a parallelogram. Near the flat pose a rounding is magnified by some thousands.
  EXPECT_TRUE(near(level.body(1).position + Vec3{2}, level.body(3).position, kSolved));
  EXPECT_TRUE(near(rotate(turn, level.body(1).position), tilted.body(1).position, 1024 * kSolved));
  EXPECT_LT(widest_gap(tilted), kSolved);
}

TEST(Radau, MovesBennettsLinkageAtOrderFive) {
  const auto after = [](int frames) {
    World world = bennett_linkage();
    EXPECT_EQ(run_frames(world, {1, 2 * frames}, frames), 0U);
    EXPECT_LT(widest_gap(world), kSolved);
    return world.body(2).position;
  };
  const Vec3 middle = after(40);
  EXPECT_GT(length(middle - bennett_linkage().body(2).position), 0.1_fx);
  // The error's next term is of relative size ω h, which is about 0.1.
  EXPECT_NEAR(std::log2((length(after(20) - middle) / length(middle - after(80))).to_double()), 5,
              0.3);
}

// A matrix made away from the solution locks this loop, and small corrections then hide an error.
TEST(Radau, SolvesBennettsLinkageToRoundingWhateverItsFirstGuess) {
  World guessing = bennett_linkage();
  World blind = guessing;
  for (int frame = 0; frame < 100; ++frame) {
    for (std::size_t index = 0; index < 4; ++index)
      blind.set_joint(index, blind.joint(index).body0, blind.joint(index).body1,
                      blind.joint(index).joint);
    guessing.step({1, 100});
    blind.step({1, 100});
  }
  EXPECT_TRUE(near(guessing.body(2).position, blind.body(2).position, kSolved));
}

// Near 2⁻²⁰ rad the rope's penalty is as stiff along the rail as the masses are, and a pivot passes
// through zero.
TEST(Radau, HalvesNoSubstepForARopeThatIsAlmostPlumb) {
  for (const int mass : {1, 5, 100}) {
    for (Fix128 tilt = two_to(-24); tilt < two_to(-16); tilt *= 1.05_fx) {
      World world = radau_world({0, -10, 0});
      world.add_body({.inertia = Vec3{1, 1, 1}});
      world.add_body({.mass = mass, .position = {tilt, -1, 0}});
      join(world, JointKind::slider, 0, 1, {.axis = {1, 0, 0}});
      world.add_joint(2, 1, std::make_shared<DistanceJoint>(length(world.body(2).position)));
      ASSERT_EQ(run_frames(world, {1, 1000}, 1), 0U) << mass << " kg at " << tilt;
    }
  }
}

TEST(Radau, SharesALoadEquallyBetweenEqualRedundantJoints) {
  World world = radau_world({0, -10, 0});
  world.add_body({.mass = 3, .position = {0, -1, 0}});
  for (int i = 0; i < 3; ++i) world.add_joint(1, 0, std::make_shared<DistanceJoint>(1));
  world.step({1, 60});
  Fix128 sum;
  for (std::size_t joint = 0; joint < 3; ++joint) {
    EXPECT_TRUE(near(world.row_forces(joint)[0], -10, 30 * two_to(-18)));
    sum += world.row_forces(joint)[0];
  }
  EXPECT_TRUE(near(sum, -30));
}

TEST(Radau, GivesTheReactionOfTheStateAtTheFramesEnd) {
  World world = chain(1, JointKind::distance);
  run_frames(world, {1, 60}, 7);
  const RigidBody& bob = world.body(1);
  const Fix128 tension = (dot(bob.velocity, bob.velocity) - 9.81_fx * bob.position.y) / 0.1_fx;
  EXPECT_TRUE(near(world.row_forces(0)[0], -tension));
}

TEST(Radau, SolvesIslandsApartOnAnyNumberOfThreads) {
  World alone = chain(3, JointKind::hinge);
  World crowded = alone;
  for (int i = 0; i < 40; ++i)
    crowded.add_body({.inertia = Vec3{1, 2, 2}, .angular_velocity = {i == 0 ? 200 : i, 1, 0}});
  World threaded = crowded;
  WorldSettings settings = threaded.settings();
  settings.execution.threads = threads_available() ? 2 : 1;
  threaded.set_settings(settings);
  EXPECT_EQ(run_frames(alone, {1, 60}, 3), 0U);
  // 200 rad/s takes four pieces to turn by under 1 rad in each.
  EXPECT_EQ(run_frames(crowded, {1, 60}, 3), 9U);
  EXPECT_EQ(run_frames(threaded, {1, 60}, 3), 9U);
  EXPECT_EQ(alone.body(3), crowded.body(3));
  EXPECT_TRUE(std::ranges::equal(crowded.bodies(), threaded.bodies()));
}

TEST(Radau, GivesTheSameBitsHoweverFramesAreCutAndWhereverTheWorldIs) {
  World single = chain(4, JointKind::hinge, 1000);
  World whole = single;
  WorldSettings settings = whole.settings();
  settings.substeps = 6;
  settings.iterations = 1;
  whole.set_settings(settings);
  const Vec3 far{1000000000, -3000000, 7};
  for (std::size_t index = 0; index < whole.bodies().size(); ++index) {
    RigidBody body = whole.body(index);
    body.position += far;
    whole.set_body(index, body);
  }
  run_frames(single, {1, 96}, 12);
  run_frames(whole, {1, 16}, 2);
  EXPECT_EQ(single.body(4).position + far, whole.body(4).position);
  EXPECT_EQ(single.body(4).angular_velocity, whole.body(4).angular_velocity);
}

// The equations of seed 73 have a root that gains 87%.
TEST(Radau, GainsNoEnergyInRandomStiffMechanisms) {
  for (std::uint64_t seed = 60; seed < 80; ++seed) {
    World world = random_mechanism(seed, seed % 2 == 1);
    const double start = energy_of(world);
    for (int frame = 0; frame < 30; ++frame) {
      world.step({1, 60});
      ASSERT_LT(energy_of(world), 1.01 * start) << "seed " << seed;
    }
  }
}

/// What a class derived from a ready-made joint is to radau: a joint of a user's own.
class OwnHinge : public HingeJoint {
 public:
  using HingeJoint::HingeJoint;
};

TEST(Radau, MovesAJointOfAUsersOwnAsItDoesAReadyMadeOne) {
  const Hinge hinge{
      .axis = {1, 0, 2},
      .local_anchor_b = {-1, 0, 0},
      .drive = Drive{.target = std::nullopt,
                     .row = {.velocity_target = -9, .min_force = -1, .max_force = 1}}};
  const auto after = [](const std::shared_ptr<const RowJoint>& joint) {
    World world = radau_world({0, -10, 0});
    world.add_body({.inertia = Vec3{1, 2, 2}, .position = {1}});
    world.add_joint(1, 0, joint);
    EXPECT_EQ(run_frames(world, {1, 60}, 20), 0U);
    return world;
  };
  const World own = after(std::make_shared<OwnHinge>(hinge));
  const World made = after(std::make_shared<HingeJoint>(hinge));
  EXPECT_TRUE(near(own.body(1).position, made.body(1).position));
  // Its second derivatives are differences, good to 2⁻⁴⁰ of forces of up to 16 N.
  for (std::size_t row = 0; row < 6; ++row)
    EXPECT_TRUE(near(own.row_forces(0)[row], made.row_forces(0)[row], two_to(-34))) << row;
  EXPECT_EQ(own.row_forces(0)[5], -1);
}

}  // namespace
}  // namespace hooke::tests
