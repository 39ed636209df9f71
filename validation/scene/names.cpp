#include "scene/names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <vector>

#include "scene/methods.hpp"

namespace validation {
namespace {

using namespace std::string_view_literals;

constexpr auto kMethods = [] {
  std::array<std::string_view, kAllMethods.size()> names;
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = facts_of(kAllMethods[i]).name;
  return names;
}();
constexpr std::array kBodyKinds{"dynamic"sv, "static"sv, "kinematic"sv};
constexpr std::array kRowModels{"hard"sv,           "force_spring"sv,       "acceleration_spring"sv,
                                "velocity_based"sv, "acceleration_based"sv, "force_based"sv,
                                "disabled"sv};
constexpr std::array kRowKinds{"linear"sv, "angular"sv, "distance"sv};
constexpr std::array kRowHints{"none"sv, "drive"sv, "equality"sv, "inequality"sv};
constexpr std::array kJointKinds{"hinge"sv,     "ball"sv,  "slider"sv,  "cylindrical"sv,
                                 "universal"sv, "fixed"sv, "distance"sv};
constexpr std::array kContactModes{"surface"sv, "particles"sv};
constexpr std::array kShapes{"plane"sv, "sphere"sv, "box"sv, "capsule"sv, "grid"sv};

constexpr std::size_t kLongestQuote = 60;
constexpr std::size_t kLongestList = 24;
constexpr std::size_t kMostSlips = 6;

bool same_letter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

// Letters to add, drop, change or swap with a neighbour, whatever their case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      cost[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      const std::size_t change = same_letter(a[i - 1], b[j - 1]) ? 0 : 1;
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + change});
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

// A word that is cut short or has words added, as `poisson` or `spring_stiffness`, is close too.
std::size_t remoteness(std::string_view word, std::string_view known) {
  const auto contains = [](std::string_view whole, std::string_view part) {
    return part.size() > 2 && whole.find(part) != std::string_view::npos;
  };
  const std::size_t distance = edit_distance(word.substr(0, kLongestQuote), known);
  return contains(word, known) || contains(known, word) ? std::min<std::size_t>(distance, 2)
                                                        : distance;
}

// U+0300 to U+033F, with which macOS spells an é as e and ´.
bool has_combining_accent(std::string_view text) { return text.find('\xCC') != std::string::npos; }

// Every accented Latin letter as one and the same byte, whichever way it is spelt.
std::string with_accents_alike(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool combines = text[i] == '\xCC' && !result.empty();
    if (combines) result.pop_back();
    const bool accented = combines || text[i] == '\xC3' || text[i] == '\xC4' || text[i] == '\xC5';
    result += accented ? '\xC3' : text[i];
    if (accented) ++i;
  }
  return result;
}

// In UTF-8 the C1 controls, U+0080 to U+009F, are the byte C2 and then their code.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte >= 0x80 && byte < 0xA0 && result.ends_with('\xC2')) {
      result.pop_back();
      result += fmt::format("\\u{:04x}", byte);
    } else {
      result += std::iscntrl(byte) != 0 ? fmt::format("\\x{:02x}", byte) : std::string(1, letter);
    }
  }
  return result;
}

}  // namespace

Words names_of(Method) { return kMethods; }
Words names_of(BodyKind) { return kBodyKinds; }
Words names_of(RowModel) { return kRowModels; }
Words names_of(RowKind) { return kRowKinds; }
Words names_of(RowHint) { return kRowHints; }
Words names_of(JointKind) { return kJointKinds; }
Words names_of(ContactMode) { return kContactModes; }
Words names_of(Shape) { return kShapes; }

Method parse_method(std::string_view name) {
  const auto* found = std::find(kMethods.begin(), kMethods.end(), name);
  if (found != kMethods.end()) return static_cast<Method>(found - kMethods.begin());
  throw InputError(
      fmt::format("unknown method {}; {}", in_quotes(name), suggestion(name, kMethods)));
}

std::optional<std::string_view> closest(std::string_view word, Words known) {
  std::optional<std::string_view> best;
  std::size_t least = SIZE_MAX;
  for (const std::string_view candidate : known) {
    // One slip in three letters, and one more after a right start.
    const bool starts_alike = word.size() > 2 && candidate.starts_with(word.substr(0, 2));
    const std::size_t allowed = std::min(word.size() / 3, kMostSlips) + (starts_alike ? 1 : 0);
    const std::size_t slips = remoteness(with_accents_alike(word), with_accents_alike(candidate));
    if (slips > allowed || slips >= least) continue;
    best = candidate;
    least = slips;
  }
  return best;
}

std::string suggestion(std::string_view word, Words known) {
  if (known.empty()) return "there are none";
  const std::optional<std::string_view> nearest = closest(word, known);
  if (!nearest) {
    if (known.size() > kLongestList)
      return fmt::format("none of the {} that are known is close", known.size());
    return fmt::format("none is close (known: {})",
                       escaped(fmt::to_string(fmt::join(known, ", "))));
  }
  std::string text = fmt::format("did you mean {}?", in_quotes(*nearest));
  if (has_combining_accent(word) != has_combining_accent(*nearest))
    text += " (one of the two has an accent as a character of its own, after its letter)";
  return text;
}

bool has_control_character(std::string_view text) { return escaped(text).size() != text.size(); }

std::string in_quotes(std::string_view text) {
  std::size_t kept = std::min(text.size(), kLongestQuote);
  const std::size_t most = std::min(text.size(), kept + 3);
  while (kept < most && (text[kept] & 0xC0) == 0x80) ++kept;  // to the end of a character
  return "'" + escaped(text.substr(0, kept)) + (kept < text.size() ? "...'" : "'");
}

}  // namespace validation
