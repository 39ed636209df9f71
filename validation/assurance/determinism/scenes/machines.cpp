// Joints made of rows.

#include "hooke/joints.hpp"
#include "mechanisms.hpp"
#include "random.hpp"
#include "scene.hpp"

namespace determinism {

using namespace hooke;

namespace {

// A joint of a user's own: body 0 bounces on the level of body 1.
class Floor : public RowJoint {
 public:
  [[nodiscard]] std::size_t row_count() const override { return 1; }

  void write_rows(const Pose& ball, const Pose& ground,
                  std::span<ConstraintRow> rows) const override {
    rows[0] = {.linear0 = {0, 1, 0},
               .linear1 = {0, 1, 0},
               .geometric_error = ball.position.y - ground.position.y,
               .min_impulse = 0,
               .hint = SolveHint::inequality,
               .restitution = 0.7_fx,
               .bounce_threshold = 0.1_fx};
  }
};

std::vector<Drive> every_drive() {
  const auto soft = [](RowResponse response, SpringModel model = {}) {
    return Drive{0.2_fx,
                 {.response = response, .model = model, .stiffness = 0.9_fx, .damping = 0.3_fx}};
  };
  return {{std::nullopt,
           {.velocity_target = 3, .min_force = -20, .max_force = 20, .hint = SolveHint::drive}},
          {0.1_fx, {.min_impulse = -0.05_fx, .max_impulse = 0.05_fx, .keep_bias = true}},
          soft(RowResponse::force_spring),
          soft(RowResponse::acceleration_spring),
          soft(RowResponse::spring_model, SpringModel::VelocityBased),
          soft(RowResponse::spring_model, SpringModel::AccelerationBased),
          soft(RowResponse::spring_model, SpringModel::ForceBased),
          soft(RowResponse::spring_model, SpringModel::Disabled)};
}

World machines() {
  World world(
      {.gravity = {0, -9.81_fx, 0}, .substeps = 2, .iterations = 3, .velocity_iterations = 2});
  tests::Random random;
  const auto add_body = [&](const Vec3& position) {
    return world.add_body({.mass = random.between(1, 2),
                           .inertia = Vec3{1, 1, 1} + random.vector(0.3_fx),
                           .position = position,
                           .angular_velocity = random.vector(2)});
  };
  const std::size_t ground = world.add_body({.kind = BodyKind::fixed});

  std::size_t last_link = ground;
  int turn = 0;
  for (const Drive& drive : every_drive()) {
    const std::size_t link = add_body(world.body(last_link).position + Vec3{1, 0, 0});
    world.add_joint(link, last_link,
                    std::make_shared<HingeJoint>(Hinge{.axis = random.vector(1),
                                                       .local_anchor_a = {0.5_fx, 0, 0},
                                                       .local_anchor_b = {-0.5_fx, 0, 0},
                                                       .min_angle = -0.15_fx,
                                                       .max_angle = 0.15_fx,
                                                       .restitution = 0.4_fx,
                                                       .drive = drive}));
    last_link = link;

    const Coordinate coordinate{static_cast<Coordinate::Kind>(turn++ % 3), random.vector(1),
                                random.vector(0.3_fx), random.vector(0.3_fx), drive};
    const std::size_t driven = add_body(random.vector(1));
    world.add_joint(driven, ground, std::make_shared<CoordinateJoint>(std::vector{coordinate}));
  }

  const std::size_t bob = world.add_body({.position = {1, 0, 0}});
  // The second rod says nothing that the first does not.
  for (int rod = 0; rod < 2; ++rod)
    world.add_joint(bob, ground, std::make_shared<DistanceJoint>(1));
  const std::size_t ball = add_body({0, 0.1_fx, 0});
  world.add_joint(ball, ground, std::make_shared<Floor>());
  return world;
}

// Between frames a load is edited, and a wheel is taken off and later put back on another axle.
std::string work_mechanisms(World& world, int frame) {
  constexpr std::size_t kWheel = 4;
  world.set_load(1, {world.load(1).body, {cos(Fix128(frame)), 2, 0}, {}, {0.1_fx, 0, 0}, 0});
  if (frame == 9 && world.has_joint(tests::kLimitedHinge)) world.remove_body(kWheel);
  if (frame == 14 && !world.has_body(kWheel)) {
    world.set_body(kWheel,
                   {.inertia = Vec3{1, 2, 2}, .orientation = from_axis_angle({1, 2, 3}, 4)});
    const JointSpec axle =
        joint_at(JointKind::hinge, world.body(kWheel), world.body(0), {{1, 0, 0}, {0, 0, 1}});
    world.set_joint(tests::kLimitedHinge, kWheel, 0, std::make_shared<StandardJoint>(axle));
  }
  std::string results = step_and_report(world);
  for (std::size_t joint = 0; joint < world.joint_count(); ++joint) {
    if (!world.has_joint(joint)) continue;
    const Reaction reaction = world.joint_reaction(joint);
    for (const Fix128 value :
         {length(reaction.force), length(reaction.torque),
          world.joint_angle(joint).value_or(0) + world.joint_offset(joint).value_or(0)})
      results += " " + value.to_string();
  }
  return results;
}

World whirled_chain() {
  World world({.gravity = {0, -9.81_fx, 0}, .substeps = 1, .method = Method::symmetric});
  const std::size_t crank =
      world.add_body({.kind = BodyKind::kinematic, .angular_velocity = {0, 0.5_fx, 3}});
  const std::size_t bob = world.add_body({.position = {1.5_fx, 0.3_fx, 0.2_fx}});
  const std::size_t box = world.add_body(
      {.inertia = box_inertia(1, {0.6_fx, 1, 1.4_fx}), .position = {2.5_fx, 0.5_fx, -0.3_fx}});
  const std::size_t tail = world.add_body({.mass = 0.5_fx, .position = {3.5_fx, 1, 0}});
  world.add_spring({crank, bob, {0.7_fx, 0, 0}, {}, 1, 60, 0.05_fx});
  world.add_spring({bob, box, {}, {0.3_fx, 0.2_fx, 0.1_fx}, 1, 60, 0.05_fx});
  world.add_spring({box, tail, {-0.3_fx, 0.1_fx, 0.4_fx}, {}, 1, 40, 0.05_fx});
  return world;
}

}  // namespace

// Every response of a row, on a chain of limited hinges and on each kind of coordinate.
Scene machines_scene() { return {"machines", 40, machines}; }

// Curves, loads, a shift and clamps, with every kind of joint where the method takes them.
Scene mechanisms_scene(const std::string& name, Method method, int stages) {
  return {name, 16, [=] { return tests::mechanisms(method, stages); }, work_mechanisms};
}

// A crank whirls a chain of springs with a tumbling box in it, and so feeds the motion for ever.
Scene chaos_scene() { return {"chaos", 10000, whirled_chain}; }

}  // namespace determinism
