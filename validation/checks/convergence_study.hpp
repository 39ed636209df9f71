#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checks/run.hpp"

namespace validation {

/// A scene run at more and more substeps, to tell its discretisation error.
class ConvergenceStudy {
 public:
  struct Plan {
    const Solver* solver = nullptr;  ///< one whose rounding is negligible
    std::int64_t stride = 1;
    int levels = 4;                    ///< the scene's substeps, doubled each time; at least 3
    const Solver* searcher = nullptr;  ///< for substeps_for(), which needs fewer digits
    double seconds = 0;                ///< that it may spend
  };

  ConvergenceStudy(Scene scene, const Plan& plan);

  /// At the scene's own substeps, and at the most.
  [[nodiscard]] const Run& own() const { return runs_.front(); }
  [[nodiscard]] const Run& finest() const { return runs_.back(); }
  /// The exact solution, or else the finest run.
  [[nodiscard]] const Trajectory& best() const { return exact_ ? *exact_ : runs_.back(); }
  /// What errors are measured against, in words.
  [[nodiscard]] std::string method() const;

  /// The method's order; but 1 if a break, or a kick between substeps, waits for the end of one.
  [[nodiscard]] int expected_order() const;

  /// Makes everything below look at the first frames only.
  void stop_after(std::size_t frames);
  [[nodiscard]] std::size_t frames() const { return frames_; }

  /// The error of own(), frame by frame.
  [[nodiscard]] std::vector<Gap> errors() const;
  /// Each level's largest error, coarsest first; with no exact solution, from its gap to the next,
  /// or to the finest if there are bounces, contacts or breaks.
  [[nodiscard]] std::vector<Level> levels() const;
  /// An error below this cannot be told from rounding and from the exact solution's own error.
  [[nodiscard]] Precise noise() const;

  struct Needed {
    Precise substeps;
    bool was_run = false;  ///< else extrapolated
  };

  /// The fewest substeps, to about 2%, whose error is at most `target`.
  [[nodiscard]] Needed substeps_for(const Precise& target) const;

 private:
  [[nodiscard]] int order_shown() const;
  /// The share of a run's error that its gap to one of `ratio` times the substeps shows.
  [[nodiscard]] Precise share_seen(const Precise& ratio) const;
  [[nodiscard]] Precise error_of(const Trajectory& run, const Trajectory* doubled) const;
  [[nodiscard]] Precise error_at(int substeps) const;

  Scene scene_;
  Plan plan_;
  std::vector<Run> runs_;
  std::optional<Trajectory> exact_;
  std::string why_no_exact_;
  std::size_t frames_ = 0;
  int order_ = 1;  ///< at which errors are extrapolated
};

}  // namespace validation
