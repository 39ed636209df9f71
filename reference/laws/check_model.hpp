#pragma once

#include <algorithm>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "laws/curve.hpp"
#include "laws/element.hpp"
#include "model/model.hpp"

namespace reference {

/// Whether it has Model::contact, or else a deformable and a collider or a sphere for that to meet.
template <class Real>
bool may_have_contacts(const Model<Real>& model) {
  if (model.contact) return true;
  const auto is_sphere = [](const Body<Real>& body) { return body.radius.has_value(); };
  return !model.deformables.empty() &&
         (!model.colliders.empty() || std::ranges::any_of(model.bodies, is_sphere));
}

/// Throws std::invalid_argument at the first fault in a model, naming the part and the cause.
template <class Real>
class ModelCheck {
 public:
  static void run(const Model<Real>& model) {
    ModelCheck check(model);
    check.check(model.settings);
    check.require(
        !is_higher_order(model.settings.method) ||
            (model.row_joints.empty() && model.joints.empty() && model.deformables.empty()),
        "sdirk2 and rk4 solve no joints, hinges or deformables");
    check.require(!is_higher_order(model.settings.method) || !model.contact,
                  "sdirk2 and rk4 solve no contacts");
    check.require(
        model.settings.method != Method::radau || model.contact || !may_have_contacts(model),
        "radau solves no contacts without contact rules");
    check.each("curve", model.curves);
    check.each("body", model.bodies);
    check.each("spring", model.springs);
    check.each("row joint", model.row_joints);
    check.each("joint", model.joints);
    check.each("deformable", model.deformables);
    check.each("collider", model.colliders);
    check.each("kick", model.kicks);
    check.each("load", model.loads);
    check.each("soft load", model.soft_loads);
    check.each("soft kick", model.soft_kicks);
    check.each("pin", model.pins);
    if (model.contact) check.check(*model.contact);
  }

 private:
  explicit ModelCheck(const Model<Real>& model) : model_(model), bodies_(model.bodies.size()) {}

