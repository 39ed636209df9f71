// VTK's legacy format, after "VTK File Formats" in its documentation. From version 5.1 a list of
// cells is two arrays, OFFSETS and CONNECTIVITY. Binary data is big-endian.

#include <fmt/format.h>

#include <algorithm>

#include "formats/mesh/listing.hpp"
#include "formats/mesh/vtk_cells.hpp"

namespace validation::mesh_formats {
namespace {

bool is_any(std::string_view word, std::initializer_list<std::string_view> keywords) {
  return std::any_of(keywords.begin(), keywords.end(),
                     [&](std::string_view keyword) { return same_word(word, keyword); });
}

// Attributes follow the geometry, and are not read.
bool ends_geometry(std::string_view word) { return is_any(word, {"", "POINT_DATA", "CELL_DATA"}); }

class VtkReader {
 public:
  explicit VtkReader(Scanner& scanner) : in_(scanner) {}

  Listing read() && {
    read_header();
    expect_section("POINTS");
    read_points();
    expect_section("CELLS");
    read_cells();
    read_types();
    return std::move(listing_);
  }

 private:
  void read_header() {
    std::string_view version = in_.rest_of_line();
    version = version.substr(std::min(version.find_first_of("0123456789"), version.size()));
    version = version.substr(0, version.find_first_not_of("0123456789."));
    in_.rest_of_line();  // the title
    const std::string_view encoding = in_.word();
    if (!is_any(encoding, {"ASCII", "BINARY"})) in_.refuse_word(encoding, "ASCII or BINARY");
    in_.expect("DATASET");
    const std::string_view dataset = in_.word();
    if (!same_word(dataset, "UNSTRUCTURED_GRID")) {
      in_.refuse_word(dataset, "UNSTRUCTURED_GRID, the one kind of dataset with tetrahedra");
    }
    if (same_word(encoding, "BINARY")) in_.set_encoding(Encoding::big_endian);
    listing_.format = fmt::format("VTK {}{}", version, in_.is_binary() ? " binary" : "");
  }

  void skip_annotations(std::string_view next) {
    if (!is_any(in_.peek(), {"FIELD", "METADATA"})) return;
    while (!ends_geometry(in_.peek()) && !same_word(in_.peek(), next)) in_.word();
  }

  void expect_section(std::string_view keyword) {
    skip_annotations(keyword);
    in_.expect(keyword);
  }

  // Reads the name of an array's type, and returns the size of a binary value.
  std::size_t begin_array(std::initializer_list<std::string_view> narrow,
                          std::initializer_list<std::string_view> wide) {
    const std::string_view type = in_.word();
    if (type.empty() || (in_.is_binary() && !is_any(type, narrow) && !is_any(type, wide))) {
      in_.refuse_word(type, fmt::format("the type {} or {}", *narrow.begin(), *wide.begin()));
    }
    in_.begin_data();
    return is_any(type, wide) ? 8 : 4;
  }

  std::size_t begin_indices(std::string_view keyword) {
    expect_section(keyword);
    return begin_array({"vtktypeint32", "vtktypeuint32", "int", "unsigned_int", "vtkIdType"},
                       {"vtktypeint64", "vtktypeuint64", "long", "unsigned_long"});
  }

  void read_points() {
    const std::uint64_t count = in_.entries(in_.count("the number of points"), "points");
    const std::size_t size = begin_array({"float", "vtktypefloat32"}, {"double", "vtktypefloat64"});
    for (std::uint64_t i = 0; i < count; ++i) listing_.read_node(in_, i, size);
  }

  void read_cell(std::uint64_t nodes, std::size_t size) {
    cells_.push_back(VtkCell::read(in_, cells_.size(), nodes, size));
  }

  void read_cells() {
    const std::uint64_t count = in_.entries(in_.count("the number of cells"), "cells");
    const std::uint64_t promised = in_.count("the size of the list of cells");
    const Place header = in_.place();
    in_.begin_data();
    const std::uint64_t found =
        in_.comes_next("OFFSETS") ? read_cell_arrays(count) : read_cell_list(count);
    if (found == promised) return;
    listing_.warnings.push_back(header.message(
        in_.file(), fmt::format("CELLS gives its size as {}, but it is {}", promised, found)));
  }

  std::uint64_t read_cell_list(std::uint64_t count) {
    std::uint64_t values = 0;
    for (std::uint64_t i = 0; i < count; ++i) {
      read_cell(in_.whole("a cell's number of points"), 4);
      values += 1 + cells_.back().nodes;
    }
    return values;
  }

  std::uint64_t read_cell_arrays(std::uint64_t count) {
    const std::size_t offset_size = begin_indices("OFFSETS");
    std::vector<std::uint64_t> offsets;
    while (offsets.size() < count) {
      const std::uint64_t offset = in_.whole("an offset", offset_size);
      if (offsets.empty() ? offset != 0 : offset < offsets.back()) {
        in_.refuse("OFFSETS must start at 0 and never fall");
      }
      offsets.push_back(offset);
    }
    const std::size_t size = begin_indices("CONNECTIVITY");
    for (std::size_t i = 1; i < offsets.size(); ++i) read_cell(offsets[i] - offsets[i - 1], size);
    return offsets.empty() ? 0 : offsets.back();
  }

  void read_types() {
    const bool cells_may_be_cut = in_.ended_abruptly();
    skip_annotations("CELL_TYPES");
    if (!cells_may_be_cut && ends_geometry(in_.peek())) return assume_tetrahedra();
    in_.expect("CELL_TYPES");
    const std::uint64_t count = in_.count("the number of cell types");
    if (!in_.is_binary() && ends_geometry(in_.peek())) return assume_tetrahedra();
    if (count != cells_.size()) {
      in_.refuse(fmt::format("there are {} cell types for {} cells", count, cells_.size()));
    }
    in_.begin_data();
    for (const VtkCell& cell : cells_) cell.read_type(in_, 4, listing_);
  }

  void assume_tetrahedra() {
    for (const VtkCell& cell : cells_) {
      if (cell.nodes != 4) in_.refuse("the list of CELL_TYPES is missing; the file may be cut off");
      listing_.tetrahedra.push_back(cell.start);
    }
    listing_.warn(
        in_,
        "there is no list of cell types; each cell has 4 points, and is taken for a tetrahedron");
  }

  Scanner& in_;
  Listing listing_{.node_file = in_.file(), .cell_file = in_.file()};
  std::vector<VtkCell> cells_;
};

}  // namespace

Listing read_vtk(Scanner& scanner) { return VtkReader(scanner).read(); }

}  // namespace validation::mesh_formats
