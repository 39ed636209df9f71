#include "commands/compare/solver_comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/hash.hpp"
#include "checks/run.hpp"
#include "commands/compare/stress.hpp"
#include "escape.hpp"
#include "formats/toml/write_scene.hpp"
#include "page/figures.hpp"

namespace validation {
namespace {

using SceneOutcome = Measurement::Outcome;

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

reports::Table table_of(const std::vector<SolverChoice>& choices, const ComparedScene& entry) {
  reports::Table table{.heads = {"solver"}};
  for (const Figure& figure : kFigures) table.heads.emplace_back(figure.head);
  for (std::size_t i = 0; i < choices.size(); ++i) {
    const Measurement& found = entry.measurements[i];
    if (found.same_as) continue;
    std::vector<std::string>& row = table.rows.emplace_back(1, choices[i].name);
    for (const Figure& figure : kFigures) {
      const std::optional<double>& value = found.*figure.value;
      row.push_back(value ? figure.text(*value) : "-");
      if (value && figure.value == &Measurement::seconds_a_substep)
        row.back() = choices[i].with_cost_note(row.back());
    }
    if (found.error && found.error_uncertainty)
      row[1] = fmt::format("est. {} ± {:.1e}", row[1], *found.error_uncertainty);
    if (found.outcome != SceneOutcome::measured) row[1] = name_of(found.outcome);
  }
  return table;
}

void add_checks(const SolverChoice& choice, const Measurement& found, Findings& findings) {
  const Claim runs{choice.id() + "-runs", choice.name + " runs the scene."};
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
    const std::string against =
        found.error_uncertainty
            ? fmt::format("an estimate, from a motion that is itself about {:.1e} m off",
                          *found.error_uncertainty)
            : "against the exact solution";
    findings.info({fmt::format("{}-{}", choice.id(), figure.check),
                   fmt::format("{} {}.", choice.name, figure.claim)},
                  std::abs(*value),
                  {.unit = figure.unit,
                   .basis = is_far ? fmt::format("against its own run, {} km away along x and y",
                                                 kFarKilometres)
                                   : against,
                   .kind = is_far ? Kind::rounding : Kind::discretisation});
  }
}

bool is_shown(const Measurement& found) {
  return found.outcome != SceneOutcome::unsupported && !found.same_as;
}

// Each solver's place among the series of every plot of every scene, which gives it one colour.
std::vector<std::size_t> places_in_plots(const SolverComparison& comparison) {
  std::vector<std::size_t> places(comparison.choices.size());
  for (std::size_t i = 0; i + 1 < places.size(); ++i) {
    const auto shows = [&](const ComparedScene& entry) { return is_shown(entry.measurements[i]); };
    places[i + 1] = places[i] + (std::ranges::any_of(comparison.scenes, shows) ? 1 : 0);
  }
  return places;
}

void add_plots(const std::vector<SolverChoice>& choices, const std::vector<std::size_t>& places,
               const ComparedScene& entry, Findings& findings) {
  std::vector<std::size_t> plotted;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (!entry.measurements[i].work.empty() && is_shown(entry.measurements[i]))
      plotted.push_back(i);
  }
  if (plotted.empty()) return;

  const char* error =
      entry.measurements[plotted[0]].error_uncertainty ? "estimated error (m)" : "error (m)";
  reports::Plot work{"Work and precision: lower and further left is better",
                     "processor time for each simulated second (s)", error, true, true};
  // A higher order spans so many decades that it flattens the rest.
  reports::Plot first_order = work;
  first_order.title = "Work and precision, for first-order solvers only";
  bool has_higher_order = false;
  reports::Plot steps{"Error against substeps", "substeps", error, true, true};
  const double dt = entry.scene.solver.dt.to_double();
  for (const std::size_t i : plotted) {
    const Measurement& found = entry.measurements[i];
    reports::Series by_cost{.label = choices[i].with_cost_note(choices[i].name)};
    reports::Series by_count{.label = choices[i].name};
    for (const WorkPoint& point : found.work) {
      by_count.points.push_back({static_cast<double>(point.substeps), point.error});
      if (const std::optional<double>& seconds = found.seconds_a_substep)
        by_cost.points.push_back({*seconds * point.substeps / dt, point.error});
    }
    if (found.order.value_or(1) <= 1.5)
      reports::page::put_series(first_order, places[i], by_cost);
    else
      has_higher_order = true;
    reports::page::put_series(work, places[i], std::move(by_cost));
    reports::page::put_series(steps, places[i], std::move(by_count));
  }

  findings.plot(std::move(work));
  if (has_higher_order && !first_order.series.empty()) findings.plot(std::move(first_order));
  findings.plot(std::move(steps));
}

