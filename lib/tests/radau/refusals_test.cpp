#include "radau/mechanisms.hpp"
#include "support.hpp"

namespace hooke::tests {
namespace {

World with_row(const Coordinate& coordinate) {
  World world = radau_world();
  world.add_body({.position = {1}});
  world.add_joint(1, 0, std::make_shared<CoordinateJoint>(std::vector{coordinate}));
  return world;
}

StepError failure_of(World& world) {
  const std::vector<RigidBody> before(world.bodies().begin(), world.bodies().end());
  const std::uint64_t frames = world.frame_count();
  try {
    world.step({1, 10});
  } catch (const StepError& error) {
    EXPECT_EQ(error.cause(), ArithmeticError::Cause::no_convergence);
    EXPECT_TRUE(std::ranges::equal(before, world.bodies()));
    EXPECT_EQ(world.frame_count(), frames);
    return error;
  }
  ADD_FAILURE() << "the step succeeded";
  return {ArithmeticError::Cause::overflow, {}, 0};
}

TEST(RadauRefusals, NameARowThatDescribesNoMotion) {
  const auto refused = [](const char* words, const Coordinate& coordinate) {
    return throws(words, [&] { with_row(coordinate).step(1); });
  };
  EXPECT_TRUE(refused("joint 0, row 0: radau takes no velocity-based",
                      {.axis = {1}, .drive = {.row = {.response = RowResponse::spring_model}}}));
  EXPECT_TRUE(refused("target velocity", {.axis = {1}, .drive = {.row = {.velocity_target = 1}}}));
  EXPECT_TRUE(refused("use a ball joint", {.kind = Coordinate::Kind::distance}));
}

TEST(RadauRefusals, NameAnOwnRowWhoseJacobianIsNotItsDerivative) {
  struct Doubled : RowJoint {
    [[nodiscard]] std::size_t row_count() const override { return 2; }
    void write_rows(const Pose& b, const Pose& /*a*/,
                    std::span<ConstraintRow> rows) const override {
      rows[0] = {.linear0 = {1, 0, 0}, .geometric_error = b.position.x};
      rows[1] = {.linear0 = {0, 1, 0}, .geometric_error = 2 * b.position.y};
    }
  };
  World world = radau_world();
  world.add_body({});
  world.add_joint(1, 0, std::make_shared<Doubled>());
  EXPECT_TRUE(throws("joint 0, row 1: radau needs", [&] { world.step(1); }));
}

TEST(RadauFailures, NameOneOfTwoJointsThatContradictEachOther) {
  World world = chain(3, JointKind::distance);
  world.add_joint(3, 2, std::make_shared<DistanceJoint>(0.11_fx));
  const StepError error = failure_of(world);
  EXPECT_EQ(error.site().kind, StepSite::Kind::joint);
  EXPECT_GE(error.site().index, 2U);
  EXPECT_NE(std::string(error.what()).find("contradict"), std::string::npos);
}

TEST(RadauFailures, NameOneOfTwoMotorsThatContradictEachOther) {
  const auto motor = [](Fix128 speed) {
    return Coordinate{.axis = {1},
                      .drive = {.target = std::nullopt, .row = {.velocity_target = speed}}};
  };
  World world = with_row(motor(1));
  world.add_joint(1, 0, std::make_shared<CoordinateJoint>(std::vector{motor(2)}));
  EXPECT_EQ(failure_of(world).site().kind, StepSite::Kind::joint);
}

TEST(RadauFailures, UndoTheFrameInWhichALinkageIsPulledPastItsReach) {
  World world = radau_world();
  world.add_body({.position = {0.8_fx, 0.6_fx, 0}});
  world.add_body({.kind = BodyKind::kinematic, .position = {1.6_fx}, .velocity = {1.1_fx}});
  world.add_joint(1, 0, std::make_shared<DistanceJoint>(1));
  world.add_joint(1, 2, std::make_shared<DistanceJoint>(1));
  run_frames(world, {1, 10}, 3);
  EXPECT_EQ(failure_of(world).site().kind, StepSite::Kind::joint);
  world.remove_joint(1);
  world.step({1, 10});
  EXPECT_EQ(world.frame_count(), 4U);
}

}  // namespace
}  // namespace hooke::tests
