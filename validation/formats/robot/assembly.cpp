#include "formats/robot/assembly.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/robot/inertia.hpp"
#include "scene/check_scene.hpp"
#include "scene/joints.hpp"

namespace validation::robot {
namespace {

// Substeps as long as the model's own step, in frames of at most 10 ms that end on the duration.
Settings settings_of(const Robot& robot, const Number& duration) {
  const Source& source = robot.links[0].source;
  Settings solver{.duration = duration, .method = Method::radau, .source = source};
  const Number step = amount(robot.step, source);
  const int most = static_cast<int>(std::clamp(0.0100001 / robot.step, 1.0, 1000.0));
  solver.substeps = most;
  while (solver.substeps > 0 && !(duration / (solver.substeps * step)).is_integer())
    --solver.substeps;
  if (solver.substeps == 0) solver.substeps = most;
  solver.dt = solver.substeps * step;
  solver.gravity = coordinates(robot.gravity, source);
  return solver;
}

double finite(double value, const Source& where) {
  if (!std::isfinite(value)) refuse(where, "a number here is not finite, or is too large to use");
  return value;
}

}  // namespace

Number amount(double value, const Source& where) {
  return Number::parse(fmt::format("{:.12g}", finite(value, where)));
}

Number coordinate(double value, const Source& where) {
  return Number::parse(fmt::format("{:.10f}", finite(value, where)));
}

Vector coordinates(const Vec& v, const Source& where) {
  return {coordinate(v.x(), where), coordinate(v.y(), where), coordinate(v.z(), where)};
}

Rotation<Number> orientation(const Mat& axes, const Source& where) {
  Eigen::Quaterniond q(axes);
  // Of the two quaternions, the one whose first term that is not zero is positive.
  const std::array terms{q.w(), q.x(), q.y(), q.z()};
  if (*std::find_if(terms.begin(), terms.end(), [](double t) { return !(std::abs(t) < 1e-10); }) <
      0)
    q.coeffs() *= -1;
  const Vector part = coordinates(q.vec(), where);
  return {coordinate(q.w(), where), part.x, part.y, part.z};
}

void Assembly::set_inertia(Body& body, const Inertia& inertia, const Mat& axes) {
  const Mat own = principal_axes(inertia.tensor, axes);
  const Vec moments = (own.transpose() * inertia.tensor * own).diagonal();
  body.mass = amount(inertia.mass, body.source);
  body.position = coordinates(inertia.centre, body.source);
  body.orientation = orientation(own, body.source);
  Vector rounded{amount(moments.x(), body.source), amount(moments.y(), body.source),
                 amount(moments.z(), body.source)};
  // Rounding must not take a flat plate past what a solid can have.
  for (std::size_t i = 0; i < 3; ++i)
    rounded[i] = std::min(rounded[i], rounded[(i + 1) % 3] + rounded[(i + 2) % 3]);
  body.inertia = rounded;
}

void Assembly::add(validation::Joint joint, const Vec& point) {
  joint.anchor_a = joint.anchor_b = coordinates(point, joint.source);
  scene.joints.push_back(std::move(joint));
}

Scene scene_of(Robot& robot, const Number& duration) {
  Assembly assembly(robot);
  Scene& scene = assembly.scene;
  scene.solver = settings_of(robot, duration);
  add_bodies(assembly);
  add_joints(assembly);
  add_shapes(assembly);
  // Only now, as a body may have turned to its shape's axes.
  for (validation::Joint& joint : scene.joints) joint = placed(scene, joint);
  check_scene(scene);
  scene.warnings = robot.left_out.lines();
  scene.notes = robot.notes.lines();
  return std::move(scene);
}

}  // namespace validation::robot
