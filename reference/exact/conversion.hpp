#pragma once

// Carries a model's smooth parts, and a state of them, from one real type to another.

#include <optional>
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
            .damping_factor = of(s.damping_factor)};
  }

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
            .angular_damping_factor = of(b.angular_damping_factor)};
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
            .contact = d.contact};
  }

  static Kick<To> of(const Kick<From>& k) {
    return {k.body, k.substep, of(k.time), of(k.impulse), of(k.anchor)};
  }

  /// Leaves out joints, hinges and colliders.
  static Model<To> of(const Model<From>& m) {
    return {.settings = of(m.settings),
            .bodies = of(m.bodies),
            .springs = of(m.springs),
            .deformables = of(m.deformables),
            .kicks = of(m.kicks)};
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

  /// Leaves out what joints, hinges and colliders report.
  static State<To> of(const State<From>& s) {
    return {.frame = s.frame,
            .time = of(s.time),
            .bodies = of(s.bodies),
            .particles = of(s.particles),
            .springs = of(s.springs)};
  }
};

}  // namespace reference
