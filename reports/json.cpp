#include "json.hpp"

#include <nlohmann/json.hpp>

#include "escape.hpp"
#include "json_keys.hpp"
#include "wording.hpp"

namespace reports {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json written(const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return value;
  } else if constexpr (std::is_enum_v<T>) {
    return name_of(value);
  } else if constexpr (std::same_as<T, std::string>) {
    return as_utf8(value);
  } else if constexpr (requires { value.has_value(); }) {
    return value ? written(*value) : Json();
  } else if constexpr (requires { value.begin(); }) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(written(item));
    return list;
  } else {
    Json object = Json::object();
    // An object that grows copies all that it holds.
    std::size_t keys = 0;
    const auto count = [&](const char*, const auto&, bool = false) { ++keys; };
    each_key(value, count);
    object.get_ref<Json::object_t&>().reserve(keys);
    const auto add = [&](const char* key, const auto& member, bool = false) {
      object[key] = written(member);
    };
    each_key(value, add);
    return object;
  }
}

// A line for each check and case, so that two files can be read side by side.
std::string laid_out(const Json& file) {
  std::string text = "{\n  \"format\": " + std::to_string(kResultsFormat);
  for (const auto& entry : file.items()) {
    text += ",\n  \"" + entry.key() + "\": ";
    if (!entry.value().is_array()) {
      text += entry.value().dump();
      continue;
    }
    std::string lines;
    for (const Json& item : entry.value())
      lines += (lines.empty() ? "\n    " : ",\n    ") + item.dump();
    text += "[" + lines + "\n  ]";
  }
  return text + "\n}\n";
}

bool is_blank(const Json& value) {
  return value.is_string() && value.get_ref<const std::string&>().empty();
}

/// Those of the keys that have something to say.
Json only(const Json& object, std::initializer_list<const char*> keys) {
  Json kept = Json::object();
  for (const char* key : keys) {
    if (!is_blank(object.at(key)) && !object.at(key).is_null()) kept[key] = object.at(key);
  }
  return kept;
}

}  // namespace

std::string to_json(const Results& results) {
  Json file{{"verdict", name_of(verdict_of(results))}};
  Json members = written(results);
  file.get_ref<Json::object_t&>().reserve(1 + members.size());
  for (const auto& member : members.items()) file[member.key()] = std::move(member.value());
  for (Json& check : file["checks"]) {
    for (const char* key : {"measured", "bound"}) {
      if (is_blank(check[key])) check[key] = nullptr;
    }
    for (const char* key : {"value", "detail"}) {
      if (is_blank(check[key])) check.erase(key);
    }
  }
  return laid_out(file);
}

std::string to_baseline(const Results& results) {
  Results kept = results;
  std::erase_if(kept.checks, [](const Check& check) { return check.kind == Kind::timing; });
  Json file = only(written(kept), {"solver", "solver_revision", "thorough", "checks", "cases"});
  for (Json& check : file["checks"]) {
    if (check["kind"] != written(Kind::rounding))
      check["kind"] = nullptr;  // the gate needs no other
    check = only(check, {"id", "status", "kind", "measured", "bound", "unit"});
  }
  for (Json& entry : file["cases"])
    entry = only(entry, {"id", "scene_hash", "state_hash", "trail"});
  return laid_out(file);
}

}  // namespace reports
