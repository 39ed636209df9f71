#pragma once

// The format: each record's fields in order, and each enumeration's values in order. Writing,
// reading and comparing all follow these lists, with one record or two. Any change but a new last
// enumerator or alternative is a new format.

#include <array>
#include <concepts>
#include <type_traits>

#include "methods/table.hpp"
#include "world/snapshot/contents.hpp"

namespace hooke::detail {

template <class T, class Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

template <class T>
concept IsContents = Is<T, Contents<Stored>> || Is<T, Contents<Viewed>>;

template <class T>
concept Enumeration = std::is_enum_v<T>;

struct Field {
  constexpr Field(const char* field_name, const char* item_kind = nullptr)
      : name(field_name), kind(item_kind) {}

  const char* name;  ///< empty for a record whose fields count as its owner's
  const char* kind;  ///< for a list of things that a Difference can be about: what each is
};

constexpr auto names_of(Method) {
  return detail::for_every_method([](Method method) { return detail::traits_of(method).name; });
}
constexpr auto names_of(BodyKind) { return std::array{"dynamic", "fixed", "kinematic"}; }
constexpr auto names_of(ContactMode) { return std::array{"surface", "particles"}; }
constexpr auto names_of(Coordinate::Kind) { return std::array{"linear", "angular", "distance"}; }
constexpr auto names_of(SolveHint) { return std::array{"none", "drive", "equality", "inequality"}; }
constexpr auto names_of(RowResponse) {
  return std::array{"hard", "force_spring", "acceleration_spring", "spring_model"};
}
constexpr auto names_of(SpringModel) {
  return std::array{"VelocityBased", "AccelerationBased", "ForceBased", "Disabled"};
}
constexpr auto names_of(const decltype(SavedJoint::definition)&) {
  return std::array{"a user's RowJoint", "CoordinateJoint", "HingeJoint", "StandardJoint"};
}
constexpr auto names_of(JointKind) {
  return std::array{"hinge", "ball", "slider", "cylindrical", "universal", "fixed", "distance"};
}
constexpr auto names_of(const Curve&) { return std::array{"Sine", "BrokenLine"}; }
constexpr auto names_of(const decltype(Collider::shape)&) {
  return std::array{"SdfPlane", "SdfSphere", "SdfBox", "SdfCapsule", "SdfGrid", "SdfFunction"};
}

void fields(auto& visit, Is<Vec3> auto&... v) {
  visit("x", v.x...);
  visit("y", v.y...);
  visit("z", v.z...);
}

void fields(auto& visit, Is<Quat> auto&... q) {
  visit("w", q.w...);
  visit("x", q.x...);
  visit("y", q.y...);
  visit("z", q.z...);
}

void fields(auto& visit, Is<WorldSettings> auto&... settings) {
  visit("gravity", settings.gravity...);
  visit("substeps", settings.substeps...);
  visit("iterations", settings.iterations...);
  visit("velocity_iterations", settings.velocity_iterations...);
  visit("method", settings.method...);
  visit("damping_factor", settings.damping_factor...);
}

void fields(auto& visit, Is<RigidBody> auto&... body) {
  visit("kind", body.kind...);
  visit("mass", body.mass...);
  visit("inertia", body.inertia...);
  visit("position", body.position...);
  visit("velocity", body.velocity...);
  visit("orientation", body.orientation...);
  visit("angular_velocity", body.angular_velocity...);
  visit("force", body.force...);
  visit("torque", body.torque...);
  visit("damping_factor", body.damping_factor...);
  visit("angular_damping_factor", body.angular_damping_factor...);
  visit("radius", body.radius...);
}

void fields(auto& visit, Is<DeformableConfig> auto&... config) {
  visit("youngs_modulus", config.youngs_modulus...);
  visit("poisson_ratio", config.poisson_ratio...);
  visit("damping_factor", config.damping_factor...);
  visit("contact", config.contact...);
  visit("gravity", config.gravity...);
  visit("substeps", config.substeps...);
}

void fields(auto& visit, Is<SavedMass> auto&... mass) {
  visit("mantissa", mass.mantissa...);
  visit("exponent", mass.exponent...);
}

void fields(auto& visit, Is<SavedDeformable> auto&... body) {
  visit("config", body.config...);
  visit("frames", body.frames...);
  visit({"rest_position", "particle"}, body.rest_positions...);
  visit({"mass", "particle"}, body.masses...);
  visit({"inv_mass", "particle"}, body.inv_masses...);
  visit("tetrahedra", body.tetrahedra...);
  visit("surface_triangles", body.surface_triangles...);
  visit({"position", "particle"}, body.positions...);
  visit({"velocity", "particle"}, body.velocities...);
}

void fields(auto& visit, Is<SpringClamps> auto&... clamps) {
  visit("direction_a", clamps.direction_a...);
  visit("direction_b", clamps.direction_b...);
  visit("torque", clamps.torque...);
  visit("tangent_force", clamps.tangent_force...);
  visit("tangent_damping", clamps.tangent_damping...);
  visit("angular_damping", clamps.angular_damping...);
}

void fields(auto& visit, Is<SpringJoint> auto&... joint) {
  visit("body_a", joint.body_a...);
  visit("body_b", joint.body_b...);
  visit("local_anchor_a", joint.local_anchor_a...);
  visit("local_anchor_b", joint.local_anchor_b...);
  visit("rest_length", joint.rest_length...);
  visit("stiffness", joint.stiffness...);
  visit("damping", joint.damping...);
  visit("break_force", joint.break_force...);
  visit("isotropic_damper", joint.isotropic_damper...);
  visit("clamps", joint.clamps...);
}

void fields(auto& visit, Is<SavedSpring> auto&... spring) {
  visit("", spring.joint...);
  visit("broken", spring.broken...);
  visit("force", spring.force...);
}

void fields(auto& visit, Is<ConstraintRow> auto&... row) {
  visit("linear0", row.linear0...);
  visit("angular0", row.angular0...);
  visit("linear1", row.linear1...);
  visit("angular1", row.angular1...);
  visit("geometric_error", row.geometric_error...);
  visit("velocity_target", row.velocity_target...);
  visit("min_impulse", row.min_impulse...);
  visit("max_impulse", row.max_impulse...);
  visit("min_force", row.min_force...);
  visit("max_force", row.max_force...);
  visit("hint", row.hint...);
  visit("response", row.response...);
  visit("model", row.model...);
  visit("keep_bias", row.keep_bias...);
  visit("stiffness", row.stiffness...);
  visit("damping", row.damping...);
  visit("restitution", row.restitution...);
  visit("bounce_threshold", row.bounce_threshold...);
}

void fields(auto& visit, Is<Drive> auto&... drive) {
  visit("target", drive.target...);
  visit("row", drive.row...);
}

void fields(auto& visit, Is<Coordinate> auto&... coordinate) {
  visit("kind", coordinate.kind...);
  visit("axis", coordinate.axis...);
  visit("local_anchor_a", coordinate.local_anchor_a...);
  visit("local_anchor_b", coordinate.local_anchor_b...);
  visit("drive", coordinate.drive...);
}

void fields(auto& visit, Is<Hinge> auto&... hinge) {
  visit("axis", hinge.axis...);
  visit("local_anchor_a", hinge.local_anchor_a...);
  visit("local_anchor_b", hinge.local_anchor_b...);
  visit("rest", hinge.rest...);
  visit("min_angle", hinge.min_angle...);
  visit("max_angle", hinge.max_angle...);
  visit("restitution", hinge.restitution...);
  visit("bounce_threshold", hinge.bounce_threshold...);
  visit("drive", hinge.drive...);
}

void fields(auto& visit, Is<JointSpec> auto&... spec) {
  visit("kind", spec.kind...);
  visit("local_anchor_a", spec.local_anchor_a...);
  visit("local_anchor_b", spec.local_anchor_b...);
  visit("axis", spec.axis...);
  visit("axis_b", spec.axis_b...);
  visit("rest", spec.rest...);
  visit("length", spec.length...);
  visit("min", spec.min...);
  visit("max", spec.max...);
  visit("restitution", spec.restitution...);
  visit("bounce_threshold", spec.bounce_threshold...);
  visit("friction", spec.friction...);
  visit("drive", spec.drive...);
  visit("curve", spec.curve...);
}

void fields(auto& visit, Is<SavedSpec> auto&... saved) { visit("", *saved.spec...); }
void fields(auto& visit, Is<SavedHinge> auto&... saved) { visit("", *saved.hinge...); }
void fields(auto& /*visit*/, Is<OwnJoint> auto&... /*code*/) {}

void fields(auto& visit, Is<SavedJoint> auto&... joint) {
  visit("body0", joint.body0...);
  visit("body1", joint.body1...);
  visit("definition", joint.definition...);
  visit("forces", joint.forces...);
}

void fields(auto& visit, Is<SavedTurns> auto&... turns) {
  visit("joint", turns.joint...);
  visit("row", turns.row...);
  visit("count", turns.count...);
}

void fields(auto& visit, Is<SdfPlane> auto&... plane) { visit("normal", plane.normal...); }

void fields(auto& visit, Is<SdfSphere> auto&... sphere) { visit("radius", sphere.radius...); }

void fields(auto& visit, Is<SdfBox> auto&... box) { visit("size", box.size...); }

void fields(auto& visit, Is<SdfCapsule> auto&... capsule) {
  visit("radius", capsule.radius...);
  visit("length", capsule.length...);
}

void fields(auto& visit, Is<SdfGrid> auto&... grid) {
  visit("counts", grid.counts...);
  visit("spacing", grid.spacing...);
  visit("values", grid.values...);
}

void fields(auto& /*visit*/, Is<SdfFunction> auto&... /*code*/) {}

void fields(auto& visit, Is<Collider> auto&... collider) {
  visit("shape", collider.shape...);
  visit("position", collider.position...);
  visit("orientation", collider.orientation...);
  visit("friction", collider.friction...);
}

void fields(auto& visit, Is<SavedCollider> auto&... saved) {
  visit("", saved.collider...);
  visit("force", saved.force...);
}

void fields(auto& visit, Is<Sine> auto&... sine) {
  visit("frequency", sine.frequency...);
  visit("amplitude", sine.amplitude...);
  visit("phase", sine.phase...);
  visit("offset", sine.offset...);
}

void fields(auto& visit, Is<CurvePoint> auto&... point) {
  visit("time", point.time...);
  visit("value", point.value...);
}

void fields(auto& visit, Is<SavedCurve> auto&... curve) { visit("shape", curve.shape...); }

void fields(auto& visit, Is<Load> auto&... load) {
  visit("body", load.body...);
  visit("force", load.force...);
  visit("torque", load.torque...);
  visit("local_anchor", load.local_anchor...);
  visit("curve", load.curve...);
}

void fields(auto& visit, Is<Shift> auto&... shift) {
  visit("offset", shift.offset...);
  visit("curve", shift.curve...);
}

void fields(auto& visit, Is<SavedShift> auto&... saved) {
  visit("body", saved.body...);
  visit("", saved.shift...);
}

void fields(auto& visit, Is<SavedMaterial> auto&... material) {
  visit("stiffness_damping", material.stiffness_damping...);
}

void fields(auto& visit, Is<ParticleShare> auto&... each) {
  visit("particle", each.particle...);
  visit("share", each.share...);
}

void fields(auto& visit, Is<SoftLoad> auto&... load) {
  visit("deformable", load.deformable...);
  visit("force", load.force...);
  visit("shares", load.shares...);
  visit("pressure", load.pressure...);
  visit("faces", load.faces...);
  visit("curve", load.curve...);
}

void fields(auto& visit, Is<Pin> auto&... pin) {
  visit("deformable", pin.deformable...);
  visit("particles", pin.particles...);
  visit("body", pin.body...);
  visit("shift", pin.shift...);
}

void fields(auto& visit, Is<Reaction> auto&... reaction) {
  visit("force", reaction.force...);
  visit("torque", reaction.torque...);
}

void fields(auto& visit, Is<SavedPin> auto&... saved) {
  visit("", saved.pin...);
  visit("anchors", saved.anchors...);
  visit("reaction", saved.reaction...);
}

void fields(auto& visit, Is<Additions> auto&... world) {
  visit("stages", world.stages...);
  visit({"", "curve"}, world.curves...);
  visit({"", "load"}, world.loads...);
  visit("shifts", world.shifts...);
  visit({"", "deformable"}, world.materials...);
  visit({"", "soft_load"}, world.soft_loads...);
  visit({"", "pin"}, world.pins...);
}

void fields(auto& visit, Is<Tail> auto&... tail) {
  visit("turns", tail.turns...);  // since format 2
  visit("", tail.additions...);   // since format 3
  visit("", tail.contact...);     // since format 4, in contact_fields.hpp
}

void fields(auto& visit, IsContents auto&... world) {
  visit("frame_count", world.frame_count...);
  visit("time", world.time...);
  visit("", world.settings...);
  visit({"", "body"}, world.bodies...);
  visit({"", "deformable"}, world.deformables...);
  visit({"", "spring"}, world.springs...);
  visit({"", "joint"}, world.joints...);
  visit({"", "collider"}, world.colliders...);
  visit("", world.tail...);
}

}  // namespace hooke::detail
