#pragma once

// The text after the `=` of `--vary`: a list whose items are values and ranges.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/toml/toml_value.hpp"

namespace validation {

/// Each value as text, with ranges written out and every number in its one exact form.
/// @throws std::invalid_argument
std::vector<std::string> parse_values(std::string_view list);

/// What a scene file would hold for one of those. A word needs no quotes.
/// @throws std::invalid_argument
TomlValue to_toml_value(const std::string& value);

std::optional<Number> as_number(std::string_view text);

}  // namespace validation
