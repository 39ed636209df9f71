#pragma once

#include "bodies/bodies.hpp"
#include "springs/spring_solver.hpp"

namespace hooke::detail {

/// The whole force law, at the current state.
inline constexpr SpringPass kForcePass{
    .elastic = true, .damping = true, .effect = Effect::deferred};

/// Leaves every spring's forces pending on the bodies.
void add_spring_forces(SpringSolver& springs, std::span<SolverBody> bodies, Substep& step);

/// For xpbd, symmetric or explicit_forces.
SpringSolver first_order_springs(Method method, const SpringStore& store,
                                 std::span<const SolverBody> bodies, Substep& step);

/// Predict and the springs, by one of those methods.
void advance_first_order(Method method, Bodies& bodies, SpringSolver& springs, Substep& step);

}  // namespace hooke::detail
