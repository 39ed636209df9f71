#include "contact/sphere_sweep.hpp"
#include "support.hpp"

namespace hooke::tests {
namespace {

struct Meeting {
  DeformableBody soft;
  RigidBody ball;
};

/// A particle of 1 kg and a sphere of radius 2 at the origin.
Meeting resolved(const Vec3& position, const Vec3& velocity, const RigidBody& ball = {.mass = 3},
                 Fix128 inverse_mass = 1, TimeStep dt = 1) {
  Meeting meeting{particles_at({position}), ball};
  meeting.soft.velocities[0] = velocity;
  meeting.soft.inv_masses[0] = inverse_mass;
  const Fix128 radius = 2;
  meeting.soft.resolve_rigid_body_collisions({&meeting.ball, 1}, {&radius, 1}, dt);
  return meeting;
}

TEST(ParticleAndSphere, ShareTheCorrectionAndTheImpulseByInverseMassWithNoFriction) {
  const auto [soft, ball] = resolved({1, 0, 0}, {-4, 5, 0});
  EXPECT_EQ(soft.positions[0], (Vec3{1.75_fx, 0, 0}));
  EXPECT_TRUE(near(ball.position, {-0.25_fx, 0, 0}));
  EXPECT_TRUE(near(soft.velocities[0], {-1, 5, 0}));
  EXPECT_TRUE(near(ball.velocity, {-1, 0, 0}));
}

TEST(ParticleAndSphere, TheCorrectionAddsNoVelocity) {
  const auto [soft, ball] = resolved({1, 0, 0}, {4, 5, 0});
  EXPECT_EQ(soft.positions[0], (Vec3{1.75_fx, 0, 0}));
  EXPECT_EQ(soft.velocities[0], (Vec3{4, 5, 0}));
  EXPECT_EQ(ball.velocity, Vec3());
}

TEST(ParticleAndSphere, AnImmovableSphereLeavesTheParticleOnItsSurfaceWithNoApproach) {
  const Vec3 n{0.6_fx, 0, -0.8_fx};
  for (const RigidBody& body : {RigidBody{.kind = BodyKind::fixed},
                                RigidBody{.kind = BodyKind::kinematic, .velocity = 3 * n}}) {
    const auto [soft, ball] = resolved(n, -n, body);
    EXPECT_TRUE(near(soft.positions[0], 2 * n));
    EXPECT_TRUE(near(soft.velocities[0], body.velocity));
    EXPECT_EQ(ball, body);
  }
}

TEST(ParticleAndSphere, NothingHappensAtTheCentreOnTheSurfaceWhenPinnedOrInNoTime) {
  const auto expect_untouched = [](const Vec3& position, Fix128 inverse_mass, TimeStep dt) {
    const auto [soft, ball] = resolved(position, {-1, -1, 0}, {}, inverse_mass, dt);
    EXPECT_EQ(soft.positions[0], position);
    EXPECT_EQ(soft.velocities[0], (Vec3{-1, -1, 0}));
    EXPECT_EQ(ball, RigidBody());
  };
  expect_untouched({}, 1, 1);
  expect_untouched({2, 0, 0}, 1, 1);
  expect_untouched({1.5_fx, 1.5_fx, 0}, 1, 1);
  expect_untouched({1, 0, 0}, 0, 1);
  expect_untouched({1, 0, 0}, 1, 0);
}

TEST(ParticleAndSphere, EachParticleMeetsTheSphereWhereTheLastLeftIt) {
  DeformableBody soft = particles_at({{1, 0, 0}, {-2, 0, 0}});
  RigidBody ball;
  const Fix128 radius = 2;
  soft.resolve_rigid_body_collisions({&ball, 1}, {&radius, 1}, 1);
  EXPECT_EQ(soft.positions, (std::vector<Vec3>{{1.5_fx, 0, 0}, {-2.25_fx, 0, 0}}));
  EXPECT_EQ(ball.position.x, -0.25_fx);
}

TEST(ParticleAndSphere, AFailureChangesNeitherSide) {
  DeformableBody soft = particles_at({{1, 0, 0}, {-1, 0, 0}});
  soft.velocities[1].x = Fix128::max();
  RigidBody ball;
  const Fix128 radius = 2;
  EXPECT_TRUE(throws<StepError>("particle 1", [&] {
    soft.resolve_rigid_body_collisions({&ball, 1}, {&radius, 1}, 1);
  }));
  EXPECT_EQ(soft.positions[0].x, 1);
  EXPECT_EQ(ball, RigidBody());
}

/// A sphere of radius 1 that arrives at `centre`, falling, after one substep over a flat triangle.
World over_triangle(const Vec3& centre, BodyKind kind = BodyKind::dynamic) {
  World world({.substeps = 1});
  world.add_body(
      {.kind = kind, .position = centre + Vec3{0, 0, 1}, .velocity = {0, 0, -1}, .radius = 1});
  world.add_deformable({{{0, 0, 0}, {8, 0, 0}, {0, 8, 0}}, {}, {{0, 1, 2}}, 1});
  return world;
}

TEST(TriangleAndSphere, TheNearestPointActsAsAParticleAndItsCornersShareByWeight) {
  const Fix128 quarter = 0.25_fx;
  const Fix128 half = 0.5_fx;
  const std::vector<std::pair<Vec3, Vec3>> centres_and_weights{
      {{2, 4, half}, {quarter, quarter, half}},
      {{2, -half, half}, {3 * quarter, quarter, 0}},
      {{-half, 2, half}, {3 * quarter, 0, quarter}},
      {{2 + quarter, 6 + quarter, half}, {0, quarter, 3 * quarter}}};
  for (const auto& [centre, b] : centres_and_weights) {
    World world = over_triangle(centre);
    const std::vector<Vec3> start = world.deformable(0).positions;
    EXPECT_EQ(world.step(1).events[0], 1);
    const Vec3 offset = b.y * start[1] + b.z * start[2] - centre;
    const Vec3 n = normalized(offset);
    const Vec3 push = (1 - length(offset)) / (1 + dot(b, b)) * n;
    const Vec3 impulse = -n.z / (1 + dot(b, b)) * n;
    EXPECT_TRUE(near(world.body(0).position, centre - push));
    EXPECT_TRUE(near(world.body(0).velocity, Vec3{0, 0, -1} - impulse));
    for (std::size_t i = 0; i < 3; ++i) {
      EXPECT_TRUE(near(world.deformable(0).positions[i], start[i] + b[i] * push));
      EXPECT_TRUE(near(world.deformable(0).velocities[i], b[i] * impulse));
    }
  }
}

TEST(TriangleAndSphere, APinnedTriangleStopsAMovableSphereEvenAtACorner) {
  for (const Vec3& corner : {Vec3{0, 0, 0}, Vec3{8, 0, 0}, Vec3{0, 8, 0}}) {
    const Vec3 outwards = normalized(corner - Vec3{3, 3, -3});
    World world = over_triangle(corner + outwards / 2);
    world.deformable(0).inv_masses = {0, 0, 0};
    world.step(1);
    EXPECT_TRUE(near(world.body(0).position, corner + outwards));
  }
}

TEST(TriangleAndSphere, IsSkippedWhereTheRuleSays) {
  const Vec3 above{2, 2, 0.5_fx};
  World on_it = over_triangle({2, 2, 0});
  World particles_only = over_triangle(above);
  particles_only.deformable(0).config.contact = ContactMode::particles;
  World pinned_and_immovable = over_triangle(above, BodyKind::kinematic);
  pinned_and_immovable.deformable(0).inv_masses[2] = 0;
  for (World* world : {&on_it, &particles_only, &pinned_and_immovable}) {
    const std::vector<Vec3> start = world->deformable(0).positions;
    EXPECT_EQ(world->step(1).events[0], 0);
    EXPECT_EQ(world->deformable(0).positions, start);
  }
}

/// A crumpled box among spheres, from far lighter to far heavier, so that contacts move both sides
/// a long way and one contact leads to the next.
struct Crowd {
  DeformableBody box = DeformableBody::new_box({}, {2, 2, 2}, {3, 3, 2}, 1);
  std::vector<detail::Scaled> inverse_masses;
  std::vector<RigidBody> balls;
  detail::Substep step;

