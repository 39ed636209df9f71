#pragma once

#include <string>

#include "scene/names.hpp"
#include "scene/scene.hpp"

namespace validation {

/// The one canonical text of a checked scene, with defaults left out and meshes inside it.
/// parse_scene() reads it back to a scene with the same_content().
std::string to_toml(const Scene& scene);

/// The key `omitted`, which goes before that text. It does not change the motion, and so is no part
/// of the text by which a scene is known.
std::string omitted_as_toml(const std::vector<std::string>& entries);

}  // namespace validation
