// lib/ also meshes boxes and finds surfaces, but after rounding to Q64.64. These are exact and
// serve every solver, the reference included, so they borrow nothing from the one that is being
// judged.

#include "scene/mesh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "numbers/limits.hpp"

namespace validation {
namespace {

// A cell's corners are numbered x + 2y + 4z. The central tetrahedron is first; all wind positively.
using CellSplit = std::array<Tetrahedron, 5>;
constexpr CellSplit kEvenCell{
    {{0, 5, 3, 6}, {1, 3, 0, 5}, {2, 0, 3, 6}, {4, 6, 5, 0}, {7, 5, 6, 3}}};
constexpr CellSplit kOddCell{
    {{1, 2, 4, 7}, {0, 1, 2, 4}, {3, 2, 1, 7}, {5, 4, 7, 1}, {6, 7, 4, 2}}};

// The face opposite each corner of a positively wound tetrahedron, wound outwards.
constexpr std::array<Triangle, 4> kFaces{{{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}}};

void check_box(const Vector& size, const std::array<int, 3>& cells) {
  std::int64_t total = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (size[axis] <= 0) throw std::invalid_argument("a box's sizes must be above 0");
    if (cells[axis] < 1) throw std::invalid_argument("a box needs at least 1 cell along each axis");
    total *= cells[axis];
    if (total > limits::kBoxCells) {
      throw std::invalid_argument(fmt::format("{} x {} x {} cells are too many: the most is {}",
                                              cells[0], cells[1], cells[2], limits::kBoxCells));
    }
  }
}

std::vector<Number> divisions(const Number& length, int cells) {
  std::vector<Number> result;
  for (int i = 0; i <= cells; ++i) result.push_back(length * (2 * i - cells) / (2 * cells));
  return result;
}

// A bound on the error of six_volumes() in doubles. With coordinates up to M, edges up to L and
// u = 2⁻⁵³, an edge is off by 4uM at most, which moves the six products by 72uML²; their own
// rounding adds under 60uML². The bound is 2⁻⁴⁰ML², or infinite where a product might leave the
// range of a double.
double rounding_bound(const std::vector<Triple<double>>& nodes, const Tetrahedron& corners) {
  double reach = 0;
  double edge = 0;
  for (const std::uint32_t node : corners) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      reach = std::max(reach, std::abs(nodes[node][axis]));
      edge = std::max(edge, std::abs(nodes[node][axis] - nodes[corners[0]][axis]));
    }
  }
  if (reach < 1e-80 || reach > 1e80) return HUGE_VAL;
  const double slack = 0x1p-40 * reach;
  return slack * (edge + slack) * (edge + slack);
}

// Each set of corners with its index, sorted so that equal sets are neighbours.
template <class Corners>
std::vector<std::pair<Corners, std::size_t>> grouped(const std::vector<Corners>& all) {
  std::vector<std::pair<Corners, std::size_t>> result;
  result.reserve(all.size());
  for (Corners corners : all) {
    std::sort(corners.begin(), corners.end());
    result.emplace_back(corners, result.size());
  }
  std::sort(result.begin(), result.end());
  return result;
}

std::vector<Triangle> outward_faces(const Mesh& mesh) {
  const std::vector<int> windings = windings_of(mesh);
  std::vector<Triangle> faces;
  faces.reserve(4 * windings.size());
  for (std::size_t i = 0; i < windings.size(); ++i) {
    const Tetrahedron& corners = mesh.tetrahedra[i];
    for (const auto& [a, b, c] : kFaces) {
      faces.push_back(windings[i] < 0 ? Triangle{corners[a], corners[c], corners[b]}
                                      : Triangle{corners[a], corners[b], corners[c]});
    }
  }
  return faces;
}

}  // namespace

Mesh box_mesh(const Vector& size, const std::array<int, 3>& cells) {
  check_box(size, cells);
  Mesh mesh;
  const std::vector<Number> xs = divisions(size.x, cells[0]);
  const std::vector<Number> ys = divisions(size.y, cells[1]);
  for (const Number& z : divisions(size.z, cells[2])) {
    for (const Number& y : ys) {
      for (const Number& x : xs) mesh.nodes.push_back({x, y, z});
    }
  }

  const auto add_cell = [&](std::uint32_t x, std::uint32_t y, std::uint32_t z) {
    for (Tetrahedron corners : (x + y + z) % 2 == 0 ? kEvenCell : kOddCell) {
      for (std::uint32_t& corner : corners) {
        const std::size_t row = y + corner / 2 % 2 + ys.size() * (z + corner / 4);
        corner = static_cast<std::uint32_t>(x + corner % 2 + xs.size() * row);
      }
      mesh.tetrahedra.push_back(corners);
    }
  };
  for (int z = 0; z < cells[2]; ++z) {
    for (int y = 0; y < cells[1]; ++y) {
      for (int x = 0; x < cells[0]; ++x) add_cell(x, y, z);
    }
  }
  return mesh;
}

