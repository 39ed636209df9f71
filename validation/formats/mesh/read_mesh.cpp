#include "formats/mesh/read_mesh.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "formats/mesh/listing.hpp"
#include "formats/mesh/mesh_survey.hpp"
#include "formats/text_file.hpp"
#include "scene/names.hpp"
#include "scene/source.hpp"

namespace validation {
namespace {

using mesh_formats::ListedNode;
using mesh_formats::ListedTetrahedron;
using mesh_formats::Listing;
using mesh_formats::same_word;
using mesh_formats::Scanner;

// About the quality of a tetrahedron whose height is a hundredth of its width.
constexpr double kSliverQuality = 0.02;

Scanner open(const FileReader& bytes_of, const std::filesystem::path& file) {
  return {bytes_of(file), file.string()};
}

Listing list_tetgen_pair(const FileReader& bytes_of, std::filesystem::path file) {
  const bool capitals = file.extension() == ".NODE" || file.extension() == ".ELE";
  Scanner nodes = open(bytes_of, file.replace_extension(capitals ? ".NODE" : ".node"));
  Scanner elements = open(bytes_of, file.replace_extension(capitals ? ".ELE" : ".ele"));
  return read_tetgen(nodes, elements);
}

std::string for_a_shell(const std::string& word) {
  const bool is_plain = std::ranges::all_of(word, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '/' || letter == '.' || letter == '_' ||
           letter == '-';
  });
  return is_plain ? word : "'" + replaced(word, "'", R"('\'')") + "'";
}

// TetGen takes only some kinds of each surface format, and text STL is the one that it always does.
std::string how_to_fill(const std::filesystem::path& file) {
  const std::string stem = std::filesystem::path(file).replace_extension().string() + "-solid";
  return fmt::format(
      "If the surface is closed, fill it with tetrahedra, and then name {0}.1.ele as the mesh:\n"
      "  meshio convert --ascii {1} {2} && tetgen -pq {2}",
      stem, for_a_shell(file.string()), for_a_shell(stem + ".stl"));
}

bool is_surface_format(std::string_view extension) {
  return std::ranges::any_of(std::array{".stl", ".obj", ".ply", ".off"},
                             [&](const char* surface) { return same_word(extension, surface); });
}

std::string what_it_may_be(std::string_view first_word, const std::string& extension) {
  if (first_word.empty()) return "holds no data";
  if (same_word(extension, ".meshb")) return "is binary MEDIT";
  return "starts with " + in_quotes(first_word);
}

Listing list(const FileReader& bytes_of, const std::filesystem::path& file) {
  const std::string extension = file.extension().string();
  if (same_word(extension, ".node") || same_word(extension, ".ele"))
    return list_tetgen_pair(bytes_of, file);

  Scanner scanner = open(bytes_of, file);
  if (scanner.peek().starts_with('$')) return read_gmsh(scanner);
  if (scanner.comes_next("# vtk") || scanner.comes_next("#vtk")) return read_vtk(scanner);
  scanner.allow_comments();
  if (same_word(scanner.peek(), "MeshVersionFormatted")) return read_medit(scanner);
  if (is_surface_format(extension))
    throw error_at(file.string(), 0, "the file is a surface, not a solid. " + how_to_fill(file));
  if (scanner.peek().starts_with('<')) return read_vtu(scanner);
  if (scanner.peek().starts_with('*')) return read_abaqus(scanner);
  scanner.refuse(fmt::format(
      "the file {}; Hooke reads Gmsh ($MeshFormat or $NOD), VTK (# vtk, or .vtu), Abaqus (*NODE), "
      "MEDIT text (MeshVersionFormatted), and TetGen (.node with .ele)",
      what_it_may_be(scanner.word(), extension)));
}

// Turns a listing into a sound mesh, and tells what that took.
class MeshMaker {
 public:
  explicit MeshMaker(Listing listing) : listing_(std::move(listing)) {}

  MeshFile make(const Number& scale) && {
    if (listing_.tetrahedra.empty()) throw error_at(listing_.cell_file, 0, why_it_is_empty());
    if (listing_.flat_cells > 0) leave_out(listing_.flat_cells, "points, lines and faces");
    sort_nodes();
    resolve_tags();
    drop_repeated_tetrahedra();
    keep_used_nodes(scale);
    if (const auto fault = find_fault(mesh_)) {
      throw InputError(about_tetrahedron(fault->tetrahedron, fault->cause));
    }
    const MeshSurvey survey = survey_of(mesh_);
    warn(survey);
    std::vector<std::string> lines = notes(survey);
    return {std::move(mesh_), std::move(lines), std::move(listing_.warnings)};
  }

 private:
  [[nodiscard]] std::string why_it_is_empty() const {
    if (listing_.flat_cells == 0) return "the mesh has no tetrahedra";
    const char* at_its_source =
        listing_.format.starts_with("Gmsh")
            ? "; in Gmsh, mesh the volume (-3), and if there are physical groups, put it in one"
            : "";
    return fmt::format("the mesh has no tetrahedra, only faces, lines or points{}. {}",
                       at_its_source, how_to_fill(listing_.cell_file));
  }

  [[nodiscard]] std::string about_tetrahedron(std::size_t index, std::string_view text) const {
    const ListedTetrahedron& listed = listing_.tetrahedra[index];
    return listed.place.message(listing_.cell_file,
                                fmt::format("tetrahedron {} {}", listed.tag, text));
  }

