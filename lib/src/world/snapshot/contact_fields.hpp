#pragma once

// The fields of what format 4 adds, under the rules of fields.hpp.

#include "world/snapshot/fields.hpp"

namespace hooke::detail {

constexpr auto names_of(Part::Kind) { return std::array{"collider", "body", "deformable"}; }
constexpr auto names_of(ContactFeatures::Kind) {
  return std::array{"rigid",     "particle",    "end_edge",    "end_face",
                    "axis_edge", "vertex_of_a", "vertex_of_b", "edge_edge"};
}
constexpr auto names_of(const decltype(BodyShape::form)&) {
  return std::array{"SdfSphere", "SdfBox", "SdfCapsule"};
}

void fields(auto& visit, Is<ContactSettings> auto&... settings) {
  visit("bounce_threshold", settings.bounce_threshold...);
}

void fields(auto& visit, Is<BodyShape> auto&... shape) {
  visit("form", shape.form...);
  visit("friction", shape.friction...);
  visit("restitution", shape.restitution...);
}

void fields(auto& visit, Is<SavedShape> auto&... saved) { visit("shape", saved.shape...); }

void fields(auto& visit, Is<SavedFriction> auto&... saved) { visit("friction", saved.friction...); }

void fields(auto& visit, Is<SavedSurface> auto&... surface) {
  visit("is_smooth", surface.is_smooth...);
  visit("restitution", surface.restitution...);
}

void fields(auto& visit, Is<Part> auto&... part) {
  visit("kind", part.kind...);
  visit("index", part.index...);
}

void fields(auto& visit, Is<SavedPair> auto&... pair) {
  visit("a", pair.a...);
  visit("b", pair.b...);
}

void fields(auto& visit, Is<ContactFeatures> auto&... features) {
  visit("kind", features.kind...);
  visit("a", features.a...);
  visit("b", features.b...);
}

void fields(auto& visit, Is<Contact> auto&... contact) {
  visit("a", contact.a...);
  visit("b", contact.b...);
  visit("features", contact.features...);
  visit("arm", contact.arm...);
  visit("force", contact.force...);
  visit("point", contact.point...);
  visit("normal", contact.normal...);
  visit("velocity", contact.velocity...);
}

void fields(auto& visit, Is<ContactSetup> auto&... world) {
  visit("contact", world.settings...);
  visit({"", "body"}, world.shapes...);
  visit({"", "deformable"}, world.frictions...);
  visit({"", "collider"}, world.surfaces...);
  visit("ignored", world.ignored...);
}

void fields(auto& visit, Is<ContactContents> auto&... world) {
  visit("", world.setup...);
  visit({"", "contact"}, world.contacts...);
}

}  // namespace hooke::detail
