#include "mechanisms.hpp"

#include "hooke/joints.hpp"
#include "random.hpp"

namespace hooke::tests {
namespace {

class Workshop {
 public:
  Workshop(Method method, int stages)
      : world_(
            {.gravity = {0.3_fx, -9.81_fx, 0}, .substeps = 2, .method = method, .stages = stages}) {
  }

  World build() && {
    add_ground_and_curves();
    const std::size_t scrap = add_scrap();
    const Method method = world_.settings().method;
    if (method != Method::sdirk2 && method != Method::rk4) {
      join(JointKind::ball, scrap, kGround, {});
      add_wheels();
      add_sliders();
      add_chain();
      add_four_bar();
    }
    add_shaken_beam();
    world_.remove_body(scrap);
    return std::move(world_);
  }

 private:
  enum : std::size_t { kGround, kShaker };
  enum : std::size_t { kWave, kRamp, kStep };

  void add_ground_and_curves() {
    world_.add_body({.kind = BodyKind::fixed, .orientation = random_.rotation()});
    world_.add_body({.kind = BodyKind::kinematic, .angular_velocity = {0, 0.4_fx, 0}});
    world_.add_curve(Sine{1.7_fx, 0.9_fx, 0.3_fx, -0.9_fx * sin(0.3_fx)});
    world_.add_curve(BrokenLine{{0.01_fx, 0}, {0.05_fx, 0.1_fx}, {0.13_fx, -0.1_fx}, {1, 1}});
    world_.add_curve(BrokenLine{{0.05_fx, 0.3_fx}, {0.05_fx, 1}});
    world_.set_shift(kShaker, Shift{random_.vector(0.1_fx), kWave});
  }

  std::size_t add_scrap() {
    const std::size_t scrap = add_link({});
    world_.add_spring({.body_b = scrap, .stiffness = 5});
    world_.add_load({.body = scrap, .force = {1, 0, 0}});
    world_.remove_collider(world_.add_collider({}));
    return scrap;
  }

  std::size_t add_link(const Vec3& position, const Vec3& spin = {}) {
    return world_.add_body({.mass = random_.between(1, 3),
                            .inertia = Vec3{1, 1, 1} + random_.vector(0.3_fx),
                            .position = position,
                            .orientation = random_.rotation(),
                            .angular_velocity = spin});
  }

  /// `extras` has the limits, the friction and the drive.
  void join(JointKind kind, std::size_t b, std::size_t a, const JointPlace& place,
            const JointSpec& extras = {}) {
    JointSpec spec = joint_at(kind, world_.body(b), world_.body(a), place);
    spec.min = extras.min;
    spec.max = extras.max;
    spec.restitution = extras.restitution;
    spec.friction = extras.friction;
    spec.drive = extras.drive;
    spec.curve = extras.curve;
    world_.add_joint(b, a, std::make_shared<StandardJoint>(spec));
  }

  void add_wheels() {
    const Vec3 axle{0, 0, 1};
    const auto wheel = [&](const Vec3& spin, const JointSpec& extras) {
      const std::size_t body =
          world_.add_body({.inertia = Vec3{1, 1, 1.5_fx}, .angular_velocity = spin});
      join(JointKind::hinge, body, kGround, {.axis = axle}, extras);
    };
    wheel(180 * axle, {.min = -7, .friction = 0.3_fx});
    wheel(3 * axle, {.min = -0.02_fx, .max = 0.07_fx, .restitution = 0.6_fx, .friction = 4});
    wheel({}, {.drive = Drive{.target = 0.7_fx}, .curve = kRamp});
    wheel({},
          {.drive = Drive{std::nullopt, {.velocity_target = 2, .min_force = -30, .max_force = 30}},
           .curve = kStep});
  }

  void add_sliders() {
    const Drive spring{0.2_fx,
                       {.response = RowResponse::force_spring, .stiffness = 90, .damping = 2}};
    const std::size_t sled = add_link({1, 0, 0});
    join(JointKind::slider, sled, kShaker, {{1, 0.2_fx, 0}, {1, 0.5_fx, 0.2_fx}},
         {.min = -0.03_fx, .max = 0.3_fx, .friction = 1.5_fx, .drive = spring, .curve = kStep});
    const std::size_t collar = add_link({2, 0, 0}, {1, 0, 0});
    join(JointKind::cylindrical, collar, sled, {{2, 0.1_fx, 0.1_fx}, random_.vector(1)});
  }

