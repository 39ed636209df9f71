#pragma once

#include <string>

#include "results.hpp"

namespace reports {

inline constexpr double kDefaultSlack = 0.01;

/// Every difference between two sets of results but timings, by docs/reference/gate.md. A figure
/// is worse once it has grown by more than `slack` times itself. `name` is the baseline's file.
/// With `same_bits`, so is a case whose state hash has changed.
Comparison compare(const Results& baseline, const Results& now, double slack, std::string name,
                   bool same_bits = false);

}  // namespace reports
