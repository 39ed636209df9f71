// Tetrahedra and contacts.

#include <array>
#include <cstdlib>
#include <utility>

#include "laws/force_law.hpp"
#include "methods/sphere_contact.hpp"
#include "tests/support.hpp"

namespace reference {
namespace {

template <class Real>
class Deformables : public testing::Test {};
TYPED_TEST_SUITE(Deformables, RealTypes);

TYPED_TEST(Deformables, FallWithoutStrainHoweverStiff) {
  Model<TypeParam> model{.settings = {.gravity = {0, -10, 0}},
                         .deformables = {unit_cube<TypeParam>()}};
  model.deformables[0].youngs_modulus = 1e11;
  // y = −g h² n (n + 1)/2. A position's rounding comes back as a velocity, and so sums twice.
  EXPECT_LE(
      gap(run(model, 2).particles[0][7].position.y, 1 - Precise(10 * 16 * 17) / (2 * 480 * 480)),
      16 * 16 * epsilon<TypeParam>());
}

TYPED_TEST(Deformables, SlideOnASlopeAsCoulombSays) {
  using Real = TypeParam;
  const auto slide = [](double friction) {
    Model<Real> model{.settings = {.dt = 0.125, .gravity = {3, -4, 0}},
                      .deformables = {loose<Real>({{}})}};
    model.colliders.push_back({.friction = Real(friction), .normal = {0, 2, 0}});
    return run(model, 8);
  };
  const double bound = 64 * 4 * epsilon<Real>();
  const State<Real> stuck = slide(0.8125);
  EXPECT_LE(gap(stuck.particles[0][0].position.x, 0), bound);
  EXPECT_LE(gap(stuck.collider_forces[0], 5), bound);
  EXPECT_EQ(stuck.events, std::vector(8, 1));
  const State<Real> sliding = slide(0.5);
  EXPECT_LE(gap(sliding.particles[0][0].velocity.x, 1), bound);
  EXPECT_LE(gap(sliding.collider_forces[0], sqrt(Precise(20))), bound);
}

Model<Precise> strained_cube() {
  Model<Precise> model{.deformables = {unit_cube()}};
  int n = 0;
  for (Particle<Precise>& particle : model.deformables[0].particles) {
    for (std::size_t i = 0; i < 3; ++i) particle.position[i] += sin(Precise(++n)) / 8;
  }
  return model;
}

TEST(Tetrahedra, ExertMinusTheGradientOfTheirEnergy) {
  const Model<Precise> model = strained_cube();
  const Loads<Precise> loads = internal_loads(model);
  for (std::size_t i = 0; i < 24; ++i) {
    const auto energy = [&](const Precise& s) {
      Model<Precise> moved = model;
      moved.deformables[0].particles[i / 3].position[i % 3] += s;
      return potential_energy(moved);
    };
    EXPECT_LE(gap(loads.particles[0][i / 3][i % 3], -derivative(energy, 0)),
              1e5 * kDerivativeError);
  }
}

TEST(Tetrahedra, ObeyHookesLawAtSmallStrain) {
  Model<Precise> model{.deformables = {unit_cube()}};
  const Precise strain = Precise::parse("1e-20");
  const Precise narrowing = 1 - Precise::parse("0.3") * strain;
  for (Particle<Precise>& particle : model.deformables[0].particles) {
    particle.position = scale({1 + strain, narrowing, narrowing}, particle.position);
  }
  const Loads<Precise> loads = internal_loads(model);
  Vector50 on_x_face;
  Vector50 on_y_face;
  for (const int i : {1, 3, 5, 7}) on_x_face += loads.particles[0][i];
  for (const int i : {2, 3, 6, 7}) on_y_face += loads.particles[0][i];
  // What is left is E × strain².
  EXPECT_LE(gap(on_x_face, {-100000 * strain, 0, 0}), 1e-35);
  EXPECT_LE(gap(on_y_face, {}), 1e-35);
}

TEST(Tetrahedra, TakeTheStepOfTheirFormula) {
  // V = 1/6, μ = λ' = 6, g = (0, 0, 1) and h = w = 1. So f = 2 (z − 1), s = 1/3 and q = f/4.
  Deformable<Precise> body = loose<Precise>({{.pinned = true},
                                             {{1, 0, 0}, {1, 0, 0}, {}, true},
                                             {{0, 1, 0}, {0, 1, 0}, {}, true},
                                             {{0, 0, 1}, {0, 0, 1.5}}});
  body.tetrahedra = {{0, 1, 2, 3}};
  body.youngs_modulus = 12;
  body.poisson_ratio = 0;
  const ParticleState<Precise> tip =
      run(Model<Precise>{.settings = {.dt = 1, .substeps = 1}, .deformables = {body}}, 1)
          .particles[0][3];
  EXPECT_LE(gap(tip.velocity, {0, 0, -0.25}), kRounding);
  EXPECT_LE(gap(tip.position, {0, 0, 1.25}), kRounding);
}

TEST(Tetrahedra, KeepMomentumAndIgnoreTheirWinding) {
  Model<Precise> model = strained_cube();
  const State<Precise> state = run(model, 3);
  for (Tetrahedron& corners : model.deformables[0].tetrahedra) std::swap(corners[0], corners[1]);
  const State<Precise> mirrored = run(model, 3);
  Vector50 sum;
  for (const int i : {0, 3, 5, 6}) sum += state.particles[0][i].velocity;
  // These corners have a quarter of three small tetrahedra and of the central one, which is double.
  for (const int i : {1, 2, 4, 7}) sum += Precise(5) * state.particles[0][i].velocity;
  EXPECT_LE(gap(sum, {}), 100 * kRounding);
  EXPECT_GT(gap(state.particles[0][7].velocity, {}), 0.1);
  EXPECT_LE(gap(state.particles[0][7].position, mirrored.particles[0][7].position), kRounding);
}

TEST(Particles, AreDampedUnlessPinned) {
  Model<Precise> model{.settings = {.dt = 1, .damping_factor = 0.5},
                       .deformables = {loose<Precise>(
                           {{.velocity = {4, 0, 0}}, {.velocity = {4, 0, 0}, .pinned = true}})}};
  model.deformables[0].damping_factor = 0.5;
  const State<Precise> state = run(model, 2);
  EXPECT_EQ(state.particles[0][0].position.x, 5);
  EXPECT_EQ(state.particles[0][1].position.x, 8);
}

TEST(SphereContact, SharesDepthAndApproachByInverseMass) {
  // After the prediction the first particle is 1 deep, and approaches at 4 m/s.
  const Model<Precise> model{
      .settings = {.dt = 0.5, .substeps = 1},
      .bodies = {{.mass = 3, .radius = 2}},
      .deformables = {loose<Precise>({{.position = {3, 0, 0}, .velocity = {-4, 0, 0}},
                                      {.position = {0, 1, 0}, .pinned = true}})}};
  const State<Precise> state = run(model, 1);
  EXPECT_LE(gap(state.particles[0][0].position, {1.75, 0, 0}), kRounding);
  EXPECT_LE(gap(state.bodies[0].position, {-0.25, 0, 0}), kRounding);
  EXPECT_LE(gap(state.particles[0][0].velocity, {-1, 0, 0}), kRounding);
  EXPECT_LE(gap(state.bodies[0].velocity, {-1, 0, 0}), kRounding);
  EXPECT_EQ(state.events, std::vector{1});
}

/// A sphere that ends its prediction 1/2 deep in a triangle, over weights (1/2, 1/4, 1/4).
Model<Precise> sphere_on_triangle() {
  Model<Precise> model{
      .settings = {.dt = 1, .substeps = 1},
      .bodies = {{.mass = 8, .position = {2, 2, 1.5}, .velocity = {0, 0, -1}, .radius = 1}},
      .deformables = {loose<Precise>({{}, {.position = {8, 0, 0}}, {.position = {0, 8, 0}}})}};
  model.deformables[0].surface_triangles = {{0, 1, 2}};
  return model;
}

TEST(SphereContact, SpreadsOverATrianglesCorners) {
  // w_p = 3/8 and w_b = 1/8, so the impulse is 2.
  const State<Precise> state = run(sphere_on_triangle(), 1);
  EXPECT_LE(gap(state.bodies[0].velocity, {0, 0, -0.75}), kRounding);
  EXPECT_LE(gap(state.bodies[0].position, {2, 2, 0.625}), kRounding);
  EXPECT_LE(gap(state.particles[0][0].velocity, {0, 0, -1}), kRounding);
  EXPECT_LE(gap(state.particles[0][1].position, {8, 0, -0.25}), kRounding);
}

TEST(SphereContact, SkipsTrianglesThatItMayNotMeet) {
  Model<Precise> model = sphere_on_triangle();
  model.deformables[0].contact = ContactMode::particles;
  EXPECT_EQ(run(model, 1).events, std::vector{0});
  model = sphere_on_triangle();
  model.deformables[0].particles[0].pinned = true;
  EXPECT_EQ(run(model, 1).events, std::vector{1});
  model.bodies[0].kind = BodyKind::kinematic;
  EXPECT_EQ(run(model, 1).events, std::vector{0});
}

// A point of a convex set is the nearest if no corner lies on the origin's side of it.
TEST(SphereContact, FindsATrianglesNearestPointFromEveryRegion) {
  using Corners = std::array<Vector<double>, 3>;
  const std::array<Corners, 3> triangles{{{{{0, 0, 0}, {2, 0, 0}, {0, 2, 0}}},
                                          {{{-2, 0, 0}, {2, 0, 1}, {1, 0.5, 0}}},
                                          {{{0, 0, 0}, {1, 1, 0}, {2, 2, 0}}}}};
  for (const Corners& triangle : triangles) {
    for (int i = 0; i < 17 * 17; ++i) {
      const std::div_t place = std::div(i, 17);
      const Vector<double> from{0.5 * place.quot - 4, 0.5 * place.rem - 4, 1};
      const Corners c{triangle[0] - from, triangle[1] - from, triangle[2] - from};
      const std::array<double, 3> b = nearest_weights(c[0], c[1], c[2]);
      const Vector<double> nearest = b[0] * c[0] + b[1] * c[1] + b[2] * c[2];
      EXPECT_NEAR(b[0] + b[1] + b[2], 1, 4 * epsilon<double>());
      for (std::size_t j = 0; j < 3; ++j) {
        EXPECT_GE(b[j], 0);
        EXPECT_GE(dot(nearest, c[j] - nearest), -200 * epsilon<double>());
      }
    }
  }
}

/// Where a particle at rest ends up, in the frame of a collider that is moved and turned.
Vector50 expelled(Collider<Precise> collider, const Vector50& point) {
  collider.position = {1, 2, 3};
  collider.orientation = {0, {0, 0, 2}};
  const Vector50 flip{-1, -1, 1};
  const Model<Precise> model{
      .settings = {.substeps = 1},
      .deformables = {loose<Precise>({{.position = collider.position + scale(flip, point)}})},
      .colliders = {collider}};
  return scale(flip, run(model, 1).particles[0][0].position - collider.position);
}

TEST(Colliders, ExpelAlongTheirNormals) {
  const Collider<Precise> sphere{.shape = Shape::sphere, .radius = 10};
  EXPECT_LE(gap(expelled(sphere, {3, 4, 0}), {6, 8, 0}), kRounding);
  EXPECT_EQ(expelled(sphere, {}), Vector50{});

  const Collider<Precise> box{.shape = Shape::box, .size = {4, 2, 2}};
  EXPECT_EQ(expelled(box, {-1.75, 0.5, 0}), (Vector50{-2, 0.5, 0}));
  EXPECT_EQ(expelled(box, {}), (Vector50{0, 1, 0}));
  EXPECT_EQ(expelled(box, {0, 0, 1.5}), (Vector50{0, 0, 1.5}));

  const Collider<Precise> capsule{.shape = Shape::capsule, .radius = 10, .length = 4};
  EXPECT_LE(gap(expelled(capsule, {3, 1, 4}), {6, 1, 8}), kRounding);
  EXPECT_LE(gap(expelled(capsule, {3, -6, 0}), {6, -10, 0}), kRounding);
  EXPECT_EQ(expelled(capsule, {0, 1, 0}), (Vector50{0, 1, 0}));

  const Collider<Precise> custom{.shape = Shape::function, .function = [](const Vector50& p) {
                                   return Distance<Precise>{p.x - 2, {7, 0, 0}};
                                 }};
  EXPECT_EQ(expelled(custom, {1, 1, 1}), (Vector50{2, 1, 1}));
}

TEST(Colliders, InterpolateAGridTrilinearly) {
  // x y z − 20 is trilinear, and so is reproduced exactly.
  Collider<Precise> grid{.shape = Shape::grid, .counts = {3, 2, 4}, .spacing = {1, 4, 0.5}};
  for (int k = 0; k < 4; ++k) {
    for (int j = 0; j < 2; ++j) {
      for (int i = 0; i < 3; ++i) grid.values.emplace_back(i * (4 * j) * (0.5 * k) - 20);
    }
  }
  for (const Vector50& p : {Vector50{1.25, 3, 0.75}, Vector50{2, 4, 1.5}}) {
    const Vector50 normal = normalised(Vector50{p.y * p.z, p.x * p.z, p.x * p.y});
    EXPECT_LE(gap(expelled(grid, p), p + (20 - p.x * p.y * p.z) * normal), kRounding);
  }
  for (const Vector50& p : {Vector50{2.25, 1, 1}, Vector50{1, -0.25, 1}, Vector50{}}) {
    EXPECT_EQ(expelled(grid, p), p) << "outside the grid, or where its gradient is zero";
  }
}

}  // namespace
}  // namespace reference
