#include "checks/refinement.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/refinement_parts.hpp"
#include "checks/settling.hpp"
#include "solvers/exact.hpp"
#include "wording.hpp"

namespace validation {
namespace {

using refinement::kLeastOrder;
using refinement::kRatio;

struct Refinement {
  std::vector<Level> levels;  ///< those since the last that blew up
  Bound floor;                ///< of the finest run, as are the next two
  Bound timing;
  int substeps = 0;
  std::string history;
  Samples velocity_errors;  ///< of each level
  /// The velocity that goes with an error of position: it comes and goes at the fastest rate in the
  /// scene, and one substep's part of it may be divided by the substep.
  Precise rate;

  [[nodiscard]] bool is_at_floor() const {
    return error() <= floor.value && velocity_errors.back() <= rate * floor.value;
  }

  [[nodiscard]] const Precise& error() const { return levels.back().error; }
  [[nodiscard]] Precise order() const {
    return levels.size() < 2 ? Precise::nan()
                             : observed_order(levels[levels.size() - 2], levels.back());
  }

  [[nodiscard]] bool is_converging() const { return order() >= kLeastOrder; }

  /// The most that the last error could be at the least order.
  [[nodiscard]] Bound error_due() const {
    return {.value = levels.at(levels.size() - 2).error / pow(kRatio, kLeastOrder),
            .basis = "what order ½ leaves of the error before"};
  }

  void add(const Run& run, const Trajectory& exact) {
    levels.push_back({run.h(), largest(gaps(run, exact)).size});
    floor = error_floor(run, exact);
    timing = refinement::timing_allowance(run, exact);
    velocity_errors.emplace_back(std::ranges::max(refinement::velocity_gaps(run, exact)));
    rate = max(fastest_spring_rate(*run.scene), 1 / run.dt()) +
           1 / (run.h() * sqrt(run.substeps_to(run.frames.back())));
    tell(error().general(3) + " m");
  }

  [[nodiscard]] std::string story() const {
    return history + (substeps == 1 ? " substep" : " substeps");
  }

