// The kinds of joint, under the methods of order 1.

#include <algorithm>

#include "busy_world.hpp"
#include "support.hpp"

namespace hooke::tests {
namespace {

constexpr std::array kKindsOfJoint{JointKind::hinge,       JointKind::ball,      JointKind::slider,
                                   JointKind::cylindrical, JointKind::universal, JointKind::fixed,
                                   JointKind::distance};
const Vec3 kUpright{0, 0, 1};

std::vector<ConstraintRow> rows_at(const RowJoint& joint, const RigidBody& b, const RigidBody& a) {
  std::vector<ConstraintRow> rows(joint.row_count());
  joint.write_rows({b.position, b.orientation}, {a.position, a.orientation}, rows);
  return rows;
}

RigidBody anywhere(Random& random) {
  return {.position = random.vector(1),
          .velocity = random.vector(1),
          .orientation = normalized(random.rotation()),
          .angular_velocity = random.vector(1)};
}

RigidBody turned_about(RigidBody body, const Vec3& point, const Vec3& axis, Fix128 angle) {
  const Quat turn = from_axis_angle(axis, angle);
  body.position = point + rotate(turn, body.position - point);
  body.orientation = turn * body.orientation;
  return body;
}

JointPlace any_place(JointKind kind, Random& random) {
  JointPlace place{random.vector(1), random.vector(1)};
  place.axis_b = cross(place.axis, random.vector(1));
  if (kind == JointKind::distance) place.point_b = random.vector(1);
  return place;
}

/// A body of 2 kg and 3 kg·m² on a joint along z.
World jointed(JointSpec spec, const Vec3& velocity = {}, const Vec3& spin = {}) {
  World world = world_with(
      {.mass = 2, .inertia = Vec3{3, 3, 3}, .velocity = velocity, .angular_velocity = spin},
      {.substeps = 4});
  world.add_curve(Sine{.frequency = 0.5_fx});
  world.add_curve(BrokenLine{{0, 0}, {0.5_fx, 0}, {0.5_fx, 1}});
  spec.axis = kUpright;
  world.add_joint(1, 0, std::make_shared<StandardJoint>(spec));
  return world;
}

TEST(Joints, EachKindLeavesItsOwnMotionsFreeAndNoOthers) {
  // Whether it holds through: a slide along the axis; a turn about it; one about axis_b; one square
  // to both.
  const std::array<std::string, 7> wanted{"-+--", "-+++", "+---", "++--", "-++-", "----", "-+++"};
  Random random;
  for (const JointKind kind : kKindsOfJoint) {
    const RigidBody a = anywhere(random);
    const RigidBody b = anywhere(random);
    const JointPlace place = any_place(kind, random);
    const StandardJoint joint(joint_at(kind, b, a, place));
    const auto holds = [&](const RigidBody& moved) {
      const auto is_closed = [](const ConstraintRow& row) {
        return abs(row.geometric_error) < kRounding;
      };
      return std::ranges::all_of(rows_at(joint, moved, a), is_closed) ? '+' : '-';
    };
    EXPECT_EQ(holds(b), '+');
    RigidBody slid = b;
    slid.position += place.axis;
    std::string found{holds(slid)};
    for (const Vec3& axis : {place.axis, place.axis_b, cross(place.axis, place.axis_b)})
      found += holds(turned_about(b, place.point, axis, 1));
    EXPECT_EQ(found, wanted.at(static_cast<std::size_t>(kind)));
  }
}

// A central difference over ±2⁻²⁰ s errs by 2⁻⁴⁰/6 of a third derivative that is under 1000.
TEST(Joints, EachRowsJacobianIsItsErrorsDerivative) {
  Random random;
  const auto after = [](RigidBody body, Fix128 time) {
    body = turned_about(body, body.position, body.angular_velocity,
                        time * length(body.angular_velocity));
    body.position += time * body.velocity;
    return body;
  };
  for (const JointKind kind : kKindsOfJoint) {
    const RigidBody a = anywhere(random);
    const RigidBody b = anywhere(random);
    JointSpec spec = joint_at(kind, anywhere(random), a, any_place(kind, random));
    if (kind == JointKind::slider) spec.min = 0;
    const StandardJoint joint(spec);
    const Fix128 time = two_to(-20);
    const auto earlier = rows_at(joint, after(b, -time), after(a, -time));
    const auto later = rows_at(joint, after(b, time), after(a, time));
    std::size_t i = 0;
    for (const ConstraintRow& row : rows_at(joint, b, a)) {
      const Fix128 speed = dot(b.velocity, row.linear0) + dot(b.angular_velocity, row.angular0) -
                           dot(a.velocity, row.linear1) - dot(a.angular_velocity, row.angular1);
      EXPECT_TRUE(near((later[i].geometric_error - earlier[i].geometric_error) / (2 * time), speed,
                       two_to(-32)))
          << static_cast<int>(kind) << ", row " << i;
      ++i;
    }
  }
}

TEST(Joints, AHingeMovesAsAHingeJointToTheBit) {
  Random random;
  const Vec3 axis = random.vector(1);
  const Vec3 anchor = random.vector(1);
  const Drive drive{0.3_fx, {.response = RowResponse::force_spring, .stiffness = 9}};
  World old = world_with({.inertia = Vec3{1, 2, 2}, .position = -anchor}, {.gravity = {0, -9, 0}});
  World world = old;
  old.add_joint(1, 0,
                std::make_shared<HingeJoint>(Hinge{
                    .axis = axis, .local_anchor_b = anchor, .max_angle = 0.01_fx, .drive = drive}));
  world.add_joint(1, 0,
                  std::make_shared<StandardJoint>(JointSpec{
                      .local_anchor_b = anchor, .axis = axis, .max = 0.01_fx, .drive = drive}));
  run(old, 20);
  run(world, 20);
  EXPECT_EQ(state_of(world), state_of(old));
  EXPECT_EQ(world.joint_reaction(0), old.joint_reaction(0));
}

// Predict turns a body by 2 atan(h ω/2) in each substep.
TEST(Joints, AFreeAngleCountsItsTurns) {
  for (const JointKind kind : {JointKind::hinge, JointKind::cylindrical}) {
    World world = jointed({.kind = kind}, 2 * kUpright, -48 * kUpright);
    run(world, 30);
    EXPECT_TRUE(near(world.joint_angle(0).value(), -240 * atan2(1, 10), 120 * kRounding));
    EXPECT_EQ(world.joint_offset(0).has_value(), kind == JointKind::cylindrical);
    EXPECT_TRUE(near(world.joint_offset(0).value_or(1), 1));
  }
  EXPECT_FALSE(jointed({.kind = JointKind::slider}).joint_angle(0));
}

// A limit's last correction is a turn of 2 atan(e/2), and the next substep removes what that
// leaves.
TEST(Joints, LimitsStopAtAnyNumberOfTurns) {
  for (const int way : {-1, 1}) {
    World wheel = jointed({.min = -20, .max = 20}, {}, 50 * way * kUpright);
    World sled = jointed({.kind = JointKind::slider, .min = -20, .max = 20}, 50 * way * kUpright);
    run(wheel, 25);
    run(sled, 25);
    EXPECT_TRUE(near(wheel.joint_angle(0).value(), 20 * way, two_to(-10)));
    EXPECT_LE(abs(wheel.joint_angle(0).value()), 20);
    EXPECT_TRUE(near(sled.joint_offset(0).value(), 20 * way));
    EXPECT_TRUE(near(sled.body(1).velocity, {}, two_to(-40)));
  }
}

TEST(Joints, FrictionSlowsSteadilyAndThenHolds) {
  World sled = jointed({.kind = JointKind::slider, .friction = 6}, kUpright);
  World wheel = jointed({.friction = 6}, {}, -kUpright);
  run(sled, 10);
  run(wheel, 10);
  EXPECT_TRUE(near(sled.body(1).velocity.z, 0.5_fx));
  EXPECT_TRUE(near(sled.joint_reaction(0).force, -6 * kUpright));
  EXPECT_TRUE(near(wheel.body(1).angular_velocity.z, Fix128(-2) / 3));
  EXPECT_TRUE(near(wheel.joint_reaction(0).torque, 6 * kUpright));

  sled.add_load({.body = 1, .force = -5 * kUpright});
  run(sled, 10);
  const Fix128 stopped_at = sled.joint_offset(0).value();
  run(sled, 10);
  EXPECT_TRUE(near(sled.joint_offset(0).value(), stopped_at));
  EXPECT_TRUE(near(sled.joint_reaction(0).force, 5 * kUpright));
}

// Predict moves the body by h² g, about 10⁻¹⁰ m here, and the rows do not undo it to second order.
TEST(Joints, AWeldsReactionBalancesTheWeightAboutItsPoint) {
  Random random;
  const Vec3 gravity = random.vector(9);
  const Vec3 point = random.vector(1);
  World world = world_with({.mass = 2,
                            .inertia = Vec3{1, 2, 2},
                            .position = random.vector(1),
                            .orientation = random.rotation()},
                           {.gravity = gravity, .substeps = 1});
  world.add_joint(1, 0,
                  std::make_shared<StandardJoint>(
                      joint_at(JointKind::fixed, world.body(1), world.body(0), {point})));
  world.step(two_to(-18));
  const Reaction reaction = world.joint_reaction(0);
  EXPECT_TRUE(near(reaction.force, -2 * gravity, two_to(-20)));
  EXPECT_TRUE(
      near(reaction.torque, cross(world.body(1).position - point, -2 * gravity), two_to(-20)));
}

TEST(Joints, AHardDriveKeepsToItsCurveAndItsRate) {
  World sled = jointed({.kind = JointKind::slider, .drive = Drive{.target = 3}, .curve = 0});
  run(sled, 20);
  EXPECT_TRUE(near(sled.joint_offset(0).value(), 3 * sin(Fix128::pi() / 3)));
  EXPECT_TRUE(near(sled.body(1).velocity.z, 1.5_fx * Fix128::pi()));

  // It turns by 2 atan(e/2), which is e³/12 short, for an e of under 0.14 rad.
  World wheel = jointed({.drive = Drive{.target = 10}, .curve = 0});
  run(wheel, 20);
  EXPECT_TRUE(near(wheel.joint_angle(0).value(), 10 * sin(Fix128::pi() / 3), 0.00023_fx));
  EXPECT_TRUE(near(wheel.body(1).angular_velocity.z, 5 * Fix128::pi()));
}

TEST(Joints, AStepMovesASpringsTargetOrAMotorsSpeedFromTheNextSubstepOn) {
  const Drive spring{4, {.response = RowResponse::force_spring, .stiffness = 5, .damping = 1}};
  for (const Drive& drive : {spring, Drive{std::nullopt, {.velocity_target = 4}}}) {
    World late = jointed({.kind = JointKind::slider, .drive = drive, .curve = 1});
    World at_once = jointed({.kind = JointKind::slider, .drive = drive});
    run(late, 30);
    EXPECT_EQ(late.body(1), at_once.body(1));
    run(late, 5);
    run(at_once, 5);
    EXPECT_GT(late.joint_offset(0), 0);
    EXPECT_EQ(late.body(1), at_once.body(1));
  }
}

TEST(Joints, WhatMakesNoSenseIsRefused) {
  const auto refused = [](std::string_view words, const JointSpec& spec) {
    return throws(words, [&] { jointed(spec); });
  };
  EXPECT_TRUE(throws("axis must not be zero", [] { return StandardJoint({}); }));
  EXPECT_TRUE(refused("axis must not be zero", {.kind = JointKind::universal}));
  EXPECT_TRUE(refused("square", {.kind = JointKind::universal, .axis_b = {1, 0, 1.1e-6_fx}}));
  EXPECT_NO_THROW(jointed({.kind = JointKind::universal, .axis_b = {1, 0, 0.9e-6_fx}}));
  EXPECT_TRUE(refused("zero quaternion", {.rest = {0}}));
  EXPECT_TRUE(refused("length must be positive", {.kind = JointKind::distance}));
  EXPECT_TRUE(refused("none that Hooke has", {.kind = static_cast<JointKind>(7)}));
  EXPECT_TRUE(refused("only a hinge or a slider", {.kind = JointKind::ball, .min = 0}));
  EXPECT_TRUE(refused("only a hinge or a slider", {.kind = JointKind::cylindrical, .friction = 1}));
  EXPECT_TRUE(refused("only a hinge or a slider", {.kind = JointKind::fixed, .drive = Drive()}));
  EXPECT_TRUE(refused("in order", {.min = 1, .max = 0}));
  EXPECT_TRUE(refused("friction must not be negative", {.friction = -1}));
  EXPECT_TRUE(refused("restitution", {.min = 0, .restitution = 2}));
  EXPECT_TRUE(refused("needs a drive", {.curve = 0}));
  EXPECT_TRUE(refused("with a step", {.drive = Drive(), .curve = 1}));
  EXPECT_TRUE(throws<std::out_of_range>("curve 2 does not exist",
                                        [] { jointed({.drive = Drive(), .curve = 2}); }));
  World world = jointed({.drive = Drive(), .curve = 0});
  EXPECT_TRUE(throws("with a step", [&] { world.set_curve(0, world.curves()[1]); }));
  for (const int stages : {-1, 4})
    EXPECT_TRUE(throws("stages", [&] { world.set_settings({.stages = stages}); }));
}

}  // namespace
}  // namespace hooke::tests
