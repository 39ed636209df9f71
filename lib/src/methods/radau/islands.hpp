#pragma once

#include <vector>

#include "methods/radau/island.hpp"
#include "methods/radau/surroundings.hpp"

namespace hooke::detail::radau {

/// Sorts a world's dynamic and deformable bodies into islands, and turns its springs and joints
/// into their rows.
/// @throws std::invalid_argument, naming it, for a row that radau refuses; or if its factors
/// would pass the limit of memory.
std::vector<Island> find_islands(const Surroundings& world, Scaled h);

}  // namespace hooke::detail::radau
