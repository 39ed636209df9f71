// Material damping, loads, kicks and pins of deformables, under the methods of order 1.

#include "laws/soft_body.hpp"
#include "tests/support.hpp"

namespace reference {
namespace {

/// The face of unit_cube() at x = 0.
const std::vector<std::uint32_t> kLeftFace{0, 2, 4, 6};

Model<Precise> with_a_cube(const Settings<Precise>& settings = {}) {
  Model<Precise> model = empty_model(settings);
  model.deformables.push_back(unit_cube());
  return model;
}

Vector50 soft_momentum(const Model<Precise>& model, const State<Precise>& state) {
  const SoftBody<Precise> body(model.deformables[0]);
  Vector50 sum = momentum(model, state);
  for (std::size_t i = 0; i < body.nodes.size(); ++i)
    sum += body.nodes[i].mass * state.particles[0][i].velocity;
  return sum;
}

/// Of forces up to 1e6 N.
constexpr double kForceRounding = 1e7 * kRounding;

TEST(MaterialDamping, IsBetaTimesTheStiffnessAtRestAndIgnoresRigidMotion) {
  Deformable<Precise> cube = unit_cube();
  cube.stiffness_damping = 0.25;
  const auto pattern = [](const Vector50& x) {
    return Vector50{x.y * x.z, 2 * x.x, x.z - x.x * x.y};
  };
  SoftBody<Precise> body(cube);
  for (Node<Precise>& node : body.nodes) node.velocity = pattern(node.position);
  std::vector<Vector50> drag(8);
  body.add_damping_forces(drag);
  for (std::size_t i = 0; i < 8; ++i) {
    const auto elastic = [&](const Precise& t) {
      SoftBody<Precise> moved = body;
      for (Node<Precise>& node : moved.nodes) node.position += t * node.velocity;
      std::vector<Vector50> forces;
      moved.elastic_forces(forces);
      return forces[i];
    };
    EXPECT_LE(gap(drag[i], 0.25 * derivative(elastic, 0)), 1e5 * kDerivativeError);
  }

  for (Node<Precise>& node : body.nodes) {
    node.position += 0.25 * pattern(node.position);
    node.velocity = Vector50{1, 2, 3} + cross(Vector50{3, -1, 2}, node.position);
  }
  drag.assign(8, {});
  body.add_damping_forces(drag);
  for (const Vector50& force : drag) EXPECT_LE(gap(force, Vector50{}), kForceRounding);
}

TEST(SoftLoads, GiveTheirImpulses) {
  Model<Precise> model = with_a_cube({.dt = 0.125, .substeps = 1});
  model.deformables[0].stiffness_damping = 0.25;
  model.curves.push_back({.points = {{0, 0}, {0.125, 2}}});
  model.soft_loads.push_back({.force = {0, 8, 0},
                              .shares = {{1, 0.25}, {3, 0.75}},
                              .pressure = 40,
                              .faces = {{1, 3, 7}, {1, 7, 5}},
                              .curve = 0});
  model.soft_kicks.push_back({.impulse = {0, 0, 3}, .shares = {{0, 1}}});
  EXPECT_LE(gap(soft_momentum(model, run(model, 1)), Vector50{-10, 2, 3}), kForceRounding);
  model.settings.method = Method::explicit_forces;
  EXPECT_LE(gap(soft_momentum(model, run(model, 1)), Vector50{0, 0, 3}), kForceRounding);
}

TEST(Pins, ExertWhatTheMomentumGainsBeyondGravity) {
  Model<Precise> model = with_a_cube({.substeps = 1, .gravity = {0, -10, 0}});
  model.deformables[0].stiffness_damping = 0.25;
  model.pins.push_back({.particles = kLeftFace});
  const Vector50 gain = soft_momentum(model, run(model, 4)) - soft_momentum(model, run(model, 3));
  EXPECT_LE(gap(run(model, 4).pins[0].force, 60 * gain + Vector50{0, 10000, 0}), kForceRounding);
  EXPECT_EQ(run(model, 0).pins[0].force, Vector50{});
}

TEST(Pins, CarryTheirParticlesAlongACurveOrWithAKinematicBody) {
  Model<Precise> model = empty_model<Precise>({.dt = 0.5});
  model.curves.push_back({.frequency = 0.5, .offset = 3});
  model.bodies.push_back({.kind = BodyKind::kinematic, .angular_velocity = {0, 0, 2}});
  model.deformables.push_back(loose<Precise>({{.position = {1, 0, 0}}, {.position = {0, 1, 0}}}));
  model.pins = {{.particles = {0}, .shift = {0, 0, 2}, .curve = 0}, {.particles = {1}, .body = 1}};
  EXPECT_LE(gap(run(model, 0).particles[0][0].velocity.z, 2 * pi()), kRounding);
  const State<Precise> state = run(model, 1);
  EXPECT_LE(gap(state.particles[0][0].position, Vector50{1, 0, 2}), kRounding);
  EXPECT_LE(gap(state.pins[0].force, Vector50{0, 0, -2 * square(pi())}), kRounding);
  const Vector50 carried = rotate(state.bodies[1].orientation, Vector50{0, 1, 0});
  EXPECT_LE(gap(state.particles[0][1].position, carried), kRounding);
  EXPECT_LE(gap(state.pins[1].force, -4 * carried), kRounding);
}

TEST(Pins, OnADynamicBodyShareItsMomentum) {
  Model<Precise> model = with_a_cube({.substeps = 1});
  model.bodies.push_back(
      {.mass = 500, .position = {-1, 0, 0}, .inertia = Vector50{90, 80, 70}, .force = {0, 600, 0}});
  model.pins.push_back({.particles = kLeftFace, .body = 1});
  const State<Precise> state = run(model, 1);
  EXPECT_LE(gap(soft_momentum(model, state), Vector50{0, 10, 0}), kForceRounding);
  EXPECT_LE(gap(state.pins[0].force, Vector50{0, 600, 0} - 500 * 60 * state.bodies[1].velocity),
            kForceRounding);
  EXPECT_GT(state.pins[0].force.y, 0);
}

}  // namespace
}  // namespace reference
