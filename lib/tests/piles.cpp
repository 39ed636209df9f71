#include "piles.hpp"

#include "hooke/joints.hpp"
#include "random.hpp"

namespace hooke::tests {
namespace {

// Random numbers are drawn only inside braces or in statements of their own, since compilers
// evaluate a call's arguments in different orders.
class PileBuilder {
 public:
  PileBuilder(Method method, const Vec3& shift)
      : shift_(shift),
        world_({.gravity = {0.3_fx, -9.81_fx, 0.2_fx},
                .substeps = 2,
                .method = method,
                .contact = ContactSettings{0.05_fx}}) {
    world_.add_collider({.shape = SdfPlane(), .position = shift, .friction = 0.6_fx});
  }

  World rigid(int layers) && {
    for (int i = 0; i < 4 * layers; ++i) {
      const Vec3 place{0.36_fx * (i % 2), 0.21_fx + 0.38_fx * (i / 4), 0.36_fx * (i / 2 % 2)};
      add_falling(form(i), place + random_.vector(0.02_fx), {0, -1, 0});
    }
    world_.set_ignored(body_part(0), body_part(3));
    add_obstacles();
    add_linkage();
    return std::move(world_);
  }

  World soft() && {
    add_lump({0, 0.25_fx, 0}, {0.6_fx, 0.5_fx, 0.6_fx}, {}, {}).friction = 0.1_fx;
    add_lump({0.25_fx, 0.72_fx, 0.1_fx}, {0.4_fx, 0.4_fx, 0.4_fx}, {1, 0.01_fx, 0.3_fx, 0.02_fx},
             {0, -1, 0});
    add_lump({0.42_fx, 0.11_fx, 0}, {0.2_fx, 0.2_fx, 0.2_fx}, {}, {-1, 0, 0}).contact =
        ContactMode::particles;
    add_falling(SdfSphere{0.1_fx}, {-0.17_fx, 0.61_fx, -0.08_fx}, {0, -2, 0});
    add_falling(SdfSphere{0.1_fx}, {-0.37_fx, 0.57_fx, 0}, {1, -1, 0});
    add({.position = {0, 0.56_fx, -0.36_fx},
         .velocity = {0, -1, 1},
         .orientation = {1, 0.4_fx, 0, 0}},
        {SdfCapsule{0.08_fx, 0.4_fx}});
    add({.position = {-0.2_fx, 0.4_fx, 0.43_fx},
         .velocity = {0, 0, -2},
         .orientation = {1, 0.1_fx, 0.1_fx, 0.2_fx}},
        {SdfBox{{0.3_fx, 0.2_fx, 0.2_fx}}, 0.5_fx});
    return std::move(world_);
  }

 private:
  using Form = decltype(BodyShape::form);

  static Form form(int number) {
    if (number % 3 == 0) return SdfBox{{0.34_fx, 0.3_fx, 0.32_fx}};
    if (number % 3 == 1) return SdfSphere{0.19_fx};
    return SdfCapsule{0.12_fx, 0.2_fx};
  }

  std::size_t add(RigidBody body, const BodyShape& shape) {
    body.position += shift_;
    body.inertia = body.mass * Vec3{0.015_fx, 0.018_fx, 0.02_fx};
    const std::size_t index = world_.add_body(body);
    world_.set_shape(index, shape);
    return index;
  }

  std::size_t add_falling(const Form& shape, const Vec3& position, const Vec3& velocity) {
    const RigidBody body{.mass = random_.between(1, 3),
                         .position = position,
                         .velocity = velocity + random_.vector(0.3_fx),
                         .orientation = {1, random_.between(0, 0.2_fx), random_.between(-1, 1), 0},
                         .angular_velocity = random_.vector(2)};
    return add(body, {shape, random_.between(0.1_fx, 0.9_fx), random_.between(0, 0.6_fx)});
  }

  void add_obstacles() {
    const Quat tilt{1, 0.1_fx, 0.2_fx, -0.1_fx};
    const auto at = [&](const Vec3& position) { return shift_ + position; };
    world_.add_collider({SdfBox{{0.3_fx, 0.8_fx, 1}}, at({4, 0, 0}), tilt, 0.3_fx});
    add_falling(form(0), {4, 0.58_fx, 0}, {0, -1, 0});
    world_.add_collider({SdfSphere{0.3_fx}, at({0, 0.1_fx, 0.8_fx}), {}, 0, true, 1});
    world_.add_collider({SdfCapsule{0.1_fx, 1}, at({0.35_fx, 0.4_fx, -0.28_fx}), tilt, 0.4_fx});
    world_.add_collider(
        {SdfGrid{{2, 2, 2}, {1, 1, 1}, {-0.2_fx, -0.3_fx, 1, 1, -0.3_fx, -0.2_fx, 1, 1}},
         at({2, 0, 0}),
         {},
         0.5_fx});
    world_.add_body(
        {.position = at({2.5_fx, 0.32_fx, 0.4_fx}), .velocity = {1, -1, 0}, .radius = 0.1_fx});
    add({.kind = BodyKind::kinematic,
         .position = {-0.32_fx, 0.3_fx, 0.2_fx},
         .velocity = {0.4_fx, 0, 0},
         .angular_velocity = {0, 0.5_fx, 0}},
        {SdfBox{{0.2_fx, 0.5_fx, 0.8_fx}}, 0.2_fx});
  }

  void add_linkage() {
    const std::size_t step =
        add({.kind = BodyKind::fixed, .position = {-2, 0.1_fx, 0}}, {form(0), 0.7_fx, 0.3_fx});
    const std::size_t first = add_falling(form(0), {-2, 0.45_fx, 0}, {0, -2, 0});
    const std::size_t second = add_falling(form(2), {-2.3_fx, 0.3_fx, 0}, {0, -2, 0});
    const JointPlace place{shift_ + Vec3{-2.15_fx, 0.4_fx, 0}, {0, 0, 1}};
    world_.add_joint(second, first,
                     std::make_shared<StandardJoint>(joint_at(JointKind::hinge, world_.body(second),
                                                              world_.body(first), place)));
    world_.add_spring({.body_a = step, .body_b = first, .stiffness = 40, .damping = 1});
  }

  DeformableConfig& add_lump(const Vec3& centre, const Vec3& size, const Quat& turn,
                             const Vec3& velocity) {
    const DeformableBody box = DeformableBody::new_box({}, size, {1, 1, 1}, 1);
    std::vector<Vec3> nodes = box.positions;
    for (Vec3& node : nodes)
      node = shift_ + centre + rotate(normalized(turn), node) + random_.vector(0.005_fx);
    DeformableBody body =
        DeformableBody::with_density(nodes, box.tetrahedra, box.surface_triangles, 100);
    body.velocities.assign(nodes.size(), velocity);
    body.config.youngs_modulus = 30000;
    return world_.deformable(world_.add_deformable(std::move(body))).config;
  }

  Vec3 shift_;
  Random random_;
  World world_;
};

}  // namespace

World rigid_pile(Method method, const Vec3& shift, int layers) {
  return PileBuilder(method, shift).rigid(layers);
}

World soft_pile(Method method, const Vec3& shift) { return PileBuilder(method, shift).soft(); }

}  // namespace hooke::tests
