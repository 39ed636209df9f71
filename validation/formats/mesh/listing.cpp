#include "formats/mesh/listing.hpp"

#include <fmt/format.h>

namespace validation::mesh_formats {

void Listing::read_node(Scanner& scanner, std::uint64_t tag, std::size_t size) {
  scanner.check_entries(nodes.size() + 1, "nodes");
  Vector position = scanner.point(size);
  nodes.push_back({tag, scanner.place(), std::move(position)});
}

void Listing::read_tetrahedron(Scanner& scanner, std::uint64_t tag, std::uint64_t count,
                               std::size_t size) {
  constexpr std::string_view kWhat = "a node of a tetrahedron";
  scanner.check_entries(tetrahedra.size() + 1, "tetrahedra");
  ListedTetrahedron listed{.tag = tag};
  for (std::uint64_t& corner : listed.corners) {
    corner = scanner.whole(kWhat, size);
    if (&corner == listed.corners.data()) listed.place = scanner.place();
  }
  scanner.skip(count - 4, kWhat, size);
  higher_order = higher_order || count > 4;
  tetrahedra.push_back(listed);
}

void Listing::warn(const Scanner& scanner, std::string_view text) {
  warnings.push_back(scanner.place().message(scanner.file(), text));
}

void refuse_other_solids(const Scanner& scanner, CellShape shape) {
  if (shape == CellShape::flat || shape == CellShape::tetrahedron) return;
  const std::string_view name = shape == CellShape::hexahedron ? "hexahedra"
                                : shape == CellShape::prism    ? "prisms"
                                : shape == CellShape::pyramid  ? "pyramids"
                                                               : "polyhedra";
  scanner.refuse(fmt::format("the mesh holds {}; mesh the solid with tetrahedra alone", name));
}

bool is_tetrahedral_number(std::uint64_t nodes) {
  constexpr std::uint64_t kHighestOrder = 10;
  for (std::uint64_t order = 1; order <= kHighestOrder; ++order) {
    if (nodes == (order + 1) * (order + 2) * (order + 3) / 6) return true;
  }
  return false;
}

}  // namespace validation::mesh_formats
