#pragma once

// The mark of a check that holds the solver to its witness, and not to theory. Such a check cannot
// see a mistake that the two share. The mark is in the basis, so every report shows it.

#include "checks/findings.hpp"

namespace validation {

inline constexpr std::string_view kWitnessedMark = "; a comparison of two solvers";

inline Bound witnessed(Bound bound) {
  bound.basis += kWitnessedMark;
  return bound;
}

inline bool is_witnessed(const reports::Check& check) {
  return check.basis.ends_with(kWitnessedMark);
}

}  // namespace validation
