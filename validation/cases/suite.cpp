#include "cases/suite.hpp"

#include "cases/families.hpp"
#include "cases/sources.hpp"

namespace validation {
namespace {

struct Part {
  const char* family;
  Family (*cases)();
};

// A large family is spread over several files.
constexpr Part kParts[] = {
    {"oscillation", single_spring_cases},
    {"oscillation", swinging_cases},
    {"oscillation", stiff_spring_cases},
    {"critical-damping", critical_damping_cases},
    {"substeps", substep_cases},
    {"deformable", deformable_cases},
    {"continuum", uniform_strain_cases},
    {"continuum", elastic_bar_cases},
    {"continuum", hertz_cases},
    {"continuum", hard_mesh_cases},
    {"contact", collider_cases},
    {"contact", surface_contact_cases},
    {"invariants", invariant_cases},
    {"arithmetic", arithmetic_cases},
    {"published", published_cases},
    {"clamps", clamp_law_cases},
    {"clamps", clamp_mode_cases},
    {"clamps", clamp_damper_cases},
    {"clamps", clamp_stability_cases},
    {"clamps", clamp_sample_cases},
    {"rows", hard_row_cases},
    {"rows", one_sided_row_cases},
    {"rows", spring_row_cases},
    {"rows", linked_row_cases},
    {"rows", hinge_cases},
    {"rows", own_row_cases},
    {"spring-models", spring_model_cases},
    {"spring-models", spring_coefficient_cases},
    {"sdirk2", sdirk2_cases},
    {"sdirk2", sdirk2_stiff_cases},
    {"rk4", rk4_cases},
    {"rk4", rk4_limit_cases},
    {"any-solver", any_solver_cases},
};

void run_case(const SuiteCase& entry, Study& study) {
  const Claim completes{"completes", "The case runs to its end."};
  study.cite(source_for(study.description().id));
  try {
    entry.run(study);
  } catch (const Unsupported& reason) {
    study.unsupported({"rest", "The rest of the case."}, reason.what());
  } catch (const std::exception& error) {
    study.holds(completes, false, "every scene of the suite is within range").detail = error.what();
  }
  study.finish();
}

}  // namespace

std::vector<Job> suite_jobs(const Solver& solver, bool thorough) {
  std::vector<Job> jobs;
  for (const Part& part : kParts) {
    for (const SuiteCase& entry : part.cases()) {
      if (entry.thorough_only && !thorough) continue;
      const std::string id = std::string(part.family) + "/" + entry.name;
      jobs.push_back({id, entry.claim, [=, &solver](reports::Results& results) {
                        Study study(id, entry.claim, solver, thorough);
                        run_case(entry, study);
                        study.move_into(results);
                      }});
    }
  }
  return jobs;
}

}  // namespace validation
