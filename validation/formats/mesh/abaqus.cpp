// Abaqus's input format, which CalculiX shares. A line that starts with * is a keyword with its
// parameters, ** starts a comment, and other lines are data. Values are parted by commas, and a
// keyword or an element goes on in the next line if it ends in one.

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>

#include "formats/mesh/listing.hpp"
#include "scene/names.hpp"
#include "scene/source.hpp"

namespace validation::mesh_formats {
namespace {

using Values = std::vector<std::string_view>;

// An instance's number stands above these bits of a node's tag.
constexpr int kTagBits = 36;
constexpr std::uint64_t kLargestTag = (std::uint64_t{1} << kTagBits) - 1;

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

bool is_continued(std::string_view line) { return without_blanks(line).ends_with(','); }

Values values_of(std::string_view line) {
  Values values;
  for (line = without_blanks(line); !line.empty();) {
    const std::size_t end = std::min(line.find(','), line.size());
    values.push_back(without_blanks(line.substr(0, end)));
    line.remove_prefix(std::min(end + 1, line.size()));
  }
  while (!values.empty() && values.back().empty()) values.pop_back();
  return values;
}

/// In capitals and without blanks, as Abaqus compares them: `*ENDPART`, `*ELEMENT,TYPE=C3D4`.
struct Keyword {
  std::string text;

  [[nodiscard]] std::string_view name() const {
    return std::string_view(text).substr(0, text.find(','));
  }
  [[nodiscard]] std::string parameter(std::string_view key) const {
    const std::size_t at = text.find(fmt::format(",{}=", key));
    if (at == std::string::npos) return "";
    const std::size_t start = at + key.size() + 2;
    return text.substr(start, text.find(',', start) - start);
  }
};

struct AbaqusType {
  CellShape shape = CellShape::flat;
  std::size_t nodes = 0;  // of a tetrahedron
};

// Letters before and after C3D4 choose the physics and the formulation, which leave the shape.
AbaqusType abaqus_type(std::string_view type) {
  const auto is = [&](std::initializer_list<std::string_view> stems) {
    return std::ranges::any_of(stems, [&](auto stem) { return type.find(stem) != type.npos; });
  };
  if (is({"C3D4"})) return {CellShape::tetrahedron, 4};
  if (is({"C3D10"})) return {CellShape::tetrahedron, 10};
  if (is({"C3D8", "C3D20", "C3D27", "COH3D8", "SC8", "CSS8"})) return {CellShape::hexahedron};
  if (is({"C3D6", "C3D15", "COH3D6", "SC6"})) return {CellShape::prism};
  return {is({"C3D5"}) ? CellShape::pyramid : CellShape::flat};
}

/// Where an instance puts its part: moved, and then turned about a line.
struct Placement {
  Vector shift;
  Vector origin;
  std::array<Vector, 3> turn{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  // by columns

  // Rodrigues' formula. Quarter turns about an axis of rational length stay exact.
  void turn_about(const Vector& axis, const Number& degrees) {
    const Precise radians = degrees * Precise::pi() / 180;
    const auto rounded = [&](const Precise& value) {
      const Number number = Number::from_precise(value);
      return (degrees / 90).is_integer() ? Number(number.nearest()) : number;
    };
    const Number cosine = rounded(cos(radians));
    const Number sine = rounded(sin(radians));
    const Number square = dot(axis, axis);
    const Vector n = axis / square.exact_root().value_or(Number::from_precise(sqrt(square)));
    for (Vector& v : turn) v = cosine * v + sine * cross(n, v) + (1 - cosine) * dot(n, v) * n;
  }

  [[nodiscard]] Vector operator()(const Vector& point) const {
    const Vector arm = point + shift - origin;
    return origin + arm.x * turn[0] + arm.y * turn[1] + arm.z * turn[2];
  }
};

class AbaqusReader {
 public:
  explicit AbaqusReader(Scanner& scanner) : in_(scanner) { advance(); }

  Listing read() && {
    read_until("", model_);
    if (instances_ == 0) {
      for (const Listing& part : parts_) place(part, std::nullopt);
    }
    return std::move(model_);
  }

 private:
  void advance() {
    do line_ = in_.line();
    while (line_.starts_with("**"));
  }

  // Messages name the line last read, so a line is passed only once it has been dealt with.
  bool next_data() {
    advance();
    return !line_.empty() && !line_.starts_with('*');
  }

