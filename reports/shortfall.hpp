#pragma once

#include <string_view>

#include "results.hpp"

namespace reports {

/// The warning of a sweep in which some points stopped or missed an expectation; else empty. Unless
/// the sweep was strict its checks hold all the same, and yet it is no pass.
inline std::string_view shortfall(const Results& results) {
  for (const Case& entry : results.cases) {
    if (family_of(entry.id) == "sweep" && !entry.warnings.empty()) return entry.warnings.front();
  }
  return {};
}

}  // namespace reports
