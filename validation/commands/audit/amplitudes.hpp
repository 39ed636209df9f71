#pragma once

#include "commands/audit/exact_samples.hpp"

namespace validation {

/// By more than its own uncertainty.
bool shows_motion(const ExactSamples& exact);

/// For each recording, what a relative tolerance is a share of: the amplitude of its exact motion.
/// A column that should stand still takes the largest amplitude of its unit, or else its own size.
/// One that should stay at zero takes a size from the other columns, as no solver gives exactly 0.
Values amplitudes_for(const Scene& scene, const std::vector<Recording>& recordings,
                      const std::vector<ExactSamples>& exact);

}  // namespace validation