  explicit Crowd(Random random) {
    for (std::size_t i = 0; i < box.particle_count(); ++i) {
      box.positions[i] += random.vector(0.3_fx);
      box.velocities[i] = random.vector(1);
      inverse_masses.emplace_back(random.below(8));
    }
    for (int ball = 0; ball < 12; ++ball) {
      balls.push_back({.mass = two_to(random.below(16) - 8),
                       .position = random.vector(1.2_fx),
                       .radius = random.between(0.02_fx, 1)});
    }
  }

  detail::Particles particles() { return {box.positions, box.velocities, inverse_masses}; }
  static detail::Sphere sphere(RigidBody& ball) {
    return {ball.position, ball.velocity, detail::Scaled(1 / ball.mass), ball.radius};
  }
};

TEST(SphereSweep, GivesTheBitsOfTryingEveryParticleAndTriangle) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Crowd plain{Random(seed)};
    Crowd culled = plain;
    for (RigidBody& ball : plain.balls) {
      for (std::uint32_t i = 0; i < plain.box.particle_count(); ++i)
        touch_particle(Crowd::sphere(ball), plain.particles(), i, plain.step);
      for (const Triangle& triangle : plain.box.surface_triangles)
        touch_triangle(Crowd::sphere(ball), plain.particles(), triangle, plain.step);
    }
    detail::SphereSweep sweep(culled.box.positions, culled.box.surface_triangles);
    sweep.refit(culled.box.positions);
    for (RigidBody& ball : culled.balls)
      sweep.collide(Crowd::sphere(ball), culled.particles(), culled.step);

    ASSERT_GT(plain.step.events, 0);
    ASSERT_EQ(culled.step.events, plain.step.events);
    ASSERT_EQ(culled.box.positions, plain.box.positions);
    ASSERT_EQ(culled.box.velocities, plain.box.velocities);
    ASSERT_EQ(culled.balls, plain.balls);
  }
}

TEST(BoxTree, FindsLittleMoreThanWhatIsNear) {
  const std::vector<Vec3> points =
      DeformableBody::new_box({}, {10, 10, 10}, {10, 10, 10}, 1).positions;
  detail::BoxTree tree(points);
  tree.refit([&](std::uint32_t i) { return detail::Box{points[i], points[i]}; });
  const std::span<const std::uint32_t> found = tree.near({{}, {1, 1, 1}});
  EXPECT_GE(found.size(), 8);
  EXPECT_LT(found.size(), points.size() / 20);
  EXPECT_TRUE(tree.near({{6, 0, 0}, {7, 1, 1}}).empty());
}

}  // namespace
}  // namespace hooke::tests
