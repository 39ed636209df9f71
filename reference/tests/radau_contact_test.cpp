// radau with contact, against what its equations give in closed form.

#include <gtest/gtest.h>

#include "contact/finder.hpp"
#include "tests/collisions.hpp"

namespace reference::collisions {
namespace {

constexpr Part kFirstBody{PartKind::body, 1};

/// What a converged solve leaves of a speed near 1 m/s, after some tens of substeps.
template <class Real>
double solved() {
  return 4096 * epsilon<Real>();
}

template <class Real>
double apart(const Vector<Real>& a, const Vector<Real>& b) {
  return static_cast<double>(norm(a - b));
}

template <class Real>
class RadauWithContact : public ::testing::Test {};
TYPED_TEST_SUITE(RadauWithContact, RealTypes);

TYPED_TEST(RadauWithContact, ASkidLosesMuGEachSecondOnAnyHeading) {
  using Real = TypeParam;
  Model<Real> model = on_a_floor<Real>(0.5);
  model.bodies.push_back(box<Real>(2, {1, 0.5, 0.75}, {0, 0.25, 0}));
  model.bodies[1].velocity = {1.5, 0, 2};
  const State<Real> sliding = run(model, 12);
  EXPECT_LT(apart<Real>(sliding.bodies[1].velocity, Real(3) / 5 * model.bodies[1].velocity),
            solved<Real>());
  EXPECT_LT(apart<Real>(force_on(sliding, kFirstBody), {-6, 20, -8}), 120 * solved<Real>());
  // Backward Euler stops v h/2 short of v²/2μg.
  const State<Real> stopped = run(model, 36);
  EXPECT_LT(apart<Real>(stopped.bodies[1].position,
                        Vector<Real>{0, 0.25, 0} + Real(29) / 120 * model.bodies[1].velocity),
            solved<Real>());
}

TYPED_TEST(RadauWithContact, AHingeAndTheFloorShareABarsWeight) {
  using Real = TypeParam;
  Model<Real> model = on_a_floor<Real>(0);
  model.bodies.push_back(ball<Real>(1, 0.25, {1, 0.25, 0}));
  model.joints.push_back(
      {.body_b = 1, .anchor_a = {0, 0.25, 0}, .anchor_b = {-1, 0, 0}, .axis = {0, 0, 1}});
  model.loads.push_back({.body = 1, .force = {0, -8, 0}, .anchor = {-0.75, 0, 0}});
  const State<Real> state = run(model, 3);
  EXPECT_LT(apart<Real>(force_on(state, kFirstBody), {0, 12, 0}), 60 * solved<Real>());
  EXPECT_LT(apart<Real>(state.joints[0].reaction_force, {0, 6, 0}), 60 * solved<Real>());
}

TEST(RadauWithContacts, AMillionToOneStackStandsWithTheRightForces) {
  Model<Precise> model = on_a_floor(0.5);
  model.bodies.push_back(box(Precise(1) / 1000, {1, 1, 1}, {0, 0.5, 0}));
  model.bodies.push_back(box(Precise(1000), {1, 1, 1}, {0.125, 1.5, 0.25}));
  model.bodies[2].friction = 0.5;
  const State<Precise> state = run(model, 4);
  EXPECT_LT(gap(state.bodies[2].position, model.bodies[2].position), 1e6 * solved<Precise>());
  // The load alone would give the light box 7e5 m/s, and 32 roundings of that are accepted. The
  // heavy box turns such a speed into a force by m/h.
  EXPECT_LT(gap(state.collider_forces[0], Precise(1000001) / 100),
            6e4 * 32 * 7e5 * epsilon<Precise>());
}

// With ν = 0 it shortens by ρ g L²/2E. Its nodes' masses are not quite a column's.
TEST(RadauWithContacts, ASteelBlockShortensUnderItsWeight) {
  Model<double> model = on_a_floor<double>(0.5);
  model.deformables.push_back(soft_cube<double>(0.125, 2, {}, 2e11, 8000));
  const State<double> state = run(model, 6);
  double sink = 0;
  for (std::size_t i = 0; i < 27; ++i) {
    const double across = (i / 9 == 1 ? 2 : 1) * (i % 3 == 1 ? 2 : 1) / 16.0;
    if (i / 3 % 3 == 2) sink += across * (0.125 - state.particles[0][i].position.y);
  }
  EXPECT_NEAR(sink / (8000 * 10 * 0.125 * 0.125 / 4e11), 1, 0.01);
  EXPECT_NEAR(state.collider_forces[0] / (80000 * 0.125 * 0.125 * 0.125), 1, 1e-6);
}

// The ball's effective mass about the hinge is 1 + 0.025, against the other's 1.
TEST(RadauWithContacts, AnImpactKeepsAHingeClosed) {
  Model<Precise> model = on_a_floor(0);
  model.colliders.clear();
  model.settings.gravity = {};
  model.bodies.push_back(ball(Precise(1), Precise(0.25), {0, -1, 0}));
  model.bodies.push_back(ball(Precise(1), Precise(0.25), {-0.5, -1, 0}));
  model.bodies[2].velocity = {1, 0, 0};
  model.bodies[2].restitution = 1;
  model.joints.push_back({.body_b = 1, .anchor_b = {0, 1, 0}, .axis = {0, 0, 1}});
  EXPECT_LT(gap(run(model, 1).bodies[2].velocity, {Precise(-1) / 81, 0, 0}), solved<Precise>());
}

// Were the joint's friction to hold in its island, nothing could move the slider.
TEST(RadauWithContacts, AKinematicBallPushesASliderAgainstItsFriction) {
  Model<Precise> model = on_a_floor(0);
  model.colliders.clear();
  model.bodies.push_back(ball(Precise(1), Precise(0.5), {0, 0, 0}));
  model.bodies.push_back({.kind = BodyKind::kinematic,
                          .position = {-1, 0, 0},
                          .radius = 0.5,
                          .shift = {1, 0, 0},
                          .curve = 0});
  model.curves.push_back({.points = {{Precise(0), Precise(0)}, {Precise(1), Precise(1)}}});
  model.joints.push_back(
      {.body_b = 1, .axis = {1, 0, 0}, .kind = JointKind::slider, .friction = 7});
  const State<Precise> state = run(model, 3);
  EXPECT_LT(gap(state.bodies[1].position.x, Precise(1) / 20), solved<Precise>());
  EXPECT_LT(gap(force_on(state, kFirstBody), {7, 0, 0}), 60 * solved<Precise>());
}

TEST(RadauWithContacts, ABodyThatAJointHoldsInsideTheFloorIsLeftThere) {
  Model<double> model = on_a_floor<double>(0.5);
  model.bodies.push_back(ball<double>(1, 0.5, {0, 0.25, 0}));
  model.joints.push_back({.body_b = 1, .anchor_a = {0, 0.25, 0}, .kind = JointKind::fixed});
  EXPECT_LT(apart(run(model, 2).bodies[1].position, model.bodies[1].position), solved<double>());
}

TEST(RadauWithContacts, OnlyABoxThatSlidesAndSpinsIsFree) {
  Model<double> model = on_a_floor<double>(0.5);
  model.bodies.push_back(box<double>(1, {1, 0.25, 0.5}, {0, 0.125, 0}));
  const auto after_a_frame = [&](bool seeks) {
    Simulation<double> simulation(model, {.seeks_freedom = seeks});
    simulation.step();
    return simulation.state();
  };
  EXPECT_FALSE(after_a_frame(true).freedom);
  model.bodies[1].velocity = {1, 0, 2};
  EXPECT_FALSE(after_a_frame(true).freedom);
  model.bodies[1].angular_velocity = {0, 4, 0};
  const State<double> state = after_a_frame(true);
  ASSERT_TRUE(state.freedom);
  EXPECT_EQ(state.freedom.value_or(Freedom{}).b, kFirstBody);
  EXPECT_EQ(state.bodies[1].velocity, after_a_frame(false).bodies[1].velocity);
}

TEST(RadauWithContacts, RandomPilesObeyTheConeAndGoOnFromTheirStates) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    const Model<double> model = random_pile<double>(seed, 4);
    const ContactFinder<double> finder(model);
    Simulation<double> simulation(model);
    Simulation<double> resumed(model);
    std::size_t borne = 0;
    for (int frame = 0; frame < 70; ++frame) {
      resumed.continue_from(simulation.state());
      simulation.step();
      resumed.step();
      const State<double> state = simulation.state();
      for (const Overlap<double>& overlap : finder.overlaps(state))
        EXPECT_LE(overlap.depth, 0x1p-40) << seed;
      for (std::size_t i = 1; i < state.bodies.size(); ++i)
        EXPECT_LT(apart(state.bodies[i].velocity, resumed.state().bodies[i].velocity), 1e-6)
            << seed << ' ' << frame;
      for (const ContactState<double>& contact : state.contacts) {
        const double own = *model.bodies[contact.b.index].friction;
        const double other = contact.a.kind == PartKind::body
                                 ? *model.bodies[contact.a.index].friction
                                 : model.colliders[0].friction;
        const double most = std::sqrt(own * other) * dot(contact.force, contact.normal);
        EXPECT_LE(norm(across(contact.force, contact.normal)),
                  most + solved<double>() * norm(contact.force));
        // Friction does all the work that it can against the slip.
        const Vector<double> slip = across(contact.velocity, contact.normal);
        EXPECT_NEAR(dot(contact.force, slip), -most * norm(slip), 1e-9 * norm(contact.force));
        ++borne;
      }
    }
    EXPECT_GT(borne, 50U);
  }
}

}  // namespace
}  // namespace reference::collisions
