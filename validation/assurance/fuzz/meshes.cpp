// A mesh file is refused by name, or gives a sound mesh; and saving it on Windows changes nothing.
// An input with a line `%ele` is a TetGen pair: the .node file, and then the .ele file.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>
#include <set>

#include "formats/mesh/read_mesh.hpp"
#include "numbers/limits.hpp"
#include "scene/source.hpp"
#include "text.hpp"

namespace fuzz {
namespace {

using namespace validation;

constexpr std::string_view kParting = "%ele\n";

std::optional<MeshFile> read_as_mesh(std::string_view bytes, bool from_windows = false) {
  const std::size_t parting = bytes.find(kParting);
  const auto bytes_of = [&](const std::filesystem::path& file) {
    const std::string_view part = file.extension() == ".ele"
                                      ? bytes.substr(parting + kParting.size())
                                      : bytes.substr(0, parting);
    return from_windows ? as_windows_saves(part) : std::string(part);
  };
  try {
    return parse_mesh(bytes_of, parting == std::string_view::npos ? "input" : "input.node");
  } catch (const InputError& error) {
    require_fit_to_show(error.what(), "input");
    return std::nullopt;
  }
}

// In exact arithmetic alone, where the reader decides most windings in doubles.
void require_sound_mesh(const Mesh& mesh) {
  require(!mesh.tetrahedra.empty(), "a mesh has a tetrahedron");
  std::set<std::uint32_t> used;
  std::set<std::set<std::uint32_t>> seen;
  for (const Tetrahedron& corners : mesh.tetrahedra) {
    used.insert(corners.begin(), corners.end());
    require(seen.emplace(corners.begin(), corners.end()).second, "no tetrahedron is repeated");
  }
  require(used.size() == mesh.nodes.size() && *used.rbegin() == used.size() - 1,
          "the corners are all the nodes, and no others");
  const std::vector<int> windings = windings_of(mesh);
  for (std::size_t i = 0; i < windings.size(); ++i) {
    require(windings[i] * six_volumes(mesh.nodes, mesh.tetrahedra[i]) > 0,
            "a tetrahedron has a volume, of the sign that its winding says");
  }
}

void require_round_trip(const Mesh& mesh) {
  std::string text = fmt::format("{}\n", mesh.nodes.size());
  for (std::size_t i = 0; i < mesh.nodes.size(); ++i) {
    const auto& [x, y, z] = mesh.nodes[i];
    text += fmt::format("{} {} {} {}\n", i, x.text(), y.text(), z.text());
  }
  if (std::ssize(text) > limits::kDigits) return;
  text += fmt::format("{}{}\n", kParting, mesh.tetrahedra.size());
  for (const Tetrahedron& corners : mesh.tetrahedra)
    text += fmt::format("0 {}\n", fmt::join(corners, " "));
  const std::optional<MeshFile> again = read_as_mesh(text);
  require(again && again->mesh == mesh, "a mesh that is written out reads back");
}

}  // namespace

bool meshes(std::string_view bytes) {
  const std::optional<MeshFile> file = read_as_mesh(bytes);
  if (!file) return false;
  for (const std::string& note : file->notes) require_fit_to_show(note, "input");
  for (const std::string& warning : file->warnings) require_fit_to_show(warning, "input");
  require_sound_mesh(file->mesh);
  require_round_trip(file->mesh);
  if (is_plain_unix_text(bytes) && file->notes.front().find("binary") == std::string::npos) {
    const std::optional<MeshFile> saved = read_as_mesh(bytes, true);
    require(saved && saved->mesh == file->mesh && saved->warnings == file->warnings,
            "the file reads alike when Windows has saved it");
  }
  return true;
}

}  // namespace fuzz
