#include "busy_world.hpp"

#include "hooke/joints.hpp"
#include "random.hpp"

namespace hooke::tests {
namespace {

class Builder {
 public:
  Builder(Method method, const Placement& placement)
      : at_(placement),
        world_({.gravity = at_.vector({0.3_fx, -9.81_fx, 0.2_fx}),
                .substeps = 4,
                .method = method,
                .damping_factor = 0.999_fx}) {}

  World build() && {
    add_bodies();
    add_springs();
    for (const Method method : kHigherOrderMethods)
      if (method == world_.settings().method) return std::move(world_);
    add_joints();
    if (world_.settings().method == Method::radau) return std::move(world_);
    add_deformable();
    add_colliders();
    return std::move(world_);
  }

 private:
  enum : std::size_t { kGround, kTurntable, kLeaving, kPoint, kFirst, kSecond, kThird, kBall };

  Vec3 arm() { return at_.vector(random_.vector(0.3_fx)); }

  void add_bodies() {
    const auto add = [&](const RigidBody& body) { world_.add_body(at_.body(body)); };
    add({.kind = BodyKind::fixed, .orientation = random_.rotation()});
    add({.kind = BodyKind::kinematic,
         .position = {0, 2, 0},
         .velocity = random_.vector(1),
         .angular_velocity = random_.vector(2)});
    add({.position = {1, 0, 0}, .velocity = {10, 0, 0}});
    add({.mass = 3, .position = random_.vector(2), .force = random_.vector(2)});
    for (std::size_t body = kFirst; body <= kThird; ++body) {
      add({.mass = random_.between(1, 3),
           .inertia = Vec3{1, 1, 1} + random_.vector(0.3_fx),
           .position = random_.vector(2),
           .velocity = random_.vector(1),
           .orientation = random_.rotation(),
           .angular_velocity = random_.vector(3),
           .torque = random_.vector(1),
           .angular_damping_factor = 0.99_fx});
    }
    add({.position = {0.1_fx, 0.75_fx, 0.2_fx}, .velocity = {0, -2, 0}, .radius = 0.35_fx});
  }

  void add_springs() {
    // Its stretch passes 0.36 m in the first substep of the third frame.
    world_.add_spring(
        {.body_b = kLeaving, .rest_length = 1, .stiffness = 1, .break_force = 0.36_fx});
    const auto spring = [&](std::size_t a, std::size_t b, Fix128 rest_length) {
      return SpringJoint{a, b, arm(), arm(), rest_length, random_.between(20, 90), 0.7_fx};
    };
    world_.add_spring(spring(kGround, kPoint, 0));
    world_.add_spring(spring(kTurntable, kFirst, 0));
    world_.add_spring(spring(kPoint, kFirst, 1));
    SpringJoint clamped = spring(kFirst, kSecond, 1);
    clamped.isotropic_damper = true;
    clamped.clamps = {arm(), arm(), 5, 3, 0.4_fx, 0.6_fx};
    world_.add_spring(clamped);
  }

  void add_joints() {
    const Hinge hinge{
        .axis = at_.axial(random_.vector(1)),
        .local_anchor_a = arm(),
        .local_anchor_b = arm(),
        .rest = conjugate(world_.body(kSecond).orientation) * world_.body(kThird).orientation,
        .max_angle = 0.001_fx,
        .restitution = 0.5_fx,
        .drive = Drive{.target = std::nullopt,
                       .row = {.velocity_target = 2, .min_force = -90, .max_force = 90}}};
    world_.add_joint(kThird, kSecond, std::make_shared<HingeJoint>(hinge));

    const auto driven = [](RowResponse response, SpringModel model = {}) {
      return Drive{.row = {.response = response, .model = model, .stiffness = 9, .damping = 1}};
    };
    using Kind = Coordinate::Kind;
    const std::vector<Coordinate> coordinates{
        {Kind::linear, arm(), arm(), arm(), driven(RowResponse::force_spring)},
        {Kind::distance, {}, arm(), arm(), driven(RowResponse::acceleration_spring)},
        {Kind::angular,
         at_.axial(random_.vector(1)),
         {},
         {},
         driven(RowResponse::spring_model, SpringModel::AccelerationBased)}};
    world_.add_joint(kThird, kTurntable, std::make_shared<CoordinateJoint>(coordinates));
  }

