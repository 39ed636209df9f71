// Gmsh's MSH, after its reference manual: sections 9.1 (version 4.1), 9.3.1 (2) and 9.3.2 (1).
// Version 4.0 is 4.1 with shorter headers, 32-bit tags, and each node's tag beside its position.

#include <fmt/format.h>

#include "formats/mesh/listing.hpp"
#include "scene/names.hpp"

namespace validation::mesh_formats {
namespace {

struct ElementType {
  std::uint64_t code;
  std::uint64_t nodes;
  CellShape shape = CellShape::flat;
};

constexpr auto kTetrahedron = CellShape::tetrahedron;
constexpr auto kHexahedron = CellShape::hexahedron;
constexpr auto kPrism = CellShape::prism;
constexpr auto kPyramid = CellShape::pyramid;

// clang-format off
constexpr std::initializer_list<ElementType> kElementTypes{
    {15, 1},                                                         // point
    {1, 2}, {8, 3}, {26, 4}, {27, 5}, {28, 6},                       // lines, to the tenth order
    {62, 7}, {63, 8}, {64, 9}, {65, 10}, {66, 11},
    {2, 3}, {9, 6}, {21, 10}, {23, 15}, {25, 21},                    // triangles
    {42, 28}, {43, 36}, {44, 45}, {45, 55}, {46, 66},
    {20, 9}, {22, 12}, {24, 15},                                     // with nodes on edges alone
    {52, 18}, {53, 21}, {54, 24}, {55, 27}, {56, 30},
    {3, 4}, {10, 9}, {36, 16}, {37, 25}, {38, 36},                   // quadrangles
    {16, 8}, {39, 12}, {40, 16}, {41, 20},
    {4, 4, kTetrahedron}, {11, 10, kTetrahedron}, {29, 20, kTetrahedron},
    {30, 35, kTetrahedron}, {31, 56, kTetrahedron}, {71, 84, kTetrahedron},
    {72, 120, kTetrahedron}, {73, 165, kTetrahedron}, {74, 220, kTetrahedron},
    {75, 286, kTetrahedron},
    {137, 16, kTetrahedron}, {32, 22, kTetrahedron}, {33, 28, kTetrahedron},  // on edges alone
    {79, 34, kTetrahedron}, {80, 40, kTetrahedron}, {81, 46, kTetrahedron},
    {82, 52, kTetrahedron}, {83, 58, kTetrahedron},
    {5, 8, kHexahedron}, {17, 20, kHexahedron}, {12, 27, kHexahedron},
    {92, 64, kHexahedron}, {93, 125, kHexahedron},
    {6, 6, kPrism}, {18, 15, kPrism}, {13, 18, kPrism},
    {7, 5, kPyramid}, {19, 13, kPyramid}, {14, 14, kPyramid}};
// clang-format on

enum class Version { v1, v2, v4_0, v4_1 };

constexpr std::size_t kInt = 4;
constexpr std::size_t kDouble = 8;

// Whether a word of the file is fit to stand in a message as it is.
bool is_plain(std::string_view word) { return in_quotes(word) == fmt::format("'{}'", word); }

class GmshReader {
 public:
  explicit GmshReader(Scanner& scanner) : in_(scanner) {}

  Listing read() && {
    bool has_elements = false;
    for (std::string_view name = in_.word(); !name.empty(); name = in_.word()) {
      if (!name.starts_with('$') || !is_plain(name))
        in_.refuse_word(name, "a section, such as $Nodes");
      const std::string end = fmt::format("$End{}", name.substr(1));
      if (same_word(name, "$MeshFormat")) {
        read_format();
      } else if (same_word(name, "$NOD") || same_word(name, "$ParametricNodes")) {
        read_legacy_nodes(same_word(name, "$ParametricNodes"));
      } else if (same_word(name, "$Nodes")) {
        read_nodes();
      } else if (same_word(name, "$Elements") || same_word(name, "$ELM")) {
        read_elements();
        has_elements = true;
      } else {
        in_.skip_to(end);
      }
      in_.expect(end);
    }
    if (!has_elements) in_.refuse_word("", "a section of elements");
    return std::move(listing_);
  }

 private:
  void read_format() {
    in_.set_encoding(Encoding::text);
    const std::string_view version = in_.word();
    if (version == "2" || (version.starts_with("2.") && is_plain(version))) {
      version_ = Version::v2;
    } else if (version == "4" || version == "4.0" || version == "4.1") {
      version_ = version == "4.1" ? Version::v4_1 : Version::v4_0;
    } else {
      in_.refuse_word(version, "MSH version 2, 4.0 or 4.1 (gmsh -format msh41 writes one)");
    }
    const bool binary = in_.count("0 for text or 1 for binary") != 0;
    count_size_ = in_.count("a size in bytes");
    listing_.format =
        fmt::format("Gmsh {}{}", version == "4" ? "4.0" : version, binary ? " binary" : "");
    if (!binary) return;
    if (count_size_ != 8 && (count_size_ != 4 || version_ == Version::v2)) {
      in_.refuse(fmt::format("binary values of {} bytes cannot be read", count_size_));
    }
    in_.set_encoding(Encoding::little_endian);
    in_.begin_data();
    const std::uint64_t one = in_.whole("the number 1, which shows the byte order");
    if (one == 0x01000000) {
      in_.set_encoding(Encoding::big_endian);
    } else if (one != 1) {
      in_.refuse("the binary data does not start with the number 1, so it is damaged");
    }
  }

  void read_nodes() {
    if (version_ == Version::v1) in_.refuse("$MeshFormat must come before $Nodes");
    if (version_ == Version::v2) return read_legacy_nodes(false);
    read_blocks("nodes", &GmshReader::read_node_block);
  }

