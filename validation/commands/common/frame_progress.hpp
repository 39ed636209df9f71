#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cmath>

#include "commands/common/progress_line.hpp"
#include "solvers/adapter.hpp"

namespace validation {

/// While it lives, a run that takes over a second shows its frame on a terminal.
class FrameProgress {
 public:
  FrameProgress() {
    if (isatty(STDERR_FILENO) == 0) return;
    frame_watcher = [this](const Scene& scene, std::int64_t frame, double seconds) {
      show(scene, frame, seconds);
    };
  }
  FrameProgress(const FrameProgress&) = delete;
  FrameProgress& operator=(const FrameProgress&) = delete;
  ~FrameProgress() { frame_watcher = nullptr; }

 private:
  void show(const Scene& scene, std::int64_t frame, double seconds) {
    if (seconds < 1) return;
    const std::int64_t last = scene.solver.frames();
    if (frame == last) return line_.erase();
    const long tenths = std::lround(10 * seconds);
    if (shown_at_.exchange(tenths) == tenths) return;
    line_(fmt::format("{}: frame {} of {}, after {:.0f} s", scene.name, frame, last, seconds));
  }

  ProgressLine line_;
  std::atomic<long> shown_at_ = 0;
};

}  // namespace validation
