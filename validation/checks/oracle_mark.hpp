#pragma once

// The mark of a check that holds the solver to its oracle, and not to theory. Such a check cannot
// see a mistake that the two share. The mark is in the basis, so every report shows it.

#include "checks/findings.hpp"

namespace validation {

inline constexpr std::string_view kOracleMark = "; a comparison of two solvers";

inline Bound against_oracle(Bound bound) {
  bound.basis += kOracleMark;
  return bound;
}

inline bool is_against_oracle(const reports::Check& check) {
  return check.basis.ends_with(kOracleMark);
}

}  // namespace validation
