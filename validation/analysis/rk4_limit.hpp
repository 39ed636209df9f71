#pragma once

// How short a substep method rk4 needs. docs/reference/higher-order.md has the limit.

#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace validation {

/// The fewest substeps that are sure to be stable near the starting poses; at least 1.
Precise rk4_substeps_needed(const Scene& scene);

/// Of a scene that has fewer.
std::vector<std::string> rk4_warnings(const Scene& scene);

}  // namespace validation
