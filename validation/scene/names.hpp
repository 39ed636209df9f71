#pragma once

// The words that scene files and flags use for each enumeration, and help with misspelt ones.

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "scene/scene.hpp"

namespace validation {

using Words = std::span<const std::string_view>;

/// The names of an enumeration's values, in the order of their declaration.
Words names_of(Method);
Words names_of(BodyKind);
Words names_of(RowModel);
Words names_of(RowKind);
Words names_of(RowHint);
Words names_of(JointKind);
Words names_of(ContactMode);
Words names_of(Shape);

template <class Enum>
std::string_view name_of(Enum value) {
  return names_of(value)[static_cast<std::size_t>(value)];
}

inline std::string_view method_name(Method method) { return name_of(method); }

/// @throws InputError, suggesting the nearest method.
Method parse_method(std::string_view name);

/// The known word that `word` is most likely a misspelling of, if any is close.
std::optional<std::string_view> closest(std::string_view word, Words known);

/// `did you mean 'x'?` for that word. If there is none it says so, and lists them if they are few.
std::string suggestion(std::string_view word, Words known);

/// Whether UTF-8 text holds one of Unicode's control characters: C0, DEL or C1.
bool has_control_character(std::string_view text);

/// Text in single quotes, fit for a message: control characters escaped, and cut short if long.
std::string in_quotes(std::string_view text);

}  // namespace validation
