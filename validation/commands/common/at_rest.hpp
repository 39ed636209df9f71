#pragma once

// What `statics` and `modes` share.

#include <optional>
#include <string>

#include "commands/common/commands.hpp"
#include "commands/common/progress_line.hpp"
#include "commands/common/vtk_scene.hpp"
#include "solvers/statics.hpp"

namespace validation {

struct AtRestFlags {
  std::string scene;
  std::string element = "linear";
  std::optional<std::string> out;
  std::optional<std::string> vtk;

  void declare(Flags& flags);
  /// Reads the scene, and tells of what was read and of what will be left out.
  [[nodiscard]] Scene load() const;
  /// @throws InputError also if anything would be inside a shape that it should have met.
  [[nodiscard]] SceneAtRest solve(const Scene& loaded, bool allows_free_fall,
                                  const ProgressLine& progress) const;
  /// The CSV and the picture, both or neither. In a folder, the picture is called `name`.vtu.
  void write(const std::string& csv, const std::string& name, const Scene& loaded,
             const SceneAtRest& rest, std::vector<VtuFile::Field> on_points = {}) const;
};

}  // namespace validation
