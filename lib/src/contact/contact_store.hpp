#pragma once

#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "hooke/contact.hpp"

namespace hooke::detail {

/// What a world holds about contact between frames.
struct ContactStore {
  std::vector<std::optional<BodyShape>> shapes;  ///< by body, up to the last that was given one
  std::set<std::pair<Part, Part>> ignored;       ///< each in order
  std::vector<Contact> contacts;                 ///< by pair, and then by features

  /// Of a part whose shape has changed.
  void forget_contacts(const Part& part) {
    std::erase_if(contacts, [&](const Contact& each) { return each.a == part || each.b == part; });
  }

  /// Of a part that is removed.
  void release(const Part& part) {
    forget_contacts(part);
    std::erase_if(ignored,
                  [&](const auto& pair) { return pair.first == part || pair.second == part; });
    if (part.kind == Part::Kind::body && part.index < shapes.size()) shapes[part.index].reset();
  }
};

}  // namespace hooke::detail
