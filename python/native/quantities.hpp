#pragma once

// A world's numbers by the names that hooke/_parts.py gives them, as flat lists.

#include <span>
#include <string_view>
#include <vector>

#include "hooke/world.hpp"

namespace python {

struct QuantityName {
  std::string_view kind;
  std::string_view quantity;
};

/// Appends to `numbers`. @throws std::invalid_argument if the thing has no such quantity.
void read(const hooke::World& world, const QuantityName& name, std::size_t index,
          std::vector<hooke::Fix128>& numbers);

/// @throws std::invalid_argument if the library refuses the values, which then change nothing.
void write(hooke::World& world, const QuantityName& name, std::size_t index,
           std::span<const hooke::Fix128> numbers);

}  // namespace python
