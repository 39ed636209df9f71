// The cheapest method and settings that reach the tolerance.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/cost.hpp"
#include "analysis/rows.hpp"
#include "checks/substep_search.hpp"
#include "scene/methods.hpp"
#include "verdicts/questions.hpp"

namespace validation {
namespace {

using Found = SubstepSearch::Found;

std::string substeps_in_words(double substeps) {
  return substeps == 1 ? "1 substep" : fmt::format("{:.9g} substeps", substeps);
}

// To two digits, upwards.
double roughly(double count) {
  const double unit = std::pow(10.0, std::max(0.0, std::floor(std::log10(count)) - 1));
  return std::ceil(count / unit) * unit;
}

void add_substeps_needed(const Inquiry& inquiry, const Found& found, const std::string& basis,
                         Findings& findings) {
  const Claim claim{"substeps-needed", fmt::format("This many substeps keep every body within {}.",
                                                   in_words(inquiry.tolerance()))};
  if (!std::isfinite(found.substeps))
    return findings.unsupported(claim, "no run showed how the error shrinks");
  findings.info(claim, found.substeps, {.unit = "substeps", .basis = basis}).detail =
      found.was_run ? "confirmed by a run" : "or more: extrapolated, and not run";
}

// For a true motion that is too uncertain to confirm any run.
Found extrapolated_need(const ConvergenceStudy& study) {
  const double substeps = study.finest().scene->solver.substeps;
  double needed = study.unresolved().empty() ? 0 : study.substeps_to_resolve();
  // What is unresolved is then no vibration, and more substeps may not help.
  if (needed > 0 && 2 * needed <= substeps) return {HUGE_VAL};
  if (const std::optional<int> order = study.order_shown()) {
    const double share = study.truth().deviation_of(study.finest()).share;
    needed = std::max(needed, substeps * std::pow(share, 1.0 / *order));
  } else if (needed <= substeps) {
    return {HUGE_VAL};
  }
  return {roughly(needed)};
}

}  // namespace

void advise(const Inquiry& inquiry, const ConvergenceStudy& study, Findings& findings) {
  const TrueMotion& truth = study.truth();
  const std::string tolerance = in_words(inquiry.tolerance());
  const Solver& solver = &inquiry.solver == &kReferenceSolver ? kDoubleSolver : inquiry.solver;
  const Settings& own = inquiry.scene.solver;
  // With the iterations that the study found necessary, unless the scene's own are enough.
  const Deviation deviation = truth.deviation_of(inquiry.run);
  Scene scene = inquiry.scene;
  if (!truth.confirms(deviation)) {
    scene.solver.iterations = study.finest().scene->solver.iterations;
    scene.solver.velocity_iterations = study.finest().scene->solver.velocity_iterations;
  }
  const bool is_same = scene.solver == own;
  const int order = study.order_shown().value_or(study.expected_order());

  const bool can_confirm =
      study.unresolved().empty() && truth.uncertainty() <= TrueMotion::kMostUncertainty &&
      !has_velocity_based_drive(scene) && truth.motion().frames.size() == inquiry.run.frames.size();
  Found best = can_confirm ? SubstepSearch(truth, solver, inquiry.stride, inquiry.seconds() / 5)
                                 .fewest(scene, {.order = order},
                                         is_same ? std::optional(deviation.share) : std::nullopt)
               : has_velocity_based_drive(scene) ? Found{HUGE_VAL}
                                                 : extrapolated_need(study);
  add_substeps_needed(inquiry, best, study.method(), findings);

  const auto cost_of_one = [&](Method method) {
    return estimated_seconds(with_substeps(with_method(scene, method), 1), solver);
  };
  Method cheapest = own.method;
  for (auto other = kAllMethods.rbegin(); can_confirm && other != kAllMethods.rend(); ++other) {
    // The first-order methods differ only in how they take springs.
    const bool differs = !scene.springs.empty() || order_of(*other) != order_of(own.method);
    if (*other == own.method || !differs || first_use_beyond(scene, facts_of(*other).takes))
      continue;
    SubstepSearch::Request request{.order = order_of(*other), .precision = 0.1};
    if (best.was_run)
      request.most = 0.9 * best.substeps * cost_of_one(cheapest) / cost_of_one(*other);
    const Found found = SubstepSearch(truth, solver, inquiry.stride, inquiry.seconds() / 20)
                            .fewest(with_method(scene, *other), request);
    if (!found.was_run) continue;
    best = found;
    cheapest = *other;
  }

  const std::string iterations =
      is_same ? ""
              : fmt::format(", {} iterations and {} velocity iterations", scene.solver.iterations,
                            scene.solver.velocity_iterations);
  if (best.was_run) {
    findings.answer(fmt::format(
        "The cheapest settings found that reach {} are method {} with {}{}, confirmed by a run.",
        tolerance, facts_of(cheapest).name, substeps_in_words(best.substeps), iterations));
  } else if (std::isfinite(best.substeps)) {
    findings.answer(fmt::format(
        "To reach {}, method {} would take about {} or more{}. That is an estimate, and was not "
        "run.",
        tolerance, facts_of(cheapest).name, substeps_in_words(roughly(best.substeps)), iterations));
  } else {
    findings.answer(fmt::format("No settings were found that reach {}.", tolerance));
  }
}

void advise_on_engine(const Inquiry& inquiry, const TrueMotion& truth, Findings& findings) {
  if (truth.uncertainty() > TrueMotion::kMostUncertainty) return;
  // An engine is some tens of times slower than the estimate, which is for Hooke's own scheme.
  const Found found =
      SubstepSearch(truth, inquiry.solver, inquiry.stride, inquiry.seconds() / 500)
          .fewest(inquiry.scene, {.precision = 0.2}, truth.deviation_of(inquiry.run).share);
  if (found.was_run) {
    findings.answer(fmt::format("Its positions are within {} at {}, confirmed by a run.",
                                in_words(inquiry.tolerance()), substeps_in_words(found.substeps)));
  } else {
    findings.answer(fmt::format("No number of substeps that was tried reaches {}.",
                                in_words(inquiry.tolerance())));
  }
}

}  // namespace validation
