// Removing and replacing things.

#include "busy_world.hpp"
#include "mechanisms.hpp"
#include "support.hpp"

namespace hooke::tests {
namespace {

/// The same things, added again with no gaps in their indices.
World built_without_gaps(const World& source) {
  World world(source.settings());
  for (const Curve& curve : source.curves()) world.add_curve(curve);
  std::vector<std::size_t> place(source.bodies().size());
  for (std::size_t i = 0; i < place.size(); ++i) {
    if (!source.has_body(i)) continue;
    place[i] = world.add_body(source.body(i));
    world.set_shift(place[i], source.shift(i));
  }
  for (std::size_t i = 0; i < source.spring_count(); ++i) {
    if (!source.has_spring(i)) continue;
    SpringJoint spring = source.spring(i);
    spring.body_a = place[spring.body_a];
    spring.body_b = place[spring.body_b];
    world.add_spring(spring);
  }
  for (std::size_t i = 0; i < source.joint_count(); ++i) {
    if (!source.has_joint(i)) continue;
    const PlacedJoint joint = source.joint(i);
    world.add_joint(place[joint.body0], place[joint.body1], joint.joint);
  }
  for (std::size_t i = 0; i < source.loads().size(); ++i) {
    if (!source.has_load(i)) continue;
    Load load = source.load(i);
    load.body = place[load.body];
    world.add_load(load);
  }
  for (std::size_t i = 0; i < source.colliders().size(); ++i) {
    if (source.has_collider(i)) world.add_collider(source.colliders()[i]);
  }
  for (const DeformableBody& body : source.deformables()) world.add_deformable(body);
  return world;
}

// A ring with chords, whose colours change with any link that goes. No body starts turned, since
// adding one again would normalise its orientation again.
World ring(Method method) {
  constexpr std::size_t kCount = 5;
  World world({.gravity = {0, -9, 0}, .substeps = 2, .method = method});
  Random random;
  for (std::size_t i = 0; i < kCount; ++i) {
    world.add_body({.inertia = Vec3{1, 1, 1},
                    .position = random.vector(1),
                    .velocity = random.vector(1),
                    .radius = 0.5_fx});
    world.add_load({i, random.vector(5), random.vector(5)});
  }
  for (std::size_t i = 0; i < 2 * kCount; ++i) {
    SpringJoint spring{i % kCount, (i + 1 + i / kCount) % kCount, random.vector(0.2_fx), {}, 1, 90,
                       1};
    if (i == 0) spring.clamps = {.direction_a = Vec3{1, 0, 0}, .torque = 2, .tangent_force = 3};
    world.add_spring(spring);
  }
  if (method == Method::sdirk2 || method == Method::rk4) return world;
  for (std::size_t i = 0; i < kCount; ++i) {
    const std::size_t next = (i + 1) % kCount;
    world.add_joint(next, i,
                    std::make_shared<StandardJoint>(joint_at(JointKind::ball, world.body(next),
                                                             world.body(i), {random.vector(1)})));
  }
  if (method != Method::radau) world.add_deformable(DeformableBody::new_cube({}, 0.5_fx, 1));
  for (const Vec3& normal : {Vec3{0, 1, 0}, Vec3{1, 1, 0}}) world.add_collider({SdfPlane{normal}});
  return world;
}

void expect_same_motion(World world, World built) {
  run(world, 3);
  run(built, 3);
  std::size_t place = 0;
  for (std::size_t i = 0; i < world.bodies().size(); ++i) {
    if (world.has_body(i)) {
      EXPECT_EQ(world.body(i), built.body(place++));
    }
  }
  EXPECT_EQ(place, built.bodies().size());
  for (std::size_t i = 0; i < world.deformables().size(); ++i)
    EXPECT_EQ(world.deformables()[i].positions, built.deformables()[i].positions);
}

TEST(Removal, AWorldThenMovesAsOneBuiltWithoutTheThing) {
  for (const Method method : kEveryMethod) {
    for (const auto remove : {&World::remove_body, &World::remove_spring, &World::remove_load,
                              &World::remove_joint, &World::remove_collider}) {
      World world = ring(method);
      if (remove == &World::remove_joint && world.joint_count() == 0) break;
      world.prepare(kFrame);
      (world.*remove)(0);
      expect_same_motion(world, built_without_gaps(world));
    }
  }
}

TEST(Removal, PuttingEverythingBackGivesTheWorldAsItWas) {
  World whole = ring(Method::xpbd);
  World world = whole;
  world.remove_body(2);
  world.remove_collider(1);
  world.prepare(kFrame);
  world.set_body(2, whole.body(2));
  world.set_collider(1, whole.colliders()[1]);
  world.set_load(2, whole.load(2));
  for (const std::size_t i : {1, 2, 5, 7}) {
    EXPECT_FALSE(world.has_spring(i));
    world.set_spring(i, whole.spring(i));
  }
  for (const std::size_t i : {1, 2}) {
    EXPECT_FALSE(world.has_joint(i));
    const PlacedJoint joint = whole.joint(i);
    world.set_joint(i, joint.body0, joint.body1, joint.joint);
  }
  run(world, 2);
  run(whole, 2);
  EXPECT_EQ(state_hash(world), state_hash(whole));
}

TEST(Removal, ARemovedIndexStillCountsAndIsRefused) {
  World world = mechanisms();
  const std::uint64_t before = state_hash(world);
  const auto gone = [](const std::string& thing, const auto& action) {
    return throws<std::out_of_range>(thing + " has been removed", action);
  };
  const Kick kick{.body = 2};
  EXPECT_TRUE(gone("body 2", [&] { return world.body(2); }));
  EXPECT_TRUE(gone("body 2", [&] { world.remove_body(2); }));
  EXPECT_TRUE(gone("body 2", [&] { world.step(kFrame, {&kick, 1}); }));
  EXPECT_TRUE(gone("body 2", [&] { world.add_spring({.body_b = 2}); }));
  EXPECT_TRUE(gone("body 2", [&] { world.add_joint(3, 2, std::make_shared<DistanceJoint>(1)); }));
  EXPECT_TRUE(gone("body 2", [&] { world.add_load({.body = 2}); }));
  EXPECT_TRUE(gone("spring 0", [&] { return world.spring_force(0); }));
  EXPECT_TRUE(gone("joint 0", [&] { return world.joint_reaction(0); }));
  EXPECT_TRUE(gone("load 0", [&] { return world.load(0); }));
  EXPECT_TRUE(gone("collider 0", [&] { return world.collider_force(0); }));
  EXPECT_THROW(world.set_joint(world.joint_count(), 3, 0, std::make_shared<DistanceJoint>(1)),
               std::out_of_range);
  EXPECT_THROW(world.set_collider(1, {}), std::out_of_range);
  EXPECT_EQ(state_hash(world), before);
  EXPECT_EQ(world.add_collider({}), 1);

  world.remove_body(1);
  world.set_body(1, {});
  EXPECT_FALSE(world.shift(1));
}

TEST(Removal, AJointIsReplacedByOneOfAnotherSizeAndTheOthersKeepTheirState) {
  World world = mechanisms();
  run(world, 4);
  const World before = world;
  world.set_joint(kFastHinge, 3, 1, std::make_shared<DistanceJoint>(1));
  EXPECT_TRUE(std::ranges::equal(world.row_forces(kFastHinge), std::array{Fix128()}));
  for (std::size_t i = kFastHinge + 1; i < world.joint_count(); ++i) {
    EXPECT_TRUE(std::ranges::equal(world.row_forces(i), before.row_forces(i)));
    EXPECT_EQ(world.joint_angle(i), before.joint_angle(i));
  }
  for (std::size_t i = kFastHinge; i < world.joint_count(); ++i) world.remove_joint(i);
  world.set_settings({.method = Method::rk4});
  EXPECT_NO_THROW(run(world, 1));
}

}  // namespace
}  // namespace hooke::tests
