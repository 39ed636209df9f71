#include "commands/common/vtk_shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/strain.hpp"

namespace validation {
namespace {

void add_quad(DrawnShape& shape, const std::array<std::uint32_t, 4>& corners) {
  shape.triangles.push_back({corners[0], corners[1], corners[2]});
  shape.triangles.push_back({corners[0], corners[2], corners[3]});
}

DrawnShape drawn_box(const Vector& size) {
  const Mesh mesh = box_mesh(size, {1, 1, 1});
  return {.points = rounded_nodes(mesh), .triangles = surface_of(mesh)};
}

// Rings from the bottom up, between two poles. A sphere is a capsule of no length.
DrawnShape drawn_capsule(const Capsule& capsule) {
  constexpr std::uint32_t kAround = 16;
  constexpr int kRingsACap = 4;
  const double radius = capsule.radius.to_double();
  const double half = capsule.length.to_double() / 2;
  DrawnShape shape{.points = {{0, -half - radius, 0}, {0, half + radius, 0}}};
  const auto add_ring = [&](int ring, double centre) {
    const double latitude = std::numbers::pi / 2 * ring / kRingsACap;
    for (std::uint32_t i = 0; i < kAround; ++i) {
      const double longitude = 2 * std::numbers::pi * i / kAround;
      shape.points.push_back({radius * std::cos(latitude) * std::sin(longitude),
                              centre + radius * std::sin(latitude),
                              radius * std::cos(latitude) * std::cos(longitude)});
    }
  };
  for (int ring = 1 - kRingsACap; ring <= 0; ++ring) add_ring(ring, -half);
  for (int ring = half > 0 ? 0 : 1; ring < kRingsACap; ++ring) add_ring(ring, half);

  const auto top = static_cast<std::uint32_t>(shape.points.size()) - kAround;
  for (std::uint32_t i = 0; i < kAround; ++i) {
    const std::uint32_t next = (i + 1) % kAround;
    shape.triangles.push_back({0, 2 + next, 2 + i});
    for (std::uint32_t ring = 2; ring < top; ring += kAround)
      add_quad(shape, {ring + i, ring + next, ring + kAround + next, ring + kAround + i});
    shape.triangles.push_back({1, top + i, top + next});
  }
  return shape;
}

// In the collider's frame, and twice as wide as what may land on it.
DrawnShape drawn_plane(const Collider& plane, const Scene& scene) {
  std::vector<Vector> places;
  Number margin;
  for (const Body& body : scene.bodies) {
    if (!body.has_shape()) continue;
    places.push_back(body.position);
    const Vector box = body.box.value_or(Vector());
    const Capsule capsule = body.capsule.value_or(Capsule{body.radius.value_or(0)});
    margin = std::max({margin, box.x, box.y, box.z, 2 * capsule.radius + capsule.length});
  }
  for (const Deformable& body : scene.deformables) {
    for (std::size_t i = 0; i < body.mesh.nodes.size(); ++i)
      places.push_back(start_of(body, i).position);
  }
  if (places.empty()) return {};
  Precise reach;
  for (const Vector& place : places) reach = max(reach, norm(precise(place - places[0])));
  const Precise half = reach + margin > 0 ? 2 * (reach + margin) : 1;

  const PreciseVector normal = precise(plane.normal) / norm(precise(plane.normal));
  PreciseVector along =
      cross(normal, abs(normal.x) < 0.5 ? PreciseVector{1, 0, 0} : PreciseVector{0, 1, 0});
  along = half / norm(along) * along;
  const PreciseVector aside = cross(normal, along);
  const PreciseVector first =
      rotate(inverse(precise(plane.orientation)), precise(places[0] - plane.position));
  const PreciseVector foot = first - dot(first, normal) * normal;
  DrawnShape shape{.points = {rounded(foot - along - aside), rounded(foot + along - aside),
                              rounded(foot + along + aside), rounded(foot - along + aside)}};
  add_quad(shape, {0, 1, 2, 3});
  return shape;
}

DrawnShape drawn_collider(const Collider& collider, const Scene& scene) {
  DrawnShape shape;
  switch (collider.shape) {
    case Shape::plane:
      shape = drawn_plane(collider, scene);
      break;
    case Shape::sphere:
    case Shape::capsule:
      shape = drawn_capsule({collider.radius, collider.length});
      break;
    case Shape::box:
      shape = drawn_box(collider.size);
      break;
    case Shape::grid:
      break;
  }
  const Rotation<Precise> orientation = precise(collider.orientation);
  for (Triple<double>& point : shape.points) {
    point = rounded(precise(collider.position) +
                    rotate(orientation, PreciseVector{point.x, point.y, point.z}));
  }
  return shape;
}

}  // namespace

std::vector<DrawnShape> drawn_shapes(const Scene& scene) {
  std::vector<DrawnShape> all;
  std::size_t part = scene.deformables.size();
  for (std::size_t i = kWorld + 1; i < scene.bodies.size(); ++i, ++part) {
    const Body& body = scene.bodies[i];
    if (!body.has_shape()) continue;
    all.push_back(body.box
                      ? drawn_box(*body.box)
                      : drawn_capsule(body.capsule.value_or(Capsule{body.radius.value_or(0)})));
    all.back().body = i;
    all.back().part = part;
  }
  for (const Collider& collider : scene.colliders)
    all.emplace_back(drawn_collider(collider, scene)).part = part++;
  return all;
}

}  // namespace validation
