#pragma once

// Which particles of a deformable a load, a kick or a pin acts on.

#include <cstdint>
#include <optional>
#include <vector>

#include "scene/scene.hpp"

namespace validation {

struct Share {
  std::uint32_t particle = 0;
  Number share;  ///< to 45 digits
};

/// The particles that start in a region, or with none all of them.
std::vector<std::uint32_t> particles_in(const Deformable& body,
                                        const std::optional<Region>& region);

/// The surface triangles whose corners are all among those, wound outwards.
std::vector<Triangle> faces_in(const Deformable& body, const std::optional<Region>& region);

/// How a force is shared: by the rest area of the region's faces, or else by mass.
std::vector<Share> shares_of(const Deformable& body, const std::optional<Region>& region);

/// A pin that a solver is told of: one that is led, or has a name.
struct ListedPin {
  std::size_t deformable = 0;
  const Pin* pin = nullptr;
};

/// In the order of Frame::pins. They point into the scene.
std::vector<ListedPin> listed_pins(const Scene& scene);

/// Those that no later pin takes from it.
std::vector<std::uint32_t> particles_of(const Deformable& body, const Pin& pin);

}  // namespace validation
