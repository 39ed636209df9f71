#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include "hooke/quat.hpp"
#include "hooke/vec3.hpp"

namespace hooke {

struct SdfSample {
  Fix128 distance;  ///< negative inside
  Vec3 normal;      ///< outwards; zero where there is no way out, which leaves a particle alone
};

// The shapes, each in its own frame.

/// Through the origin, and solid behind the normal.
struct SdfPlane {
  Vec3 normal{0, 1, 0};
};

struct SdfSphere {
  Fix128 radius;
};

struct SdfBox {
  Vec3 size;  ///< full sizes
};

/// Along y.
struct SdfCapsule {
  Fix128 radius;
  Fix128 length;  ///< between the centres of its caps
};

/// Distances sampled on a grid that starts at the origin, and interpolated trilinearly.
struct SdfGrid {
  std::array<std::size_t, 3> counts{};  ///< at least 2 each
  Vec3 spacing;
  std::vector<Fix128> values;  ///< x fastest
};

/// The normal may have any length. To keep a world deterministic, calculate in Fix128 only.
using SdfFunction = std::function<SdfSample(const Vec3& point)>;

/// An immovable shape that deformable bodies cannot enter, nor any under WorldSettings::contact.
struct Collider {
  std::variant<SdfPlane, SdfSphere, SdfBox, SdfCapsule, SdfGrid, SdfFunction> shape;
  Vec3 position;
  Quat orientation;
  Fix128 friction;  ///< Coulomb's coefficient
  // For WorldSettings::contact alone.
  /// A friction of 0 leaves a pair the other shape's, unless this makes it 0 for every pair.
  bool is_smooth = false;
  std::optional<Fix128> restitution;
};

/// The distance and unit normal at a point, in world space; nothing outside a grid.
/// @throws std::invalid_argument for a collider that World::add_collider() would refuse.
std::optional<SdfSample> signed_distance(const Collider& collider, const Vec3& point);

}  // namespace hooke
