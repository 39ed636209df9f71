#pragma once

// When Newton's method renews its matrix, and when it stops.

#include "methods/radau/equations.hpp"

namespace hooke::detail::radau {

enum class Convergence {
  none,
  slow,
  quick,  ///< with one matrix: the equations are nearly linear from the first guess to the root
};

/// Iterates from the present accelerations and forces to the solution of the stages, or of closing,
/// and places the bodies there.
[[nodiscard]] Convergence solve_poses(Equations& equations, Corrector& corrector);

/// For a linear problem whose answer is the nodes' accelerations. False if its rows contradict.
[[nodiscard]] bool solve_for_rates(Corrector& corrector, const Scale& scale);

/// For one whose answer is the rows' forces. Where there is none, as at a singular pose that is
/// loaded in the way that it cannot bear, they are left large.
void solve_for_forces(Corrector& corrector, const Scale& scale);

}  // namespace hooke::detail::radau
