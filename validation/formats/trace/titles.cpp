#include "formats/trace/titles.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <numbers>
#include <vector>

#include "formats/csv/cells.hpp"
#include "formats/text_file.hpp"

namespace validation::trace_format {

using namespace csv;

namespace {

constexpr auto kNowhere = std::string_view::npos;

using WordList = std::initializer_list<std::string_view>;

// The words of a name, in lower case: `simTime_2` has sim, time and 2.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  unsigned char before = ' ';
  for (const unsigned char c : name) {
    const bool goes_on = std::isdigit(c) != 0   ? std::isdigit(before) != 0
                         : std::isupper(c) != 0 ? std::isupper(before) != 0
                                                : std::isalpha(before) != 0;
    before = c;
    if (std::isalnum(c) == 0) continue;
    if (!goes_on) words.emplace_back();
    words.back() += static_cast<char>(std::tolower(c));
  }
  return words;
}

bool has_word(const Title& title, WordList list) {
  const std::vector<std::string> words = words_of(title.name);
  return std::find_first_of(words.begin(), words.end(), list.begin(), list.end()) != words.end();
}

std::string_view si_unit_of(const Title& title) {
  return to_si(title.unit).value_or(Conversion{}).si_unit;
}

bool is_also_a_word(std::string_view unit) {
  const std::string word = lower_case(unit);
  return word == "in" || word == "min" || word == "second" || word == "feet" || word == "n" ||
         word == "j";
}

std::optional<Conversion> simple_unit(std::string_view unit) {
  constexpr double kDegree = std::numbers::pi / 180;
  static const std::vector<std::pair<Conversion, std::vector<std::string_view>>> kSpellings{
      {{"s", 1}, {"s", "sec", "secs", "second", "seconds"}},
      {{"s", 1e-3}, {"ms", "msec", "msecs", "millis", "millisecond", "milliseconds"}},
      {{"s", 1e-6}, {"us", "\u00B5s", "\u03BCs", "usec", "micros", "microsecond", "microseconds"}},
      {{"s", 1e-9}, {"ns", "nsec", "nanos", "nanosecond", "nanoseconds"}},
      {{"s", 60}, {"min", "minutes"}},
      {{"m", 1}, {"m", "metres", "meters"}},
      {{"m", 1e3}, {"km", "kilometres", "kilometers"}},
      {{"m", 1e-2}, {"cm", "centimetres", "centimeters"}},
      {{"m", 1e-3}, {"mm", "millimetres", "millimeters"}},
      {{"m", 1e-6}, {"um", "\u00B5m", "\u03BCm", "micrometres", "micrometers", "microns"}},
      {{"m", 1e-9}, {"nm", "nanometres", "nanometers"}},
      {{"m", 0.0254}, {"in", "inch", "inches"}},
      {{"m", 0.3048}, {"ft", "feet"}},
      {{"rad", 1}, {"rad", "radians"}},
      {{"rad", kDegree}, {"deg", "\u00B0", "degrees"}},
      {{"N", 1}, {"n"}},
      {{"N", 1e3}, {"kn"}},
      {{"J", 1}, {"j"}},
      {{"J", 1e3}, {"kj"}}};
  // A torque and an impulse, where nm is a length and ns a time.
  for (const std::string_view torque : {"Nm", "N m", "N·m", "N*m", "N.m", "N-m"}) {
    if (unit == torque) return Conversion{"N·m"};
  }
  if (unit == "Ns") return std::nullopt;
  const std::string word = lower_case(trimmed(unit));
  for (const auto& [conversion, spellings] : kSpellings) {
    if (std::find(spellings.begin(), spellings.end(), word) != spellings.end()) return conversion;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Conversion> to_si(std::string_view unit) {
  const std::size_t slash = unit.find('/');
  const std::optional<Conversion> above = simple_unit(unit.substr(0, slash));
  if (slash == kNowhere || !above) return above;
  const std::optional<Conversion> below = simple_unit(unit.substr(slash + 1));
  if (!below || below->si_unit != "s") return std::nullopt;
  if (above->si_unit == "m") return Conversion{"m/s", above->factor / below->factor};
  if (above->si_unit == "rad") return Conversion{"rad/s", above->factor / below->factor};
  return std::nullopt;
}

std::string_view unbracketed(std::string_view text) {
  const bool bracketed = (text.starts_with('(') && text.ends_with(')')) ||
                         (text.starts_with('[') && text.ends_with(']'));
  return bracketed ? trimmed(text.substr(1, text.size() - 2)) : text;
}

Title read_title(std::string_view title) {
  // What is longer is prose. This also bounds the recursion below, which goes a word at a time.
  constexpr std::size_t kLongestWithUnit = 1000;
  if (title.size() > kLongestWithUnit) return {std::string(title), ""};
  const auto parted = [&](std::size_t at, std::string_view unit) {
    return Title{std::string(trimmed(title.substr(0, at))), std::string(trimmed(unit))};
  };
  const std::size_t bracket = title.find_last_of("([");
  if (bracket != kNowhere && bracket > 0) {
    const std::string_view inside = unbracketed(title.substr(bracket));
    // x(t) and q[0] have no unit.
    if (inside.size() < title.size() - bracket && inside != "t" &&
        !read_cell(inside).is_numeric() && !inside.empty())
      return parted(bracket, inside);
  }
  for (const std::string_view separator : {" in ", "/", "_", " ", "-"}) {
    const std::size_t at = separator == "/" ? title.find(separator) : title.rfind(separator);
    if (at == kNowhere || at == 0) continue;
    const std::string_view unit = title.substr(at + separator.size());
    if (!to_si(unit)) continue;
    // x_min is a least value, but time_min and t/min are minutes.
    const bool must_be_unit = separator == " in " || separator == "/" ||
                              (unit == "min" && names_time({std::string(title.substr(0, at)), ""}));
    if (is_also_a_word(unit) && !must_be_unit) continue;
    // In v_mm_s the last word is only part of the unit.
    const Title rest = read_title(title.substr(0, at));
    const std::string rate = rest.unit + "/" + std::string(unit);
    return to_si(rate) ? Title{rest.name, rate} : parted(at, unit);
  }
  // Elsewhere in a title, as in timeMs or "t <ms> left", a unit of one letter would be a guess.
  const std::vector<std::string> words = words_of(title);
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i].size() < 2 || is_also_a_word(words[i]) || !to_si(words[i])) continue;
    const std::string rate = i + 1 < words.size() ? words[i] + "/" + words[i + 1] : "";
    return {std::string(title), to_si(rate) ? rate : words[i]};
  }
  return {std::string(title), ""};
}

