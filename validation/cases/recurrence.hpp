#pragma once

// What sdirk2, rk4 and radau do to one linear spring, from their stability functions alone.

#include "cases/study.hpp"
#include "cases/theory.hpp"

namespace validation {

/// The spring's motion after that many substeps.
Motion recurrence(Method method, const Oscillator& spring, const Precise& h, std::int64_t steps,
                  int stages = 3);

/// `bob.x` is the recurrence of the run's method, to rounding.
void follows_recurrence(Study& study, const Claim& claim, const Oscillator& spring, const Run& run);

}  // namespace validation
