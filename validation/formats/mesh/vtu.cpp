// VTK's XML format for an unstructured grid, after "VTK File Formats" in its documentation.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <pugixml.hpp>

#include "formats/mesh/listing.hpp"
#include "formats/mesh/vtk_cells.hpp"
#include "formats/mesh/vtu_bytes.hpp"
#include "scene/names.hpp"
#include "scene/source.hpp"

namespace validation::mesh_formats {
namespace {

// The bytes in a value of a type such as `UInt32`, or 0 if it is not of that kind.
std::size_t size_of_type(std::string_view type, std::string_view kind) {
  if (type.starts_with('U')) type.remove_prefix(1);
  for (const std::size_t size : {1, 2, 4, 8}) {
    if (type == fmt::format("{}{}", kind, 8 * size) && (kind == "Int" || size >= 4)) return size;
  }
  return 0;
}

struct VtuArray {
  Scanner values;
  std::size_t size;  // of a binary value

  void expect_end() {
    if (values.is_binary() ? !values.rest().empty() : !values.word().empty())
      values.refuse("the array holds more values than its piece has use for");
  }
};

class VtuReader {
 public:
  explicit VtuReader(const Scanner& scanner)
      : file_(scanner.file()), first_line_(scanner.next_line()) {
    parse(scanner.rest());
  }

  Listing read() && {
    const pugi::xml_node root = document_.document_element();
    const std::string_view type = root.attribute("type").value();
    if (root.name() != std::string_view("VTKFile"))
      refuse(root, "the file is XML, but not VTK's: it starts with " + in_quotes(root.name()));
    if (type != "UnstructuredGrid") {
      refuse(root, fmt::format("the file's type is {}, but only UnstructuredGrid (.vtu) is read",
                               in_quotes(type)));
    }
    read_packing(root);
    std::size_t pieces = 0;
    for (const pugi::xml_node piece : root.child("UnstructuredGrid").children("Piece")) {
      read_piece(piece);
      ++pieces;
    }
    listing_.format = has_binary_ ? "VTK XML binary" : "VTK XML";
    if (pieces > 1) listing_.format += fmt::format(" in {} pieces", pieces);
    return std::move(listing_);
  }

 private:
  // Raw appended data is not XML, so the parser is shown an empty element in its place.
  void parse(std::string_view bytes) {
    const std::size_t data = bytes.find('_', bytes.find('>', bytes.find("<AppendedData")));
    text_ = bytes.substr(0, data);
    if (data != std::string_view::npos) {
      appended_ = bytes.substr(data + 1);
      text_ += "</AppendedData></VTKFile>";
    }
    for (std::size_t i = 0; i < text_.size(); ++i) {
      if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) line_ends_.push_back(i);
    }
    const pugi::xml_parse_result result = document_.load_buffer_inplace(
        text_.data(), text_.size(), pugi::parse_default, pugi::encoding_utf8);
    if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
    if (!result) {
      throw error_at(file_, line_at(result.offset),
                     fmt::format("the XML is broken or cut off: {}", result.description()));
    }
  }

  [[nodiscard]] std::size_t line_at(std::ptrdiff_t offset) const {
    const auto end = std::ranges::lower_bound(line_ends_, static_cast<std::size_t>(offset));
    return first_line_ + static_cast<std::size_t>(end - line_ends_.begin());
  }

  [[nodiscard]] Scanner text_at(pugi::xml_node node, const char* text) const {
    return {text, Encoding::text, file_, line_at(node.offset_debug())};
  }

  [[noreturn]] void refuse(pugi::xml_node node, std::string_view cause) const {
    text_at(node, "").refuse(cause);
  }

  [[nodiscard]] std::uint64_t count(pugi::xml_node node, const char* attribute) const {
    if (!node.attribute(attribute))
      refuse(node, fmt::format("<{}> has no {}", node.name(), attribute));
    return text_at(node, node.attribute(attribute).value()).count(attribute);
  }

  /// Which of `known` an attribute is; the first if it is absent.
  [[nodiscard]] std::string_view choice(pugi::xml_node node, const char* attribute,
                                        std::initializer_list<std::string_view> known) const {
    const std::string_view value = node.attribute(attribute).value();
    if (value.empty()) return *known.begin();
    if (std::ranges::find(known, value) != known.end()) return value;
    refuse(node, fmt::format("{} is {}, but only {} can be read", attribute, in_quotes(value),
                             fmt::join(known, " or ")));
  }

  void read_packing(pugi::xml_node root) {
    if (choice(root, "byte_order", {"LittleEndian", "BigEndian"}) == "BigEndian")
      packing_.byte_order = Encoding::big_endian;
    packing_.header_size = size_of_type(choice(root, "header_type", {"UInt32", "UInt64"}), "Int");
  }

