// The Taylor series of large scenes, held to their own estimates against the other methods.

#include <gmock/gmock.h>

#include "exact/disagreement.hpp"
#include "exact/integration.hpp"
#include "tests/mechanisms.hpp"

namespace reference::series_tests {
namespace {

using mechanisms::join;
using mechanisms::level_chain;

/// In every frame, within what both are unsure of. Returns the estimate of the first.
ErrorEstimate expect_alike(const Model<Precise>& model, double tolerance,
                           const Model<Precise>& other, double other_tolerance, int frames) {
  ExactSolution series(model, {.tolerance = tolerance});
  ExactSolution truth(other, {.tolerance = other_tolerance, .work_budget = 1'000'000'000});
  for (int frame = 0; frame < frames; ++frame) {
    series.step();
    truth.step();
    Disagreement<Precise> apart;
    apart.include(truth.state(), series.state());
    EXPECT_LE(apart.largest().position, series.error().position + truth.error().position);
    EXPECT_LE(apart.largest().velocity, series.error().velocity + truth.error().velocity);
    EXPECT_LE(apart.largest().force, series.error().force + truth.error().force);
  }
  EXPECT_NE(series.work(), 0);
  return series.error();
}

/// The same motion, with enough springs that do nothing to be taken by the series.
Model<Precise> padded(Model<Precise> model) {
  model.bodies.push_back({.kind = BodyKind::fixed});
  model.springs.resize(model.springs.size() + 64,
                       {.body_b = model.bodies.size() - 1, .stiffness = 1});
  return model;
}

ErrorEstimate expect_springs_right(const Model<Precise>& model, int frames) {
  return expect_alike(padded(model), 1e-12, model, 1e-20, frames);
}

/// Each kind of spring between points, one of them to a body that is led.
Model<Precise> network(const Vector50& origin = {}) {
  Model<Precise> model = empty_model({.gravity = {0, -10, 1}});
  model.bodies.push_back({.mass = 1, .position = {1, 0.25, 0}, .velocity = {0, 1, 2}});
  model.bodies.push_back({.mass = 3, .position = {1.5, -1, 0.5}, .force = {2, 0, 0}});
  model.bodies.push_back(
      {.kind = BodyKind::kinematic, .position = {2, 0, 0}, .velocity = {1, 0, 1}});
  for (Body<Precise>& body : model.bodies) body.position += origin;
  model.springs = {
      {.body_b = 1, .anchor_a = {0, 0.5, 0}, .rest_length = 0.75, .stiffness = 900, .damping = 3},
      {.body_a = 1, .body_b = 2, .stiffness = 200, .damping = 2},
      {.body_a = 2,
       .body_b = 3,
       .rest_length = 1,
       .stiffness = 500,
       .damping = 4,
       .isotropic_damper = true}};
  return model;
}

TEST(SpringSeries, FollowsEachKindOfSpringThroughAKickAndDamping) {
  Model<Precise> model = network();
  model.settings.damping_factor = 0.875;
  model.kicks.push_back({.body = 2, .time = 0.025, .impulse = {1, 2, 3}});
  EXPECT_LE(expect_springs_right(model, 4).position, 1e-12);
}

TEST(SpringSeries, KeepsItsDigitsFarFromTheOrigin) {
  // Double alone would be off by 1e-10 m from the start.
  EXPECT_LE(expect_springs_right(network({1e6, -1e6, 0}), 3).position, 1e-9);
}

TEST(SpringSeries, FollowsALightBodyOnStiffSprings) {
  Model<Precise> model = network();
  model.settings.dt = 0x1p-12;
  model.bodies[1].mass = 1e-6;
  model.springs[0].damping = model.springs[1].damping = 0.001;
  EXPECT_LE(expect_springs_right(model, 2).position, 1e-11);
}

TEST(SpringSeries, ShowsATinyMotionUnderALargeLoad) {
  Model<Precise> model = empty_model({.gravity = {0, -10, 0}});
  model.bodies.push_back({.mass = 1, .position = {0, Precise::parse("-1.01"), 0}});
  model.bodies.push_back(
      {.mass = 1, .position = {0, Precise::parse("-2.015"), 0}, .velocity = {1e-11, 1e-11, 0}});
  for (std::size_t i = 0; i < 2; ++i)
    model.springs.push_back({.body_a = i, .body_b = i + 1, .rest_length = 1, .stiffness = 2000});
  EXPECT_LE(expect_springs_right(model, 3).position, 1e-14) << "it moves by 5e-13 m";
}

TEST(SpringSeries, GivesWayWhereASpringsEndsPass) {
  // x = 1 − 2 sin(10 t) reaches 0 at t = π/60. By symmetry it is then −1 at π/30.
  Model<Precise> model = standard_spring(Precise(0), {.dt = pi() / 30});
  model.springs[0].rest_length = 1;
  model.bodies[1] = {.mass = 1, .position = {1, 0, 0}, .velocity = {-20, 0, 0}};
  ExactSolution solution(padded(model));
  solution.step();
  EXPECT_LE(gap(solution.state().bodies[1].position.x, -1), solution.error().position);
  EXPECT_LE(solution.error().position, 1e-11);
}

TEST(SpringSeries, IsHonestAboutChaos) {
  Model<Precise> model = empty_model({.dt = 0.25, .gravity = {0, -10, 0}});
  for (std::size_t i = 0; i < 2; ++i) {
    model.bodies.push_back({.mass = 1, .position = {0.25, i + 1, 0}});
    model.springs.push_back({.body_a = i, .body_b = i + 1, .rest_length = 1, .stiffness = 200});
  }
  EXPECT_GT(expect_alike(padded(model), 1e-7, model, 1e-13, 80).position, 1e-7);
}

bool is_by_series(const Model<Precise>& model) {
  WorkMeter meter({});
  return Integration::by_islands(model, 1e-9, Integration::Grade::fine, meter, true)->is_explicit();
}

/// Against collocation, which a kick of nothing calls for.
ErrorEstimate expect_tree_right(const Model<Precise>& model, double tolerance, int frames) {
  Model<Precise> other = model;
  other.kicks.push_back({.body = 1});
  EXPECT_TRUE(is_by_series(model));
  EXPECT_FALSE(is_by_series(other));
  return expect_alike(model, tolerance, other, 1e-12, frames);
}

/// Tumbling bodies on every kind of joint, named in either order, with points on rods for leaves.
/// Their velocities do not keep to the joints.
Model<Precise> tree(bool is_held, const Vector50& origin = {}) {
  using enum JointKind;
  constexpr std::array kKinds{hinge, ball, slider, universal, fixed, cylindrical, distance};
  Model<Precise> model = mechanisms::under_gravity(Precise(1) / 50);
  for (std::size_t i = 1; i <= 32; ++i) {
    const Precise n(i);
    const bool is_point = i > 28;
    Body<Precise>& body = model.bodies.emplace_back(
        Body<Precise>{.mass = 1 + n / 8,
                      .position = origin + Vector50{n / 8, sin(n), cos(2 * n)},
                      .velocity = {cos(n), 0, sin(3 * n)},
                      .orientation = {2, {sin(n), cos(3 * n), 0.5}},
                      .force = {0, 0, cos(n)}});
    if (!is_point) {
      body.inertia = Vector50{0.25, 0.375, 0.5};
      body.angular_velocity = {1, cos(n), sin(2 * n)};
      body.torque = {sin(n), 0, 0.5};
    }
    if (i == 1 && !is_held) continue;
    const auto [a, b] = i % 3 == 0 ? std::pair(i, i / 2) : std::pair(i / 2, i);
    const JointKind kind = is_point ? distance : kKinds[i % kKinds.size()];
    const Vector50 axis{1, sin(n), cos(n)};
    Joint<Precise>& joint = join(model, kind, a, b, body.position + Vector50{0.25, 0, 0.125}, axis);
    joint.axis_b = rotate_back(normalised(model.bodies[b].orientation), cross(axis, {0, 1, 2}));
    if (kind != distance) continue;
    (a == i ? joint.anchor_a : joint.anchor_b) = {};
    joint.length = norm(Vector50{0.25, 0, 0.125});
  }
  return model;
}

TEST(TreeSeries, FollowsEachKindOfJoint) {
  EXPECT_LE(expect_tree_right(tree(true), 1e-12, 2).position, 1e-11) << "it is under 10 m wide";
}

TEST(TreeSeries, FollowsAFreeTreeThatIsDampedFarFromTheOrigin) {
  Model<Precise> model = tree(false, {1e7, 0, -1e7});
  model.bodies[3].damping_factor = 0.5;
  model.bodies[4].angular_damping_factor = 0.25;
  EXPECT_LE(expect_tree_right(model, 1e-9, 2).position, 1e-8);
}

/// Turned as a whole, so that no coordinate is exactly zero.
Model<Precise> tilted(Model<Precise> model) {
  const Quaternion<Precise> q = normalised(Quaternion<Precise>{3, {1, -2, 0.5}});
  model.settings.gravity = rotate(q, model.settings.gravity);
  for (Body<Precise>& body : model.bodies) {
    body.position = rotate(q, body.position);
    body.orientation = q;
  }
  return model;
}

TEST(TreeSeries, FollowsAHeavyLoadOnLightLinks) {
  EXPECT_LE(expect_tree_right(tilted(level_chain(32, 0.0078125, 1e4)), 1e-9, 1).position, 1e-8);
  expect_tree_right(level_chain(32, 0.0078125, 1e6), 1e-9, 1);
  expect_tree_right(tilted(level_chain(32, 0.0078125, 1e6)), 1e-9, 1);
}

// Rounding in the matrix grows as the cube of the length, and only a tilt lets it into the motion.
TEST(TreeSeries, GivesALongChainTheSameMotionAtAnyTilt) {
  const Model<Precise> model = level_chain(600, Precise(1) / 60);
  ExactSolution level(model, {.tolerance = 1e-12});
  ExactSolution askew(tilted(model), {.tolerance = 1e-12});
  level.step();
  askew.step();
  const Quaternion<Precise> q = tilted(model).bodies[0].orientation;
  for (std::size_t i = 1; i < model.bodies.size(); ++i) {
    ASSERT_LE(gap(rotate(q, level.state().bodies[i].position), askew.state().bodies[i].position),
              2 * (level.error().position + askew.error().position));
  }
  EXPECT_LE(askew.error().position, 150 * 1e-12) << "it is 150 m long";
}

// Both runs round the tilt alike, and would fall alike, if one were not disturbed.
TEST(TreeSeries, IsHonestAboutABalanceThatRoundingUpsets) {
  Model<Precise> model = level_chain(32, 0.03125);
  model.settings.gravity = {-10, 0, 0};
  model = tilted(model);
  ExactSolution solution(model, {.tolerance = 1e-9});
  const State<Precise> at_rest = solution.state();
  for (int frame = 0; frame < 10; ++frame) {
    solution.step();
    EXPECT_LE(pose_gap(solution.state(), at_rest), solution.error().position);
  }
  EXPECT_GT(pose_gap(solution.state(), at_rest), 1e-6) << "or the test shows nothing";
}

TEST(TreeSeries, LeavesAStiffChainThatHangsStillToCollocation) {
  Model<Precise> model = level_chain(32, 1, 1e4);
  model.settings.gravity = {10, 0, 0};
  model.bodies[1].angular_velocity.z = 1e-20;
  ASSERT_TRUE(is_by_series(model));
  ExactSolution solution(model, {.tolerance = 1e-9, .work_budget = 1'500'000, .frames = 2});
  const State<Precise> at_rest = solution.state();
  solution.step();
  solution.step();
  EXPECT_LE(pose_gap(solution.state(), at_rest), solution.error().position);
  EXPECT_LE(solution.error().position, 1e-8);
}

TEST(TreeSeries, CountsWholeTurns) {
  Model<Precise> model = level_chain(32, 0.25);
  model.settings.gravity = {};
  // The last link turns about its own length, which disturbs nothing.
  model.joints.back().axis = {1, 0, 0};
  model.bodies.back().angular_velocity.x = 100;
  ASSERT_TRUE(is_by_series(model));
  ExactSolution solution(model);
  solution.step();
  EXPECT_LE(gap(solution.state().joints.back().counted_angle, 25), solution.error().position);
}

TEST(TreeSeries, TakesNothingButATreeOfClosedEqualities) {
  const auto is_taken_after = [](const auto& change) {
    Model<Precise> model = level_chain(32, 0.125);
    change(model);
    return is_by_series(model);
  };
  EXPECT_TRUE(is_taken_after([](auto& /*model*/) {}));
  EXPECT_FALSE(is_taken_after([](auto& m) { join(m, JointKind::ball, 32, 0, {8, 0, 0}); }));
  EXPECT_FALSE(is_taken_after([](auto& m) { join(m, JointKind::ball, 7, 9, {2, 0, 0}); }));
  EXPECT_FALSE(is_taken_after([](auto& m) { m.joints[5].min = Precise(-1); }));
  EXPECT_FALSE(is_taken_after([](auto& m) { m.joints[5].friction = 1; }));
  EXPECT_FALSE(is_taken_after([](auto& m) { m.joints[5].drive.emplace(); }));
  EXPECT_FALSE(is_taken_after([](auto& m) { m.joints[5].anchor_a.y = 1e-9; }));
  EXPECT_FALSE(is_taken_after([](auto& m) { m.bodies[5].inertia.reset(); }));
  EXPECT_FALSE(is_taken_after([](auto& m) { m.bodies[0].kind = BodyKind::kinematic; }));
}

}  // namespace
}  // namespace reference::series_tests
