// Springs, in colours wide enough to fill vector lanes and to share among threads.

#include <algorithm>

#include "busy_world.hpp"
#include "random.hpp"
#include "scene.hpp"

namespace determinism {

using namespace hooke;

namespace {

Fix128 two_to(int power) { return Fix128::from_raw(detail::i128{1} << (64 + power)); }

struct NetShape {
  std::size_t columns = 0;
  std::size_t rows = 0;
  std::size_t turning_rows = 0;  ///< the last ones have inertia, and off-centre anchors
};

class Net {
 public:
  Net(World& world, const NetShape& shape) : world_(world), shape_(shape) {}

  void build() {
    const std::size_t count = shape_.columns * shape_.rows;
    for (std::size_t i = 0; i < count; ++i) world_.add_body(knot(i));
    for (std::size_t i = 0; i < count; ++i) {
      if ((i + 1) % shape_.columns != 0) tie(i, i + 1);
      if (i + shape_.columns < count) tie(i, i + shape_.columns);
      // Among the others, so that they share vectors with them.
      if (i % (count / 24) == 0) add_outsized_pair();
    }
  }

 private:
  [[nodiscard]] bool turns(std::size_t i) const {
    return i / shape_.columns + shape_.turning_rows >= shape_.rows;
  }

  RigidBody knot(std::size_t i) {
    const Vec3 place{i % shape_.columns, 0, i / shape_.columns};
    RigidBody body{.mass = random_.between(0.5_fx, 3),
                   .position = place + random_.vector(0.2_fx),
                   .velocity = random_.vector(2)};
    if (i == 0) return {.kind = BodyKind::fixed};
    if (i + 1 == shape_.columns) {
      body.kind = BodyKind::kinematic;
      body.angular_velocity = random_.vector(2);
    }
    if (i % 5 == 0) body.force = random_.vector(5);
    if (i % 7 == 0) body.damping_factor = 0.97_fx;
    if (turns(i)) {
      body.inertia = i % 3 == 0 ? sphere_inertia(body.mass, 1)
                                : box_inertia(body.mass, Vec3{2, 2, 2} + random_.vector(1));
      body.orientation = random_.rotation();
      body.angular_velocity = random_.vector(i % 11 == 0 ? 40 : 3);
      if (i % 2 == 0) body.torque = random_.vector(1);
      if (i % 4 == 0) body.angular_damping_factor = 0.9_fx;
    }
    return body;
  }

  void tie(std::size_t a, std::size_t b) {
    const auto arm = [&](std::size_t i) { return turns(i) ? random_.vector(0.2_fx) : Vec3{}; };
    SpringJoint spring{a, b, arm(a), arm(b), 1, random_.between(20, 200), random_.between(0, 2)};
    const int kind = random_.below(16);
    if (kind < 2) spring.rest_length = 0;
    if (kind == 2 || kind == 3) spring.damping = 0;
    if (kind == 4) spring.isotropic_damper = true;
    if (kind == 5) spring.break_force = spring.stiffness / 4;
    if (kind > 11 && turns(a)) {
      spring.clamps = {random_.vector(1), random_.vector(1), 3, std::nullopt, 0.3_fx, 0.2_fx};
      if (kind == 12) spring.clamps.direction_a.reset();
      if (kind == 13) spring.clamps.direction_b.reset();
      if (kind == 14) spring.clamps.tangent_force = 2;
    }
    world_.add_spring(spring);
  }

  // From 2⁻³⁰ to 2⁴⁵ m long and from 2⁻²⁰ to 2²⁸ kg; the lighter, the longer.
  void add_outsized_pair() {
    const int rank = pairs_++;
    const Fix128 size = two_to(45 - 3 * rank);
    const Fix128 mass = two_to(2 * rank - 20);
    const Vec3 origin = random_.vector(two_to(50));
    RigidBody body{.mass = mass, .position = origin};
    if (rank % 4 == 3) body.inertia = sphere_inertia(mass, 1);
    const std::size_t a = world_.add_body(body);
    // One pair starts with no direction between its ends.
    if (rank != 12) body.position += random_.vector(size);
    body.velocity = random_.vector(size);
    const std::size_t b = world_.add_body(body);
    world_.add_spring(
        {.body_a = a,
         .body_b = b,
         .local_anchor_b = body.inertia ? random_.vector(std::min(size, 0.1_fx)) : Vec3{},
         .rest_length = rank % 5 == 1 ? 0 : size,
         .stiffness = body.inertia && size > 1 ? mass / size : 30 * mass,
         .damping = body.inertia && size > 1 ? 0 : mass});
  }

  World& world_;
  NetShape shape_;
  tests::Random random_;
  int pairs_ = 0;
};

// What a game does between frames.
std::string meddle_and_step(World& world, int frame) {
  tests::Random random(frame);
  if (frame == 5) {
    RigidBody body = world.body(20);
    body.mass *= 2;
    body.position += random.vector(0.1_fx);
    world.set_body(20, body);
  }
  if (frame == 7) {
    WorldSettings settings = world.settings();
    settings.substeps = 3;
    world.set_settings(settings);
  }
  if (frame == 9) {
    for (std::size_t i = 0; i < world.spring_count(); i += 2)
      if (world.spring_broken(i)) world.set_spring(i, world.spring(i).with_break_force(500));
  }
  if (frame == 10) return step_and_report(world, 0);
  const std::array kicks{Kick{30, random.vector(2), {}, 0},
                         Kick{110, random.vector(2), random.vector(0.3_fx), frame % 3}};
  return step_and_report(world, frame < 14 ? TimeStep{1, 60} : TimeStep(0.01_fx), kicks);
}

}  // namespace

// 120 bodies tied by every kind of spring, among pairs of very different sizes.
Scene net_scene(const std::string& name, Method method) {
  const auto build = [method] {
    World world(
        {.gravity = {0, -9.81_fx, 0}, .substeps = 4, .method = method, .damping_factor = 0.999_fx});
    Net(world, {.columns = 12, .rows = 10, .turning_rows = 4}).build();
    return world;
  };
  return {name, 16, build, meddle_and_step};
}

// Enough springs and tetrahedra for a step to use its threads: a frame by each method that
// takes both.
Scene large_scene() {
  const auto build = [] {
    World world({.gravity = {0, -9.81_fx, 0}, .substeps = 1});
    Net(world, {.columns = 66, .rows = 66, .turning_rows = 16}).build();
    DeformableBody block = DeformableBody::new_box({}, {4, 4, 4}, {13, 13, 13}, 1000);
    tests::Random random;
    for (Vec3& velocity : block.velocities) velocity = random.vector(1);
    world.add_deformable(std::move(block));
    world.add_collider({.shape = SdfPlane{}, .position = {0, -2, 0}, .friction = 0.5_fx});
    return world;
  };
  const auto advance = [](World& world, int frame) {
    WorldSettings settings = world.settings();
    settings.method = tests::kMethods.at(frame - 1);
    world.set_settings(settings);
    return step_and_report(world, {1, 240});
  };
  return {"large", tests::kMethods.size(), build, advance};
}

}  // namespace determinism
