#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/toml/toml_value.hpp"

namespace validation {

/// A place in a scene file, such as `spring.mount.stiffness` or `body.2.position.x`. It works on
/// the file's own keys, so the scene reader then resolves shorthands and judges the values.
/// Everything throws std::invalid_argument, with a suggestion where there is one.
class SceneKey {
 public:
  SceneKey(std::string_view text, const TomlValue& document);

  /// Removes what cannot stand beside this key, as `stiffness` beside `frequency`.
  void remove_rival_keys(TomlValue& document) const;
  /// Adds the key if the file leaves it at its default.
  void set(TomlValue& document, const TomlValue& value) const;

  /// Whether setting one would change what the other sets.
  [[nodiscard]] bool overlaps(const SceneKey& other) const;

 private:
  [[nodiscard]] std::vector<TomlValue*> tables_in(TomlValue& document) const;

  std::string kind_;                 // `solver`, `spring` and so on
  std::vector<std::size_t> tables_;  // which of that kind
  std::vector<std::string> path_;    // the key, then its parts
};

}  // namespace validation
