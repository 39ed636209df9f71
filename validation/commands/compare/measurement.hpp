#pragma once

// One solver on one scene. docs/reference/compare.md defines each figure.

#include <optional>
#include <string>
#include <vector>

#include "checks/run.hpp"
#include "commands/compare/solver_choice.hpp"
#include "replay/side_by_side.hpp"

namespace validation {

/// A run of `fixed` at many more substeps, from which errors are estimated.
struct FinerRun {
  Trajectory run;
  double uncertainty = 0;  ///< m: its own error, extrapolated from two coarser runs
};

/// A scene, and what every solver's run of it is measured against.
struct SceneOracle {
  SceneOracle(Scene measured, bool stiff);

  Scene scene;
  bool is_stiff;  ///< on purpose, so that a blow-up is no failure
  std::int64_t stride = 1;
  std::optional<Trajectory> exact;
  double exact_uncertainty = 0;  ///< m
  bool is_exact_vague = false;   ///< as chaos leaves it, so that errors are only estimates
  std::string why_no_exact;
  std::optional<FinerRun> finer;  ///< stands in for `exact`
  std::string why_no_finer;
  Samples energy;               ///< of each frame of `exact`
  Precise most_kinetic_energy;  ///< of any of them
  std::string ringing_column;   ///< if the motion is one damped sinusoid: where that shows best
  Mode ringing;
};

struct WorkPoint {
  int substeps = 0;
  double error = 0;

  bool operator==(const WorkPoint&) const = default;
};

/// A figure is absent where it has no meaning, or was not reached.
struct Measurement {
  /// `unstable` is a blow-up on a scene that is meant to be too stiff for some solvers.
  enum class Outcome { measured, unsupported, failed, unstable };

  Outcome outcome = Outcome::measured;
  std::string reason;  ///< unless measured

  std::optional<double> error;  ///< m
  std::optional<double> order;
  std::optional<double> added_damping;
  std::optional<double> frequency_shift;     ///< relative
  std::optional<double> energy_drift;        ///< relative
  std::optional<double> unstable_stiffness;  ///< N/m; infinite if none was found
  std::optional<double> far_error;           ///< m; infinite if it cannot run there
  std::optional<double> seconds_a_substep;
  std::vector<WorkPoint> work;
  std::optional<double> error_uncertainty;  ///< m, if the errors are estimates
  std::string run_hash;                     ///< of every frame at the scene's substeps
  /// An earlier solver of the comparison whose very run this is. It is then not listed.
  std::optional<std::size_t> same_as;
  ReplayedRun replayed;
};

/// All but the cost. A solver's failure or refusal is the outcome, and is not thrown.
Measurement measure(const SolverChoice& choice, const SceneOracle& oracle,
                    const SideBySide* stage = nullptr);

/// Whether two runs have the same bits, and every figure but the cost alike.
bool are_alike(const Measurement& a, const Measurement& b);

/// Adds the cost; see seconds_a_substep(). A solver that blew up is timed at more substeps.
void measure_cost(const SolverChoice& choice, const SceneOracle& oracle, Measurement& measurement);

}  // namespace validation
