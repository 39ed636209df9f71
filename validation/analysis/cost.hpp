#pragma once

#include "scene/scene.hpp"
#include "solvers/solver.hpp"

namespace validation {

/// Roughly how many seconds a solver of the scheme takes over a scene. It comes from counts and not
/// from a clock, so that what is decided by it is the same on every machine.
double estimated_seconds(const Scene& scene, const Solver& solver);

/// The solver that shows the rounding of `subject`: `reference`, unless that would take more than
/// `seconds`; then `double`, or `fixed` for `double` itself.
const Solver& oracle_for(const Scene& scene, const Solver& subject, double seconds);

}  // namespace validation
