#include "cases/joint_scenes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/cost.hpp"
#include "analysis/links.hpp"
#include "cases/sample_texts.hpp"
#include "formats/toml/read_scene.hpp"
#include "scene/joints.hpp"
#include "scene/methods.hpp"

namespace validation {
namespace {

std::vector<PreciseVector> vector_column(const Run& run, const std::string& prefix) {
  const Samples x = run.column(prefix + "x");
  const Samples y = run.column(prefix + "y");
  const Samples z = run.column(prefix + "z");
  std::vector<PreciseVector> vectors;
  vectors.reserve(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) vectors.push_back({x[i], y[i], z[i]});
  return vectors;
}

}  // namespace

void add_joint(Scene& scene, Joint joint) {
  if (!preset_of(joint.kind).has_axis) joint.axis = {};
  if (joint.kind != JointKind::universal) joint.axis_b = {};
  scene.joints.push_back(placed(scene, std::move(joint)));
}

std::size_t add_curve(Scene& scene, Curve curve) {
  curve.name = fmt::format("curve{}", scene.curves.size());
  scene.curves.push_back(std::move(curve));
  return scene.curves.size() - 1;
}

Scene Mount::scene(const Settings& settings) const {
  Scene made{.solver = settings};
  made.solver.gravity = in_world(gravity);
  Joint turned = joint;
  turned.name = "joint";
  turned.body_a = made.add({.name = "post",
                            .kind = post_spin == Vector{} ? BodyKind::fixed : BodyKind::kinematic,
                            .orientation = kPostTurn,
                            .angular_velocity = in_world(post_spin)});
  Body body = part;
  body.name = "part";
  body.orientation = kPartTurn;
  for (Vector* v : {&body.position, &body.velocity, &body.angular_velocity, &body.force,
                    &body.torque, &turned.anchor_a, &turned.anchor_b, &turned.axis, &turned.axis_b})
    *v = in_world(*v);
  turned.body_b = made.add(std::move(body));
  add_joint(made, std::move(turned));
  return made;
}

std::vector<PreciseVector> reaction_forces(const Run& run, const std::string& joint) {
  return vector_column(run, joint + ".f");
}

std::vector<PreciseVector> reaction_torques(const Run& run, const std::string& joint) {
  return vector_column(run, joint + ".t");
}

Precise widest_opening(const Run& run) {
  Precise widest;
  for (const Frame& frame : std::span(run.frames).subspan(1)) {
    for (const Joint& joint : run.scene->joints) {
      if (joint.kind == JointKind::ball || joint.kind == JointKind::hinge)
        widest = max(widest, norm(separation(joint, frame)));
    }
  }
  return widest;
}

Scene mechanism(std::string_view name) {
  for (const auto& [stem, text] : kMechanisms) {
    if (stem == name)
      return parse_scene(std::string(text), fmt::format("examples/mechanisms/{}.toml", name));
  }
  throw std::logic_error("no such mechanism");
}

Run long_run(Study& study, const Scene& scene, std::int64_t frames, std::int64_t stride) {
  if (&study.solver() == &kReferenceSolver &&
      estimated_seconds(scene, kReferenceSolver) > Study::kSecondsForOneOracle)
    throw Unsupported("50 digits would take too long");
  Run whole = study.run_alone(scene, stride);
  Scene start = scene;
  start.solver.duration =
      std::min(scene.solver.duration, scene.solver.dt * frames * (study.thorough() ? 5 : 1));
  study.run(start);
  study.cite(fmt::format("Rounding is judged over the first {} s.",
                         start.solver.duration.to_precise().general(3)));
  return whole;
}

Run exact_run(const Study& study, const Scene& scene, std::int64_t stride, Digits digits) {
  if (study.solver().is_engine) throw Unsupported("this is about Hooke's own solvers");
  return {record_exact(scene, stride, digits), kQuickExactSolver.arithmetic};
}

Bound truncation(const Run& run, const Precise& omega, const Precise& size, std::string unit) {
  const int order = order_of(run.scene->solver);
  const Precise cycles = max(1, omega * run.frames.back().time);
  int factorial = 1;
  for (int k = 2; k <= order + 1; ++k) factorial *= k;
  return {size * pow(omega * run.h(), order) * cycles / factorial, std::move(unit),
          fmt::format("the first term of the series that order {0} may miss, in every substep: {1} "
                      "times ω T (ω h)^{0}/{2}!, with ω = {3}/s",
                      order, size.general(3), order + 1, omega.general(3))};
}

}  // namespace validation
