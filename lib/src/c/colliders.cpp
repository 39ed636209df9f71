#include "c/handle.hpp"
#include "execution/require.hpp"

using namespace hooke;
using namespace hooke::c;

namespace {

hooke_collider default_collider() {
  return {.orientation = to_c(Quat()), .normal = to_c(SdfPlane().normal)};
}

SdfGrid grid_of(const hooke_collider& c) {
  SdfGrid grid{{c.counts[0], c.counts[1], c.counts[2]}, from_c(c.spacing)};
  std::size_t count = 1;
  for (const std::size_t along : grid.counts) {
    detail::require(along == 0 || count <= SIZE_MAX / along, "a grid's counts are too large");
    count *= along;
  }
  require_items(c.values, count, "values");
  grid.values.reserve(count);
  for (const hooke_fix value : std::span(c.values, count)) grid.values.push_back(from_c(value));
  return grid;
}

SdfFunction function_of(const hooke_collider& c) {
  detail::require(c.function != nullptr, "function must not be null");
  return [function = c.function, user = c.user](const Vec3& point) {
    const hooke_vec3 c_point = to_c(point);
    hooke_fix distance{};
    hooke_vec3 normal{};
    require_callback_success(function(user, &c_point, &distance, &normal), "a collider's function");
    return SdfSample{from_c(distance), from_c(normal)};
  };
}

decltype(Collider::shape) shape_of(const hooke_collider& c) {
  switch (c.shape) {
    case HOOKE_SHAPE_PLANE:
      return SdfPlane{from_c(c.normal)};
    case HOOKE_SHAPE_SPHERE:
      return SdfSphere{from_c(c.radius)};
    case HOOKE_SHAPE_BOX:
      return SdfBox{from_c(c.sizes)};
    case HOOKE_SHAPE_CAPSULE:
      return SdfCapsule{from_c(c.radius), from_c(c.length)};
    case HOOKE_SHAPE_GRID:
      return grid_of(c);
    case HOOKE_SHAPE_FUNCTION:
      return function_of(c);
    default:
      throw std::invalid_argument(std::to_string(c.shape) + " is not a known shape");
  }
}

Collider collider_of(const hooke_collider* given) {
  const hooke_collider c = completed(given, default_collider(), "collider");
  return {shape_of(c),
          from_c(c.position),
          from_c(c.orientation),
          from_c(c.friction),
          c.is_smooth != 0,
          c.has_restitution != 0 ? std::optional(from_c(c.restitution)) : std::nullopt};
}

}  // namespace

hooke_status hooke_collider_init(hooke_collider* collider, size_t size) {
  return initialised(collider, size, default_collider());
}

hooke_status hooke_world_add_collider(hooke_world* world, const hooke_collider* collider,
                                      uint32_t* index) {
  return added(world, index,
               [&](World& inner) { return inner.add_collider(collider_of(collider)); });
}

hooke_status hooke_world_set_collider(hooke_world* world, uint32_t index,
                                      const hooke_collider* collider) {
  return changed(world, [&](World& inner) { inner.set_collider(index, collider_of(collider)); });
}

hooke_status hooke_world_remove_collider(hooke_world* world, uint32_t index) {
  return changed(world, [&](World& inner) { inner.remove_collider(index); });
}

hooke_status hooke_world_has_collider(const hooke_world* world, uint32_t index, int32_t* out) {
  return guarded([&] { target(out, "out") = idle(world).world.has_collider(index); });
}

hooke_status hooke_world_get_collider_force(const hooke_world* world, uint32_t index,
                                            hooke_vec3* out) {
  return computed(out, [&] {
    require_index(index, idle(world).world.colliders().size(), "collider");
    return world->world.collider_force(index);
  });
}
