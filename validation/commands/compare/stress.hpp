#pragma once

// A scene made harder: stiffer, or far from the origin.

#include <optional>

#include "checks/run.hpp"

namespace validation {

inline constexpr double kMostStiffness = 1e12;  ///< N/m
inline constexpr int kFarKilometres = 10;

/// The run, or none if the solver's numbers give out. @throws Unsupported, ProgramFailure
std::optional<Run> attempt(const Solver& solver, const Scene& scene, std::int64_t stride);

/// Scales all springs together, keeping their damping ratios, and finds to 1% the stiffest one's
/// stiffness at which the run stops or its kinetic energy passes 1000 times the scene's own: the
/// starting energy and `usual_energy`. Infinite if no power of ten up to kMostStiffness does that;
/// none for a scene with no springs.
std::optional<double> unstable_stiffness(const Solver& solver, const Scene& scene,
                                         const Precise& usual_energy, std::int64_t stride);

/// How much the run changes, in metres, when its scene is moved kFarKilometres along both x and y.
/// Infinite if the solver cannot go on there.
double far_error(const Solver& solver, const Trajectory& run, std::int64_t stride);

}  // namespace validation
