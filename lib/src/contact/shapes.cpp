#include "contact/shapes.hpp"

#include "execution/require.hpp"

namespace hooke::detail {
namespace {

void check_form(const SdfPlane& plane) {
  require(!plane.normal.is_zero(), "a plane's normal must not be zero");
}
void check_form(const SdfSphere& sphere) {
  require(sphere.radius > 0, "a sphere's radius must be positive");
}
void check_form(const SdfBox& box) {
  require(all_positive(box.size), "a box's sizes must be positive");
}
void check_form(const SdfFunction& function) {
  require(function != nullptr, "a distance function must not be empty");
}

void check_form(const SdfCapsule& capsule) {
  require(capsule.radius > 0 && capsule.length >= 0,
          "a capsule needs a positive radius and a length that is not negative");
}

void check_form(const SdfGrid& grid) {
  require(all_positive(grid.spacing), "a grid's spacing must be positive");
  std::size_t left = grid.values.size();
  for (const std::size_t count : grid.counts) {
    require(count >= 2, "a grid needs at least 2 samples along each axis");
    left = left % count == 0 ? left / count : 0;
  }
  require(left == 1, "a grid needs one value for each sample");
}

void check_surface(Fix128 friction, Fix128 restitution) {
  require(friction >= 0, "friction must not be negative");
  require(restitution >= 0 && restitution <= 1, "restitution must be from 0 to 1");
}

Fix128 half(Fix128 x) { return kOne.times_two_to(-1) * x; }

/// A value and its slope along each axis, in cells.
struct Interpolated {
  Fix128 value;
  Vec3 slope;
};

Interpolated between(const Interpolated& a, const Interpolated& b, std::size_t axis, Fix128 t) {
  Interpolated result{a.value + t * (b.value - a.value), a.slope + t * (b.slope - a.slope)};
  result.slope[axis] = b.value - a.value;
  return result;
}

}  // namespace

void check_collider(const Collider& collider) {
  require_orientation(collider.orientation);
  check_surface(collider.friction, collider.restitution.value_or(0));
  require(!collider.is_smooth || collider.friction == 0, "a smooth collider has no friction");
  std::visit([](const auto& shape) { check_form(shape); }, collider.shape);
}

void check_contact_friction(Fix128 friction) {
  require(friction <= 1000, "under WorldSettings::contact, friction must be at most 1000");
}

void check_shape(const BodyShape& shape) {
  check_contact_friction(shape.friction.value_or(0));
  check_surface(shape.friction.value_or(0), shape.restitution.value_or(0));
  std::visit([](const auto& form) { check_form(form); }, shape.form);
}

Surface surface_at(const Direction& plane_normal, const Vec3& point) {
  return {dot(point, plane_normal), plane_normal};
}

Surface surface_at(const SdfSphere& sphere, const Vec3& point) {
  const Polar line = polar(point);
  return {line.length - sphere.radius, line.direction};
}

Surface surface_at(const SdfBox& box, const Vec3& point) {
  Vec3 beyond;  // how far outside each pair of faces
  Vec3 outside;
  std::size_t nearest = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    beyond[i] = abs(point[i]) - half(box.size[i]);
    if (beyond[i] > 0) outside[i] = point[i] < 0 ? -beyond[i] : beyond[i];
    if (beyond[i] > beyond[nearest]) nearest = i;
  }
  if (!outside.is_zero()) return surface_at(SdfSphere{}, outside);
  std::array<i64, 3> normal{};
  normal[nearest] = point[nearest] < 0 ? -kUnit : kUnit;
  return {beyond[nearest], {{normal[0], normal[1], normal[2]}}};
}

Surface surface_at(const SdfCapsule& capsule, const Vec3& point) {
  const Fix128 end = half(capsule.length);
  return surface_at(SdfSphere{capsule.radius},
                    {point.x, point.y - std::clamp(point.y, -end, end), point.z});
}

std::optional<Surface> surface_at(const SdfGrid& grid, const Vec3& point) {
  for (std::size_t i = 0; i < 3; ++i) {
    if (point[i] < 0 || point[i] > grid.spacing[i] * (grid.counts[i] - 1)) return std::nullopt;
  }
  const std::array<std::size_t, 3> strides{1, grid.counts[0], grid.counts[0] * grid.counts[1]};
  std::size_t first = 0;
  Vec3 t;
  for (std::size_t i = 0; i < 3; ++i) {
    const Fix128 coordinate = point[i] / grid.spacing[i];
    const std::size_t cell =
        std::min(static_cast<std::size_t>(coordinate.whole()), grid.counts[i] - 2);
    first += cell * strides[i];
    t[i] = coordinate - cell;
  }

  const auto along_x = [&](std::size_t at) {
    return between({grid.values[at]}, {grid.values[at + 1]}, 0, t.x);
  };
  const auto along_y = [&](std::size_t at) {
    return between(along_x(at), along_x(at + strides[1]), 1, t.y);
  };
  const auto [value, slope] = between(along_y(first), along_y(first + strides[2]), 2, t.z);
  return Surface{
      value, polar({slope.x / grid.spacing.x, slope.y / grid.spacing.y, slope.z / grid.spacing.z})
                 .direction};
}

Surface surface_at(const SdfFunction& function, const Vec3& point) {
  const SdfSample sample = function(point);
  return {sample.distance, polar(sample.normal).direction};
}

}  // namespace hooke::detail
