#include <fmt/format.h>

#include <algorithm>

#include "analysis/clamps.hpp"
#include "analysis/rows.hpp"
#include "scene/methods.hpp"
#include "solvers/adapter.hpp"
#include "verdicts/questions.hpp"

namespace validation {
namespace {

void describe_clamps(const Inquiry& inquiry, const Spring& spring, const std::string& name,
                     Findings& findings) {
  const bool softens = inquiry.solver.follows_scheme && softens_clamps(inquiry.scene.solver);
  for (const ClampFigures& clamp : clamp_figures(inquiry.scene, spring)) {
    const std::string subject = clamp.key + " of " + name;
    findings.fact(subject, "frequency", clamp.omega / (2 * Precise::pi()), "Hz");
    if (softens)
      findings.fact(subject, "share of its stiffness kept", 1 / (1 + clamp.softening), "");
  }
}

std::string basis_of_added_damping(const SpringFigures& worst, const Settings& solver) {
  if (worst.added_damping_ratio == 0) return "symplectic Euler adds none to a spring on its own";
  return fmt::format("the method's stability function, for each spring on its own: about {}",
                     facts_of(solver).added_damping);
}

}  // namespace

void describe_springs(const Inquiry& inquiry, Findings& findings) {
  const Scene& scene = inquiry.scene;
  std::optional<SpringFigures> worst;
  std::string worst_name;
  const auto describe = [&](const std::string& name, const SpringFigures& figures, bool angular) {
    findings.fact(name, angular ? "effective moment" : "effective mass", figures.effective_mass,
                  angular ? "kg·m²" : "kg");
    findings.fact(name, "frequency", figures.omega / (2 * Precise::pi()), "Hz");
    if (figures.omega == 0) return;
    findings.fact(name, "damping ratio", figures.damping_ratio, "");
    if (!inquiry.solver.follows_scheme) return;
    findings.fact(name, "added by the integrator", figures.added_damping_ratio, "");
    if (worst && abs(figures.added_damping_ratio) <= abs(worst->added_damping_ratio)) return;
    worst = figures;
    worst_name = name;
  };
  for (std::size_t i = 0; i < scene.springs.size(); ++i) {
    const std::string name = label("spring", scene.springs[i].name, i);
    if (const std::optional<SpringFigures> figures = figures_of(scene, scene.springs[i])) {
      describe(name, *figures, false);
    } else {
      findings.warn(scene.springs[i].source.message("", name + " can move neither of its bodies"));
    }
  }
  for (std::size_t i = 0; i < scene.springs.size(); ++i)
    describe_clamps(inquiry, scene.springs[i], label("spring", scene.springs[i].name, i), findings);
  for (const DriveFigures& drive : drive_figures(scene))
    describe(drive.name, drive.figures, drive.angular);
  if (!worst) return;

  reports::Check& check = findings.info(
      {"added-damping", "The integrator adds little to any spring's damping ratio."},
      abs(worst->added_damping_ratio), {.basis = basis_of_added_damping(*worst, scene.solver)});
  if (worst->added_damping_ratio == 0) return;
  if (worst->added_damping_ratio < 0) {
    check.detail = fmt::format("it is negative: the integrator alone makes {} grow", worst_name);
    return;
  }
  check.detail = fmt::format("the integrator alone leaves {} {}% of its amplitude a period",
                             worst_name, (100 * worst->kept_each_period).fixed(1));
}

}  // namespace validation
