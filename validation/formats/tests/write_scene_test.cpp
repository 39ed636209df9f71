#include "formats/toml/write_scene.hpp"

#include "scene/check_scene.hpp"
#include "scene/joints.hpp"
#include "support.hpp"

namespace validation {
namespace {

using testing::HasSubstr;

void expect_round_trip(const Scene& scene) {
  check_scene(scene);
  const std::string text = to_toml(scene);
  EXPECT_TRUE(same_content(parse_scene(text, "s.toml"), scene)) << text;
}

Scene two_bodies() {
  Scene scene{.solver = {.duration = 1}};
  scene.add({.name = "a", .mass = 1});
  scene.add({.name = "b's é", .mass = "1/3"});
  return scene;
}

TEST(WriteScene, LeavesDefaultsOut) {
  EXPECT_EQ(to_toml(with_bob("kind = 'dynamic'\nradius = 1e-1\nposition = [0, '2/6', 0x10]")),
            "format = 1\n\n[solver]\nduration = 1\n\n[[body]]\nname = \"bob\"\nmass = 2\n"
            "radius = 0.1\nposition = [0, \"1/3\", 16]\n");
}

TEST(WriteScene, KeepsEveryField) {
  const Vector u{1, "-0.2", "1/3"};
  const Vector v{"1e400", "1e-400", Number::from_precise(Precise::pi())};
  const Rotation<Number> q{1, 2, 3, 4};
  const Number half = "0.5";
  Scene scene = two_bodies();
  scene.solver = {"0.01", 2, 3, 5, 0, Method::explicit_forces, 2, u, half};
  scene.add({"c", BodyKind::dynamic, 7, u, v, q, u, Vector{1, 2, 3}, half, v, u, half, "0.25"});
  scene.add({.name = "d", .kind = BodyKind::kinematic, .angular_velocity = u, .radius = 2});
  scene.springs.push_back({"s", 1, 2, u, v, 1, 2, 3, 4, true, u, v, 5, 6, 7, 8});
  scene.rows.push_back({"r",
                        2,
                        3,
                        u,
                        v,
                        RowKind::linear,
                        u,
                        {.target = 2, .min_force = 0},
                        half,
                        3,
                        true,
                        RowHint::inequality});
  scene.joints.push_back({"h", 3, 0, u, v, u, -1, v.z, half, 2, {}});
  scene.deformables.push_back({"j",
                               box_mesh({1, 2, 3}, {3, 1, 2}),
                               u,
                               v,
                               u,
                               {{u, v, u}},
                               9,
                               {},
                               8,
                               "0.49",
                               half,
                               ContactMode::particles,
                               {},
                               {3, 1}});
  scene.deformables.push_back(
      {.name = "dust", .mesh = {{u, v}, {}}, .mass_per_particle = 1, .pins = {{u, u, v}, {v, v}}});
  scene.colliders = {{"floor", Shape::plane, u, q, half, u},
                     {.shape = Shape::capsule, .radius = 1, .length = 2},
                     {.shape = Shape::box, .size = {1, 2, 3}},
                     {.shape = Shape::grid,
                      .counts = {2, 3, 9},
                      .spacing = {1, 2, 3},
                      .values = std::vector<Number>(54, "1/7")}};
  scene.kicks = {{3, half, u, v}, {.body = 1}};
  scene.expectations = {{"a\"\\\n.x", 0, 0, 0}};
  expect_round_trip(scene);
}

TEST(WriteScene, KeepsWhatAShorthandWouldFillIn) {
  Scene scene = two_bodies();
  scene.bodies[1].radius = 1;
  scene.springs.push_back({.body_b = 1});
  expect_round_trip(scene);
  expect_round_trip(with_bob(
      "[[row]]\nbody_a='world'\nbody_b='bob'\ndistance=true\nrestitution=0\nbounce_threshold=1"));
}

TEST(WriteScene, KeepsEveryKindOfDrive) {
  using Limit = std::optional<Number>;
  Scene scene = two_bodies();
  for (const RowModel model : {RowModel::hard, RowModel::force_spring, RowModel::disabled}) {
    for (const Limit& target : {Limit(), Limit(0), Limit(1)}) {
      for (const int velocity : {0, 2}) {
        for (const auto& [min, max] : std::vector<std::pair<Limit, Limit>>{
                 {{}, {}}, {{}, 3}, {-3, 3}, {0, {}}, {{}, -3}, {-4, -3}, {{}, 0}, {0, 0}}) {
          const Drive drive{model, target, velocity, 0, model == RowModel::hard ? 0 : 5, min, max};
          scene.rows.push_back({.body_b = 1, .kind = RowKind::distance, .drive = drive});
          scene.joints.push_back({.body_b = 1, .axis = {0, 0, 1}, .drive = drive});
        }
      }
    }
  }
  expect_round_trip(scene);
}

TEST(WriteScene, KeepsJointsCurvesLoadsAndShifts) {
  const Vector u{1, "-0.2", "1/3"};
  Scene scene = two_bodies();
  scene.curves = {{"wave", Sine{2, 3, 4, 5}}, {.name = "ramp", .points = {{-1, 2}, {"1/3", 0}}}};
  scene.bodies[1].inertia = {1, 2, 3};
  scene.bodies[1].orientation = {1, 2, 3, 4};
  const std::size_t base = scene.add({.name = "base",
                                      .kind = BodyKind::kinematic,
                                      .position = u,
                                      .orientation = {0, 1, 1, 0},
                                      .shift = u,
                                      .curve = 0});
  scene.loads = {{"wind", 1, u, u, u, 1}, {.body = 1, .torque = u}, {.body = 2}};
  const auto add = [&](Joint joint) {
    joint.body_a = base;
    joint.body_b = 1;
    scene.joints.push_back(placed(scene, joint));
  };
  add({.anchor_a = u, .anchor_b = u, .kind = JointKind::ball});
  add({.anchor_a = u, .kind = JointKind::fixed});
  add({.anchor_b = u, .kind = JointKind::distance, .length = 2});
  add({.axis = u, .kind = JointKind::cylindrical});
  add({.axis = {1, 1, 0}, .kind = JointKind::universal, .axis_b = {0, 0, 2}});
  for (const JointKind kind : {JointKind::hinge, JointKind::slider}) {
    for (const Drive& drive :
         {Drive(), Drive{.target = 1, .min_force = -2, .max_force = 2},
          Drive{.target = {}, .target_velocity = 1}, Drive{RowModel::force_spring, 0, 1, 2, 3}}) {
      for (const CurveIndex curve : {CurveIndex(), CurveIndex(1)}) {
        add({.axis = u,
             .min = -7,
             .max = 9,
             .restitution = 1,
             .drive = drive,
             .kind = kind,
             .friction = 2,
             .curve = curve});
      }
    }
  }
  expect_round_trip(scene);
}

TEST(WriteScene, KeepsPinsAndWhatPushesOnADeformable) {
  const Vector u{1, "-0.2", "1/3"};
  const Region top{{-1, 0, -1}, {1, 1, 1}};
  Scene scene = two_bodies();
  scene.curves = {{"wave", Sine{2}}};
  scene.deformables = {{.name = "other", .mesh = {{u}}, .mass_per_particle = 1},
                       {.name = "j",
                        .mesh = box_mesh({1, 1, 1}, {1, 1, 1}),
                        .density = 1,
                        .pins = {{.min = top.min, .max = top.max, .name = "lid", .body = 2},
                                 {.min = -top.max, .max = -top.min, .shift = u, .curve = 0}},
                        .stiffness_damping = "1e-4"}};
  scene.loads = {{.body = 1, .force = u}};
  scene.soft_loads = {{"wind", 1, u, 5, top, 0}, {.deformable = 1}};
  scene.kicks = {{.body = 2}};
  scene.soft_kicks = {{1, "0.5", u, top}, {}};
  expect_round_trip(scene);
}

TEST(WriteScene, WritesABoxOnlyWhileTheMeshIsOne) {
  Scene scene = two_bodies();
  scene.deformables.push_back({.name = "j", .mesh = box_mesh({1, 2, 3}, {3, 1, 2}), .density = 1});
  EXPECT_THAT(to_toml(scene), HasSubstr("box = [1, 2, 3]\ncells = [3, 1, 2]\n"));
  scene.deformables[0].mesh.nodes[10].x = "0.2";
  EXPECT_THAT(to_toml(scene), HasSubstr("particles = "));
  expect_round_trip(scene);
}

}  // namespace
}  // namespace validation
