#pragma once

// A replay of any number of runs, each drawn over the same ghost, of which some may have stopped.

#include <memory>
#include <string>
#include <vector>

#include "analysis/frame_gap.hpp"
#include "replay/sketch.hpp"

namespace validation {

/// What a ghost may truthfully be called.
std::string ghost_name(bool is_exact, bool is_estimate);

struct ReplayedRun {
  reports::Replay::Run run;
  reports::Series errors;
  std::size_t place = 0;  ///< of that series in its plot

  void stop(std::string_view outcome, std::string_view cause);
};

class SideBySide {
 public:
  static constexpr std::size_t kMostRuns = 16;

  /// What the errors are measured against.
  struct Ghost {
    const Trajectory* motion = nullptr;
    double uncertainty = 0;  ///< m
    bool is_exact = true;    ///< or else from finer runs
    bool is_estimate = false;
  };

  /// The scene and the ghost's motion, if there is one, must outlive it.
  SideBySide(const Scene& scene, std::int64_t stride, Ghost ghost, std::size_t solvers);

  [[nodiscard]] ReplayedRun record(const Trajectory& run) const;
  /// Makes a run again that is known to blow up, for the frames that led there.
  [[nodiscard]] ReplayedRun record_blow_up(const Solver& solver, const Scene& scene) const;

  /// Null if nothing moves, or no run started.
  [[nodiscard]] std::shared_ptr<const reports::Replay> replay(std::vector<ReplayedRun> runs,
                                                              std::vector<std::string> notes) const;

 private:
  [[nodiscard]] ReplayedRun record_from(const std::function<void(const FrameUse&)>& play) const;

  Ghost ghost_;
  Sketch sketch_;
  FrameGap gap_;
  std::int64_t stride_;
  std::size_t step_;  // from one kept frame to the next, among those that a run records
};

}  // namespace validation
