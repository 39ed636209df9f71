#pragma once

// The kinds of element that a scene has, and the field list of each. These drive reading, writing
// and so hashing and sweeping, the features that a scene needs, and the JSON that engines get.

#include <optional>
#include <string_view>
#include <type_traits>

#include "scene/features.hpp"
#include "scene/scene.hpp"

namespace validation {

/// The newest `format` of scene files.
inline constexpr int kSceneFormat = 1;

/// Written for an optional field that is empty although other keys would fill it.
inline constexpr std::string_view kNone = "none";

/// Calls `visit(table, list)` for each kind of element: the name of its table in a file, and its
/// member of Scene. Whatever takes a scene apart goes through this, with an overload for each kind,
/// so that a kind which it does not handle fails to compile.
constexpr void for_each_kind(auto&& visit) {
  visit("curve", &Scene::curves);
  visit("body", &Scene::bodies);
  visit("spring", &Scene::springs);
  visit("row", &Scene::rows);
  visit("joint", &Scene::joints);
  visit("deformable", &Scene::deformables);
  visit("collider", &Scene::colliders);
  visit("load", &Scene::loads);
  visit("load", &Scene::soft_loads);
  visit("kick", &Scene::kicks);
  visit("kick", &Scene::soft_kicks);
  visit("expect", &Scene::expectations);
}

/// The second table that gives joints. Its keys are those of for_each_hinge_key().
inline constexpr std::string_view kHingeTable = "hinge";

/// The table that an element is written as, given that of its kind.
std::string_view table_of(std::string_view kind, const auto&) { return kind; }
inline std::string_view table_of(std::string_view kind, const Joint& joint) {
  return joint.is_hinge_table() ? kHingeTable : kind;
}

/// Calls `visit(element)` for every element of a scene, kind by kind.
void for_each_element(auto& scene, auto&& visit) {
  for_each_kind([&](std::string_view, auto list) {
    for (auto& element : scene.*list) visit(element);
  });
}

/// Its key `body` names a deformable. It shares its table with the kind that acts on rigid bodies.
template <class Item>
concept OnADeformable = requires(Item item) {
  item.deformable;
};

/// Calls `visit(kick)` for the kicks on bodies and on deformables.
void for_each_kick(const Scene& scene, auto&& visit) {
  for (const Kick& kick : scene.kicks) visit(kick);
  for (const SoftKick& kick : scene.soft_kicks) visit(kick);
}

/// Calls `visit(link)` for every element that joins two bodies.
void for_each_link(auto& scene, auto&& visit) {
  for_each_element(scene, [&](auto& element) {
    if constexpr (requires { element.body_a; }) visit(element);
  });
}

struct Key {
  bool required = false;
  /// What a solver must have to be told of the key, and to run a scene that changes its default.
  std::optional<Feature> feature;
  bool idle_without = false;  ///< it may be set without the feature, and then does nothing
};
inline constexpr Key kRequired{.required = true};
inline constexpr Key kOfCollisions{.feature = Feature::collisions, .idle_without = true};

template <class Item>
using Of = std::type_identity<Item>;

// Each calls `key(name, member)`, or `key(name, member, Key)`, in the order they are written in.

constexpr void field_list(Of<Settings>, auto&& key) {
  key("dt", &Settings::dt);
  key("duration", &Settings::duration, kRequired);
  key("substeps", &Settings::substeps);
  key("iterations", &Settings::iterations);
  key("velocity_iterations", &Settings::velocity_iterations);
  key("method", &Settings::method);
  key("stages", &Settings::stages);
  key("gravity", &Settings::gravity);
  key("damping_factor", &Settings::damping_factor, Key{.feature = Feature::frame_damping});
}

constexpr void field_list(Of<ContactRules>, auto&& key) {
  key("bounce_threshold", &ContactRules::bounce_threshold);
  key("ignore", &ContactRules::ignore);
}

constexpr void field_list(Of<Capsule>, auto&& key) {
  key("radius", &Capsule::radius, kRequired);
  key("length", &Capsule::length, kRequired);
}

constexpr void field_list(Of<Curve>, auto&& key) {
  key("name", &Curve::name, kRequired);
  key("sine", &Curve::sine);
  key("points", &Curve::points);
}

constexpr void field_list(Of<Sine>, auto&& key) {
  key("frequency", &Sine::frequency, kRequired);
  key("amplitude", &Sine::amplitude);
  key("phase", &Sine::phase);
  key("offset", &Sine::offset);
}

constexpr void field_list(Of<Body>, auto&& key) {
  key("name", &Body::name, kRequired);
  key("kind", &Body::kind);
  key("mass", &Body::mass);
  key("radius", &Body::radius, Key{.feature = Feature::contact, .idle_without = true});
  key("inertia", &Body::inertia);
  key("position", &Body::position);
  key("velocity", &Body::velocity);
  key("orientation", &Body::orientation);
  key("angular_velocity", &Body::angular_velocity);
  key("force", &Body::force);
  key("torque", &Body::torque);
  key("damping_factor", &Body::damping_factor, Key{.feature = Feature::frame_damping});
  key("angular_damping_factor", &Body::angular_damping_factor,
      Key{.feature = Feature::frame_damping});
  key("shift", &Body::shift, Key{.feature = Feature::shifts});
  key("curve", &Body::curve, Key{.feature = Feature::shifts});
  key("box", &Body::box, kOfCollisions);
  key("capsule", &Body::capsule, kOfCollisions);
  key("friction", &Body::friction, kOfCollisions);
  key("restitution", &Body::restitution, kOfCollisions);
}

template <class Link>
constexpr void for_each_link_key(auto&& key) {
  key("name", &Link::name);
  key("body_a", &Link::body_a, kRequired);
  key("body_b", &Link::body_b, kRequired);
  key("anchor_a", &Link::anchor_a);
  key("anchor_b", &Link::anchor_b);
}

constexpr void field_list(Of<Spring>, auto&& key) {
  for_each_link_key<Spring>(key);
  key("rest_length", &Spring::rest_length);
  key("stiffness", &Spring::stiffness);
  key("damping", &Spring::damping);
  key("break_force", &Spring::break_force, Key{.feature = Feature::breaking});
  key("clamp_a", &Spring::clamp_a, Key{.feature = Feature::clamps});
  key("clamp_b", &Spring::clamp_b, Key{.feature = Feature::clamps});
  key("clamp_torque", &Spring::clamp_torque, Key{.feature = Feature::clamps});
  key("clamp_force", &Spring::clamp_force, Key{.feature = Feature::clamps});
  key("clamp_damping", &Spring::clamp_damping, Key{.feature = Feature::clamps});
  key("clamp_angular_damping", &Spring::clamp_angular_damping, Key{.feature = Feature::clamps});
}

/// The drive of a row or a slider is limited by forces, and a hinge's by torques.
struct LimitKeys {
  std::string_view min;
  std::string_view max;
};
inline constexpr LimitKeys kForceLimits{"min_force", "max_force"};
inline constexpr LimitKeys kTorqueLimits{"min_torque", "max_torque"};

constexpr LimitKeys limit_keys_of(JointKind kind) {
  return kind == JointKind::slider ? kForceLimits : kTorqueLimits;
}

constexpr void for_each_drive_key(const LimitKeys& limits, auto&& key) {
  key("model", &Drive::model);
  key("target", &Drive::target);
  key("target_velocity", &Drive::target_velocity);
  key("stiffness", &Drive::stiffness);
  key("damping", &Drive::damping);
  key(limits.min, &Drive::min_force);
  key(limits.max, &Drive::max_force);
}

constexpr void field_list(Of<Row>, auto&& key) {
  for_each_link_key<Row>(key);
  key("restitution", &Row::restitution);
  key("bounce_threshold", &Row::bounce_threshold);
  key("keep_bias", &Row::keep_bias);
  key("hint", &Row::hint);
}

/// Of a joint whose anchors and axes are in the world: see in_the_world().
constexpr void field_list(Of<Joint>, auto&& key) {
  key("name", &Joint::name);
  key("kind", &Joint::kind, kRequired);
  key("body_a", &Joint::body_a, kRequired);
  key("body_b", &Joint::body_b, kRequired);
  key("point", &Joint::anchor_a);
  key("point_b", &Joint::anchor_b);
  key("axis", &Joint::axis);
  key("axis_b", &Joint::axis_b);
  key("length", &Joint::length);
  key("min", &Joint::min);
  key("max", &Joint::max);
  key("restitution", &Joint::restitution);
  key("bounce_threshold", &Joint::bounce_threshold);
  key("friction", &Joint::friction);
  key("curve", &Joint::curve);
}

constexpr void for_each_hinge_key(auto&& key) {
  for_each_link_key<Joint>(key);
  key("axis", &Joint::axis, kRequired);
  key("min_angle", &Joint::min);
  key("max_angle", &Joint::max);
  key("restitution", &Joint::restitution);
  key("bounce_threshold", &Joint::bounce_threshold);
}

constexpr void field_list(Of<Deformable>, auto&& key) {
  key("name", &Deformable::name, kRequired);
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
  key("stiffness_damping", &Deformable::stiffness_damping);
  key("friction", &Deformable::friction, kOfCollisions);
}

constexpr void field_list(Of<Pin>, auto&& key) {
  key("min", &Pin::min, kRequired);
  key("max", &Pin::max, kRequired);
  key("velocity", &Pin::velocity);
  key("name", &Pin::name);
  key("body", &Pin::body);
  key("shift", &Pin::shift);
  key("curve", &Pin::curve);
}

constexpr void field_list(Of<Region>, auto&& key) {
  key("min", &Region::min, kRequired);
  key("max", &Region::max, kRequired);
}

constexpr void field_list(Of<SoftLoad>, auto&& key) {
  key("name", &SoftLoad::name);
  key("body", &SoftLoad::deformable, kRequired);
  key("force", &SoftLoad::force);
  key("pressure", &SoftLoad::pressure);
  key("region", &SoftLoad::region);
  key("curve", &SoftLoad::curve);
}

constexpr void field_list(Of<SoftKick>, auto&& key) {
  key("body", &SoftKick::deformable, kRequired);
  key("time", &SoftKick::time, kRequired);
  key("impulse", &SoftKick::impulse, kRequired);
  key("region", &SoftKick::region);
}

constexpr void field_list(Of<Collider>, auto&& key) {
  key("name", &Collider::name);
  key("shape", &Collider::shape, kRequired);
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
  key("restitution", &Collider::restitution, kOfCollisions);
}

constexpr void field_list(Of<Load>, auto&& key) {
  key("name", &Load::name);
  key("body", &Load::body, kRequired);
  key("force", &Load::force);
  key("torque", &Load::torque);
  key("anchor", &Load::anchor);
  key("curve", &Load::curve);
}

constexpr void field_list(Of<Kick>, auto&& key) {
  key("body", &Kick::body, kRequired);
  key("time", &Kick::time, kRequired);
  key("impulse", &Kick::impulse, kRequired);
  key("anchor", &Kick::anchor);
}

constexpr void field_list(Of<Expectation>, auto&& key) {
  key("column", &Expectation::column, kRequired);
  key("time", &Expectation::time, kRequired);
  key("value", &Expectation::value, kRequired);
  key("within", &Expectation::within, kRequired);
}

template <class Item>
constexpr void for_each_key(auto&& key) {
  field_list(Of<Item>(), key);
}

}  // namespace validation
