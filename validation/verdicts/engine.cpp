#include <fmt/format.h>

#include <algorithm>

#include "analysis/hash.hpp"
#include "checks/refinement.hpp"
#include "checks/sensitivity.hpp"
#include "solvers/engines/npm.hpp"
#include "verdicts/questions.hpp"

namespace validation {
namespace {

// An error cannot be seen to shrink once the motion magnifies it, so convergence is judged before.
Trajectory before_chaos(Trajectory exact, std::int64_t stride, Findings& findings) {
  // These have too few digits to show it. Their runs then fail to settle, which is no failure.
  if (exact.scene->contact || !exact.scene->deformables.empty()) return exact;
  Sensitivity sensitivity;
  try {
    sensitivity = sensitivity_of({exact, kQuickExactSolver.arithmetic}, kQuickExactSolver, stride);
  } catch (const Unsupported&) {
    return exact;
  }
  if (!sensitivity.chaotic) return exact;
  exact.frames.resize(std::max<std::size_t>(sensitivity.frames_below(100), 2));
  Scene scene = *exact.scene;
  scene.solver.duration = exact.frames.back().index * scene.solver.dt;
  exact.scene = std::make_shared<const Scene>(std::move(scene));
  findings.answer(
      fmt::format("The motion is chaotic or unstable, so convergence is judged up to t = {} s.",
                  exact.frames.back().time.general(4)));
  return exact;
}

void judge_repeat(const Inquiry& inquiry, Findings& findings) {
  const Trajectory again = record(inquiry.solver, inquiry.scene, inquiry.stride);
  const auto same = [](const Frame& a, const Frame& b) {
    return Hash().add(a).text() == Hash().add(b).text();
  };
  const std::vector<Frame>& frames = inquiry.run.frames;
  const auto parting =
      std::mismatch(frames.begin(), frames.end(), again.frames.begin(), same).first;
  const bool repeats = parting == frames.end();
  const Claim claim{"repeatability", "A second run gives the same bits."};
  (inquiry.solver.is_deterministic
       ? findings.holds(claim, repeats, "the engine declares that it is deterministic")
       : findings.info(claim, repeats ? 0 : 1,
                       {.basis = "1 if any frame kept differs", .kind = Kind::behaviour}))
      .detail = repeats ? "its bits repeat" : "its bits do not repeat";
  if (repeats) return;
  findings.caveat(fmt::format(
      "The engine's bits do not repeat: a second run differs from t = {} s on, by up to {} m.",
      parting->time.general(4), largest(gaps(inquiry.run, again)).size.general(3)));
}

// A tolerance in metres says nothing of velocities, so they are then held to the default.
void judge_velocities(const Inquiry& inquiry, const Trajectory& exact, Findings& findings) {
  const bool is_given = inquiry.options.tolerance && inquiry.tolerance().of_motion_size;
  const Tolerance tolerance = is_given ? inquiry.tolerance() : default_tolerance();
  const TrueMotion truth = TrueMotion::of_exact(exact, tolerance, Quantity::velocity);
  const Deviation found = truth.deviation_of(inquiry.run);
  const Claim claim{"velocity", "Velocities and spins follow the force law's."};
  const Bound bound{found.allowed, "m/s",
                    "the engine against the exact solution; spins count at the radius of gyration"};
  (is_given ? findings.at_most(claim, found.error, bound)
            : findings.info(claim, found.error, bound))
      .detail = fmt::format("{} at t = {:.6g} s", found.subject, found.time);
  if (found.share > 1)
    findings.caveat(fmt::format("Its velocities are not within {}: {}.", in_words(tolerance),
                                in_words(truth, found, Quantity::velocity)));
}

void report_energy(const Run& run, const Trajectory& exact, Findings& findings) {
  const Mechanics& mechanics = run.mechanics();
  Precise drift;
  for (std::size_t i = 0; i < exact.frames.size(); ++i)
    drift = max(drift, abs(mechanics.energy(run.frames[i]) - mechanics.energy(exact.frames[i])));
  findings.info({"energy-drift", "Energy follows that of the force law."}, drift,
                {.unit = "J", .basis = "the engine against the exact solution"});
}

}  // namespace

void tell_preset(const Solver& solver, Findings& findings) {
  const auto preset = std::ranges::find(solver.values, "preset", &Setting::key);
  if (preset == solver.values.end() || preset->text() != "accurate") return;
  // An outside engine is chosen by its manifest's path, and not by its name.
  const bool goes_by_name = std::ranges::count(all_solvers(), solver.name, &Solver::name) > 0 ||
                            std::ranges::count(kNpmEngines, solver.name, &NpmEngine::name) > 0;
  findings.answer(fmt::format(
      "This is the preset 'accurate'; give --solver {}:preset=defaults for the engine as it ships.",
      goes_by_name ? solver.name : "ENGINE"));
}

std::optional<Trajectory> judge_engine(const Inquiry& inquiry, Findings& findings) {
  findings.note("settings: " + inquiry.solver.settings_in_use());
  judge_repeat(inquiry, findings);
  const Claim converges{"convergence", "The motion tends to the force law's as substeps grow."};
  Trajectory exact;
  try {
    exact = exact_for_engines(inquiry.scene, inquiry.stride);
  } catch (const Unsupported& reason) {
    // A tolerance that cannot be checked must not look as if it had held.
    if (inquiry.options.tolerance)
      findings.holds(converges, false, "--tolerance needs an exact solution").detail =
          reason.what();
    else
      findings.unsupported(converges, reason.what());
    findings.caveat(fmt::format("The error could not be measured, as {}.", reason.what()));
    return std::nullopt;
  }
  for (const std::string& warning : exact.warnings) findings.warn(warning);
  findings.cite("The exact solution of the force law.");
  const TrueMotion truth = TrueMotion::of_exact(exact, inquiry.tolerance());
  const Deviation found = truth.deviation_of(inquiry.run);
  Accuracy accuracy{.truth = truth,
                    .scheme = inquiry.run,
                    .deviation = found,
                    .method = "the engine against the exact solution, rounding included"};
  if (truth.uncertainty() > std::max(TrueMotion::kMostUncertainty, found.share / 3)) {
    accuracy.unknown = fmt::format(
        "The error could be measured for only the first {:.4g} s: after that the exact solution is "
        "itself too uncertain.",
        truth.measured_until(found));
  }
  report_accuracy(inquiry, accuracy, findings);
  judge_velocities(inquiry, exact, findings);
  judge_refinement(findings, converges, inquiry.solver,
                   before_chaos(exact, inquiry.stride, findings), inquiry.stride);
  advise_on_engine(inquiry, truth, found, findings);
  report_energy(inquiry.run, exact, findings);
  return exact;
}

}  // namespace validation
