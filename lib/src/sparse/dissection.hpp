#pragma once

#include "sparse/elimination.hpp"

namespace hooke::detail {

/// Nested dissection (George and Liu 1978). For each vertex, how many cuts lie between it and the
/// uncut parts, which have 0. Eliminating in that order keeps the two sides of each cut apart.
std::vector<std::uint32_t> dissection_ranks(const Graph& graph);

}  // namespace hooke::detail
