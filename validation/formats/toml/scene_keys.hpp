#pragma once

// Which keys each table of a scene file takes.

#include <string>
#include <string_view>
#include <vector>

#include "scene/fields.hpp"

namespace validation {

using Keys = std::vector<std::string_view>;

Keys drive_keys(const LimitKeys& limits);

/// The keys that do not stand for one field each.
Keys shorthands(Of<Spring>);
Keys shorthands(Of<Row>);
Keys shorthands(Of<Joint>);
Keys shorthands(Of<Deformable>);
template <class Item>
Keys shorthands(Of<Item>) {
  return {};
}

template <class Item>
Keys keys_of(const Item&) {
  Keys keys;
  for_each_key<Item>([&](std::string_view key, auto&&...) { keys.push_back(key); });
  for (const std::string_view key : shorthands(Of<Item>())) keys.push_back(key);
  return keys;
}

/// Those of a [[hinge]].
Keys hinge_keys();

/// Where a key is valid, as `it belongs under [[spring]] or [[row]]`; empty if nowhere.
std::string place_of_key(std::string_view key);

}  // namespace validation
