// Damping, loads, kicks and pins of deformable bodies, under the methods of order 1.

#include <algorithm>

#include "busy_world.hpp"
#include "mechanisms.hpp"
#include "support.hpp"

namespace hooke::tests {
namespace {

/// A block of 2 × 1 × 1 m about the origin, with 12 particles of 2 kg.
DeformableBody even_block(Fix128 stiffness_damping = 0) {
  const DeformableBody box = DeformableBody::new_box({}, {2, 1, 1}, {2, 1, 1}, 1);
  DeformableBody body(box.positions, box.tetrahedra, box.surface_triangles, 2);
  body.config = {.youngs_modulus = 9000, .stiffness_damping = stiffness_damping};
  return body;
}

Region end_of_block(int side) { return region_of(even_block(), {side, -1, -1}, {side, 1, 1}); }

Vec3 block_momentum(const World& world) {
  Vec3 sum;
  for (const Vec3& velocity : world.deformables()[0].velocities) sum += 2 * velocity;
  return sum;
}

TEST(Regions, ShareByAreaIfTheyHaveFacesAndElseByMass) {
  const DeformableBody body = DeformableBody::new_box({}, {2, 1, 3}, {2, 1, 1}, 1);
  const Region end = region_of(body, {1, -9, -9}, {9, 9, 9});
  EXPECT_EQ(end.particles, (std::vector<std::uint32_t>{2, 5, 8, 11}));
  ASSERT_EQ(end.faces.size(), 2);
  for (const auto& [particle, share] : end.shares) {
    const auto corners =
        std::ranges::count(end.faces[0], particle) + std::ranges::count(end.faces[1], particle);
    EXPECT_TRUE(near(share, Fix128(corners) / 6));
  }

  const Region middle = region_of(body, {0, -9, -9}, {0, 9, 9});
  EXPECT_TRUE(middle.faces.empty());
  EXPECT_EQ(region_of(body).faces, body.surface_triangles);
  for (const auto& [region, mass] : {std::pair{middle, 3}, {region_of(body), 6}}) {
    EXPECT_EQ(region.shares.size(), region.particles.size());
    for (const auto& [particle, share] : region.shares)
      EXPECT_TRUE(near(share * mass * body.inv_masses[particle], 1));
  }
  EXPECT_TRUE(throws("holds no particle", [&] { region_of(body, {5, 5, 5}, {6, 6, 6}); }));
}

TEST(SoftLoads, GiveTheirImpulseAtEachMethodsTime) {
  for (const Method method : kMethods) {
    World world({.substeps = 4, .method = method});
    world.add_deformable(even_block(0.01_fx));
    const Vec3 force{8, -16, 24};
    world.add_soft_load({.force = force,
                         .shares = end_of_block(1).shares,
                         .curve = world.add_curve(BrokenLine{{0, 0}, {1, 1}})});
    const SoftKick kick{0, {1, 2, 3}, end_of_block(-1).shares, 3};
    world.step(0.25_fx, {}, {&kick, 1});
    const Fix128 sum = method == Method::explicit_forces ? 0 + 1 + 2 + 3 : 1 + 2 + 3 + 4;
    EXPECT_TRUE(near(block_momentum(world), sum / 256 * force + kick.impulse));
  }
}

TEST(SoftLoads, APressurePushesInOnAFaceOfAnySizeAsItNowLies) {
  for (const Fix128 size : {two_to(-20), Fix128(1), two_to(20)}) {
    World world({.substeps = 1});
    world.add_deformable(particles_at({{}, {1, 0, 0}, {0, 1, 0}}, size * size));
    world.deformable(0).positions = {{}, {0, 2 * size, 0}, {0, 0, 3 * size}};
    world.add_soft_load({.pressure = 5, .faces = {{0, 1, 2}}});
    world.step(1);
    for (const Vec3& velocity : world.deformables()[0].velocities)
      EXPECT_TRUE(near(velocity, {-5, 0, 0}));
  }
}

// One free corner, moving along the height of a right tetrahedron: its stiffness is (λ + 2μ) V, and
// ω = 10. The method adds a ratio of ω h/2 = 2.5e-4, and is off by as much again in ζ ω h.
TEST(SoftDamping, GivesAModeTheRatioBetaOmegaOverTwo) {
  DeformableBody body({{}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {{0, 1, 2, 3}}, {}, 1);
  body.inv_masses = {0, 0, 0, 1};
  body.config = {.youngs_modulus = 500,
                 .poisson_ratio = 0.25_fx,
                 .substeps = 12000,
                 .stiffness_damping = 0.02_fx};
  body.positions[3].z += two_to(-20);
  const Fix128 damped_period = 2 * Fix128::pi() / (10 * sqrt(0.99_fx));
  body.step(damped_period);
  // exp(−2π ζ/√(1 − ζ²)) for ζ = 0.1, which moves by 3.4 times as much as ζ does.
  EXPECT_TRUE(near((body.positions[3].z - 1) / two_to(-20), 0.53180_fx, 0.0017_fx));
}

TEST(SoftDamping, LeavesRigidMotionAloneAndNeverAddsKineticEnergy) {
  Random random;
  const auto after_a_substep = [](DeformableBody body, Fix128 stiffness_damping, Fix128 h) {
    // So soft that only the damper acts, and placed so that Predict brings it to where it is.
    body.config = {
        .youngs_modulus = two_to(-40), .substeps = 1, .stiffness_damping = stiffness_damping};
    for (std::size_t i = 0; i < body.particle_count(); ++i)
      body.positions[i] -= h * body.velocities[i];
    body.step(h);
    return body.velocities;
  };
  const auto energy = [](const std::vector<Vec3>& velocities) {
    Fix128 sum;
    for (const Vec3& velocity : velocities) sum += dot(velocity, velocity);
    return sum;
  };
  DeformableBody body = even_block();
  const Vec3 spin = random.vector(9);
  for (std::size_t i = 0; i < body.particle_count(); ++i) {
    body.positions[i] += random.vector(0.1_fx);
    body.velocities[i] = Vec3{1, 2, 3} + cross(spin, body.positions[i]);
  }
  const std::vector<Vec3> spun = after_a_substep(body, two_to(60), two_to(-10));
  for (std::size_t i = 0; i < spun.size(); ++i)
    EXPECT_TRUE(near(spun[i], body.velocities[i], two_to(-44)));

  for (const int power : {40, 50, 60}) {
    for (Vec3& velocity : body.velocities) velocity = random.vector(1);
    EXPECT_LT(energy(after_a_substep(body, two_to(power), two_to(-10))),
              energy(body.velocities) - two_to(-20));
  }
}

TEST(Pins, TheirReactionsBalanceEverySubstepsMomentum) {
  for (const Method method : kMethods) {
    const Vec3 gravity{1, -9, 2};
    const Vec3 force{30, 10, -20};
    World world = world_with({.mass = 5, .inertia = Vec3{1, 2, 2}, .position = {1.5_fx, 0, 0}},
                             {.gravity = gravity, .substeps = 1, .method = method});
    world.add_deformable(even_block(0.01_fx));
    world.add_soft_load({.force = force, .shares = region_of(even_block()).shares});
    // The first two leave some tetrahedra with no free corner.
    world.add_pin({0, end_of_block(-1).particles, 0});
    world.add_pin({0, {1, 4, 7, 10}});
    world.deformable(0).velocities[4] = {0.1_fx, 0.2_fx, 0};
    world.add_pin({0, {2, 5, 8}, 1});
    for (int frame = 0; frame < 10; ++frame) {
      const Vec3 before = block_momentum(world);
      const Vec3 weight_before = world.body(1).velocity;
      world.step(kFrame);
      Vec3 sum = force + 24 * gravity;
      for (std::size_t pin = 0; pin < 3; ++pin) sum += world.pin_reaction(pin).force;
      ASSERT_TRUE(near(60 * (block_momentum(world) - before), sum, 60 * kRounding));
      ASSERT_TRUE(near(300 * (world.body(1).velocity - weight_before),
                       5 * gravity - world.pin_reaction(2).force, 60 * kRounding));
    }
  }
}

// The impulses of one substep act at poses that are about h² g apart, so 8e-6 m on 300 N.
TEST(Pins, ASettledCantileversReactionIsItsLoad) {
  World world({.gravity = {0, -10, 0}, .substeps = 20, .damping_factor = 0.8_fx});
  world.add_deformable(even_block());
  world.add_pin({0, end_of_block(-1).particles});
  run(world, 150);
  Vec3 torque;
  for (const Vec3& position : world.deformables()[0].positions)
    torque += cross(position - Vec3{-1, 0, 0}, {0, 20, 0});
  EXPECT_TRUE(near(world.pin_reaction(0).force, {0, 240, 0}, 0.01_fx));
  EXPECT_TRUE(near(world.pin_reaction(0).torque, torque, 0.01_fx));
}

TEST(Pins, CarryParticlesAlongAShiftOrWithABodyAndExertWhatThatTakes) {
  World world = world_with({.kind = BodyKind::kinematic, .angular_velocity = {0, 0, 2}}, {});
  const Shift shift{{0, 0, 4}, world.add_curve(Sine{0.5_fx})};
  world.set_shift(1, shift);
  world.add_deformable(particles_at({{1, 0, 0}, {3, 0, 0}}, 5));
  world.add_pin({.particles = {0}, .shift = shift});
  world.add_pin({0, {1}, 1});
  const DeformableBody& body = world.deformables()[0];
  const Fix128 pi = Fix128::pi();
  EXPECT_TRUE(near(body.velocities[0], {0, 0, 4 * pi}));
  EXPECT_TRUE(near(body.velocities[1], {0, 6, 4 * pi}));
  run(world, 30);
  const Vec3 arm = rotate(world.body(1).orientation, {3, 0, 0});
  EXPECT_TRUE(near(body.positions[0], {1, 0, 4}));
  EXPECT_TRUE(near(body.positions[1], arm + shift.offset));
  EXPECT_TRUE(near(body.velocities[1], cross({0, 0, 2}, arm)));
  EXPECT_TRUE(near(world.pin_reaction(0).force, -5 * pi * pi * shift.offset));
  EXPECT_TRUE(near(world.pin_reaction(1).force, -5 * pi * pi * shift.offset - 20 * arm));

  world.set_curve(0, BrokenLine{{0, 0}, {1, 1}});
  EXPECT_EQ(body.velocities[0], shift.offset);
  world.remove_body(1);
  EXPECT_FALSE(world.has_pin(1));
  world.remove_pin(0);
  run(world, 30);
  EXPECT_TRUE(near(body.positions[0], {1, 0, 6}));
}

// A turn of θ leaves the point θ² r off, and θ is about 2e-4 rad here.
TEST(Pins, AParticleOnADynamicBodyStaysAtItsPointWithItsMass) {
  World world = world_with({.mass = 3, .inertia = Vec3{1, 2, 2}}, {.substeps = 100});
  world.add_deformable(particles_at({{1, 0.5_fx, 0}}, 2));
  world.deformable(0).inv_masses[0] = 0;
  world.add_pin({0, {0}, 1});
  const SoftKick kick{0, {1, 2, 3}, {{0, 1}}};
  world.step(kFrame, {}, {&kick, 1});
  const RigidBody& body = world.body(1);
  EXPECT_TRUE(near(world.deformables()[0].positions[0],
                   body.position + rotate(body.orientation, {1, 0.5_fx, 0}), 5e-8_fx));
  EXPECT_TRUE(near(3 * body.velocity + block_momentum(world), kick.impulse));
  EXPECT_GT(length(body.angular_velocity), 0.1_fx);
}

TEST(Pins, AndSoftLoadsThatMakeNoSenseAreRefusedAndChangeNothing) {
  World world = held_bars();
  const std::size_t step = world.add_curve(BrokenLine{{1, 0}, {1, 1}});
  const std::uint64_t before = state_hash(world);
  const auto unknown = [](const std::string& thing, const auto& action) {
    return throws<std::out_of_range>(thing, action);
  };
  const auto kicked = [&](const SoftKick& kick) { world.step(kFrame, {}, {&kick, 1}); };
  EXPECT_TRUE(throws("particle 2 is pinned twice", [&] { world.add_pin({0, {1, 2}, 0}); }));
  EXPECT_TRUE(throws("particle 1 is pinned twice", [&] { world.add_pin({0, {1, 1}}); }));
  EXPECT_TRUE(throws("at least one particle", [&] { world.add_pin({}); }));
  EXPECT_TRUE(throws("both a body and a shift", [&] { world.add_pin({0, {1}, 0, Shift()}); }));
  EXPECT_TRUE(throws("with a step", [&] { world.add_pin({0, {1}, {}, Shift{.curve = step}}); }));
  EXPECT_TRUE(throws("needs particles", [&] { world.add_soft_load({.force = {1, 0, 0}}); }));
  EXPECT_TRUE(throws("needs faces", [&] { world.add_soft_load({.pressure = 1}); }));
  EXPECT_TRUE(throws("substeps", [&] { kicked({.substep = 2}); }));
  EXPECT_TRUE(unknown("particle 12", [&] { kicked({.shares = {{12, 1}}}); }));
  EXPECT_TRUE(unknown("particle 12", [&] { world.add_pin({0, {12}}); }));
  EXPECT_TRUE(unknown("particle 12", [&] { world.set_soft_load(1, {.faces = {{0, 12, 1}}}); }));
  EXPECT_TRUE(unknown("deformable 2", [&] { world.add_soft_load({2}); }));
  EXPECT_TRUE(unknown("body 2", [&] { world.add_pin({0, {1}, 2}); }));
  EXPECT_TRUE(unknown("curve 2", [&] { world.add_soft_load({.curve = 2}); }));
  EXPECT_TRUE(unknown("pin 0 has been removed", [&] { return world.pin_reaction(0); }));
  EXPECT_TRUE(unknown("soft load 3 does not exist", [&] { world.set_soft_load(3, {}); }));
  EXPECT_TRUE(throws<StepError>("of deformable 1", [&] {
    kicked({1, {Fix128::max(), 0, 0}, {{1, 99}}, 1});
  }));
  EXPECT_EQ(state_hash(world), before);

  world.deformable(0).config.stiffness_damping = -1;
  EXPECT_TRUE(throws("stiffness_damping", [&] { world.step(kFrame); }));
  world.deformable(0) = DeformableBody::new_cube({}, 1, 1);
  EXPECT_TRUE(unknown("particle", [&] { world.step(kFrame); }));
  EXPECT_TRUE(unknown("particle", [&] { save_snapshot(world); }));
}

}  // namespace
}  // namespace hooke::tests
