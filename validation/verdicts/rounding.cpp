#include <fmt/format.h>

#include "checks/figures.hpp"
#include "checks/rounding_comparison.hpp"
#include "checks/sensitivity.hpp"
#include "verdicts/questions.hpp"
#include "wording.hpp"

namespace validation {

std::optional<RoundingComparison> comparison_if_alike(const Inquiry& inquiry,
                                                      const Oracle& oracle) {
  constexpr std::size_t kManyStates = 50'000;
  // Of the tolerance. Such a gap changes no digit that is printed of an error that matters.
  constexpr double kNegligible = 1e-13;
  const Run& run = inquiry.run;
  if (inquiry.scene.contact || run.frames.size() * inquiry.scene.bodies.size() < kManyStates ||
      frames_before_branching(run, oracle.run) < run.frames.size())
    return std::nullopt;
  RoundingComparison comparison = compare_rounding(run, oracle.run, oracle.solver);
  if (!(largest(comparison.gaps).size <=
        min(run.position_rounding().value, kNegligible * inquiry.tolerance().value.to_double())))
    return std::nullopt;
  return comparison;
}

void judge_rounding(const Inquiry& inquiry, const Oracle& oracle, double size, Findings& findings) {
  const Claim claim{
      "rounding",
      "The run stays within its rounding bound of the same scheme, written independently."};
  if (&inquiry.solver == &kReferenceSolver) {
    findings.unsupported(claim, "the reference is what rounding is measured against");
    return;
  }
  if (!oracle.failure.empty()) {
    findings.unsupported(claim, oracle.failure);
    findings.caveat(fmt::format("Rounding was not judged, as the solver {} stops: {}.",
                                oracle.solver.name, oracle.failure));
    return;
  }
  // Whole runs are compared until the motion could magnify rounding to 1% of its size. A run
  // that is within the plain bound needs no twin to tell by how much, nor does one with contacts,
  // which goes on frame by frame.
  const Precise plain_bound =
      inquiry.run.position_rounding().value + oracle.run.position_rounding().value;
  const Precise gap =
      largest(gaps(inquiry.run, oracle.run), frames_before_branching(inquiry.run, oracle.run)).size;
  const Sensitivity sensitivity =
      inquiry.scene.contact || gap <= min(inquiry.run.position_rounding().value, size / 100)
          ? Sensitivity{.gain = Samples(inquiry.run.frames.size(), 1)}
          : sensitivity_of(oracle.run, oracle.solver, inquiry.stride);
  const std::size_t horizon =
      sensitivity.chaotic ? sensitivity.frames_below(max(size / 100 / plain_bound, 100)) : SIZE_MAX;
  const RoundingComparison comparison =
      oracle.comparison ? *oracle.comparison
                        : compare_rounding(inquiry.run, oracle.run, oracle.solver, horizon);
  for (const std::string& note : comparison.notes) findings.note(note);
  const std::vector<Gap>& apart = comparison.gaps;
  if (comparison.whole < apart.size())
    findings.fact("motion", "rounding is comparable until", apart[comparison.whole].time, "s");

  // Each frame has a bound of its own. The first that breaks it is reported, or else the worst.
  const auto bound_at = [&](std::size_t frame) {
    Bound bound = comparison.bound_at(frame);
    if (frame < comparison.whole && sensitivity.gain[frame] > 1) {
      bound.value *= sensitivity.gain[frame];
      bound.basis += fmt::format("; times {}, by which this motion magnifies a small change",
                                 sensitivity.gain[frame].general(3));
    }
    // However well theory explains it, rounding that shows in the motion is not to be trusted.
    if (size > 1e-9 && bound.value > size / 100)
      bound = {size / 100, "m", "1% of the motion's size", Kind::rounding};
    return bound;
  };
  std::size_t reported = 0;
  for (std::size_t frame = 0; frame < apart.size(); ++frame) {
    const bool breaks = !(apart[frame].size <= bound_at(frame).value);
    if (breaks || apart[frame].size > apart[reported].size) reported = frame;
    if (breaks) break;
  }
  const Bound bound = bound_at(reported);
  const bool halves =
      inquiry.run.frames.back().events.halving_hash != oracle.run.frames.back().events.halving_hash;
  const std::string why_left_out =
      2 * comparison.not_unique > comparison.left_out
          ? "Coulomb's law allows more than one motion"
          : fmt::format("{} fall on other substeps in another arithmetic",
                        halves ? "halvings or bounces" : "contacts or bounces");
  if (apart[reported].size <= bound.value &&
      comparison.coverage() < RoundingComparison::kLeastCoverage) {
    findings.unsupported(claim, "the comparison " + comparison.coverage_in_words());
    findings.caveat(fmt::format("Rounding was not judged: {}, so the comparison {}.", why_left_out,
                                comparison.coverage_in_words()));
    return;
  }
  if ((halves || inquiry.scene.contact) && comparison.left_out > 0) {
    findings.answer(fmt::format("Rounding was not compared in {} of {}, where {}.",
                                comparison.left_out, reports::counted(apart.size() - 1, "frame"),
                                why_left_out));
  }
  reports::Check& check = findings.at_most(claim, apart[reported], bound);
  check.detail += (check.detail.empty() ? "" : "; ") + comparison.coverage_in_words();
  findings.cite(
      fmt::format("For rounding, the same scheme written independently, run by the solver {}.",
                  oracle.solver.name));
  plot_error(findings, "rounding", apart);
}

}  // namespace validation
