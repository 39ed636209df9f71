#include "verdicts/scene_job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/cost.hpp"
#include "analysis/hash.hpp"
#include "analysis/rows.hpp"
#include "analysis/springs.hpp"
#include "analysis/start.hpp"
#include "analysis/warnings.hpp"
#include "checks/figures.hpp"
#include "checks/frame_hashes.hpp"
#include "checks/run.hpp"
#include "formats/toml/write_scene.hpp"
#include "scene/methods.hpp"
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
  for (const std::string& note : start_notes(scene)) findings.note(note);
  if (const std::optional<std::string> note = halving_note(inquiry.run.frames.back()))
    findings.note(*note);
  // Those of deformables come later, from the run itself.
  for (const std::string& warning : stability_warnings(scene)) findings.warn(warning);
  for (const std::string& warning : row_warnings(scene)) findings.warn(warning);
}

void judge_expectations(const Inquiry& inquiry, Findings& findings) {
  std::size_t number = 0;
  for (const Expectation& expected : inquiry.scene.expectations) {
    const std::string what = fmt::format("{} at t = {} s", expected.column, expected.time.text());
    const Claim claim{fmt::format("expect-{}", ++number),
                      fmt::format("{} is {}.", what, expected.value.text())};
    if (!inquiry.run.columns().find(expected.column).is_known_to(inquiry.solver)) {
      const std::string reason =
          fmt::format("{} does not report {}", inquiry.solver.name, expected.column);
      findings.unsupported(claim, reason);
      findings.caveat(fmt::format("An expectation was not judged: {}.", reason));
      continue;
    }
    reports::Check& check =
        findings.near(claim, inquiry.run.at(expected.column, expected.time), expected.value,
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
  if (!findings.description().replay) add_replay_without_truth(inquiry, findings);
  const std::string name(inquiry.solver.name);
  if (study == nullptr) return plot_motion(findings, inquiry.run, name, exact, "theory");
  findings.cite("For discretisation, " + study->method() + ".");
  const TrueMotion& truth = study->truth();
  plot_motion(findings, inquiry.run, name, &truth.motion(),
              truth.is_exact() ? "theory" : "estimate from finer runs");
}

// A run that is made for it goes in `made`.
Oracle oracle_of(const Inquiry& inquiry, std::optional<Run>& made) {
  if (&inquiry.solver == &kReferenceSolver) return {inquiry.solver, inquiry.run};
  const Solver& solver = oracle_for(inquiry.scene, inquiry.solver, inquiry.seconds());
  try {
    made = run_of(solver, inquiry.scene, inquiry.stride);
    made->scene = inquiry.run.scene;
    std::optional<RoundingComparison> comparison = comparison_if_alike(inquiry, {solver, *made});
    if (!comparison) return {solver, *made};
    made.reset();
    return {solver, inquiry.run, "", std::move(comparison)};
  } catch (const NoConvergence& failure) {
    return {solver, inquiry.run, failure.what()};
  }
}

void judge(const Inquiry& inquiry, Findings& findings) {
  describe(inquiry, findings);
  std::optional<Run> oracle_run;
  std::optional<ConvergenceStudy> study;
  std::optional<Trajectory> exact;
  Deviation found;
  judge_pass_throughs(inquiry, findings);
  if (inquiry.scene.contact) warn_of_contacts(inquiry, findings);
  if (inquiry.solver.follows_scheme) {
    const Oracle oracle = oracle_of(inquiry, oracle_run);
    study = study_of(inquiry, oracle);
    judge_rounding(inquiry, oracle, study->truth().largest_size(), findings);
    if (&study->own() == &inquiry.run) oracle_run.reset();
    found = judge_discretisation(inquiry, *study, findings);
    const std::optional<MoreIterations> more = judge_iterations(inquiry, *study, findings);
    if (!more || !blame_iterations(inquiry, *study, *more, findings))
      tell_cause(inquiry, *study, found, findings);
    judge_rows(inquiry, *study, findings);
    if (inquiry.scene.contact) judge_contact_laws(inquiry, more, findings);
  } else if (inquiry.solver.is_engine) {
    exact = judge_engine(inquiry, findings);
  } else {
    const Samples uncertainty =
        inquiry.run.each([](const Frame& frame) { return Precise(frame.uncertainty.position); });
    findings.info({"uncertainty", "The solution is this close to the force law's."},
                  highest(uncertainty), {.unit = "m", .basis = "the solver's own estimate"});
  }
  if (!inquiry.solver.is_engine) judge_drift(inquiry, study ? &*study : nullptr, findings);
  if (study) advise(inquiry, *study, found, findings);
  judge_deformables(inquiry, findings);
  describe_springs(inquiry, findings);
  judge_expectations(inquiry, findings);
  tell_preset(inquiry.solver, findings);
  add_figures(inquiry, study ? &*study : nullptr, exact ? &*exact : nullptr, findings);
}

void report_unsupported(const Claim& runs, const std::string& reason, const VerdictOptions& options,
                        Findings& findings) {
  findings.caveat(fmt::format("Nothing was judged: {}.", reason));
  switch (options.if_unsupported) {
    case VerdictOptions::IfUnsupported::fail:
      findings
          .holds(runs, false,
                 "under --tolerance or --baseline, every scene must run unless --allow-unsupported "
                 "is given")
          .detail = reason;
      break;
    case VerdictOptions::IfUnsupported::allow:
      findings.info({"skipped", "The scene was skipped."}, 1,
                    {.basis = "--allow-unsupported", .kind = Kind::behaviour});
      [[fallthrough]];
    case VerdictOptions::IfUnsupported::report:
      findings.unsupported(runs, reason);
      break;
  }
}

// A failed check is the first thing to say, since the error may be small all the same.
void tell_failures(reports::Results& results) {
  reports::Case& entry = results.cases.back();
  std::vector<std::string> names;
  for (const reports::Check& check : results.checks) {
    const std::string name = check.id.substr(check.id.rfind('/') + 1);
    if (check.status == reports::Status::fail && reports::case_of(check) == entry.id &&
        name != "discretisation")
      names.push_back(name);
  }
  if (names.empty()) return;
  entry.caveats.insert(entry.caveats.begin(),
                       fmt::format("It fails the {} {}; see below.",
                                   names.size() == 1 ? "check" : "checks", fmt::join(names, ", ")));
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
  const std::string scheme = solver.is_engine ? solver.name + "'s own method"
                                              : fmt::format("method {}", scheme_name(settings));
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
              report_unsupported(runs, reason.what(), options, findings);
            } catch (const SolverFailure& failure) {
              if (!solver.is_engine) throw with_likely_causes(failure, scene);
              findings.holds(runs, false, "an engine that stops has failed").detail =
                  failure.what();
              tell_preset(solver, findings);
              // A program that crashed or hung is not started again.
              if (dynamic_cast<const ProgramFailure*>(&failure) == nullptr &&
                  !findings.description().replay)
                add_replay_of_blow_up(scene, solver, stride, failure.what(), findings);
            }
            findings.move_into(results);
            tell_failures(results);
          }};
}

}  // namespace validation
