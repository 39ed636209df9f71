#include "checks/refinement.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/body_motions.hpp"
#include "analysis/springs.hpp"
#include "analysis/timing.hpp"
#include "wording.hpp"

namespace validation {
namespace {

constexpr int kRatio = 4;
constexpr int kLeastLevels = 3;
constexpr double kLeastOrder = 0.5;

// Substeps times bodies and springs, in one run. Counts, unlike a clock, decide alike everywhere.
constexpr double kUsualWork = 4e5;
constexpr double kMostWork = 16 * kUsualWork;

double work_of(const Scene& scene, int substeps) {
  return static_cast<double>(scene.solver.frames()) * substeps *
         static_cast<double>(std::max<std::size_t>(scene.bodies.size() + scene.springs.size(), 3) -
                             1);
}

Precise rate_of(const SpringFigures& spring, const Number& damping) {
  return max(spring.omega, damping / spring.effective_mass);
}

// A first-order scheme loses about ε = ω h (1 + ω T/2) of a swing that lasts a time T. Its error
// goes as 1 − exp(−ε), which shows its order only once ε is small.
bool resolves(const Trajectory& exact, int substeps) {
  const Scene& scene = *exact.scene;
  const Precise h = scene.solver.dt / substeps;
  const Precise duration = exact.frames.back().time;
  const auto is_short = [&](const Precise& rate, const Precise& omega, const Precise& lasts) {
    return rate * h * (1 + omega * lasts / 2) <= 0.25;
  };
  for (const Spring& spring : scene.springs) {
    const std::optional<SpringFigures> figures = figures_of(scene, spring);
    if (!figures) continue;
    const Precise lasts = min(duration, 2 * figures->effective_mass / spring.damping.to_precise());
    if (!is_short(rate_of(*figures, spring.damping), figures->omega, lasts)) return false;
  }
  for (const Frame& frame : exact.frames) {
    for (const BodyState& body : frame.bodies) {
      const Precise spin = norm(body.angular_velocity);
      if (!is_short(spin, spin, duration)) return false;
    }
  }
  return true;
}

// A kick or a break waits for the end of a substep. That error is at most of order h, but it does
// not shrink smoothly: the same instant can end a long substep and a short one.
Bound timing_allowance(const Run& run, const Trajectory& exact) {
  const Scene& scene = *run.scene;
  const auto mobility = [&](std::size_t body, const Vector& anchor) {
    return mobility_of(scene.bodies[body], anchor);
  };
  Precise moved;
  for (const Kick& kick : scene.kicks) moved += delay_distance(scene, kick);
  for (std::size_t i = 0; i < scene.springs.size(); ++i) {
    const Spring& spring = scene.springs[i];
    if (!spring.break_force || !exact.frames.back().springs[i].broken) continue;
    Precise force = *spring.break_force;
    for (const Frame& frame : exact.frames) force = max(force, abs(frame.springs[i].force));
    moved +=
        force * run.h() * exact.frames.back().time *
        max(mobility(spring.body_a, spring.anchor_a), mobility(spring.body_b, spring.anchor_b));
  }
  return {moved, "m", "what kicks and breaks do by waiting for the end of a substep"};
}

// Steady motion rounds the same way in substep after substep, which is no random walk. Hooke's own
// scheme shows what that costs, run in the same precision and in a finer one.
Bound steady_rounding(const Scene& scene, const Arithmetic& arithmetic, std::int64_t stride) {
  constexpr int kMargin = 4;  // for a scheme that rounds more often, or holds its state otherwise
  if (!arithmetic.floats() || arithmetic.relative < kDoubleSolver.arithmetic.relative) return {};
  const bool is_single = arithmetic.relative > kDoubleSolver.arithmetic.relative;
  const Solver& same = is_single ? kFloatSolver : kDoubleSolver;
  const Solver& finer = is_single ? kDoubleSolver : kFixedSolver;
  try {
    return {kMargin * largest(gaps(record(same, scene, stride), record(finer, scene, stride))).size,
            "m", fmt::format("{} times the rounding of Hooke's scheme in {}", kMargin, same.name)};
  } catch (const std::runtime_error&) {
    return {};  // out of that solver's range
  }
}

// Spins count at the turning radius. A frame is left out if a kick is still waiting at its end.
Precise velocity_error(const Run& run, const Trajectory& exact) {
  const Settings& solver = run.scene->solver;
  const BodyMotions bodies(*run.scene);
  double error = 0;
  for (std::size_t i = 0; i < exact.frames.size(); ++i) {
    const Frame& frame = run.frames[i];
    const auto waits = [&](const Kick& kick) {
      return kick.time < frame.index * solver.dt && kick.substep(solver) >= run.substeps_to(frame);
    };
    if (std::any_of(run.scene->kicks.begin(), run.scene->kicks.end(), waits)) continue;
    for (const double gap : bodies.gaps(frame, exact.frames[i], Quantity::velocity))
      error = std::max(error, gap);
  }
  return error;
}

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
    timing = timing_allowance(run, exact);
    velocity_errors.push_back(velocity_error(run, exact));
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
        level >= kLeastLevels && work_of(scene, kRatio * found.substeps) >
                                     (resolves(exact, found.substeps) ? kUsualWork : kMostWork);
    try {
      const Scene refined = with_substeps(scene, found.substeps);
      found.add(run_of(solver, refined, stride), exact);
      if (found.order() < kLeastOrder) {
        const Bound steady = steady_rounding(refined, solver.arithmetic, stride);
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
  reports::Check& check = findings.at_most(
      claim, max(1 - order, 0),
      {.value = 1 - kLeastOrder,
       .basis = "the shortfall from order 1: a consistent scheme has none, and one that tends to a "
                "wrong answer has order 0; the bound is halfway"});
  check.value = order.general(10);
  check.detail =
      fmt::format("order {} (expected 1 or more), from {}", order.fixed(2), found.story());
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

void plot_levels(Findings& findings, const Claim& claim, const std::vector<Level>& levels) {
  if (levels.size() < 2) return;
  Samples steps;
  Samples errors;
  for (const Level& level : levels) {
    steps.push_back(level.step);
    errors.push_back(level.error);
  }
  findings.plot({claim.sentence,
                 "substep (s)",
                 "error (m)",
                 true,
                 true,
                 {series("measured", steps, errors)}});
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
      rate = max(rate, rate_of(*figures, spring.damping));
  }
  return rate;
}

void judge_refinement(Findings& findings, const Claim& claim, const Solver& solver,
                      const Trajectory& exact, std::int64_t stride) {
  const Refinement found = refine(solver, exact, stride);
  plot_levels(findings, claim, found.levels);
  const bool resolved = resolves(exact, found.substeps);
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
