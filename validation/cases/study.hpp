#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/hash.hpp"
#include "checks/figures.hpp"
#include "checks/findings.hpp"
#include "checks/rounding_comparison.hpp"
#include "checks/run.hpp"

namespace validation {

/// A claim that something tends to its theoretical value, at the order of the scene's method.
struct Convergence {
  Claim claim;  ///< gives the checks `NAME-order`, and `NAME-error` at the finest level
  Scene scene;
  std::vector<int> substeps;  ///< rising
  /// A run's distance from theory. Leave it empty for the largest gap to the `exact` solver.
  std::function<Precise(const Run&)> error;
  std::string unit = "m";
  /// The fastest rate, in rad/s, that shows in the error. It sets how near the order must be: at
  /// order p the error is C hᵖ (1 + ε), with ε of size ω h + (ω h)ᵖ ω T/2 over a time T.
  Precise omega;
  /// For an error that does not build up with time, such as a frequency's: then ε is of size ω h.
  bool builds_up = true;
  /// How well theory, or the way of measuring, gives the answer. `exact` is held to this.
  Precise floor = 1e-9;
  /// How many levels, from the coarsest, go through run_both(). The rest are run in `double` alone.
  std::size_t oracle_levels = SIZE_MAX;
};

/// One case of the suite at work: it runs scenes in the solver under test and at 50 digits, and
/// gathers the findings. All the runs together give the case's `rounding` check.
class Study : public Findings {
 public:
  static constexpr double kSecondsForOneOracle = 1.5;

  Study(std::string case_id, std::string claim, const Solver& solver, bool thorough);

  [[nodiscard]] const Solver& solver() const { return solver_; }
  /// Whether `--thorough` asked for the finer levels.
  [[nodiscard]] bool thorough() const { return thorough_; }

  /// A scene in the solver under test and in its oracle: `reference`, or `double` where that would
  /// take seconds, which is noted.
  struct Pair {
    Run subject;
    Run oracle;
  };

  /// Keeps every `stride`-th frame and the last. @throws Unsupported for a solver with no substeps,
  /// which ends the case: so put converges() first. A case with many runs can allow the oracle
  /// fewer `seconds` at 50 digits.
  Pair run_both(const Scene& scene, std::int64_t stride = 1, double seconds = kSecondsForOneOracle);
  Run run(const Scene& scene, std::int64_t stride = 1) { return run_both(scene, stride).subject; }

  /// The solver under test alone, for motion that magnifies errors too much for a rounding check.
  Run run_alone(const Scene& scene, std::int64_t stride = 1);

  /// The solver under test at the scene's substeps, be it an engine with a scheme of its own.
  Run run_any_scheme(const Scene& scene, std::int64_t stride = 1);

  /// Measures discretisation on the oracle, so that it stands apart from rounding. An engine is
  /// held to tends_to_exact() instead, and gives no levels.
  std::vector<Level> converges(const Convergence& convergence);

  /// The whole motion tends to the exact solution, at any positive order: see judge_refinement().
  void tends_to_exact(const Claim& claim, const Scene& scene);

  /// A column stays within the bound of theory in every frame. Plots both.
  void follows(const Claim& claim, const Run& run, std::string_view column,
               const std::function<Precise(const Frame&)>& theory, const Bound& bound);

  /// @throws Unsupported, with this reason, unless the solver under test is `fixed`.
  void require_fixed(const std::string& reason) const;

  /// Adds the rounding check, the hashes and the figures.
  void finish();

 private:
  struct WorstRounding {
    Gap gap;
    Bound bound;
    RoundingComparison comparison;
  };

  void remember(const Scene& scene);
  void require_substeps() const;
  Run solve(const Scene& scene, std::int64_t stride);
  void keep_worst(RoundingComparison comparison, bool has_contact);
  void plot_errors_apart(const Pair& coarsest, const Trajectory& best, bool is_exact);

  const Solver& solver_;
  bool thorough_;
  std::optional<WorstRounding> worst_;
  double least_coverage_ = 1;
  // Runs with contact are many and short, and one tie is much of a run. So they are counted
  // together.
  std::size_t contact_frames_ = 0;
  std::size_t contact_frames_left_out_ = 0;
  std::set<std::string> oracles_;
  CaseFigures figures_;
  bool has_errors_apart_ = false;
  Hash scenes_;
  Hash states_;
  bool has_run_ = false;
};

}  // namespace validation
