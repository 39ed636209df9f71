#include "formats/mesh/vtk_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace validation::mesh_formats {
namespace {

std::optional<CellShape> shape_of(std::uint64_t type) {
  const auto among = [&](std::initializer_list<std::uint64_t> types) {
    return std::find(types.begin(), types.end(), type) != types.end();
  };
  if (among({10, 24, 71, 78})) return CellShape::tetrahedron;
  if (type < 10 || among({21, 22, 23, 28, 30, 34, 35, 36, 68, 69, 70, 75, 76, 77})) {
    return CellShape::flat;
  }
  if (among({11, 12, 25, 29, 33, 72, 79})) return CellShape::hexahedron;
  if (among({13, 15, 16, 26, 31, 32, 73, 80})) return CellShape::prism;
  if (among({14, 27, 37, 74, 81})) return CellShape::pyramid;
  if (among({41, 42})) return CellShape::polyhedron;
  return std::nullopt;
}

}  // namespace

VtkCell VtkCell::read(Scanner& scanner, std::uint64_t tag, std::uint64_t nodes, std::size_t size) {
  VtkCell cell{.nodes = nodes, .start = {.tag = tag}};
  for (std::uint64_t i = 0; i < nodes; ++i) {
    const std::uint64_t node = scanner.whole("a point of a cell", size);
    if (i == 0) cell.start.place = scanner.place();
    if (i < 4) cell.start.corners[i] = node;
  }
  return cell;
}

bool VtkCell::read_type(Scanner& scanner, std::size_t size, Listing& listing) const {
  const std::uint64_t type = scanner.whole("a cell's type", size);
  const std::optional<CellShape> shape = shape_of(type);
  if (!shape) scanner.refuse(fmt::format("cell type {} is not known", type));
  refuse_other_solids(scanner, *shape);
  if (shape == CellShape::flat) {
    const bool start_of_a_tetrahedral_type = type == 1 || type == 2 || type == 7;
    if (start_of_a_tetrahedral_type && nodes >= 4 && scanner.ended_abruptly()) {
      scanner.refuse_word("", "the rest of a cell's type");
    }
    ++listing.flat_cells;
    return false;
  }
  constexpr std::uint64_t kWithFaceAndBodyCentres = 15;
  if (!is_tetrahedral_number(nodes) && nodes != kWithFaceAndBodyCentres) {
    scanner.refuse(
        fmt::format("cell {} has {} points, but its type is a tetrahedron's", start.tag, nodes));
  }
  listing.higher_order = listing.higher_order || nodes > 4;
  listing.tetrahedra.push_back(start);
  return true;
}

}  // namespace validation::mesh_formats
