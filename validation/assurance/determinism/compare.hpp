#pragma once

#include <span>

#include "record.hpp"
#include "scene.hpp"

namespace determinism {

/// A sentence for each run of `got` that is missing, or differs from the expected one of its scene.
/// The scenes are played again to name the body and quantity.
std::vector<std::string> differences(std::span<const Scene> scenes, const Record& expected,
                                     const Record& got);

}  // namespace determinism
