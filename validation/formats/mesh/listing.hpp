#pragma once

// What the reader of each format returns: a file's nodes and tetrahedra, under the file's own tags.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/mesh/scanner.hpp"

namespace validation::mesh_formats {

struct ListedNode {
  std::uint64_t tag = 0;
  Place place;
  Vector position;
};

struct ListedTetrahedron {
  std::uint64_t tag = 0;
  Place place;
  std::array<std::uint64_t, 4> corners{};  ///< node tags
};

struct Listing {
  std::string format;
  std::string node_file;
  std::string cell_file;
  std::vector<ListedNode> nodes;
  std::vector<ListedTetrahedron> tetrahedra;
  bool higher_order = false;     ///< some tetrahedra have nodes besides their corners
  std::uint64_t flat_cells = 0;  ///< points, lines and faces
  std::vector<std::string> warnings;
  /// The bits of a node's tag that the file shows. The others tell apart the instances of a part.
  std::uint64_t shown_bits = ~std::uint64_t{0};

  /// Reads a point as the node `tag`. A binary coordinate has `size` bytes.
  void read_node(Scanner& scanner, std::uint64_t tag, std::size_t size = 8);
  /// Reads the tags of a tetrahedron's `count` nodes, of which the first four are its corners.
  void read_tetrahedron(Scanner& scanner, std::uint64_t tag, std::uint64_t count,
                        std::size_t size = 4);
  void warn(const Scanner& scanner, std::string_view text);
};

enum class CellShape { flat, tetrahedron, hexahedron, prism, pyramid, polyhedron };

/// Refuses a solid cell other than a tetrahedron: leaving it out would leave a hole.
void refuse_other_solids(const Scanner& scanner, CellShape shape);

/// Whether a complete tetrahedron of some order has that many nodes: 4, 10, 20, 35 and so on.
bool is_tetrahedral_number(std::uint64_t nodes);

/// Each of these throws InputError. All but TetGen's are told by the start of the file.
Listing read_gmsh(Scanner& scanner);
Listing read_medit(Scanner& scanner);
Listing read_vtk(Scanner& scanner);
Listing read_vtu(Scanner& scanner);
Listing read_abaqus(Scanner& scanner);
Listing read_tetgen(Scanner& nodes, Scanner& elements);

}  // namespace validation::mesh_formats
