#include "solvers/fixed_contact.hpp"

#include "solvers/fixed_world.hpp"

namespace validation {
namespace {

// The library and the reference list the kinds of part, and of feature, in the same order.
reference::Part part_of(const hooke::Part& part) {
  return {static_cast<reference::PartKind>(part.kind), part.index};
}

}  // namespace

std::optional<hooke::BodyShape> shape_of(const Body& body, const FixedNumbers& fix) {
  if (!body.has_shape()) return std::nullopt;
  hooke::BodyShape shape{.friction = fix("friction", body.friction),
                         .restitution = fix("restitution", body.restitution)};
  if (body.radius) shape.form = hooke::SdfSphere{fix("radius", *body.radius)};
  if (body.box) shape.form = hooke::SdfBox{fix("box", *body.box)};
  if (const std::optional<Capsule>& capsule = body.capsule)
    shape.form =
        hooke::SdfCapsule{fix("capsule", capsule->radius), fix("capsule", capsule->length)};
  return shape;
}

hooke::Part library_part(const reference::Part& part) {
  return {static_cast<hooke::Part::Kind>(part.kind), part.index};
}

reference::Passage passage_of(const hooke::Passage& passage) {
  return {part_of(passage.part),
          passage.other ? std::optional(part_of(*passage.other)) : std::nullopt};
}

std::vector<ContactState> contacts_of(const hooke::World& world) {
  std::vector<ContactState> all;
  all.reserve(world.contacts().size());
  for (const hooke::Contact& each : world.contacts()) {
    const auto& [kind, a, b] = each.features;
    all.push_back({.a = part_of(each.a),
                   .b = part_of(each.b),
                   .features = {static_cast<reference::FeatureKind>(kind), a, b},
                   .arm = precise(each.arm),
                   .force = precise(each.force),
                   .point = precise(each.point),
                   .normal = precise(each.normal),
                   .velocity = precise(each.velocity)});
  }
  return all;
}

}  // namespace validation