  void add_deformable() {
    const DeformableBody box = DeformableBody::new_box({}, {1, 1, 1}, {2, 1, 1}, 1);
    std::vector<Vec3> nodes;
    nodes.reserve(box.particle_count());
    for (const Vec3& node : box.positions)
      nodes.push_back(at_.point(node + random_.vector(0.05_fx)));
    DeformableBody body =
        DeformableBody::with_density(nodes, box.tetrahedra, box.surface_triangles, 30);
    for (Vec3& velocity : body.velocities) velocity = at_.vector(random_.vector(1));
    body.inv_masses.back() = 0;
    body.config = {.youngs_modulus = 2000, .damping_factor = 0.98_fx};
    world_.add_deformable(std::move(body));
  }

  void add_colliders() {
    const auto add = [&](const auto& shape, const Vec3& position, const Quat& orientation) {
      world_.add_collider({shape, at_.point(position), at_.rotation(orientation), 0.4_fx});
    };
    add(SdfPlane{at_.vector({0.1_fx, 1, 0})}, {0, -0.48_fx, 0}, {});
    add(SdfSphere{0.3_fx}, {-0.7_fx, 0.5_fx, -0.5_fx}, {});
    add(SdfBox{{0.4_fx, 0.5_fx, 0.6_fx}}, {0.6_fx, 0.4_fx, -0.6_fx}, random_.rotation());
    add(SdfCapsule{0.2_fx, 1}, {-0.6_fx, 0.4_fx, 0.5_fx}, random_.rotation());
  }

  Placement at_;
  Random random_;
  World world_;
};

}  // namespace

RigidBody Placement::body(RigidBody given) const {
  given.position = point(given.position);
  given.velocity = vector(given.velocity);
  given.force = vector(given.force);
  given.orientation = rotation(given.orientation);
  given.angular_velocity = axial(given.angular_velocity);
  given.torque = axial(given.torque);
  return given;
}

World busy_world(Method method, const Placement& placement) {
  return Builder(method, placement).build();
}

void run(World& world, int frames) {
  for (int frame = 0; frame < frames; ++frame) world.step(kFrame);
}

std::vector<Fix128> state_of(const World& world) {
  std::vector<Fix128> numbers{world.time(), world.frame_count()};
  const auto add = [&](const Vec3& v) { numbers.insert(numbers.end(), {v.x, v.y, v.z}); };
  for (const RigidBody& body : world.bodies()) {
    for (const Vec3& v : {body.position, body.velocity, body.angular_velocity}) add(v);
    add(body.orientation.vector());
    numbers.push_back(body.orientation.w);
  }
  for (std::size_t i = 0; i < world.spring_count(); ++i) {
    if (world.has_spring(i))
      numbers.insert(numbers.end(), {world.spring_force(i), world.spring_broken(i) ? 1 : 0});
  }
  for (const DeformableBody& body : world.deformables()) {
    for (const Vec3& position : body.positions) add(position);
    for (const Vec3& velocity : body.velocities) add(velocity);
  }
  for (std::size_t i = 0; i < world.joint_count(); ++i) {
    if (!world.has_joint(i)) continue;
    for (const Fix128 force : world.row_forces(i)) numbers.push_back(force);
    if (const auto angle = world.joint_angle(i)) numbers.push_back(*angle);
  }
  for (std::size_t i = 0; i < world.pin_count(); ++i) {
    if (!world.has_pin(i)) continue;
    add(world.pin_reaction(i).force);
    add(world.pin_reaction(i).torque);
  }
  for (std::size_t i = 0; i < world.colliders().size(); ++i) {
    if (world.has_collider(i)) add(world.collider_force(i));
  }
  for (const Contact& contact : world.contacts()) {
    numbers.insert(numbers.end(),
                   {contact.a.index, contact.b.index, contact.features.a, contact.features.b});
    for (const Vec3& v :
         {contact.arm, contact.force, contact.point, contact.normal, contact.velocity})
      add(v);
  }
  return numbers;
}

}  // namespace hooke::tests
