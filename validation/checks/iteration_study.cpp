#include "checks/iteration_study.hpp"

#include <algorithm>
#include <utility>

#include "analysis/conservation.hpp"
#include "analysis/cost.hpp"
#include "checks/refinement.hpp"
#include "numbers/limits.hpp"

namespace validation {
namespace {

constexpr int kGrowth = 4;
constexpr int kMostSubsteps = 8;  // how fast hard rows converge does not depend on the substep
constexpr double kNearEnough = 0.1;

// A limit can be hit, and a motor can start at another speed than its body.
bool can_strike(const Drive& drive) {
  return drive.model == RowModel::hard &&
         (drive.min_force || drive.max_force || !drive.target || drive.target_velocity != 0);
}

bool needs_study(const Scene& scene) {
  const bool is_coupled = !scene.joints.empty() || scene.rows.size() > 1 ||
                          (!scene.rows.empty() && scene.solver.velocity_iterations == 0);
  const auto row_strikes = [](const Row& row) { return can_strike(row.drive); };
  const auto joint_strikes = [](const Joint& joint) {
    return joint.min || joint.max || (joint.drive && can_strike(*joint.drive));
  };
  return is_coupled && (std::any_of(scene.rows.begin(), scene.rows.end(), row_strikes) ||
                        std::any_of(scene.joints.begin(), scene.joints.end(), joint_strikes) ||
                        !scene.kicks.empty() || !starts_within_constraints(scene));
}

// Held to its gaps from the run before, which say how near to rest a body is known to be.
TrueMotion as_true_motion(const Run& last, const Run& before, const Solver& solver,
                          const Tolerance& tolerance, double noise) {
  const BodyMotions bodies(*last.scene);
  TrueMotion::Uncertainties unknown;
  for (std::size_t i = 0; i < last.frames.size(); ++i)
    unknown.push_back(bodies.gaps(last.frames[i], before.frames[i], Quantity::pose));
  return {{.motion = static_cast<const Trajectory&>(last),
           .uncertainties = std::move(unknown),
           .noise = noise,
           .solve = [&](const Scene& scene) { return record(solver, scene); }},
          tolerance};
}

}  // namespace

IterationStudy study_iterations(const Scene& scene, const Solver& solver, std::int64_t stride,
                                const Tolerance& tolerance, double seconds) {
  const BodyMotions bodies(scene);
  IterationStudy own{scene.solver.iterations, scene.solver.velocity_iterations, true,
                     std::vector<double>(bodies.all().size())};
  if (!needs_study(scene)) return own;

  Scene trial = with_substeps(scene, std::min(scene.solver.substeps, kMostSubsteps));
  Settings& settings = trial.solver;
  std::vector<Run> runs{run_of(solver, trial, stride)};
  Precise last_change;
  // While the iterations are far too few, each step changes more than the one before.
  while (std::max(settings.iterations, settings.velocity_iterations) <=
         limits::kRepeats / kGrowth) {
    settings.iterations *= kGrowth;
    settings.velocity_iterations = std::max(settings.velocity_iterations, 1) * kGrowth;
    seconds -= estimated_seconds(trial, solver);
    if (seconds < 0 && runs.size() > 2) break;
    runs.push_back(run_of(solver, trial, stride));
    const Run& before = runs[runs.size() - 2];
    const Precise change = largest(gaps(runs.back(), before)).size;
    const Precise noise = likely_rounding(runs.back()).value;
    if (change > noise && change > std::exchange(last_change, change) / 2) continue;

    const TrueMotion converged =
        as_true_motion(runs.back(), before, solver, tolerance, noise.to_double());
    const auto enough = std::find_if(runs.begin(), runs.end() - 1, [&](const Run& run) {
      return converged.deviation_of(run).share <= kNearEnough;
    });
    if (enough == runs.end() - 1 && change > noise) continue;
    std::vector<double> residuals = own.residuals;
    for (std::size_t i = 0; i < enough->frames.size(); ++i) {
      const std::vector<double> left =
          bodies.gaps(enough->frames[i], runs.back().frames[i], Quantity::pose);
      for (std::size_t k = 0; k < left.size(); ++k) residuals[k] = std::max(residuals[k], left[k]);
    }
    return {enough->scene->solver.iterations, enough->scene->solver.velocity_iterations, true,
            residuals};
  }
  own.converges = false;
  return own;
}

}  // namespace validation
