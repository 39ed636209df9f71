#include "solvers/parts.hpp"

#include <algorithm>
#include <map>

#include "solvers/adapter.hpp"

namespace validation {

std::vector<std::array<reference::Part, 2>> ignored_pairs(const Scene& scene) {
  if (!scene.contact || scene.contact->ignore.empty()) return {};
  std::map<std::string_view, reference::Part> named;
  const auto add = [&](reference::PartKind kind, const auto& list) {
    for (std::size_t i = 0; i < list.size(); ++i) named[list[i].name] = {kind, i};
  };
  add(reference::PartKind::collider, scene.colliders);
  add(reference::PartKind::body, scene.bodies);
  add(reference::PartKind::deformable, scene.deformables);
  std::vector<std::array<reference::Part, 2>> pairs;
  pairs.reserve(scene.contact->ignore.size());
  for (const auto& [first, second] : scene.contact->ignore) {
    const auto [a, b] = std::minmax(named.at(first), named.at(second));
    pairs.push_back({a, b});
  }
  return pairs;
}

std::string part_label(const Scene& scene, const reference::Part& part) {
  const std::size_t i = part.index;
  switch (part.kind) {
    case reference::PartKind::collider:
      return label("collider", scene.colliders[i].name, i);
    case reference::PartKind::deformable:
      return label("deformable", scene.deformables[i].name, i);
    case reference::PartKind::body:
      break;
  }
  return label("body", scene.bodies[i].name, i);
}

void set_contacts(Frame& frame, std::vector<ContactState> contacts) {
  frame.body_contact_forces.clear();
  frame.deformable_contact_forces.clear();
  const auto add = [&](const reference::Part& part, const PreciseVector& force) {
    if (part.kind == reference::PartKind::collider) return;
    auto& sums = part.kind == reference::PartKind::body ? frame.body_contact_forces
                                                        : frame.deformable_contact_forces;
    if (part.index >= sums.size()) sums.resize(part.index + 1);
    sums[part.index] += force;
  };
  for (const ContactState& contact : contacts) {
    add(contact.a, -contact.force);
    add(contact.b, contact.force);
  }
  frame.contacts = std::move(contacts);
}

PreciseVector contact_force(const Frame& frame, const reference::Part& part) {
  const auto& sums = part.kind == reference::PartKind::body ? frame.body_contact_forces
                                                            : frame.deformable_contact_forces;
  return part.index < sums.size() ? sums[part.index] : PreciseVector();
}

}  // namespace validation
