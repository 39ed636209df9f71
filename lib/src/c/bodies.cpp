#include "c/handle.hpp"

namespace hooke::c {

constexpr std::array kBodyKinds{BodyKind::dynamic, BodyKind::fixed, BodyKind::kinematic};

static void pair_members(Link link, hooke_body& c, RigidBody& body) {
  link.choice(c.kind, body.kind, kBodyKinds, "kind of body");
  link(c.mass, body.mass);
  link(c.position, body.position);
  link(c.velocity, body.velocity);
  link.optional(c.has_inertia, c.inertia, body.inertia);
  link(c.orientation, body.orientation);
  link(c.angular_velocity, body.angular_velocity);
  link(c.force, body.force);
  link(c.torque, body.torque);
  link(c.damping_factor, body.damping_factor);
  link(c.angular_damping_factor, body.angular_damping_factor);
  link(c.radius, body.radius);
}

RigidBody body_of(const hooke_body* given, const char* name) {
  return read_struct<RigidBody>(given, name);
}

}  // namespace hooke::c

using namespace hooke;
using namespace hooke::c;

hooke_status hooke_body_init(hooke_body* body, size_t size) {
  return initialised(body, size, struct_of<hooke_body>(RigidBody()));
}

hooke_status hooke_sphere_inertia(hooke_fix mass, hooke_fix radius, hooke_vec3* out) {
  return computed(out, [&] { return sphere_inertia(from_c(mass), from_c(radius)); });
}

hooke_status hooke_box_inertia(hooke_fix mass, const hooke_vec3* sizes, hooke_vec3* out) {
  return computed(out, [&] { return box_inertia(from_c(mass), from_c(sizes, "sizes")); });
}

hooke_status hooke_world_add_body(hooke_world* world, const hooke_body* body, uint32_t* index) {
  return added(world, index, [&](World& inner) { return inner.add_body(body_of(body, "body")); });
}

hooke_status hooke_world_get_body(const hooke_world* world, uint32_t index, hooke_body* out) {
  return guarded([&] {
    require_body(idle(world).world, index);
    write_struct(world->world.body(index), out);
  });
}

hooke_status hooke_world_set_body(hooke_world* world, uint32_t index, const hooke_body* body) {
  return changed(world, [&](World& inner) {
    require_body(inner, index);
    inner.set_body(index, body_of(body, "body"));
  });
}

hooke_status hooke_world_remove_body(hooke_world* world, uint32_t index) {
  return changed(world, [&](World& inner) { inner.remove_body(index); });
}

hooke_status hooke_world_has_body(const hooke_world* world, uint32_t index, int32_t* out) {
  return guarded([&] { target(out, "out") = idle(world).world.has_body(index); });
}
