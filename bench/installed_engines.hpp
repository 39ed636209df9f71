#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engines/engine.hpp"

namespace bench {

struct KnownEngine {
  std::string name;              ///< as its makers write it
  std::string key;               ///< in benchmarks' names
  std::optional<Engine> engine;  ///< none if this build lacks it
};

/// Bullet, ODE, MuJoCo and Box2D. @throws std::runtime_error if a module that was built cannot
/// load.
const std::vector<KnownEngine>& known_engines();

}  // namespace bench
