// A scene's joints for a robot's. Their coordinates are 0 at the start.

#include <fmt/format.h>

#include <cmath>

#include "formats/robot/assembly.hpp"
#include "numbers/limits.hpp"

namespace validation::robot {
namespace {

// Limits, friction, a spring and a damper.
void add_laws(const Joint& given, validation::Joint& joint, Remarks& left_out) {
  const auto limit = [&](double value) -> std::optional<Number> {
    if (std::abs(value - given.start) <= limits::kAngle)
      return coordinate(value - given.start, given.source);
    left_out.add(given.source, "limits that are over a million radians or metres away", given.name);
    return std::nullopt;
  };
  if (given.range) {
    joint.min = limit((*given.range)[0]);
    joint.max = limit((*given.range)[1]);
  }
  joint.friction = amount(given.friction, given.source);
  if (given.stiffness == 0 && given.damping == 0) return;
  joint.drive = {.model = RowModel::force_spring,
                 .stiffness = amount(given.stiffness, given.source),
                 .damping = amount(given.damping, given.source)};
  if (given.stiffness != 0)
    joint.drive->target = coordinate(given.rest - given.start, given.source);
}

// A ball joint's damper is the same about every axis, so any three do.
void add_ball_damper(Assembly& assembly, const Joint& given, const validation::Joint& joint) {
  for (const Vector& axis : {Vector{1, 0, 0}, Vector{0, 1, 0}, Vector{0, 0, 1}}) {
    assembly.scene.rows.push_back(
        {.body_a = joint.body_a,
         .body_b = joint.body_b,
         .kind = RowKind::angular,
         .axis = axis,
         .drive = {.model = RowModel::force_spring, .damping = amount(given.damping, given.source)},
         .source = given.source});
  }
  assembly.robot.notes.add(given.source,
                           "these ball joints are damped by rows, which only Hooke's own solvers "
                           "take; delete the rows to try another engine",
                           given.name);
}

void add_joint(Assembly& assembly, std::size_t index) {
  const Link& link = assembly.robot.links[index];
  const Joint& given = link.joint;
  const Pose& pose = assembly.poses[index];
  Remarks& left_out = assembly.robot.left_out;
  if (assembly.welds[index] == 0 || !assembly.bodies[index]) return;
  if (!given.has_coordinate() && (given.range || given.stiffness != 0 || given.friction != 0))
    left_out.add(given.source, "limits, springs and friction of ball and free joints", given.name);
  if (given.motion == Motion::free) {
    if (given.damping != 0) left_out.add(given.source, "damping of free joints", given.name);
    return;
  }
  validation::Joint joint{
      .body_a = assembly.bodies[link.parent].value(),
      .body_b = *assembly.bodies[index],
      .source = given.source,
      .kind = given.motion == Motion::ball ? JointKind::ball : JointKind::fixed};
  if (joint.body_a == joint.body_b) return;
  if (!given.name.empty()) joint.name = assembly.names.of(given.name, "joint", given.source);
  if (given.has_coordinate()) {
    joint.kind = given.motion == Motion::hinge ? JointKind::hinge : JointKind::slider;
    joint.axis = coordinates(pose.linear() * given.axis, given.source);
    add_laws(given, joint, left_out);
  }
  if (given.motion == Motion::ball && given.damping != 0) add_ball_damper(assembly, given, joint);
  assembly.add(std::move(joint), pose * given.anchor);
}

void add_closure(Assembly& assembly, const Closure& given) {
  constexpr double kSixDigits = 1e-6;  // to which a model's frames may be typed
  const auto [first, second] = given.links;
  const Pose on_a = assembly.poses[first] * given.frames[0];
  const Pose gap = on_a.inverse() * assembly.poses[second] * given.frames[1];
  const auto leave_out = [&](const std::string& what) {
    assembly.robot.left_out.add(given.source, what, given.name);
  };
  if (gap.translation().norm() > kSixDigits ||
      (given.kind == JointKind::fixed && !gap.linear().isIdentity(kSixDigits)))
    return leave_out("equalities that do not hold at the start");
  if (assembly.welds[first] == assembly.welds[second] || !assembly.bodies[first] ||
      !assembly.bodies[second])
    return leave_out("equalities that hold nothing that could move");
  assembly.add({.name = assembly.names.of(given.name, "equality", given.source),
                .body_a = *assembly.bodies[first],
                .body_b = *assembly.bodies[second],
                .source = given.source,
                .kind = given.kind},
               on_a.translation());
}

}  // namespace

void add_joints(Assembly& assembly) {
  for (std::size_t i = 1; i < assembly.robot.links.size(); ++i) add_joint(assembly, i);
  for (const Closure& closure : assembly.robot.closures) add_closure(assembly, closure);
}

}  // namespace validation::robot
