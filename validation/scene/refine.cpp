#include "scene/refine.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace validation {

// A tetrahedron is cut off at each corner. That leaves an octahedron, which is split about its
// shortest diagonal, so that the shapes never grow worse without bound (Zhang 1995).
Mesh refined(const Mesh& mesh) {
  Mesh result{.nodes = mesh.nodes};
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> middles;
  const auto middle = [&](std::uint32_t a, std::uint32_t b) {
    const auto [found, is_new] =
        middles.try_emplace(std::minmax(a, b), static_cast<std::uint32_t>(result.nodes.size()));
    if (is_new) result.nodes.push_back((mesh.nodes[a] + mesh.nodes[b]) / 2);
    return found->second;
  };
  const auto diagonal = [&](const Tetrahedron& t) {
    const Vector twice = mesh.nodes[t[0]] + mesh.nodes[t[1]] - mesh.nodes[t[2]] - mesh.nodes[t[3]];
    return dot(twice, twice);
  };
  result.tetrahedra.reserve(8 * mesh.tetrahedra.size());
  for (const auto& [p, q, r, s] : mesh.tetrahedra) {
    const std::array<Tetrahedron, 3> turns{{{p, q, r, s}, {p, r, s, q}, {p, s, q, r}}};
    const auto [a, b, c, d] = *std::ranges::min_element(turns, {}, diagonal);
    const auto [ab, ac, ad, bc, bd, cd] = std::array{middle(a, b), middle(a, c), middle(a, d),
                                                     middle(b, c), middle(b, d), middle(c, d)};
    result.tetrahedra.insert(result.tetrahedra.end(), {{a, ab, ac, ad},
                                                       {ab, b, bc, bd},
                                                       {ac, bc, c, cd},
                                                       {ad, bd, cd, d},
                                                       {ab, cd, ac, ad},
                                                       {ab, cd, ad, bd},
                                                       {ab, cd, bd, bc},
                                                       {ab, cd, bc, ac}});
  }
  return result;
}

}  // namespace validation
