// The cheapest method and settings that reach the tolerance.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/cost.hpp"
#include "analysis/rows.hpp"
#include "analysis/timing.hpp"
#include "checks/refinement.hpp"
#include "checks/substep_search.hpp"
#include "scene/check_scene.hpp"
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

// Every other method that takes the scene, with each number of stages, the highest orders first.
std::vector<Settings> other_schemes(const Scene& scene) {
  std::vector<Settings> others;
  std::set<std::string> seen{scheme_name(scene.solver)};
  const bool has_first_order = order_of(scene.solver) == 1 && !facts_of(scene.solver).converges;
  for (const Method method : std::vector(kAllMethods.rbegin(), kAllMethods.rend())) {
    if (!can_solve(method, scene)) continue;
    for (int stages = kMostStages; stages >= 1; --stages) {
      Settings other = scene.solver;
      other.method = method;
      other.stages = stages;
      if (!seen.insert(scheme_name(other)).second) continue;
      // The methods that sweep at order 1 differ only in how they take springs.
      const bool sweeps = order_of(method) == 1;
      if (sweeps && scene.springs.empty() && (has_first_order || method != Method::xpbd)) continue;
      others.push_back(std::move(other));
    }
  }
  return others;
}

}  // namespace

void advise(const Inquiry& inquiry, const ConvergenceStudy& study, const Deviation& found,
            Findings& findings) {
  const TrueMotion& truth = study.truth();
  const std::string tolerance = in_words(inquiry.tolerance());
  const Solver& solver = &inquiry.solver == &kReferenceSolver ? kDoubleSolver : inquiry.solver;
  const Settings& own = inquiry.scene.solver;
  // With the iterations that the study found necessary, unless the scene's own are enough.
  Scene scene = inquiry.scene;
  if (!truth.confirms(found)) {
    scene.solver.iterations = study.finest().scene->solver.iterations;
    scene.solver.velocity_iterations = study.finest().scene->solver.velocity_iterations;
  }
  const bool is_same = scene.solver == own;
  // What softens a mesh is of order 2, and is most of its error until the substeps are many.
  const int least_order = truth.is_exact() && !scene.deformables.empty() ? 2 : 1;
  const int order = study.order_shown().value_or(std::max(study.expected_order(), least_order));

  const bool can_confirm =
      study.unresolved().empty() && truth.uncertainty() <= TrueMotion::kMostUncertainty &&
      !has_velocity_based_drive(scene) && truth.motion().frames.size() == inquiry.run.frames.size();
  Found best =
      can_confirm ? SubstepSearch(truth, solver, inquiry.stride, inquiry.seconds() / 5)
                        .fewest(scene, {.order = order, .known = study.known_shares(scene, solver)},
                                is_same ? std::optional(found.share) : std::nullopt)
      : has_velocity_based_drive(scene) ? Found{HUGE_VAL}
                                        : extrapolated_need(study);
  // An error as large as the motion grows no further, and so says little of how far there is to go.
  if (!best.was_run && found.error > found.scale / 2)
    best.substeps = std::max(best.substeps, roughly(study.substeps_to_resolve()));
  add_substeps_needed(inquiry, best, study.method(), findings);

  const auto cost_of_one = [&](const Settings& scheme) {
    scene.solver = scheme;
    scene.solver.substeps = 1;
    return estimated_seconds(scene, solver);
  };
  Settings cheapest = scene.solver;
  for (const Settings& other : can_confirm ? other_schemes(scene) : std::vector<Settings>()) {
    SubstepSearch::Request request{.order = has_touched(inquiry.run) ? 1 : order_of(other),
                                   .precision = 0.1};
    if (best.was_run)
      request.most = 0.9 * best.substeps * cost_of_one(cheapest) / cost_of_one(other);
    scene.solver = other;
    const double seconds = inquiry.seconds() / (best.was_run ? 20 : 5);
    const Found enough =
        SubstepSearch(truth, solver, inquiry.stride, seconds).fewest(scene, request);
    if (!enough.was_run) continue;
    best = enough;
    cheapest = other;
  }

  const std::string iterations =
      is_same || facts_of(cheapest).converges
          ? ""
          : fmt::format(", {} iterations and {} velocity iterations", scene.solver.iterations,
                        scene.solver.velocity_iterations);
  if (best.was_run) {
    findings.answer(fmt::format(
        "The cheapest settings found that reach {} are method {} with {}{}, confirmed by a run.",
        tolerance, scheme_name(cheapest), substeps_in_words(best.substeps), iterations));
  } else if (std::isfinite(best.substeps)) {
    findings.answer(fmt::format(
        "To reach {}, method {} would take about {} or more{}. That is an estimate, and was not "
        "run.",
        tolerance, scheme_name(cheapest), substeps_in_words(roughly(best.substeps)), iterations));
  } else {
    findings.answer(fmt::format("No settings were found that reach {}.", tolerance));
  }
}

void advise_on_engine(const Inquiry& inquiry, const TrueMotion& truth, const Deviation& own,
                      Findings& findings) {
  if (truth.uncertainty() > TrueMotion::kMostUncertainty) return;
  const Scene& scene = inquiry.scene;
  // The estimate is for Hooke's own scheme. On springs an engine is some tens of times slower. A
  // mechanism is given a few times what its convergence study may take.
  const double seconds = scene.joints.empty() || !scene.deformables.empty()
                             ? inquiry.seconds() / 500
                             : 8 * estimated_seconds(scene, inquiry.solver) *
                                   finest_substeps(truth.motion()) / scene.solver.substeps;
  const Found found = SubstepSearch(truth, inquiry.solver, inquiry.stride, seconds)
                          .fewest(scene, {.precision = 0.2}, own.share);
  const std::string tolerance = in_words(inquiry.tolerance());
  const auto with_step = [&](double substeps) {
    return fmt::format("{} (a step of {:.3g} ms)", substeps_in_words(substeps),
                       1000 * scene.solver.dt.to_double() / substeps);
  };
  if (found.was_run) {
    findings.answer(fmt::format("Its positions are within {} at {}, confirmed by a run.", tolerance,
                                with_step(found.substeps)));
  } else if (found.is_converging) {
    findings.answer(
        fmt::format("To reach {}, it would take about {}. That is an estimate, and was not run.",
                    tolerance, with_step(roughly(found.substeps))));
  } else {
    findings.answer(fmt::format("No number of substeps that was tried reaches {}.", tolerance));
  }
}

}  // namespace validation
