#include "formats/mesh/mesh_survey.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace validation {
namespace {

// The nodes about the first, so that a mesh far from the origin loses no digits.
std::vector<Triple<double>> local_nodes(const Mesh& mesh) {
  Mesh local{.nodes = mesh.nodes};
  for (Vector& node : local.nodes) node = node - mesh.nodes.front();
  return rounded_nodes(local);
}

double mean_square_edge(const std::vector<Triple<double>>& nodes, const Tetrahedron& corners) {
  double sum = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Triple<double> edge = nodes[corners[i]] - nodes[corners[j]];
      sum += dot(edge, edge);
    }
  }
  return sum / 6;
}

std::size_t count_pieces(const Mesh& mesh) {
  std::vector<std::uint32_t> parent(mesh.nodes.size());
  std::iota(parent.begin(), parent.end(), 0U);
  const auto root = [&](std::uint32_t node) {
    while (parent[node] != node) node = parent[node] = parent[parent[node]];
    return node;
  };
  std::size_t pieces = parent.size();
  for (const Tetrahedron& corners : mesh.tetrahedra) {
    const std::uint32_t first = root(corners[0]);
    for (const std::uint32_t corner : corners) {
      const std::uint32_t other = root(corner);
      parent[other] = first;
      pieces -= other == first ? 0 : 1;
    }
  }
  return pieces;
}

}  // namespace

MeshSurvey survey_of(const Mesh& mesh) {
  MeshSurvey survey{.pieces = count_pieces(mesh)};
  const std::vector<Triple<double>> nodes = local_nodes(mesh);
  for (std::size_t i = 0; i < mesh.tetrahedra.size(); ++i) {
    const double size = std::abs(six_volumes(nodes, mesh.tetrahedra[i]));
    const double quality =
        std::numbers::sqrt2 * size / std::pow(mean_square_edge(nodes, mesh.tetrahedra[i]), 1.5);
    survey.volume += size / 6;
    if (quality >= survey.worst_quality) continue;
    survey.worst = i;
    survey.worst_quality = quality;
  }
  const std::vector<int> windings = windings_of(mesh);
  survey.reversed = static_cast<std::size_t>(std::count(windings.begin(), windings.end(), -1));
  return survey;
}

}  // namespace validation
