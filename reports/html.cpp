#include "html.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "page/parts.hpp"
#include "page/sections.hpp"
#include "wording.hpp"

namespace reports {
namespace {

constexpr std::size_t kLeastReplayBytes = 1'000'000;

// From everything to the least; the first that fits is used.
constexpr page::Detail kDetails[] = {{100, 100, 2000, 2000}, {6, 12, 500, 2000}, {4, 8, 500, 2000},
                                     {3, 6, 500, 2000},      {2, 4, 200, 1000},  {1, 2, 200, 1000},
                                     {0, 1, 200, 1000},      {0, 0, 100, 300},   {0, 0, 30, 60}};

std::string contents(std::initializer_list<std::array<std::string_view, 3>> sections) {
  std::string html = "<nav>";
  for (const auto& [id, title, section] : sections) {
    if (!section.empty()) html += fmt::format("<a href=#{}>{}</a>", id, title);
  }
  return html + "</nav>\n";
}

}  // namespace

std::string to_html(const Results& results) {
  using namespace page;
  const std::string promises = promise_section(results);
  const std::string headroom = headroom_section(results);
  const std::string provenance = provenance_section(results);
  const bool has_replays =
      std::ranges::any_of(results.cases, [](const Case& entry) { return entry.replay != nullptr; });
  const std::string front =
      verdict_section(results) + cause_section(results) + answer_section(results) +
      contents({{"_replay", "Replay", has_replays ? "always" : ""},
                {"_cases", "Cases", "always"},
                {"_promises", "Promises", promises},
                {"_headroom", "Overflow headroom", headroom},
                {"_made", "How this was made", provenance}}) +
      failure_section(results) + gate_section(results) + warning_section(results);
  const std::string errors = error_section(results);
  const std::string back = promises + headroom + provenance;
  const std::string title =
      fmt::format("{}: Hooke validation report", word_of(verdict_of(results)));

  std::string rest;
  std::size_t bytes = 0;
  for (const Detail& detail : kDetails) {
    rest = fmt::format("{}{}{}", errors, case_section(results, detail), back);
    bytes = document(title, front).size() + rest.size();
    if (bytes + (has_replays ? kLeastReplayBytes : 0) < kMostPageBytes) break;
  }
  const std::size_t room = kMostPageBytes - std::min(bytes, kMostPageBytes);
  return document(title, front + replay_section(results, room) + rest);
}

}  // namespace reports
