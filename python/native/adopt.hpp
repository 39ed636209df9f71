#pragma once

#include <vector>

#include "hooke/world.hpp"

namespace python {

/// The first things of a world, which only stand for those of another.
struct StandIns {
  std::vector<std::size_t> bodies;  ///< the index of each in that other
  std::vector<std::size_t> curves;
  std::size_t deformables = 0;  ///< how many; nothing may refer to them
};

/// Adds to `world` all the rest of `other`, but for its loads on deformables.
void adopt(hooke::World& world, const hooke::World& other, StandIns stand_ins);

}  // namespace python
