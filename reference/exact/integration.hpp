#pragma once

#include <memory>

#include "exact/solution.hpp"
#include "exact/work_meter.hpp"

namespace reference {

/// One numerical solution of a smooth model's equations of motion.
class Integration {
 public:
  /// A fine run has so much tighter a tolerance that its steps are half as long.
  enum class Grade { coarse = 1, fine = 2 };

  /// In long double if that can reach the tolerance, else at 50 digits. `meter` must outlive it.
  static std::unique_ptr<Integration> of(const Model<Precise>& model, double tolerance, Grade grade,
                                         WorkMeter& meter);
  virtual ~Integration() = default;

  /// Advances one frame. Throws NoExactSolution.
  virtual State<Precise> step() = 0;

  /// The error that two runs may have in common, and that comparing them would not show.
  [[nodiscard]] virtual ErrorEstimate shared_error() const = 0;
};

}  // namespace reference
