// A user of release 0.1.0's C++ interface. Its structs are given by position, so a member that is
// moved, or added anywhere but last, stops it compiling or changes what it prints.

#include <hooke/hooke.hpp>
#include <iostream>

using namespace hooke;

namespace {

class Rope : public RowJoint {
 public:
  [[nodiscard]] std::size_t row_count() const override { return 1; }

  void write_rows(const Pose& pose0, const Pose& pose1,
                  std::span<ConstraintRow> rows) const override {
    const Vec3 span = pose0.position - pose1.position;
    rows[0] = {normalized(span), {}, normalized(span), {},
               length(span) - 1, 0,  Fix128::lowest(), 0};
  }
};

enum : std::size_t { kGround, kCrate, kBall, kBob };

World sprung_world(Method method) {
  World world({{0, -9.81_fx, 0}, 6, 5, 2, method, 0.999_fx, {Path::scalar, 1}});
  world.add_body({BodyKind::fixed});
  world.add_body({BodyKind::dynamic,
                  3,
                  box_inertia(3, {1, 2, 3}),
                  {0, 3, 0},
                  {1, 0, 0},
                  {3, 1, 0, 1},
                  {0, 1, 2},
                  {0, 0, 1},
                  {1, 0, 0},
                  0.99_fx,
                  0.98_fx,
                  0});
  world.add_body({.mass = 9, .position = {0.1_fx, 1.4_fx, 0}, .radius = 0.35_fx});
  world.add_body({.position = {0.9_fx, 0, 0}});
  const SpringClamps clamps{Vec3{0, 1, 0}, Vec3{0, -1, 0}, 5, 3, 0.4_fx, 0.6_fx};
  world.add_spring({kGround, kCrate, {0, 1, 0}, {0, -0.5_fx, 0}, 1.5_fx, 200, 2, {}, true, clamps});
  world.add_spring(SpringJoint{kGround, kBob, {}, {}, 0.9_fx, 10}.with_break_force(0.5_fx));
  return world;
}

void add_joints_and_solids(World& world) {
  const ConstraintRow soft{.response = RowResponse::force_spring, .stiffness = 9, .damping = 1};
  const Hinge hinge{
      {0, 0, 1}, {0, 3, 0},          {}, world.body(kCrate).orientation, -0.1_fx, 0.1_fx, 0.5_fx,
      0.01_fx,   Drive{0.3_fx, soft}};
  world.add_joint(kCrate, kGround, std::make_shared<HingeJoint>(hinge));
  const std::vector<Coordinate> coordinates{
      {Coordinate::Kind::linear, {1, 0, 0}, {0, 0, 1}, {}, {0.2_fx, soft}}};
  world.add_joint(kBall, kGround, std::make_shared<CoordinateJoint>(coordinates));
  world.add_joint(kBob, kGround, std::make_shared<Rope>());
  const std::size_t plumb = world.add_body({.position = {1, 3, 0}});
  world.add_joint(plumb, kCrate, std::make_shared<DistanceJoint>(1));

  DeformableBody jelly = DeformableBody::new_box({0, 0.5_fx, 0}, {1, 1, 1}, {2, 1, 1}, 50);
  jelly.config = {5000, 0.35_fx, 0.99_fx, ContactMode::surface};
  jelly.inv_masses.back() = 0;
  world.add_deformable(std::move(jelly));
  world.add_collider({SdfPlane{{0, 1, 0}}, {}, {}, 0.4_fx});
  world.add_collider({SdfCapsule{0.1_fx, 0.3_fx}, {-0.5_fx, 0.75_fx, -0.5_fx}});
  world.add_collider({SdfFunction([](const Vec3& p) {
    return SdfSample{p.x + 0.5_fx, {1, 0, 0}};
  })});
}

void run(World& world) {
  const std::array kicks{Kick{kCrate, {0, 0, 0.1_fx}, {0.2_fx, 0, 0}, 3}};
  for (int frame = 0; frame < 20; ++frame) {
    for (const SpringBreak& event : world.step({1, 60}, kicks).breaks)
      std::cout << "spring " << event.spring << " broke at " << event.time << '\n';
  }
  std::cout << "y " << world.body(kCrate).position.y << ", force " << world.spring_force(0)
            << ", hash " << state_hash(world) << '\n';
}

}  // namespace

int main() {
  for (const Method method :
       {Method::xpbd, Method::symmetric, Method::explicit_forces, Method::sdirk2, Method::rk4}) {
    World world = sprung_world(method);
    run(world);
  }

  World world = sprung_world(Method::xpbd);
  add_joints_and_solids(world);
  const std::vector<std::uint8_t> start = save_snapshot(world, "a note");
  run(world);
  std::cout << "hinge " << world.row_forces(0)[HingeJoint::kFirstAxialRow] << ", ground "
            << world.collider_force(0).y << ", jelly " << world.deformable(0).center_of_mass().y
            << '\n';
  World again = world;
  std::cout << restore_snapshot(again, start).note << '\n';
  run(again);
  std::cout << (first_difference(world, again) ? "differs" : "the same") << '\n';

  try {
    restore_snapshot(again, std::span(start).first(start.size() / 2));
  } catch (const SnapshotError& error) {
    std::cout << "cut off: " << (error.cause() == SnapshotError::Cause::cut_off) << '\n';
  }
}
