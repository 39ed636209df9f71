#pragma once

#include <string>

#include "commands/sweep/merge.hpp"
#include "results.hpp"

namespace validation {

/// As `6 points: 5 ok, 1 overflow; 2 missed an expectation`.
std::string headline(const FinishedSweep& finished);

/// The sweep as one case, with its table and plots; without its provenance. A point that is not ok
/// or misses an expectation is a finding, and fails a check only if `strict`.
reports::Results results_of(const FinishedSweep& finished, bool strict);

}  // namespace validation
