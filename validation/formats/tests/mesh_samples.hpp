#pragma once

#include <bit>
#include <string>
#include <vector>

#include "formats/mesh/read_mesh.hpp"
#include "support.hpp"

namespace validation {

// Every sample holds this mesh, with an unused node besides, and most with a line.
inline const Mesh kPair{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, "0.5"}, {0, 0, "-0.25"}},
                        {{0, 1, 2, 3}, {0, 1, 2, 4}}};

inline const std::vector<double> kCoordinates{0, 0, 0,   1, 0, 0, 0, 1, 0,
                                              0, 0, 0.5, 9, 9, 9, 0, 0, -0.25};

// Writes binary values in one byte order.
struct Packer {
  bool big_endian = false;

  [[nodiscard]] std::string whole(std::size_t size,
                                  const std::vector<std::uint64_t>& values) const {
    std::string bytes;
    for (const std::uint64_t value : values) {
      for (std::size_t i = 0; i < size; ++i) {
        bytes += static_cast<char>(value >> 8 * (big_endian ? size - 1 - i : i));
      }
    }
    return bytes;
  }

  [[nodiscard]] std::string points(std::size_t size, std::size_t first, std::size_t count) const {
    std::string bytes;
    for (std::size_t i = 3 * first; i < 3 * (first + count); ++i) {
      bytes += whole(
          size, {size == 8 ? std::bit_cast<std::uint64_t>(kCoordinates[i])
                           : std::bit_cast<std::uint32_t>(static_cast<float>(kCoordinates[i]))});
    }
    return bytes;
  }
};

inline std::string with(std::string text, std::string_view old, std::string_view replacement) {
  EXPECT_NE(text.find(old), std::string::npos) << old;
  for (std::size_t at = text.find(old); at != std::string::npos;
       at = text.find(old, at + replacement.size())) {
    text.replace(at, old.size(), replacement);
  }
  return text;
}

inline MeshFile mesh_in(const std::string& bytes) {
  return parse_mesh([&](const std::filesystem::path&) { return bytes; }, "m");
}

inline std::string refusal_of_mesh(const std::string& bytes) {
  return refusal_of([&] { mesh_in(bytes); });
}

}  // namespace validation
