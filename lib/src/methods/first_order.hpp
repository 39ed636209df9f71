#pragma once

#include "bodies/bodies.hpp"
#include "bodies/forcing.hpp"
#include "springs/spring_solver.hpp"

namespace hooke::detail {

/// The whole force law, at the current state.
inline constexpr SpringPass kForcePass{
    .elastic = true, .damping = true, .effect = Effect::deferred};

/// Leaves every spring's forces pending on the bodies.
void add_spring_forces(SpringSolver& springs, std::span<SolverBody> bodies, Substep& step);

// The springs, prepared for the passes that each method makes over them.
SpringSolver xpbd_springs(const SpringStore& store, std::span<const SolverBody> bodies,
                          Substep& step);
SpringSolver symmetric_springs(const SpringStore& store, std::span<const SolverBody> bodies,
                               Substep& step);
SpringSolver springs_as_forces(const SpringStore& store, std::span<const SolverBody> bodies,
                               Substep& step);

// Predict and the springs, by each method.
void advance_xpbd(Bodies& bodies, Forcing& forcing, SpringSolver& springs, Substep& step);
void advance_symmetric(Bodies& bodies, Forcing& forcing, SpringSolver& springs, Substep& step);
void advance_explicit(Bodies& bodies, Forcing& forcing, SpringSolver& springs, Substep& step);

}  // namespace hooke::detail
