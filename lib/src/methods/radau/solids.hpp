#pragma once

// Deformable bodies, as members of an island.

#include "methods/radau/island.hpp"
#include "methods/radau/surroundings.hpp"

namespace hooke::detail::radau {

/// Appends a solid, and a member for each of its particles that is not prescribed.
void add_free_particles(Island& island, const Surroundings& world, std::size_t deformable);
/// Once the island has all its dynamic members: adds the other particles, and the tetrahedra.
void complete_solid(Island& island, const Surroundings& world, Solid& solid);
/// Joins the members that share a tetrahedron or a loaded face. Only dynamic ones have a vertex.
void join_neighbours(Graph& graph, const Surroundings& world, const Solid& solid);

}  // namespace hooke::detail::radau
