#pragma once

#include <optional>

#include "checks/jobs.hpp"
#include "solvers/solver.hpp"

namespace validation {

/// The discretisation error that a user will accept.
struct Tolerance {
  Number value;
  bool of_motion_size = false;  ///< else in metres
};

struct VerdictOptions {
  std::optional<Tolerance> tolerance;
  bool thorough = false;  ///< spend ten times as long before cutting a comparison short
};

/// "Can I trust this run?", for a user's scene: the case `scene/NAME`. The job throws what the
/// solver throws on the scene as it is given, except that an engine's failure is a failed check.
Job scene_job(const Scene& scene, const Solver& solver, const VerdictOptions& options);

}  // namespace validation
