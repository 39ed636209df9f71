#pragma once

#include <filesystem>
#include <string_view>

#include "formats/toml/toml_value.hpp"
#include "scene/scene.hpp"

namespace validation {

/// Reads and checks a scene file, as docs/reference/scenes.md describes it.
/// @throws InputError, as `file:line: cause`.
Scene read_scene(const std::filesystem::path& file);

/// The same from text. `file` names the scene and its errors, and mesh files lie relative to it.
Scene parse_scene(std::string_view toml, const std::filesystem::path& file);

/// The same from a parsed document, which the caller may have edited.
Scene scene_from(const TomlValue& document, const std::filesystem::path& file);

}  // namespace validation
