#pragma once

#include <memory>

#include "exact/solution.hpp"
#include "exact/work_meter.hpp"

namespace reference {

/// The finest tolerance at which by_islands takes a deformable.
inline constexpr double kFinestForMeshes = 1e-13;

/// One numerical solution of a model's equations of motion.
class Integration {
 public:
  /// A fine run's error is a small share of a coarse one's.
  enum class Grade { coarse = 1, fine = 2 };

  // Each works in the cheapest arithmetic that can reach the tolerance. `meter` must outlive it.

  /// Explicit, for springs and plain deformables. A fine run's steps are half as long.
  static std::unique_ptr<Integration> by_extrapolation(const Model<Precise>& model,
                                                       double tolerance, Grade grade,
                                                       WorkMeter& meter);
  /// For any model with no contacts: each island by collocation, or a mesh by what suits it. If it
  /// `may_be_explicit`, a large tree of joints is taken by its Taylor series.
  static std::unique_ptr<Integration> by_islands(const Model<Precise>& model, double tolerance,
                                                 Grade grade, WorkMeter& meter,
                                                 bool may_be_explicit);
  virtual ~Integration() = default;

  /// Advances one frame. Throws NoExactSolution.
  virtual State<Precise> step() = 0;

  /// The error that two runs may have in common, and that comparing them would not show.
  [[nodiscard]] virtual ErrorEstimate shared_error() const = 0;

  /// Says that positions are by now uncertain by `error`, so that steps need only keep far below
  /// that.
  virtual void loosen(double /*error*/) {}

  /// Whether its steps resolve vibrations that have died away, which collocation would step over.
  [[nodiscard]] virtual bool is_explicit() const { return true; }
};

/// A model as it is given, with no forces.
State<Precise> starting_state(const Model<Precise>& model);

}  // namespace reference