  Keyword keyword() {
    if (!line_.starts_with('*')) in_.refuse_word(line_, "a keyword, such as *NODE");
    Keyword found;
    do {
      for (const unsigned char letter : line_) {
        if (std::isspace(letter) == 0 && letter != '"')
          found.text += static_cast<char>(std::toupper(letter));
      }
    } while (is_continued(line_) && comes_a_parameter() && next_data());
    return found;
  }

  // Some writers end a keyword in a comma although its data comes next.
  bool comes_a_parameter() {
    const std::string_view next = in_.peek();
    return !next.empty() && std::isalpha(static_cast<unsigned char>(next.front())) != 0;
  }

  void skip_data() {
    while (next_data()) continue;
  }

  /// Reads keywords into `mesh`, up to and including `end`, or with none to the end of the file.
  void read_until(std::string_view end, Listing& mesh) {
    while (!line_.empty()) {
      const Keyword found = keyword();
      const std::string_view name = found.name();
      refuse_what_is_not_read(found);
      if (name == end) return skip_data();
      if (name == "*NODE") {
        while (next_data()) read_node(mesh);
      } else if (name == "*ELEMENT") {
        read_elements(found.parameter("TYPE"), mesh);
      } else if (name == "*SYSTEM") {
        if (next_data()) in_.refuse("*SYSTEM is not read; give the nodes in the part's own axes");
      } else if (name == "*PART" || name == "*ASSEMBLY" || name == "*INSTANCE") {
        read_block(found, end);
      } else {
        skip_data();
      }
    }
    if (!end.empty()) in_.refuse_word("", fmt::format("*END {}", end.substr(4)));
  }

  void refuse_what_is_not_read(const Keyword& found) const {
    const std::string_view name = found.name();
    const bool is_of_mesh = name == "*NODE" || name == "*ELEMENT";
    if (name == "*INCLUDE" || (is_of_mesh && !found.parameter("INPUT").empty())) {
      in_.refuse(
          "other files are not followed; name the one that holds the nodes and the elements, or "
          "paste its text here");
    }
    for (const char* maker : {"*NGEN", "*NFILL", "*NCOPY", "*NMAP", "*ELGEN", "*ELCOPY"}) {
      if (name == maker)
        in_.refuse(fmt::format("{} is not read; list each node and each element", name));
    }
    const std::string system = found.parameter("SYSTEM");
    if (name == "*NODE" && !system.empty() && system != "R")
      in_.refuse("only rectangular coordinates (SYSTEM=R) are read");
  }

  void read_block(const Keyword& found, std::string_view end) {
    const bool is_instance = found.name() == "*INSTANCE";
    if (!end.empty() && !(is_instance && end == "*ENDASSEMBLY"))
      in_.refuse_word(found.name(), fmt::format("*END {}", end.substr(4)));
    if (is_instance) return read_instance(found.parameter("PART"));
    const bool is_part = found.name() == "*PART";
    if (is_part && !part_names_.emplace(found.parameter("NAME"), parts_.size()).second)
      in_.refuse("an earlier part has the same name");
    skip_data();
    read_until(is_part ? "*ENDPART" : "*ENDASSEMBLY", is_part ? parts_.emplace_back() : model_);
  }

  [[nodiscard]] std::uint64_t tag_in(std::string_view text, std::string_view what) const {
    const std::uint64_t tag = in_.count_in(text, what);
    if (tag > kLargestTag) in_.refuse_word(text, what);
    return tag;
  }

  [[nodiscard]] Values values(std::size_t count, std::string_view what) const {
    Values found = values_of(line_);
    if (found.size() == count) return found;
    in_.refuse(fmt::format("expected {}, parted by commas, but the line has {} {}", what,
                           found.size(), found.size() == 1 ? "value" : "values"));
  }

  [[nodiscard]] Vector point_in(const Values& found, std::size_t first) const {
    const auto value = [&](std::size_t i) {
      return found[first + i].empty() ? Number() : in_.coordinate_in(found[first + i]);
    };
    return {value(0), value(1), value(2)};
  }

  void check_line_end() {
    if (in_.ended_abruptly()) model_.warn(in_, "the last line has no end, so it may be cut off");
  }

