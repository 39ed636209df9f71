#pragma once

// A finished sweep with one row for each point.

#include <string>

#include "commands/sweep/merge.hpp"
#include "results.hpp"

namespace validation {

/// Every figure but the times: the same bytes however the sweep was run.
std::string figures_csv(const FinishedSweep& finished);
std::string times_csv(const FinishedSweep& finished);

/// The main figures, rounded, of at most `most_rows` points.
reports::Table overview(const FinishedSweep& finished, std::size_t most_rows);

std::size_t missed_expectations(const Figures& figures);

}  // namespace validation