  void tell(const std::string& outcome) {
    history += fmt::format("{}{} at {}", history.empty() ? "" : ", ", outcome, substeps);
  }
};

Refinement refine(const Solver& solver, const Trajectory& exact, std::int64_t stride) {
  const Scene& scene = *exact.scene;
  Refinement found{.substeps = scene.solver.substeps};
  for (int level = 1;; ++level, found.substeps *= kRatio) {
    const bool is_last =
        level >= refinement::kLeastLevels && refinement::is_last_affordable(exact, found.substeps);
    try {
      const Scene refined = with_substeps(scene, found.substeps);
      found.add(run_of(solver, refined, stride), exact);
      if (found.order() < kLeastOrder) {
        const Bound steady = refinement::steady_rounding(refined, solver.arithmetic, stride);
        if (steady.value > 0) found.floor = found.floor + steady;
      }
      if (is_last || found.is_at_floor()) return found;
    } catch (const ProgramFailure&) {
      throw;
    } catch (const SolverFailure&) {
      if (is_last) throw;
      found.levels.clear();
      found.velocity_errors.clear();
      found.tell("a blow-up");
    }
  }
}

void report_arrival(Findings& findings, const Claim& claim, const Refinement& found,
                    const Bound& floor, const Precise& size) {
  if (size > floor.value / 100 && found.error() > size / 100) {
    findings.unsupported(claim, fmt::format("the error of {} m is over 1% of the motion, but it "
                                            "could all be {}",
                                            found.error().general(3), floor.basis));
    return;
  }
  findings.at_most(claim, found.error(), floor).detail = found.story();
}

void report_order(Findings& findings, const Claim& claim, const Refinement& found, bool resolved) {
  const Precise order = found.order();
  if (!found.is_converging() && !(resolved && order.is_finite())) {
    findings.unsupported(
        claim, fmt::format("the motion is too fast for an order to show: {}", found.story()));
    return;
  }
  refinement::check_order(findings, claim, order, found.story());
}

void report_velocities(Findings& findings, const Claim& claim, const Refinement& found,
                       bool resolved) {
  const Samples& errors = found.velocity_errors;
  Bound bound = (found.floor + found.timing).times(found.rate, "m/s");
  bound.basis = "the velocity that goes with " + bound.basis;
  bound.kind =
      errors.back() <= found.rate * found.floor.value ? Kind::rounding : Kind::discretisation;
  if (errors.size() > 1) {
    bound = bound + Bound{.value = errors[errors.size() - 2] / pow(kRatio, kLeastOrder),
                          .basis = "what order ½ leaves of the error before"};
  }
  if (!(errors.back() <= bound.value) && !resolved) {
    findings.unsupported(claim, "the motion is too fast for an order to show");
    return;
  }
  findings.at_most(claim, errors.back(), bound).detail =
      fmt::format("at {} substeps", found.substeps);
}

}  // namespace

Bound likely_rounding(const Run& run) {
  const std::int64_t substeps = run.substeps_to(run.frames.back());
  return {run.position_rounding().value / sqrt(substeps), "m",
          fmt::format("rounding: that of {}, adding up as a random walk",
                      reports::counted(substeps, "substep")),
          Kind::rounding};
}

Bound error_floor(const Run& run, const Trajectory& exact) {
  double uncertainty = 0;
  for (const Frame& frame : exact.frames)
    uncertainty = std::max(uncertainty, frame.uncertainty.position);
  // From the true motion, so that a run cannot widen its bound by going far or fast.
  return likely_rounding(Run({run.scene, exact.frames}, run.arithmetic())) +
         Bound{.value = uncertainty, .basis = "the exact solution's own uncertainty"};
}

Precise fastest_spring_rate(const Scene& scene) {
  Precise rate;
  for (const Spring& spring : scene.springs) {
    if (const auto figures = figures_of(scene, spring))
      rate = max(rate, refinement::rate_of(*figures, spring.damping));
  }
  return rate;
}

Trajectory exact_for_engines(const Scene& scene, std::int64_t stride) {
  const bool is_dear = scene.contact || !scene.deformables.empty();
  return record_exact(scene, stride, is_dear ? digits_for(scene, 1e-3) : Digits::twelve);
}

int finest_substeps(const Trajectory& exact) {
  int substeps = exact.scene->solver.substeps;
  for (int level = 1;
       level < refinement::kLeastLevels || !refinement::is_last_affordable(exact, substeps);
       ++level)
    substeps *= kRatio;
  return substeps;
}

void judge_refinement(Findings& findings, const Claim& claim, const Solver& solver,
                      const Trajectory& exact, std::int64_t stride) {
  if (needs_settling(solver, *exact.scene))
    return judge_settling(findings, claim, solver, exact, stride);
  const Refinement found = refine(solver, exact, stride);
  refinement::plot_levels(findings, claim, found.levels);
  const bool resolved = refinement::resolves(exact, found.substeps);
  report_velocities(
      findings, {claim.name + "-velocity", "Its velocities and spins tend to the exact ones too."},
      found, resolved);
  const Claim error_claim{claim.name + "-error", claim.sentence};
  const bool may_be_timing = found.timing.value > 0 && found.order() < kLeastOrder;
  const Bound floor = may_be_timing ? found.timing + found.floor + found.error_due() : found.floor;
  if (found.error() <= floor.value) {
    report_arrival(findings, error_claim, found, floor, motion_size(exact));
    return;
  }
  report_order(findings, {claim.name + "-order", claim.sentence}, found, resolved);
  findings.info(error_claim, found.error(),
                {.unit = "m",
                 .basis = fmt::format("what is left at {} substeps; its order is what is checked",
                                      found.substeps)});
}

}  // namespace validation
