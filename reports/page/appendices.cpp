#include <fmt/format.h>

#include <algorithm>

#include "escape.hpp"
#include "page/parts.hpp"
#include "page/sections.hpp"
#include "wording.hpp"

namespace reports::page {
namespace {

constexpr std::size_t kMostLinks = 6;
constexpr std::size_t kMostHeadrooms = 400;

/// Links to the first few checks, those that failed first.
std::string promise_row(const Promise& promise, std::vector<const Check*> checks) {
  std::stable_partition(checks.begin(), checks.end(),
                        [](const Check* check) { return check->status == Status::fail; });
  Tally count;
  std::string links;
  for (std::size_t i = 0; i < checks.size(); ++i) {
    count.add(*checks[i]);
    if (i < kMostLinks) links += (i == 0 ? "" : ", ") + link(checks[i]->id);
  }
  if (checks.size() > kMostLinks) {
    links += fmt::format(" and {} more of", checks.size() - kMostLinks);
    for (const std::string& glob : promise.globs) links += " " + code(glob);
  }
  return fmt::format("<tr><td>{}<td>{} <span class=quiet>{}</span><small>{}</small>\n",
                     badge(count), markup_text(promise.text), markup_text(promise.page), links);
}

std::string headroom_row(const Case& entry) {
  const Headroom& bits = *entry.headroom;
  const double percent = 100.0 / std::max(bits.available, 1);
  return fmt::format(
      "<tr><td>{}<td class=number>{}<small>{}</small><td class=number>{}<small>{}</small>"
      "<td class=chart><div class=track><u style=\"left:{:.0f}%;width:{:.0f}%\"></u></div>\n",
      link(entry.id), bits.fewest, markup_text(bits.fewest_in), bits.most,
      markup_text(bits.most_in), percent * bits.fewest, percent * (bits.most - bits.fewest));
}

}  // namespace

std::string promise_section(const Results& results) {
  std::map<std::string_view, const Check*> by_id;
  for (const Check& check : results.checks) by_id.emplace(check.id, &check);
  std::string rows;
  std::size_t shown = 0;
  for (const Promise& promise : results.promises) {
    std::vector<const Check*> checks;
    for (const std::string& id : promise.checks) {
      if (by_id.contains(id)) checks.push_back(by_id[id]);
    }
    if (checks.empty()) continue;
    rows += promise_row(promise, std::move(checks));
    ++shown;
  }
  if (shown == 0) return "";
  return fmt::format(
      "<section id=_promises><h2>Promises</h2><p class=quiet>What the manual promises, and the "
      "checks that hold it. "
      "This run bears on {} of its {}.</p><table class=stack>{}</table></section>\n",
      shown, counted(results.promises.size(), "promise"), rows);
}

std::string headroom_section(const Results& results) {
  std::vector<const Case*> cases;
  for (const Case& entry : results.cases) {
    if (entry.headroom) cases.push_back(&entry);
  }
  if (cases.empty()) return "";
  std::stable_sort(cases.begin(), cases.end(), [](const Case* a, const Case* b) {
    return a->headroom->most > b->headroom->most;
  });
  const Headroom& fullest = *cases.front()->headroom;
  std::string rows;
  for (std::size_t i = 0; i < std::min(cases.size(), kMostHeadrooms); ++i)
    rows += headroom_row(*cases[i]);
  return fmt::format(
      "<section id=_headroom><h2>Overflow headroom</h2><p>The largest number in any state, the {} "
      "in {}, "
      "used {} of the {} significant bits and left {} spare.</p>"
      "<p class=quiet>Each quantity counts at its peak over the recorded frames. Few bits mean a "
      "quantity that stayed close to the format's resolution. Intermediate results are not "
      "counted.</p>"
      "<details class=more{}><summary>Each case</summary><table><thead><tr><th><th "
      "class=number>Fewest bits<th class=number>Most bits<th class=chart>0 to {} "
      "bits</thead>{}</table>{}</details></section>\n",
      markup_text(fullest.most_in), link(cases.front()->id), fullest.most, fullest.available,
      fullest.available - fullest.most, cases.size() <= 10 ? " open" : "", fullest.available, rows,
      left_out(cases.size(), kMostHeadrooms));
}

std::string provenance_section(const Results& results) {
  const Provenance& made = results.made;
  return "<section id=_made><h2>How this was made</h2><dl>" + term("Command", code(made.command)) +
         term("Solver", markup_text(made.solver)) + term("Version", markup_text(made.version)) +
         term("Solver revision", std::to_string(made.solver_revision)) +
         term("Commit", code(made.commit)) + term("Compiler", markup_text(made.compiler)) +
         term("Processor", markup_text(made.processor)) +
         (made.path.empty() ? "" : term("Path", markup_text(made.path))) +
         "</dl><p class=quiet>results.json has each figure in full.</p>"
         "<p class=sign><span>Reviewed "
         "by</span><span>Date</span><span>Signature</span></p></section>\n";
}

}  // namespace reports::page
