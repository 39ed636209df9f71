#include "commands/audit/audit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/springs.hpp"
#include "commands/audit/amplitudes.hpp"
#include "commands/audit/recordings.hpp"
#include "commands/audit/scheme_replay.hpp"
#include "scene/names.hpp"

namespace validation {
namespace {

// The exact solver's own error is allowed for only while it is too small to hide anything.
void judge(ColumnComparison& comparison, const AuditTolerance& tolerance) {
  const Values& gaps = comparison.gaps;
  const auto smaller = [](double a, double b) { return std::abs(a) < std::abs(b); };
  comparison.worst =
      static_cast<std::size_t>(std::max_element(gaps.begin(), gaps.end(), smaller) - gaps.begin());
  comparison.bound =
      tolerance.absolute + tolerance.relative * comparison.amplitude +
      std::min(comparison.exact_uncertainty, 1e-9 * std::max(comparison.amplitude, 1.0));
}

// The scene's spring, if it has just one and the exact column is that spring's free motion.
std::optional<IntendedSpring> linear_spring_of(const Scene& scene, Signal signal,
                                               const ExactSamples& exact) {
  if (scene.springs.size() != 1 || scene.springs[0].stiffness == 0) return std::nullopt;
  const std::optional<SpringFigures> figures = figures_of(scene, scene.springs[0]);
  if (!figures) return std::nullopt;
  const IntendedSpring spring{figures->effective_mass.to_double(),
                              scene.springs[0].stiffness.to_double(),
                              scene.springs[0].damping.to_double()};
  signal.values = exact.values;
  const double amplitude = amplitude_of(exact.values);
  const LinearFit fit = Replay(signal, signal.size(), 4096).fit({.spring = spring.rates()});
  const bool is_linear =
      amplitude > 10 * exact.uncertainty &&
      largest_magnitude(fit.residuals) <= 1e-9 * amplitude + 2 * exact.uncertainty;
  return is_linear ? std::optional(spring) : std::nullopt;
}

// The tolerance as a share of the trace's size.
double least_error(const std::vector<Recording>& recordings, const AuditTolerance& tolerance) {
  double least = 1;
  for (const Recording& recording : recordings) {
    const double size = largest_magnitude(recording.signal.values);
    if (size > 0) least = std::min(least, tolerance.relative + tolerance.absolute / size);
  }
  return least;
}

// A force on the ground is the opposite of that on the body, and a trace does not say which it has.
void suggest_other_sign(const ColumnComparison& comparison, Audit& audit) {
  if (comparison.column.empty() || comparison.largest_gap() <= comparison.bound) return;
  for (std::size_t i = 0; i < comparison.gaps.size(); ++i) {
    if (std::abs(2 * comparison.signal.values[i] - comparison.gaps[i]) > comparison.bound) return;
  }
  audit.warnings.push_back(fmt::format(
      "'{0}' is the opposite of {1}, within the tolerance; if that is how it was recorded, give "
      "--column '{1}=-{0}'",
      comparison.signal.name, comparison.column));
}

// A misspelt column may be the only one that shows the motion.
void report_unpaired(const Trace& trace, const Timing& timing, bool saw_motion, Audit& audit) {
  constexpr std::size_t kMostListed = 10;
  std::vector<std::string> titles;
  for (const std::size_t index : value_columns(trace, timing)) {
    const std::string& title = trace.columns[index].title;
    const auto is_its = [&](const ColumnComparison& each) { return each.signal.name == title; };
    if (std::ranges::none_of(audit.comparisons, is_its)) titles.push_back(in_quotes(title));
  }
  if (titles.empty()) return;
  if (titles.size() > kMostListed) {
    titles.resize(kMostListed);
    titles.emplace_back("…");
  }
  (saw_motion ? audit.warnings : audit.caveats)
      .push_back(fmt::format("{}these columns match none of the scene's, and were not compared: "
                             "{}; pair them with --column",
                             saw_motion ? "" : "nothing that moves was compared; ",
                             fmt::join(titles, ", ")));
}

void compare_with_scene(Audit& audit, const Trace& trace, const AuditRequest& request) {
  const Scene& scene = *request.scene;
  std::vector<Recording> recordings = recordings_of(trace, scene, request.columns, request.timing);
  const std::vector<ExactSamples> exact =
      exact_samples(scene, recordings, least_error(recordings, request.tolerance));
  const Values amplitudes = amplitudes_for(scene, recordings, exact);
  const auto rank = [&](std::size_t i) {
    return std::pair(recordings[i].signal.unit == "m", amplitude_of(exact[i].values));
  };
  std::size_t fitted = 0;
  for (std::size_t i = 0; i < recordings.size(); ++i) {
    if (rank(i) > rank(fitted)) fitted = i;
    ColumnComparison comparison{.column = recordings[i].column,
                                .signal = recordings[i].signal,
                                .gaps = recordings[i].signal.values,
                                .amplitude = amplitudes[i],
                                .exact_uncertainty = exact[i].uncertainty,
                                .interpolated = exact[i].interpolated};
    for (std::size_t j = 0; j < comparison.gaps.size(); ++j)
      comparison.gaps[j] -= exact[i].values[j];
    for (const std::size_t j : exact[i].beside_events) comparison.gaps[j] = 0;
    if (!exact[i].beside_events.empty()) {
      audit.notes.push_back(fmt::format(
          "samples of '{}' that lie beside a jump of the exact motion were left out: {}",
          comparison.signal.name, exact[i].beside_events.size()));
    }
    audit.comparisons.push_back(std::move(comparison));
  }
  audit.signal = std::move(recordings[fitted].signal);
  audit.spring = linear_spring_of(scene, audit.signal, exact[fitted]);
  audit.has_scene = true;
  if (request.columns.empty())
    report_unpaired(trace, request.timing, std::ranges::any_of(exact, shows_motion), audit);

  const double end = audit.signal.times.back();
  const double duration = scene.solver.duration.to_double();
  const double frame = std::max(audit.signal.mean_interval(), scene.solver.dt.to_double());
  if (!request.timing.to && end + 1.5 * frame < duration) {
    audit.caveats.push_back(
        fmt::format("the trace ends at {:g} s, and the scene lasts {:g} s", end, duration));
  }
}

// Samples more than half a period apart show a slower motion than the true one.
void resolve_aliases(Audit& audit) {
  if (audit.signal.interval == 0 || !audit.fit.found) return;
  const double highest = std::numbers::pi / audit.signal.interval;
  if (const Match* match = audit.match()) {
    const std::optional<Rates> acting = match->scheme.acts_as(audit.signal.mean_interval());
    if (!acting || acting->swing() <= highest) return;
    audit.fit = fit_oscillator(audit.signal, acting->swing());
    audit.notes.emplace_back(
        "the samples are over half a period apart; of the frequencies that fit them, the one "
        "given is the integrator's");
  } else if (audit.spring->rates().swing() > highest) {
    audit.warnings.push_back(fmt::format(
        "the samples show frequencies up to {:.4g} Hz, and the intended spring's is {:.4g} Hz; "
        "the one fitted may stand for a faster one, so record every substep",
        highest / (2 * std::numbers::pi), audit.spring->rates().swing() / (2 * std::numbers::pi)));
  }
}

void gather_notes(Audit& audit, const Signal& signal) {
  for (const std::string& note : signal.notes) {
    if (std::count(audit.notes.begin(), audit.notes.end(), note) == 0) audit.notes.push_back(note);
  }
}

}  // namespace

double ColumnComparison::largest_gap() const { return largest_magnitude(gaps); }

const Match* Audit::match() const {
  return identification && !identification->matches.empty() ? identification->matches.data()
                                                            : nullptr;
}

const Scheme* Audit::with_other_stiffness() const {
  if (!identification || match() != nullptr) return nullptr;
  const std::vector<Suspect>& suspects = identification->suspects;
  const bool only_stiffness = !suspects.empty() && suspects.back().fault == SpringFault::stiffness;
  return only_stiffness ? &suspects.front().scheme : nullptr;
}

bool Audit::can_judge_solver() const {
  if (has_scene || !signal.not_finite_lines.empty()) return true;
  return identification ? identification->is_linear : fit.found.has_value();
}

Audit audit_trace(const Trace& trace, const AuditRequest& request) {
  Audit audit{.file = trace.file,
              .tolerance = request.tolerance,
              .spring = request.spring,
              .warnings = trace.notes};
  if (request.scene) {
    std::ranges::copy(request.scene->warnings, std::back_inserter(audit.warnings));
    compare_with_scene(audit, trace, request);
  } else {
    const std::size_t column = request.columns.empty()
                                   ? only_moving_column(trace, request.timing)
                                   : find_column(trace, request.columns.front());
    audit.signal = signal_of(trace, column, request.timing);
  }
  audit.fit = fit_oscillator(audit.signal);
  if (audit.spring && !audit.fit.residuals.empty()) {
    audit.identification = identify(audit.signal, audit.fit, audit.spring->rates());
    resolve_aliases(audit);
    if (!request.scene) {
      audit.comparisons.push_back({.signal = audit.signal,
                                   .gaps = audit.identification->departure,
                                   .amplitude = amplitude_of(audit.signal.values)});
    }
  }
  gather_notes(audit, audit.signal);
  // With the wrong unit of time, no integrator would reproduce the trace.
  if (!audit.signal.question.empty() && audit.match() == nullptr)
    audit.caveats.push_back(audit.signal.question);
  for (ColumnComparison& comparison : audit.comparisons) {
    judge(comparison, request.tolerance);
    suggest_other_sign(comparison, audit);
    gather_notes(audit, comparison.signal);
    if (comparison.exact_uncertainty <= comparison.bound) continue;
    audit.caveats.push_back(
        fmt::format("the exact {} is itself known only to {:.2g}, which is over the tolerance",
                    comparison.column, comparison.exact_uncertainty));
  }
  return audit;
}

}  // namespace validation
