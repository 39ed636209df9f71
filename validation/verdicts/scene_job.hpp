#pragma once

#include <optional>

#include "checks/jobs.hpp"
#include "checks/true_motion.hpp"
#include "solvers/solver.hpp"

namespace validation {

struct VerdictOptions {
  static constexpr double kUsualSeconds = 15;

  std::optional<Tolerance> tolerance;
  double seconds = kUsualSeconds;  ///< for any one comparison, by estimated_seconds()
  /// A scene that the solver cannot run fails, is reported and no more, or counts as judged.
  enum class IfUnsupported { report, fail, allow } if_unsupported = IfUnsupported::report;
};

/// "Can I trust this run?", for a user's scene: the case `scene/NAME`. The job throws what the
/// solver throws on the scene as it is given, except that an engine's failure is a failed check.
Job scene_job(const Scene& scene, const Solver& solver, const VerdictOptions& options);

}  // namespace validation
