// MEDIT's .mesh as text, with the keywords of libMeshb. Each keyword has a count and then that many
// lines; nodes are numbered from 1, and every node and cell ends in a reference number.

#include <fmt/format.h>

#include <cctype>
#include <optional>

#include "formats/mesh/listing.hpp"

namespace validation::mesh_formats {
namespace {

bool is_keyword(std::string_view word) {
  return !word.empty() && std::isalpha(static_cast<unsigned char>(word.front())) != 0;
}

// The shape that a keyword lists, at any order: `Tetrahedra`, `TetrahedraP2`, `HexahedraQ2`.
std::optional<CellShape> shape_listed_by(std::string_view keyword) {
  if (keyword.size() > 2 && std::isdigit(static_cast<unsigned char>(keyword.back())) != 0) {
    keyword.remove_suffix(2);
  }
  for (const auto& [name, shape] : {std::pair{"Edges", CellShape::flat},
                                    {"Triangles", CellShape::flat},
                                    {"Quadrilaterals", CellShape::flat},
                                    {"Tetrahedra", CellShape::tetrahedron},
                                    {"Hexahedra", CellShape::hexahedron},
                                    {"Hexaedra", CellShape::hexahedron},
                                    {"Prisms", CellShape::prism},
                                    {"Pentahedra", CellShape::prism},
                                    {"Pyramids", CellShape::pyramid},
                                    {"Polyhedra", CellShape::polyhedron}}) {
    if (same_word(keyword, name)) return shape;
  }
  return std::nullopt;
}

void read_vertices(Scanner& in, Listing& listing) {
  const std::uint64_t count = in.entries(in.count("the number of vertices"), "vertices");
  for (std::uint64_t i = 0; i < count; ++i) {
    in.begin_record();
    listing.read_node(in, listing.nodes.size() + 1);
    in.skip(1, "a reference number after the three coordinates");
    in.end_record();
  }
}

// The line's length gives the order, because Gmsh lists some higher orders as plain `Tetrahedra`.
void read_tetrahedron(Scanner& in, Listing& listing) {
  in.begin_record();
  listing.read_tetrahedron(in, listing.tetrahedra.size() + 1, 4);
  in.skip(1, "a reference number after the four corners");
  const std::size_t nodes = 4 + in.skip_rest_of_record();
  if (!is_tetrahedral_number(nodes)) {
    in.refuse(fmt::format("a tetrahedron cannot have {} nodes and a reference number", nodes));
  }
  listing.higher_order = listing.higher_order || nodes > 4;
}

void read_cells(Scanner& in, Listing& listing, CellShape shape) {
  const std::uint64_t count = in.entries(in.count("a number of cells"), "cells");
  if (count > 0) refuse_other_solids(in, shape);
  for (std::uint64_t i = 0; i < count; ++i) {
    if (shape == CellShape::tetrahedron) {
      read_tetrahedron(in, listing);
    } else {
      in.begin_record();
      in.count("a node of an edge or a face");
      in.skip_rest_of_record();
      ++listing.flat_cells;
    }
  }
}

}  // namespace

Listing read_medit(Scanner& scanner) {
  Listing listing{.format = "MEDIT", .node_file = scanner.file(), .cell_file = scanner.file()};
  for (std::string_view word = scanner.word(); !same_word(word, "End"); word = scanner.word()) {
    if (word.empty() && !listing.tetrahedra.empty()) {
      listing.warn(scanner, "there is no 'End', so the file may be cut off");
      break;
    }
    if (!is_keyword(word)) scanner.refuse_word(word, "a keyword, such as Tetrahedra or End");
    if (same_word(word, "Dimension")) {
      const std::uint64_t dimension = scanner.count("the dimension");
      if (dimension != 3)
        scanner.refuse(fmt::format("the mesh has {} dimensions, not 3", dimension));
    } else if (same_word(word, "Vertices")) {
      read_vertices(scanner, listing);
    } else if (const auto shape = shape_listed_by(word)) {
      read_cells(scanner, listing, *shape);
    } else {
      while (!scanner.peek().empty() && !is_keyword(scanner.peek())) scanner.word();
    }
  }
  return listing;
}

}  // namespace validation::mesh_formats
