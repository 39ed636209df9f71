#include "commands/sweep/scene_key.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <stdexcept>

#include "commands/sweep/values.hpp"
#include "formats/toml/table.hpp"

namespace validation {
namespace {

using ValueKind = TomlValue::Kind;

/// Keys of one kind of table, of which a file may give only one.
struct Rivals {
  std::string_view kind;
  std::array<std::string_view, 3> keys;
  bool unless_contact = false;  ///< under [contact] a shape is more than an inertia
};

constexpr Rivals kRivals[] = {
    {"body", {"box", "radius", "capsule"}},     {"body", {"box", "inertia"}, true},
    {"body", {"capsule", "inertia"}, true},     {"curve", {"sine", "points"}},
    {"spring", {"stiffness", "frequency"}},     {"spring", {"damping", "damping_ratio"}},
    {"row", {"linear", "angular", "distance"}}, {"deformable", {"density", "mass_per_particle"}},
};

[[noreturn]] void refuse(const std::string& cause) { throw std::invalid_argument(cause); }

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words(1);
  for (const char letter : text) {
    if (letter == '.') {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  if (std::count(words.begin(), words.end(), "") > 0) refuse("a part of the key is empty");
  return words;
}

template <class Value>
Value* find_key(Value& table, std::string_view key) {
  for (Value& item : table.items) {
    if (item.key == key) return &item;
  }
  return nullptr;
}

// The index of what is counted from 1 as `word`, among `count`.
std::optional<std::size_t> index_of_number(std::string_view word, std::size_t count) {
  const std::optional<Number> number = as_number(word);
  if (!number || !number->is_integer() || *number < 1 || *number > count) return std::nullopt;
  return static_cast<std::size_t>(number->floor() - 1);
}

[[noreturn]] void refuse_kind(const std::string& kind, const TomlValue& document) {
  const std::vector<std::string_view> settings = keys_of(Settings());
  if (std::count(settings.begin(), settings.end(), kind) > 0)
    refuse(fmt::format("did you mean 'solver.{}'?", kind));
  std::vector<std::string_view> kinds;
  for (const TomlValue& item : document.items) {
    if (!item.items.empty() || item.kind == ValueKind::table) kinds.emplace_back(item.key);
  }
  refuse(fmt::format("the scene has no table {}; {}", in_quotes(kind), suggestion(kind, kinds)));
}

std::vector<std::size_t> choose_tables(const TomlValue& list, const std::string& word) {
  const std::size_t count = list.items.size();
  if (word == "*") {
    std::vector<std::size_t> all(count);
    std::iota(all.begin(), all.end(), 0);
    return all;
  }
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < count; ++i) {
    const TomlValue* name = find_key(list.items[i], "name");
    if (name == nullptr) continue;
    if (name->text == word) return {i};
    names.emplace_back(name->text);
  }
  if (const auto index = index_of_number(word, count)) return {*index};
  refuse(fmt::format(
      "the scene has no {} {}; give its name, its number from 1 to {}, or * for all{}", list.key,
      in_quotes(word), count, names.empty() ? "" : "; " + suggestion(word, names)));
}

// What a key holds when one part of it is set and the file does not give it.
TomlValue default_list(std::string_view key) {
  if (key == "pin" || key == "track" || key == "particles" || key == "tetrahedra" ||
      key == "sine" || key == "region" || key == "points" || key == "point_b" || key == "capsule" ||
      key == "ignore")
    refuse(fmt::format("the scene gives no {} there", in_quotes(key)));
  return to_toml_value(key == "orientation"   ? "[1, 0, 0, 0]"
                       : key == "cells"       ? "[1, 1, 1]"
                       : key == "deformation" ? "[[1, 0, 0], [0, 1, 0], [0, 0, 1]]"
                                              : "[0, 0, 0]");
}

// Line 0 keeps messages from pointing at a line that says something else.
TomlValue placed(TomlValue value, const std::string& key) {
  value.key = key;
  value.line = 0;
  for (TomlValue& item : value.items)
    item = placed(item, value.kind == ValueKind::table ? item.key : key);
  return value;
}

// A vector's parts have letters, and those of any other list have numbers.
TomlValue& item_of(TomlValue& list, const std::string& word) {
  const std::string_view key = list.key;
  const bool is_numbered =
      key == "pin" || key == "track" || key == "values" || key == "tetrahedra" || key == "points" ||
      key == "ignore" ||
      (key == "particles" && !list.items.empty() && list.items[0].kind == ValueKind::array);
  const std::size_t count = list.items.size();
  if (is_numbered) {
    if (const auto index = index_of_number(word, count)) return list.items[*index];
    refuse(fmt::format("'{}' has no part {}; give a number from 1 to {}", key, in_quotes(word),
                       count));
  }
  const std::string_view letters = count == 4 ? "wxyz" : "xyz";
  const std::size_t index = word.size() == 1 ? letters.find(word) : count;
  if (index < count) return list.items[index];
  refuse(fmt::format("'{}' has no part {}; give {}x, y or z", key, in_quotes(word),
                     count == 4 ? "w, " : ""));
}

void set_within(TomlValue& holder, std::span<const std::string> path, const TomlValue& value) {
  if (path.empty()) {
    holder = placed(value, holder.key);
    return;
  }
  if (holder.key == "spacing" && holder.kind != ValueKind::array)  // one number for all three axes
    holder = {.kind = ValueKind::array, .key = holder.key, .items = {holder, holder, holder}};
  TomlValue* part = nullptr;
  if (holder.kind == ValueKind::array) {
    part = &item_of(holder, path[0]);
    holder.line = 0;
  } else if (holder.kind == ValueKind::table) {
    part = find_key(holder, path[0]);
    if (part == nullptr) {
      part = &holder.items.emplace_back(
          placed(path.size() > 1 ? default_list(path[0]) : TomlValue(), path[0]));
    }
  } else {
    refuse(fmt::format("'{}' is a single value, so it has no part {}", holder.key,
                       in_quotes(path[0])));
  }
  set_within(*part, path.subspan(1), value);
}

}  // namespace

SceneKey::SceneKey(std::string_view text, const TomlValue& document) : path_(words_of(text)) {
  kind_ = path_.front();
  const TomlValue* found = find_key(document, kind_);
  if (found == nullptr || (found->items.empty() && found->kind != ValueKind::table))
    refuse_kind(kind_, document);
  const bool is_list = found->kind == ValueKind::array;
  if (is_list && path_.size() < 3)
    refuse(fmt::format("write {0}.NAME.KEY, or {0}.1.KEY for the first", kind_));
  if (path_.size() < 2) refuse(fmt::format("write {}.KEY", kind_));
  tables_ = is_list ? choose_tables(*found, path_[1]) : std::vector<std::size_t>{0};
  path_.erase(path_.begin(), path_.begin() + (is_list ? 2 : 1));
}

std::vector<TomlValue*> SceneKey::tables_in(TomlValue& document) const {
  TomlValue& found = *find_key(document, kind_);
  if (found.kind != ValueKind::array) return {&found};
  std::vector<TomlValue*> tables;
  tables.reserve(tables_.size());
  for (const std::size_t index : tables_) tables.push_back(&found.items[index]);
  return tables;
}

void SceneKey::remove_rival_keys(TomlValue& document) const {
  if (path_.size() > 1) return;
  for (const Rivals& rivals : kRivals) {
    const auto is_one = [&](const std::string& key) {
      return std::count(rivals.keys.begin(), rivals.keys.end(), key) > 0;
    };
    if (rivals.kind != kind_ || !is_one(path_[0])) continue;
    if (rivals.unless_contact && find_key(document, "contact") != nullptr) continue;
    for (TomlValue* table : tables_in(document))
      std::erase_if(table->items, [&](const TomlValue& item) { return is_one(item.key); });
  }
}

void SceneKey::set(TomlValue& document, const TomlValue& value) const {
  for (TomlValue* table : tables_in(document)) set_within(*table, path_, value);
}

bool SceneKey::overlaps(const SceneKey& other) const {
  const auto [mine, theirs] =
      std::mismatch(path_.begin(), path_.end(), other.path_.begin(), other.path_.end());
  return kind_ == other.kind_ && (mine == path_.end() || theirs == other.path_.end()) &&
         std::find_first_of(tables_.begin(), tables_.end(), other.tables_.begin(),
                            other.tables_.end()) != tables_.end();
}

}  // namespace validation
