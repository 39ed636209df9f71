#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <numbers>

#include "checks/findings.hpp"
#include "commands/audit/audit_report.hpp"
#include "commands/audit/verdict.hpp"
#include "formats/trace/titles.hpp"
#include "wording.hpp"

namespace validation {
namespace {

// Of a long signal only the extremes of each stretch are turned into 50-digit numbers.
reports::Series line_of(std::string label, const Values& times, const Values& values) {
  const auto stretch = static_cast<std::ptrdiff_t>(values.size() / 1000 + 1);
  Samples x;
  Samples y;
  for (auto first = values.begin(); first != values.end();) {
    const auto last = first + std::min(stretch, values.end() - first);
    const auto [low, high] = std::minmax_element(first, last);
    for (const auto point : {std::min(low, high), std::max(low, high)}) {
      x.emplace_back(times[static_cast<std::size_t>(point - values.begin())]);
      y.emplace_back(*point);
      if (low == high) break;
    }
    first = last;
  }
  return series(std::move(label), x, y);
}

reports::Plot plot_of(std::string title, const Signal& signal) {
  return {std::move(title), "t (s)", signal.unit.empty() ? signal.name : signal.unit};
}

// The signal, and the curve that it exceeds by `gaps`.
reports::Plot overlay(const Signal& signal, const Values& gaps, const std::string& label) {
  reports::Plot plot = plot_of(fmt::format("{} and {}", signal.name, label), signal);
  plot.series.push_back(line_of("the trace", signal.times, signal.values));
  if (gaps.empty()) return plot;
  Values curve = signal.values;
  for (std::size_t i = 0; i < curve.size(); ++i) curve[i] -= gaps[i];
  plot.series.push_back(line_of(label, signal.times, curve));
  return plot;
}

void check_finite(const Audit& audit, Findings& findings) {
  std::vector<std::size_t> lines = audit.signal.not_finite_lines;
  for (const ColumnComparison& comparison : audit.comparisons) {
    if (comparison.signal.not_finite_lines.size() > lines.size())
      lines = comparison.signal.not_finite_lines;
  }
  reports::Check& check =
      findings.never({"finite", "The trace holds no NaN and no infinity."}, lines.size(),
                     "a solver that writes one has failed; a missing sample is a blank cell");
  if (!lines.empty())
    check.detail =
        fmt::format("the first is on line {}", *std::min_element(lines.begin(), lines.end()));
}

void describe_fit(const Audit& audit, Findings& findings) {
  const Signal& signal = audit.signal;
  // A stiff or unstable integrator can be named from a motion that has no frequency.
  if (!audit.has_scene && (audit.fit.found || audit.match() == nullptr)) {
    findings
        .holds({"fits", "The motion is that of one damped oscillator."},
               audit.fit.found.has_value(),
               "the residual is noise or under 3% of the motion, and leaves the frequency certain "
               "to 10%")
        .detail = audit.fit.found ? "" : "does not fit: " + audit.fit.refusal;
  }
  findings.plot(
      overlay(signal, audit.fit.found ? audit.fit.residuals : Values(), "the fitted oscillator"));
  if (!audit.fit.found) return;
  const Oscillation& found = *audit.fit.found;
  findings.fact(signal.name, "frequency", found.omega.value / (2 * std::numbers::pi), "Hz");
  findings.fact(signal.name, "damping ratio", found.damping_ratio.value, "");
  findings.fact(signal.name, "equilibrium", found.equilibrium.value, signal.unit);
  findings.fact(signal.name, "residual", root_mean_square(audit.fit.residuals), signal.unit);
}

void describe_integrator(const Audit& audit, Findings& findings) {
  const Identification& found = *audit.identification;
  const Signal& signal = audit.signal;
  if (const Match* match = audit.match()) {
    findings
        .info({"integrator-error", "The integrator that reproduces the trace errs by this much."},
              found.integrator_error,
              {.unit = signal.unit,
               .basis = "its largest gap from the exact motion with the same start"})
        .detail = std::string(integrator_name(match->scheme.integrator)) +
                  (found.is_certain ? "" : ", though the digits are too few to be sure");
  }
  findings.info(
      {"unexplained", "This much of the trace is neither the spring nor a known integrator."},
      largest_magnitude(found.unexplained),
      {.unit = signal.unit,
       .basis = "the largest gap from the integrator named, or with none from the exact motion",
       .kind = audit.match() != nullptr ? Kind::rounding : Kind::behaviour});
  reports::Plot plot = plot_of("What the integrator does not explain", signal);
  plot.series = {line_of("the trace less the exact motion", signal.times, found.departure),
                 line_of("unexplained", signal.times, found.unexplained)};
  findings.plot(std::move(plot));
}

void check_comparison(const ColumnComparison& comparison, const AuditTolerance& tolerance,
                      Findings& findings) {
  const Signal& signal = comparison.signal;
  const Claim claim = comparison.column.empty()
                          ? Claim{"motion", "The trace follows the intended spring's exact motion."}
                          : Claim{comparison.column, fmt::format("'{}' follows the exact {}.",
                                                                 signal.name, comparison.column)};
  const std::string basis =
      fmt::format("--tolerance: {:g} plus {:g}% of the amplitude, {:.4g}", tolerance.absolute,
                  100 * tolerance.relative, comparison.amplitude);
  const double recorded = signal.values[comparison.worst];
  findings.at_most(claim, comparison.largest_gap(), {comparison.bound, signal.unit, basis}).detail =
      fmt::format("at t = {:g} s '{}' is {:.7g}, not {:.7g}; {} from {:g} to {:g} s",
                  signal.times[comparison.worst], signal.name, recorded,
                  recorded - comparison.gaps[comparison.worst],
                  reports::counted(signal.size(), "sample"), signal.times.front(),
                  signal.times.back());
  if (comparison.amplitude > 0 && largest_magnitude(signal.values) > 0)
    findings.plot(overlay(signal, comparison.gaps, "the exact motion"));
}

}  // namespace

reports::Results results_of(const Audit& audit) {
  const Signal& signal = audit.signal;
  const std::filesystem::path file = trace_format::tidy_title(audit.file);
  Findings findings(
      "audit/" + file.stem().string(),
      fmt::format("{} from {:g} to {:g} s, {}.", reports::counted(signal.size(), "sample"),
                  signal.times.front(), signal.times.back(),
                  signal.interval > 0 ? fmt::format("in frames of {:g} s", signal.interval)
                                      : "unevenly spaced"));
  check_finite(audit, findings);
  describe_fit(audit, findings);
  for (const ColumnComparison& comparison : audit.comparisons)
    check_comparison(comparison, audit.tolerance, findings);
  if (audit.identification) describe_integrator(audit, findings);
  for (const std::string& sentence : verdict_of(audit)) findings.note(sentence);
  for (const std::string& note : audit.notes) findings.note(note);
  for (const std::string& warning : audit.warnings) findings.warn(warning);
  for (const std::string& caveat : audit.caveats) findings.caveat(caveat);
  reports::Results results;
  findings.move_into(results);
  return results;
}

}  // namespace validation
