#include "methods/radau/solids.hpp"

namespace hooke::detail::radau {
namespace {

std::uint32_t add_particle(Island& island, std::size_t deformable, std::uint32_t particle) {
  Member& member = island.members.emplace_back();
  member.body = deformable;
  member.particle = particle;
  return static_cast<std::uint32_t>(island.members.size() - 1);
}

}  // namespace

void add_free_particles(Island& island, const Surroundings& world, std::size_t deformable) {
  const DeformableBody& body = world.deformables[deformable];
  const SoftSolver& solver = SoftSolver::of(body);
  island.solids.push_back({.deformable = deformable, .moduli = Moduli(body.config)});
  Solid& solid = island.solids.back();
  solid.members.assign(body.particle_count(), kNoNode);
  for (std::uint32_t particle = 0; particle < body.particle_count(); ++particle) {
    const Scaled w = solver.inverse_masses()[particle];
    if (w.is_zero()) continue;
    solid.members[particle] = add_particle(island, deformable, particle);
    const Scaled mass = solver.mass(body, particle);
    island.members.back().node = island.add_node({mass, mass, mass}, {w, w, w});
  }
}

void complete_solid(Island& island, const Surroundings& world, Solid& solid) {
  const DeformableBody& body = world.deformables[solid.deformable];
  const std::span<const Vec3> rest = SoftSolver::of(body).rest_positions();
  solid.length_exponent = BlockVec().exponent();
  for (std::uint32_t particle = 0; particle < body.particle_count(); ++particle) {
    if (solid.members[particle] == kNoNode)
      solid.members[particle] = add_particle(island, solid.deformable, particle);
    solid.length_exponent =
        std::max(solid.length_exponent, size_exponent(BlockVec(rest[particle] - rest[0])));
  }

  solid.stiffness.resize(body.particle_count());
  solid.cells.reserve(body.tetrahedra.size());
  for (const Tetrahedron& corners : body.tetrahedra) {
    solid.cells.push_back({.rest = RestTetrahedron(corners, rest)});
    Solid::Cell& cell = solid.cells.back();
    const Scaled stiffness = cell.rest.stiffness(solid.moduli);
    for (std::size_t a = 0; a < 4; ++a) {
      cell.members[a] = solid.members[corners[a]];
      solid.stiffness[corners[a]] += stiffness;
    }
  }
  solid.load_scales.resize(world.soft_loads.of(solid.deformable).size());
}

void join_neighbours(Graph& graph, const Surroundings& world, const Solid& solid) {
  const auto join_all = [&](const auto& members) {
    for (const std::uint32_t a : members) {
      for (const std::uint32_t b : members) {
        if (a != b && std::max(a, b) < graph.size()) graph[a].push_back(b);
      }
    }
  };
  for (const Solid::Cell& cell : solid.cells) join_all(cell.members);
  for (const std::size_t index : world.soft_loads.of(solid.deformable)) {
    for (const auto& [a, b, c] : world.soft_loads[index].faces)
      join_all(std::array{solid.members[a], solid.members[b], solid.members[c]});
  }
}

}  // namespace hooke::detail::radau