  void leave_out(std::uint64_t count, std::string_view what) {
    left_out_.push_back(fmt::format("{} ({})", what, count));
  }

  void sort_nodes() {
    std::vector<ListedNode>& nodes = listing_.nodes;
    std::stable_sort(nodes.begin(), nodes.end(),
                     [](const ListedNode& a, const ListedNode& b) { return a.tag < b.tag; });
    for (std::size_t i = 1; i < nodes.size(); ++i) {
      if (nodes[i].tag != nodes[i - 1].tag || nodes[i].position == nodes[i - 1].position) continue;
      throw InputError(nodes[i].place.message(
          listing_.node_file, fmt::format("node {} is listed twice, in different places",
                                          nodes[i].tag & listing_.shown_bits)));
    }
  }

  void resolve_tags() {
    std::vector<std::uint64_t> tags;
    tags.reserve(listing_.nodes.size());
    for (const ListedNode& node : listing_.nodes) tags.push_back(node.tag);
    for (const ListedTetrahedron& listed : listing_.tetrahedra) {
      Tetrahedron corners{};
      for (std::size_t i = 0; i < corners.size(); ++i) {
        const auto found = std::lower_bound(tags.begin(), tags.end(), listed.corners[i]);
        if (found == tags.end() || *found != listed.corners[i]) {
          throw InputError(about_tetrahedron(mesh_.tetrahedra.size(),
                                             fmt::format("names node {}, which is missing",
                                                         listed.corners[i] & listing_.shown_bits)));
        }
        corners[i] = static_cast<std::uint32_t>(found - tags.begin());
      }
      mesh_.tetrahedra.push_back(corners);
    }
  }

  // Gmsh's older formats list an element once for each physical group that it is in.
  void drop_repeated_tetrahedra() {
    const std::vector<std::size_t> repeats = repeated_tetrahedra(mesh_);
    if (repeats.empty()) return;
    leave_out(repeats.size(), "repeated tetrahedra");
    std::size_t kept = 0;
    for (std::size_t i = 0; i < mesh_.tetrahedra.size(); ++i) {
      if (std::binary_search(repeats.begin(), repeats.end(), i)) continue;
      mesh_.tetrahedra[kept] = mesh_.tetrahedra[i];
      listing_.tetrahedra[kept++] = listing_.tetrahedra[i];
    }
    mesh_.tetrahedra.resize(kept);
    listing_.tetrahedra.resize(kept);
  }

  void keep_used_nodes(const Number& scale) {
    const std::vector<bool> used = used_nodes(mesh_.tetrahedra, listing_.nodes.size());
    std::vector<std::uint32_t> new_index(used.size());
    for (std::size_t i = 0; i < used.size(); ++i) {
      new_index[i] = static_cast<std::uint32_t>(mesh_.nodes.size());
      if (used[i]) mesh_.nodes.push_back(scale * listing_.nodes[i].position);
    }
    for (Tetrahedron& corners : mesh_.tetrahedra) {
      for (std::uint32_t& corner : corners) corner = new_index[corner];
    }
    if (mesh_.nodes.size() == used.size()) return;
    leave_out(used.size() - mesh_.nodes.size(),
              listing_.higher_order ? "higher-order and unused nodes" : "unused nodes");
  }

  void warn(const MeshSurvey& survey) {
    std::vector<std::string>& warnings = listing_.warnings;
    if (survey.worst_quality < kSliverQuality) {
      warnings.push_back(about_tetrahedron(
          survey.worst, fmt::format("is a sliver, of quality {:.2g}, and will need short substeps",
                                    survey.worst_quality)));
    }
    if (const auto overlapping = find_overlap(mesh_)) {
      warnings.push_back(about_tetrahedron(
          *overlapping, "overlaps another, on the same side of a face that they share"));
    }
    if (survey.pieces > 1) {
      warnings.push_back(
          fmt::format("{}: the mesh is {} pieces that share no node, so they will part",
                      listing_.cell_file, survey.pieces));
    }
  }

  [[nodiscard]] std::vector<std::string> notes(const MeshSurvey& survey) const {
    const std::string& file = listing_.cell_file;
    const std::size_t count = mesh_.tetrahedra.size();
    std::vector<std::string> lines{fmt::format(
        "{}: {}, {} nodes, {} {}, volume {:.9g} m^3; the worst is tetrahedron {}, of quality "
        "{:.3g}",
        file, listing_.format, mesh_.nodes.size(), count, count == 1 ? "tetrahedron" : "tetrahedra",
        survey.volume, listing_.tetrahedra[survey.worst].tag, survey.worst_quality)};
    if (!left_out_.empty())
      lines.push_back(fmt::format("{}: left out {}", file, fmt::join(left_out_, "; ")));
    if (survey.reversed > 0) {
      lines.push_back(
          fmt::format("{}: {} of {} tetrahedra are wound the other way, which changes nothing",
                      file, survey.reversed, count));
    }
    return lines;
  }

  Listing listing_;
  Mesh mesh_;  // its tetrahedra keep step with the listing's
  std::vector<std::string> left_out_;
};

}  // namespace

MeshFile read_mesh(const std::filesystem::path& file, const Number& scale) {
  return parse_mesh(read_file, file, scale);
}

MeshFile parse_mesh(const FileReader& bytes_of, const std::filesystem::path& file,
                    const Number& scale) {
  return MeshMaker(list(bytes_of, file)).make(scale);
}

}  // namespace validation
