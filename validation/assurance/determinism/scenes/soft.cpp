// Deformable bodies and their contacts.

#include "mechanisms.hpp"
#include "random.hpp"
#include "scene.hpp"

namespace determinism {

using namespace hooke;

namespace {

// A box with no two tetrahedra alike, already trembling.
DeformableBody lump(const Vec3& centre, Fix128 cell, const std::array<std::uint32_t, 3>& cells,
                    Fix128 density) {
  tests::Random random(cells[0]);
  const Vec3 size = cell * Vec3{cells[0], cells[1], cells[2]};
  DeformableBody box = DeformableBody::new_box(centre, size, cells, density);
  for (Vec3& node : box.positions) node += random.vector(cell / 8);
  DeformableBody body = DeformableBody::with_density(
      box.positions, box.tetrahedra, boundary_triangles(box.positions, box.tetrahedra), density);
  for (Vec3& velocity : body.velocities) velocity = random.vector(4 * cell);
  return body;
}

SdfGrid bumpy_ground() {
  tests::Random random;
  SdfGrid grid{.counts = {4, 3, 4}, .spacing = {0.3_fx, 0.25_fx, 0.3_fx}};
  for (int i = 0; i < 48; ++i)
    grid.values.push_back(grid.spacing.y * (i / 4 % 3 - 1) + random.between(0, 0.05_fx));
  return grid;
}

// Each cuts a little into a lump of about 1 m at the origin.
std::vector<Collider> every_collider() {
  const Quat tilt{1, 0.1_fx, 0.2_fx, -0.1_fx};
  const SdfFunction wall = [](const Vec3& p) { return SdfSample{-p.x, {-2, 0, 0}}; };
  return {{SdfPlane{{0.05_fx, 1, 0}}, {0, -0.49_fx, 0}, {}, 0.6_fx},
          {SdfSphere{0.3_fx}, {-0.7_fx, 0.5_fx, -0.5_fx}, {}, 0},
          {SdfBox{{0.5_fx, 0.6_fx, 0.4_fx}}, {0, 0, -0.66_fx}, tilt, 0.2_fx},
          {SdfCapsule{0.2_fx, 1}, {-0.3_fx, 0, 0.65_fx}, tilt, 0.4_fx},
          {bumpy_ground(), {-0.5_fx, -0.68_fx, -0.5_fx}, {}, 0.3_fx},
          {wall, {0.6_fx, 0, 0}, {}, 1}};
}

World lumps() {
  World world({.gravity = {0, -9.81_fx, 0}, .substeps = 4});
  for (const Collider& collider : every_collider()) world.add_collider(collider);

  DeformableBody pressed = lump({}, 0.25_fx, {5, 4, 4}, 100);
  pressed.config = {.youngs_modulus = 20000, .poisson_ratio = 0.45_fx};
  world.add_deformable(std::move(pressed));
  world.add_body(
      {.mass = 5, .position = {0.1_fx, 0.85_fx, 0.1_fx}, .velocity = {0, -3, 0}, .radius = 0.3_fx});

  DeformableBody hung = lump({-5, 3, 0}, 0.25_fx, {4, 3, 3}, 100);
  hung.config = {.youngs_modulus = 5000,
                 .poisson_ratio = 0,
                 .damping_factor = 0.98_fx,
                 .contact = ContactMode::particles};
  hung.inv_masses.back() = 0;
  hung.positions[26] += {0.4_fx, 0.4_fx, 0};  // turns some tetrahedra inside out
  world.add_deformable(std::move(hung));
  world.add_body({.position = {-5, 3, 1}, .velocity = {0, 0, -4}, .radius = 0.4_fx});

  // A bullet that would cross the cube in one substep, and a ram that nothing stops.
  world.add_deformable(DeformableBody::new_cube({-10, 3, 0}, 0.2_fx, 2));
  world.add_body({.mass = 0.01_fx,
                  .position = {-10.05_fx, 3.1_fx, 3},
                  .velocity = {0, 0, -200},
                  .radius = 0.05_fx});
  world.add_body({.kind = BodyKind::kinematic,
                  .position = {-10, 2.5_fx, 0},
                  .velocity = {0, 1, 0},
                  .radius = 0.25_fx});

  // A grain of steel, and a cloud that is 10¹² m away and fast.
  DeformableBody grain = lump({-15, 3, 0}, 1e-4_fx, {3, 2, 2}, 7800);
  grain.config.youngs_modulus = 2e11_fx;
  world.add_deformable(std::move(grain));
  DeformableBody cloud = lump({-1e12_fx, 1e12_fx, 0}, 1e5_fx, {2, 2, 3}, 1e-6_fx);
  for (Vec3& velocity : cloud.velocities) velocity.z += 1e10_fx;
  world.add_deformable(std::move(cloud));
  return world;
}

// The world only holds the body and the ball here, so that they are hashed and saved.
World lump_and_ball() {
  World world;
  DeformableBody body = lump({}, 0.25_fx, {5, 4, 4}, 100);
  body.config.gravity = {0, -9.81_fx, 0};
  body.config.substeps = 3;
  world.add_deformable(std::move(body));
  world.add_body({.position = {0, 0.7_fx, 0}, .velocity = {0, -1, 0}});
  return world;
}

std::string step_alone(World& world, int frame) {
  constexpr TimeStep kFrame{1, 60};
  const std::vector<Collider> colliders = every_collider();
  DeformableBody& body = world.deformable(0);
  body.config.execution = world.settings().execution;
  if (frame == 3) body.config.youngs_modulus = 30000;
  if (frame % 4 == 0) {
    body.step(kFrame);
  } else {
    body.step_with_sdf(kFrame, colliders);
  }
  std::array balls{world.body(0)};
  body.resolve_rigid_body_collisions(balls, std::array{0.3_fx}, kFrame);
  world.set_body(0, balls[0]);

  const Vec3 centre = body.center_of_mass();
  const SdfSample sample =
      signed_distance(colliders[2], body.weighted_center_of_mass()).value_or(SdfSample{});
  return "height " + centre.y.to_string() + " distance " + sample.distance.to_string();
}

}  // namespace

// Five bodies of very different sizes, every collider, and spheres in both modes of contact.
Scene soft_scene() { return {"soft", 12, lumps}; }

// A deformable body stepped by its own functions.
Scene soft_alone_scene() { return {"soft-alone", 8, lump_and_ball, step_alone}; }

// Material damping, a force, a pressure, kicks and every kind of pin.
Scene bars_scene(const std::string& name, Method method) {
  const auto kicked = [](World& world, int frame) {
    const SoftKick kick{1, {0, frame % 3, 1}, region_of(world.deformables()[1]).shares, frame % 2};
    return step_and_report(world, {1, 60}, {}, {&kick, 1});
  };
  return {name, 12, [method] { return tests::held_bars(method); }, kicked};
}

}  // namespace determinism
