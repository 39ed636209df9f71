#include "samples.hpp"

#include <gtest/gtest.h>

#include "../busy_world.hpp"
#include "world/access.hpp"
#include "world/snapshot/bytes.hpp"

namespace hooke::tests {
namespace {

using detail::WorldAccess;

// Braces evaluate in order, so each field gets the same number from every compiler.
class Filler {
 public:
  World build() && {
    world_.set_settings({vector(), 3, 5, 2, Method::symmetric, next()});
    add_bodies();
    add_deformable();
    add_springs();
    add_joints();
    add_colliders();
    WorldAccess::set_clock(world_, 100 + next(), (std::uint64_t{1} << 40) + 7);
    return std::move(world_);
  }

 private:
  /// Rising, between 0 and 1, and with bits at both ends.
  Fix128 next() { return Fix128::from_bits(0, ++count_ * 0x0020000000000001); }
  Vec3 vector() { return {next(), -next(), 2 + next()}; }
  Vec3 positive() { return {next(), next(), next()}; }
  Quat quaternion() { return {next(), next(), -next(), next()}; }

  void add_bodies() {
    const Quat turned{0.1_fx, -0.7_fx, 0.5_fx, -0.5_fx};
    const std::vector<RigidBody> bodies{
        {.kind = BodyKind::fixed},
        {.kind = BodyKind::kinematic, .velocity = vector()},
        {BodyKind::dynamic, next(), positive(), vector(), vector(), turned, vector(), vector(),
         vector(), next(), next(), next()}};
    for (const RigidBody& body : bodies) world_.add_body(body);
    WorldAccess::set_bodies(world_, [&](std::size_t i) -> const RigidBody& { return bodies[i]; });
  }

  void add_deformable() {
    DeformableBody body({{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}}, {{0, 1, 2, 3}}, {{3, 1, 2}},
                        0.25_fx);
    for (Vec3& position : body.positions) position = vector();
    for (Vec3& velocity : body.velocities) velocity = vector();
    body.inv_masses = {4, 0, 7, 4};
    body.config = {next(), next(), next(), ContactMode::particles, vector(), 6};
    world_.add_deformable(std::move(body));
  }

  void add_springs() {
    world_.add_spring({.body_a = 1, .body_b = 2});
    world_.add_spring({2, 0, vector(), vector(), next(), next(), next(), next(), true,
                       SpringClamps{vector(), vector(), next(), next(), next(), next()}});
    WorldAccess::set_spring_outcome(world_, 0, false, -next());
    WorldAccess::set_spring_outcome(world_, 1, true, next());
  }

  Drive drive() {
    return {next(),
            {vector(), vector(), vector(), vector(), next(), next(), -next(), next(), -next(),
             next(), SolveHint::inequality, RowResponse::hard, SpringModel::ForceBased, true,
             next(), next(), next(), next()}};
  }

  void add_joints() {
    const std::vector<Coordinate> coordinates{
        {Coordinate::Kind::angular, vector(), vector(), vector(), drive()},
        {.kind = Coordinate::Kind::distance,
         .drive = {.target = std::nullopt, .row = {.response = RowResponse::spring_model}}}};
    world_.add_joint(2, 1, std::make_shared<CoordinateJoint>(coordinates));
    const Hinge hinge{vector(), vector(), vector(), quaternion(), next(),
                      next(),   next(),   next(),   drive()};
    world_.add_joint(0, 2, std::make_shared<HingeJoint>(hinge));
    for (std::size_t joint = 0; joint < world_.joint_count(); ++joint) {
      std::vector<Fix128> forces(world_.row_forces(joint).size());
      for (Fix128& force : forces) force = next();
      WorldAccess::set_row_forces(world_, joint, forces);
    }
  }

  void add_colliders() {
    const auto add = [&](const auto& shape) {
      const std::size_t index = world_.add_collider({shape, vector(), quaternion(), next()});
      WorldAccess::set_collider_force(world_, index, vector());
    };
    add(SdfPlane{vector()});
    add(SdfSphere{next()});
    add(SdfBox{positive()});
    add(SdfCapsule{next(), next()});
    SdfGrid grid{{2, 3, 2}, positive(), std::vector<Fix128>(12)};
    for (Fix128& value : grid.values) value = next();
    add(grid);
  }

  World world_;
  std::uint64_t count_ = 0;
};

}  // namespace

World every_field() { return Filler().build(); }

void OwnSpring::write_rows(const Pose& pose0, const Pose& pose1,
                           std::span<ConstraintRow> rows) const {
  rows[0] = {.linear0 = {1, 0, 0},
             .linear1 = {1, 0, 0},
             .geometric_error = pose0.position.x - pose1.position.x,
             .response = RowResponse::force_spring,
             .stiffness = 30};
}

Bytes resealed(Bytes snapshot) {
  using namespace detail;
  const ByteSpan all = snapshot;
  store_bytes<8>(&snapshot[16], all.size());
  store_bytes<8>(&snapshot[24], crc64(all.first(24)));
  store_bytes<8>(&snapshot[all.size() - 8], crc64(all.subspan(32, all.size() - 40)));
  return snapshot;
}

std::string difference(const World& first, const World& second) {
  const auto found = first_difference(first, second);
  return found ? describe(*found) : "none";
}

World restored(const Bytes& snapshot, World world) {
  restore_snapshot(world, snapshot);
  return world;
}

// state_of() reads the worlds without the snapshot's own list of fields.
void expect_to_go_on_alike(World a, World b) {
  for (int frame = 0; frame < 4; ++frame) {
    ASSERT_EQ(state_of(a), state_of(b)) << difference(a, b);
    ASSERT_EQ(state_hash(a), state_hash(b)) << difference(a, b);
    run(a, 1);
    run(b, 1);
  }
}

std::string path_of(const std::string& name) { return HOOKE_SNAPSHOT_TESTS "/" + name; }

}  // namespace hooke::tests
