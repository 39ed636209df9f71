#pragma once

#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace validation {

struct CommonScene {
  Scene scene;  ///< with a name
  std::string description;
  bool is_stiff = false;  ///< too stiff, at its substeps, for an explicit solver
};

/// Scenes of bodies and springs, with exact solutions, that most engines can express. These and
/// the nets are what `hooke compare` measures by default.
std::vector<CommonScene> benchmark_scenes();

/// A smooth net and a stiff one, large enough that the cost is that of their springs.
std::vector<CommonScene> net_scenes();

/// More of the same, which between them use everything else that an adapter must carry over.
std::vector<CommonScene> feature_scenes();

}  // namespace validation
