#pragma once

// Carries a model, and a state of it, from one real type to another.

#include <array>
#include <optional>
#include <type_traits>
#include <vector>

#include "model/model.hpp"
#include "model/state.hpp"

namespace reference {

template <class To, class From>
struct Conversion {
  static To of(const From& x) { return static_cast<To>(x); }
  static Vector<To> of(const Vector<From>& v) { return {of(v.x), of(v.y), of(v.z)}; }
  static Quaternion<To> of(const Quaternion<From>& q) { return {of(q.w), of(q.vec)}; }

  template <class Value>
  static auto of(const std::optional<Value>& value) {
    return value ? std::optional(of(*value)) : std::nullopt;
  }

  template <class Value>
  static auto of(const std::vector<Value>& values) {
    std::vector<decltype(of(values.front()))> result;
    result.reserve(values.size());
    for (const Value& value : values) result.push_back(of(value));
    return result;
  }

  static Settings<To> of(const Settings<From>& s) {
    return {.dt = of(s.dt),
            .substeps = s.substeps,
            .iterations = s.iterations,
            .velocity_iterations = s.velocity_iterations,
            .method = s.method,
            .gravity = of(s.gravity),
            .damping_factor = of(s.damping_factor),
            .stages = s.stages};
  }

  static std::array<To, 2> of(const std::array<From, 2>& a) { return {of(a[0]), of(a[1])}; }

  static Curve<To> of(const Curve<From>& c) {
    return {of(c.frequency), of(c.amplitude), of(c.phase), of(c.offset), of(c.points)};
  }

  static Capsule<To> of(const Capsule<From>& c) { return {of(c.radius), of(c.length)}; }

  static Body<To> of(const Body<From>& b) {
    return {.kind = b.kind,
            .mass = of(b.mass),
            .position = of(b.position),
            .velocity = of(b.velocity),
            .orientation = of(b.orientation),
            .angular_velocity = of(b.angular_velocity),
            .inertia = of(b.inertia),
            .radius = of(b.radius),
            .force = of(b.force),
            .torque = of(b.torque),
            .damping_factor = of(b.damping_factor),
            .angular_damping_factor = of(b.angular_damping_factor),
            .shift = of(b.shift),
            .curve = b.curve,
            .box = of(b.box),
            .capsule = of(b.capsule),
            .friction = of(b.friction),
            .restitution = of(b.restitution)};
  }

  static Spring<To> of(const Spring<From>& s) {
    return {.body_a = s.body_a,
            .body_b = s.body_b,
            .anchor_a = of(s.anchor_a),
            .anchor_b = of(s.anchor_b),
            .rest_length = of(s.rest_length),
            .stiffness = of(s.stiffness),
            .damping = of(s.damping),
            .break_force = of(s.break_force),
            .isotropic_damper = s.isotropic_damper,
            .clamp_a = of(s.clamp_a),
            .clamp_b = of(s.clamp_b),
            .clamp_torque = of(s.clamp_torque),
            .clamp_force = of(s.clamp_force),
            .clamp_damping = of(s.clamp_damping),
            .clamp_angular_damping = of(s.clamp_angular_damping)};
  }

  static Drive<To> of(const Drive<From>& d) {
    return {d.model,       of(d.target),    of(d.target_velocity), of(d.stiffness),
            of(d.damping), of(d.min_force), of(d.max_force)};
  }

  static Row<To> of(const Row<From>& r) {
    return {of(r.anchor_a),    of(r.anchor_b),         r.kind,      of(r.axis), of(r.drive),
            of(r.restitution), of(r.bounce_threshold), r.keep_bias, r.hint};
  }

  static RowJoint<To> of(const RowJoint<From>& j) { return {j.body_a, j.body_b, of(j.rows)}; }

  static Joint<To> of(const Joint<From>& j) {
    return {.body_a = j.body_a,
            .body_b = j.body_b,
            .anchor_a = of(j.anchor_a),
            .anchor_b = of(j.anchor_b),
            .axis = of(j.axis),
            .min = of(j.min),
            .max = of(j.max),
            .restitution = of(j.restitution),
            .bounce_threshold = of(j.bounce_threshold),
            .drive = of(j.drive),
            .kind = j.kind,
            .axis_b = of(j.axis_b),
            .length = of(j.length),
            .friction = of(j.friction),
            .curve = j.curve};
  }

  static Particle<To> of(const Particle<From>& p) {
    return {of(p.rest_position), of(p.position), of(p.velocity), p.pinned};
  }

