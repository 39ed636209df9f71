#include "analysis/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analysis/start.hpp"
#include "scene/joints.hpp"
#include "scene/methods.hpp"
#include "solvers/adapter.hpp"

namespace validation {
namespace {

/// A row's Jacobian times M^(−½), whose squared length is the row's inverse mass: a's linear and
/// angular parts, then b's.
struct Direction {
  std::array<PreciseVector, 4> parts;

  friend Precise dot(const Direction& a, const Direction& b) {
    Precise sum;
    for (std::size_t i = 0; i < a.parts.size(); ++i) sum += dot(a.parts[i], b.parts[i]);
    return sum;
  }

  /// Leaves what a hard row along `other` does not hold.
  void remove(const Direction& other) {
    const Precise size = dot(other, other);
    if (size < 1e-60) return;  // nothing but rounding: `other` is redundant
    const Precise share = dot(*this, other) / size;
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i] += -share * other.parts[i];
  }
};

/// The two bodies of a row or a joint, at the start.
class Ends {
 public:
  template <class Link>
  Ends(const Scene& scene, const Link& link)
      : a_(scene.bodies[link.body_a]),
        b_(scene.bodies[link.body_b]),
        arm_a_(from_a(link.anchor_a)),
        arm_b_(rotate(precise(b_.orientation), precise(link.anchor_b))) {}

  [[nodiscard]] PreciseVector gap() const {
    return precise(b_.position - a_.position) + arm_b_ - arm_a_;
  }
  [[nodiscard]] PreciseVector from_a(const Vector& v) const {
    return rotate(precise(a_.orientation), precise(v));
  }

  /// Both bodies are pushed at anchor b. Along the gap that is the same as at their own anchors.
  [[nodiscard]] Direction along(const PreciseVector& axis) const {
    const PreciseVector n = unit(axis);
    return {{sqrt(a_.inverse_mass()) * n, turning(a_, cross(arm_a_ + gap(), n)),
             sqrt(b_.inverse_mass()) * n, turning(b_, cross(arm_b_, n))}};
  }
  [[nodiscard]] Direction about(const PreciseVector& axis) const {
    return {{PreciseVector(), turning(a_, unit(axis)), PreciseVector(), turning(b_, unit(axis))}};
  }

 private:
  static PreciseVector unit(const PreciseVector& v) { return norm(v) == 0 ? v : v / norm(v); }

  static PreciseVector turning(const Body& body, const PreciseVector& torque) {
    if (!body.is_dynamic() || !body.inertia) return {};
    PreciseVector local = rotate(inverse(precise(body.orientation)), torque);
    for (std::size_t i = 0; i < 3; ++i) local[i] /= sqrt((*body.inertia)[i]);
    return local;
  }

