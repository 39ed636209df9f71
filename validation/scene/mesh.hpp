#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "numbers/triple.hpp"

namespace validation {

using Tetrahedron = std::array<std::uint32_t, 4>;  ///< node indices, wound either way
using Triangle = std::array<std::uint32_t, 3>;

/// The rest shape of a deformable body.
struct Mesh {
  std::vector<Vector> nodes;
  std::vector<Tetrahedron> tetrahedra;

  friend bool operator==(const Mesh&, const Mesh&) = default;
};

/// A box of full size `size` about the origin. Nodes are numbered x fastest, then y, then z; each
/// cell has five tetrahedra, alternating from cell to cell so that faces match. A cell whose
/// indices have an even sum has its central tetrahedron on the corners of even parity.
/// @throws std::invalid_argument unless sizes and counts are positive and within the limit.
Mesh box_mesh(const Vector& size, const std::array<int, 3>& cells);

/// The faces that belong to one tetrahedron only, wound outwards, in the order of their tetrahedra.
std::vector<Triangle> surface_of(const Mesh& mesh);

/// Six times a tetrahedron's volume, with the sign of its winding.
template <class T>
T six_volumes(const std::vector<Triple<T>>& nodes, const Tetrahedron& corners) {
  const Triple<T>& origin = nodes[corners[0]];
  return dot(cross(nodes[corners[1]] - origin, nodes[corners[2]] - origin),
             nodes[corners[3]] - origin);
}

/// Each tetrahedron's winding, decided exactly: 1 if its first three corners run anticlockwise as
/// seen from the fourth, −1 if clockwise, and 0 if it is flat.
std::vector<int> windings_of(const Mesh& mesh);

/// The indices, ascending, of the tetrahedra that have the same corners as an earlier one.
std::vector<std::size_t> repeated_tetrahedra(const Mesh& mesh);

struct MeshFault {
  std::size_t tetrahedron = 0;
  std::string cause;  ///< goes on from the tetrahedron's name: "is flat…"
};

/// A tetrahedron that names a missing node, is flat, or repeats another, if there is one.
std::optional<MeshFault> find_fault(const Mesh& mesh);

/// A tetrahedron that lies on the same side of a face as an earlier one, if there is one.
std::optional<std::size_t> find_overlap(const Mesh& mesh);

/// For each of `count` nodes, whether it is a corner of some tetrahedron.
std::vector<bool> used_nodes(const std::vector<Tetrahedron>& tetrahedra, std::size_t count);

/// The nodes, rounded to doubles.
std::vector<Triple<double>> rounded_nodes(const Mesh& mesh);

}  // namespace validation
