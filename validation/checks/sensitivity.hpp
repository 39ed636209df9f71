#pragma once

#include "checks/run.hpp"

namespace validation {

/// How much a run magnifies a small change of its start, found by running a twin that has one.
struct Sensitivity {
  Samples gain;  ///< for each frame, the most so far; at least 1
  /// Whether that is far beyond regular motion, whose errors grow no faster than the path it
  /// covers.
  bool chaotic = false;

  /// How many frames come before the gain first exceeds `limit`.
  [[nodiscard]] std::size_t frames_below(const Precise& limit) const;
};

/// `run` must have come from this solver, at this stride.
Sensitivity sensitivity_of(const Run& run, const Solver& solver, std::int64_t stride);

}  // namespace validation
