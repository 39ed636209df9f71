#include <fmt/format.h>

#include <algorithm>

#include "escape.hpp"
#include "page/axis.hpp"
#include "page/parts.hpp"
#include "page/sections.hpp"
#include "terminal.hpp"
#include "wording.hpp"

namespace reports::page {
namespace {

constexpr std::size_t kFailuresInFull = 5;
constexpr std::size_t kMostFailures = 200;
constexpr std::size_t kMostChanges = 200;
constexpr std::size_t kMostAnswers = 40;
constexpr std::size_t kMostWarnings = 8;

bool only_compares(const Results& results) {
  return !results.cases.empty() && std::ranges::all_of(results.cases, is_comparison);
}

std::string headline(const Results& results, const Tally& count) {
  if (only_compares(results))
    return fmt::format("No verdict on accuracy: {}", meaning_in_comparison(verdict_of(results)));
  if (count.failed > 0)
    return fmt::format("{} of {} failed", count.failed,
                       counted(count.passed + count.failed, "check"));
  if (!count.holds()) return "Nothing could be measured";
  if (!holds(results)) return "Worse than the baseline";
  const auto unsure = std::count_if(results.cases.begin(), results.cases.end(),
                                    [](const Case& entry) { return !entry.caveats.empty(); });
  if (unsure > 0) {
    return results.cases.size() == 1 ? "No check failed, but the run was not shown to be accurate"
                                     : fmt::format("No check failed, but {} of {} cases fell short",
                                                   unsure, results.cases.size());
  }
  if (!shortfall(results).empty()) return markup_text(shortfall(results));
  if (count.passed == 0) return "Measured, with no bound to hold to";
  return count.passed == 1 ? "The one check holds"
                           : fmt::format("All {} checks hold", count.passed);
}

std::string failure_in_full(const Check& check, const Case* entry) {
  const auto with_unit = [&](const std::string& figure) {
    return figure.empty() ? "" : markup_text(figure + " " + check.unit);
  };
  return fmt::format(
      "<div class=failure><h3>{}</h3><p>{}</p><dl>{}{}{}{}{}</dl></div>\n", link(check.id),
      markup_text(check.claim), term("Measured", with_unit(check.measured)),
      term("Bound", with_unit(check.bound)), term("Worst sample", markup_text(check.detail)),
      term("Basis", markup_text(check.basis)),
      term("Rerun", entry == nullptr ? "" : code(entry->rerun)));
}

struct ErrorColumn {
  const char* name;
  const char* colour;
  const Check* Group::*largest;
};

std::vector<ErrorColumn> error_columns(const std::vector<Group>& groups) {
  std::vector<ErrorColumn> columns{{"Rounding", "c0", &Group::rounding},
                                   {"Discretisation", "c1", &Group::discretisation}};
  if (std::any_of(groups.begin(), groups.end(),
                  [](const Group& group) { return group.model != nullptr; }))
    columns.push_back({"Model", "c2", &Group::model});
  return columns;
}

Axis error_axis(const std::vector<Group>& groups) {
  std::vector<double> errors;
  for (const Group& group : groups) {
    for (const Check* check : {group.rounding, group.discretisation, group.model}) {
      if (check != nullptr) errors.push_back(number(check->measured));
    }
  }
  return {errors, true};
}

std::string error_row(const Group& group, const std::vector<ErrorColumn>& columns,
                      const Axis& axis) {
  std::string cells;
  std::string dots;
  for (const ErrorColumn& column : columns) {
    const Check* check = group.*column.largest;
    if (check == nullptr) {
      cells += "<td class=\"number quiet\">–";
      continue;
    }
    const double error = number(check->measured);
    cells += fmt::format("<td class=number><a href=\"#{}\">{}</a>", anchor(check->id),
                         error == 0 ? "0" : fmt::format("{:.1e}", error));
    if (axis.can_show(error))
      dots += fmt::format("<i class={} style=left:{:.1f}%></i>", column.colour,
                          100 * axis.share(error));
  }
  return fmt::format("<tr><td>{}<td>{}{}<td class=chart><div class=track>{}</div>\n",
                     link(group.name), badge(group.count), cells, dots);
}

}  // namespace

std::string verdict_section(const Results& results) {
  const Verdict verdict = verdict_of(results);
  // Green would read as praise for every solver that was compared.
  const Status look =
      verdict == Verdict::pass && only_compares(results) ? Status::info : look_of(verdict);
  return fmt::format(
      "<header><h1>Hooke <span>validation report</span></h1><p class=quiet>{}</p></header>\n"
      "<section class=\"verdict {}\"><strong>{}</strong><div><h2>{}</h2><p>{}; "
      "{}</p></div></section>\n",
      markup_text(fmt::format("version {} · commit {}", results.made.version, results.made.commit)),
      name_of(look), word_of(verdict), headline(results, tally(results.checks)),
      counted(results.cases.size(), "case"), markup_text(counts_in_words(results)));
}

std::string cause_section(const Results& results) {
  std::string html;
  for (const Cause& cause : results.causes) {
    html += fmt::format("<div class=answer><h3>{} {}</h3><p class=quiet>{}{}</p></div>\n",
                        badge(look_of(cause.kind), word_of(cause.kind)),
                        markup_text(cause.sentence), markup_text(whereabouts(cause)),
                        cause.checks.empty() ? "" : "; see " + link(cause.checks.front()));
  }
  if (!html.empty()) html = "<section><h2>Causes</h2>\n" + html + "</section>\n";
  const Table phenomena = phenomenon_table(results);
  if (phenomena.rows.empty()) return html;
  return html + "<section><h2>Phenomena</h2>" + table(phenomena, kMostAnswers) + "</section>\n";
}

std::string answer_section(const Results& results) {
  ChecksByCase checks = checks_by_case(results);
  std::string html;
  std::size_t count = 0;
  for (const Case& entry : results.cases) {
    const std::vector<std::string> lines = answer_of(entry);
    if (lines.empty() || ++count > kMostAnswers) continue;
    const Verdict verdict = verdict_of(entry, checks[entry.id]);
    html += fmt::format("<div class=answer><h3>{} {}</h3>{}</div>\n",
                        badge(look_of(verdict), word_of(verdict)), link(entry.id),
                        list(lines, "reasons", kMostAnswers));
  }
  return html + left_out(count, kMostAnswers);
}

std::string failure_section(const Results& results) {
  std::string first;
  std::string others;
  std::size_t count = 0;
  for (const Check& check : results.checks) {
    if (check.status != Status::fail || ++count > kMostFailures) continue;
    (count <= kFailuresInFull ? first : others) +=
        failure_in_full(check, find_case(results, check));
  }
  if (count == 0) return "";
  if (!others.empty()) {
    others = fmt::format("<details class=more><summary>{}</summary>{}{}</details>",
                         counted(count - kFailuresInFull, "more failure"), others,
                         left_out(count, kMostFailures));
  }
  return "<section><h2>Failures</h2>\n" + first + others + "</section>\n";
}

std::string gate_section(const Results& results) {
  if (!results.gate || (results.gate->changes.empty() && results.gate->notes.empty())) return "";
  const std::vector<Change>& changes = results.gate->changes;
  std::string rows;
  for (std::size_t i = 0; i < std::min(changes.size(), kMostChanges); ++i) {
    const Change& change = changes[i];
    const bool is_gone = change.shift == Shift::vanished || change.after.empty();
    rows += fmt::format(
        "<tr><td>{}<td>{}<td>{}\n", badge(look_of(change.shift), name_of(change.shift)),
        is_gone ? markup_text(change.id) : link(change.id), markup_text(figures(change)));
  }
  return fmt::format(
      "<section><h2>Against the baseline</h2>{}<table class=stack>{}</table>{}</section>\n",
      list(results.gate->notes, "warnings", kMostWarnings), rows,
      left_out(changes.size(), kMostChanges));
}

std::string warning_section(const Results& results) {
  std::vector<std::string> warnings;
  for (const Case& entry : results.cases) {
    for (const std::string& warning : entry.warnings) warnings.push_back(entry.id + ": " + warning);
  }
  return warnings.empty() ? ""
                          : "<section><h2>Warnings</h2>" +
                                list(warnings, "warnings", kMostWarnings) + "</section>\n";
}

std::string error_section(const Results& results) {
  if (std::any_of(results.cases.begin(), results.cases.end(), is_comparison)) return "";
  const std::vector<Group> groups = overview(results);
  const auto has_error = [](const Group& group) {
    return group.rounding != nullptr || group.discretisation != nullptr || group.model != nullptr;
  };
  if (std::none_of(groups.begin(), groups.end(), has_error)) return "";
  const std::vector<ErrorColumn> columns = error_columns(groups);
  const Axis axis = error_axis(groups);
  std::string html = fmt::format(
      "<section><h2>Where the error comes from</h2><p class=quiet>The largest error of each kind, "
      "in metres. "
      "<em>Rounding</em> is the solver against the same scheme at 50 digits, or in double where a "
      "case says so; "
      "<em>discretisation</em> is the scheme against the force law{}.</p>"
      "<div class=scroll><table class=errors><thead><tr><th><th>Checks",
      columns.size() > 2 ? "; <em>model</em> is the force law against a continuum" : "");
  for (const ErrorColumn& column : columns)
    html += fmt::format("<th class=number><i class={}></i>{}", column.colour, column.name);
  html += "<th class=chart><div class=scale>";
  for (const Tick& tick : axis.ticks())
    html +=
        fmt::format("<span style=left:{:.1f}%>{}</span>", 100 * axis.share(tick.value), tick.label);
  html += "</div></thead>\n";
  for (const Group& group : groups) html += error_row(group, columns, axis);
  return html + "</table></div></section>\n";
}

}  // namespace reports::page
