#include "scene/names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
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
constexpr std::array kContactModes{"surface"sv, "particles"sv};
constexpr std::array kShapes{"plane"sv, "sphere"sv, "box"sv, "capsule"sv, "grid"sv};

constexpr std::size_t kLongestQuote = 60;
constexpr std::size_t kLongestList = 24;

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

}  // namespace

Words names_of(Method) { return kMethods; }
Words names_of(BodyKind) { return kBodyKinds; }
Words names_of(RowModel) { return kRowModels; }
Words names_of(RowKind) { return kRowKinds; }
Words names_of(RowHint) { return kRowHints; }
Words names_of(ContactMode) { return kContactModes; }
Words names_of(Shape) { return kShapes; }

Method parse_method(std::string_view name) {
  const auto* found = std::find(kMethods.begin(), kMethods.end(), name);
  if (found != kMethods.end()) return static_cast<Method>(found - kMethods.begin());
  throw InputError(
      fmt::format("unknown method {}; {}", in_quotes(name), suggestion(name, kMethods)));
}

std::string suggestion(std::string_view word, Words known) {
  if (known.empty()) return "there are none";
  const std::string_view nearest =
      *std::min_element(known.begin(), known.end(), [&](std::string_view a, std::string_view b) {
        return remoteness(word, a) < remoteness(word, b);
      });
  std::string text = fmt::format("did you mean {}?", in_quotes(nearest));
  if (has_combining_accent(word) != has_combining_accent(nearest))
    text += " (one of the two has an accent as a character of its own, after its letter)";
  if (3 * remoteness(word, nearest) > word.size() && known.size() <= kLongestList) {
    text += fmt::format(" (known: {})", fmt::join(known, ", "));
  }
  return text;
}

std::string in_quotes(std::string_view text) {
  std::string result = "'";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool inside_character = (byte & 0xC0) == 0x80;
    if (result.size() > kLongestQuote + (inside_character ? 3 : 0)) return result + "...'";
    result += std::iscntrl(byte) != 0 ? fmt::format("\\x{:02x}", byte) : std::string(1, letter);
  }
  return result + "'";
}

}  // namespace validation
