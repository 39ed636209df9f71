#include <fmt/format.h>

#include "analysis/cost.hpp"
#include "checks/figures.hpp"
#include "checks/sensitivity.hpp"
#include "scene/methods.hpp"
#include "verdicts/questions.hpp"

namespace validation {
namespace {

ConvergenceStudy plan_study(const Inquiry& inquiry, Findings& findings,
                            ConvergenceStudy::Plan& plan) {
  Scene scene = inquiry.scene;
  const auto cost = [&](const Solver& solver, int levels) {
    return ((1 << levels) - 1) * estimated_seconds(scene, solver);
  };
  // Fifty digits if they are quick; else a solver whose rounding is far below any such error.
  const Solver& quick = &inquiry.solver == &kFixedSolver ? kFixedSolver : kDoubleSolver;
  plan = {.solver = cost(kReferenceSolver, 4) < inquiry.seconds() / 10 ? &kReferenceSolver : &quick,
          .stride = inquiry.stride,
          .seconds = inquiry.seconds() / 5};
  plan.searcher = &quick == &kFixedSolver ? &quick : plan.solver;
  if (cost(*plan.solver, plan.levels) > inquiry.seconds()) plan.levels = 3;

  const double share = 2 * inquiry.seconds() / cost(*plan.solver, plan.levels);
  const auto strides =
      static_cast<std::int64_t>(std::min(share, 1.0) * static_cast<double>(scene.solver.frames())) /
      plan.stride;
  const std::int64_t frames = std::max<std::int64_t>(strides, 1) * plan.stride;
  if (share < 1 && frames < scene.solver.frames() && !inquiry.options.tolerance) {
    scene.solver.duration = frames * scene.solver.dt;
    findings.warn(
        fmt::format("finer substeps would take minutes, so discretisation and drift cover the "
                    "first {} s only; --tolerance covers it all",
                    scene.solver.duration.to_precise().general(4)));
  }
  return {std::move(scene), plan};
}

// Long substeps can damp chaos away, so the finest run is asked too.
void stop_at_chaos(ConvergenceStudy& study, const ConvergenceStudy::Plan& plan,
                   Findings& findings) {
  const std::size_t all = study.frames();
  for (const Run* run : {&study.own(), &study.finest()}) {
    const Sensitivity sensitivity = sensitivity_of(*run, *plan.solver, plan.stride);
    if (sensitivity.chaotic)
      study.stop_after(std::max<std::size_t>(sensitivity.frames_below(100), 2));
  }
  if (study.frames() == all) return;
  const Precise time = study.own().frames[study.frames() - 1].time;
  findings.note(
      fmt::format("the motion is chaotic or unstable: after t = {} s it magnifies any change over "
                  "100 times, so a comparison with the force law means nothing, and discretisation "
                  "and drift end there",
                  time.general(4)));
  findings.fact("motion", "discretisation is comparable until", time, "s");
}

void report_order(const ConvergenceStudy& study, Findings& findings) {
  const int expected = study.expected_order();
  if (expected < order_of(study.own().scene->solver.method))
    findings.note(
        "a break, or a kick between substeps, waits for the end of a substep, which is an error of "
        "order 1 under any method");
  const Claim claim{
      "order",
      fmt::format("The error shrinks at order {} as substeps grow; the measure is the shortfall.",
                  expected)};
  // A high order can reach the noise before the study ends.
  std::vector<Level> levels = study.levels();
  while (expected > 1 && levels.size() > 2 && levels.back().error <= study.noise())
    levels.pop_back();
  const Level& fine = levels.back();
  if (fine.error <= study.noise()) {
    findings.unsupported(claim, "the error is too small to have an order");
    return;
  }
  const Precise order = observed_order(levels[levels.size() - 2], fine);
  reports::Check& check = findings.info(
      claim, order.is_finite() ? max(expected - order, 0) : expected, {.basis = study.method()});
  check.value = order.general(10);
  check.detail = fmt::format("order {} (expected {}), from errors of", order.fixed(2), expected);
  for (const Level& level : levels) {
    check.detail += fmt::format("{} {} m at {}", &level == levels.data() ? "" : ",",
                                level.error.general(3), (study.own().dt() / level.step).general(9));
  }
  check.detail += " substeps";
  if (!(order > 0.5))
    findings.warn(
        "the error does not yet shrink in step with the substep, so the figures for it are rough; "
        "try more substeps");
  findings.plot(convergence_plot("Convergence", levels, expected, "substep (s)", "error (m)"));
}

}  // namespace

void report_discretisation(const Inquiry& inquiry, const Discretisation& found,
                           Findings& findings) {
  const auto& [errors, size, noise, method] = found;
  const Gap worst = largest(errors);
  const Claim claim{"discretisation", "The substeps are short enough to follow the force law."};
  const std::optional<Tolerance>& tolerance = inquiry.options.tolerance;
  reports::Check* check = nullptr;
  if (tolerance) {
    const Precise allowed = tolerance->value * (tolerance->of_motion_size ? size : 1);
    check =
        &findings.at_most(claim, worst.size, {max(allowed, noise), "m", "--tolerance; " + method});
  } else {
    check = &findings.info(claim, worst.size, {.unit = "m", .basis = method});
  }
  if (worst.size > noise && size > noise) {
    const Precise percent = 100 * worst.size / size;
    const std::string share =
        (percent < 100 ? percent.general(3) : percent.fixed(0)) + "% of the motion's size";
    check->detail = share + "; " + worst.where();
    if (percent > 10) findings.warn("at these substeps the run is off by " + share);
  }
  plot_error(findings, "discretisation", errors);
}

ConvergenceStudy judge_discretisation(const Inquiry& inquiry, Findings& findings) {
  ConvergenceStudy::Plan plan;
  ConvergenceStudy study = plan_study(inquiry, findings, plan);
  stop_at_chaos(study, plan, findings);
  const Precise size = motion_size(study.best(), study.frames());
  findings.fact("motion", "size", size, "m");
  report_discretisation(inquiry, {study.errors(), size, study.noise(), study.method()}, findings);
  report_order(study, findings);

  const Claim claim{"substeps-needed",
                    "This many substeps keep the error within 1% of the motion's size."};
  const ConvergenceStudy::Needed needed = study.substeps_for(max(size / 100, study.noise()));
  if (needed.substeps.is_finite()) {
    findings.info(claim, needed.substeps, {.unit = "substeps", .basis = study.method()}).detail =
        fmt::format("for 1% of the motion's size, {}",
                    needed.was_run ? "confirmed by a run" : "or more: extrapolated, and not run");
  } else {
    findings.unsupported(claim, "runs with more substeps overflow");
  }
  return study;
}

}  // namespace validation
