// What a model must be like, and what a simulation promises its caller.

#include <gmock/gmock.h>

#include <functional>
#include <future>
#include <stdexcept>

#include "tests/support.hpp"

namespace reference {
namespace {

Model<double> one_of_each() {
  Model<double> model = clamped_pair<double>();
  model.row_joints.push_back({.body_b = 1, .rows = {Row<double>{.axis = {1, 0, 0}}}});
  model.joints.push_back({.body_b = 1, .axis = {0, 1, 0}});
  model.deformables.push_back(unit_cube<double>());
  model.colliders.push_back({.normal = {0, 1, 0}});
  model.kicks.emplace_back();
  return model;
}

std::string complaint(const std::function<void(Model<double>&)>& spoil) {
  Model<double> model = one_of_each();
  spoil(model);
  try {
    run(model, 0);
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "none";
}

TEST(Model, IsRefusedWithThePlaceAndTheCause) {
  using M = Model<double>;
  using testing::StartsWith;
  EXPECT_EQ(complaint([](M&) {}), "none");
  EXPECT_THAT(complaint([](M& m) { m.settings.substeps = 0; }), StartsWith("settings: substeps"));
  EXPECT_THAT(complaint([](M& m) { m.bodies[1].mass = 0; }), StartsWith("body 1: the mass"));
  EXPECT_THAT(complaint([](M& m) { m.bodies[1].friction = -1; }), StartsWith("body 1: friction"));
  EXPECT_THAT(complaint([](M& m) { m.colliders[0].restitution = 2; }),
              StartsWith("collider 0: restitution"));
  EXPECT_THAT(complaint([](M& m) {
                m.contact = {.ignored = {{Part{}, Part{.index = 2}}}};
              }),
              StartsWith("contact: it ignores"));
  EXPECT_THAT(complaint([](M& m) { m.springs[0].body_b = 2; }), StartsWith("spring 0: it names"));
  EXPECT_THAT(complaint([](M& m) { m.springs[0].rest_length = 0; }),
              StartsWith("spring 0: a clamp"));
  EXPECT_THAT(complaint([](M& m) { m.row_joints[0].rows[0].axis = {}; }),
              StartsWith("row joint 0: a row's axis"));
  EXPECT_THAT(complaint([](M& m) { m.joints[0].body_b = 0; }), StartsWith("joint 0: it must join"));
  EXPECT_THAT(complaint([](M& m) { m.deformables[0].poisson_ratio = 0.5; }),
              StartsWith("deformable 0: Poisson"));
  EXPECT_THAT(complaint([](M& m) { m.deformables[0].tetrahedra[0][3] = 8; }),
              StartsWith("deformable 0: a tetrahedron names"));
  EXPECT_THAT(complaint([](M& m) { m.deformables[0].tetrahedra[0][3] = 3; }),
              StartsWith("deformable 0: a tetrahedron is flat"));
  EXPECT_THAT(complaint([](M& m) { m.deformables[0].particles.emplace_back(); }),
              StartsWith("deformable 0: a density"));
  EXPECT_THAT(complaint([](M& m) { m.colliders[0].shape = Shape::grid; }),
              StartsWith("collider 0: a grid"));
  EXPECT_THAT(complaint([](M& m) { m.kicks[0].body = 2; }), StartsWith("kick 0: it names"));
  EXPECT_THAT(complaint([](M& m) { m.joints[0].kind = JointKind::universal; }),
              StartsWith("joint 0: axis_b"));
  EXPECT_THAT(
      complaint([](M& m) { m.joints[0] = {.body_b = 1, .min = 0, .kind = JointKind::ball}; }),
      StartsWith("joint 0: only a hinge"));
  EXPECT_THAT(complaint([](M& m) { m.loads = {{.curve = 0}}; }),
              StartsWith("load 0: it names a curve"));
  EXPECT_THAT(complaint([](M& m) {
                m.curves = {{.points = {{1, 0}, {0, 0}}}};
              }),
              StartsWith("curve 0: its times"));
  EXPECT_THAT(complaint([](M& m) {
                m.curves = {{.points = {{1, 0}, {1, 2}}}};
                m.bodies[0] = {.kind = BodyKind::kinematic, .curve = 0};
              }),
              StartsWith("body 0: a curve with a step"));
}

TEST(Simulation, StartsWithNoForcesAndUnitOrientations) {
  const State<double> state = run(one_of_each(), 0);
  EXPECT_EQ(state.time, 0);
  EXPECT_EQ(state.springs.at(0).force, 0);
  EXPECT_EQ(state.row_forces.at(0).at(0), 0);
  EXPECT_EQ(state.joints.at(0).angle, 0);
  EXPECT_EQ(state.joints.at(0).force, 0);
  EXPECT_EQ(state.collider_forces.at(0), 0);
  EXPECT_DOUBLE_EQ(state.bodies.at(0).orientation.w, 8 / sqrt(70.0));
  EXPECT_TRUE(state.events.empty());
}

TEST(Simulation, GivesTheSameBitsOnSeparateThreads) {
  Model<Precise> model = clamped_pair();
  model.row_joints.push_back(
      {.body_b = 1, .rows = {Row<Precise>{.kind = RowKind::angular, .axis = {1, 0, 0}}}});
  const auto simulate = [&] { return run(model, 5); };
  auto first = std::async(std::launch::async, simulate);
  auto second = std::async(std::launch::async, simulate);
  EXPECT_EQ(pose_gap(first.get(), second.get()), 0);
}

}  // namespace
}  // namespace reference
