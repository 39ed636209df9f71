#include "commands/sweep/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/hash.hpp"
#include "checks/findings.hpp"
#include "commands/sweep/plots.hpp"
#include "commands/sweep/tables.hpp"
#include "commands/sweep/values.hpp"
#include "wording.hpp"

namespace validation {
namespace {

constexpr std::size_t kMostRows = 500;

template <class Condition>
std::size_t count_points(const FinishedSweep& finished, const Condition& condition) {
  return static_cast<std::size_t>(
      std::count_if(finished.points.begin(), finished.points.end(), condition));
}

std::size_t count_with(const FinishedSweep& finished, std::string Figures::*field,
                       std::string_view text) {
  return count_points(finished, [&](const Figures& figures) { return figures.*field == text; });
}

std::size_t count_missing_expectations(const FinishedSweep& finished) {
  return count_points(finished,
                      [](const Figures& figures) { return missed_expectations(figures) > 0; });
}

std::string basis_of(const Figures& figures) {
  if (figures.against == kAgainstExact) return "against the exact solution of the force law";
  return fmt::format("against the same solver at {} times the substeps", kFinerFactor);
}

void report_largest(const FinishedSweep& finished, std::string Figures::*field, const Claim& claim,
                    const std::string& unit, Findings& findings) {
  std::optional<std::size_t> worst;
  Number largest;
  for (std::size_t point = 0; point < finished.points.size(); ++point) {
    const std::optional<Number> value = as_number(finished.points[point].*field);
    if (!value || (worst && *value <= largest)) continue;
    worst = point;
    largest = *value;
  }
  if (!worst) {
    findings.unsupported(claim, "no point has this figure");
    return;
  }
  // Rounding and discretisation are both in it, so it is filed under neither.
  const Bound about{
      .unit = unit, .basis = basis_of(finished.points[*worst]), .kind = Kind::behaviour};
  findings.info(claim, largest, about).detail = "at " + finished.sweep.grid.describe(*worst);
}

void report_outcomes(const FinishedSweep& finished, bool strict, Findings& findings) {
  const auto report = [&](const Claim& claim, std::size_t points, bool is_judged) {
    const Bound none{.unit = "points",
                     .basis = is_judged ? "none may" : "counted; --strict allows none",
                     .kind = Kind::behaviour};
    is_judged ? findings.at_most(claim, points, none) : findings.info(claim, points, none);
  };
  const std::size_t ok = count_with(finished, &Figures::status, kOk);
  report({"stopped", "The points whose run does not reach its end."}, finished.points.size() - ok,
         strict || ok == 0);
  if (finished.sweep.expectations.empty()) return;
  report({"missed", "The points that miss an expectation of the scene."},
         count_missing_expectations(finished), strict);
}

// Why each point that is not ok is not, and anything else that its row has to say.
reports::Table notes_table(const FinishedSweep& finished) {
  reports::Table table{.title = "Notes", .heads = {"points", "note"}};
  for (std::size_t point = 0; point < std::min(finished.points.size(), kMostRows); ++point) {
    const std::string& note = finished.points[point].note;
    if (note.empty()) continue;
    const auto same = std::find_if(table.rows.begin(), table.rows.end(),
                                   [&](const auto& row) { return row[1] == note; });
    if (same == table.rows.end()) {
      table.rows.push_back({std::to_string(point + 1), note});
    } else {
      same->front() += fmt::format(", {}", point + 1);
    }
  }
  return table;
}

void describe(const FinishedSweep& finished, reports::Case& page) {
  page.scene = finished.sweep.scene;
  page.scene_hash = finished.sweep.scene_hash;
  Hash states;
  for (const Figures& figures : finished.points) states.add(figures.status).add(figures.state_hash);
  page.state_hash = states.text();
  page.notes = finished.sweep.notes;
  if (const std::size_t finer = count_with(finished, &Figures::against, kAgainstFiner)) {
    page.notes.push_back(
        fmt::format("for want of an exact solution, {} of the points {} compared with the same "
                    "solver at {} times the substeps, which has an error of its own",
                    finer, finer == 1 ? "is" : "are", kFinerFactor));
  }
  add_plots(finished, page);
  page.tables.push_back(overview(finished, kMostRows));
  if (reports::Table notes = notes_table(finished); !notes.rows.empty())
    page.tables.push_back(std::move(notes));
}

}  // namespace

std::string headline(const FinishedSweep& finished) {
  std::string text = fmt::format("{}: {} ok", reports::counted(finished.points.size(), "point"),
                                 count_with(finished, &Figures::status, kOk));
  for (const std::string_view status : {kOverflow, kUnsupported, kFailed}) {
    if (const std::size_t count = count_with(finished, &Figures::status, status))
      text += fmt::format(", {} {}", count, status);
  }
  if (const std::size_t missed = count_missing_expectations(finished))
    text += fmt::format("; {} missed an expectation", missed);
  return text;
}

reports::Results results_of(const FinishedSweep& finished, bool strict) {
  Findings findings("sweep/" + finished.sweep.name, headline(finished) + ".");
  describe(finished, findings.description());
  report_largest(finished, &Figures::error, {"error", "The largest error at any point."}, "m",
                 findings);
  report_largest(finished, &Figures::energy_drift,
                 {"energy-drift", "The largest energy drift at any point."}, "J", findings);
  report_outcomes(finished, strict, findings);
  const auto fell_short = [](const Figures& figures) {
    return figures.status != kOk || missed_expectations(figures) > 0;
  };
  if (count_points(finished, fell_short) > 0) findings.warn(headline(finished));
  reports::Results results;
  findings.move_into(results);
  return results;
}

}  // namespace validation
