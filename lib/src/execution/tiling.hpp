#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "execution/stable_order.hpp"

namespace hooke::detail {

/// Rearranges an order of constraints so that a large scene goes through the cache once, and not
/// once for each colour. A tile is about `tile_size` constraints that were made together, and a
/// constraint waits for a later tile if one before it on its bodies is there. So each body meets
/// its constraints in the same order as before, and no bit changes.
///
/// `bodies_of(constraint)` gives its bodies, and `movable(body)` says which of them count.
template <class BodiesOf, class Movable>
std::vector<std::uint32_t> in_tiles(std::span<const std::uint32_t> order, std::uint32_t tile_size,
                                    std::size_t body_count, const BodiesOf& bodies_of,
                                    const Movable& movable) {
  std::vector<std::uint32_t> reached(body_count);
  std::vector<std::uint32_t> tiles;
  tiles.reserve(order.size());
  for (const std::uint32_t constraint : order) {
    const auto bodies = bodies_of(constraint);
    std::uint32_t tile = constraint / tile_size;
    for (const std::size_t body : bodies) tile = std::max(tile, reached[body]);
    for (const std::size_t body : bodies) {
      if (movable(body)) reached[body] = tile;
    }
    tiles.push_back(tile);
  }
  std::vector<std::uint32_t> tiled = stable_order(tiles);
  for (std::uint32_t& place : tiled) place = order[place];
  return tiled;
}

}  // namespace hooke::detail
