#pragma once

#include <span>
#include <vector>

namespace validation::trace_format {

/// If rising times are the frames of a fixed step, but for their `rounding` and for frames left
/// out, puts each on its frame and returns the step. Otherwise returns 0.
double restore_even_times(std::vector<double>& times, std::span<const double> rounding);

}  // namespace validation::trace_format
