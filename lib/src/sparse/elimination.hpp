#pragma once

#include <cstdint>
#include <vector>

namespace hooke::detail {

/// For each vertex, its neighbours.
using Graph = std::vector<std::vector<std::uint32_t>>;

/// Vertices that are eliminated together, since each is joined to all the same others by then.
struct Supernode {
  std::vector<std::uint32_t> vertices;
  std::vector<std::uint32_t> later;  ///< those others
};

/// An order for Gaussian elimination with little fill: leaves first, so that a tree has none, and
/// then by minimum degree, within a nested dissection where that does better. It depends on the
/// graph alone. A neighbour may be listed twice.
std::vector<Supernode> elimination_order(Graph graph);

}  // namespace hooke::detail
