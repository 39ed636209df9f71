// Curves, and the loads and shifts that they scale.

#include <array>
#include <cmath>
#include <utility>

#include "laws/curve.hpp"
#include "tests/support.hpp"

namespace reference {
namespace {

template <class Real>
class Curves : public testing::Test {};
TYPED_TEST_SUITE(Curves, RealTypes);

TYPED_TEST(Curves, HaveTwoSidesAtAStepThatASubstepOnlyNearlyMeets) {
  using Real = TypeParam;
  const Real step = Real(7) / 10;
  const Curve<Real> curve{.points = {{-step, 3}, {step, 1}, {step, 5}, {2 * step, 6}}};
  for (const Real& time : {Real(336) * (Real(1) / 60 / 8), Real(step + Real(0x1p-41))}) {
    EXPECT_EQ(curve_at(curve, time).value, 1);
    EXPECT_EQ(curve_at(curve, time).slope, -1 / step);
    EXPECT_EQ(curve_at(curve, time, Side::after).value, 5);
    EXPECT_EQ(curve_at(curve, time, Side::after).slope, 1 / step);
  }
  EXPECT_EQ(curve_at(curve, Real(-9)).value, 3);
  EXPECT_EQ(curve_at(curve, Real(9)).value, 6);
  EXPECT_EQ(curve_at(curve, Real(9)).slope, 0);
  EXPECT_LE(gap(curve_at(curve, Real(0)).value, 2), 4 * epsilon<Real>());
}

TEST(Curve, ASineHasItsDerivatives) {
  const Curve<Precise> curve{.frequency = 0.25, .amplitude = 3, .phase = 0.5, .offset = 2};
  const CurveValue<Precise> c = curve_at(curve, Precise(1));
  EXPECT_LE(gap(c.value, 2 + 3 * cos(Precise(0.5))), kRounding);
  EXPECT_LE(gap(c.slope, derivative([&](const Precise& t) { return curve_at(curve, t).value; }, 1)),
            kDerivativeError);
  EXPECT_LE(
      gap(c.curvature, derivative([&](const Precise& t) { return curve_at(curve, t).slope; }, 1)),
      kDerivativeError);
}

constexpr std::array<std::pair<Method, int>, 5> kOrders{{{Method::xpbd, 1},
                                                         {Method::symmetric, 1},
                                                         {Method::explicit_forces, 1},
                                                         {Method::sdirk2, 2},
                                                         {Method::rk4, 4}}};

TEST(LoadsAndShifts, KeepEachMethodsOrder) {
  for (const auto& [method, order] : kOrders) {
    const auto end = [under = method](int substeps) {
      Model<Precise> model = clamped_pair({.dt = 0.25, .substeps = substeps, .method = under});
      model.curves = {{.frequency = 1, .phase = 1},
                      {.points = {{0, 0}, {0.125, 1}, {0.125, -1}, {0.25, 0}}},
                      {.points = {{0, 0}, {0.125, 1}, {1, 0}}}};
      model.bodies.push_back({.kind = BodyKind::kinematic, .shift = {0.25, 0, 0}, .curve = 0});
      model.bodies.push_back({.kind = BodyKind::kinematic, .shift = {0, 0.25, 0}, .curve = 2});
      model.springs.push_back({.body_a = 2, .body_b = 0, .stiffness = 9, .damping = 2});
      model.springs.push_back({.body_a = 3, .body_b = 0, .stiffness = 9, .damping = 2});
      model.loads = {{.body = 0, .force = {3, 9, 0}, .anchor = {0, 0, 1}, .curve = 0},
                     {.body = 1, .force = {0, 4, 0}, .torque = {5, 0, 0}, .curve = 1}};
      return run(model, 1);
    };
    const State<Precise> middle = end(128);
    EXPECT_NEAR(std::log2(pose_gap(end(64), middle) / pose_gap(middle, end(256))), order, 0.1)
        << static_cast<int>(method);
  }
}

TEST(LoadsAndShifts, AreTakenAtTheTimesThatTheMethodNames) {
  // ∫ t dt over one substep of 1 s, by each method's rule.
  for (const auto& [method, order] : kOrders) {
    Model<Precise> model = empty_model<Precise>({.dt = 1, .substeps = 1, .method = method});
    model.curves.push_back({.points = {{0, 0}, {1, 1}}});
    model.bodies.push_back({.mass = 1});
    model.bodies.push_back(
        {.kind = BodyKind::kinematic, .position = {1, 0, 0}, .shift = {2, 0, 0}, .curve = 0});
    model.loads.push_back({.body = 1, .force = {1, 0, 0}, .curve = 0});
    EXPECT_EQ(run(model, 0).bodies[2].velocity.x, 2);
    const State<Precise> state = run(model, 1);
    const double impulse = order > 1 ? 0.5 : method == Method::explicit_forces ? 0 : 1;
    EXPECT_LE(gap(state.bodies[1].velocity.x, impulse), kRounding);
    EXPECT_EQ(state.bodies[2].position.x, 3);
    EXPECT_EQ(state.bodies[2].velocity.x, 2);
    EXPECT_EQ(run(model, 2).bodies[2].velocity.x, 0);
  }
}

}  // namespace
}  // namespace reference
