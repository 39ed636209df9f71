#include <fmt/format.h>

#include "analysis/cost.hpp"
#include "checks/figures.hpp"
#include "checks/sensitivity.hpp"
#include "verdicts/questions.hpp"

namespace validation {

void judge_rounding(const Inquiry& inquiry, Findings& findings) {
  const Claim claim{
      "rounding",
      "The run stays within its rounding bound of the same scheme, written independently."};
  if (&inquiry.solver == &kReferenceSolver) {
    findings.unsupported(claim, "the reference is what rounding is measured against");
    return;
  }
  const Solver& oracle_solver = oracle_for(inquiry.scene, inquiry.solver, inquiry.seconds());
  const Run oracle = run_of(oracle_solver, inquiry.scene, inquiry.stride);
  RoundingComparison comparison = compare_rounding(inquiry.run, oracle, oracle_solver);
  for (const std::string& note : comparison.notes) findings.note(note);

  const Sensitivity sensitivity = sensitivity_of(oracle, oracle_solver, inquiry.stride);
  const Precise size = motion_size(oracle);
  std::vector<Gap>& apart = comparison.gaps;
  const std::size_t horizon =
      sensitivity.frames_below(max(size / 100 / comparison.bound.value, 100));
  if (sensitivity.chaotic && horizon < apart.size()) {
    findings.note(fmt::format(
        "the motion is chaotic or unstable: from t = {} s it could magnify rounding to "
        "1% of its size, so a comparison with any other arithmetic means nothing after that",
        apart[horizon].time.general(4)));
    findings.fact("motion", "rounding is comparable until", apart[horizon].time, "s");
    apart.resize(horizon);
  }

  // Each frame has a bound of its own. The first that breaks it is reported, or else the worst.
  const auto bound_at = [&](std::size_t frame) {
    Bound bound = comparison.bound.times(sensitivity.gain[frame], "m");
    bound.basis += fmt::format("; times {}, by which this motion magnifies a small change",
                               sensitivity.gain[frame].general(3));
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
  findings.at_most(claim, apart[reported], bound_at(reported));
  findings.cite(
      fmt::format("For rounding, the same scheme written independently, run by the solver {}.",
                  oracle_solver.name));
  plot_error(findings, "rounding", apart);
}

}  // namespace validation
