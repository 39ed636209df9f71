#include "commands/sweep/grid.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/sweep/values.hpp"
#include "scene/names.hpp"

namespace validation {

Axis parse_axis(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals == 0) {
    throw InputError(
        fmt::format("--vary {}: write KEY=VALUES, as solver.substeps=1,8,64", in_quotes(text)));
  }
  const std::string key(text.substr(0, equals));
  try {
    return {key == "method" ? "solver.method" : key, parse_values(text.substr(equals + 1))};
  } catch (const std::invalid_argument& error) {
    throw InputError(fmt::format("--vary {}: {}", key, error.what()));
  }
}

std::size_t Grid::size() const {
  constexpr std::size_t kMostPoints = 100'000;
  std::size_t count = 1;
  for (const Axis& axis : axes) {
    count *= axis.values.size();
    if (count > kMostPoints) {
      throw InputError(fmt::format("--vary {}: with it the grid has over {} points, the limit",
                                   axis.key, kMostPoints));
    }
  }
  return count;
}

std::size_t Grid::place(std::size_t point, std::size_t axis) const {
  for (std::size_t later = axis + 1; later < axes.size(); ++later)
    point /= axes[later].values.size();
  return point % axes[axis].values.size();
}

bool Grid::varies_a_mesh() const {
  return std::ranges::any_of(axes, [](const Axis& axis) {
    const std::string key = axis.key.substr(axis.key.find('.', axis.key.find('.') + 1) + 1);
    return axis.key.starts_with("deformable.") &&
           (key == "refine" || key == "mesh" || key.starts_with("cells"));
  });
}

std::string Grid::describe(std::size_t point) const {
  std::string text;
  for (std::size_t axis = 0; axis < axes.size(); ++axis)
    text += fmt::format("{}{}={}", axis == 0 ? "" : ", ", axes[axis].key, value(point, axis));
  return text;
}

}  // namespace validation
