#pragma once

#include "scene/mesh.hpp"

namespace validation {

/// Each tetrahedron split into eight, wound as it is, by a node in the middle of each edge. The
/// nodes keep their indices, and the new ones follow them.
Mesh refined(const Mesh& mesh);

}  // namespace validation