  void add_chain() {
    std::size_t last = kGround;
    Vec3 end{0, 3, 0};
    for (const JointKind kind :
         {JointKind::ball, JointKind::universal, JointKind::fixed, JointKind::distance}) {
      const Vec3 half = Vec3{0.5_fx, 0, 0} + random_.vector(0.2_fx);
      const std::size_t link = add_link(end + half);
      const Vec3 axis = random_.vector(1);
      JointPlace place{end, axis, cross(axis, half)};
      if (kind == JointKind::distance) place.point_b = end + half / 2;
      if (kind == JointKind::ball) place.point_b = end + Vec3{0.001_fx, 0, 0};
      join(kind, link, last, place);
      last = link;
      end += 2 * half;
    }
    world_.add_load({last, random_.vector(9), random_.vector(2), random_.vector(0.3_fx), kStep});
  }

  void add_four_bar() {
    const std::array<Vec3, 4> pins{{{0, 0, 5}, {0.3_fx, 1, 5}, {2, 1.4_fx, 5}, {2.2_fx, 0, 5}}};
    std::size_t last = kGround;
    for (std::size_t i = 0; i < pins.size(); ++i) {
      const std::size_t next = i < 3 ? add_link((pins[i] + pins[i + 1]) / 2) : kGround;
      join(JointKind::hinge, next, last, {pins[i], {0, 0, 1}});
      last = next;
    }
  }

  void add_shaken_beam() {
    const std::size_t tip = add_link({0, -1, 0}, random_.vector(1));
    SpringJoint beam{kShaker, tip, {0.1_fx, 0, 0}, random_.vector(0.1_fx), 1, 80, 0.7_fx};
    beam.clamps = {Vec3{0, -1, 0}, random_.vector(1), 5, std::nullopt, 0.4_fx, 0.6_fx};
    world_.add_spring(beam);
    world_.add_load({tip, random_.vector(5), random_.vector(2), random_.vector(0.3_fx), kWave});
    const std::size_t bob = world_.add_body({.mass = 0.7_fx, .position = {0, -2, 0}});
    world_.add_spring({.body_a = tip, .body_b = bob, .rest_length = 0.9_fx, .stiffness = 60});
    world_.add_load({.body = bob, .force = random_.vector(3), .curve = kRamp});
    world_.add_load({.body = bob, .force = random_.vector(3)});
  }

  Random random_;
  World world_;
};

}  // namespace

World mechanisms(Method method, int stages) { return Workshop(method, stages).build(); }

World held_bars(Method method, int stages) {
  World world(
      {.gravity = {0.3_fx, -9.81_fx, 0}, .substeps = 2, .method = method, .stages = stages});
  Random random;
  const std::size_t wave = world.add_curve(Sine{1.7_fx, 0.9_fx, 0.3_fx});
  const std::size_t crank = world.add_body({.kind = BodyKind::kinematic,
                                            .orientation = random.rotation(),
                                            .angular_velocity = random.vector(1)});
  world.set_shift(crank, Shift{random.vector(0.1_fx), wave});
  const std::size_t weight = world.add_body({.mass = 9,
                                             .inertia = Vec3{1, 2, 2},
                                             .position = {1.2_fx, 0, 0},
                                             .orientation = random.rotation(),
                                             .angular_velocity = random.vector(1)});
  world.add_spring({crank, weight, {}, random.vector(0.2_fx), 1, 50, 1});

  DeformableBody bar = DeformableBody::new_box({}, {2, 0.5_fx, 0.6_fx}, {2, 1, 1}, 90);
  bar.config = {.youngs_modulus = 40000, .stiffness_damping = 0.003_fx};
  const auto slice = [&](Fix128 x) {
    return region_of(bar, {x - 0.1_fx, -1, -1}, {x + 0.1_fx, 1, 1});
  };
  for (int i = 0; i < 2; ++i) world.add_deformable(bar);
  world.remove_pin(world.add_pin({1, {1}}));
  world.add_pin({0, slice(-1).particles, crank});
  world.add_pin({0, slice(1).particles, weight});
  world.add_pin({.deformable = 1,
                 .particles = slice(-1).particles,
                 .shift = Shift{random.vector(0.1_fx), wave}});
  world.add_pin({1, {2}});
  world.remove_soft_load(world.add_soft_load({}));
  world.add_soft_load(
      {.deformable = 0, .pressure = 700, .faces = region_of(bar).faces, .curve = wave});
  world.add_soft_load({1, random.vector(99), slice(1).shares, -300, slice(1).faces});
  return world;
}

}  // namespace hooke::tests
