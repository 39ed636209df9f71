#pragma once

// A URDF or MJCF file as a scene, as docs/reference/import.md describes it.

#include <filesystem>
#include <map>

#include "scene/scene.hpp"

namespace validation {

struct ImportOptions {
  bool fixed_base = false;
  Number duration = 1;
  std::optional<double> floor;         ///< the height of a level plane to add
  std::map<std::string, double> pose;  ///< where joints start, by the model's names
  bool no_contact = false;
};

/// The scene's `warnings` list what was not carried over, and its `notes` what was changed.
/// @throws InputError, as `file:line: cause`.
Scene import_robot(const std::filesystem::path& file, const ImportOptions& options);

}  // namespace validation
