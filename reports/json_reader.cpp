#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>

#include "escape.hpp"
#include "json.hpp"
#include "json_keys.hpp"

namespace reports {
namespace {

using ReadJson = nlohmann::json;

[[noreturn]] void refuse(const std::string& place, const std::string& cause) {
  throw FormatError(one_line(place.empty() ? cause : place + ": " + cause));
}

void expect(bool holds, const ReadJson& json, const std::string& place, std::string_view wanted) {
  if (holds) return;
  const bool is_short = json.is_primitive() && json.dump().size() <= 60;
  refuse(place,
         fmt::format("expected {}, found {}", wanted, is_short ? json.dump() : json.type_name()));
}

// A figure that a script has edited may have become a number.
void read_value(const ReadJson& json, const std::string& place, std::string& text) {
  expect(json.is_string() || json.is_number(), json, place, "text");
  text = json.is_string() ? json.get<std::string>() : json.dump();
}

void read_value(const ReadJson& json, const std::string& place, bool& flag) {
  expect(json.is_boolean(), json, place, "true or false");
  flag = json.get<bool>();
}

// JSON has no NaN and no infinity, so null stands for them.
void read_value(const ReadJson& json, const std::string& place, double& value) {
  expect(json.is_number() || json.is_null(), json, place, "a number");
  value = json.is_null() ? std::numeric_limits<double>::quiet_NaN() : json.get<double>();
}

std::size_t choice_among(std::span<const std::string_view> names, const ReadJson& json,
                         const std::string& place) {
  const auto found =
      std::find(names.begin(), names.end(), json.is_string() ? json.get<std::string>() : "");
  if (found == names.end()) {
    std::string wanted = "one of";
    for (const std::string_view name : names) wanted += fmt::format(" {}", name);
    expect(false, json, place, wanted);
  }
  return static_cast<std::size_t>(found - names.begin());
}

template <class T>
void read_value(const ReadJson& json, const std::string& place, T& value) {
  if constexpr (std::is_integral_v<T>) {
    const double least = std::is_signed_v<T> ? -1e9 : 0;
    expect(
        json.is_number() && json >= least && json <= 1e9 && json == std::floor(json.get<double>()),
        json, place, "a whole number");
    value = json.get<T>();
  } else if constexpr (std::is_enum_v<T>) {
    value = static_cast<T>(choice_among(names_like(value), json, place));
  } else if constexpr (requires { value.has_value(); }) {
    read_value(json, place, value.emplace());
  } else if constexpr (requires { value.begin(); }) {
    expect(json.is_array(), json, place, "a list");
    constexpr bool kGrows = requires { value.emplace_back(); };
    if (!kGrows && json.size() != value.size())
      refuse(place, fmt::format("expected {} numbers, found {}", value.size(), json.size()));
    for (std::size_t i = 0; i < json.size(); ++i) {
      // One at a time, since two bytes of a broken file would else claim the room of a whole Case.
      if constexpr (kGrows) value.emplace_back();
      read_value(json[i], place + "[" + std::to_string(i) + "]", value[i]);
    }
  } else {
    expect(json.is_object(), json, place, "an object");
    const auto take = [&](const char* key, auto& member, bool required = false) {
      const auto found = json.find(key);
      if (found != json.end() && !found->is_null()) {
        read_value(*found, place.empty() ? key : place + "." + key, member);
      } else if (required) {
        refuse(place, fmt::format("\"{}\" is missing", key));
      }
    };
    each_key(value, take);
  }
}

ReadJson parsed(std::string_view text) {
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) refuse("", "the file is empty");
  // The parser would take this byte for the end.
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos)
    refuse(fmt::format("byte {}", zero + 1), "a zero byte; this is not a results file");
  try {
    return ReadJson::parse(text);
  } catch (const ReadJson::exception& error) {
    const std::string_view message = error.what();
    refuse("", fmt::format("not valid JSON: {}", message.substr(message.find("] ") + 2, 300)));
  }
}

void check_format(const ReadJson& file) {
  if (!file.is_object() || !file.contains("format"))
    refuse("", "\"format\" is missing; this is not a results file");
  const ReadJson& format = file["format"];
  if (format.is_number() && format > kResultsFormat) {
    refuse(
        "",
        fmt::format(
            "results format {} is newer than format {}, which this hooke reads; use a newer hooke",
            format.dump(), kResultsFormat));
  }
  expect(format == kResultsFormat, format, "format", std::to_string(kResultsFormat));
}

bool is_error_figure(const std::string& text) {
  long double value = -1;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value);
  return result.ptr == end &&
         (value >= 0 || (result.ec == std::errc::result_out_of_range && text[0] != '-'));
}

// A figure that could not be compared would let anything through the gate.
void check_figures(const Check& check, const std::string& place) {
  if (check.measured.empty()) {
    if (check.status == Status::pass || check.status == Status::info)
      refuse(place, "\"measured\" is missing");
  } else if (!is_error_figure(check.measured)) {
    refuse(place, fmt::format("\"measured\" is '{}', but must be a number that is not negative",
                              check.measured));
  }
}

template <class T>
void check_each(const std::vector<T>& items, std::string_view key) {
  std::set<std::string_view> seen;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::string place = fmt::format("{}[{}] ({})", key, i, items[i].id);
    if (!seen.insert(items[i].id).second) refuse(place, "an earlier entry has the same id");
    if constexpr (std::same_as<T, Check>) check_figures(items[i], place);
  }
}

}  // namespace

Results from_json(std::string_view text) {
  const ReadJson file = parsed(text);
  check_format(file);
  Results results;
  read_value(file, "", results);
  if (results.checks.empty()) refuse("checks", "the list is empty, so there is nothing to compare");
  check_each(results.checks, "checks");
  check_each(results.cases, "cases");
  return results;
}

}  // namespace reports
