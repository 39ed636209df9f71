#include "contact/geometry/rigid_pairs.hpp"

#include "contact/shapes.hpp"

namespace hooke::detail::geometry {

void find_rigid(const Solid& a, const Solid& b, std::span<const Collider> colliders,
                std::vector<Touch>& touches) {
  const bool b_is_box = b.form.kind == Form::Kind::box;
  switch (a.form.kind) {
    case Form::Kind::plane:
      return plane_and_solid(a, b, touches);
    case Form::Kind::grid:
    case Form::Kind::function:
      if (b.form.kind == Form::Kind::sphere) field_and_sphere(colliders[a.collider], b, touches);
      return;
    case Form::Kind::box:
      return b_is_box ? box_and_box(a, b, touches) : box_and_rounded(a, b, false, touches);
    case Form::Kind::sphere:
    case Form::Kind::capsule:
      return b_is_box ? box_and_rounded(b, a, true, touches) : rounded_pair(a, b, touches);
  }
}

// The height is found in Q64.64, so a shape far along the plane loses no bits.
void plane_and_solid(const Solid& plane, const Solid& solid, std::vector<Touch>& touches) {
  const Word3& normal = plane.axes[1];
  const Scaled centre_height(dot(solid.position - plane.position, Direction{int3(normal)}));
  const Ruler ruler(std::max(solid.form.top, size_exponent(centre_height)));
  const i64 radius = ruler.steps(solid.form.radius);
  const i64 height = ruler.steps(centre_height) - radius;
  const i64 reach = ruler.steps(solid.reach);
  const auto add = [&](const Word3& core) {
    const i64 gap = height + dot(core, normal);
    if (gap > reach) return;
    touches.push_back({.normal = block_of_direction(normal),
                       .arms = {BlockVec(), ruler.metres(core - times(radius, normal))},
                       .gap = ruler.metres(gap)});
  };
  if (solid.form.kind == Form::Kind::sphere) return add({});

  const Word3 half = ruler.steps(solid.form.half);
  const Word3 y = times(half[1], solid.axes[1]);
  if (solid.form.kind == Form::Kind::capsule) {
    add(-y);
    return add(y);
  }
  const Word3 x = times(half[0], solid.axes[0]);
  const Word3 z = times(half[2], solid.axes[2]);
  for (unsigned k = 0; k < 8; ++k) add((k & 1 ? x : -x) + (k & 2 ? y : -y) + (k & 4 ? z : -z));
}

void field_and_sphere(const Collider& field, const Solid& sphere, std::vector<Touch>& touches) {
  const bool is_turned = !field.orientation.vector().is_zero();
  const Orientation frame = is_turned ? Orientation::normalising(field.orientation) : Orientation();
  const Vec3 start = sphere.position - field.position;
  const auto sample = [&](const Vec3& offset) {
    const Vec3 point = is_turned ? frame.to_local(offset) : offset;
    const auto* grid = std::get_if<SdfGrid>(&field.shape);
    std::optional<Surface> surface =
        grid ? surface_at(*grid, point) : surface_at(std::get<SdfFunction>(field.shape), point);
    if (surface && surface->normal.parts == Int3()) surface.reset();
    if (surface && is_turned) surface->normal = frame.to_world(surface->normal);
    return surface;
  };
  std::optional<Surface> surface = sample(start);
  if (!surface) return;

  const Ruler ruler(std::max(sphere.top(), size_exponent(Scaled(surface->distance))));
  const i64 radius = ruler.steps(sphere.form.radius);
  const Word3 travel = ruler.steps(sphere.travel);
  Gap found{};
  const i64 share = move_up(travel, ruler.touching(), [&](const Word3& shift) {
    if (shift != Word3{}) surface = sample(start + ruler.metres(shift).to_fix());
    found = surface
                ? Gap{ruler.steps(Scaled(surface->distance)) - radius, word3(surface->normal.parts)}
                : Gap{kApart, {}};
    return found;
  });
  if (!is_within(ruler.steps(sphere.reach), found.gap, share, travel)) return;
  touches.push_back({.normal = block_of_direction(found.normal),
                     .arms = {BlockVec(), ruler.metres(times(-radius, found.normal))},
                     .gap = ruler.metres(gap_at_start(found, share, travel))});
}

}  // namespace hooke::detail::geometry
