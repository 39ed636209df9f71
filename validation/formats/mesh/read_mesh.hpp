#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "scene/mesh.hpp"

namespace validation {

struct MeshFile {
  Mesh mesh;                          ///< the nodes that tetrahedra use, in the order of their tags
  std::vector<std::string> notes;     ///< what was read, and what was left out
  std::vector<std::string> warnings;  ///< what looks wrong
};

/// Reads a Gmsh, TetGen, VTK, Abaqus or MEDIT file, as docs/reference/meshes.md describes, and
/// multiplies its coordinates by `scale`, which must be above 0.
/// @throws InputError, naming the file and the line, or the byte in binary data.
MeshFile read_mesh(const std::filesystem::path& file, const Number& scale = 1);

using FileReader = std::function<std::string(const std::filesystem::path&)>;

/// The same, with each file's bytes taken from `bytes_of`. A TetGen mesh is two files.
MeshFile parse_mesh(const FileReader& bytes_of, const std::filesystem::path& file,
                    const Number& scale = 1);

}  // namespace validation
