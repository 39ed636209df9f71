#pragma once

// How far a deformable's four-node tetrahedra are from the continuum, by comparison with ten-node
// ones on the same mesh. docs/reference/statics.md defines it.

#include <optional>
#include <string>

#include "scene/scene.hpp"

namespace validation {

/// Each figure is 1 less the ratio of the softer element's stiffness to the stiffer's. It is
/// negative where `linear` is the softer.
struct MeshError {
  std::optional<double> under_load;  ///< none if nothing strains the body at rest
  std::optional<double> in_modes;    ///< the largest, of the lowest few
  std::string unknown;               ///< why there is neither

  /// The one of them that is larger in size.
  [[nodiscard]] std::optional<double> worst() const;
};

/// Gives up on a body that would take more than about that long, by a count of its operations.
MeshError mesh_error_of(const Scene& scene, std::size_t deformable, double seconds);

/// About how many more times to refine a mesh for an error within `tolerance`, which is a
/// share above 0.
int refinements_needed(double error, double tolerance);

}  // namespace validation
