#pragma once

// What a replay draws of solids, and of the colliders.

#include <functional>

#include "replay.hpp"
#include "scene/scene.hpp"

namespace validation {

using Spot = Triple<double>;

Spot place_of(const Vector& v);
Rotation<double> turn_of(const Rotation<Precise>& q);

/// Turns the world so that the axis nearest to being against gravity is y.
class Upright {
 public:
  explicit Upright(const Scene& scene);
  [[nodiscard]] reports::Replay::Point operator()(const Spot& p) const;

 private:
  std::size_t up_ = 1;
  double sign_ = 1;
};

/// Gives the replay's number for a point in a solid's own frame.
using PointOf = std::function<int(const Spot&)>;
using Shapes = std::vector<reports::Replay::Shape>;

/// Of a full size, about the origin.
void add_box(const Spot& size, const PointOf& point_of, Shapes& shapes);
/// Only its edges.
void add_outline_of_box(const Spot& size, const PointOf& point_of, Shapes& shapes);
/// Along y. With no length it is a sphere.
void add_capsule(double radius, double length, const PointOf& point_of, Shapes& shapes);

/// Adds the scene's colliders to a replay that has its motions, since a plane is drawn only under
/// those.
void add_colliders(const Scene& scene, reports::Replay& replay);

}  // namespace validation
