#include "busy_world.hpp"
#include "c_support.hpp"
#include "counted_heap.hpp"
#include "mechanisms.hpp"

namespace hooke::tests {
namespace {

template <class Action>
std::size_t allocations_in(const Action& action) {
  const std::size_t before = heap.allocations;
  action();
  return heap.allocations - before;
}

std::vector<Collider> grid_and_function() {
  return {{.shape = SdfGrid{{2, 2, 2}, {1, 1, 1}, {-1, 0, -1, 0, -1, 0, -1, 0}}},
          {.shape = [](const Vec3& point) {
            return SdfSample{point.z + two_to(-2), {0, 0, 1}};
          }}};
}

TEST(Allocation, APreparedWorldStepsWithNone) {
  for (const Method method : kEveryMethod) {
    World world = busy_world(method);
    for (const Collider& collider : grid_and_function()) world.add_collider(collider);
    const Kick kick{.body = 4, .impulse = {1, 0, 0}, .local_anchor = {0, 1, 0}, .substep = 2};
    EXPECT_GT(allocations_in([&] { world.prepare(kFrame); }), 0);
    EXPECT_EQ(allocations_in([&] {
                world.step(kFrame, {&kick, 1});
                run(world, 10);
              }),
              0);
    EXPECT_TRUE(world.spring_broken(kBreakingSpring));
  }
}

TEST(Allocation, MechanismsStepWithNoneWhileTheirLoadsAndCurvesChange) {
  for (const Method method : kEveryMethod) {
    World world = mechanisms(method);
    world.prepare(kFrame);
    EXPECT_EQ(allocations_in([&] { run(world, 4); }), 0);
    world.set_load(1, {.body = world.load(1).body, .force = {1, 2, 3}});
    world.remove_load(2);
    world.set_curve(0, Sine{2, 0.1_fx});
    world.set_shift(1, std::nullopt);
    EXPECT_EQ(allocations_in([&] { run(world, 1); }), 0);
  }
}

TEST(Allocation, HeldBarsStepWithNoneWhileTheirLoadsChange) {
  for (const Method method : kSoftMethods) {
    World world = held_bars(method);
    const SoftKick kick{1, {1, 2, 3}, {{1, 1}}, 1};
    world.prepare(kFrame);
    EXPECT_EQ(allocations_in([&] { world.step(kFrame, {}, {&kick, 1}); }), 0);
    SoftLoad load = world.soft_load(2);
    load.force.x += 1;
    world.set_soft_load(2, load);
    EXPECT_EQ(allocations_in([&] { run(world, 1); }), 0);
  }
}

TEST(Allocation, MovingABodyOrAParticleNeedsNoNewPreparation) {
  World world = busy_world();
  run(world, 1);
  RigidBody body = world.body(4);
  body.position.x += 1;
  body.force.y = 3;
  world.set_body(4, body);
  world.deformable(0).velocities[0].x = 1;
  EXPECT_EQ(allocations_in([&] { run(world, 1); }), 0);
}

TEST(Allocation, AForceGivenToAPlainPointNeedsNoneInTheStep) {
  for (const Method method : kEveryMethod) {
    const RigidBody pushed{.mass = 2, .force = {3, 0, 0}};
    World world = world_with({.mass = 2}, {.method = method});
    World pushed_from_the_start = world_with(pushed, {.method = method});
    run(world, 1);
    world.set_body(1, pushed);
    EXPECT_EQ(allocations_in([&] { run(world, 2); }), 0);
    run(pushed_from_the_start, 2);
    EXPECT_TRUE(near(world.body(1).velocity.x, 0.05_fx));
    EXPECT_EQ(world.body(1), pushed_from_the_start.body(1));
  }
}

TEST(Allocation, WhatWasReservedIsAddedWithNone) {
  constexpr std::size_t kCount = 100;
  World world;
  world.reserve(kCount + 1, kCount);
  const auto add_one = [&] { world.add_spring({.body_b = world.add_body({}), .stiffness = 1}); };
  EXPECT_EQ(allocations_in([&] {
              world.add_body({.kind = BodyKind::fixed});
              for (std::size_t i = 0; i < kCount; ++i) add_one();
            }),
            0);
  EXPECT_GT(allocations_in(add_one), 0);
}

TEST(Allocation, ADeformableBodyAloneNeedsNoneAfterItsFirstStep) {
  DeformableBody cube = DeformableBody::new_cube({}, 0.5_fx, 1);
  const std::vector<Collider> colliders = grid_and_function();
  EXPECT_GT(allocations_in([&] { cube.step(kFrame); }), 0);
  EXPECT_EQ(allocations_in([&] { cube.step_with_sdf(kFrame, colliders); }), 0);
}

TEST(Allocation, APreparedWorldStepsWithNoneFromC) {
  const CWorld world(busy_world());
  const hooke_rows_callback idle = [](auto...) { return 0; };
  EXPECT_OK(
      hooke_world_add_custom_joint(world, 4, 0, 16, sizeof(hooke_row), idle, nullptr, nullptr));
  const hooke_kick kick{.size = sizeof kick, .body = 4};
  const auto step = [&] { EXPECT_OK(hooke_world_step(world, kOneInC, kSixtyInC, &kick, 1)); };
  EXPECT_GT(allocations_in(step), 0);
  EXPECT_EQ(allocations_in(step), 0);
}

// Memory runs out at each of the call's allocations in turn. Each time the world must be as it was,
// and must then take the call and go on as one that never failed.
template <class Call>
void expect_to_survive_any_shortage(const char* name, const Call& call) {
  SCOPED_TRACE(name);
  static const CWorld start(busy_world());
  static const std::uint64_t before = start.hash();
  const CWorld unbroken = start;
  const std::size_t needed = allocations_in([&] { EXPECT_OK(call(unbroken)); });
  EXPECT_GT(needed, 0);
  EXPECT_OK(unbroken.step());

  for (std::size_t granted = 0; granted < needed; ++granted) {
    const CWorld world = start;
    heap.memory_ends_at = heap.allocations + granted;
    const hooke_status status = call(world);
    heap.memory_ends_at = SIZE_MAX;
    // A sort may ask for a buffer, and do without.
    if (status != HOOKE_OK) {
      ASSERT_TRUE(fails(status, HOOKE_OUT_OF_MEMORY, "out of memory")) << granted;
      ASSERT_EQ(world.hash(), before) << granted;
      EXPECT_OK(call(world));
    }
    EXPECT_OK(world.step());
    ASSERT_EQ(world.hash(), unbroken.hash()) << granted;
  }
}

TEST(Allocation, RunningOutOfMemoryChangesNothing) {
  const hooke_body body = fresh(hooke_body_init);
  const hooke_spring spring{.size = sizeof spring, .body_b = 4, .stiffness = kOneInC};
  const hooke_collider collider = fresh(hooke_collider_init);
  const hooke_hinge hinge{.size = sizeof hinge, .axis = {kOneInC}, .rest = {kOneInC}};
  const hooke_curve curve = fresh(hooke_curve_init);
  const hooke_load load{.size = sizeof load, .body = 2, .force = {kOneInC}};
  const hooke_joint joint{.size = sizeof joint, .kind = HOOKE_JOINT_BALL, .rest = {kOneInC}};
  const std::vector<std::uint8_t> snapshot = save_snapshot(world_with({}));

  const auto survives = [](const char* name, auto function, auto... arguments) {
    expect_to_survive_any_shortage(
        name, [&](hooke_world* world) { return function(world, arguments...); });
  };
  survives("body", hooke_world_add_body, &body, nullptr);
  survives("spring", hooke_world_add_spring, &spring, nullptr);
  survives("joint", hooke_world_add_hinge, 0, 4, &hinge, nullptr);
  survives("collider", hooke_world_add_collider, &collider, nullptr);
  survives("curve", hooke_world_add_curve, &curve, nullptr);
  survives("load", hooke_world_add_load, &load, nullptr);
  survives("new joint", hooke_world_set_joint, 0, 0, 4, &joint);
  const std::uint32_t corner = 0;
  const hooke_pin pin{
      .size = sizeof pin, .has_body = 1, .body = 4, .particle_count = 1, .particles = &corner};
  survives("pin", hooke_world_add_pin, &pin, nullptr);
  survives("removal", hooke_world_remove_body, 5);
  survives("deformable", hooke_world_add_deformable_cube, &hinge.axis, kOneInC, kOneInC, nullptr,
           nullptr);
  survives("step", hooke_world_step, kOneInC, kSixtyInC, nullptr, 0);
  survives("restore", hooke_world_restore, snapshot.data(), snapshot.size());
}

}  // namespace
}  // namespace hooke::tests
