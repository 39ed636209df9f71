#include "cases/suite.hpp"

#include <algorithm>
#include <iterator>

#include "cases/families.hpp"

namespace validation {
namespace {

/// A promise that is kept across many cases.
struct Kept {
  Promise promise;
  std::string glob;  ///< of the checks that keep it, after the family's name; empty for them all
};

struct FamilyEntry {
  std::string name;
  std::vector<Family (*)()> files;
  std::vector<Kept> keeps;
};

std::vector<FamilyEntry> families() {
  return {
      {"oscillation",
       {single_spring_cases, swinging_cases, stiff_spring_cases},
       {{promise::kFirstOrder, "*-order"}, {promise::kBackwardEuler, "*/scheme*"}}},
      {"critical-damping", {critical_damping_cases}, {{promise::kCriticalDamping}}},
      {"substeps", {substep_cases}, {{promise::kFirstOrder, "*-order"}}},
      {"deformable", {deformable_cases}, {{promise::kFirstOrder, "*-order"}}},
      {"continuum", {uniform_strain_cases, elastic_bar_cases, hertz_cases, hard_mesh_cases}},
      {"statics", {statics_cases}},
      {"contact", {collider_cases, surface_contact_cases}},
      {"invariants", {invariant_cases}},
      {"arithmetic", {arithmetic_cases}},
      {"published", {published_cases}},
      {"clamps",
       {clamp_law_cases, clamp_mode_cases, clamp_damper_cases, clamp_stability_cases,
        clamp_sample_cases},
       {{promise::kFirstOrder, "*-order"}}},
      {"rows",
       {hard_row_cases, one_sided_row_cases, spring_row_cases, linked_row_cases, hinge_cases,
        whole_turn_cases, own_row_cases}},
      {"spring-models", {spring_model_cases, spring_coefficient_cases}, {{promise::kSpringModels}}},
      {"sdirk2", {sdirk2_cases, sdirk2_stiff_cases}, {{promise::kHigherOrder, "*-order"}}},
      {"rk4", {rk4_cases, rk4_limit_cases}, {{promise::kHigherOrder, "*-order"}}},
      {"radau",
       {radau_cases, radau_method_cases, radau_row_cases, radau_stiff_cases},
       {{promise::kRadauOrder, "*-order"}}},
      {"joints", {joint_kind_cases, joint_drive_cases}},
      {"forced", {forced_cases}, {{promise::kForced}}},
      {"mechanisms", {benchmark_cases, lasting_motion_cases}},
      {"materials", {real_material_cases, soft_motion_cases}},
      {"rigid-contact", {rigid_contact_cases, stack_cases, contact_invariant_cases}},
      {"soft-contact", {soft_impact_cases, soft_rest_cases, soft_pair_cases}},
      {"any-solver", {any_solver_cases}, {{promise::kAnySolver}}},
  };
}

Family cases_in(const FamilyEntry& family) {
  Family all;
  for (const auto file : family.files) std::ranges::move(file(), std::back_inserter(all));
  return all;
}

void run_case(const SuiteCase& entry, Study& study) {
  const Claim completes{"completes", "The case runs to its end."};
  study.cite(std::string(entry.source.sentence));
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
  for (const FamilyEntry& family : families()) {
    for (const SuiteCase& entry : cases_in(family)) {
      if (entry.thorough_only && !thorough) continue;
      const std::string id = family.name + "/" + entry.name;
      jobs.push_back({id, entry.claim, [=, &solver](reports::Results& results) {
                        Study study(id, entry.claim, solver, thorough);
                        run_case(entry, study);
                        study.move_into(results);
                      }});
    }
  }
  return jobs;
}

std::vector<reports::Promise> promises_held_by(std::span<const reports::Check> checks) {
  std::vector<reports::Promise> all;
  const auto keep = [&](const Promise& kept, std::string glob) {
    auto found = std::ranges::find(all, kept.text, &reports::Promise::text);
    if (found == all.end())
      found =
          all.insert(found, {std::string(kept.text), "docs/reference/" + std::string(kept.page)});
    found->globs.push_back(std::move(glob));
  };
  keep(promise::kRoundingBound, "*/rounding");  // every Study ends with this check
  for (const FamilyEntry& family : families()) {
    for (const Kept& kept : family.keeps)
      keep(kept.promise, kept.glob.empty() ? family.name : family.name + "/" + kept.glob);
    for (const SuiteCase& entry : cases_in(family)) {
      const std::string id = family.name + "/" + entry.name;
      const auto is_of_it = [&](const reports::Check& check) {
        return check.id.starts_with(id + "/");
      };
      if (entry.thorough_only && std::ranges::none_of(checks, is_of_it)) continue;
      for (const Promise& kept : entry.keeps) keep(kept, id);
    }
  }
  // A user's scene is no case of the suite, but is judged as the family `scene`.
  for (const Kept& kept : {Kept{promise::kSceneError, "*/discretisation"},
                           {promise::kSceneError, "*/order"},
                           {promise::kSceneError, "*/substeps-needed"},
                           {promise::kSceneDrift, "*-drift"},
                           {promise::kAddedDamping, "*/added-damping"},
                           {promise::kExpectations, "*/expect-*"}})
    keep(kept.promise, "scene/" + kept.glob);

  for (reports::Promise& entry : all) {
    const Filter filter{entry.globs};
    for (const reports::Check& check : checks) {
      if (filter.selects(check.id)) entry.checks.push_back(check.id);
    }
  }
  return all;
}

}  // namespace validation
