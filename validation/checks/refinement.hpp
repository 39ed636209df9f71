#pragma once

// What any correct solver must do, whatever its scheme: tend to the exact solution as its substep
// shrinks.

#include <optional>
#include <vector>

#include "checks/run.hpp"

namespace validation {

/// The rounding to expect of a run: its bound, less the assumption that every substep errs the same
/// way. In single precision the bound itself soon exceeds the errors that are to be measured.
Bound likely_rounding(const Run& run);

/// An error against `exact` below this is rounding, or the exact solution's own. It does not depend
/// on what the run holds.
Bound error_floor(const Run& run, const Trajectory& exact);

/// The fastest rate, in 1/s, of any spring on its own.
Precise fastest_spring_rate(const Scene& scene);

/// The exact solution, to the digits that an engine's errors call for. @throws Unsupported
Trajectory exact_for_engines(const Scene& scene, std::int64_t stride = 1);

/// The most substeps that judge_refinement() would run.
int finest_substeps(const Trajectory& exact);

/// Runs the scene of `exact` at its own substeps and at 4, 16, … times as many, and judges the
/// errors: the checks `NAME-error`, `NAME-velocity` and, unless the error reaches its floor,
/// `NAME-order`. Coarse runs may blow up. `exact` was kept at this stride.
/// @throws what the solver throws on the finest run, and any ProgramFailure.
void judge_refinement(Findings& findings, const Claim& claim, const Solver& solver,
                      const Trajectory& exact, std::int64_t stride = 1);

}  // namespace validation
