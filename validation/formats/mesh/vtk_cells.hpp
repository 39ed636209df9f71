#pragma once

// What VTK's legacy and XML formats share: cells whose types are listed after their points.

#include <cstdint>

#include "formats/mesh/listing.hpp"

namespace validation::mesh_formats {

struct VtkCell {
  std::uint64_t nodes = 0;
  ListedTetrahedron start;  ///< its first four points

  /// Reads a cell of that many points, each of `size` bytes in binary data.
  static VtkCell read(Scanner& scanner, std::uint64_t tag, std::uint64_t nodes, std::size_t size);

  /// Reads its type, and lists it if it is a tetrahedron. Returns whether it is one.
  bool read_type(Scanner& scanner, std::size_t size, Listing& listing) const;
};

}  // namespace validation::mesh_formats
