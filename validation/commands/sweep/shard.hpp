#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace validation {

/// One of several parts of a grid. The default is the whole.
struct Shard {
  std::size_t number = 1;  ///< from 1
  std::size_t count = 1;

  /// Its points in a grid of that size, in order.
  [[nodiscard]] std::vector<std::size_t> points(std::size_t grid_size) const;
  [[nodiscard]] bool holds(std::size_t point) const;
  [[nodiscard]] std::string text() const;

  friend bool operator==(const Shard&, const Shard&) = default;
};

/// Reads `I/N`. @throws InputError
Shard parse_shard(std::string_view text);

}  // namespace validation
