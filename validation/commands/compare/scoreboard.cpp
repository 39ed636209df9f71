#include "commands/compare/scoreboard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/hash.hpp"
#include "checks/run.hpp"
#include "commands/compare/stress.hpp"
#include "escape.hpp"
#include "formats/toml/write_scene.hpp"

namespace validation {
namespace {

using SceneOutcome = Measurement::Outcome;

constexpr std::size_t kColours = 8;  // that a plot has, before they repeat

std::string_view name_of(SceneOutcome outcome) {
  constexpr std::array<std::string_view, 4> kNames{"measured", "unsupported", "failed", "unstable"};
  return kNames.at(static_cast<std::size_t>(outcome));
}

std::string metres(double value) {
  return std::isinf(value) ? "stops" : value == 0 ? "0" : fmt::format("{:.2e}", value);
}

std::string signed_share(double value) { return fmt::format("{:+.1e}", value); }

std::string stiffness(double value) {
  return std::isinf(value) ? fmt::format("> {:.0e}", kMostStiffness) : fmt::format("{:.1e}", value);
}

/// One column of figures, in the table, in the CSV and among the checks.
struct Figure {
  std::optional<double> Measurement::*value;
  const char* head;
  const char* csv_name;
  std::string (*text)(double);
  /// For a figure whose size is an error, larger being worse.
  const char* check = nullptr;
  const char* claim = "";
  const char* unit = "";
};

constexpr Figure kFigures[] = {
    {&Measurement::error, "error (m)", "error_m", metres, "error", "follows the force law", "m"},
    {&Measurement::order, "order", "order", [](double p) { return fmt::format("{:.2f}", p); }},
    {&Measurement::added_damping, "added ζ", "added_damping_ratio", signed_share, "added-damping",
     "keeps the damping ratio"},
    {&Measurement::frequency_shift, "Δf/f", "frequency_shift", signed_share, "frequency-shift",
     "keeps the frequency"},
    {&Measurement::energy_drift, "ΔE/E", "energy_drift", signed_share, "energy-drift",
     "keeps the energy that the force law does"},
    {&Measurement::unstable_stiffness, "unstable at (N/m)", "unstable_stiffness_n_per_m",
     stiffness},
    {&Measurement::far_error, "far out (m)", "far_error_m", metres, "far-error",
     "moves alike far from the origin", "m"},
    {&Measurement::seconds_a_substep, "µs/substep", "seconds_per_substep",
     [](double seconds) { return fmt::format("{:.3g}", 1e6 * seconds); }},
};

reports::Table table_of(const std::vector<Entrant>& entrants, const Heat& heat) {
  reports::Table table{.heads = {"solver"}};
  for (const Figure& figure : kFigures) table.heads.emplace_back(figure.head);
  for (std::size_t i = 0; i < entrants.size(); ++i) {
    const Measurement& found = heat.measurements[i];
    std::vector<std::string>& row = table.rows.emplace_back(1, entrants[i].name);
    for (const Figure& figure : kFigures) {
      const std::optional<double>& value = found.*figure.value;
      row.push_back(value ? figure.text(*value) : "-");
    }
    if (found.outcome != SceneOutcome::measured) row[1] = name_of(found.outcome);
  }
  return table;
}

void add_checks(const Entrant& entrant, const Measurement& found, Findings& findings) {
  const Claim runs{entrant.id() + "-runs", entrant.name + " runs the scene."};
  if (found.outcome == SceneOutcome::unsupported || found.outcome == SceneOutcome::unstable) {
    findings.unsupported(runs, found.reason);
    return;
  }
  findings.holds(runs, found.outcome == SceneOutcome::measured, "a solver that stops has failed")
      .detail = found.reason;
  for (const Figure& figure : kFigures) {
    const std::optional<double>& value = found.*figure.value;
    if (figure.check == nullptr || !value || std::isinf(*value)) continue;
    const bool is_far = figure.value == &Measurement::far_error;
    findings.info({fmt::format("{}-{}", entrant.id(), figure.check),
                   fmt::format("{} {}.", entrant.name, figure.claim)},
                  std::abs(*value),
                  {.unit = figure.unit,
                   .basis = is_far ? fmt::format("against its own run, {} km away along x and y",
                                                 kFarKilometres)
                                   : "against the exact solution",
                   .kind = is_far ? Kind::rounding : Kind::discretisation});
  }
}

void add_plots(const std::vector<Entrant>& entrants, const Heat& heat, Findings& findings) {
  std::vector<std::size_t> plotted;
  for (std::size_t i = 0; i < entrants.size(); ++i) {
    if (!heat.measurements[i].work.empty()) plotted.push_back(i);
  }
  if (plotted.empty()) return;
  // The higher orders come last, so that the rest keep their colours in a plot without them.
  const auto higher_orders = std::stable_partition(
      plotted.begin(), plotted.end(),
      [&](std::size_t i) { return heat.measurements[i].order.value_or(1) <= 1.5; });

  reports::Plot work{"Work and precision: lower and further left is better",
                     "processor time for each simulated second (s)", "error (m)", true, true};
  reports::Plot steps{"Error against substeps", "substeps", "error (m)", true, true};
  const double dt = heat.scene.solver.dt.to_double();
  for (const std::size_t i : plotted) {
    const Measurement& found = heat.measurements[i];
    const auto marker =
        steps.series.size() < kColours ? reports::Marker::line : reports::Marker::dashes;
    reports::Series by_cost{.label = entrants[i].name, .marker = marker};
    reports::Series by_count = by_cost;
    for (const WorkPoint& point : found.work) {
      by_count.points.push_back({static_cast<double>(point.substeps), point.error});
      if (const std::optional<double>& seconds = found.seconds_a_substep)
        by_cost.points.push_back({*seconds * point.substeps / dt, point.error});
    }
    work.series.push_back(std::move(by_cost));
    steps.series.push_back(std::move(by_count));
  }

  findings.plot(work);
  // A higher order spans so many decades that it flattens the rest.
  if (higher_orders != plotted.begin() && higher_orders != plotted.end()) {
    work.title = "The same, for first-order solvers only";
    work.series.resize(static_cast<std::size_t>(higher_orders - plotted.begin()));
    findings.plot(std::move(work));
  }
  findings.plot(std::move(steps));
}

std::string only_far_and_cost(const Heat& heat) {
  return "only the last two figures can be measured, as " + heat.why_no_exact;
}

}  // namespace

void Scoreboard::run(unsigned threads, const Progress& progress) {
  std::vector<std::unique_ptr<const Yardstick>> yardsticks(heats.size());
  std::vector<Job> solving;
  std::vector<Job> measuring;
  std::vector<Job> timing;
  std::vector<Job> duelling;
  for (std::size_t h = 0; h < heats.size(); ++h) {
    const std::string& name = heats[h].scene.name;
    heats[h].measurements.resize(entrants.size());
    solving.push_back({.id = name + ": exact", .run = [&, h](reports::Results&) {
                         yardsticks[h] =
                             std::make_unique<const Yardstick>(heats[h].scene, heats[h].is_stiff);
                         heats[h].why_no_exact = yardsticks[h]->why_no_exact;
                       }});
    duelling.push_back({.id = name + ": at equal cost", .run = [&, h](reports::Results&) {
                          heats[h].duels =
                              hold_duels(entrants, heats[h].measurements, *yardsticks[h]);
                        }});
    for (std::size_t e = 0; e < entrants.size(); ++e) {
      const std::string id = name + ": " + entrants[e].name;
      measuring.push_back({.id = id, .run = [&, h, e](reports::Results&) {
                             heats[h].measurements[e] = measure(entrants[e], *yardsticks[h]);
                           }});
      timing.push_back({.id = "timing " + id, .run = [&, h, e](reports::Results&) {
                          measure_cost(entrants[e], *yardsticks[h], heats[h].measurements[e]);
                        }});
    }
  }
  run_jobs(solving, {}, threads, progress);
  run_jobs(measuring, {}, threads, progress);
  run_jobs(timing, {}, 1, progress);
  run_jobs(duelling, {}, threads, progress);
}

reports::Table Scoreboard::table() const {
  reports::Table all;
  for (const Heat& heat : heats) {
    reports::Table part = table_of(entrants, heat);
    all.heads = std::move(part.heads);
    for (std::vector<std::string>& row : part.rows) {
      row.insert(row.begin(), heat.scene.name);
      all.rows.push_back(std::move(row));
    }
  }
  all.heads.insert(all.heads.begin(), "scene");
  return all;
}

std::string Scoreboard::csv() const {
  std::string text = "scene,solver,substeps,outcome";
  for (const Figure& figure : kFigures) text += fmt::format(",{}", figure.csv_name);
  text += ",reason\n";
  for (const Heat& heat : heats) {
    for (std::size_t i = 0; i < entrants.size(); ++i) {
      const Measurement& found = heat.measurements[i];
      text += fmt::format("{},{},{},{}", reports::csv_cell(heat.scene.name),
                          reports::csv_cell(entrants[i].name), heat.scene.solver.substeps,
                          name_of(found.outcome));
      for (const Figure& figure : kFigures) {
        const std::optional<double>& value = found.*figure.value;
        text += value ? fmt::format(",{:.6g}", *value) : ",";
      }
      text += "," + reports::csv_cell(found.reason) + "\n";
    }
  }
  return text;
}

std::vector<std::string> Scoreboard::remarks() const {
  std::vector<std::string> lines;
  for (const Heat& heat : heats) {
    if (!heat.why_no_exact.empty())
      lines.push_back(fmt::format("{}: {}", heat.scene.name, only_far_and_cost(heat)));
    for (std::size_t i = 0; i < entrants.size(); ++i) {
      const Measurement& found = heat.measurements[i];
      if (found.outcome == SceneOutcome::measured) continue;
      lines.push_back(fmt::format("{}, {}: {}: {}", heat.scene.name, entrants[i].name,
                                  name_of(found.outcome), found.reason));
    }
  }
  for (const Heat& heat : heats) {
    if (!heat.duels.empty())
      lines.push_back(fmt::format("{}: {}", heat.scene.name, verdict_on(heat.duels, entrants)));
  }
  return lines;
}

reports::Results Scoreboard::results() const {
  reports::Results all;
  for (const Heat& heat : heats) {
    Findings findings("compare/" + heat.scene.name, heat.description);
    const std::string toml = to_toml(heat.scene);
    findings.description().scene = shown_in_report(toml);
    findings.description().scene_hash = Hash().add(toml).text();
    findings.description().tables.push_back(table_of(entrants, heat));
    findings.description().tables.back().title =
        fmt::format("With substeps = {}", heat.scene.solver.substeps);
    if (!heat.duels.empty()) {
      findings.description().tables.push_back(table_of(heat.duels, entrants));
      findings.note(verdict_on(heat.duels, entrants));
    }
    if (heat.why_no_exact.empty())
      findings.cite("The exact solution of the force law.");
    else
      findings.warn(only_far_and_cost(heat));
    for (std::size_t i = 0; i < entrants.size(); ++i) {
      add_checks(entrants[i], heat.measurements[i], findings);
      const Solver& solver = *entrants[i].solver;
      if (solver.is_engine) findings.note(fmt::format("{}: {}", solver.name, solver.settings));
    }
    add_plots(entrants, heat, findings);
    findings.move_into(all);
  }
  return all;
}

}  // namespace validation
