// TetGen's .node and .ele files, after its manual (version 1.5, section 5.2).

#include <fmt/format.h>

#include "formats/mesh/listing.hpp"

namespace validation::mesh_formats {
namespace {

// A header may stop after its first number.
std::uint64_t count_or(Scanner& in, std::string_view what, std::uint64_t usual) {
  return in.peek().empty() ? usual : in.count(what);
}

// Reads lines of a tag, what `read_item` takes, and `extras` attributes; then the end of the file.
void read_lines(Scanner& in, Listing& listing, std::uint64_t count, std::uint64_t extras,
                std::string_view item, const auto& read_item) {
  const std::string what = fmt::format("the number of a {} (the header counts {})", item, count);
  bool warned = false;
  for (std::uint64_t i = 0; i < count; ++i) {
    in.begin_record();
    read_item(in.count(what));
    if (extras == 0 && in.ended_abruptly()) {
      listing.warn(in,
                   "the last line has no end; if the file was cut off, its last number is wrong");
    }
    in.skip(extras, "an attribute or marker, as the header announces");
    if (in.skip_rest_of_record() > 0 && !warned) {
      listing.warn(in, "there are more values than the header announces; the rest are ignored");
      warned = true;
    }
  }
  if (in.peek().empty()) return;
  in.refuse_word(in.word(), fmt::format("the end of the file (the header counts {})", count));
}

void read_nodes(Scanner& in, Listing& listing) {
  in.begin_record();
  const std::uint64_t count = in.entries(in.count("the number of nodes"), "nodes");
  const std::uint64_t dimension = count_or(in, "the dimension", 3);
  if (dimension != 3) in.refuse(fmt::format("the nodes have {} dimensions, not 3", dimension));
  const std::uint64_t attributes = count_or(in, "the number of attributes", 0);
  const std::uint64_t markers = count_or(in, "0, or 1 for boundary markers", 0) == 0 ? 0 : 1;
  in.skip_rest_of_record();
  read_lines(in, listing, count, attributes + markers, "node",
             [&](std::uint64_t tag) { listing.read_node(in, tag); });
}

void read_elements(Scanner& in, Listing& listing) {
  in.begin_record();
  const std::uint64_t count = in.entries(in.count("the number of tetrahedra"), "tetrahedra");
  const std::uint64_t nodes = count_or(in, "the number of nodes of a tetrahedron", 4);
  if (nodes != 4 && nodes != 10) {
    in.refuse(fmt::format("the elements have {} nodes, but a tetrahedron has 4 or 10", nodes));
  }
  const std::uint64_t attributes = count_or(in, "the number of attributes", 0);
  in.skip_rest_of_record();
  read_lines(in, listing, count, attributes, "tetrahedron",
             [&](std::uint64_t tag) { listing.read_tetrahedron(in, tag, nodes); });
}

}  // namespace

Listing read_tetgen(Scanner& nodes, Scanner& elements) {
  Listing listing{.format = "TetGen", .node_file = nodes.file(), .cell_file = elements.file()};
  nodes.allow_comments();
  elements.allow_comments();
  read_nodes(nodes, listing);
  read_elements(elements, listing);
  return listing;
}

}  // namespace validation::mesh_formats
