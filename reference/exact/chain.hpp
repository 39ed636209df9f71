#pragma once

#include <vector>

#include "math/precise.hpp"

namespace reference {

/// Equal masses on a line, joined by equal springs; one more ties the first to a wall.
struct Chain {
  int masses = 1;
  Precise mass = 1;
  Precise stiffness = 1;
};

struct NormalMode {
  Precise angular_frequency;   ///< rad/s
  std::vector<Precise> shape;  ///< each mass's displacement, from the wall outwards; at most 1
};

/// Mode 1 is the slowest. Throws std::invalid_argument unless 1 ≤ mode ≤ masses.
NormalMode normal_mode(const Chain& chain, int mode);

}  // namespace reference
