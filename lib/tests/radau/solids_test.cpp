#include "radau/mechanisms.hpp"
#include "support.hpp"

namespace hooke::tests {
namespace {

constexpr std::int64_t kSteel = 200'000'000'000;

/// 100 × 20 × 20 mm of 1000 kg/m³, from x = 0: 0.04 kg.
DeformableBody small_bar(Fix128 youngs_modulus, Fix128 damping = 0, std::uint32_t across = 1) {
  DeformableBody bar = DeformableBody::new_box({0.05_fx}, {0.1_fx, 0.02_fx, 0.02_fx},
                                               {3 * across, across, across}, 1000);
  bar.config.youngs_modulus = youngs_modulus;
  bar.config.stiffness_damping = damping;
  return bar;
}

Pin root_of(const DeformableBody& bar) {
  return {.particles = region_of(bar, {-1, -1, -1}, {1e-6_fx, 1, 1}).particles};
}

World cantilever(const DeformableBody& bar, int stages = 3) {
  World world = radau_world({0, -10, 0}, 1, stages);
  world.add_deformable(bar);
  world.add_pin(root_of(bar));
  return world;
}

Fix128 span_of(const World& world) {
  const std::vector<Vec3>& x = world.deformables()[0].positions;
  return length(x.back() - x.front());
}

TEST(RadauSolids, SagSteelInProportionToItsModulusAndBearItsWeight) {
  const auto sag = [](std::int64_t modulus) {
    World world = cantilever(small_bar(modulus));
    EXPECT_EQ(run_frames(world, {1, 60}, 10), 0U);
    // A position's rounding of 2⁻⁶⁴ m, on some 2³³ N/m at each of four particles.
    EXPECT_TRUE(near(world.pin_reaction(0).force, {0, 0.4_fx, 0}, two_to(-26)));
    return (0.01_fx - world.deformables()[0].positions.back().y).to_double();
  };
  // What is not linear is of the size of the strain, 1e-8.
  EXPECT_NEAR(sag(kSteel / 4) / sag(kSteel), 4, 1e-6);
}

TEST(RadauSolids, SpinSteelWithNoDragFromItsDampingOrItsRounding) {
  const auto after = [](Fix128 damping) {
    DeformableBody bar = small_bar(kSteel, damping);
    for (std::size_t i = 0; i < bar.particle_count(); ++i)
      bar.velocities[i] = cross({0, 0, 3}, bar.positions[i] - Vec3{0.05_fx});
    World world = radau_world();
    world.add_deformable(bar);
    EXPECT_EQ(run_frames(world, {1, 60}, 10), 0U);
    return world.deformables()[0].positions.back() - Vec3{0.05_fx};
  };
  // Ten substeps of (ω h)⁶/7200, on 0.05 m, are 1e-12 m; a rigid body's stages have a constant some
  // 100 times that.
  const Vec3 turned = rotate(from_axis_angle({0, 0, 1}, 0.5_fx), {0.05_fx, 0.01_fx, 0.01_fx});
  EXPECT_TRUE(near(after(0), turned, 1e-9_fx));
  EXPECT_TRUE(near(after(1e-3_fx), turned, 1e-9_fx));
}

TEST(RadauSolids, RecoverFromInsideOut) {
  DeformableBody bar = small_bar(1'000'000, 1e-3_fx);
  World world = radau_world();
  world.add_deformable(bar);
  const Fix128 at_rest = span_of(world);
  for (Vec3& position : world.deformable(0).positions) position.y = -position.y / 2;
  run_frames(world, {1, 60}, 10);
  EXPECT_TRUE(near(span_of(world), at_rest, 1e-6_fx));
}

// The stress of a stretch s on every axis is (μ (s − s²) + λ′ (s³ − 1) s²)/s², and with ν = 0, λ′ =
// μ.
TEST(RadauSolids, ShrinkUnderPressureAsTheMaterialSays) {
  DeformableBody bar = small_bar(2'000'000);
  bar.config.poisson_ratio = 0;
  const Fix128 s = 0.9_fx;
  World world = radau_world({}, 1, 1);
  world.add_deformable(bar);
  world.add_soft_load(
      {.pressure = -1'000'000 * (1 / s - 2 + s * s * s), .faces = bar.surface_triangles});
  const Fix128 at_rest = span_of(world);
  run_frames(world, 1, 4);
  EXPECT_TRUE(near(span_of(world), s * at_rest, 1e-12_fx));
}

TEST(RadauSolids, LoadTheBodyThatTheyArePinnedTo) {
  const DeformableBody bar = small_bar(kSteel);
  World world = radau_world({0, -10, 0});
  world.add_body({.mass = 2, .inertia = Vec3{1, 1, 1}});
  join(world, JointKind::fixed, 0, 1, {});
  world.add_deformable(bar);
  Pin pin = root_of(bar);
  pin.body = 1;
  world.add_pin(pin);
  EXPECT_EQ(run_frames(world, {1, 60}, 10), 0U);
  EXPECT_TRUE(near(world.pin_reaction(0).force, {0, 0.4_fx, 0}, two_to(-26)));
  EXPECT_TRUE(near(world.joint_reaction(0).force, {0, 20.4_fx, 0}, two_to(-26)));
  EXPECT_TRUE(near(world.joint_reaction(0).torque, {0, 0, 0.02_fx}, 1e-8_fx));  // less its sag's
}

TEST(RadauSolids, FollowAnEditOfTheirMaterial) {
  World edited = cantilever(small_bar(100'000));
  edited.prepare({1, 60});
  World stiff = cantilever(small_bar(1'000'000));
  stiff.prepare({1, 60});
  edited.deformable(0) = stiff.deformables()[0];
  run_frames(edited, {1, 60}, 2);
  run_frames(stiff, {1, 60}, 2);
  EXPECT_EQ(edited.deformables()[0].positions, stiff.deformables()[0].positions);
}

TEST(RadauSolids, GiveTheSameBitsWhenThreadsShareAFactorisation) {
  World single = cantilever(small_bar(1'000'000, 0, 4));
  World threaded = single;
  WorldSettings settings = threaded.settings();
  settings.execution.threads = threads_available() ? 2 : 1;
  threaded.set_settings(settings);
  single.step({1, 600});
  threaded.step({1, 600});
  EXPECT_EQ(single.deformables()[0].positions, threaded.deformables()[0].positions);
}

TEST(RadauSolids, RefuseFactorsThatWouldNotFitAndContact) {
  World world = cantilever(small_bar(kSteel, 0, 4));
  WorldSettings settings = world.settings();
  settings.memory_limit = 1 << 20;
  world.set_settings(settings);
  EXPECT_TRUE(throws("the limit is 1 MiB; use fewer stages", [&] { world.step(1); }));
  settings.stages = 1;
  world.set_settings(settings);
  world.step(1);
  world.add_collider({SdfPlane{}});
  EXPECT_TRUE(throws("radau solves contact only under", [&] { world.step(1); }));
}

}  // namespace
}  // namespace hooke::tests
