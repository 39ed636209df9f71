#pragma once

#include "commands/sweep/merge.hpp"
#include "results.hpp"

namespace validation {

/// Plots error, energy drift and expected columns against the numeric axis with the most values,
/// with a line for each combination of the other axes; and error against cost.
void add_plots(const FinishedSweep& finished, reports::Case& page);

}  // namespace validation