void describe(const SceneOracle& oracle, ComparedScene& entry) {
  if (oracle.exact) {
    entry.source = "The exact solution of the force law.";
    if (oracle.is_exact_vague) {
      entry.caveat = fmt::format(
          "Each error is only an estimate, as the exact solution is itself known only to {:.1e} m.",
          oracle.exact_uncertainty);
    }
  } else if (oracle.finer) {
    const std::string run = fmt::format("a run of {} at {} substeps", kFixedSolver.name,
                                        oracle.finer->run.scene->solver.substeps);
    entry.source = fmt::format("Estimates, from {}.", run);
    entry.caveat =
        fmt::format("Each error is only an estimate, from {}, as {}.", run, oracle.why_no_exact);
  } else {
    entry.caveat = fmt::format("No error was measured, as {}, and {}.", oracle.why_no_exact,
                               oracle.why_no_finer);
  }
}

SideBySide::Ghost ghost_of(const SceneOracle& oracle) {
  if (oracle.finer) return {&oracle.finer->run, oracle.finer->uncertainty, false, true};
  return {oracle.exact ? &*oracle.exact : nullptr, oracle.exact_uncertainty, true,
          oracle.is_exact_vague};
}

void add_replay(const std::vector<SolverChoice>& choices, const std::vector<std::size_t>& places,
                const SideBySide& stage, ComparedScene& entry) {
  std::vector<ReplayedRun> runs;
  std::vector<std::string> refused;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    Measurement& found = entry.measurements[i];
    if (found.outcome == SceneOutcome::unsupported) refused.push_back(choices[i].name);
    if (!is_shown(found)) continue;
    found.replayed.place = places[i];
    found.replayed.run.name = choices[i].name;
    if (found.outcome != SceneOutcome::measured)
      found.replayed.stop(name_of(found.outcome), found.reason);
    runs.push_back(std::move(found.replayed));
  }
  std::vector<std::string> notes;
  if (!refused.empty())
    notes.push_back(fmt::format("These cannot run the scene: {}.", fmt::join(refused, ", ")));
  entry.replay = stage.replay(std::move(runs), std::move(notes));
}

// A method may be the scene's own, or have no effect on it. Two solvers that agree to the bit are
// still two runs, with two costs.
void mark_repeats(const std::vector<SolverChoice>& choices, ComparedScene& entry) {
  const auto method_of = [&](std::size_t i) {
    return choices[i].method.value_or(entry.scene.solver.method);
  };
  for (std::size_t i = 0; i < choices.size(); ++i) {
    Measurement& found = entry.measurements[i];
    for (std::size_t earlier = 0; earlier < i && !found.same_as; ++earlier) {
      if (choices[earlier].solver == choices[i].solver &&
          (method_of(earlier) == method_of(i) || are_alike(entry.measurements[earlier], found)))
        found.same_as = earlier;
    }
  }
}

std::string repeat_in_words(const std::vector<SolverChoice>& choices, std::size_t repeat,
                            std::size_t first) {
  return fmt::format("{} is left out, as it is the very run of {}", choices[repeat].name,
                     choices[first].name);
}

}  // namespace

void SolverComparison::run(unsigned threads, const Progress& progress) {
  std::vector<std::unique_ptr<const SceneOracle>> oracles(scenes.size());
  std::vector<std::unique_ptr<const SideBySide>> stages(scenes.size());
  std::vector<Job> solving;
  std::vector<Job> measuring;
  std::vector<Job> timing;
  std::vector<Job> pairing;
  for (std::size_t h = 0; h < scenes.size(); ++h) {
    const std::string& name = scenes[h].scene.name;
    scenes[h].measurements.resize(choices.size());
    solving.push_back(
        {.id = name + ": exact", .run = [&, h](reports::Results&) {
           oracles[h] = std::make_unique<const SceneOracle>(scenes[h].scene, scenes[h].is_stiff);
           describe(*oracles[h], scenes[h]);
           stages[h] = std::make_unique<const SideBySide>(scenes[h].scene, oracles[h]->stride,
                                                          ghost_of(*oracles[h]), choices.size());
         }});
    pairing.push_back({.id = name + ": at equal cost", .run = [&, h](reports::Results&) {
                         scenes[h].pairs =
                             pair_at_equal_cost(choices, scenes[h].measurements, *oracles[h]);
                       }});
    for (std::size_t e = 0; e < choices.size(); ++e) {
      const std::string id = name + ": " + choices[e].name;
      measuring.push_back({.id = id, .run = [&, h, e](reports::Results&) {
                             scenes[h].measurements[e] =
                                 measure(choices[e], *oracles[h], stages[h].get());
                           }});
      timing.push_back({.id = "timing " + id, .run = [&, h, e](reports::Results&) {
                          Measurement& found = scenes[h].measurements[e];
                          if (!found.same_as) measure_cost(choices[e], *oracles[h], found);
                        }});
    }
  }
  run_jobs(solving, {}, threads, progress);
  run_jobs(measuring, {}, threads, progress);
  for (ComparedScene& entry : scenes) mark_repeats(choices, entry);
  run_jobs(timing, {}, 1, progress);
  run_jobs(pairing, {}, threads, progress);
  const std::vector<std::size_t> places = places_in_plots(*this);
  for (std::size_t h = 0; h < scenes.size(); ++h)
    add_replay(choices, places, *stages[h], scenes[h]);
}

