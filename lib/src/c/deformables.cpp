#include "c/handle.hpp"
#include "execution/require.hpp"

namespace hooke::c {

constexpr std::array kContactModes{ContactMode::surface, ContactMode::particles};

static void pair_members(Link link, hooke_material& c, DeformableConfig& config) {
  link.choice(c.contact, config.contact, kContactModes, "contact mode");
  link(c.youngs_modulus, config.youngs_modulus);
  link(c.poisson_ratio, config.poisson_ratio);
  link(c.damping_factor, config.damping_factor);
}

namespace {

template <class Value, class C>
void set_particles(std::vector<Value>& list, std::size_t first, const C* values,
                   std::size_t count) {
  require_items(values, count, "values");
  if (first > list.size() || count > list.size() - first)
    require_index(std::max(first, list.size()), list.size(), "particle");
  for (std::size_t i = 0; i < count; ++i) list[first + i] = from_c(values[i]);
}

DeformableBody body_of(const hooke_mesh& mesh) {
  const Fix128 density = from_c(mesh.density);
  const Fix128 mass = from_c(mesh.mass_per_particle);
  detail::require((density == 0) != (mass == 0),
                  "a mesh needs a density or a mass_per_particle, and not both");
  require_items(mesh.positions, mesh.particle_count, "positions");
  std::vector<Vec3> nodes(mesh.particle_count);
  set_particles(nodes, 0, mesh.positions, nodes.size());
  auto tetrahedra = cells_of<Tetrahedron>(mesh.tetrahedra, mesh.tetrahedron_count, "tetrahedra");
  auto surface = cells_of<Triangle>(mesh.triangles, mesh.triangle_count, "triangles");
  if (mesh.triangles == nullptr) surface = boundary_triangles(nodes, tetrahedra);
  if (density == 0) return {std::move(nodes), std::move(tetrahedra), std::move(surface), mass};
  return DeformableBody::with_density(std::move(nodes), std::move(tetrahedra), std::move(surface),
                                      density);
}

template <class Make>
hooke_status added_deformable(hooke_world* handle, const hooke_material* material,
                              std::uint32_t* index, const Make& make) {
  return added(handle, index, [&](World& world) {
    DeformableBody body = make();
    if (material != nullptr) body.config = read_struct<DeformableConfig>(material, "material");
    return world.add_deformable(std::move(body));
  });
}

template <class Edit>
hooke_status edited(hooke_world* handle, std::size_t index, const Edit& edit) {
  return changed(handle, [&](World& world) {
    require_index(index, world.deformables().size(), "deformable");
    edit(world.deformable(index));
  });
}

}  // namespace
}  // namespace hooke::c

using namespace hooke;
using namespace hooke::c;

hooke_status hooke_material_init(hooke_material* material, size_t size) {
  return initialised(material, size, struct_of<hooke_material>(DeformableConfig()));
}

hooke_status hooke_mesh_init(hooke_mesh* mesh, size_t size) { return initialised(mesh, size, {}); }

hooke_status hooke_world_add_deformable(hooke_world* world, const hooke_mesh* mesh,
                                        const hooke_material* material, uint32_t* index) {
  return added_deformable(world, material, index,
                          [&] { return body_of(completed(mesh, {}, "mesh")); });
}

hooke_status hooke_world_add_deformable_cube(hooke_world* world, const hooke_vec3* center,
                                             hooke_fix half_extent, hooke_fix mass,
                                             const hooke_material* material, uint32_t* index) {
  return added_deformable(world, material, index, [&] {
    return DeformableBody::new_cube(from_c(center, "center"), from_c(half_extent), from_c(mass));
  });
}

hooke_status hooke_world_add_deformable_box(hooke_world* world, const hooke_vec3* center,
                                            const hooke_vec3* sizes, const uint32_t cells[3],
                                            hooke_fix density, const hooke_material* material,
                                            uint32_t* index) {
  return added_deformable(world, material, index, [&] {
    require_pointer(cells, "cells");
    return DeformableBody::new_box(from_c(center, "center"), from_c(sizes, "sizes"),
                                   {cells[0], cells[1], cells[2]}, from_c(density));
  });
}

hooke_status hooke_world_get_material(const hooke_world* world, uint32_t deformable,
                                      hooke_material* out) {
  return guarded([&] { write_struct(deformable_of(world, deformable).config, out); });
}

hooke_status hooke_world_get_positions(const hooke_world* world, uint32_t deformable,
                                       hooke_vec3* out, size_t capacity, size_t* count) {
  return guarded(
      [&] { give_list(deformable_of(world, deformable).positions, out, capacity, count); });
}

hooke_status hooke_world_get_velocities(const hooke_world* world, uint32_t deformable,
                                        hooke_vec3* out, size_t capacity, size_t* count) {
  return guarded(
      [&] { give_list(deformable_of(world, deformable).velocities, out, capacity, count); });
}

hooke_status hooke_world_get_inverse_masses(const hooke_world* world, uint32_t deformable,
                                            hooke_fix* out, size_t capacity, size_t* count) {
  return guarded(
      [&] { give_list(deformable_of(world, deformable).inv_masses, out, capacity, count); });
}

hooke_status hooke_world_get_tetrahedra(const hooke_world* world, uint32_t deformable,
                                        uint32_t* out, size_t capacity, size_t* count) {
  return guarded(
      [&] { give_cells(deformable_of(world, deformable).tetrahedra, out, capacity, count); });
}

hooke_status hooke_world_get_triangles(const hooke_world* world, uint32_t deformable, uint32_t* out,
                                       size_t capacity, size_t* count) {
  return guarded([&] {
    give_cells(deformable_of(world, deformable).surface_triangles, out, capacity, count);
  });
}

hooke_status hooke_world_get_center_of_mass(const hooke_world* world, uint32_t deformable,
                                            hooke_vec3* out) {
  return computed(out, [&] { return deformable_of(world, deformable).weighted_center_of_mass(); });
}

hooke_status hooke_world_set_material(hooke_world* world, uint32_t deformable,
                                      const hooke_material* material) {
  return edited(world, deformable, [&](DeformableBody& body) {
    auto config = read_struct<DeformableConfig>(material, "material");
    config.stiffness_damping = body.config.stiffness_damping;
    config.friction = body.config.friction;
    body.config = config;
  });
}

hooke_status hooke_world_get_stiffness_damping(const hooke_world* world, uint32_t deformable,
                                               hooke_fix* out) {
  return computed(out, [&] { return deformable_of(world, deformable).config.stiffness_damping; });
}

hooke_status hooke_world_set_stiffness_damping(hooke_world* world, uint32_t deformable,
                                               hooke_fix value) {
  return edited(world, deformable,
                [&](DeformableBody& body) { body.config.stiffness_damping = from_c(value); });
}

hooke_status hooke_world_set_positions(hooke_world* world, uint32_t deformable, uint32_t first,
                                       const hooke_vec3* values, size_t count) {
  return edited(world, deformable,
                [&](DeformableBody& body) { set_particles(body.positions, first, values, count); });
}

hooke_status hooke_world_set_velocities(hooke_world* world, uint32_t deformable, uint32_t first,
                                        const hooke_vec3* values, size_t count) {
  return edited(world, deformable, [&](DeformableBody& body) {
    set_particles(body.velocities, first, values, count);
  });
}

hooke_status hooke_world_set_inverse_masses(hooke_world* world, uint32_t deformable, uint32_t first,
                                            const hooke_fix* values, size_t count) {
  return edited(world, deformable, [&](DeformableBody& body) {
    set_particles(body.inv_masses, first, values, count);
  });
}
