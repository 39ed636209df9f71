#include <fmt/format.h>

#include <algorithm>

#include "analysis/cost.hpp"
#include "analysis/rows.hpp"
#include "checks/figures.hpp"
#include "checks/sensitivity.hpp"
#include "scene/methods.hpp"
#include "verdicts/questions.hpp"

namespace validation {
namespace {

// Long substeps can damp chaos away, or make some, so the finest run that is quick is asked. An
// impact also sets two runs apart, and is no chaos.
std::optional<double> chaotic_from(const Inquiry& inquiry, const ConvergenceStudy& study) {
  const Run& finest = study.finest();
  if (finest.frames.back().events.count > 0) return std::nullopt;
  const Solver& solver = finest.arithmetic().floats() ? kDoubleSolver : kFixedSolver;
  const Run run = [&] {
    Scene scene = *finest.scene;
    const int least = 4 * inquiry.scene.solver.substeps;
    while (scene.solver.substeps > least &&
           estimated_seconds(scene, solver) > inquiry.seconds() / 50)
      scene.solver.substeps /= 2;
    return run_of(solver, scene, inquiry.stride);
  }();
  const Sensitivity sensitivity = sensitivity_of(run, solver, inquiry.stride);
  if (!sensitivity.chaotic) return std::nullopt;
  return run.frames[std::max<std::size_t>(sensitivity.frames_below(100), 1) - 1].time.to_double();
}

// Why the error could not be measured, as a sentence; empty if it could.
std::string why_unknown(const Inquiry& inquiry, const ConvergenceStudy& study) {
  const TrueMotion& truth = study.truth();
  const int finest = study.finest().scene->solver.substeps;
  if (has_velocity_based_drive(inquiry.scene)) {
    return "The error could not be measured: model velocity_based stiffens as substeps grow, by "
           "design, so there is no true motion to hold it to.";
  }
  if (!study.unresolved().empty()) {
    return fmt::format(
        "The error could not be measured: even at {} substeps {}, so the finer runs may all be "
        "wrong alike.",
        finest, study.unresolved());
  }
  const double duration = inquiry.run.frames.back().time.to_double();
  const double covered = truth.motion().frames.back().time.to_double();
  const double known = truth.measured_until(study.deviation());
  if (known == duration) return "";
  const std::string reason =
      known == covered ? "finer substeps would take minutes, which --tolerance allows"
      : truth.is_exact()
          ? "after that the exact solution is itself too uncertain"
          : fmt::format("after that, runs at up to {} substeps do not agree", finest);
  return fmt::format("The error could be measured for only the first {:.4g} s of {:.4g}: {}.",
                     known, duration, reason);
}

void report_order(const ConvergenceStudy& study, Findings& findings) {
  const int expected = study.expected_order();
  if (expected < order_of(study.own().scene->solver))
    findings.note(
        fmt::format("{}, which is an error of order 1 under any method", study.why_uneven()));
  const Claim claim{
      "order",
      fmt::format("The error shrinks at order {} as substeps grow; the measure is the shortfall.",
                  expected)};
  // A high order can reach the noise before the study ends.
  std::vector<Level> levels = study.levels();
  while (order_of(study.own().scene->solver) > 1 && levels.size() > 2 &&
         levels.back().error <= study.noise())
    levels.pop_back();
  if (levels.size() < 2)
    return findings.unsupported(claim, "too few runs could be made that halve no substep");
  if (levels.back().error <= study.noise()) {
    findings.unsupported(
        claim, "the finest run's error is within rounding, or the uncertainty of the true motion");
    return;
  }
  const Precise order = observed_order(levels[levels.size() - 2], levels.back());
  reports::Check& check = findings.info(
      claim, order.is_finite() ? max(expected - order, 0) : expected, {.basis = study.method()});
  check.value = order.general(10);
  check.detail = fmt::format("order {} (expected {}), from errors of", order.fixed(2), expected);
  for (const Level& level : levels) {
    check.detail += fmt::format("{} {} m at {}", &level == levels.data() ? "" : ",",
                                level.error.general(3), (study.own().dt() / level.step).general(9));
  }
  check.detail += " substeps";
  findings.plot(convergence_plot("Convergence", levels, expected, "substep (s)", "error (m)"));
}

}  // namespace

ConvergenceStudy study_of(const Inquiry& inquiry, const Oracle& oracle) {
  ConvergenceStudy::Plan plan{.scene = inquiry.scene,
                              .stride = inquiry.stride,
                              .seconds = inquiry.seconds() / 4,
                              .tolerance = inquiry.tolerance()};
  Settings& settings = plan.scene.solver;
  const auto cost = [&](const Solver& solver, int levels) {
    return ((1 << levels) - 1) * estimated_seconds(plan.scene, solver);
  };
  // A solver whose rounding is far below any such error.
  const bool is_fixed = &inquiry.solver == &kFixedSolver;
  const bool has_time = cost(kReferenceSolver, plan.levels) < inquiry.seconds() / 10;
  plan.solver = is_fixed ? &kFixedSolver : has_time ? &kReferenceSolver : &kDoubleSolver;
  if (plan.solver == &kReferenceSolver && inquiry.scene.has_constraints())
    plan.solver = &kDoubleSolver;  // which leaves time for more levels
  if (cost(*plan.solver, plan.levels) > inquiry.seconds()) plan.levels = 3;

  const double share = 2 * inquiry.seconds() / cost(*plan.solver, plan.levels);
  if (share < 1 && !inquiry.options.tolerance) {
    const auto strides =
        static_cast<std::int64_t>(share * static_cast<double>(settings.frames())) / plan.stride;
    settings.duration =
        std::min(std::max<std::int64_t>(strides, 1) * plan.stride, settings.frames()) * settings.dt;
  }
  return {is_fixed && &oracle.solver != &kReferenceSolver ? inquiry.run : oracle.run,
          std::move(plan)};
}

void tell_cause(const Inquiry& inquiry, const ConvergenceStudy& study, const Deviation& found,
                Findings& findings) {
  if (found.share <= 1) return;
  if (study.deviation().share < found.share / 2) {
    findings.answer(fmt::format("The cause is rounding, in the solver {}.", inquiry.solver.name));
    return;
  }
  if (!study.unresolved().empty() && inquiry.scene.has_constraints()) return;
  findings.answer("The cause is discretisation: the substeps are too long for this motion.");
  const auto is_undamped = [](const Deformable& body) { return body.stiffness_damping == 0; };
  if (facts_of(inquiry.scene.solver).converges && found.error > found.scale / 10 &&
      study.substeps_to_resolve() > 100 * inquiry.scene.solver.substeps &&
      std::ranges::any_of(inquiry.scene.deformables, is_undamped)) {
    findings.answer(
        "The true motion has a vibration far faster than the substeps, which this run damps away. "
        "If the material damps it too, give its stiffness_damping; for the settled shape alone, "
        "use "
        "hooke statics.");
  }
  if (found.error < found.scale / 10 || !inquiry.scene.deformables.empty()) return;
  if (const std::optional<double> time = chaotic_from(inquiry, study)) {
    findings.answer(
        fmt::format("The motion is chaotic or unstable: after t = {:.4g} s it magnifies any error "
                    "over 100 times.",
                    *time));
    findings.fact("motion", "discretisation is comparable until", *time, "s");
  }
}

Deviation judge_discretisation(const Inquiry& inquiry, const ConvergenceStudy& study,
                               Findings& findings) {
  const Accuracy accuracy{.truth = study.truth(),
                          .scheme = study.own(),
                          .deviation = study.deviation(),
                          .method = study.method(),
                          .unknown = why_unknown(inquiry, study),
                          .may_be_larger = !study.unresolved().empty()};
  Deviation found = report_accuracy(inquiry, accuracy, findings);
  if (study.truth().is_exact()) {
    for (const std::string& remark : study.truth().motion().warnings)
      findings.answer(fmt::format("In theory, {}.", remark));
  }
  report_order(study, findings);
  return found;
}

}  // namespace validation
