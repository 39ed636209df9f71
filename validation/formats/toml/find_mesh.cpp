#include "formats/toml/find_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/mesh/scanner.hpp"
#include "formats/text_file.hpp"

namespace validation {
namespace {

namespace fs = std::filesystem;

// Windows parts folders with a backslash, which here is a letter like any other.
fs::path mesh_path(const fs::path& folder, const std::string& name) {
  std::error_code ignored;
  const fs::path with_slashes = folder / replaced(name, "\\", "/");
  return exists(folder / name, ignored) || !exists(with_slashes, ignored) ? folder / name
                                                                          : with_slashes;
}

// Windows and macOS find a file whatever its case, and however its accents are spelt.
std::string similar_file(const fs::path& missing) {
  std::vector<std::string> names;
  std::error_code no_folder;
  for (const auto& entry :
       fs::directory_iterator(fs::path(".") / missing.parent_path(), no_folder)) {
    if (mesh_formats::same_word(entry.path().extension().string(), missing.extension().string()))
      names.push_back(entry.path().filename().string());
  }
  std::sort(names.begin(), names.end());
  return names.empty()
             ? ""
             : "; " + suggestion(missing.filename().string(),
                                 std::vector<std::string_view>(names.begin(), names.end()));
}

}  // namespace

fs::path find_mesh(const Table& table, const fs::path& folder) {
  const auto name = table.get<std::string>("mesh");
  if (std::any_of(name.begin(), name.end(), [](unsigned char letter) { return letter < ' '; })) {
    table.refuse(
        "mesh",
        fmt::format("{} holds a control character; write a path with / or in 'single quotes'",
                    in_quotes(name)));
  }
  fs::path file = mesh_path(folder, name);
  std::error_code error;
  if (fs::is_regular_file(file, error)) return file;
  table.refuse("mesh",
               fmt::format("cannot read the mesh {}: {}", file.string(),
                           error ? error.message() + similar_file(file) : "it is not a file"));
}

}  // namespace validation