  void read_node(Listing& mesh) {
    in_.check_entries(++nodes_read_, "nodes");
    const Values found = values(4, "a node's number and three coordinates");
    mesh.nodes.push_back({tag_in(found[0], "a node's number"), in_.place(), point_in(found, 1)});
    check_line_end();
  }

  void read_elements(const std::string& name, Listing& mesh) {
    if (name.empty()) in_.refuse("*ELEMENT has no TYPE");
    const AbaqusType type = abaqus_type(name);
    while (next_data()) {
      refuse_other_solids(in_, type.shape);
      if (type.shape == CellShape::tetrahedron) {
        read_tetrahedron(type.nodes, mesh);
      } else if (!is_continued(line_) || in_.peek().starts_with('*')) {
        ++mesh.flat_cells;
      }
    }
  }

  void read_tetrahedron(std::size_t nodes, Listing& mesh) {
    in_.check_entries(++tetrahedra_read_, "tetrahedra");
    ListedTetrahedron listed{.place = in_.place()};
    std::vector<std::uint64_t> tags;
    do {
      for (const std::string_view text : values_of(line_))
        tags.push_back(tag_in(text, tags.empty() ? "an element's number" : "a node of an element"));
    } while (tags.size() <= nodes && is_continued(line_) && next_data());
    if (tags.size() != 1 + nodes) {
      throw InputError(listed.place.message(
          in_.file(), fmt::format("expected an element's number and {} nodes, but found {} values",
                                  nodes, tags.size())));
    }
    listed.tag = tags[0];
    std::copy_n(&tags[1], 4, listed.corners.begin());
    mesh.higher_order = mesh.higher_order || nodes > 4;
    mesh.tetrahedra.push_back(listed);
    check_line_end();
  }

  std::optional<Placement> read_placement() {
    if (!next_data()) return std::nullopt;
    Placement placement{.shift = point_in(values(3, "the instance's translation"), 0)};
    if (!next_data()) return placement;
    const Values found = values(7, "two points of the instance's axis and an angle");
    placement.origin = point_in(found, 0);
    const Vector axis = point_in(found, 3) - placement.origin;
    const Number degrees = in_.coordinate_in(found[6]);
    if (degrees != 0) {
      if (axis == Vector{}) in_.refuse("the two points of the instance's axis are the same");
      try {
        placement.turn_about(axis, degrees);
      } catch (const std::invalid_argument& error) {
        in_.refuse(error.what());
      }
    }
    advance();
    return placement;
  }

  // An instance that was meshed on its own holds the nodes and the elements itself.
  void read_instance(const std::string& part) {
    const auto known = part_names_.find(part);
    if (known == part_names_.end()) in_.refuse("no earlier *PART is called " + in_quotes(part));
    const std::optional<Placement> placement = read_placement();
    Listing own;
    read_until("*ENDINSTANCE", own);
    place(own.nodes.empty() && own.tetrahedra.empty() ? parts_[known->second] : own, placement);
  }

  void place(const Listing& part, const std::optional<Placement>& placement) {
    in_.check_entries(++instances_, "instances");
    in_.check_entries(model_.nodes.size() + part.nodes.size(), "nodes");
    in_.check_entries(model_.tetrahedra.size() + part.tetrahedra.size(), "tetrahedra");
    const std::uint64_t instance = instances_ << kTagBits;
    for (const ListedNode& node : part.nodes) {
      model_.nodes.push_back({instance | node.tag, node.place,
                              placement ? (*placement)(node.position) : node.position});
    }
    for (ListedTetrahedron listed : part.tetrahedra) {
      for (std::uint64_t& corner : listed.corners) corner |= instance;
      model_.tetrahedra.push_back(listed);
    }
    model_.flat_cells += part.flat_cells;
    model_.higher_order = model_.higher_order || part.higher_order;
  }

  Scanner& in_;
  std::string_view line_;
  Listing model_{.format = "Abaqus",
                 .node_file = in_.file(),
                 .cell_file = in_.file(),
                 .shown_bits = kLargestTag};
  std::vector<Listing> parts_;
  std::map<std::string, std::size_t> part_names_;
  std::uint64_t instances_ = 0;
  std::uint64_t nodes_read_ = 0;
  std::uint64_t tetrahedra_read_ = 0;
};

}  // namespace

Listing read_abaqus(Scanner& scanner) { return AbaqusReader(scanner).read(); }

}  // namespace validation::mesh_formats
