#pragma once

// The questions that scene_job.cpp asks of a user's scene, each in a file of its own.

#include "checks/convergence_study.hpp"
#include "verdicts/scene_job.hpp"

namespace validation {

/// What is known of the scene when the questions begin.
struct Inquiry {
  const Scene& scene;
  const Solver& solver;
  const VerdictOptions& options;
  std::int64_t stride;
  Run run;  ///< of that solver

  /// For any one comparison, by estimated_seconds().
  [[nodiscard]] double seconds() const { return options.thorough ? 150 : 15; }
};

/// How far a run is from the force law, frame by frame.
struct Discretisation {
  std::vector<Gap> errors;
  Precise motion_size;
  Precise noise;  ///< an error below this means nothing
  std::string method;
};

/// The check `discretisation`, which the tolerance bounds if there is one.
void report_discretisation(const Inquiry& inquiry, const Discretisation& found, Findings& findings);

/// All that is asked of an engine. Returns the exact solution, if there is one.
std::optional<Trajectory> judge_engine(const Inquiry& inquiry, Findings& findings);

void judge_rounding(const Inquiry& inquiry, Findings& findings);

/// Returns the convergence study, stopped where a comparison ceases to mean anything.
ConvergenceStudy judge_discretisation(const Inquiry& inquiry, Findings& findings);

/// Momentum, angular momentum and energy. The study is null for a solver with no substeps.
void judge_drift(const Inquiry& inquiry, const ConvergenceStudy* study, Findings& findings);

/// Whether the iterations are enough, and what rows do to the meaning of the other figures.
void judge_rows(const Inquiry& inquiry, const ConvergenceStudy& study, Findings& findings);

/// Softening, strain, volume, inverted tetrahedra and penetration, if there are deformables.
void judge_deformables(const Inquiry& inquiry, Findings& findings);

/// Spring joints, spring rows and hinges' spring drives.
void describe_springs(const Inquiry& inquiry, Findings& findings);

}  // namespace validation
