#pragma once

#include <string>

#include "scene/names.hpp"
#include "scene/scene.hpp"

namespace validation {

/// The one canonical text of a checked scene, with defaults left out and meshes inside it.
/// parse_scene() reads it back to a scene with the same_content().
std::string to_toml(const Scene& scene);

}  // namespace validation