  // A file may name a compressor that its text arrays never use.
  std::string bytes_of(pugi::xml_node array, bool is_appended, std::size_t line) {
    const pugi::xml_node root = document_.document_element();
    packing_.is_compressed = *root.attribute("compressor").value() != '\0' &&
                             !choice(root, "compressor", {"vtkZLibDataCompressor"}).empty();
    has_binary_ = true;
    if (!is_appended) return packing_.unpack(array.text().get(), true, file_, line);
    const std::uint64_t offset = count(array, "offset");
    if (offset > appended_.size()) refuse(array, "the array is cut off");
    if (!appended_is_base64_) {
      appended_is_base64_ =
          choice(root.child("AppendedData"), "encoding", {"base64", "raw"}) == "base64";
    }
    return packing_.unpack(appended_.substr(offset), *appended_is_base64_, file_, line);
  }

  /// The array called `name` in a piece's `group`, or with no name its first.
  VtuArray open(pugi::xml_node piece, const char* group, const char* name, std::string_view kind) {
    const pugi::xml_node arrays = piece.child(group);
    const pugi::xml_node array = name == nullptr
                                     ? arrays.child("DataArray")
                                     : arrays.find_child_by_attribute("DataArray", "Name", name);
    if (!array)
      refuse(piece, fmt::format("the piece has no array of {}", name == nullptr ? "points" : name));
    if (name == nullptr && count(array, "NumberOfComponents") != 3)
      refuse(array, "the points must have 3 components");
    const std::string_view format = choice(array, "format", {"ascii", "binary", "appended"});
    if (format == "ascii") {
      const pugi::xml_node text = array.text().data();
      return {text_at(text.empty() ? array : text, text.value()), 0};
    }
    const std::string_view type = array.attribute("type").value();
    const std::size_t size = size_of_type(type, kind);
    if (size == 0)
      refuse(array,
             fmt::format("expected the type {0}32 or {0}64, not {1}", kind, in_quotes(type)));
    const std::size_t line = line_at(array.offset_debug());
    return {{bytes_of(array, format == "appended", line), packing_.byte_order, file_, line}, size};
  }

  // Each piece has its own copy of the points on its border. Returns the tag of each point.
  std::vector<std::uint64_t> read_points(pugi::xml_node piece, std::uint64_t points) {
    for (; known_ < listing_.nodes.size(); ++known_) {
      const auto& [x, y, z] = listing_.nodes[known_].position;
      earlier_points_.try_emplace({x, y, z}, known_);
    }
    VtuArray array = open(piece, "Points", nullptr, "Float");
    std::vector<std::uint64_t> tags;
    while (tags.size() < points) {
      listing_.read_node(array.values, listing_.nodes.size(), array.size);
      const ListedNode& node = listing_.nodes.back();
      const auto same = earlier_points_.find({node.position.x, node.position.y, node.position.z});
      tags.push_back(same == earlier_points_.end() ? node.tag : same->second);
    }
    array.expect_end();
    return tags;
  }

  void read_piece(pugi::xml_node piece) {
    const Scanner header = text_at(piece, "");
    const std::uint64_t points = header.entries(count(piece, "NumberOfPoints"), "points");
    const std::uint64_t cells = header.entries(count(piece, "NumberOfCells"), "cells");
    header.check_entries(cells_ + cells, "cells");
    if (cells == 0) return;
    const std::vector<std::uint64_t> tags = read_points(piece, points);
    VtuArray offsets = open(piece, "Cells", "offsets", "Int");
    VtuArray corners = open(piece, "Cells", "connectivity", "Int");
    VtuArray types = open(piece, "Cells", "types", "Int");
    for (std::uint64_t i = 0, start = 0; i < cells; ++i) {
      const std::uint64_t end = offsets.values.whole("an offset", offsets.size);
      if (end < start) offsets.values.refuse("the offsets must never fall");
      const VtkCell cell = VtkCell::read(corners.values, cells_++, end - start, corners.size);
      start = end;
      if (cell.read_type(types.values, types.size, listing_))
        retag(listing_.tetrahedra.back(), tags, corners.values);
    }
    for (VtuArray* array : {&offsets, &corners, &types}) array->expect_end();
  }

  static void retag(ListedTetrahedron& listed, const std::vector<std::uint64_t>& tags,
                    const Scanner& at) {
    for (std::uint64_t& corner : listed.corners) {
      if (corner >= tags.size())
        at.refuse(
            fmt::format("tetrahedron {} names node {}, which is missing", listed.tag, corner));
      corner = tags[corner];
    }
  }

  std::string file_;
  std::size_t first_line_;
  std::string text_;
  std::vector<std::size_t> line_ends_;
  std::string_view appended_;
  std::optional<bool> appended_is_base64_;
  pugi::xml_document document_;
  VtuPacking packing_;
  bool has_binary_ = false;
  Listing listing_{.node_file = file_, .cell_file = file_};
  std::uint64_t cells_ = 0;
  std::map<std::array<Number, 3>, std::uint64_t> earlier_points_;  // the first `known_` nodes
  std::size_t known_ = 0;
};

}  // namespace

Listing read_vtu(Scanner& scanner) { return VtuReader(scanner).read(); }

}  // namespace validation::mesh_formats