  const Body& a_;
  const Body& b_;
  PreciseVector arm_a_;
  PreciseVector arm_b_;
};

/// A row, or a joint's drive.
struct Driven {
  std::string name;
  Source source;
  Drive drive;
  bool angular = false;
  Precise own_w;    ///< the row's inverse mass, which scales the models that ignore mass
  Precise moved_w;  ///< that of what it moves, once a joint's other rows hold
  bool is_row = false;
  std::size_t index = 0;
};

Driven driven_by(const Scene& scene, const Row& row, std::size_t index) {
  const Ends ends(scene, row);
  const bool angular = row.kind == RowKind::angular;
  PreciseVector axis = row.kind == RowKind::distance ? ends.gap() : ends.from_a(row.axis);
  if (norm(axis) == 0) axis = {1, 0, 0};  // a distance that starts at zero: any direction will do
  const Direction direction = angular ? ends.about(axis) : ends.along(axis);
  const Precise w = dot(direction, direction);
  return {label("row", row.name, index), row.source, row.drive, angular, w, w, true, index};
}

Driven driven_by(const Scene& scene, const Joint& joint, const Drive& drive, std::size_t index) {
  const Ends ends(scene, joint);
  const PreciseVector axis = ends.from_a(joint.axis);
  const Vector& local = joint.axis;
  const PreciseVector across =
      ends.from_a(local.x == 0 && local.y == 0 ? Vector{1, 0, 0} : Vector{-local.y, local.x, 0});
  const std::array directions{axis, across, cross(axis, across)};
  const JointPreset preset = preset_of(joint.kind);
  std::vector<Direction> rows;
  for (std::size_t i = 0; i < directions.size(); ++i) {
    if (preset.holds_slide[i]) rows.push_back(ends.along(directions[i]));
    if (preset.holds_turn[i]) rows.push_back(ends.about(directions[i]));
  }
  rows.push_back(preset.has_angle ? ends.about(axis) : ends.along(axis));
  const Precise own_w = dot(rows.back(), rows.back());
  for (std::size_t i = 1; i < rows.size(); ++i) {
    for (std::size_t earlier = 0; earlier < i; ++earlier) rows[i].remove(rows[earlier]);
  }
  return {joint_label(scene, index),     joint.source, drive, preset.has_angle, own_w,
          dot(rows.back(), rows.back()), false,        index};
}

std::vector<Driven> all_driven(const Scene& scene) {
  std::vector<Driven> all;
  for (std::size_t i = 0; i < scene.rows.size(); ++i)
    all.push_back(driven_by(scene, scene.rows[i], i));
  for (std::size_t i = 0; i < scene.joints.size(); ++i) {
    const Joint& joint = scene.joints[i];
    if (joint.drive) all.push_back(driven_by(scene, joint, *joint.drive, i));
  }
  return all;
}

/// The spring, in newtons, that the drive amounts to at this substep.
std::optional<ScalarSpring> spring_of(const Driven& driven, const Settings& solver) {
  if (driven.moved_w == 0) return std::nullopt;
  const Precise h = solver.substep();
  const bool converges = facts_of(solver).converges;
  const auto stepped = [&](const Precise& stiffness, const Precise& damping, Method otherwise) {
    return ScalarSpring{driven.moved_w, stiffness, damping, converges ? solver.method : otherwise,
                        solver.stages};
  };
  const Precise k = driven.drive.stiffness;
  const Precise c = driven.drive.damping;
  const Precise& w = driven.own_w;
  switch (driven.drive.model) {
    case RowModel::force_spring:
    case RowModel::force_based:
      return stepped(k, c, Method::xpbd);
    case RowModel::acceleration_spring:
      return stepped(k / w, c / w, Method::xpbd);
    case RowModel::acceleration_based:
      return stepped(k / w, c / w, Method::explicit_forces);
    case RowModel::velocity_based:
      return stepped(k / (w * h * h), c / (w * h), Method::explicit_forces);
    case RowModel::hard:
    case RowModel::disabled:
      break;
  }
  return std::nullopt;
}

std::optional<std::string> instability(const Driven& driven, const Settings& solver) {
  const Precise h = solver.substep();
  const std::optional<ScalarSpring> spring = spring_of(driven, solver);
  if (!spring || spring->method != Method::explicit_forces) return std::nullopt;
  const Precise elastic = spring->stiffness * square(h) * spring->inverse_mass;
  const Precise viscous = spring->damping * h * spring->inverse_mass;
  if (elastic + 2 * viscous < 4) return std::nullopt;
  if (driven.drive.model == RowModel::velocity_based) {
    return fmt::format(
        "{} is unstable at any substeps: under model velocity_based, stiffness and damping are "
        "shares of the error removed in a substep; keep stiffness + 2 damping below {}, or use "
        "model force_spring for a spring in newtons",
        driven.name, (4 * driven.own_w / driven.moved_w).general(3));
  }
  // At the limit itself the motion still grows, so a whole number is not enough.
  const Precise substeps = 1 - ceil(-solver.substeps * substep_excess(elastic, viscous));
  return fmt::format(
      "{} is unstable under model acceleration_based; use at least {} substeps, or model "
      "acceleration_spring",
      driven.name, substeps.general(12));
}

// A bob on a hinge is a common first scene, and as a point it would only hang still.
void warn_of_points(const Scene& scene, std::size_t index, std::vector<std::string>& warnings) {
  const Joint& joint = scene.joints[index];
  const JointPreset preset = preset_of(joint.kind);
  const bool lets_turn = !preset.holds_turn[0] && joint.kind != JointKind::distance;
  const Body& body = scene.bodies[joint.body_b];
  if (joint.is_hinge_table() || !lets_turn || !body.is_dynamic() || body.turns() ||
      joint.anchor_b == Vector{} || (joint.drive && !scene.bodies[joint.body_a].turns()))
    return;
  warnings.push_back(joint.source.message(
      "body_b",
      fmt::format("{} is a point, which cannot turn, so it cannot swing about {}; give it "
                  "a box, a radius or an inertia, or hang it on a distance joint",
                  label("body", body.name, joint.body_b), joint_label(scene, index))));
}

}  // namespace

std::vector<DriveFigures> drive_figures(const Scene& scene) {
  const Precise h = scene.solver.substep();
  std::vector<DriveFigures> all;
  for (const Driven& driven : all_driven(scene)) {
    if (const std::optional<ScalarSpring> spring = spring_of(driven, scene.solver))
      all.push_back(
          {driven.name, driven.angular, figures_of(*spring, h), driven.is_row, driven.index});
  }
  return all;
}

std::vector<std::string> row_warnings(const Scene& scene) {
  std::vector<std::string> warnings;
  for (const Driven& driven : all_driven(scene)) {
    if (driven.own_w == 0) {
      warnings.push_back(driven.source.message(
          "", driven.name + (driven.angular ? " can turn neither of its bodies; only a dynamic "
                                              "body with box, radius or inertia turns"
                                            : " can move neither of its bodies")));
    } else if (const std::optional<std::string> reason = instability(driven, scene.solver)) {
      warnings.push_back(driven.source.message("stiffness", *reason));
    }
  }
  for (std::size_t i = 0; i < scene.joints.size(); ++i) warn_of_points(scene, i, warnings);
  for (std::string& warning : start_warnings(scene)) warnings.push_back(std::move(warning));
  return warnings;
}

bool has_velocity_based_drive(const Scene& scene) {
  const auto has_one = [](const auto& link) {
    const std::optional<Drive> drive = link.drive;
    return drive && drive->model == RowModel::velocity_based;
  };
  return std::any_of(scene.rows.begin(), scene.rows.end(), has_one) ||
         std::any_of(scene.joints.begin(), scene.joints.end(), has_one);
}

}  // namespace validation
