// Without WorldSettings::contact, a deformable tries only the spheres and colliders near it.

#include "contact/obstacles.hpp"

#include "../support.hpp"
#include "contact/collider_contact.hpp"

namespace hooke::tests {
namespace {

/// Crumpled cubes among spheres and colliders, with masses so unequal that one contact throws a
/// sphere or a particle into the next.
struct Throng {
  std::vector<DeformableBody> cubes;
  std::vector<detail::SphereSweep> sweeps;
  std::vector<detail::Scaled> inverse_masses = std::vector(8, detail::kOne);
  std::vector<RigidBody> balls;
  std::vector<detail::SolverBody> bodies;
  std::vector<Collider> colliders;
  std::vector<Vec3> forces;
  detail::Substep step{.h = detail::Scaled(0.01_fx), .is_last = true};

  explicit Throng(Random random) {
    for (int i = 0; i < 12; ++i) {
      DeformableBody& cube =
          cubes.emplace_back(DeformableBody::new_cube(random.vector(2), 0.1_fx, 8));
      for (Vec3& velocity : cube.velocities) velocity = random.vector(1);
      sweeps.emplace_back(cube.positions, cube.surface_triangles);
    }
    for (int i = 0; i < 40; ++i) {
      const Fix128 radius = i % 8 == 0 ? 0 : random.between(0.02_fx, i % 4 == 1 ? 2 : 0.4_fx);
      balls.push_back({.position = random.vector(2), .radius = radius});
      detail::SolverBody& body = bodies.emplace_back();
      body.position = balls.back().position;
      body.inverse_mass = detail::Scaled(two_to(random.below(16) - 8));
    }
    const std::array<Collider, 4> kinds{
        {{SdfSphere{1}},
         {SdfBox{{1, 2, 0.5_fx}}},
         {SdfCapsule{0.5_fx, 2}},
         {SdfGrid{{2, 2, 2}, {1, 2, 1}, {-1, -1, 1, 1, -1, -1, 1, 1}}}}};
    for (std::size_t i = 0; i < 24; ++i) {
      Collider& collider = colliders.emplace_back(i == 9 ? Collider{SdfPlane{}} : kinds[i % 4]);
      collider.position = random.vector(3);
      collider.orientation = random.rotation();
    }
    forces.resize(colliders.size());
  }

  detail::Particles particles(std::size_t cube) {
    return {cubes[cube].positions, cubes[cube].velocities, inverse_masses};
  }

  void try_all(std::size_t cube) {
    sweeps[cube].refit(cubes[cube].positions);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      if (balls[i].radius == 0) continue;
      sweeps[cube].collide(
          {bodies[i].position, bodies[i].velocity, bodies[i].inverse_mass, balls[i].radius},
          particles(cube), step);
    }
    for (std::size_t i = 0; i < colliders.size(); ++i)
      forces[i] += detail::collide(colliders[i], particles(cube), step);
  }
};

TEST(Obstacles, GiveTheBitsOfTryingEveryOne) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Throng plain{Random(seed)};
    Throng culled{Random(seed)};
    detail::Obstacles obstacles;
    obstacles.prepare(culled.balls, culled.colliders, {});
    obstacles.refit(culled.bodies);
    for (std::size_t cube = 0; cube < plain.cubes.size(); ++cube) {
      plain.try_all(cube);
      obstacles.meet_spheres(culled.sweeps[cube], culled.particles(cube), culled.bodies,
                             culled.step);
      obstacles.meet_colliders(culled.particles(cube), culled.colliders, culled.forces,
                               culled.step);
      ASSERT_EQ(culled.cubes[cube].positions, plain.cubes[cube].positions) << seed;
      ASSERT_EQ(culled.cubes[cube].velocities, plain.cubes[cube].velocities) << seed;
    }
    ASSERT_GT(plain.step.events, 0);
    ASSERT_EQ(culled.step.events, plain.step.events);
    ASSERT_EQ(culled.forces, plain.forces);
    for (std::size_t i = 0; i < plain.bodies.size(); ++i)
      ASSERT_EQ(culled.bodies[i].position, plain.bodies[i].position);
  }
}

TEST(Obstacles, ASphereThatAPinHasPulledMeetsTheNextDeformable) {
  World world({.substeps = 1});
  world.add_body({.radius = 1});
  world.add_deformable(particles_at({{0, 50, 0}}));
  world.add_deformable(particles_at({{0, 5, 0}}, 1000000));
  world.add_deformable(particles_at({{10.5_fx, 0, 0}}));
  world.add_pin({.deformable = 1, .particles = {0}, .body = 0});
  world.deformable(1).velocities[0] = {10, 0, 0};
  world.step(1);
  // Of equal mass, the two share the overlap of 0.5 m.
  EXPECT_TRUE(near(world.deformable(2).positions[0], {10.75_fx, 0, 0}, 0.001_fx));
}

}  // namespace
}  // namespace hooke::tests
