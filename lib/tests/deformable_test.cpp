#include <algorithm>

#include "busy_world.hpp"
#include "support.hpp"

namespace hooke::tests {
namespace {

constexpr Fix128 kSoftStep = two_to(-3);

/// By the divergence theorem: right only if the surface is closed and wound outwards.
Fix128 enclosed_volume(const DeformableBody& body) {
  Fix128 six_volumes;
  for (const auto& [a, b, c] : body.surface_triangles)
    six_volumes += dot(body.positions[a], cross(body.positions[b], body.positions[c]));
  return six_volumes / 6;
}

DeformableBody shaken_box() {
  DeformableBody box = DeformableBody::new_box({}, {2, 1, 1}, {2, 1, 1}, 1000);
  Random random;
  for (Vec3& velocity : box.velocities) velocity = random.vector(1);
  return box;
}

TEST(DeformableBody, ACubeHasEightParticlesFiveTetrahedraAndTwelveOutwardTriangles) {
  const DeformableBody cube = DeformableBody::new_cube({1, 2, 3}, 1.5_fx, 4);
  EXPECT_EQ(cube.particle_count(), 8);
  EXPECT_EQ(cube.tetrahedra.size(), 5);
  EXPECT_EQ(cube.surface_triangles.size(), 12);
  EXPECT_EQ(cube.inv_masses, std::vector<Fix128>(8, 2));
  EXPECT_EQ(cube.velocities, std::vector<Vec3>(8));
  EXPECT_EQ(cube.center_of_mass(), (Vec3{1, 2, 3}));
  EXPECT_EQ(enclosed_volume(cube), 27);
  EXPECT_EQ(cube.config,
            (DeformableConfig{.youngs_modulus = 1e5_fx, .poisson_ratio = 0.3_fx, .substeps = 8}));
}

TEST(DeformableBody, ABoxsCellsShareTheirFacesAndItsMass) {
  const DeformableBody box = DeformableBody::new_box({}, {2, 6, 2}, {2, 3, 4}, 0.5_fx);
  EXPECT_EQ(box.particle_count(), 3 * 4 * 5);
  EXPECT_EQ(box.tetrahedra.size(), 5 * 24);
  EXPECT_EQ(box.surface_triangles.size(), 4 * (6 + 12 + 8));
  EXPECT_EQ(box.positions[1], (Vec3{0, -3, -1}));
  EXPECT_EQ(box.positions[3], (Vec3{-1, -1, -1}));
  EXPECT_EQ(enclosed_volume(box), 24);
  Fix128 mass;
  for (const Fix128 w : box.inv_masses) mass += 1 / w;
  EXPECT_TRUE(near(mass, 12));
}

TEST(DeformableBody, OneCentreIsPlainAndTheOtherWeighted) {
  EXPECT_EQ(DeformableBody().center_of_mass(), Vec3());
  EXPECT_EQ(DeformableBody().weighted_center_of_mass(), Vec3());
  const Fix128 far = two_to(62);  // where a plain sum would overflow
  DeformableBody body = particles_at({{far, 0, 0}, {far + 6, 0, 0}, {far + 12, 0, 0}});
  body.inv_masses = {0, 1, 0.25_fx};  // the pinned one keeps its 1 kg
  EXPECT_EQ(body.center_of_mass().x, far + 6);
  EXPECT_EQ(body.weighted_center_of_mass().x, far + 9);
}

TEST(DeformableBody, FallsFreelyWithNoStressAtAll) {
  DeformableBody cube = DeformableBody::new_cube({}, 0.3_fx, 1);
  DeformableBody dust = particles_at(cube.positions);
  cube.config = dust.config = {.gravity = {0, -9.81_fx, 0}, .substeps = 4};
  cube.step(4 * kSoftStep);
  dust.step(4 * kSoftStep);
  EXPECT_EQ(cube.positions, dust.positions);
  EXPECT_TRUE(
      near(cube.center_of_mass(), {0, -9.81_fx * kSoftStep * kSoftStep * (1 + 2 + 3 + 4), 0}));
}

TEST(DeformableBody, APinnedParticleKeepsItsVelocity) {
  DeformableBody box = shaken_box();
  box.config.gravity = {0, -10, 0};
  box.inv_masses[0] = 0;
  box.velocities[0] = {1, 0, 0};
  const Vec3 start = box.positions[0];
  box.step(kSoftStep);
  EXPECT_EQ(box.positions[0], (start + Vec3{kSoftStep, 0, 0}));
}

// The step as docs/reference/soft-bodies.md writes it, with F, which the kernel never forms. The
// rest shape is the unit tetrahedron, whose gradients are the unit vectors.
std::array<Vec3, 4> velocity_changes(const DeformableBody& body, Fix128 mu, Fix128 lambda) {
  const std::vector<Vec3>& x = body.positions;
  const std::vector<Fix128>& w = body.inv_masses;
  const std::array<Vec3, 4> g{{{-1, -1, -1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const Mat3 f = transposed({{x[1] - x[0], x[2] - x[0], x[3] - x[0]}});
  const Mat3 cofactor = determinant(f) * transposed(inverse(f));
  const Mat3 stress = mu * f + ((lambda + mu) * (determinant(f) - 1) - mu) * cofactor;
  Fix128 gg;
  Fix128 bf;
  Fix128 bb;
  for (std::size_t a = 0; a < 4; ++a) {
    gg += w[a] * dot(g[a], g[a]);
    bf += w[a] * dot(cofactor * g[a], stress * g[a] / 6);
    bb += w[a] * dot(cofactor * g[a], cofactor * g[a]);
  }
  const Fix128 s = kSoftStep * kSoftStep / (1 + 2 * kSoftStep * kSoftStep * mu * gg / 6);
  const Fix128 bulk = s * (lambda + mu) / 6;
  const Fix128 q = bulk * bf / (1 + bulk * bb);
  std::array<Vec3, 4> changes;
  for (std::size_t a = 0; a < 4; ++a)
    changes[a] = -s / kSoftStep * w[a] * (stress * g[a] / 6 - q * (cofactor * g[a]));
  return changes;
}

// Scaling lengths by L and the modulus by 1/L, with the masses kept, scales the motion by L.
TEST(Tetrahedron, TakesTheLinearlyImplicitStepAtAnySizeAndWinding) {
  const std::vector<Vec3> rest{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  Random random;
  for (int trial = 0; trial < 30; ++trial) {
    DeformableBody unit = particles_at(rest);
    for (Vec3& position : unit.positions) position += random.vector(0.2_fx);
    if (trial % 5 == 0) unit.positions[3].z = -1;  // inside out
    unit.inv_masses = {1, 0.5_fx, trial % 2, 2};
    const std::array<Vec3, 4> wanted = velocity_changes(unit, 8, 8);

    const Fix128 scale = two_to(trial % 3 * 20);
    const Tetrahedron corners = trial < 15 ? Tetrahedron{0, 1, 2, 3} : Tetrahedron{2, 1, 0, 3};
    DeformableBody body({{}, scale * rest[1], scale * rest[2], scale * rest[3]}, {corners}, {}, 1);
    for (std::size_t a = 0; a < 4; ++a) body.positions[a] = scale * unit.positions[a];
    body.inv_masses = unit.inv_masses;
    body.config = {.youngs_modulus = 20 / scale, .poisson_ratio = 0.25_fx, .substeps = 1};
    body.step(kSoftStep);
    for (std::size_t a = 0; a < 4; ++a) {
      EXPECT_TRUE(near(body.velocities[a] / scale, wanted[a]));
      EXPECT_TRUE(near(body.positions[a] / scale, unit.positions[a] + kSoftStep * wanted[a]));
    }
  }
}

// Its integers are fullest when every edge is just short of a power of two along every axis.
TEST(Tetrahedron, KeepsMomentumInEveryExtremeShape) {
  const Fix128 end = 1 - Fix128::epsilon();
  Random random;
  for (int shape = 0; shape < 512; ++shape) {
    const Fix128 height = two_to(-random.below(30));
    DeformableBody body({{}, {1, 0, 0}, {0, 1, 0}, {random.below(2), random.below(2), height}},
                        {{0, 1, 2, 3}}, {}, 1);
    for (std::size_t i = 0; i < 9; ++i)
      body.positions[1 + i / 3][i % 3] = (shape >> i & 1) != 0 ? end : -end;
    body.config = {.youngs_modulus = two_to(random.below(40)), .substeps = 1};
    body.step(1);
    Vec3 momentum;
    for (const Vec3& velocity : body.velocities) momentum += velocity;
    ASSERT_TRUE(near(momentum, {}, 4 * Fix128::epsilon()))
        << shape;  // half a step for each of 4 × 3
  }
}

TEST(DeformableBody, StepsAloneAsItDoesInAWorld) {
  DeformableBody alone = shaken_box();
  alone.config = {.damping_factor = 0.9_fx, .gravity = {0, -10, 0}, .substeps = 3};
  const Collider floor{.shape = SdfPlane{}, .position = {0, -0.5_fx, 0}, .friction = 0.3_fx};
  World world({.gravity = {0, -10, 0}, .substeps = 3});
  world.add_deformable(alone);
  world.add_collider(floor);
  for (int frame = 0; frame < 5; ++frame) alone.step_with_sdf(kFrame, {&floor, 1});
  run(world, 5);
  EXPECT_EQ(alone.positions, world.deformables()[0].positions);
  EXPECT_EQ(alone.velocities, world.deformables()[0].velocities);
}

TEST(DeformableBody, AnEditAfterAStepActsAsItWouldOnANewBody) {
  const std::vector<std::function<void(DeformableBody&)>> edits{
      [](DeformableBody& body) { body.inv_masses[3] = 0; },
      [](DeformableBody& body) { body.inv_masses[3] = 1; },
      [](DeformableBody& body) { body.config.youngs_modulus = 1000; },
      [](DeformableBody& body) { body.config.poisson_ratio = 0; },
      [](DeformableBody& body) { body.config.damping_factor = 0.5_fx; },
      [](DeformableBody& body) { body.config.contact = ContactMode::particles; },
      [](DeformableBody& body) { body.tetrahedra.pop_back(); },
      [](DeformableBody& body) { body.surface_triangles.clear(); },
  };
  World stepped;
  stepped.add_body({.position = {0.4_fx, 0.6_fx, 0.1_fx},
                    .velocity = {0, -1, 0},
                    .force = {0, -500, 0},
                    .radius = 0.2_fx});
  stepped.add_deformable(shaken_box());
  run(stepped, 1);
  World unedited = stepped;
  run(unedited, 1);
  for (const auto& edit : edits) {
    World edited = stepped;
    World fresh = stepped;
    fresh.deformable(0) = shaken_box();
    fresh.deformable(0).positions = stepped.deformable(0).positions;
    fresh.deformable(0).velocities = stepped.deformable(0).velocities;
    for (World* world : {&edited, &fresh}) {
      edit(world->deformable(0));
      run(*world, 1);
    }
    EXPECT_EQ(state_of(edited), state_of(fresh)) << &edit - edits.data();
    EXPECT_NE(state_of(edited), state_of(unedited)) << &edit - edits.data();
  }
}

TEST(DeformableBody, AnEmptyFrameOrAFailedOneChangesNothing) {
  DeformableBody box = shaken_box();
  box.step(kFrame);
  DeformableBody untouched = box;
  box.step(0);
  int calls = 0;
  const Collider tripwire{
      .shape = [&](const Vec3&) { return SdfSample{Fix128(1) / (30 - ++calls)}; }};
  EXPECT_TRUE(throws<StepError>("frame 2: particle 5 of deformable 0: division by zero", [&] {
    box.step_with_sdf(kFrame, {&tripwire, 1});
  }));
  box.step(kFrame);
  untouched.step(kFrame);
  EXPECT_EQ(box.positions, untouched.positions);
  EXPECT_EQ(box.velocities, untouched.velocities);
}

}  // namespace
}  // namespace hooke::tests
