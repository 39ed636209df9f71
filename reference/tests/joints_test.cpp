// Rows and hinges.

#include <cmath>

#include "exact/oscillator.hpp"
#include "exact/pendulum.hpp"
#include "tests/support.hpp"

namespace reference {
namespace {

/// A body of 2 kg at x = 1/4, on one row along x.
template <class Real>
Model<Real> on_row(Row<Real> row, const Settings<Real>& settings = {}) {
  Model<Real> model = empty_model(settings);
  model.bodies.push_back({.mass = 2, .position = {0.25, 0, 0}});
  row.axis = {3, 0, 0};
  model.row_joints.push_back({.body_b = 1, .rows = {row}});
  return model;
}

template <class Real>
class Rows : public testing::Test {};
TYPED_TEST_SUITE(Rows, RealTypes);

TYPED_TEST(Rows, ImplicitSpringsAreBackwardEuler) {
  using Real = TypeParam;
  const OscillatorState expected = backward_euler_motion(
      {.mass = 2, .stiffness = 50, .damping = 3, .position = 0.25, .force = 6}, Precise(1) / 480,
      240);
  for (const Drive<Real>& drive : std::vector<Drive<Real>>{
           {.model = RowModel::force_spring, .stiffness = 50, .damping = 3},
           {.model = RowModel::force_based, .stiffness = 50, .damping = 3},
           {.model = RowModel::acceleration_spring, .stiffness = 25, .damping = 1.5}}) {
    const State<Real> state = run(on_row<Real>({.drive = drive}, {.gravity = {3, 0, 0}}), 30);
    const double bound = 4 * 240 * epsilon<Real>();
    EXPECT_LE(gap(state.bodies[1].position.x, expected.position), bound);
    EXPECT_LE(gap(state.row_forces[0][0], -expected.spring_force), 50 * bound);
  }
}

TEST(RowModels, ExplicitOnesTakeTheirErrorsBeforeThePrediction) {
  const auto velocity_after = [](RowModel kind) {
    Model<Precise> model = on_row<Precise>(
        {.drive =
             {.model = kind, .target = 1.25, .target_velocity = 5, .stiffness = 3, .damping = 0.5}},
        {.dt = 0.5, .substeps = 1, .gravity = {2, 0, 0}});
    model.bodies[1].velocity.x = 1;
    return run(model, 1).bodies[1].velocity.x;
  };
  EXPECT_EQ(velocity_after(RowModel::disabled), 2);
  EXPECT_EQ(velocity_after(RowModel::velocity_based), 2 + 3 / 0.5 + 0.5 * 4);
  EXPECT_EQ(velocity_after(RowModel::acceleration_based), 2 + 0.5 * (3 + 0.5 * 4));
}

TEST(HardRows, LeaveNoSpeedBehindUnlessTheyKeepTheirBias) {
  for (const bool keep_bias : {false, true}) {
    const State<Precise> state =
        run(on_row<Precise>({.keep_bias = keep_bias}, {.dt = 0.5, .substeps = 1}), 1);
    EXPECT_EQ(state.bodies[1].position.x, 0);
    EXPECT_EQ(state.bodies[1].velocity.x, keep_bias ? -0.5 : 0);
  }
}

TEST(HardRows, DriveAMotorWithinItsForceLimit) {
  const Model<Precise> model = on_row<Precise>(
      {.drive = {.target = std::nullopt, .target_velocity = 2, .min_force = -3, .max_force = 3}},
      {.dt = 1});
  EXPECT_EQ(run(model, 1).bodies[1].velocity.x, 1.5);
  EXPECT_EQ(run(model, 1).row_forces[0][0], 3);
  EXPECT_EQ(run(model, 2).bodies[1].velocity.x, 2);
}

/// A wall at x = 0 on either side, approached at 1 m/s from 5/16 m in substeps of 1/8 s.
Model<Precise> wall(int side, const Precise& restitution, const Precise& threshold = 0) {
  Row<Precise> row{.restitution = restitution, .bounce_threshold = threshold};
  (side > 0 ? row.drive.min_force : row.drive.max_force) = 0;
  Model<Precise> model = on_row(row, {.dt = 0.5, .substeps = 4});
  model.bodies[1].position.x = side * 0.3125;
  model.bodies[1].velocity.x = -side;
  return model;
}

TEST(HardRows, StopOrBounceAtAWallOnEitherSide) {
  for (const int side : {1, -1}) {
    for (const Model<Precise>& dead : {wall(side, 0), wall(side, 0.5, 1)}) {
      const State<Precise> stopped = run(dead, 1);
      EXPECT_EQ(stopped.bodies[1].position.x, 0);
      EXPECT_EQ(stopped.bodies[1].velocity.x, 0);
      EXPECT_EQ(stopped.events, std::vector(4, 0));
    }
    const State<Precise> bounced = run(wall(side, 0.5), 1);
    EXPECT_EQ(bounced.bodies[1].velocity.x, side * 0.5);
    EXPECT_EQ(bounced.bodies[1].position.x, side * (0.0625 + 2 * 0.0625));
    EXPECT_EQ(bounced.events, (std::vector{0, 0, 1, 0}));
  }
}

TEST(HardRows, CountNoBounceAsSlowAsRounding) {
  for (const double speed : {0x1p-31, 0x1p-29}) {
    Model<Precise> model = wall(1, 0.5);
    model.bodies[1].position.x = 0;
    model.bodies[1].velocity.x = -speed;
    Simulation<Precise> simulation(model);
    simulation.step();
    EXPECT_EQ(simulation.state().bodies[1].velocity.x, speed / 2);
    EXPECT_EQ(simulation.events(), (std::vector{speed > 0x1p-30 ? 1 : 0, 0, 0, 0}));
  }
}

TEST(HardRows, BounceAtTheSpeedFromBeforeGravity) {
  Model<Precise> model = wall(1, 1);
  model.settings = {.dt = 0.5, .substeps = 1, .gravity = {-10, 0, 0}};
  EXPECT_EQ(run(model, 1).bodies[1].velocity.x, 1);
}

TEST(Hints, PutDrivesFirstAndInequalitiesLast) {
  Model<Precise> model = on_row<Precise>({.drive = {.target = 3}, .hint = RowHint::inequality},
                                         {.dt = 1, .substeps = 1});
  std::vector<Row<Precise>>& rows = model.row_joints[0].rows;
  rows.push_back({.axis = {1, 0, 0}, .drive = {.target = 2}});
  rows.push_back({.axis = {1, 0, 0}, .drive = {.target = 1}, .hint = RowHint::drive});
  EXPECT_EQ(run(model, 1).bodies[1].position.x, 3);
  rows.erase(rows.begin());
  EXPECT_EQ(run(model, 1).bodies[1].position.x, 2);
}

TEST(Hints, LetOnePassSolveEqualitiesWithTheSameForces) {
  const auto held = [](RowHint hint, int iterations) {
    Model<Precise> model = empty_model({.substeps = 1,
                                        .iterations = iterations,
                                        .velocity_iterations = iterations,
                                        .gravity = {1, -10, 2}});
    model.bodies.push_back({.mass = 2});
    model.row_joints.push_back({.body_b = 1});
    for (const Vector50& axis : {Vector50{1, 0, 0}, Vector50{1, 2, 0}, Vector50{1, 1, 3}}) {
      model.row_joints[0].rows.push_back(
          {.axis = axis, .drive = {.target = axis.y / 100}, .hint = hint});
    }
    return run(model, 1);
  };
  const State<Precise> direct = held(RowHint::equality, 1);
  const State<Precise> converged = held(RowHint::none, 100);
  EXPECT_GT(pose_gap(held(RowHint::none, 1), converged), 1e-3);
  EXPECT_LE(pose_gap(direct, converged), kRounding);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_LE(gap(direct.row_forces[0][i], converged.row_forces[0][i]), 60 * kRounding);
  }
}

TEST(Hints, DropARedundantEquality) {
  Model<Precise> model = on_row<Precise>({.drive = {.target = 0.25}, .hint = RowHint::equality},
                                         {.gravity = {-10, 0, 0}});
  model.row_joints[0].rows.push_back({.axis = {1, 1e-7, 0}, .hint = RowHint::equality});
  const State<Precise> state = run(model, 1);
  EXPECT_LE(gap(state.row_forces[0][0], 20), 480 * 480 * kRounding);
  EXPECT_EQ(state.row_forces[0][1], 0);
}

// A right Jacobian corrects an error e to within O(e²), and a wrong one to within O(e).
TEST(CoordinateRows, HaveTheJacobiansOfTheirCoordinates) {
  const auto coordinate = [](const Row<Precise>& row, const State<Precise>& state) -> Precise {
    const BodyState<Precise>& a = state.bodies[0];
    const BodyState<Precise>& b = state.bodies[1];
    const Vector50 d = b.position + rotate(b.orientation, row.anchor_b) - a.position -
                       rotate(a.orientation, row.anchor_a);
    return row.kind == RowKind::distance ? norm(d)
                                         : dot(rotate(a.orientation, normalised(row.axis)), d);
  };
  for (const RowKind kind : {RowKind::linear, RowKind::distance}) {
    Model<Precise> model = clamped_pair({.substeps = 1});
    model.springs.clear();
    for (Body<Precise>& body : model.bodies) body.velocity = body.angular_velocity = {};
    Row<Precise> row{
        .anchor_a = {1, 0, 0.5}, .anchor_b = {0, 1, -1}, .kind = kind, .axis = {1, 2, 3}};
    row.drive.target = coordinate(row, run(model, 0)) + 1e-15;
    model.row_joints.push_back({.body_b = 1, .rows = {row}});
    EXPECT_LE(gap(coordinate(row, run(model, 1)), *row.drive.target), 1e-29);
  }
}

TEST(CoordinateRows, TurnTheShortWayRound) {
  for (const int sign : {1, -1}) {
    // From 3 rad to −3 rad is 2π − 6 forwards, whichever sign the quaternion has.
    Model<Precise> model = empty_model({.dt = 1, .substeps = 1});
    model.bodies.push_back(
        {.mass = 1,
         .orientation = {sign * cos(Precise(1.5)), {0, 0, sign * sin(Precise(1.5))}},
         .inertia = Vector50{1, 1, 1}});
    model.row_joints.push_back({.body_b = 1,
                                .rows = {{.kind = RowKind::angular,
                                          .axis = {0, 0, 1},
                                          .drive = {.target = -3},
                                          .keep_bias = true}}});
    EXPECT_LE(gap(run(model, 1).bodies[1].angular_velocity.z, 2 * pi() - 6), kRounding);
  }
}

// The error is C h (1 + O(h)).
TEST(CoordinateRows, ConvergeToThePublishedRigidPendulum) {
  const auto error = [](int substeps) {
    Model<double> model =
        empty_model<double>({.dt = 1, .substeps = substeps, .gravity = {0, -1, 0}});
    model.bodies.push_back({.mass = 1, .position = {1, 0, 0}, .velocity = {0, 1, 0}});
    model.row_joints.push_back(
        {.body_b = 1, .rows = {{.kind = RowKind::distance, .drive = {.target = 1}}}});
    return norm(run(model, 1).bodies[1].position -
                Vector<double>{0.867348640605, 0.497701050476, 0});
  };
  EXPECT_NEAR(error(2000) / error(4000), 2, 0.01);
}

/// A tilted body with I = 1 and m = 1, held level 1 m from a hinge along z.
Model<double> gate(const Settings<double>& settings) {
  Model<double> model = empty_model(settings);
  const Quaternion<double> tilt = normalised(Quaternion<double>{3, {1, -2, 1}});
  model.bodies.push_back(
      {.mass = 1, .position = {1, 0, 0}, .orientation = tilt, .inertia = Vector<double>{1, 1, 1}});
  model.joints.push_back(
      {.body_b = 1, .anchor_b = rotate_back(tilt, {-1, 0, 0}), .axis = {0, 0, 2}});
  return model;
}

TEST(Hinges, ConvergeToTheEllipticPendulumUnderASidewaysLoad) {
  const Precise expected =
      angle_at({.length = 2, .gravity = 10, .amplitude = pi() / 2}, 1) - pi() / 2;
  const auto error = [&](int substeps) {
    return gap(
        run(gate({.dt = 1, .substeps = substeps, .gravity = {0, -10, 5}}), 1).joints[0].angle,
        expected);
  };
  EXPECT_NEAR(error(2000) / error(4000), 2, 0.01);
}

TEST(Hinges, RestOnEitherLimit) {
  for (const int side : {1, -1}) {
    Model<double> model =
        gate({.iterations = 60, .velocity_iterations = 60, .gravity = {0, 10.0 * side, 0}});
    model.joints[0].min = -0.25;
    model.joints[0].max = 0.25;
    const JointState<double> hinge = run(model, 30).joints[0];
    // Each iteration halves the error, so only rounding is left; a force has it over h².
    EXPECT_NEAR(hinge.angle, 0.25 * side, 100 * epsilon<double>());
    EXPECT_NEAR(hinge.force, 10, 480 * 480 * epsilon<double>());
    EXPECT_NEAR(hinge.torque, -10 * side * std::cos(0.25), 480 * 480 * epsilon<double>());
  }
}

TEST(Hinges, DriveAndBounce) {
  Model<double> model = gate({.dt = 1, .substeps = 16});
  model.bodies[1].position = model.joints[0].anchor_b = {};
  model.joints[0].drive = {.target = std::nullopt, .target_velocity = 9, .max_force = 2};
  const State<double> driven = run(model, 1);
  EXPECT_NEAR(driven.bodies[1].angular_velocity.z, 2, 100 * epsilon<double>());
  EXPECT_EQ(driven.joints[0].torque, 2);

  model.joints[0].drive.reset();
  model.joints[0].max = 0.3;
  model.joints[0].restitution = 0.5;
  model.bodies[1].angular_velocity.z = 1;
  EXPECT_NEAR(run(model, 1).bodies[1].angular_velocity.z, -0.5, 100 * epsilon<double>());
}

}  // namespace
}  // namespace reference
