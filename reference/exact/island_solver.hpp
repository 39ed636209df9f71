#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

#include "collocation/membership.hpp"
#include "exact/integration.hpp"

namespace reference {

/// One run of one island, by whichever method suits it.
class IslandSolver {
 public:
  virtual ~IslandSolver() = default;

  /// Its own state at the end of that frame, which is the next. Throws NoExactSolution or
  /// NoConvergence.
  virtual State<Precise> advance(std::int64_t frame) = 0;
  [[nodiscard]] virtual ErrorEstimate shared_error() const = 0;
  /// As Integration::loosen.
  virtual void loosen(double /*error*/) {}
  /// As Integration::is_explicit.
  [[nodiscard]] virtual bool is_explicit() const { return false; }
};

/// The tolerance beyond which no more accuracy could be shown, once positions are that uncertain.
inline double loosened_to(double error, double length) {
  return std::min(1e-5 * error / std::max(1.0, length), 1e-5);
}

/// What a run is asked for.
struct Commission {
  double tolerance;
  Integration::Grade grade;
  WorkMeter& meter;

  [[nodiscard]] bool is_fine() const { return grade == Integration::Grade::fine; }
  /// How many frames to plan for.
  [[nodiscard]] double frames() const {
    return meter.frames() > 0 ? static_cast<double>(meter.frames()) : 60;
  }
  /// A mesh gets the accuracy that both runs together can reach with this much work.
  [[nodiscard]] double usual_work() const { return static_cast<double>(meter.budget()) / 2; }
  /// And this much if it can get none with less.
  [[nodiscard]] double most_work() const { return 6 * static_cast<double>(meter.budget()); }
};

/// By Taylor series, for a large tree of joints with no limits, drives or springs. Gives nothing
/// for any other island.
std::unique_ptr<IslandSolver> by_series(const IslandModel<Precise>& island,
                                        const Commission& asked);

// These two are for an island that is one deformable alone. Each gives nothing if it does not suit,
// and decides alike for both grades.

/// Explicit and symplectic, for a material with no damping, within `most_work` for both runs.
std::unique_ptr<IslandSolver> by_splitting(const IslandModel<Precise>& island,
                                           const Commission& asked, double most_work);
/// As a sum of modes, for one that is held still and hardly strained.
std::unique_ptr<IslandSolver> by_modes(const IslandModel<Precise>& island, const Commission& asked);

}  // namespace reference
