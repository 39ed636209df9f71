#pragma once

// Signed distances to the colliders' shapes, each in the collider's own frame.

#include <algorithm>

#include "model/model.hpp"

namespace reference {

template <class Real>
Distance<Real> sphere_distance(const Real& radius, const Vector<Real>& point) {
  return {norm(point) - radius, point};
}

template <class Real>
Distance<Real> capsule_distance(const Collider<Real>& capsule, Vector<Real> point) {
  const Real half = capsule.length / 2;
  point.y -= std::clamp<Real>(point.y, -half, half);
  return sphere_distance(capsule.radius, point);
}

/// The distance to the nearest face's plane, which is exact inside and has the right sign outside.
/// A tie goes to the lowest axis, and coordinate 0 to the + side.
template <class Real>
Distance<Real> box_distance(const Vector<Real>& size, const Vector<Real>& point) {
  const auto beyond = [&](std::size_t axis) { return abs(point[axis]) - size[axis] / 2; };
  std::size_t nearest = 0;
  for (std::size_t axis = 1; axis < 3; ++axis) {
    if (beyond(axis) > beyond(nearest)) nearest = axis;
  }
  Distance<Real> result{.distance = beyond(nearest)};
  result.normal[nearest] = point[nearest] < 0 ? -1 : 1;
  return result;
}

/// The trilinear interpolant and its gradient. Outside the grid there is no contact.
template <class Real>
Distance<Real> grid_distance(const Collider<Real>& grid, const Vector<Real>& point) {
  std::array<std::size_t, 3> cell{};
  Vector<Real> fraction;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Real coordinate = point[axis] / grid.spacing[axis];
    if (!(coordinate >= 0 && coordinate <= Real(grid.counts[axis] - 1))) return {};
    using std::floor;
    const int index =
        std::min(static_cast<int>(static_cast<double>(floor(coordinate))), grid.counts[axis] - 2);
    cell[axis] = index;
    fraction[axis] = coordinate - Real(index);
  }

  const auto sample = [&](std::size_t i, std::size_t j, std::size_t k) {
    const std::size_t line = (cell[2] + k) * grid.counts[1] + cell[1] + j;
    return Distance<Real>{.distance = grid.values[line * grid.counts[0] + cell[0] + i]};
  };
  // Interpolates along one axis, which gives that part of the gradient.
  const auto blend = [&](std::size_t axis, const Distance<Real>& low, const Distance<Real>& high) {
    const Real rise = high.distance - low.distance;
    Distance<Real> result{low.distance + fraction[axis] * rise,
                          low.normal + fraction[axis] * (high.normal - low.normal)};
    result.normal[axis] = rise / grid.spacing[axis];
    return result;
  };
  const auto face = [&](std::size_t k) {
    return blend(1, blend(0, sample(0, 0, k), sample(1, 0, k)),
                 blend(0, sample(0, 1, k), sample(1, 1, k)));
  };
  return blend(2, face(0), face(1));
}

/// A plane's normal must have unit length.
template <class Real>
Distance<Real> distance_to(const Collider<Real>& collider, const Vector<Real>& point) {
  switch (collider.shape) {
    case Shape::plane:
      return {dot(collider.normal, point), collider.normal};
    case Shape::sphere:
      return sphere_distance(collider.radius, point);
    case Shape::box:
      return box_distance(collider.size, point);
    case Shape::capsule:
      return capsule_distance(collider, point);
    case Shape::grid:
      return grid_distance(collider, point);
    case Shape::function:
      break;
  }
  return collider.function(point);
}

}  // namespace reference
