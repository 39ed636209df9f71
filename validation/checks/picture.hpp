#pragma once

#include <optional>

#include "results.hpp"
#include "solvers/trajectory.hpp"

namespace validation {

/// The surfaces of a run's deformable bodies where they are most strained, in a few hundred
/// triangles, over their shapes at rest. None if there is no tetrahedron or no finite frame.
std::optional<reports::Picture> picture_of(const Trajectory& run);

}  // namespace validation
