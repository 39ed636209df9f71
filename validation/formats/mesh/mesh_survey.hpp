#pragma once

#include <cstddef>

#include "scene/mesh.hpp"

namespace validation {

/// Figures that describe a mesh to its user. They are rounded, and no solver sees them.
struct MeshSurvey {
  double volume = 0;      ///< m³
  std::size_t worst = 0;  ///< the index of the tetrahedron of least quality
  double worst_quality = 1;  ///< 6√2 V / ℓ³, ℓ the edges' root mean square: 1 if regular, 0 if flat
  std::size_t reversed = 0;  ///< tetrahedra with a negative winding
  std::size_t pieces = 0;    ///< groups of nodes that no tetrahedron joins
};

/// For a mesh in which find_fault() finds nothing.
MeshSurvey survey_of(const Mesh& mesh);

}  // namespace validation
