// What the page's scenes and cells open onto.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "checks/findings.hpp"
#include "commands/compare/board/page.hpp"
#include "commands/compare/board/sentences.hpp"
#include "escape.hpp"
#include "formats/toml/write_scene.hpp"
#include "page/figures.hpp"
#include "page/parts.hpp"

namespace validation::board {
namespace {

using reports::markup_text;
using reports::page::term;

// A link to an id that nothing has closes the panel, and leaves the page where it is.
std::string panel(const std::string& id, const std::string& title, const std::string& html) {
  return fmt::format(
      "<section class=panel id=\"{}\"><a class=shade href=#_ aria-label=Close></a><div>"
      "<header><h2>{}</h2><a href=#_>Close</a></header>{}</div></section>\n",
      id, title, html);
}

reports::Plot work_plot() {
  return {"Work and precision: lower and further left is better", "processor time of the run (s)",
          "error (m)", true, true};
}

std::vector<const Trial*> by_substeps(const Cell& cell, std::size_t setup) {
  std::vector<const Trial*> trials;
  for (const Trial& trial : cell.trials) {
    if (trial.setup == setup) trials.push_back(&trial);
  }
  std::ranges::sort(trials, {}, &Trial::substeps);
  return trials;
}

// Each run that is more accurate than every cheaper one.
reports::Series frontier_of(const Cell& cell, const Row& row, std::string label) {
  std::vector<std::array<double, 2>> points;
  for (const Trial& trial : cell.trials) {
    if (trial.ran()) points.push_back({trial.seconds, std::max(trial.error, row.uncertainty)});
  }
  std::ranges::sort(points);
  reports::Series series{.label = std::move(label)};
  for (const std::array<double, 2>& point : points) {
    if (series.points.empty() || point[1] < series.points.back()[1]) series.points.push_back(point);
  }
  return series;
}

void add_budget(reports::Plot& plot, const Row& row) {
  std::set<double> errors;
  for (const reports::Series& series : plot.series) {
    for (const auto& [seconds, error] : series.points) errors.insert(error);
  }
  if (errors.empty()) return;
  plot.series.push_back({"the budget",
                         {{row.budget, *errors.begin()}, {row.budget, *errors.rbegin()}},
                         reports::Marker::dashes});
}

reports::Plot scene_plot(const Scoreboard& board, std::size_t row) {
  const Row& scene = board.rows[row];
  reports::Plot work = work_plot();
  for (std::size_t e = 0; e < board.entrants.size(); ++e) {
    reports::Series series =
        frontier_of(board.cells[row][e], scene, marked_title(board.entrants[e]));
    if (!series.points.empty()) reports::page::put_series(work, e, std::move(series));
  }
  add_budget(work, scene);
  return work;
}

std::vector<reports::Plot> cell_plots(const Scoreboard& board, std::size_t r, std::size_t e) {
  const Row& row = board.rows[r];
  const Entrant& entrant = board.entrants[e];
  reports::Plot work = work_plot();
  for (std::size_t setup = 0; setup < entrant.setups.size(); ++setup) {
    const SolverChoice& choice = entrant.setups[setup];
    reports::Series series{.label = choice.with_cost_note(choice.name)};
    for (const Trial* trial : by_substeps(board.cells[r][e], setup)) {
      if (trial->ran())
        series.points.push_back({trial->seconds, std::max(trial->error, row.uncertainty)});
    }
    if (!series.points.empty()) work.series.push_back(std::move(series));
  }
  if (work.series.empty()) return {};
  for (std::size_t other = 0; other < board.entrants.size(); ++other) {
    if (other != e && board.entrants[other].is_ours)
      work.series.push_back(frontier_of(board.cells[r][other], row, board.entrants[other].title));
  }
  add_budget(work, row);

  reports::Plot growth{"Error over time", "time (s)", "error (m)", false, true};
  for (const Terms terms : kBothTerms) {
    const Trial* trial = scored(board, r, e, terms);
    if (trial == nullptr) continue;
    reports::Series& series =
        growth.series.emplace_back(reports::Series{std::string(terms_text(terms)), trial->errors});
    series.points.erase(series.points.begin());  // the start, which is given
    for (auto& [time, error] : series.points) error = std::max(error, row.uncertainty);
  }
  if (growth.series.empty()) return {work};
  return {work, growth};
}

std::string gallery_of(const std::vector<reports::Plot>& plots) {
  std::string html;
  for (const reports::Plot& plot : plots) html += reports::page::figure(plot);
  return html.empty() ? "" : fmt::format("<div class=gallery>{}</div>", html);
}

std::string entry_html(const Scoreboard& board, std::size_t r, std::size_t e, Terms terms) {
  const Entry entry = entry_of(board, r, e, terms);
  if (entry.trial == nullptr) return markup_text(fmt::format("{}: {}", entry.text, entry.reason));
  const Trial& trial = *entry.trial;
  const Entrant& entrant = board.entrants[e];
  return fmt::format(
      "<strong>{} m</strong> by {} at steps of {}, in {}.<small>{}</small>", entry.text,
      reports::page::code(entrant.setups[trial.setup].name),
      seconds_text(board.rows[r].scene.solver.dt.to_double() / trial.substeps),
      markup_text(entrant.setups[trial.setup].with_cost_note(seconds_text(trial.seconds))),
      markup_text(trial.settings));
}

std::string run_table(const Cell& cell, const Row& row, const Entrant& entrant) {
  reports::Table table{.heads = {"setup", "substeps", "cost", "error (m)"}};
  for (std::size_t setup = 0; setup < entrant.setups.size(); ++setup) {
    for (const Trial* trial : by_substeps(cell, setup)) {
      table.rows.push_back({entrant.setups[setup].name, std::to_string(trial->substeps),
                            trial->ran() ? cost_text(trial->seconds, entrant) : "",
                            trial->ran() ? error_text(trial->error, row)
                                         : std::string(outcome_word(trial->outcome))});
    }
  }
  if (table.rows.empty()) return "";
  return fmt::format("<details class=more><summary>Every run</summary>{}</details>",
                     reports::page::table(table, table.rows.size()));
}

}  // namespace

std::string panel_id(const Row& row) { return reports::page::anchor(row.scene.name); }

std::string panel_id(const Row& row, const Entrant& entrant) {
  return reports::page::anchor(row.scene.name + "/" + entrant.name);
}

std::vector<reports::NamedPlot> plots_of(const Scoreboard& board) {
  std::vector<reports::NamedPlot> plots;
  for (std::size_t r = 0; r < board.rows.size(); ++r) {
    const std::string& scene = board.rows[r].scene.name;
    if (reports::Plot work = scene_plot(board, r); !work.series.empty())
      plots.push_back({scene, std::move(work)});
    for (std::size_t e = 0; e < board.entrants.size(); ++e) {
      for (reports::Plot& plot : cell_plots(board, r, e))
        plots.push_back(
            {fmt::format("{}, {}", scene, full_title(board.entrants[e])), std::move(plot)});
    }
  }
  return plots;
}

std::string cell_panel(const Scoreboard& board, std::size_t row, std::size_t entrant) {
  const Row& scene = board.rows[row];
  const Entrant& who = board.entrants[entrant];
  std::string entries;
  for (const Terms terms : kBothTerms)
    entries += term(terms_text(terms), entry_html(board, row, entrant, terms));
  return panel(
      panel_id(scene, who),
      fmt::format("{} on {}", markup_text(full_title(who)), reports::page::link(scene.scene.name)),
      fmt::format("<p>{}</p><dl>{}</dl>{}{}", markup_text(scene.description), entries,
                  gallery_of(cell_plots(board, row, entrant)),
                  run_table(board.cells[row][entrant], scene, who)));
}

std::string scene_panel(const Scoreboard& board, std::size_t row) {
  const Row& scene = board.rows[row];
  const reports::Plot work = scene_plot(board, row);
  const Settings& settings = scene.scene.solver;
  const std::string facts =
      term("Its own step",
           fmt::format("{}, in frames of {}", seconds_text(settings.substep().to_double()),
                       seconds_text(settings.dt.to_double()))) +
      term("Budget", seconds_text(scene.budget) + " of processor time") +
      term("Exact answer", scene.exact
                               ? fmt::format("good to {:.1e} m; smaller errors are plotted at that",
                                             scene.uncertainty)
                               : markup_text(scene.why_no_exact));
  const std::string toml = shown_in_report(to_toml(scene.scene));
  return panel(
      panel_id(scene), markup_text(scene.scene.name),
      fmt::format("<p>{}</p><dl>{}</dl>{}{}", markup_text(scene.description), facts,
                  work.series.empty() ? "" : reports::page::figure(work),
                  toml.empty() ? ""
                               : fmt::format("<details class=more><summary>The scene</summary>"
                                             "<pre>{}</pre></details>",
                                             markup_text(toml))));
}

}  // namespace validation::board
