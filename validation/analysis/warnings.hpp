#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/scene.hpp"
#include "solvers/frame.hpp"

namespace validation {

/// All that the scene's start says may go wrong under Hooke's scheme: of springs, rows and
/// deformables, in that order.
std::vector<std::string> scheme_warnings(const Scene& scene);

/// That radau cut substeps in two, if it did so up to this frame.
std::optional<std::string> halving_note(const Frame& frame);

}  // namespace validation