  template <class Item>
  void each(const char* kind, const std::vector<Item>& parts) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      place_ = kind + (' ' + std::to_string(i));
      check(parts[i]);
    }
  }

  void require(bool holds, const char* rule) const {
    if (!holds) throw std::invalid_argument(place_ + ": " + rule);
  }

  static bool positive(const Vector<Real>& v) { return v.x > 0 && v.y > 0 && v.z > 0; }
  static bool points(const Vector<Real>& v) { return squared_norm(v) > 0; }
  static bool ordered(const std::optional<Real>& min, const std::optional<Real>& max) {
    return !min || !max || *min <= *max;
  }

  static bool is_hard_with_target(const Drive<Real>& drive) {
    return drive.model == RowModel::hard && drive.target;
  }

  void check_ends(std::size_t a, std::size_t b) const {
    require(a < bodies_ && b < bodies_, "it names a body that does not exist");
    require(a != b, "it must join two different bodies");
  }

  void check(const Quaternion<Real>& q) const {
    require(q.w != 0 || points(q.vec), "the orientation must not be zero");
  }

  void check(const Settings<Real>& settings) const {
    require(settings.dt > 0, "dt must be positive");
    require(settings.substeps >= 1, "substeps must be at least 1");
    require(settings.iterations >= 1, "iterations must be at least 1");
    require(settings.velocity_iterations >= 0, "velocity_iterations must not be negative");
    require(settings.stages >= 1 && settings.stages <= 3, "stages must be 1, 2 or 3");
  }

  void check(const Curve<Real>& curve) const {
    require(std::ranges::is_sorted(curve.points,
                                   [](const auto& a, const auto& b) { return a[0] < b[0]; }),
            "its times must not go back");
  }

  /// One that sets a position must have no step.
  void check_curve(const std::optional<std::size_t>& curve, bool sets_position) const {
    if (!curve) return;
    require(*curve < model_.curves.size(), "it names a curve that does not exist");
    require(!sets_position || !has_step(model_.curves[*curve]),
            "a curve with a step would move it at an infinite speed");
  }

  void check_surface(const std::optional<Real>& friction,
                     const std::optional<Real>& restitution) const {
    require(!friction || *friction >= 0, "friction must not be negative");
    require(!restitution || (*restitution >= 0 && *restitution <= 1),
            "restitution must be from 0 to 1");
  }

  void check(const ContactRules<Real>& rules) {
    place_ = "contact";
    require(rules.bounce_threshold >= 0, "bounce_threshold must not be negative");
    for (const std::array<Part, 2>& pair : rules.ignored) {
      for (const Part& part : pair) {
        const std::size_t count = part.kind == PartKind::collider ? model_.colliders.size()
                                  : part.kind == PartKind::body   ? bodies_
                                                                  : model_.deformables.size();
        require(part.index < count, "it ignores a part that does not exist");
      }
    }
  }

  void check(const Body<Real>& body) const {
    require(!body.curve || body.kind == BodyKind::kinematic, "only a kinematic body has a curve");
    check_curve(body.curve, true);
    check(body.orientation);
    require(!body.radius || *body.radius >= 0, "the radius must not be negative");
    require(
        int{body.radius.has_value()} + int{body.box.has_value()} + int{body.capsule.has_value()} <=
            1,
        "it has more than one of a radius, a box and a capsule");
    require(!body.box || positive(*body.box), "the sizes must be positive");
    require(!body.capsule || (body.capsule->radius >= 0 && body.capsule->length >= 0),
            "radius and length must not be negative");
    check_surface(body.friction, body.restitution);
    if (body.kind != BodyKind::dynamic) return;
    require(body.mass > 0, "the mass must be positive");
    require(!body.inertia || positive(*body.inertia), "the moments of inertia must be positive");
  }

  void check(const Spring<Real>& spring) const {
    check_ends(spring.body_a, spring.body_b);
    require(spring.rest_length >= 0 && spring.stiffness >= 0 && spring.damping >= 0,
            "rest length, stiffness and damping must not be negative");
    require(!spring.break_force || *spring.break_force >= 0,
            "the break force must not be negative");
    require(
        spring.clamp_torque >= 0 && spring.clamp_damping >= 0 && spring.clamp_angular_damping >= 0,
        "a clamp's torque and damping must not be negative");
    for (const std::optional<Vector<Real>>* clamp : {&spring.clamp_a, &spring.clamp_b}) {
      if (!*clamp) continue;
      require(points(**clamp), "a clamp's direction must not be zero");
      require(spring.rest_length > 0, "a clamp needs a rest length");
    }
  }

  void check(const Drive<Real>& drive) const {
    require(drive.stiffness >= 0 && drive.damping >= 0,
            "stiffness and damping must not be negative");
    require(ordered(drive.min_force, drive.max_force), "min_force must not exceed max_force");
    if (model_.settings.method != Method::radau) return;
    require(drive.model != RowModel::velocity_based, "radau solves no velocity_based row");
    require(!is_hard_with_target(drive) || drive.target_velocity == 0,
            "radau solves no hard row with both a target and a target velocity");
  }

  void check(const RowJoint<Real>& joint) const {
    check_ends(joint.body_a, joint.body_b);
    for (const Row<Real>& row : joint.rows) {
      require(row.kind == RowKind::distance || points(row.axis), "a row's axis must not be zero");
      check(row.drive);
      require(model_.settings.method != Method::radau || row.kind != RowKind::distance ||
                  !is_hard_with_target(row.drive) || *row.drive.target != 0,
              "radau solves no hard distance row with the target 0");
    }
  }

  void check(const Joint<Real>& joint) const {
    check_ends(joint.body_a, joint.body_b);
    require(!has_axis(joint.kind) || points(joint.axis), "the axis must not be zero");
    require(joint.kind != JointKind::universal || points(joint.axis_b), "axis_b must not be zero");
    require(joint.kind != JointKind::distance || joint.length > 0, "the length must be positive");
    require(joint.kind == JointKind::hinge || joint.kind == JointKind::slider ||
                (!joint.min && !joint.max && !joint.drive && joint.friction == 0),
            "only a hinge or a slider has limits, a drive or friction");
    require(ordered(joint.min, joint.max), "min must not exceed max");
    require(joint.friction >= 0, "friction must not be negative");
    require(!joint.curve || joint.drive, "a curve needs a drive");
    if (!joint.drive) return;
    check(*joint.drive);
    check_curve(joint.curve, is_hard_with_target(*joint.drive));
  }

  void check(const Load<Real>& load) const {
    require(load.body < bodies_, "it names a body that does not exist");
    check_curve(load.curve, false);
  }

  void check(const Deformable<Real>& body) const {
    require(body.density.has_value() != body.mass_per_particle.has_value(),
            "give either a density or a mass per particle");
    require((body.density ? *body.density : *body.mass_per_particle) > 0,
            "its mass must be positive");
    require(body.youngs_modulus >= 0, "Young's modulus must not be negative");
    require(body.poisson_ratio >= 0 && 2 * body.poisson_ratio < 1,
            "Poisson's ratio must be at least 0 and less than 0.5");
    require(body.stiffness_damping >= 0, "stiffness_damping must not be negative");
    check_surface(body.friction, std::nullopt);
    check_mesh(body);
  }

  void check_mesh(const Deformable<Real>& body) const {
    const std::size_t count = body.particles.size();
    std::vector<bool> has_mass(count, !body.density);
    for (const Tetrahedron& corners : body.tetrahedra) {
      for (const std::size_t i : corners) {
        require(i < count, "a tetrahedron names a particle that does not exist");
        has_mass[i] = true;
      }
      require(determinant(rest_edges(body.particles, corners)) != 0,
              "a tetrahedron is flat at rest");
    }
    for (const Triangle& corners : body.surface_triangles) {
      for (const std::size_t i : corners) {
        require(i < count, "a triangle names a particle that does not exist");
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      require(has_mass[i] || body.particles[i].pinned,
              "a density gives no mass to a particle that is in no tetrahedron");
    }
  }

  void check(const Collider<Real>& collider) const {
    check(collider.orientation);
    check_surface(collider.friction, collider.restitution);
    require(collider.radius >= 0 && collider.length >= 0, "radius and length must not be negative");
    if (collider.shape == Shape::plane)
      require(points(collider.normal), "the normal must not be zero");
    if (collider.shape == Shape::box)
      require(positive(collider.size), "the sizes must be positive");
    if (collider.shape == Shape::function) require(bool(collider.function), "it has no function");
    if (collider.shape != Shape::grid) return;
    std::size_t samples = 1;
    for (const int count : collider.counts) {
      require(count >= 2, "a grid needs at least 2 samples along each axis");
      samples *= count;
    }
    require(positive(collider.spacing), "a grid's spacing must be positive");
    require(collider.values.size() == samples, "a grid needs one value for each sample");
  }

  void check(const Kick<Real>& kick) const {
    require(kick.body < bodies_, "it names a body that does not exist");
    require(kick.substep >= 0 && kick.time >= 0, "it must not come before the start");
  }

  void check_particle(std::size_t deformable, std::size_t particle) const {
    require(particle < model_.deformables[deformable].particles.size(),
            "it names a particle that does not exist");
  }

  void check_shares(std::size_t deformable, const std::vector<ParticleShare<Real>>& shares) const {
    require(deformable < model_.deformables.size(), "it names a deformable that does not exist");
    for (const ParticleShare<Real>& share : shares) check_particle(deformable, share.particle);
  }

  void check(const SoftLoad<Real>& load) const {
    check_shares(load.deformable, load.shares);
    for (const Triangle& face : load.faces) {
      for (const std::size_t i : face) check_particle(load.deformable, i);
    }
    check_curve(load.curve, false);
  }

  void check(const SoftKick<Real>& kick) const {
    check_shares(kick.deformable, kick.shares);
    require(kick.substep >= 0 && kick.time >= 0, "it must not come before the start");
  }

  void check(const Pin<Real>& pin) {
    check_shares(pin.deformable, {});
    require(!pin.particles.empty(), "it holds no particle");
    for (const std::size_t i : pin.particles) {
      check_particle(pin.deformable, i);
      require(pinned_.emplace(pin.deformable, i).second, "a particle is pinned twice");
    }
    require(!pin.body || *pin.body < bodies_, "it names a body that does not exist");
    require(!pin.body || !pin.curve, "it has both a body and a curve");
    check_curve(pin.curve, true);
  }

  const Model<Real>& model_;
  std::size_t bodies_;
  std::set<std::pair<std::size_t, std::size_t>> pinned_;  ///< deformable and particle
  std::string place_ = "settings";
};

/// The model itself, once it has passed ModelCheck.
template <class Real>
const Model<Real>& checked(const Model<Real>& model) {
  ModelCheck<Real>::run(model);
  return model;
}

}  // namespace reference