std::vector<Triple<double>> rounded_nodes(const Mesh& mesh) {
  std::vector<Triple<double>> nodes;
  nodes.reserve(mesh.nodes.size());
  for (const auto& [x, y, z] : mesh.nodes) {
    nodes.push_back({x.to_double(), y.to_double(), z.to_double()});
  }
  return nodes;
}

std::vector<int> windings_of(const Mesh& mesh) {
  const std::vector<Triple<double>> rounded = rounded_nodes(mesh);
  std::vector<int> windings;
  windings.reserve(mesh.tetrahedra.size());
  for (const Tetrahedron& corners : mesh.tetrahedra) {
    const double estimate = six_volumes(rounded, corners);
    if (std::abs(estimate) > rounding_bound(rounded, corners)) {
      windings.push_back(estimate > 0 ? 1 : -1);
    } else {
      const Number exact = six_volumes(mesh.nodes, corners);
      windings.push_back(exact > 0 ? 1 : exact < 0 ? -1 : 0);
    }
  }
  return windings;
}

std::vector<Triangle> surface_of(const Mesh& mesh) {
  const std::vector<Triangle> faces = outward_faces(mesh);
  const auto groups = grouped(faces);
  std::vector<bool> shared(faces.size());
  for (std::size_t i = 1; i < groups.size(); ++i) {
    if (groups[i].first != groups[i - 1].first) continue;
    shared[groups[i].second] = true;
    shared[groups[i - 1].second] = true;
  }
  std::vector<Triangle> surface;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    if (!shared[i]) surface.push_back(faces[i]);
  }
  return surface;
}

std::vector<std::size_t> repeated_tetrahedra(const Mesh& mesh) {
  const auto groups = grouped(mesh.tetrahedra);
  std::vector<std::size_t> repeats;
  for (std::size_t i = 1; i < groups.size(); ++i) {
    if (groups[i].first == groups[i - 1].first) repeats.push_back(groups[i].second);
  }
  std::sort(repeats.begin(), repeats.end());
  return repeats;
}

std::optional<std::size_t> find_overlap(const Mesh& mesh) {
  std::vector<std::pair<Triangle, std::size_t>> faces;
  for (Triangle face : outward_faces(mesh)) {
    std::rotate(face.begin(), std::min_element(face.begin(), face.end()), face.end());
    faces.emplace_back(face, faces.size() / kFaces.size());
  }
  std::sort(faces.begin(), faces.end());
  for (std::size_t i = 1; i < faces.size(); ++i) {
    if (faces[i].first == faces[i - 1].first) return faces[i].second;
  }
  return std::nullopt;
}

std::vector<bool> used_nodes(const std::vector<Tetrahedron>& tetrahedra, std::size_t count) {
  std::vector<bool> used(count);
  for (const Tetrahedron& corners : tetrahedra) {
    for (const std::uint32_t node : corners) used[node] = true;
  }
  return used;
}

std::optional<MeshFault> find_fault(const Mesh& mesh) {
  for (std::size_t i = 0; i < mesh.tetrahedra.size(); ++i) {
    for (const std::uint32_t node : mesh.tetrahedra[i]) {
      if (node < mesh.nodes.size()) continue;
      return MeshFault{i, fmt::format("names particle {}, but there are only {}, numbered from 0",
                                      node, mesh.nodes.size())};
    }
  }
  const std::vector<int> windings = windings_of(mesh);
  for (std::size_t i = 0; i < windings.size(); ++i) {
    if (windings[i] == 0) return MeshFault{i, "is flat: its four corners lie in one plane"};
  }
  const std::vector<std::size_t> repeats = repeated_tetrahedra(mesh);
  if (!repeats.empty()) return MeshFault{repeats.front(), "has the corners of an earlier one"};
  return std::nullopt;
}

}  // namespace validation