  void read_elements() {
    if (version_ >= Version::v4_0) return read_blocks("elements", &GmshReader::read_element_block);
    const std::uint64_t count = in_.entries(in_.count("the number of elements"), "elements");
    in_.begin_data();
    for (std::uint64_t done = 0; done < count;) {
      done += in_.is_binary() ? read_legacy_element_run() : read_legacy_element_line();
    }
  }

  // Passes a node's coordinates on its curve or surface, which are of no use here.
  void skip_parameters(std::uint64_t count) {
    if (in_.is_binary()) in_.skip(count, "a parametric coordinate", kDouble);
    in_.skip_rest_of_record();
  }

  void read_legacy_nodes(bool parametric) {
    const std::uint64_t count = in_.entries(in_.count("the number of nodes"), "nodes");
    in_.begin_data();
    for (std::uint64_t i = 0; i < count; ++i) {
      in_.begin_record();
      listing_.read_node(in_, in_.whole("a node's tag"));
      if (parametric || (version_ == Version::v1 && !in_.peek().empty())) {  // 1 gives no notice
        const std::uint64_t dimension = in_.whole("a dimension");
        in_.skip(1, "an entity's tag");
        skip_parameters(dimension < 3 ? dimension : 0);
      }
      in_.end_record();
    }
  }

  const ElementType& read_type() {
    const std::uint64_t code = in_.whole("an element's type");
    for (const ElementType& type : kElementTypes) {
      if (type.code != code) continue;
      refuse_other_solids(in_, type.shape);
      return type;
    }
    in_.refuse(
        fmt::format("element type {} is not known; mesh with tetrahedra of order 1 to 10", code));
  }

  // Reads an element's nodes, which end its record.
  void finish_element(std::uint64_t tag, const ElementType& type) {
    if (type.shape == kTetrahedron) {
      listing_.read_tetrahedron(in_, tag, type.nodes, tag_size());
    } else {
      in_.skip(type.nodes, "a node of an element", tag_size());
      ++listing_.flat_cells;
    }
    in_.end_record();
  }

  std::uint64_t read_legacy_element_line() {
    in_.begin_record();
    const std::uint64_t tag = in_.count("an element's tag");
    const ElementType& type = read_type();
    in_.skip(version_ == Version::v1 ? 3 : in_.count("a number of tags"), "a tag");
    finish_element(tag, type);
    return 1;
  }

  std::uint64_t read_legacy_element_run() {
    const ElementType& type = read_type();
    const std::uint64_t count = in_.entries(in_.whole("a number of elements"), "elements");
    const std::uint64_t tags = in_.whole("a number of tags");
    for (std::uint64_t i = 0; i < count; ++i) {
      const std::uint64_t tag = in_.whole("an element's tag");
      in_.skip(tags, "a tag");
      finish_element(tag, type);
    }
    return count;
  }

  void read_blocks(std::string_view items, std::uint64_t (GmshReader::*read_block)()) {
    in_.begin_data();
    const std::uint64_t blocks = in_.whole("a number of blocks", count_size_);
    const std::uint64_t promised = in_.entries(in_.whole("a total", count_size_), items);
    const Place header = in_.place();
    if (version_ == Version::v4_1) in_.skip(2, "the range of the tags", count_size_);
    std::uint64_t found = 0;
    for (std::uint64_t i = 0; i < blocks; ++i) found += (this->*read_block)();
    if (found == promised) return;
    listing_.warnings.push_back(header.message(
        in_.file(),
        fmt::format("the header counts {} {}, but its blocks hold {}", promised, items, found)));
  }

  std::uint64_t read_dimension_of_entity() {
    if (version_ == Version::v4_0) in_.skip(1, "an entity's tag");
    const std::uint64_t dimension = in_.whole("a block's dimension");
    if (version_ == Version::v4_1) in_.skip(1, "an entity's tag");
    return dimension;
  }

  std::uint64_t read_node_block() {
    in_.begin_record();
    const std::uint64_t dimension = read_dimension_of_entity();
    const bool parametric = in_.whole("0, or 1 for parametric nodes") != 0;
    const std::uint64_t count = in_.entries(in_.whole("a number of nodes", count_size_), "nodes");
    in_.end_record();

    const auto read_tag = [&] { return in_.whole("a node's tag", tag_size()); };
    std::vector<std::uint64_t> tags;
    while (version_ == Version::v4_1 && tags.size() < count) tags.push_back(read_tag());
    for (std::uint64_t i = 0; i < count; ++i) {
      in_.begin_record();
      listing_.read_node(in_, version_ == Version::v4_1 ? tags[i] : read_tag());
      if (parametric) skip_parameters(dimension);
      in_.end_record();
    }
    return count;
  }

  std::uint64_t read_element_block() {
    in_.begin_record();
    read_dimension_of_entity();
    const ElementType& type = read_type();
    const std::uint64_t count =
        in_.entries(in_.whole("a number of elements", count_size_), "elements");
    in_.end_record();
    for (std::uint64_t i = 0; i < count; ++i) {
      in_.begin_record();
      finish_element(in_.whole("an element's tag", tag_size()), type);
    }
    return count;
  }

  [[nodiscard]] std::size_t tag_size() const {
    return version_ == Version::v4_1 ? count_size_ : kInt;
  }

  Scanner& in_;
  Listing listing_{.format = "Gmsh 1", .node_file = in_.file(), .cell_file = in_.file()};
  Version version_ = Version::v1;
  std::size_t count_size_ = 8;
};

}  // namespace

Listing read_gmsh(Scanner& scanner) { return GmshReader(scanner).read(); }

}  // namespace validation::mesh_formats
