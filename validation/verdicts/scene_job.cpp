#include "verdicts/scene_job.hpp"

#include <fmt/format.h>

#include "analysis/hash.hpp"
#include "analysis/rows.hpp"
#include "analysis/springs.hpp"
#include "analysis/warnings.hpp"
#include "checks/figures.hpp"
#include "checks/frame_hashes.hpp"
#include "checks/run.hpp"
#include "formats/toml/write_scene.hpp"
#include "verdicts/questions.hpp"
#include "wording.hpp"

namespace validation {
namespace {

void describe(const Inquiry& inquiry, Findings& findings) {
  const Scene& scene = inquiry.scene;
  const std::string text = to_toml(scene);
  findings.description().scene = shown_in_report(text);
  findings.description().scene_hash = Hash().add(text).text();
  findings.description().state_hash = Hash().add(inquiry.run.frames.back()).text();
  findings.description().frame_hashes = frame_hashes_of(inquiry.run);
  for (const std::string& note : scene.notes) findings.note(note);
  if (inquiry.stride > 1)
    findings.note(fmt::format("to save memory, one frame in {} is compared", inquiry.stride));
  for (const std::string& warning : scene.warnings) findings.warn(warning);
  for (const std::string& warning : inquiry.run.warnings) findings.warn(warning);
  if (!inquiry.solver.follows_scheme) return;
  // Those of deformables come later, from the run itself.
  for (const std::string& warning : stability_warnings(scene)) findings.warn(warning);
  for (const std::string& warning : row_warnings(scene)) findings.warn(warning);
}

void judge_expectations(const Inquiry& inquiry, Findings& findings) {
  std::size_t number = 0;
  for (const Expectation& expected : inquiry.scene.expectations) {
    const std::string what = fmt::format("{} at t = {} s", expected.column, expected.time.text());
    reports::Check& check = findings.near(
        {fmt::format("expect-{}", ++number), fmt::format("{} is {}.", what, expected.value.text())},
        inquiry.run.at(expected.column, expected.time), expected.value,
        {expected.within, inquiry.run.columns().find(expected.column).unit,
         expected.source.message("within", "the scene's own"), Kind::behaviour});
    check.detail = what + " is " + check.detail;
  }
}

void add_figures(const Inquiry& inquiry, const ConvergenceStudy* study, const Trajectory* exact,
                 Findings& findings) {
  CaseFigures figures;
  figures.add(inquiry.run, inquiry.solver);
  figures.move_into(findings.description());
  const std::string name(inquiry.solver.name);
  if (study == nullptr) return plot_motion(findings, inquiry.run, name, exact, "theory");
  findings.cite("For discretisation, " + study->method() + ".");
  plot_motion(findings, inquiry.run, name, &study->best(),
              &study->best() == &study->finest() ? "finest substeps" : "theory");
}

void judge(const Inquiry& inquiry, Findings& findings) {
  describe(inquiry, findings);
  std::optional<ConvergenceStudy> study;
  std::optional<Trajectory> exact;
  if (inquiry.solver.follows_scheme) {
    judge_rounding(inquiry, findings);
    study = judge_discretisation(inquiry, findings);
    judge_rows(inquiry, *study, findings);
  } else if (inquiry.solver.is_engine) {
    exact = judge_engine(inquiry, findings);
  } else {
    const Samples uncertainty =
        inquiry.run.each([](const Frame& frame) { return Precise(frame.uncertainty.position); });
    findings.info({"uncertainty", "The solution is this close to the force law's."},
                  highest(uncertainty), {.unit = "m", .basis = "the solver's own estimate"});
  }
  if (!inquiry.solver.is_engine) judge_drift(inquiry, study ? &*study : nullptr, findings);
  judge_deformables(inquiry, findings);
  describe_springs(inquiry, findings);
  judge_expectations(inquiry, findings);
  add_figures(inquiry, study ? &*study : nullptr, exact ? &*exact : nullptr, findings);
}

// A run that fails has no report to carry the warnings that explain it.
SolverFailure with_likely_causes(const SolverFailure& failure, const Scene& scene) {
  std::string message = failure.what();
  for (const std::string& warning : scheme_warnings(scene)) message += "\n  warning: " + warning;
  return SolverFailure{message};
}

}  // namespace

Job scene_job(const Scene& scene, const Solver& solver, const VerdictOptions& options) {
  const std::string id = "scene/" + scene.name;
  const Settings& settings = scene.solver;
  const std::string scheme = solver.is_engine
                                 ? solver.name + "'s own method"
                                 : fmt::format("method {}", method_name(settings.method));
  const std::string claim = fmt::format(
      "{} s by {}, in {} of {}.", (settings.frames() * settings.dt).to_precise().general(6), scheme,
      reports::counted(settings.frames(), "frame"), reports::counted(settings.substeps, "substep"));
  return {id, claim, [=, &solver](reports::Results& results) {
            Findings findings(id, claim);
            const std::int64_t stride = affordable_stride(scene);
            const Claim runs{"run", "The solver can run the scene."};
            try {
              judge({scene, solver, options, stride, run_of(solver, scene, stride)}, findings);
            } catch (const Unsupported& reason) {
              findings.unsupported(runs, reason.what());
            } catch (const SolverFailure& failure) {
              if (!solver.is_engine) throw with_likely_causes(failure, scene);
              findings.holds(runs, false, "an engine that stops has failed").detail =
                  failure.what();
            }
            findings.move_into(results);
          }};
}

}  // namespace validation
