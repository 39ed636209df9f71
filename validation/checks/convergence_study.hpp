#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/vibrations.hpp"
#include "checks/iteration_study.hpp"
#include "checks/run.hpp"
#include "checks/true_motion.hpp"

namespace validation {

/// A scene run at more and more substeps. That gives the order of its error and, where there is no
/// exact solution, an estimate of the true motion.
class ConvergenceStudy {
 public:
  struct Plan {
    const Solver* solver = nullptr;  ///< one whose rounding is negligible
    Scene scene;                     ///< that of the finer levels, which may end sooner
    std::int64_t stride = 1;
    int levels = 4;      ///< the scene's substeps, doubled each time; at least 3
    double seconds = 0;  ///< for further levels, while the estimate is not good enough
    Tolerance tolerance;
  };

  /// `own` is the scheme at the scene's own settings, and must outlive the study.
  ConvergenceStudy(const Run& own, Plan plan);

  [[nodiscard]] const Run& own() const { return *runs_.front().run; }
  /// Beside an exact solution it keeps only its first and last frames, and one with a contact.
  [[nodiscard]] const Run& finest() const { return *runs_.back().run; }
  [[nodiscard]] const TrueMotion& truth() const { return truth_.value(); }
  /// Of own().
  [[nodiscard]] const Deviation& deviation() const { return deviation_; }
  /// What errors are measured against, in words.
  [[nodiscard]] std::string method() const;

  /// Why the finest runs may all be wrong alike, as words to follow "even at N substeps"; empty if
  /// they resolve the motion.
  [[nodiscard]] const std::string& unresolved() const { return unresolved_; }
  /// The fewest substeps that keep every vibration alive.
  [[nodiscard]] double substeps_to_resolve() const { return substeps_to_resolve_; }

  /// The method's order; but 1 if something happens within a substep, as why_uneven() says.
  [[nodiscard]] int expected_order() const;
  /// In words; empty if nothing does.
  [[nodiscard]] std::string_view why_uneven() const;
  /// The order of the differences between the three finest runs, if they show a whole one.
  [[nodiscard]] std::optional<int> order_shown() const { return order_shown_; }

  /// The largest error of each planned level, coarsest first; with no exact solution, that of a
  /// finer level is from its gap to the next, or to the finest if there are bounces, contacts or
  /// breaks.
  [[nodiscard]] std::vector<Level> levels() const;
  /// The deviations that its levels had, by their substeps, of those that ran this scene with this
  /// solver beside an exact solution.
  [[nodiscard]] std::map<int, double> known_shares(const Scene& scene, const Solver& solver) const;
  /// An error below this cannot be told from rounding and from the exact solution's own error.
  [[nodiscard]] Precise noise() const;

 private:
  struct LevelRun {
    const Run* run = nullptr;         ///< null once a finer one is kept, if it has an `error`
    std::size_t frames = 0;           ///< that it had
    std::unique_ptr<const Run> made;  ///< null for own()
    std::optional<Precise> error;     ///< from the exact solution, if the frames were not kept
    std::optional<double> share;      ///< of its Deviation, if that could confirm it
    Settings settings = run->scene->solver;
  };

  [[nodiscard]] LevelRun run_level(const Scene& scene) const;
  void keep(LevelRun level);
  /// The finest is 0.
  [[nodiscard]] const Run& from_finest(std::size_t steps) const {
    return *runs_[runs_.size() - 1 - steps].run;
  }
  [[nodiscard]] Scene next_level() const;
  [[nodiscard]] bool is_uneven() const { return !why_uneven().empty(); }
  void add_coarse_levels();
  void add_fine_levels();
  void refine_estimate();
  void take(TrueMotion truth);
  void estimate();
  std::optional<Vibration> find_fastest_vibration(const Trajectory& run);
  [[nodiscard]] std::string why_unresolved();

  Plan plan_;
  std::vector<LevelRun> runs_;
  std::size_t first_level_ = 0;  // in runs_
  std::optional<TrueMotion> truth_;
  Deviation deviation_;
  std::string why_no_exact_;
  std::string unresolved_;
  double substeps_to_resolve_ = 1;
  IterationStudy iterations_;
  std::optional<int> order_shown_;
};

}  // namespace validation
