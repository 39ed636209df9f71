#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "escape.hpp"
#include "page/figures.hpp"
#include "page/parts.hpp"
#include "page/sections.hpp"
#include "wording.hpp"

namespace reports::page {
namespace {

constexpr std::size_t kMostOpenCases = 4;
constexpr std::size_t kMostChecksUnsearched = 30;
constexpr std::size_t kMostRemarks = 40;

using Checks = std::vector<const Check*>;

Tally tally_of(const Checks& checks) {
  Tally count;
  for (const Check* check : checks) count.add(*check);
  return count;
}

std::string_view last_part(std::string_view id) { return id.substr(id.rfind('/') + 1); }

std::string check_row(const Check& check) {
  const bool unsupported = check.status == Status::unsupported;
  std::string small =
      check.detail.empty() ? "" : "<small>" + markup_text(check.detail) + "</small>";
  if (!check.basis.empty())
    small += fmt::format("<small class={}>{}</small>", unsupported ? "why" : "basis",
                         markup_text(check.basis));
  return fmt::format("<tr id=\"{}\"><td>{}<td>{} {}{}<td>{}<td>{}</td>\n", anchor(check.id),
                     badge(check.status, unsupported ? "n/a" : name_of(check.status)),
                     code(last_part(check.id)), markup_text(check.claim), small,
                     markup_text(short_figure(check.measured, check.unit)),
                     markup_text(short_figure(check.bound, check.unit)));
}

// Failures come first, so that a limit never hides one.
std::string check_table(Checks checks, std::size_t most) {
  if (checks.empty()) return "";
  std::stable_partition(checks.begin(), checks.end(),
                        [](const Check* check) { return check->status == Status::fail; });
  std::string html =
      "<table class=checks><thead><tr><th><th>Claim<th>Measured error<th>Bound</thead>\n";
  for (std::size_t i = 0; i < std::min(most, checks.size()); ++i) html += check_row(*checks[i]);
  return html + "</table>\n" + left_out(checks.size(), most);
}

std::string gallery(const Case& entry, std::size_t most) {
  std::string html;
  std::size_t count = 0;
  for (const Picture& picture : entry.pictures) html += ++count <= most ? figure(picture) : "";
  for (const Plot& plot : entry.plots) html += ++count <= most ? figure(plot) : "";
  if (count > most)
    html += fmt::format(
        "<p class=quiet>To keep this page small, {} left out; rerun the case alone to see all.</p>",
        counted(count - most, "figure"));
  return html.empty() ? "" : "<div class=gallery>" + html + "</div>\n";
}

std::string particulars(const Case& entry) {
  const std::string hashes =
      entry.scene_hash.empty()
          ? ""
          : "scene " + code(entry.scene_hash) +
                (entry.state_hash.empty() ? "" : ", final state " + code(entry.state_hash));
  std::string html =
      "<dl>" + term("Right answer", markup_text(entry.source)) +
      term("Bits used", entry.headroom ? markup_text(in_words(*entry.headroom)) : "") +
      term("Hashes", hashes) + term("Rerun", code(entry.rerun)) + "</dl>\n";
  if (!entry.scene.empty())
    html += "<details class=more><summary>The scene</summary><pre>" + markup_text(entry.scene) +
            "</pre></details>";
  return html;
}

std::string case_in_full(const Case& entry, const Checks& checks, const Detail& detail,
                         bool is_one_of_few) {
  const Tally count = tally_of(checks);
  const bool compares = is_comparison(entry);
  const std::string rows = check_table(checks, detail.rows);
  std::string body = list(entry.warnings, "warnings", kMostRemarks) + (compares ? "" : rows);
  // A table that fills the screen would hide the plots, so it goes after them.
  constexpr std::size_t kRowsOnAScreen = 20;
  const bool is_long = std::any_of(entry.tables.begin(), entry.tables.end(), [](const Table& each) {
    return each.rows.size() > kRowsOnAScreen;
  });
  std::string tables;
  for (const Table& each : entry.tables) tables += table(each, detail.rows);
  const std::string figures =
      gallery(entry, count.failed > 0 ? detail.failed_figures : detail.figures);
  body += is_long ? figures + tables : tables + figures;
  body += table(fact_table(entry), kMostRemarks) + list(entry.notes, "notes", kMostRemarks);
  if (compares) body += "<details class=more><summary>The checks</summary>" + rows + "</details>";
  return fmt::format(
      "<details class=case data-id=\"{}\"{}{}><summary><span "
      "class=name>{}</span><span>{}</span>{}</summary><div "
      "id=\"{}\">\n{}{}</div></details>\n",
      markup_text(one_line(entry.id)),
      entry.caveats.empty() && entry.warnings.empty() ? "" : " data-warns",
      count.failed > 0 || is_one_of_few || compares ? " open" : "",
      markup_text(one_line(last_part(entry.id))), markup_text(entry.claim),
      count.failed == 0 && !entry.caveats.empty()
          ? badge(look_of(Verdict::warn), word_of(Verdict::warn))
      : checks.empty() ? ""
                       : badge(count),
      anchor(entry.id), body, particulars(entry));
}

// Its script shows it.
std::string search_form() {
  return fmt::format(
      "<form role=search aria-label=Cases autocomplete=off hidden><label>Search <input type=search "
      "name=words></label><label>Status <select name=status><option value=\"\">any"
      "<option value=fail>failed<option value=warn>in a case that warns<option value=pass>passed"
      "<option value=info>measured, with no bound<option value=unsupported>unsupported</select>"
      "</label><output></output></form><script type=module>{}</script>\n",
      search_script());
}

/// The cases, and a bare one for any checks that have none.
std::vector<Case> all_cases(const Results& results, const ChecksByCase& checks) {
  std::vector<Case> cases = results.cases;
  std::set<std::string_view> described;
  for (const Case& entry : results.cases) described.insert(entry.id);
  for (const auto& entry : checks) {
    if (!described.contains(entry.first)) cases.push_back({.id = std::string(entry.first)});
  }
  return cases;
}

}  // namespace

bool is_comparison(const Case& entry) { return family_of(entry.id) == "compare"; }

std::string case_section(const Results& results, const Detail& detail) {
  ChecksByCase checks = checks_by_case(results);
  std::vector<Case> cases = all_cases(results, checks);
  const std::size_t total = cases.size();
  if (total > detail.cases) {
    std::stable_partition(cases.begin(), cases.end(), [&](const Case& entry) {
      const auto found = checks.find(entry.id);
      return found != checks.end() && tally_of(found->second).failed > 0;
    });
    cases.resize(detail.cases);
  }

  std::vector<std::string_view> order;
  std::map<std::string_view, std::string> by_family;
  for (const Case& entry : cases) {
    const std::string_view family = family_of(entry.id);
    if (!by_family.contains(family)) order.push_back(family);
    by_family[family] += case_in_full(entry, checks[entry.id], detail, total <= kMostOpenCases);
  }
  std::string html = "<section id=_cases><h2>Cases</h2>\n";
  if (total > kMostOpenCases || results.checks.size() > kMostChecksUnsearched)
    html += search_form();
  for (const std::string_view family : order)
    html += fmt::format("<div class=family><h3 id=\"{}\">{}</h3>\n{}</div>", anchor(family),
                        markup_text(family), by_family[family]);
  return html + left_out(total, detail.cases) + "</section>\n";
}

}  // namespace reports::page
