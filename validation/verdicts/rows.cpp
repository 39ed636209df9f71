#include <fmt/format.h>

#include "analysis/rows.hpp"
#include "verdicts/questions.hpp"

namespace validation {
namespace {

// More substeps do not always make up for too few iterations: a bounce that is left unconverged
// loses the same share of its speed at any substep.
void judge_iterations(const Inquiry& inquiry, const ConvergenceStudy& study, Findings& findings) {
  constexpr int kTimes = 16;
  const Claim claim{"iterations", "The iterations are enough for the rows to converge."};
  Scene scene = *study.own().scene;
  for (int* count : {&scene.solver.iterations, &scene.solver.velocity_iterations})
    *count = static_cast<int>(std::min<std::int64_t>(std::int64_t{*count} * kTimes, INT32_MAX));
  const Solver& quick = &inquiry.solver == &kFixedSolver ? kFixedSolver : kDoubleSolver;
  Gap change;
  try {
    change = largest(gaps(study.own(), record(quick, scene, inquiry.stride)), study.frames());
  } catch (const SolverFailure&) {
    findings.unsupported(claim, "a run with more iterations overflows");
    return;
  }
  reports::Check& check = findings.info(
      claim, change.size,
      {.unit = "m",
       .basis = fmt::format("against a run with {} times as many of both kinds", kTimes)});

  const bool is_noise = change.size <= study.noise() + inquiry.run.position_rounding().value;
  check.detail = is_noise ? "no more than rounding" : change.where();
  if (is_noise || change.size <= motion_size(study.own(), study.frames()) / 100) return;
  findings.warn(
      fmt::format("the rows have not converged: {} iterations change the motion by {} m, over 1% "
                  "of its size; raise iterations in [solver]",
                  scene.solver.iterations, change.size.general(3)));
}

}  // namespace

void judge_rows(const Inquiry& inquiry, const ConvergenceStudy& study, Findings& findings) {
  if (inquiry.scene.rows.empty() && inquiry.scene.joints.empty()) return;
  judge_iterations(inquiry, study, findings);
  if (has_velocity_based_drive(inquiry.scene)) {
    findings.warn(
        "model velocity_based stiffens as substeps grow, by design, so the figures for "
        "discretisation and drift compare different springs");
  }
  if (study.own().frames[study.frames() - 1].events.count > 0) {
    findings.note(
        "a bounce, contact or break can be a substep out, so the error shrinks unevenly, and the "
        "order and the substeps needed are rough");
  }
}

}  // namespace validation
