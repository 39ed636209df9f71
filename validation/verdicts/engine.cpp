#include <fmt/format.h>

#include "checks/refinement.hpp"
#include "checks/sensitivity.hpp"
#include "verdicts/questions.hpp"

namespace validation {
namespace {

// Cuts the exact solution, and its scene, short where errors start to be magnified.
Trajectory before_chaos(Trajectory exact, std::int64_t stride, Findings& findings) {
  const Sensitivity sensitivity =
      sensitivity_of({exact, kQuickExactSolver.arithmetic}, kQuickExactSolver, stride);
  if (!sensitivity.chaotic) return exact;
  exact.frames.resize(std::max<std::size_t>(sensitivity.frames_below(100), 2));
  Scene scene = *exact.scene;
  scene.solver.duration = exact.frames.back().index * scene.solver.dt;
  exact.scene = std::make_shared<const Scene>(std::move(scene));
  findings.note(fmt::format("the motion is chaotic or unstable, so the comparison ends at t = {} s",
                            exact.frames.back().time.general(4)));
  return exact;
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

std::optional<Trajectory> judge_engine(const Inquiry& inquiry, Findings& findings) {
  findings.note("settings: " + inquiry.solver.settings);
  const Claim converges{"convergence", "The motion tends to the force law's as substeps grow."};
  Trajectory exact;
  try {
    exact = before_chaos(record(kQuickExactSolver, inquiry.scene, inquiry.stride), inquiry.stride,
                         findings);
  } catch (const Unsupported& reason) {
    // A tolerance that cannot be checked must not look as if it had held.
    if (inquiry.options.tolerance)
      findings.holds(converges, false, "--tolerance needs an exact solution").detail =
          reason.what();
    else
      findings.unsupported(converges, reason.what());
    return std::nullopt;
  }
  findings.cite("The exact solution of the force law.");
  const Precise size = motion_size(exact);
  findings.fact("motion", "size", size, "m");
  report_discretisation(inquiry,
                        {.errors = gaps(inquiry.run, exact),
                         .motion_size = size,
                         .noise = error_floor(inquiry.run, exact).value,
                         .method = "the engine against the exact solution, rounding included"},
                        findings);
  judge_refinement(findings, converges, inquiry.solver, exact, inquiry.stride);
  report_energy(inquiry.run, exact, findings);
  return exact;
}

}  // namespace validation
