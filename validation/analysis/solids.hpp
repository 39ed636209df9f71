#pragma once

// A scene's shapes, as distance fields and meshes in double. They share nothing with the solvers'
// search for contacts.

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "laws/distance_field.hpp"
#include "math/quaternion.hpp"
#include "scene/scene.hpp"
#include "solvers/frame.hpp"

namespace validation {

using Spot = reference::Vector<double>;

Spot spot_of(const PreciseVector& v);

struct Extent {
  Spot low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Spot high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  void add(const Spot& point, double margin = 0) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], point[axis] - margin);
      high[axis] = std::max(high[axis], point[axis] + margin);
    }
  }

  [[nodiscard]] Extent within(Extent other) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      other.low[axis] = std::max(low[axis], other.low[axis]);
      other.high[axis] = std::min(high[axis], other.high[axis]);
    }
    return other;
  }

  [[nodiscard]] double thickness() const {
    return std::min({high.x - low.x, high.y - low.y, high.z - low.z});
  }
};

struct Solid {
  reference::Part part;
  std::optional<reference::Collider<double>> field;  ///< of a rigid shape
  const Mesh* mesh = nullptr;
  std::vector<Triangle> surface;
  double thickness = HUGE_VAL;
  double reach = HUGE_VAL;  ///< of a field, from its origin
  bool moves = true;
  bool is_dynamic = true;

  [[nodiscard]] bool is(reference::Shape shape) const { return field && field->shape == shape; }
};

/// A solid where it is at one instant.
struct Placed {
  const Solid* solid = nullptr;
  reference::Quaternion<double> orientation;
  std::vector<Spot> points;  ///< a field has one, its origin

  [[nodiscard]] Extent extent() const;
  /// From a field.
  [[nodiscard]] reference::Distance<double> distance(const Spot& point) const;
  [[nodiscard]] bool holds(const Spot& point, double depth) const;
};

/// In a straight line, turning the shorter way.
Placed between(const Placed& before, const Placed& after, double share);

/// The deformables, the bodies that have a shape, and the colliders, in that order. The scene must
/// outlive them.
class Solids {
 public:
  explicit Solids(const Scene& scene);
  Solids(const Solids&) = delete;  // what has been placed points at these

  [[nodiscard]] const std::vector<Solid>& all() const { return solids_; }
  /// Where the first thing that can be pushed starts. All else is measured from it, so that a scene
  /// which is far away keeps its digits.
  [[nodiscard]] const PreciseVector& origin() const { return origin_; }

  [[nodiscard]] std::vector<Placed> placed_in(const Frame& frame) const;

 private:
  PreciseVector origin_;
  std::vector<Solid> solids_;
};

/// The pairs of boxes that overlap, each with the lesser index first.
std::vector<std::pair<std::size_t, std::size_t>> overlapping(std::span<const Extent> boxes);

}  // namespace validation
