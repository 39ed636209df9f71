#include <fmt/format.h>

#include "analysis/conservation.hpp"
#include "analysis/cost.hpp"
#include "scene/methods.hpp"
#include "verdicts/questions.hpp"

namespace validation {
namespace {

const Solver& quick_solver(const Inquiry& inquiry) {
  return &inquiry.solver == &kFixedSolver ? kFixedSolver : kDoubleSolver;
}

std::string_view what_iterates(const Scene& scene) {
  return !scene.contact ? "rows" : scene.has_constraints() ? "contacts and rows" : "contacts";
}

}  // namespace

std::optional<MoreIterations> judge_iterations(const Inquiry& inquiry,
                                               const ConvergenceStudy& study, Findings& findings) {
  constexpr int kTimes = 16;
  Scene scene = *study.own().scene;
  Settings& settings = scene.solver;
  if (facts_of(settings).converges || (!scene.has_constraints() && !scene.contact))
    return std::nullopt;
  const Claim claim{"iterations", fmt::format("The iterations are enough for the {} to converge.",
                                              what_iterates(scene))};
  for (int* count : {&settings.iterations, &settings.velocity_iterations})
    *count = static_cast<int>(std::min<std::int64_t>(std::int64_t{*count} * kTimes, INT32_MAX));
  std::string basis = fmt::format("against a run with {} times as many of both kinds", kTimes);
  const double share = inquiry.seconds() / estimated_seconds(scene, quick_solver(inquiry));
  const auto strides =
      static_cast<std::int64_t>(std::min(share, 1.0) * static_cast<double>(settings.frames())) /
          inquiry.stride +
      1;
  if (scene.contact && strides * inquiry.stride < settings.frames()) {
    settings.duration = strides * inquiry.stride * settings.dt;
    scene.expectations.clear();
    basis += fmt::format(", for the first {:.4g} s", settings.duration.to_double());
  }
  MoreIterations more;
  try {
    more.run = record(quick_solver(inquiry), scene, inquiry.stride);
  } catch (const SolverFailure&) {
    findings.unsupported(claim, "a run with more iterations overflows");
    return std::nullopt;
  }
  more.change = largest(gaps(study.own(), more.run));
  // The study's noise has the exact solution's uncertainty in it, which contacts can make large.
  const Precise noise =
      scene.contact ? study.own().position_rounding().value +
                          rounding_bound(more.run, quick_solver(inquiry).arithmetic).position
                    : study.noise() + inquiry.run.position_rounding().value;
  more.is_noise = more.change.size <= noise;
  findings.info(claim, more.change.size, {.unit = "m", .basis = basis}).detail =
      more.is_noise ? "no more than rounding" : more.change.where();
  return more;
}

// More substeps do not always make up for too few iterations: a bounce that is left unconverged
// loses the same share of its speed at any substep.
bool blame_iterations(const Inquiry& inquiry, const ConvergenceStudy& study,
                      const MoreIterations& more, Findings& findings) {
  const double share =
      study.truth().deviation_of(study.own(), more.run.frames.back().time.to_double()).share;
  if (more.is_noise || share <= 1 || !study.unresolved().empty()) return false;
  Scene scene = *more.run.scene;
  const Settings& needed = study.finest().scene->solver;
  double left = study.truth().deviation_of(more.run).share;
  if (needed.iterations > scene.solver.iterations) {
    scene.solver.substeps = std::min(scene.solver.substeps, needed.substeps);
    scene.solver.iterations = needed.iterations;
    scene.solver.velocity_iterations = needed.velocity_iterations;
    left = study.truth().deviation_of(record(quick_solver(inquiry), scene, inquiry.stride)).share;
  }
  if (left > share / 2) return false;
  findings.answer(
      fmt::format("The cause is that the {} have not converged: {} iterations remove most of the "
                  "error; raise iterations in [solver].",
                  what_iterates(scene), scene.solver.iterations));
  return true;
}

void judge_rows(const Inquiry& inquiry, const ConvergenceStudy& study, Findings& findings) {
  if (!inquiry.scene.has_constraints()) return;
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
}

}  // namespace validation