  static Deformable<To> of(const Deformable<From>& d) {
    return {.particles = of(d.particles),
            .tetrahedra = d.tetrahedra,
            .surface_triangles = d.surface_triangles,
            .density = of(d.density),
            .mass_per_particle = of(d.mass_per_particle),
            .youngs_modulus = of(d.youngs_modulus),
            .poisson_ratio = of(d.poisson_ratio),
            .damping_factor = of(d.damping_factor),
            .contact = d.contact,
            .stiffness_damping = of(d.stiffness_damping),
            .friction = of(d.friction)};
  }

  static ParticleShare<To> of(const ParticleShare<From>& s) { return {s.particle, of(s.share)}; }

  static SoftLoad<To> of(const SoftLoad<From>& l) {
    return {l.deformable, of(l.force), of(l.shares), of(l.pressure), l.faces, l.curve};
  }

  static SoftKick<To> of(const SoftKick<From>& k) {
    return {k.deformable, k.substep, of(k.time), of(k.impulse), of(k.shares)};
  }

  static Pin<To> of(const Pin<From>& p) {
    return {p.deformable, p.particles, p.body, of(p.shift), p.curve};
  }

  static Kick<To> of(const Kick<From>& k) {
    return {k.body, k.substep, of(k.time), of(k.impulse), of(k.anchor)};
  }

  static Load<To> of(const Load<From>& l) {
    return {l.body, of(l.force), of(l.torque), of(l.anchor), l.curve};
  }

  static Collider<To> of(const Collider<From>& c) {
    Collider<To> result{.shape = c.shape,
                        .position = of(c.position),
                        .orientation = of(c.orientation),
                        .friction = of(c.friction),
                        .normal = of(c.normal),
                        .radius = of(c.radius),
                        .size = of(c.size),
                        .length = of(c.length),
                        .counts = c.counts,
                        .spacing = of(c.spacing),
                        .values = of(c.values),
                        .is_smooth = c.is_smooth,
                        .restitution = of(c.restitution)};
    // A dual number cannot be handed back to the function.
    if constexpr (std::is_constructible_v<From, To>) {
      if (!c.function) return result;
      result.function = [function = c.function](const Vector<To>& point) {
        const Distance<From> found = function(Conversion<From, To>::of(point));
        return Distance<To>{of(found.distance), of(found.normal)};
      };
    }
    return result;
  }

  static ContactRules<To> of(const ContactRules<From>& c) {
    return {of(c.bounce_threshold), c.ignored};
  }

  /// Leaves out colliders, unless the model has Model::contact.
  static Model<To> of(const Model<From>& m) {
    return {.settings = of(m.settings),
            .bodies = of(m.bodies),
            .springs = of(m.springs),
            .row_joints = of(m.row_joints),
            .joints = of(m.joints),
            .deformables = of(m.deformables),
            .colliders = m.contact ? of(m.colliders) : std::vector<Collider<To>>{},
            .kicks = of(m.kicks),
            .curves = of(m.curves),
            .loads = of(m.loads),
            .soft_loads = of(m.soft_loads),
            .soft_kicks = of(m.soft_kicks),
            .pins = of(m.pins),
            .contact = of(m.contact)};
  }

  static BodyState<To> of(const BodyState<From>& b) {
    return {of(b.position), of(b.velocity), of(b.orientation), of(b.angular_velocity)};
  }

  static ParticleState<To> of(const ParticleState<From>& p) {
    return {of(p.position), of(p.velocity)};
  }

  static SpringState<To> of(const SpringState<From>& s) {
    return {of(s.force), s.broken, of(s.break_time)};
  }

  static JointState<To> of(const JointState<From>& j) {
    return {of(j.angle),  of(j.force),          of(j.torque),         of(j.counted_angle),
            of(j.offset), of(j.reaction_force), of(j.reaction_torque)};
  }

  static PinState<To> of(const PinState<From>& p) { return {of(p.force), of(p.torque)}; }

  static ContactState<To> of(const ContactState<From>& c) {
    return {c.a,         c.b,         c.features,   of(c.arm),
            of(c.force), of(c.point), of(c.normal), of(c.velocity)};
  }

  /// Leaves out what colliders and substeps report.
  static State<To> of(const State<From>& s) {
    return {.frame = s.frame,
            .time = of(s.time),
            .bodies = of(s.bodies),
            .particles = of(s.particles),
            .springs = of(s.springs),
            .row_forces = of(s.row_forces),
            .joints = of(s.joints),
            .row_angles = of(s.row_angles),
            .pins = of(s.pins),
            .contacts = of(s.contacts)};
  }
};

}  // namespace reference
