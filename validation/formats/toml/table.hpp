#pragma once

#include <array>
#include <concepts>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "formats/toml/scene_keys.hpp"
#include "formats/toml/toml_value.hpp"
#include "scene/names.hpp"

namespace validation {

/// One table of a scene file, read as typed values. Every refusal is an InputError with its line.
class Table {
 public:
  /// `title` names the table in messages, as `[[spring]]`. `value` must outlive the table.
  Table(const TomlValue& value, std::string title, const std::string& file);

  /// The lines of the table and of its keys.
  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] const TomlValue* find(std::string_view key) const;
  [[nodiscard]] bool has(std::string_view key) const { return find(key) != nullptr; }

  /// Refuses any other key, and says where it is valid or which of these is close to it.
  void allow_only(Words keys) const;
  void require(std::string_view key) const;
  /// Which of some alternatives is given; empty if none is. Two together are refused.
  std::string_view at_most_one_of(std::initializer_list<std::string_view> keys) const;
  std::string_view one_of(std::initializer_list<std::string_view> keys) const;
  /// The index of the word at `key`, which must be given, among `words`.
  [[nodiscard]] std::size_t choice(std::string_view key, Words words) const {
    return choice(*find(key), words);
  }

  /// The items of the list at `key`; none if it is not given.
  [[nodiscard]] std::span<const TomlValue> list(std::string_view key) const;

  [[noreturn]] void refuse(std::string_view key, std::string_view cause) const;
  [[noreturn]] void refuse(const TomlValue& value, std::string_view cause) const;

  /// Leaves `field` as it is if the key is not given.
  template <class T>
  void read(std::string_view key, T& field) const {
    if (const TomlValue* value = find(key)) convert(*value, field);
  }

  template <class T>
  [[nodiscard]] T get(std::string_view key, T fallback = {}) const {
    read(key, fallback);
    return fallback;
  }

 private:
  [[noreturn]] void refuse_type(const TomlValue& value, std::string_view wanted) const;
  [[nodiscard]] std::size_t choice(const TomlValue& value, Words words) const;
  [[nodiscard]] std::int64_t count(const TomlValue& value, std::int64_t most) const;
  void require_list(const TomlValue& value, std::size_t size, std::string_view wanted) const;

  void convert(const TomlValue& value, Number& field) const;
  void convert(const TomlValue& value, bool& field) const;
  void convert(const TomlValue& value, std::string& field) const;
  void convert(const TomlValue& value, Vector& field) const;
  void convert(const TomlValue& value, Rotation<Number>& field) const;
  void convert(const TomlValue& value, Region& field) const;
  void convert(const TomlValue& value, Sine& field) const;
  void convert(const TomlValue& value, Capsule& field) const;
  /// A table within this one, all of whose keys stand for one field each.
  template <class Item>
  void convert_table(const TomlValue& value, std::string title, Item& field) const;

  template <std::integral Integer>
  void convert(const TomlValue& value, Integer& field) const {
    field = static_cast<Integer>(count(value, std::numeric_limits<int>::max()));
  }

  template <class Enum>
  requires std::is_enum_v<Enum>
  void convert(const TomlValue& value, Enum& field) const {
    field = static_cast<Enum>(choice(value, names_of(field)));
  }

  template <class T>
  void convert(const TomlValue& value, std::optional<T>& field) const {
    field.reset();
    if (value.text != kNone) convert(value, field.emplace());
  }

  template <class T, std::size_t kSize>
  void convert(const TomlValue& value, std::array<T, kSize>& field) const {
    require_list(value, kSize,
                 std::is_integral_v<T>            ? "whole numbers"
                 : std::is_same_v<T, Number>      ? "numbers"
                 : std::is_same_v<T, std::string> ? "names"
                                                  : "rows");
    for (std::size_t i = 0; i < kSize; ++i) convert(value.items[i], field[i]);
  }

  template <class T>
  void convert(const TomlValue& value, std::vector<T>& field) const {
    if (value.kind != TomlValue::Kind::array) refuse_type(value, "a list, in [brackets]");
    field.resize(value.items.size());
    for (std::size_t i = 0; i < field.size(); ++i) convert(value.items[i], field[i]);
  }

  const TomlValue& value_;
  std::string title_;
  Source source_;
};

}  // namespace validation
