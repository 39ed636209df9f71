#pragma once

// The binary arrays of VTK's XML formats. An array is its size and then its bytes. Compressed, it
// is the number of blocks, a block's size, the last block's size, each block's packed size, and
// then the blocks.

#include <cstdint>
#include <string>
#include <string_view>

#include "formats/mesh/scanner.hpp"
#include "numbers/limits.hpp"

namespace validation::mesh_formats {

/// How one file packs its arrays.
struct VtuPacking {
  Encoding byte_order = Encoding::little_endian;
  std::size_t header_size = 4;  ///< of each of the sizes above
  bool is_compressed = false;
  std::uint64_t bytes_left = limits::kUnpackedBytes;

  /// The bytes of the array that `data` starts with. @throws InputError, at that file and line.
  std::string unpack(std::string_view data, bool is_base64, const std::string& file,
                     std::size_t line);
};

}  // namespace validation::mesh_formats
