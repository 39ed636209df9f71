#include "contact/geometry/mesh.hpp"

#include <numeric>

namespace hooke::detail::geometry {
namespace {

Scaled half_shortest_edge(const Shapes::Mesh& mesh) {
  std::optional<Scaled> least;
  BlockVec shortest;
  for (const Tetrahedron& corners : mesh.tetrahedra) {
    for (std::size_t i = 0; i < 4; ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const BlockVec edge(mesh.rest_positions[corners[i]] - mesh.rest_positions[corners[j]]);
        const Scaled squared = dot(edge, edge);
        if (least && *least <= squared) continue;
        least = squared;
        shortest = edge;
      }
    }
  }
  return BlockPolar(shortest).length.times_two_to(-1);
}

// boundary_triangles() lists the last two faces of a tetrahedron that is wound backwards in the
// other order.
std::vector<Triangle> faces_of(const Shapes::Mesh& mesh) {
  std::vector<Triangle> faces = boundary_triangles(mesh.rest_positions, mesh.tetrahedra);
  const auto is_made_of = [&](std::size_t face, const Triangle& corners) {
    return face < faces.size() &&
           std::is_permutation(corners.begin(), corners.end(), faces[face].begin());
  };
  std::size_t next = 0;
  for (const auto& [a, b, c, d] : mesh.tetrahedra) {
    for (const Triangle& corners : {Triangle{b, c, d}, {a, c, d}, {a, b, d}, {a, b, c}}) {
      if (is_made_of(next + 1, corners)) std::swap(faces[next], faces[next + 1]);
      if (is_made_of(next, corners)) ++next;
    }
  }
  return faces;
}

Edge side_of(const Triangle& face, std::size_t i) {
  const std::uint32_t from = face[i];
  const std::uint32_t to = face[(i + 1) % 3];
  return {std::min(from, to), std::max(from, to)};
}

}  // namespace

Lists::Lists(std::size_t owners, std::vector<std::array<std::uint32_t, 2>> entries)
    : starts_(owners + 1) {
  std::sort(entries.begin(), entries.end());
  numbers_.reserve(entries.size());
  for (const auto& [owner, number] : entries) {
    ++starts_[owner + 1];
    numbers_.push_back(number);
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

Mesh::Mesh(const Shapes::Mesh& given) : size(half_shortest_edge(given)) {
  if (given.mode == ContactMode::surface) {
    tetrahedra.assign(given.tetrahedra.begin(), given.tetrahedra.end());
    faces = faces_of(given);
  }
  edges.reserve(3 * faces.size());
  for (const Triangle& face : faces) {
    for (std::size_t i = 0; i < 3; ++i) edges.push_back(side_of(face, i));
  }
  std::sort(edges.begin(), edges.end());
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());

  std::vector<std::array<std::uint32_t, 2>> corners;
  std::vector<std::array<std::uint32_t, 2>> sides;
  std::vector<std::array<std::uint32_t, 2>> ends;
  for (std::uint32_t face = 0; face < faces.size(); ++face) {
    for (std::size_t i = 0; i < 3; ++i) {
      const auto edge = std::lower_bound(edges.begin(), edges.end(), side_of(faces[face], i));
      corners.push_back({faces[face][i], face});
      sides.push_back({static_cast<std::uint32_t>(edge - edges.begin()), face});
    }
  }
  for (std::uint32_t edge = 0; edge < edges.size(); ++edge) {
    for (const std::uint32_t particle : edges[edge]) ends.push_back({particle, edge});
  }
  faces_of_particles = Lists(given.rest_positions.size(), std::move(corners));
  edges_of_particles = Lists(given.rest_positions.size(), std::move(ends));
  faces_of_edges = Lists(edges.size(), std::move(sides));
  depths.assign(faces.size(), size);
}

}  // namespace hooke::detail::geometry