reports::Table SolverComparison::table() const {
  reports::Table all;
  for (const ComparedScene& entry : scenes) {
    reports::Table part = table_of(choices, entry);
    all.heads = std::move(part.heads);
    for (std::vector<std::string>& row : part.rows) {
      row.insert(row.begin(), entry.scene.name);
      all.rows.push_back(std::move(row));
    }
  }
  all.heads.insert(all.heads.begin(), "scene");
  return all;
}

std::string SolverComparison::csv() const {
  std::string text = "scene,solver,substeps,outcome";
  for (const Figure& figure : kFigures) text += fmt::format(",{}", figure.csv_name);
  text += ",reason,error_uncertainty_m,cost_note\n";
  for (const ComparedScene& entry : scenes) {
    for (std::size_t i = 0; i < choices.size(); ++i) {
      const Measurement& found = entry.measurements[i];
      if (found.same_as) continue;
      text += fmt::format("{},{},{},{}", reports::csv_cell(entry.scene.name),
                          reports::csv_cell(choices[i].name), entry.scene.solver.substeps,
                          name_of(found.outcome));
      for (const Figure& figure : kFigures) {
        const std::optional<double>& value = found.*figure.value;
        text += value ? fmt::format(",{:.6g}", *value) : ",";
      }
      text += "," + reports::csv_cell(found.reason) + ",";
      if (found.error && found.error_uncertainty)
        text += fmt::format("{:.6g}", *found.error_uncertainty);
      text += fmt::format(",{}\n", reports::csv_cell(choices[i].solver->cost_note));
    }
  }
  return text;
}

std::vector<std::string> SolverComparison::remarks() const {
  std::vector<std::string> lines;
  for (const ComparedScene& entry : scenes) {
    if (!entry.caveat.empty())
      lines.push_back(fmt::format("{}: {}", entry.scene.name, entry.caveat));
    for (std::size_t i = 0; i < choices.size(); ++i) {
      const Measurement& found = entry.measurements[i];
      if (found.same_as) {
        lines.push_back(
            fmt::format("{}: {}", entry.scene.name, repeat_in_words(choices, i, *found.same_as)));
        continue;
      }
      if (found.outcome == SceneOutcome::measured) continue;
      lines.push_back(fmt::format("{}, {}: {}: {}", entry.scene.name, choices[i].name,
                                  name_of(found.outcome), found.reason));
    }
  }
  for (const ComparedScene& entry : scenes) {
    if (!entry.pairs.empty())
      lines.push_back(fmt::format("{}: {}", entry.scene.name, verdict_on(entry.pairs, choices)));
  }
  return lines;
}

reports::Results SolverComparison::results() const {
  reports::Results all;
  const std::vector<std::size_t> places = places_in_plots(*this);
  for (const ComparedScene& entry : scenes) {
    Findings findings("compare/" + entry.scene.name, entry.description);
    const std::string toml = to_toml(entry.scene);
    findings.description().scene = shown_in_report(toml);
    findings.description().scene_hash = Hash().add(toml).text();
    findings.description().tables.push_back(table_of(choices, entry));
    findings.description().tables.back().title =
        fmt::format("With substeps = {}", entry.scene.solver.substeps);
    if (!entry.pairs.empty()) {
      findings.description().tables.push_back(table_of(entry.pairs, choices));
      findings.note(verdict_on(entry.pairs, choices));
    }
    findings.description().replay = entry.replay;
    findings.cite(entry.source);
    for (const std::string& warning : entry.scene.warnings) findings.warn(warning);
    const auto has_error = [](const Measurement& found) { return found.error.has_value(); };
    if (!entry.source.empty() && std::ranges::none_of(entry.measurements, has_error))
      findings.caveat("No error was measured, as no solver ran the scene.");
    else if (!entry.caveat.empty())
      findings.caveat(entry.caveat);
    for (std::size_t i = 0; i < choices.size(); ++i) {
      if (const std::optional<std::size_t>& first = entry.measurements[i].same_as) {
        findings.note(repeat_in_words(choices, i, *first));
        continue;
      }
      add_checks(choices[i], entry.measurements[i], findings);
      const Solver& solver = *choices[i].solver;
      if (solver.is_engine)
        findings.note(fmt::format("{}: {}", solver.name, solver.settings_in_use()));
    }
    add_plots(choices, places, entry, findings);
    findings.move_into(all);
  }
  return all;
}

}  // namespace validation
