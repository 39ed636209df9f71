#pragma once

#include <optional>
#include <vector>

#include "scene/scene.hpp"

namespace validation {

/// Triangles that draw a rigid shape, wound outwards.
struct DrawnShape {
  std::optional<std::size_t>
      body;              ///< whose frame the points are in; a collider's are in the world
  std::size_t part = 0;  ///< counts the deformables, the bodies but `world`, and the colliders
  std::vector<Triple<double>> points;
  std::vector<Triangle> triangles;
};

/// The bodies' shapes and the colliders, but no grid. A plane is a square round what starts above
/// it.
std::vector<DrawnShape> drawn_shapes(const Scene& scene);

}  // namespace validation
