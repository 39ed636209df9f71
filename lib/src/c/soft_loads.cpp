// Loads, kicks and pins of deformable bodies.

#include "c/handle.hpp"

namespace hooke::c {
namespace {

Region region_in(const hooke_world* handle, std::size_t deformable, const hooke_vec3* min,
                 const hooke_vec3* max) {
  const DeformableBody& body = deformable_of(handle, deformable);
  if (min == nullptr && max == nullptr) return region_of(body);
  const Vec3 least = from_c(min, "min");
  return region_of(body, least, from_c(max, "max"));
}

void read_shares(const hooke_share* given, std::size_t count, std::vector<ParticleShare>& shares) {
  require_items(given, count, "shares");
  shares.clear();
  for (const hooke_share& each : std::span(given, count))
    shares.push_back({each.particle, from_c(each.share)});
}

SoftLoad soft_load_of(const hooke_soft_load* given) {
  const hooke_soft_load c = completed(given, {}, "load");
  SoftLoad load{.deformable = c.deformable,
                .force = from_c(c.force),
                .pressure = from_c(c.pressure),
                .faces = cells_of<Triangle>(c.faces, c.face_count, "faces")};
  read_shares(c.shares, c.share_count, load.shares);
  if (c.has_curve != 0) load.curve = c.curve;
  return load;
}

Pin pin_of(const hooke_pin* given) {
  const hooke_pin c = completed(given, {}, "pin");
  require_items(c.particles, c.particle_count, "particles");
  Pin pin{c.deformable, {c.particles, c.particles + c.particle_count}};
  if (c.has_body != 0) pin.body = c.body;
  if (c.has_curve != 0) pin.shift = {from_c(c.shift), c.curve};
  return pin;
}

}  // namespace

void read_soft_kicks(const hooke_soft_kick* given, std::size_t count,
                     std::vector<SoftKick>& kicks) {
  if (kicks.size() < count) kicks.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    const hooke_soft_kick c = completed(item_of(given, i, "soft_kicks"), {}, "soft_kicks");
    kicks[i].deformable = c.deformable;
    kicks[i].impulse = from_c(c.impulse);
    kicks[i].substep = c.substep;
    read_shares(c.shares, c.share_count, kicks[i].shares);
  }
}

}  // namespace hooke::c

using namespace hooke;
using namespace hooke::c;

hooke_status hooke_world_get_region_particles(const hooke_world* world, uint32_t deformable,
                                              const hooke_vec3* min, const hooke_vec3* max,
                                              uint32_t* out, size_t capacity, size_t* count) {
  return guarded(
      [&] { give_list(region_in(world, deformable, min, max).particles, out, capacity, count); });
}

hooke_status hooke_world_get_region_faces(const hooke_world* world, uint32_t deformable,
                                          const hooke_vec3* min, const hooke_vec3* max,
                                          uint32_t* out, size_t capacity, size_t* count) {
  return guarded(
      [&] { give_cells(region_in(world, deformable, min, max).faces, out, capacity, count); });
}

hooke_status hooke_world_get_region_shares(const hooke_world* world, uint32_t deformable,
                                           const hooke_vec3* min, const hooke_vec3* max,
                                           hooke_share* out, size_t capacity, size_t* count) {
  return guarded([&] {
    const Region region = region_in(world, deformable, min, max);
    if (!wants_items(region.shares.size(), out, capacity, count)) return;
    for (const ParticleShare& each : region.shares) *out++ = {each.particle, to_c(each.share)};
  });
}

hooke_status hooke_soft_load_init(hooke_soft_load* load, size_t size) {
  return initialised(load, size, {});
}

hooke_status hooke_world_add_soft_load(hooke_world* world, const hooke_soft_load* load,
                                       uint32_t* index) {
  return added(world, index, [&](World& inner) { return inner.add_soft_load(soft_load_of(load)); });
}

hooke_status hooke_world_get_soft_load_count(const hooke_world* world, uint32_t* out) {
  return guarded(
      [&] { target(out, "out") = static_cast<uint32_t>(idle(world).world.soft_load_count()); });
}

hooke_status hooke_world_set_soft_load(hooke_world* world, uint32_t index,
                                       const hooke_soft_load* load) {
  return changed(world, [&](World& inner) { inner.set_soft_load(index, soft_load_of(load)); });
}

hooke_status hooke_world_remove_soft_load(hooke_world* world, uint32_t index) {
  return changed(world, [&](World& inner) { inner.remove_soft_load(index); });
}

hooke_status hooke_world_has_soft_load(const hooke_world* world, uint32_t index, int32_t* out) {
  return guarded([&] { target(out, "out") = idle(world).world.has_soft_load(index); });
}

hooke_status hooke_soft_kick_init(hooke_soft_kick* kick, size_t size) {
  return initialised(kick, size, {});
}

hooke_status hooke_pin_init(hooke_pin* pin, size_t size) { return initialised(pin, size, {}); }

hooke_status hooke_world_add_pin(hooke_world* world, const hooke_pin* pin, uint32_t* index) {
  return added(world, index, [&](World& inner) { return inner.add_pin(pin_of(pin)); });
}

hooke_status hooke_world_get_pin_count(const hooke_world* world, uint32_t* out) {
  return guarded(
      [&] { target(out, "out") = static_cast<uint32_t>(idle(world).world.pin_count()); });
}

hooke_status hooke_world_set_pin(hooke_world* world, uint32_t index, const hooke_pin* pin) {
  return changed(world, [&](World& inner) { inner.set_pin(index, pin_of(pin)); });
}

hooke_status hooke_world_remove_pin(hooke_world* world, uint32_t index) {
  return changed(world, [&](World& inner) { inner.remove_pin(index); });
}

hooke_status hooke_world_has_pin(const hooke_world* world, uint32_t index, int32_t* out) {
  return guarded([&] { target(out, "out") = idle(world).world.has_pin(index); });
}

hooke_status hooke_world_get_pin_reaction(const hooke_world* world, uint32_t pin, hooke_vec3* force,
                                          hooke_vec3* torque) {
  return reacted(force, torque, [&] { return idle(world).world.pin_reaction(pin); });
}
