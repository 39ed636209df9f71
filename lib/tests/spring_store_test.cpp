// A world keeps plain springs packed, and the others whole. Each must come back as it was given.

#include "busy_world.hpp"
#include "hooke/snapshot.hpp"
#include "support.hpp"

namespace hooke::tests {
namespace {

/// A plain one, and one for each member that is not.
std::vector<SpringJoint> every_shape() {
  std::vector<SpringJoint> all(7, {.body_b = 1, .rest_length = 1, .stiffness = 2, .damping = 3});
  all[1].local_anchor_a.x = Fix128::epsilon();
  all[2].local_anchor_b.z = -1;
  all[3].break_force = 0;
  all[4].isotropic_damper = true;
  all[5].clamps = {.direction_b = Vec3{0, 1, 0}, .torque = 4};
  std::swap(all[6].body_a, all[6].body_b);
  return all;
}

void expect_springs(const World& world, const std::vector<SpringJoint>& wanted, bool as_list) {
  ASSERT_EQ(world.spring_count(), wanted.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) EXPECT_EQ(world.spring(i), wanted[i]) << i;
  EXPECT_THROW((void)world.spring(wanted.size()), std::out_of_range);
  if (!as_list) return;
  EXPECT_EQ(std::vector(world.springs().begin(), world.springs().end()), wanted);
}

TEST(SpringStore, EveryViewAgreesAfterEachEditWheneverTheListIsFirstAskedFor) {
  const std::vector<SpringJoint> shapes = every_shape();
  for (const int first_asked : {0, 1, 9, 59}) {
    Random random;
    World world = world_with({});
    std::vector<SpringJoint> wanted;
    for (int edit = 0; edit < 60; ++edit) {
      expect_springs(world, wanted, edit >= first_asked);
      const SpringJoint& joint = shapes[random.bits() % shapes.size()];
      if (wanted.empty() || random.below(3) == 0) {
        EXPECT_EQ(world.add_spring(joint), wanted.size());
        wanted.push_back(joint);
      } else {
        const std::size_t index = random.bits() % wanted.size();
        world.set_spring(index, wanted[index] = joint);
      }
      EXPECT_THROW(world.add_spring({.body_b = 1, .stiffness = -1}), std::invalid_argument);
      EXPECT_THROW(world.set_spring(0, {.body_b = 2}), std::out_of_range);
      EXPECT_THROW(world.set_spring(wanted.size(), joint), std::out_of_range);
    }
  }
}

TEST(SpringStore, ASpringFromTheListItselfCanBeAddedOrSet) {
  World world = world_with({});
  const SpringJoint clamped = every_shape()[5];
  world.add_spring(clamped);
  for (std::size_t i = 0; i < 20; ++i) {
    world.add_spring(world.springs()[i]);
    world.set_spring(i, world.springs().back());
  }
  expect_springs(world, std::vector(21, clamped), true);
}

TEST(SpringStore, TheListFollowsACopyAnAssignmentAndARestore) {
  World full = world_with({});
  for (const SpringJoint& joint : every_shape()) full.add_spring(joint);
  expect_springs(full, every_shape(), true);

  World copy = full;
  copy.set_spring(0, every_shape()[3]);
  EXPECT_EQ(copy.springs()[0], every_shape()[3]);
  expect_springs(full, every_shape(), true);

  World restored = busy_world();
  EXPECT_NE(restored.springs().size(), every_shape().size());
  restore_snapshot(restored, save_snapshot(full));
  expect_springs(restored, every_shape(), true);
  copy = full;
  expect_springs(copy, every_shape(), true);
}

TEST(SpringStore, ReservingChangesNothing) {
  World world = busy_world();
  World untouched = world;
  for (const std::size_t count : {0, 1, 1000}) {
    world.reserve(count, count);
    EXPECT_THROW(world.reserve(count, SIZE_MAX), std::length_error);
    run(world, 1);
    run(untouched, 1);
    EXPECT_EQ(state_hash(world), state_hash(untouched));
  }
}

}  // namespace
}  // namespace hooke::tests
