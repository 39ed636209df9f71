#pragma once

#include <optional>

#include "results.hpp"
#include "solvers/trajectory.hpp"

namespace validation {

struct FewTriangles {
  std::vector<Triangle> triangles;
  bool is_simplified = false;
};

/// A mesh's surface, in at most `most` triangles on its own nodes, or as few as a box has.
FewTriangles simplified_surface(const Mesh& mesh, std::size_t most);

/// The surfaces of a run's deformable bodies where they are most strained, in a few hundred
/// triangles, over their shapes at rest. None if there is no tetrahedron or no finite frame.
std::optional<reports::Picture> picture_of(const Trajectory& run);

}  // namespace validation
