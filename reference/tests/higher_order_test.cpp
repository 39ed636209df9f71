// Methods sdirk2 and rk4.

#include <array>
#include <cmath>
#include <complex>

#include "exact/solution.hpp"
#include "tests/support.hpp"

namespace reference {
namespace {

constexpr std::array kHigherOrderMethods{Method::sdirk2, Method::rk4};

template <class Real>
class HigherOrder : public testing::Test {};
TYPED_TEST_SUITE(HigherOrder, RealTypes);

/// What a substep multiplies the mode e^(μt) by, for z = μ h.
std::complex<double> factor(Method method, std::complex<double> z) {
  if (method == Method::rk4) return 1.0 + z + z * z / 2.0 + z * z * z / 6.0 + z * z * z * z / 24.0;
  const double gamma = 1 - std::sqrt(0.5);
  return (1.0 + (1 - 2 * gamma) * z) / std::pow(1.0 - gamma * z, 2);
}

// With c = 12 the modes are −6 ± 8i, so from rest x = 0.1 Re((1 − 0.75 i) Rⁿ).
TYPED_TEST(HigherOrder, OneSpringFollowsTheStabilityFunction) {
  using Real = TypeParam;
  const std::complex<double> mode(-6, 8);
  for (const Method method : kHigherOrderMethods) {
    for (const int length : {0, 1}) {
      Model<Real> model = standard_spring<Real>(12, {.substeps = 1, .method = method});
      model.springs[0].anchor_a.x = Real(-length);
      model.springs[0].rest_length = Real(length);
      const State<Real> state = run(model, 5);
      const auto x = std::complex(0.1, -0.075) * std::pow(factor(method, mode / 60.0), 5);
      const double bound = 5 * 20 * std::max(epsilon<Real>(), epsilon<double>());
      EXPECT_LE(gap(state.bodies[1].position.x, x.real()), bound);
      EXPECT_LE(gap(state.bodies[1].velocity.x, (mode * x).real()), 10 * bound);
      EXPECT_LE(gap(state.springs[0].force, (100.0 * x + 12.0 * mode * x).real()), 220 * bound);
    }
  }
}

template <class Real>
Model<Real> with_everything(const Settings<Real>& settings) {
  Model<Real> model = clamped_pair(settings);
  model.settings.gravity = {0, -2, 1};
  model.bodies[0].torque = {1, 0, -0.5};
  model.bodies.push_back(
      {.kind = BodyKind::kinematic, .velocity = {1, 0, 0}, .angular_velocity = {0, 1, 2}});
  Spring<Real>& clamped = model.springs[0];
  clamped.damping = 2;
  clamped.isotropic_damper = true;
  clamped.clamp_force = Real(4);
  clamped.clamp_damping = 0.5;
  clamped.clamp_angular_damping = 0.75;
  model.springs.push_back({.body_a = 2,
                           .anchor_a = {0.25, 0, 0},
                           .anchor_b = {0, 0, 0.5},
                           .stiffness = 10,
                           .damping = 1});
  return model;
}

TEST(HigherOrder, RoundingStaysSmall) {
  // 20 substeps, each of which rounds a position near 3 up to 60 times.
  constexpr double kRoundings = 20 * 60 * 3;
  for (const Method method : kHigherOrderMethods) {
    const auto height = [&](auto real) {
      const auto model = with_everything<decltype(real)>({.substeps = 2, .method = method});
      return run(model, 10).bodies[1].position.y;
    };
    const Precise expected = height(Precise());
    EXPECT_LE(gap(height(float()), expected), kRoundings * epsilon<float>());
    EXPECT_LE(gap(height(double()), expected), kRoundings * epsilon<double>());
  }
}

// No rate here is above 6/s, so the next term of the error is within ω h = 5% of the first.
TEST(HigherOrder, EveryPartHasTheMethodsOrder) {
  ExactSolution exact(with_everything<Precise>({}));
  for (int frame = 0; frame < 15; ++frame) exact.step();
  for (const auto& [method, order] : {std::pair(Method::sdirk2, 2), std::pair(Method::rk4, 4)}) {
    const auto error = [&, method = method](int substeps) {
      return pose_gap(run(with_everything<Precise>({.substeps = substeps, .method = method}), 15),
                      exact.state());
    };
    EXPECT_NEAR(std::log2(error(2) / error(4)), order, std::log2(1.05));
  }
}

TEST(HigherOrder, InternalForcesKeepMomentum) {
  for (const Method method : kHigherOrderMethods) {
    Model<Precise> model = with_everything<Precise>({.method = method});
    model.settings.gravity = {};
    model.springs.pop_back();
    EXPECT_LE(gap(momentum(model, run(model, 3)), momentum(model, run(model, 0))), kRounding);
  }
}

TEST(HigherOrder, Sdirk2KeepsTheEnergyOfAnySpin) {
  Model<Precise> model{.settings = {.substeps = 1, .method = Method::sdirk2}};
  model.bodies.push_back(
      {.mass = 1, .angular_velocity = {100, 300, -200}, .inertia = Vector50{1, 2, 2.5}});
  const State<Precise> last = run(model, 5);
  EXPECT_LE(gap(kinetic_energy(model, last) / kinetic_energy(model, run(model, 0)), 1), kRounding);
  EXPECT_GT(gap(last.bodies[0].angular_velocity, model.bodies[0].angular_velocity), 1);
}

TEST(HigherOrder, ASpringWithNoDirectionDoesNothing) {
  for (const Method method : kHigherOrderMethods) {
    Model<Precise> model = empty_model({.method = method});
    model.bodies.push_back({.mass = 1});
    model.springs.push_back({.body_b = 1,
                             .rest_length = 1,
                             .stiffness = 10,
                             .damping = 1,
                             .clamp_a = Vector50{1, 0, 0},
                             .clamp_torque = 1,
                             .clamp_force = Precise(2),
                             .clamp_damping = 1});
    const State<Precise> state = run(model, 1);
    EXPECT_EQ(state.bodies[1].position, Vector50{});
    EXPECT_EQ(state.springs[0].force, 0);
  }
}

TEST(HigherOrder, RefusesWhatItCannotSolve) {
  for (const Method method : kHigherOrderMethods) {
    std::array<Model<double>, 3> models;
    models.fill(clamped_pair<double>({.method = method}));
    models[0].row_joints.push_back({.body_b = 1, .rows = {Row<double>{.axis = {1, 0, 0}}}});
    models[1].joints.push_back({.body_b = 1, .axis = {0, 1, 0}});
    models[2].deformables.push_back(unit_cube<double>());
    for (const Model<double>& model : models) EXPECT_THROW(run(model, 0), std::invalid_argument);
  }
}

}  // namespace
}  // namespace reference