std::string tidy_title(std::string_view title) {
  std::string result;
  for (const unsigned char c : from_utf8_or_latin1(title)) {
    if (c <= ' ') {
      if (!result.ends_with(' ')) result += ' ';
    } else if (c != '"' || !result.ends_with('"')) {
      result += static_cast<char>(c);
    }
  }
  return replaced(replaced(result, "\uFF08", "("), "\uFF09", ")");
}

bool names_time(const Title& title) {
  const std::vector<std::string> words = words_of(title.name);
  if (has_word(title, {"dt", "delta", "timestep", "step", "cpu", "wall"})) return false;
  if (!title.unit.empty() && to_si(title.unit) && si_unit_of(title) != "s") return false;
  return (!words.empty() && (words.front() == "t" || title.name.ends_with(".t"))) ||
         to_si(title.name).value_or(Conversion{}).si_unit == "s" ||
         has_word(title, {"time", "times", "timestamp", "simtime", "elapsed", "zeit", "temps",
                          "tiempo", "tempo", "tijd"});
}

bool names_counter(const Title& title) {
  return title.unit.empty() &&
         has_word(title, {"frame", "step", "index", "idx", "i", "n", "row", "sample", "tick", "id",
                          "iter", "iteration", "unnamed"});
}

bool names_other_quantity(const Title& title) {
  const std::string_view unit = si_unit_of(title);
  if (!unit.empty()) return unit != "m" && unit != "rad";
  return has_word(
      title, {"v",   "vx", "vy", "vz", "vel",    "velocity",     "speed",  "qvel",   "xdot", "dot",
              "der", "ax", "ay", "az", "acc",    "acceleration", "accel",  "force",  "fx",   "fy",
              "fz",  "wx", "wy", "wz", "torque", "energy",       "broken", "volume", "dt"});
}

char axis_named(const Title& title) {
  if (names_other_quantity(title)) return 0;
  if (has_word(title, {"x", "px", "posx", "xpos"})) return 'x';
  if (has_word(title, {"y", "py", "posy", "ypos"})) return 'y';
  return has_word(title, {"z", "pz", "posz", "zpos"}) ? 'z' : '\0';
}

std::string reaction_named(const Title& title) {
  for (const std::string_view axis : {"x", "y", "z"}) {
    std::string force = "f" + std::string(axis);
    std::string torque = "t" + std::string(axis);
    const bool along = has_word(title, {axis});
    if (has_word(title, {force}) || (along && has_word(title, {"force"}))) return force;
    if (along && has_word(title, {"torque", "moment"})) return torque;
  }
  return "";
}

}  // namespace validation::trace_format
