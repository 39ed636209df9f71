#pragma once

// The keys that stand for one field each, for the reader and the writer alike. Each function calls
// `key(name, member)`, or `key(name, member, Need::required)`, in the order they are written in.

#include <string_view>

#include "scene/scene.hpp"

namespace validation {

/// The newest `format` of scene files.
inline constexpr int kSceneFormat = 1;

/// Written for an optional field that is empty although other keys would fill it.
inline constexpr std::string_view kNone = "none";

enum class Need { optional, required };

void for_each_key(const Settings&, auto&& key) {
  key("dt", &Settings::dt);
  key("duration", &Settings::duration, Need::required);
  key("substeps", &Settings::substeps);
  key("iterations", &Settings::iterations);
  key("velocity_iterations", &Settings::velocity_iterations);
  key("method", &Settings::method);
  key("gravity", &Settings::gravity);
  key("damping_factor", &Settings::damping_factor);
}

void for_each_key(const Body&, auto&& key) {
  key("name", &Body::name, Need::required);
  key("kind", &Body::kind);
  key("mass", &Body::mass);
  key("radius", &Body::radius);
  key("inertia", &Body::inertia);
  key("position", &Body::position);
  key("velocity", &Body::velocity);
  key("orientation", &Body::orientation);
  key("angular_velocity", &Body::angular_velocity);
  key("force", &Body::force);
  key("torque", &Body::torque);
  key("damping_factor", &Body::damping_factor);
  key("angular_damping_factor", &Body::angular_damping_factor);
}

template <class Link>
void for_each_link_key(auto&& key) {
  key("name", &Link::name);
  key("body_a", &Link::body_a, Need::required);
  key("body_b", &Link::body_b, Need::required);
  key("anchor_a", &Link::anchor_a);
  key("anchor_b", &Link::anchor_b);
}

void for_each_key(const Spring&, auto&& key) {
  for_each_link_key<Spring>(key);
  key("rest_length", &Spring::rest_length);
  key("stiffness", &Spring::stiffness);
  key("damping", &Spring::damping);
  key("break_force", &Spring::break_force);
  key("clamp_a", &Spring::clamp_a);
  key("clamp_b", &Spring::clamp_b);
  key("clamp_torque", &Spring::clamp_torque);
  key("clamp_force", &Spring::clamp_force);
  key("clamp_damping", &Spring::clamp_damping);
  key("clamp_angular_damping", &Spring::clamp_angular_damping);
}

/// A row's drive is limited by forces, a hinge's by torques.
struct LimitKeys {
  std::string_view min;
  std::string_view max;
};
inline constexpr LimitKeys kForceLimits{"min_force", "max_force"};
inline constexpr LimitKeys kTorqueLimits{"min_torque", "max_torque"};

void for_each_drive_key(const LimitKeys& limits, auto&& key) {
  key("model", &Drive::model);
  key("target", &Drive::target);
  key("target_velocity", &Drive::target_velocity);
  key("stiffness", &Drive::stiffness);
  key("damping", &Drive::damping);
  key(limits.min, &Drive::min_force);
  key(limits.max, &Drive::max_force);
}

void for_each_key(const Row&, auto&& key) {
  for_each_link_key<Row>(key);
  key("restitution", &Row::restitution);
  key("bounce_threshold", &Row::bounce_threshold);
  key("keep_bias", &Row::keep_bias);
  key("hint", &Row::hint);
}

void for_each_key(const Hinge&, auto&& key) {
  for_each_link_key<Hinge>(key);
  key("axis", &Hinge::axis, Need::required);
  key("min_angle", &Hinge::min_angle);
  key("max_angle", &Hinge::max_angle);
  key("restitution", &Hinge::restitution);
  key("bounce_threshold", &Hinge::bounce_threshold);
}

void for_each_key(const Deformable&, auto&& key) {
  key("name", &Deformable::name, Need::required);
  key("position", &Deformable::position);
  key("velocity", &Deformable::velocity);
  key("angular_velocity", &Deformable::angular_velocity);
  key("deformation", &Deformable::deformation);
  key("density", &Deformable::density);
  key("mass_per_particle", &Deformable::mass_per_particle);
  key("youngs_modulus", &Deformable::youngs_modulus);
  key("poisson_ratio", &Deformable::poisson_ratio);
  key("damping_factor", &Deformable::damping_factor);
  key("contact", &Deformable::contact);
  key("pin", &Deformable::pins);
  key("track", &Deformable::track);
}

void for_each_key(const Pin&, auto&& key) {
  key("min", &Pin::min, Need::required);
  key("max", &Pin::max, Need::required);
  key("velocity", &Pin::velocity);
}

void for_each_key(const Collider&, auto&& key) {
  key("name", &Collider::name);
  key("shape", &Collider::shape, Need::required);
  key("position", &Collider::position);
  key("orientation", &Collider::orientation);
  key("friction", &Collider::friction);
  key("normal", &Collider::normal);
  key("radius", &Collider::radius);
  key("size", &Collider::size);
  key("length", &Collider::length);
  key("counts", &Collider::counts);
  key("spacing", &Collider::spacing);
  key("values", &Collider::values);
}

void for_each_key(const Kick&, auto&& key) {
  key("body", &Kick::body, Need::required);
  key("time", &Kick::time, Need::required);
  key("impulse", &Kick::impulse, Need::required);
  key("anchor", &Kick::anchor);
}

void for_each_key(const Expectation&, auto&& key) {
  key("column", &Expectation::column, Need::required);
  key("time", &Expectation::time, Need::required);
  key("value", &Expectation::value, Need::required);
  key("within", &Expectation::within, Need::required);
}

}  // namespace validation
