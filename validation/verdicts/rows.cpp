#include <fmt/format.h>

#include "analysis/conservation.hpp"
#include "scene/methods.hpp"
#include "verdicts/questions.hpp"

namespace validation {
namespace {

// More substeps do not always make up for too few iterations: a bounce that is left unconverged
// loses the same share of its speed at any substep.
bool judge_iterations(const Inquiry& inquiry, const ConvergenceStudy& study, Findings& findings) {
  constexpr int kTimes = 16;
  const Claim claim{"iterations", "The iterations are enough for the rows to converge."};
  Scene scene = *study.own().scene;
  for (int* count : {&scene.solver.iterations, &scene.solver.velocity_iterations})
    *count = static_cast<int>(std::min<std::int64_t>(std::int64_t{*count} * kTimes, INT32_MAX));
  const Solver& quick = &inquiry.solver == &kFixedSolver ? kFixedSolver : kDoubleSolver;
  Trajectory converged;
  try {
    converged = record(quick, scene, inquiry.stride);
  } catch (const SolverFailure&) {
    findings.unsupported(claim, "a run with more iterations overflows");
    return false;
  }
  const Gap change = largest(gaps(study.own(), converged));
  reports::Check& check = findings.info(
      claim, change.size,
      {.unit = "m",
       .basis = fmt::format("against a run with {} times as many of both kinds", kTimes)});

  const bool is_noise = change.size <= study.noise() + inquiry.run.position_rounding().value;
  check.detail = is_noise ? "no more than rounding" : change.where();
  const double share = study.deviation().share;
  if (is_noise || share <= 1 || !study.unresolved().empty()) return false;
  const Settings& needed = study.finest().scene->solver;
  if (needed.iterations > scene.solver.iterations) {
    scene.solver.substeps = std::min(scene.solver.substeps, needed.substeps);
    scene.solver.iterations = needed.iterations;
    scene.solver.velocity_iterations = needed.velocity_iterations;
    converged = record(quick, scene, inquiry.stride);
  }
  if (study.truth().deviation_of(converged).share > share / 2) return false;
  findings.answer(
      fmt::format("The cause is that the rows have not converged: {} iterations remove most of the "
                  "error; raise iterations in [solver].",
                  scene.solver.iterations));
  return true;
}

}  // namespace

bool judge_rows(const Inquiry& inquiry, const ConvergenceStudy& study, Findings& findings) {
  if (!inquiry.scene.has_constraints()) return false;
  const bool is_cause =
      !facts_of(inquiry.scene.solver).converges && judge_iterations(inquiry, study, findings);
  findings.info(
      {"constraint-gap", "No hard row or joint is broken by more than this, in the whole run."},
      largest_constraint_gap(inquiry.run),
      {.unit = "m",
       .basis = "the worst of the frames kept, after the first",
       .kind = Kind::behaviour});
  if (study.own().frames.back().events.count > 0) {
    findings.note(
        "a bounce, contact or break can be a substep out, so the error shrinks unevenly, and the "
        "order and the substeps needed are rough");
  }
  return is_cause;
}

}  // namespace validation
