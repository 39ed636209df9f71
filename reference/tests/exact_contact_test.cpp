// The exact solution of scenes with contact: its error is under its estimate, and it says what it
// does not know. The budgets are small, to keep the tests quick.

#include <gtest/gtest.h>

#include "tests/known_collisions.hpp"

namespace reference::collisions {
namespace {

constexpr Accuracy kQuick{.tolerance = 1e-9, .work_budget = 1'500'000};

void expect_known(const Known& known, double most_estimate) {
  const Showing showing(known, kQuick);
  EXPECT_LE(showing.worst_share, 1);
  EXPECT_LE(showing.estimate, most_estimate);
  EXPECT_TRUE(showing.remarks.empty());
}

ExactSolution solution_of(const Model<double>& model, int frames,
                          std::int64_t budget = kQuick.work_budget) {
  ExactSolution solution(Conversion<Precise, double>::of(model), {1e-9, budget, frames});
  for (int frame = 0; frame < frames; ++frame) solution.step();
  return solution;
}

// The runs themselves are off by about h v/2, which is over 3e-4 m at this budget.
TEST(ExactContact, LastingContactIsExtrapolated) {
  expect_known(slope(0.5, 0.3, 2.1), 1e-4);
  expect_known(slope(0.2, 0.6, 1.7), 1e-4);
  expect_known(thrown_ball(0.4, 3.3), 1e-4);
  expect_known(sliding_ladder(0.5), 1e-4);
}

TEST(ExactContact, IsolatedImpactsAreLocated) {
  expect_known(bounces(0.7, 0.4), 1e-8);
  expect_known(bounces(1.25, 0.5), 1e-8);  // its impacts, and their end, fall on frames
  expect_known(two_balls(3, 0.8, 25, 0.3), 1e-8);
}

// The finest runs locate impacts equally well, so their differences hide what that leaves.
TEST(ExactContact, ManySlowBouncesStayWithinTheEstimate) {
  const Known known = bounces(0.18353124011773617, 0.7650839909911156);
  EXPECT_LE(Showing(known, {1e-12, 10'000'000}).worst_share, 1);
}

TEST(ExactContact, RockingAndRubbingAreWithinTheirEstimates) {
  expect_known(rocking_block(0.3, 0.1), 1e-2);
  expect_known(rubbing_spring(7, 0.3, 0.4), 1e-2);
}

// At these substeps one stage would leave nothing of the spring's swing, in every run alike.
TEST(ExactContact, AStiffSpringIsNotDampedAway) {
  const Showing showing(rubbing_spring(300, 0, 0.01), {1e-9, 6'000'000});
  EXPECT_LE(showing.worst_share, 1);
  EXPECT_LE(showing.estimate, 0.005);
}

TEST(ExactContact, RingingThatItCannotFollowIsRefused) {
  Model<double> model = on_a_floor<double>(0.5);
  model.deformables.push_back(soft_cube<double>(0.1, 1, {0, 0.01, 0}, 2e11, 7850));
  try {
    solution_of(model, 60);
    ADD_FAILURE() << "runs that all damp its bounce were taken to agree";
  } catch (const NoExactSolution& reason) {
    EXPECT_EQ(reason.reason(), NoExactSolution::Reason::unresolved);
  }
}

// Its lowest particles stop dead, and they are a quarter of its mass. A scheme that damped it would
// leave it on the floor.
TEST(ExactContact, AnUndampedCubeBounces) {
  Model<double> model = on_a_floor<double>(0);
  model.settings.gravity = {};
  model.deformables.push_back(soft_cube<double>(0.1, 2, {0, 0.001, 0}, 1e5, 1000));
  for (Particle<double>& particle : model.deformables[0].particles) particle.velocity.y = -0.1;
  const ExactSolution solution = solution_of(model, 12);
  EXPECT_GT(solution.state().particles[0][13].position.y, 0.06 + solution.error().position);
  EXPECT_LT(solution.error().position, 0.002);
}

TEST(ExactContact, AFastBallDoesNotStepOverAThinWall) {
  Known known{on_a_floor<double>(0), 6};
  known.model.settings.gravity = {};
  known.model.colliders = {{.shape = Shape::box, .size = {0.002, 1, 1}, .restitution = 0.5}};
  known.model.bodies.push_back(ball<double>(1, 0.004, {-10.005, 0, 0}));
  known.model.bodies[1].velocity.x = 700;
  known.truth = [](double t) { return Course{-0.005 - 350 * (t - 1.0 / 70), -350}; };
  expect_known(known, 1e-8);
}

TEST(ExactContact, AKickActsAtItsOwnTime) {
  Known known{on_a_floor<double>(0)};
  known.model.bodies.push_back(ball<double>(2, 0.25, {1e9, 0.25, 0}));
  known.model.kicks.push_back({.body = 1, .time = 0.3001, .impulse = {3, 0, 0}});
  const ExactSolution solution = solution_of(known.model, 60);
  EXPECT_LT(solution.error().position, 1e-9);
  EXPECT_LE(gap(solution.state().bodies[1].position.x - 1e9, 1.5 * (1 - 0.3001)),
            solution.error().position);
}

TEST(ExactContact, WhatNeverTouchesHasItsClosedForm) {
  for (const double height : {30.0, 5.26}) {
    Model<double> model = on_a_floor<double>(0.5);
    model.bodies.push_back(ball<double>(1, 0.25, {0, height, 0}));
    EXPECT_TRUE(solution_of(model, 60).is_closed_form()) << height;
    model.bodies[1].position.y = 5.2499;
    EXPECT_TRUE(solution_of(model, 60).is_by_contact());
  }
}

TEST(ExactContact, ABoxThatSlidesAndSpinsIsSaidNotToBeUnique) {
  Model<double> model = on_a_floor<double>(0.5);
  model.bodies.push_back(box<double>(1, {1, 0.25, 0.5}, {0, 0.125, 0}));
  model.bodies[1].velocity = {1, 0, 2};
  model.bodies[1].angular_velocity = {0, 5, 0};
  const ExactSolution solution = solution_of(model, 40);
  ASSERT_EQ(solution.remarks().size(), 1U);
  EXPECT_EQ(solution.remarks()[0].kind, Remark::Kind::not_unique);
  EXPECT_EQ(solution.remarks()[0].part, (Part{PartKind::body, 1}));

  // Another solution, which the ladder never ran.
  model.settings.substeps = 16;
  Simulation<double> stray(model, {.seeks_freedom = true, .strays = true});
  for (int frame = 0; frame < 40; ++frame) stray.step();
  EXPECT_LE(gap(Conversion<Precise, double>::of(stray.state().bodies[1].position),
                solution.state().bodies[1].position),
            solution.error().position);
}

TEST(ExactContact, ABallThatBouncesAmongSpheresIsSaidToBeChaotic) {
  Model<double> model = on_a_floor<double>(0, 1);
  model.settings.gravity = {};
  model.colliders = {{.shape = Shape::sphere, .radius = 0.5, .restitution = 1.0}};
  for (std::size_t i = 0; i < 6; ++i) {
    const Vector<double> normal = (i < 3 ? 1.0 : -1.0) * Vector<double>::unit(i % 3);
    model.colliders.push_back({.position = -normal, .normal = normal, .restitution = 1.0});
  }
  model.bodies.push_back(ball<double>(1, 0.25, {0.6, 0.6, 0.1}));
  model.bodies[1].velocity = {-7, 3, 5};
  const ExactSolution solution = solution_of(model, 180, 12'000'000);
  ASSERT_EQ(solution.remarks().size(), 1U);
  EXPECT_EQ(solution.remarks()[0].kind, Remark::Kind::sensitive);
  EXPECT_GT(solution.error().position, 1.5);
}

}  // namespace
}  // namespace reference::collisions
