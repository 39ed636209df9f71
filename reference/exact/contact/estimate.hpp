#pragma once

// What a ladder's finest runs say of the motion, and of how well it is known.

#include <optional>
#include <span>
#include <vector>

#include "exact/contact/rung.hpp"
#include "exact/solution.hpp"

namespace reference {

struct Estimate {
  /// From three or four complete runs, each with at least twice the substeps of the one before.
  /// `size` is that of the smallest shape.
  Estimate(const Model<double>& model, const LadderPlan& plan, std::span<const Rung> rungs,
           double size);

  /// Adds what Coulomb's law left open in `probe`. `stray` is the same run, but for taking the
  /// other solutions. A remark is made only if that `lasts` as the substep shrinks.
  void allow_for_freedom(const Rung& probe, const Rung& stray, double dt, bool lasts);

  double floor = 0;  ///< the part of the last error of position that no finer run would remove
  std::vector<State<double>> states;  ///< [frame]
  std::vector<ErrorEstimate> errors;  ///< [frame]
  std::vector<Remark> remarks;
};

}  // namespace reference
