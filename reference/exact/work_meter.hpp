#pragma once

#include <cstdint>
#include <string>

#include "exact/solution.hpp"

namespace reference {

/// Counts work against a budget. It never looks at a clock, so a refusal is reproducible.
class WorkMeter {
 public:
  explicit WorkMeter(const Accuracy& accuracy)
      : budget_(accuracy.work_budget), frames_(accuracy.frames) {}

  /// If the number of frames is known, the budget is handed out evenly, with a tenth in advance.
  void begin_frame(std::int64_t frame) {
    frame_ = frame;
    allowed_ = budget_;
    if (frame < frames_) {
      allowed_ = budget_ / 10 + (budget_ - budget_ / 10) / frames_ * frame;
    }
  }

  void charge(std::int64_t units) {
    spent_ += units;
    if (spent_ <= allowed_) return;
    throw NoExactSolution(NoExactSolution::Reason::over_budget,
                          "it is too stiff, too large or too long to integrate: in frame " +
                              std::to_string(frame_) + " it outran the work budget of " +
                              std::to_string(budget_));
  }

  /// Work that keeps to a ration of its own.
  void record(std::int64_t units) { rationed_ += units; }

  [[nodiscard]] std::int64_t budget() const { return budget_; }
  [[nodiscard]] std::int64_t frames() const { return frames_; }
  [[nodiscard]] std::int64_t frame() const { return frame_; }
  [[nodiscard]] std::int64_t spent() const { return spent_ + rationed_; }

 private:
  std::int64_t budget_;
  std::int64_t frames_;
  std::int64_t frame_ = 0;
  std::int64_t allowed_ = 0;
  std::int64_t spent_ = 0;
  std::int64_t rationed_ = 0;
};

}  // namespace reference
