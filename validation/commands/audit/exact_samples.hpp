#pragma once

// A scene's exact motion at a trace's own times.

#include <string>
#include <vector>

#include "commands/audit/least_squares.hpp"
#include "formats/trace/signal.hpp"
#include "scene/scene.hpp"

namespace validation {

/// A column of a trace, and the column of the scene that it records.
struct Recording {
  std::string column;
  Signal signal;
};

struct ExactSamples {
  Values values;
  double uncertainty = 0;  ///< the exact solver's own, plus that of any interpolation
  bool interpolated = false;
  /// The few samples that lie so near a bounce or a slip that interpolation says nothing of them.
  std::vector<std::size_t> beside_events;
};

/// One for each recording. Times on an even grid from t = 0 are solved for directly; others are
/// interpolated, to eighth order and never across a kick, a break or a corner of a curve, from a
/// grid that is refined until that errs by under 1e-9 of the motion or is too fine to afford.
/// `share` is the least error to be seen, as in digits_for().
/// @throws InputError if the scene has no exact solution at these times.
std::vector<ExactSamples> exact_samples(const Scene& scene,
                                        const std::vector<Recording>& recordings, double share = 0);

}  // namespace validation
