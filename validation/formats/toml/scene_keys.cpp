#include "formats/toml/scene_keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace validation {

Keys drive_keys(const LimitKeys& limits) {
  Keys keys;
  for_each_drive_key(limits, [&](std::string_view key, auto) { keys.push_back(key); });
  return keys;
}

Keys shorthands(Of<Spring>) { return {"frequency", "damping_ratio", "damper"}; }

Keys shorthands(Of<Joint>) {
  Keys keys = drive_keys(kTorqueLimits);
  keys.insert(keys.end(), {kForceLimits.min, kForceLimits.max});
  return keys;
}

Keys hinge_keys() {
  Keys keys;
  for_each_hinge_key([&](std::string_view key, auto&&...) { keys.push_back(key); });
  for (const std::string_view key : drive_keys(kTorqueLimits)) keys.push_back(key);
  return keys;
}

Keys shorthands(Of<Row>) {
  Keys keys{"linear", "angular", "distance"};
  for (const std::string_view key : drive_keys(kForceLimits)) keys.push_back(key);
  return keys;
}

Keys shorthands(Of<Deformable>) {
  return {"box", "cells", "mesh", "scale", "particles", "tetrahedra", "refine"};
}

std::string place_of_key(std::string_view key) {
  if (key == "format" || key == "omitted") return "it belongs at the top, above every table";
  std::vector<std::string> tables;
  const auto look_in = [&](const Keys& keys, std::string title) {
    if (std::ranges::count(keys, key) > 0 && std::ranges::count(tables, title) == 0)
      tables.push_back(std::move(title));
  };
  look_in(keys_of(Settings()), "[solver]");
  for_each_kind([&]<class Item>(std::string_view table, std::vector<Item> Scene::*) {
    if (std::is_same_v<Item, Joint>) look_in(hinge_keys(), fmt::format("[[{}]]", kHingeTable));
    look_in(keys_of(Item()), fmt::format("[[{}]]", table));
  });
  look_in(keys_of(ContactRules()), "[contact]");
  look_in(keys_of(Pin()), "[[deformable.pin]]");
  look_in(keys_of(Sine()), "[curve.sine]");
  return tables.empty() ? "" : fmt::format("it belongs under {}", fmt::join(tables, " or "));
}

}  // namespace validation
