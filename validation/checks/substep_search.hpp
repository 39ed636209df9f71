#pragma once

#include <map>
#include <optional>

#include "checks/true_motion.hpp"

namespace validation {

/// Runs a scene at other substeps, to find the fewest that the true motion confirms.
class SubstepSearch {
 public:
  /// It stops once its runs would take more than `seconds` in all, by estimated_seconds().
  SubstepSearch(const TrueMotion& truth, const Solver& solver, std::int64_t stride, double seconds)
      : truth_(truth), solver_(solver), stride_(stride), seconds_left_(seconds) {}

  struct Request {
    int order = 1;            ///< at which the error is expected to shrink
    double precision = 0.02;  ///< of the count
    double most = 5e6;
    std::map<int, double> known;  ///< the deviations of runs that were made already, by substeps
  };

  struct Found {
    double substeps = 0;   ///< infinite if no run gave an error to extrapolate from
    bool was_run = false;  ///< else extrapolated
    /// Whether the last two runs showed at least half the expected order.
    bool is_converging = false;
  };

  /// Starts from the scene's own substeps, whose deviation may be known.
  Found fewest(const Scene& scene, const Request& request, std::optional<double> own_share = {});

 private:
  [[nodiscard]] bool can_afford(const Scene& scene, double substeps);
  /// Infinite as soon as it is over `most`.
  [[nodiscard]] double share_at(const Scene& scene, int substeps, double most = HUGE_VAL) const;

  const TrueMotion& truth_;
  const Solver& solver_;
  std::int64_t stride_;
  double seconds_left_;
};

}  // namespace validation
