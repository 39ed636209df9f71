// The seven kinds of joint under the methods of order 1.

#include <array>
#include <cmath>

#include "tests/support.hpp"

namespace reference {
namespace {

using Vec = Vector<double>;

/// A body of 2 kg at the origin, joined there to the world.
Model<double> mounted(Joint<double> joint, const Settings<double>& settings = {}) {
  Model<double> model = empty_model(settings);
  model.bodies.push_back({.mass = 2, .inertia = Vec{0.5, 0.5, 0.5}});
  joint.body_b = 1;
  model.joints.push_back(joint);
  return model;
}

/// Rounding in double over a thousand substeps, and after division by one.
constexpr double kTight = 1e-9;

TEST(JointKinds, TakeAwayTheirOwnFreedomsAndCarryTheLoadAgainstThem) {
  const Vec force{2, -4, 6};
  const Vec torque{0.5, 1, -1.5};
  struct Freedoms {
    JointKind kind;
    Vec slides;
    Vec turns;
  };
  for (const auto& [kind, slides, turns] :
       std::array<Freedoms, 7>{{{JointKind::ball, {}, {1, 1, 1}},
                                {JointKind::hinge, {}, {0, 1, 0}},
                                {JointKind::slider, {0, 1, 0}, {}},
                                {JointKind::cylindrical, {0, 1, 0}, {0, 1, 0}},
                                {JointKind::universal, {}, {0, 1, 1}},
                                {JointKind::fixed, {}, {}},
                                {JointKind::distance, {0, 1, 1}, {1, 1, 1}}}}) {
    // One short substep, over which the directions turn by less than h².
    const double h = 1e-6;
    Model<double> model =
        mounted({.axis = {0, 3, 0}, .kind = kind, .axis_b = {0, 0, 2}, .length = 1},
                {.dt = h, .substeps = 1});
    if (kind == JointKind::distance) model.joints[0].anchor_a = {1, 0, 0};
    model.loads.push_back({.body = 1, .force = force, .torque = torque});
    const State<double> state = run(model, 1);
    SCOPED_TRACE(static_cast<int>(kind));
    EXPECT_LE(norm(2 / h * state.bodies[1].velocity - scale(slides, force)), kTight);
    EXPECT_LE(norm(0.5 / h * state.bodies[1].angular_velocity - scale(turns, torque)), kTight);
    EXPECT_LE(norm(state.joints[0].reaction_force + force - scale(slides, force)), kTight);
    EXPECT_LE(norm(state.joints[0].reaction_torque + torque - scale(turns, torque)), kTight);
  }
}

TEST(JointKinds, GiveTheirTorqueAboutAnchorB) {
  Model<double> model =
      mounted({.anchor_b = {-3, 0, 0}, .kind = JointKind::fixed}, {.gravity = {0, -10, 0}});
  model.bodies[1].position = {3, 0, 0};
  const JointState<double> joint = run(model, 10).joints[0];
  EXPECT_LE(norm(joint.reaction_force - Vec{0, 20, 0}), kTight);
  EXPECT_LE(norm(joint.reaction_torque - Vec{0, 0, 60}), kTight);
}

TEST(JointKinds, KeepBothMomentaOfAFreePairToFirstOrder) {
  for (const JointKind kind : {JointKind::ball, JointKind::hinge, JointKind::slider,
                               JointKind::cylindrical, JointKind::universal, JointKind::fixed}) {
    const auto drift = [&](int substeps) {
      Model<double> model{.settings = {.dt = 0.5, .substeps = substeps}};
      const Vec spin{1, 2, -1};
      const Vec apart{1, 0.5, 0};
      model.bodies = {{.mass = 1, .angular_velocity = spin, .inertia = Vec{1, 1, 1}},
                      {.mass = 1,
                       .position = apart,
                       .velocity = cross(spin, apart),
                       .angular_velocity = spin,
                       .inertia = Vec{1, 1, 1}}};
      model.joints.push_back({.body_b = 1,
                              .anchor_a = {0.25, 0, 0},
                              .anchor_b = Vec{0.25, 0, 0} - apart,
                              .axis = {1, 1, 1},
                              .kind = kind,
                              .axis_b = {1, -1, 0}});
      const auto moment = [&](int frames) {
        Vec sum;
        for (const BodyState<double>& body : run(model, frames).bodies)
          sum += body.angular_velocity + cross(body.position, body.velocity);
        return sum;
      };
      const State<double> end = run(model, 1);
      EXPECT_LE(norm(end.bodies[0].velocity + end.bodies[1].velocity - cross(spin, apart)), kTight);
      return norm(moment(1) - moment(0));
    };
    EXPECT_NEAR(drift(200) / drift(400), 2, 0.1) << static_cast<int>(kind);
  }
}

TEST(JointKinds, CountTurnsAndStopAtALimitBeyondThem) {
  Model<double> model = mounted({.axis = {0, 0, 1}, .min = -15});
  model.bodies[1].angular_velocity = {0, 0, -20};
  Simulation<double> continued(model);
  continued.continue_from(run(model, 30));
  EXPECT_NEAR(continued.state().joints[0].counted_angle, -240 * 2 * std::atan(10.0 / 480), kTight);
  for (int frame = 0; frame < 30; ++frame) continued.step();
  EXPECT_NEAR(continued.state().joints[0].counted_angle, -15, kTight);

  model.joints[0] = {.body_b = 1, .axis = {0, 0, 1}, .kind = JointKind::cylindrical};
  model.bodies[1].velocity = {0, 0, 3};
  const JointState<double> free = run(model, 60).joints[0];
  EXPECT_NEAR(free.counted_angle, -480 * 2 * std::atan(10.0 / 480), kTight);
  EXPECT_NEAR(free.offset, 3, kTight);
}

TEST(JointKinds, FrictionSlidesAtItsForceAndThenHolds) {
  Model<double> model = mounted({.axis = {1, 0, 0}, .kind = JointKind::slider, .friction = 5},
                                {.gravity = {1, 0, 0}});
  model.bodies[1].velocity = {1.5, 0, 0};
  const State<double> sliding = run(model, 30);
  EXPECT_NEAR(sliding.bodies[1].velocity.x, 0.75, kTight);
  EXPECT_NEAR(sliding.joints[0].reaction_force.x, -5, kTight);
  const State<double> stuck = run(model, 90);
  EXPECT_NEAR(stuck.joints[0].offset, 0.75 * (1 - 1.0 / 480), kTight);
  EXPECT_NEAR(stuck.joints[0].reaction_force.x, -2, kTight);
}

TEST(JointKinds, DrivesFollowTheirCurves) {
  const auto after_a_second = [](const Drive<double>& drive) {
    Model<double> model =
        mounted({.axis = {1, 0, 0}, .drive = drive, .kind = JointKind::slider, .curve = 0});
    model.curves.push_back({.points = {{0, 0}, {2, 3}}});
    return run(model, 60).bodies[1];
  };
  const BodyState<double> hard = after_a_second({.target = 2});
  EXPECT_NEAR(hard.position.x, 3, kTight);
  EXPECT_NEAR(hard.velocity.x, 3, kTight);
  EXPECT_NEAR(after_a_second({.target = std::nullopt, .target_velocity = 4}).velocity.x, 6, kTight);
  // The damper aims at rest, so the body lags by c v/k.
  const BodyState<double> sprung = after_a_second(
      {.model = RowModel::force_spring, .target = 2, .stiffness = 20000, .damping = 400});
  EXPECT_NEAR(sprung.position.x, 3 - 400 * 3 / 20000.0, kTight);
}

}  // namespace
}  // namespace reference
