#pragma once

// Random scenes whose answers are known without any of the code that gives verdicts.

#include <functional>
#include <string>

#include "solvers/trajectory.hpp"

namespace validation {

struct KnownScene {
  std::string kind;
  Scene scene;
  /// How far a run of it is from the answer, as a share of the motion.
  std::function<double(const Trajectory&)> share_off;
};

/// One of every kind of element, with a mass from 1e-6 to 1e6 kg, often beside a bystander or in a
/// moving frame, and at settings from hopeless to ample.
KnownScene known_scene(unsigned seed);

}  // namespace validation
