#pragma once

// The exact solver, to the digits that a question needs.

#include <functional>
#include <optional>

#include "solvers/trajectory.hpp"

namespace validation {

enum class Digits { twelve, nine, six };

/// Those that leave three to spare in measuring an error of that share of the motion. Rows, joints,
/// meshes and contact make digits dear; any other scene always gets twelve.
Digits digits_for(const Scene& scene, double share);

/// For errors of any size. Those of a mesh are seldom small, and its digits are the dearest.
inline Digits digits_to_compare(const Scene& scene) {
  return digits_for(scene, scene.deformables.empty() && !scene.contact ? 0 : 1e-6);
}

/// Calls `use` with the exact solver at those digits; and where they are dear, again
/// with fewer for as long as it runs out of its budget. Returns the last. Each frame says how
/// uncertain it is. @throws Unsupported
Digits with_exact_solver(const Scene& scene, Digits digits,
                         const std::function<void(const Solver&)>& use);

Trajectory record_exact(const Scene& scene, std::int64_t stride = 1,
                        Digits digits = Digits::twelve);

/// At twelve digits, or nothing if they are over the budget. @throws Unsupported
std::optional<Trajectory> record_exact_if_affordable(const Scene& scene, std::int64_t stride);

}  // namespace validation
