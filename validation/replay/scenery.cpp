#include "replay/scenery.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace validation {
namespace {

using reports::Replay;

constexpr std::size_t kMostColliders = 60;
constexpr std::size_t kMostGridDots = 600;  // of all grids together
constexpr int kPlaneCells = 6;

Spot unit(const Spot& v) { return v / std::sqrt(dot(v, v)); }
Spot as_place(const Replay::Point& p) { return {p[0], p[1], p[2]}; }

int add_fixed(const Replay::Point& point, Replay& replay) {
  replay.fixed.push_back(point);
  return -static_cast<int>(replay.fixed.size());
}

// A ruled rectangle under the motion.
void add_plane(const Spot& origin, const Spot& normal, const reports::Extent& motion,
               Replay& replay) {
  const Spot aside = unit(cross(std::abs(normal.x) < 0.8 ? Spot{1, 0, 0} : Spot{0, 1, 0}, normal));
  const Spot along = cross(normal, aside);
  const Spot centre = as_place(motion.centre());
  const Spot foot = centre - dot(centre - origin, normal) * normal;
  const Spot half = as_place(motion.high) - centre;
  const auto reach = [&](const Spot& way) {
    return dot(half, {std::abs(way.x), std::abs(way.y), std::abs(way.z)}) + motion.diagonal() / 6;
  };
  const auto at = [&](double u, double v) {
    const Spot p = foot + u * reach(along) * along + v * reach(aside) * aside;
    return add_fixed({p.x, p.y, p.z}, replay);
  };
  replay.shapes.push_back({Replay::Look::ground, {at(-1, -1), at(1, -1), at(1, 1), at(-1, 1)}});
  for (int i = 1; i < kPlaneCells; ++i) {
    const double w = 2.0 * i / kPlaneCells - 1;
    replay.shapes.push_back({Replay::Look::grid, {at(w, -1), at(w, 1)}});
    replay.shapes.push_back({Replay::Look::grid, {at(-1, w), at(1, w)}});
  }
}

// Dots where the signed distance passes through zero, between two samples.
void add_grid(const Collider& grid, std::size_t most, const PointOf& point_of, Shapes& shapes) {
  const Triple<std::size_t> counts{static_cast<std::size_t>(grid.counts[0]),
                                   static_cast<std::size_t>(grid.counts[1]),
                                   static_cast<std::size_t>(grid.counts[2])};
  const Triple<std::size_t> strides{1, counts.x, counts.x * counts.y};
  const Spot spacing = place_of(grid.spacing);
  std::vector<double> values(grid.values.size());
  std::ranges::transform(grid.values, values.begin(), &Number::to_double);
  std::vector<Spot> crossings;
  for (std::size_t i = 0; i < values.size(); ++i) {
    Spot sample;
    for (std::size_t axis = 0; axis < 3; ++axis)
      sample[axis] = static_cast<double>(i / strides[axis] % counts[axis]) * spacing[axis];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (i / strides[axis] % counts[axis] + 1 == counts[axis]) continue;
      const double next = values[i + strides[axis]];
      if ((values[i] < 0) != (next < 0))
        crossings.emplace_back(sample)[axis] += spacing[axis] * values[i] / (values[i] - next);
    }
  }
  for (const std::size_t i : reports::evenly_spaced(crossings.size(), most))
    shapes.push_back({Replay::Look::dot, {point_of(crossings[i])}});
}

}  // namespace

Spot place_of(const Vector& v) { return {v.x.to_double(), v.y.to_double(), v.z.to_double()}; }

Rotation<double> turn_of(const Rotation<Precise>& q) {
  return {q.w.to_double(), q.x.to_double(), q.y.to_double(), q.z.to_double()};
}

Upright::Upright(const Scene& scene) {
  const Spot gravity = place_of(scene.solver.gravity);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (std::abs(gravity[axis]) > std::abs(gravity[up_])) up_ = axis;
  }
  if (gravity[up_] > 0) sign_ = -1;
}

Replay::Point Upright::operator()(const Spot& p) const {
  const Spot turned = up_ == 0 ? Spot{-p.y, p.x, p.z} : up_ == 1 ? p : Spot{p.x, p.z, -p.y};
  return {turned.x, sign_ * turned.y, sign_ * turned.z};
}

void add_box(const Spot& size, const PointOf& point_of, Shapes& shapes) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (const double side : {-0.5, 0.5}) {
      const auto corner = [&](double u, double v) {
        Spot share;
        share[axis] = side;
        share[(axis + 1) % 3] = u / 2;
        share[(axis + 2) % 3] = v * side;
        return point_of({share.x * size.x, share.y * size.y, share.z * size.z});
      };
      shapes.push_back(
          {Replay::Look::face, {corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)}});
    }
  }
}

void add_outline_of_box(const Spot& size, const PointOf& point_of, Shapes& shapes) {
  Replay::Shape wire{Replay::Look::wire};
  // One walk along all twelve edges. Each bit of a corner is its side along one axis.
  for (const int corner : {0, 1, 3, 2, 0, 4, 5, 1, 5, 7, 3, 7, 6, 2, 6, 4}) {
    const auto side = [&](int axis) { return (corner >> axis & 1) - 0.5; };
    wire.points.push_back(point_of({side(0) * size.x, side(1) * size.y, side(2) * size.z}));
  }
  shapes.push_back(std::move(wire));
}

void add_capsule(double radius, double length, const PointOf& point_of, Shapes& shapes) {
  shapes.push_back({Replay::Look::ball, {point_of({0, length / 2, 0})}, radius});
  if (length > 0) shapes.back().points.push_back(point_of({0, -length / 2, 0}));
}

void add_colliders(const Scene& scene, Replay& replay) {
  const Upright upright(scene);
  const reports::Extent motion = whole_of(extents_of(replay));
  const std::size_t count = std::min(scene.colliders.size(), kMostColliders);
  const std::span colliders = std::span(scene.colliders).first(count);
  const auto grids =
      static_cast<std::size_t>(std::ranges::count(colliders, Shape::grid, &Collider::shape));
  for (const Collider& collider : colliders) {
    const Rotation<double> turn = turn_of(precise(collider.orientation));
    const Spot origin = place_of(collider.position);
    const PointOf point_of = [&](const Spot& own) {
      return add_fixed(upright(origin + rotate(turn, own)), replay);
    };
    switch (collider.shape) {
      case Shape::plane:
        add_plane(as_place(upright(origin)),
                  unit(as_place(upright(rotate(turn, place_of(collider.normal))))), motion, replay);
        break;
      case Shape::sphere:
      case Shape::capsule:
        add_capsule(collider.radius.to_double(), collider.length.to_double(), point_of,
                    replay.shapes);
        break;
      case Shape::box:
        add_box(place_of(collider.size), point_of, replay.shapes);
        break;
      case Shape::grid:
        add_grid(collider, kMostGridDots / grids, point_of, replay.shapes);
        break;
    }
  }
  if (count < scene.colliders.size())
    replay.notes.push_back(fmt::format("The replay draws the first {} of the {} colliders.", count,
                                       scene.colliders.size()));
}

}  // namespace validation
