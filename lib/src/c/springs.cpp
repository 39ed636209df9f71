#include "c/handle.hpp"

namespace hooke::c {

static void pair_members(Link link, hooke_spring& c, SpringJoint& spring) {
  link(c.body_a, spring.body_a);
  link(c.body_b, spring.body_b);
  link(c.isotropic_damper, spring.isotropic_damper);
  link(c.rest_length, spring.rest_length);
  link(c.stiffness, spring.stiffness);
  link(c.damping, spring.damping);
  link.optional(c.has_break_force, c.break_force, spring.break_force);
  link(c.local_anchor_a, spring.local_anchor_a);
  link(c.local_anchor_b, spring.local_anchor_b);

  SpringClamps& clamps = spring.clamps;
  link.optional(c.has_clamp_a, c.clamp_a, clamps.direction_a);
  link.optional(c.has_clamp_b, c.clamp_b, clamps.direction_b);
  link(c.clamp_torque, clamps.torque);
  link.optional(c.has_clamp_tangent_force, c.clamp_tangent_force, clamps.tangent_force);
  link(c.clamp_tangent_damping, clamps.tangent_damping);
  link(c.clamp_angular_damping, clamps.angular_damping);
}

static const World& holding_spring(const World& world, std::size_t index) {
  require_index(index, world.spring_count(), "spring");
  return world;
}

}  // namespace hooke::c

using namespace hooke;
using namespace hooke::c;

hooke_status hooke_spring_init(hooke_spring* spring, size_t size) {
  return initialised(spring, size, struct_of<hooke_spring>(SpringJoint()));
}

hooke_status hooke_world_add_spring(hooke_world* world, const hooke_spring* spring,
                                    uint32_t* index) {
  return added(world, index, [&](World& inner) {
    return inner.add_spring(read_struct<SpringJoint>(spring, "spring"));
  });
}

hooke_status hooke_world_get_spring(const hooke_world* world, uint32_t index, hooke_spring* out) {
  return guarded(
      [&] { write_struct(holding_spring(idle(world).world, index).spring(index), out); });
}

hooke_status hooke_world_set_spring(hooke_world* world, uint32_t index,
                                    const hooke_spring* spring) {
  return changed(world, [&](World& inner) {
    holding_spring(inner, index);
    inner.set_spring(index, read_struct<SpringJoint>(spring, "spring"));
  });
}

hooke_status hooke_world_get_spring_force(const hooke_world* world, uint32_t index,
                                          hooke_fix* out) {
  return computed(out,
                  [&] { return holding_spring(idle(world).world, index).spring_force(index); });
}

hooke_status hooke_world_get_spring_broken(const hooke_world* world, uint32_t index, int32_t* out) {
  return guarded(
      [&] { target(out, "out") = holding_spring(idle(world).world, index).spring_broken(index); });
}

hooke_status hooke_world_remove_spring(hooke_world* world, uint32_t index) {
  return changed(world, [&](World& inner) { inner.remove_spring(index); });
}

hooke_status hooke_world_has_spring(const hooke_world* world, uint32_t index, int32_t* out) {
  return guarded([&] { target(out, "out") = idle(world).world.has_spring(index); });
}
