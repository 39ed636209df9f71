#pragma once

#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace validation {

/// All that the scene's start says may go wrong under Hooke's scheme: of springs, rows and
/// deformables, in that order.
std::vector<std::string> scheme_warnings(const Scene& scene);

}  // namespace validation
