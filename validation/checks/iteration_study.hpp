#pragma once

// An impulse that the iterations leave unconverged gives the same wrong rebound at any substep, so
// finer substeps alone do not tend to the true motion.

#include "checks/true_motion.hpp"

namespace validation {

struct IterationStudy {
  int iterations = 0;
  int velocity_iterations = 0;
  bool converges = true;          ///< else the counts are the scene's own
  std::vector<double> residuals;  ///< what more iterations would change in each of the BodyMotions
};

/// The fewest iterations, from the scene's own up by fours, that are within a tenth of the
/// tolerance of convergence. Only a scene with [contact], or whose hard constraints share bodies
/// and meet impulses, needs runs, and these stop at `seconds`, by estimated_seconds().
IterationStudy study_iterations(const Scene& scene, const Solver& solver, std::int64_t stride,
                                const Tolerance& tolerance, double seconds);

}  // namespace validation
