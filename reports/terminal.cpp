#include "terminal.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "escape.hpp"
#include "wording.hpp"

namespace reports {
namespace {

constexpr std::size_t kMostChecks = 50;
constexpr std::size_t kMostRemarks = 12;

std::string painted(Status status, std::string_view text, const TerminalStyle& style) {
  if (!style.colour || status == Status::info) return std::string(text);
  const int code = status == Status::pass ? 32 : status == Status::fail ? 31 : 33;
  return fmt::format("\x1b[1;{}m{}\x1b[0m", code, text);
}

// The first lines of a list, and how many were left out.
std::string first_of(const std::vector<std::string>& lines, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < std::min(most, lines.size()); ++i) text += lines[i];
  if (lines.size() > most)
    text += fmt::format("  … and {} more, in results.json\n", lines.size() - most);
  return text;
}

std::string causes(const Results& results, const TerminalStyle& style) {
  if (results.causes.empty()) return "";
  std::string text = "Causes\n";
  for (const Cause& cause : results.causes) {
    text +=
        fmt::format("  {} {}\n  {:<12} ({})\n",
                    painted(look_of(cause.kind),
                            fmt::format("{:<12}", std::string(word_of(cause.kind)) + ":"), style),
                    one_line(cause.sentence), "", one_line(whereabouts(cause)));
  }
  return text + "\n";
}

std::string failures(const Results& results, const TerminalStyle& style) {
  const auto follows_a_cause = [&](const Check& check) {
    return std::ranges::any_of(results.causes, [&](const Cause& cause) {
      return std::ranges::count(cause.may_explain, check.id) > 0;
    });
  };
  std::vector<std::string> entries;
  for (const Check& check : results.checks) {
    if (check.status != Status::fail || follows_a_cause(check)) continue;
    std::string text =
        fmt::format("{} {}\n  claim:    {}\n  measured: {}\n  basis:    {}\n",
                    painted(Status::fail, "FAIL", style), one_line(check.id), one_line(check.claim),
                    one_line(figures(check)), one_line(check.basis));
    const Case* entry = find_case(results, check);
    if (entry != nullptr && !entry->rerun.empty())
      text += "  rerun:    " + one_line(entry->rerun) + "\n";
    entries.push_back(text + "\n");
  }
  return first_of(entries, kMostChecks);
}

std::string remarks(const std::string& label, const std::vector<std::string>& texts) {
  std::vector<std::string> lines;
  lines.reserve(texts.size());
  for (const std::string& text : texts)
    lines.push_back(fmt::format("  {} {}\n", label, one_line(text)));
  return first_of(lines, kMostRemarks);
}

std::string answers(const Results& results, const TerminalStyle& style) {
  ChecksByCase checks = checks_by_case(results);
  std::string text;
  for (const Case& entry : results.cases) {
    const std::vector<std::string> lines = answer_of(entry);
    if (lines.empty()) continue;
    const Verdict verdict = verdict_of(entry, checks[entry.id]);
    text += fmt::format("{} {}\n", painted(look_of(verdict), word_of(verdict), style),
                        one_line(entry.id));
    for (const std::string& line : lines) text += "  " + one_line(line) + "\n";
    text += "\n";
  }
  return text;
}

std::string case_in_full(const Case& entry, const std::vector<const Check*>& checks,
                         const TerminalStyle& style) {
  std::vector<std::string> lines;
  for (const Check* check : checks) {
    const std::string_view status =
        check->status == Status::unsupported ? "n/a " : name_of(check->status);
    lines.push_back(fmt::format("  {} {:<22} {}\n", painted(check->status, status, style),
                                one_line(check->id.substr(check->id.rfind('/') + 1)),
                                one_line(figures(*check))));
  }
  std::string text = one_line(entry.id + ": " + entry.claim) + "\n" + first_of(lines, kMostChecks);
  lines.clear();
  for (const auto& row : fact_table(entry).rows)
    lines.push_back("  " + one_line(row.front() + ": " + row.back()) + "\n");
  text += first_of(lines, kMostRemarks);
  if (entry.headroom) text += "  headroom: " + one_line(in_words(*entry.headroom)) + "\n";
  for (const Table& table : entry.tables) text += "\n" + to_terminal(table) + "\n";
  return text + remarks("note:", entry.notes) +
         remarks(painted(Status::unsupported, "warning:", style), entry.warnings) + "\n";
}

std::string changes(const Comparison& comparison, const TerminalStyle& style) {
  std::string text;
  for (const Change& change : comparison.changes) {
    text += fmt::format(
        "{} {}: {}\n",
        painted(look_of(change.shift), fmt::format("{:<8}", name_of(change.shift)), style),
        one_line(change.id), one_line(figures(change)));
  }
  for (const std::string& note : comparison.notes) text += "note: " + one_line(note) + "\n";
  return text.empty() ? text : text + "\n";
}

std::string verdict(const Results& results, const TerminalStyle& style) {
  return fmt::format("{}: {}\n",
                     painted(look_of(verdict_of(results)), word_of(verdict_of(results)), style),
                     one_line(counts_in_words(results)));
}

}  // namespace

std::string to_terminal(const Table& table) {
  std::vector<std::vector<std::string>> lines{table.heads};
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());
  std::vector<std::size_t> widths;
  for (std::vector<std::string>& cells : lines) {
    widths.resize(std::max(widths.size(), cells.size()));
    for (std::size_t i = 0; i < cells.size(); ++i) {
      cells[i] = one_line(cells[i]);
      widths[i] = std::max(widths[i], length_of(cells[i]));
    }
  }
  std::string text = table.title.empty() ? "" : one_line(table.title) + "\n";
  for (const std::vector<std::string>& cells : lines) {
    std::string line;
    for (std::size_t i = 0; i < cells.size(); ++i)
      line += "  " + cells[i] + std::string(widths[i] - length_of(cells[i]), ' ');
    if (!cells.empty()) text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string to_terminal(const Results& results, const TerminalStyle& style) {
  std::string text = causes(results, style) + answers(results, style) + failures(results, style);
  if (style.every_check) {
    ChecksByCase checks = checks_by_case(results);
    for (const Case& entry : results.cases) text += case_in_full(entry, checks[entry.id], style);
  } else {
    const Table phenomena = phenomenon_table(results);
    Table by_family = family_table(results);
    if (!phenomena.rows.empty()) {
      text += to_terminal(phenomena) + "\n";
      // The last line counts the checks of the families that are not for an engine.
      std::erase_if(by_family.rows, [](const auto& row) { return row[1] == "0" && row[2] == "0"; });
    }
    if (phenomena.rows.empty() || by_family.rows.size() > 1) text += to_terminal(by_family) + "\n";
  }
  if (results.gate) text += changes(*results.gate, style);
  return text + verdict(results, style);
}

std::string to_terminal(const Comparison& comparison, const TerminalStyle& style) {
  const bool held = comparison.holds();
  return fmt::format("{}{}: {}\n", changes(comparison, style),
                     painted(held ? Status::pass : Status::fail, held ? "PASS" : "FAIL", style),
                     one_line(counts_in_words(comparison)));
}

std::string_view meaning_in_comparison(Verdict verdict) {
  if (verdict == Verdict::fail) return "a solver failed, or none could run a scene";
  return verdict == Verdict::warn ? "some errors are only estimates, or were not measured"
                                  : "the errors were measured against exact solutions";
}

}  // namespace reports
