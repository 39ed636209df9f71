// Contact between all shapes under the methods of order 1, against theory.

#include <gmock/gmock.h>

#include "contact/finder.hpp"
#include "model/conversion.hpp"
#include "tests/support.hpp"

namespace reference {
namespace {

template <class Real = Precise>
Model<Real> contact_model(const Vector<Real>& gravity = {}) {
  return {.settings = {.dt = Real(1) / 64, .substeps = 2, .gravity = gravity},
          .contact = ContactRules<Real>{}};
}

template <class Real = Precise>
Model<Real> floor_model(const Vector<Real>& gravity = {0, -8, 0}) {
  Model<Real> model = contact_model(gravity);
  model.colliders.push_back({.normal = {0, 1, 0}});
  return model;
}

/// Solid, of 1 kg and 1 m across.
template <class Real = Precise>
Body<Real> ball_body(const Vector<Real>& position, const Vector<Real>& velocity = {}) {
  return {.mass = 1,
          .position = position,
          .velocity = velocity,
          .inertia = Vector<Real>{1, 1, 1} / Real(10),
          .radius = Real(0.5)};
}

template <class Real = Precise>
Body<Real> cube_body(const Vector<Real>& position) {
  return {.mass = 1,
          .position = position,
          .inertia = Vector<Real>{1, 1, 1} / Real(6),
          .box = Vector<Real>{1, 1, 1}};
}

Body<double> rod_body(const Vector<double>& position, const Quaternion<double>& orientation) {
  return {.mass = 1,
          .position = position,
          .orientation = orientation,
          .inertia = Vector<double>{1, 0.1, 1},
          .capsule = Capsule<double>{0.25, 4}};
}

Deformable<double> soft_cube_at(const Vector<double>& corner, const Vector<double>& velocity = {}) {
  Deformable<double> cube = unit_cube<double>();
  for (Particle<double>& particle : cube.particles) {
    particle.position += corner;
    particle.velocity = velocity;
  }
  return cube;
}

std::vector<Contact<double>> contacts_of(const std::vector<Body<double>>& bodies,
                                         const std::vector<Deformable<double>>& deformables = {}) {
  Model<double> model = contact_model<double>();
  model.bodies = bodies;
  model.deformables = deformables;
  return ContactFinder<double>(model).at_rest(run(model, 0));
}

void expect_contacts(const std::vector<Contact<double>>& contacts, std::size_t count,
                     const Vector<double>& normal, double depth) {
  EXPECT_EQ(contacts.size(), count);
  for (const Contact<double>& contact : contacts) {
    EXPECT_LT(norm(contact.normal - normal), 1e-14);
    EXPECT_NEAR(contact.gap, -depth, 1e-14);
  }
}

constexpr Vector<double> kUpwards{0, 1, 0};
constexpr Quaternion<double> kAlongX{1, {0, 0, 1}};
constexpr Quaternion<double> kAlongZ{1, {1, 0, 0}};

TEST(ContactGeometry, BoxesMeetAtTheCornersOfWhatTheyShareOrWhereEdgesCross) {
  const Body<double> below = cube_body<double>({});
  Body<double> above = cube_body<double>({0, 0.99, 0});
  expect_contacts(contacts_of({below, above}), 4, kUpwards, 0.01);
  const double tangent = std::sqrt(2.0) - 1;  // of half of 45°
  above.orientation = {1, {0, tangent, 0}};
  expect_contacts(contacts_of({below, above}), 8, kUpwards, 0.01);

  Body<double> ridge = below;
  ridge.orientation = {1, {tangent, 0, 0}};
  above.orientation = {1, {0, 0, tangent}};
  above.position = {0.125, std::sqrt(2.0) - 0.01, 0.25};
  const std::vector<Contact<double>> crossing = contacts_of({ridge, above});
  expect_contacts(crossing, 1, kUpwards, 0.01);
  EXPECT_LT(norm(crossing.at(0).arm - Vector<double>{0, -std::sqrt(0.5), -0.25}), 1e-14);
}

TEST(ContactGeometry, ACapsuleLiesOnTwoPointsAndCrossesAtOne) {
  const Body<double> box = cube_body<double>({});
  expect_contacts(contacts_of({box, rod_body({0, 0.74, 0}, kAlongX)}), 2, kUpwards, 0.01);
  expect_contacts(contacts_of({box, rod_body({0, 0.4, 0}, kAlongX)}), 2, kUpwards, 0.35);
  expect_contacts(contacts_of({rod_body({0, 0.66, 0.62}, kAlongX), box}), 2, {0, -0.8, -0.6}, 0.05);
  const Body<double> rod = rod_body({}, kAlongX);
  expect_contacts(contacts_of({rod, rod_body({1, 0.49, 0}, kAlongX)}), 2, kUpwards, 0.01);
  expect_contacts(contacts_of({rod, rod_body({1, 0.49, 1}, kAlongZ)}), 1, kUpwards, 0.01);
  expect_contacts(contacts_of({rod, rod_body({4.49, 0, 0}, kAlongX)}), 1, {1, 0, 0}, 0.01);
}

TEST(ContactGeometry, CoincidentCentresHaveANormal) {
  expect_contacts(contacts_of({ball_body<double>({}), ball_body<double>({})}), 1, kUpwards, 1);
  expect_contacts(contacts_of({cube_body<double>({}), ball_body<double>({})}), 1, {1, 0, 0}, 1);
  expect_contacts(contacts_of({cube_body<double>({}), cube_body<double>({})}), 4, {1, 0, 0}, 1);
}

TEST(ContactGeometry, ASoftFaceIsMetBetweenItsParticles) {
  const std::vector<Contact<double>> ball =
      contacts_of({ball_body<double>({0.25, 1.49, 0.5})}, {soft_cube_at({})});
  expect_contacts(ball, 1, -kUpwards, 0.01);
  EXPECT_EQ(ball.at(0).features.kind, FeatureKind::end_face);
  EXPECT_LT(norm(ball.at(0).point - Vector<double>{0.25, 1, 0.5}), 1e-14);
  // Two sides of the top, and its diagonal.
  expect_contacts(contacts_of({rod_body({0.5, 1.24, 0.25}, kAlongX)}, {soft_cube_at({})}), 3,
                  -kUpwards, 0.01);
}

TEST(ContactGeometry, WhatLiesDeepInADeformableIsPartedByTheShortestWay) {
  // Only a substep looks for deep overlaps, so this asks as one does that follows no contact.
  const auto in_cube = [](const std::vector<Body<double>>& bodies,
                          const std::vector<Deformable<double>>& others = {}) {
    Model<double> model = contact_model<double>();
    model.bodies = bodies;
    model.deformables = others;
    model.deformables.push_back(soft_cube_at({}));
    const ContactFinder<double> finder(model);
    std::vector<Pose<double>> poses;
    poses.reserve(finder.movers());
    for (const Body<double>& body : bodies)
      poses.push_back({body.position, normalised(body.orientation)});
    for (const Deformable<double>& cube : model.deformables) {
      for (const Particle<double>& particle : cube.particles) poses.push_back({particle.position});
    }
    poses.resize(finder.movers());
    const Twists<double> still(finder.movers());
    const std::vector<ContactState<double>> none;
    return finder.find(poses, still, finder.reaches(still, 0), 0, &none);
  };
  expect_contacts(in_cube({ball_body<double>({0.5, 0.75, 0.5})}), 4, -kUpwards, 0.75);
  // The rod's centre and ends are outside the cube, and the sheet holds no part of its mesh.
  expect_contacts(in_cube({rod_body({1.75, 0.8, 0.4}, kAlongX)}), 4, -kUpwards, 0.45);
  Body<double> sheet = cube_body<double>({5, 0.9, 5});
  sheet.box = Vector<double>{20, 0.02, 20};
  expect_contacts(in_cube({sheet}), 4, -kUpwards, 0.11);
  expect_contacts(in_cube({}, {soft_cube_at({0, 0.4, 0})}), 8, -kUpwards, 0.6);
  // A shallow overlap keeps its ordinary contact.
  expect_contacts(in_cube({ball_body<double>({0.25, 1.49, 0.5})}), 1, -kUpwards, 0.01);
}

TEST(ContactGeometry, OverlapsAreByPairAndLeaveOutWhatIsJoinedOrIgnored) {
  Model<double> model = floor_model<double>();
  for (const double x : {0.0, 0.75}) model.bodies.push_back(cube_body<double>({x, 0.375, 0}));
  const auto depths = [&] {
    std::vector<double> result;
    for (const Overlap<double>& overlap : ContactFinder<double>(model).overlaps(run(model, 0)))
      result.emplace_back(overlap.depth);
    return result;
  };
  EXPECT_THAT(depths(), testing::ElementsAre(0.125, 0.125, 0.25));
  model.joints.push_back({.body_b = 1, .kind = JointKind::ball});
  model.contact = {.ignored = {{Part{PartKind::body, 1}, Part{PartKind::collider, 0}}}};
  EXPECT_THAT(depths(), testing::ElementsAre(0.125));
}

TEST(Contact, OneBallStrikesTwoThatTouchTogether) {
  Model<Precise> model = contact_model();
  model.bodies = {ball_body<Precise>({-1.0078125, 0, 0}, {3, 0, 0}), ball_body<Precise>({}),
                  ball_body<Precise>({1, 0, 0})};
  model.bodies[0].restitution = 1;
  const State<Precise> state = run(model, 1);
  const Precise since = model.settings.dt - Precise(0.0078125) / 3;
  constexpr double kUnswept = 0x1p-127;  // each of 128 extra sweeps halves an error of about 1
  EXPECT_LT(gap(state.bodies[0].velocity.x, -1), kUnswept);
  EXPECT_LT(gap(state.bodies[1].velocity.x, 2), kUnswept);
  EXPECT_LT(gap(state.bodies[2].velocity.x, 2), kUnswept);
  EXPECT_LT(gap(state.bodies[0].position.x, -1 - since), kUnswept);
  EXPECT_THAT(state.events, testing::ElementsAre(1, 0));
}

TEST(Contact, ABulletBouncesOffAThinWallAtTheMeanRestitution) {
  Model<Precise> model = contact_model();
  model.colliders.push_back(
      {.shape = Shape::box, .size = {0.001953125, 4, 4}, .restitution = Precise(0.25)});
  model.bodies = {ball_body<Precise>({-3, 0, 0}, {1000, 0, 0})};
  model.bodies[0].restitution = 1;
  const State<Precise> state = run(model, 1);
  EXPECT_LT(gap(state.bodies[0].velocity, {-500, 0, 0}), 1000 * kRounding);
  EXPECT_FALSE(state.passed);
}

TEST(Contact, AnImpactOnAHingedBodyKeepsAngularMomentumAboutTheHinge) {
  Model<Precise> model = contact_model();
  model.bodies = {{.kind = BodyKind::fixed},
                  ball_body<Precise>({0, -1, 0}),
                  ball_body<Precise>({-1, -1, 0}, {0.015625, 0, 0})};
  model.bodies[2].restitution = 1;
  model.joints.push_back({.body_b = 1, .anchor_b = {0, 1, 0}, .axis = {0, 0, 1}});
  model.settings.substeps = 1;
  // The bob answers as a mass of 1.1 kg. A sweep leaves 1.1/2.2 of the error, or less.
  EXPECT_LT(gap(run(model, 1).bodies[2].velocity.x, Precise(-0.015625) / 21), 1e-30);
}

TEST(Contact, NoImpactWithFrictionGainsEnergy) {
  Model<Precise> model = floor_model<Precise>({});
  model.settings.substeps = 1;
  model.settings.dt = 0x1p-100;
  model.colliders[0].restitution = 1;
  model.colliders[0].friction = 2;
  const Vector50 end{Precise(3) / 5, Precise(4) / 5, 0};
  int guarded = 0;
  for (int speed = -8; speed <= 8; ++speed) {
    // A thin rod, whose friction reverses its slip: Newton's law alone gains energy here.
    model.bodies = {{.mass = 1,
                     .position = {0, end.y, 0},
                     .velocity = {Precise(speed) / 4, -1, 0},
                     .orientation = {3, {0, 0, -1}},
                     .inertia = Vector50{1, 1, 1} / Precise(3),
                     .capsule = Capsule<Precise>{0, 2}}};
    const State<Precise> after = run(model, 1);
    const Precise gain = kinetic_energy(model, after) - kinetic_energy(model, run(model, 0));
    EXPECT_LT(gain, 1e-40) << speed;
    const Vector50 u = after.bodies[0].velocity - cross(after.bodies[0].angular_velocity, end);
    if (u.y > 0.999) continue;
    ++guarded;
    EXPECT_GT(gain, -1e-40) << speed;
  }
  EXPECT_GT(guarded, 0);
}

TEST(Contact, OverlapIsPartedAboutTheCentreOfMassWithoutSpeed) {
  Model<Precise> model = contact_model();
  model.bodies = {ball_body<Precise>({}), ball_body<Precise>({0.5, 0, 0})};
  model.bodies[1].mass = 3;
  const State<Precise> state = run(model, 1);
  EXPECT_LT(gap(state.bodies[0].position, {-0.375, 0, 0}), kRounding);
  EXPECT_LT(gap(state.bodies[1].position, {0.625, 0, 0}), kRounding);
  EXPECT_EQ(kinetic_energy(model, state), 0);
}

template <class Real>
class ContactIn : public ::testing::Test {};
TYPED_TEST_SUITE(ContactIn, RealTypes);

TYPED_TEST(ContactIn, ASkiddingBallEndsUpRollingAtFiveSeventhsOfItsSpeed) {
  using Real = TypeParam;
  Model<Real> model = floor_model<Real>();
  model.colliders[0].friction = 1;
  model.bodies = {ball_body<Real>({0, 0.5, 0}, {2.625, 0, 3.5})};
  const State<Real> state = run(model, 16);
  const double rounding = 32 * 8 * 4 * epsilon<Real>();  // substeps, operations and speed
  EXPECT_LT(norm(state.bodies[0].velocity - Vector<Real>{1.875, 0, 2.5}), Real(128 * rounding));
  EXPECT_LT(abs(state.collider_forces[0] - 8), Real(128 * 128 * rounding));
}

TEST(Contact, ABlockSlidesAtCoulombsRateOrSticks) {
  for (const Method method : {Method::xpbd, Method::symmetric, Method::explicit_forces}) {
    for (const double friction : {0.25, 0.75}) {
      Model<double> model = floor_model<double>({2.4, -8, 3.2});
      model.settings.method = method;
      model.bodies = {cube_body<double>({0, 0.5, 0})};
      model.bodies[0].friction = friction;
      const double speed = std::max(4 - 8 * friction, 0.0);
      EXPECT_LT(norm(run(model, 64).bodies[0].velocity - speed * Vector<double>{0.6, 0, 0.8}),
                1e-11);
    }
  }
}

TEST(Contact, AStackBearsItsWeightAndGoesOnFromItsOwnState) {
  Model<double> model = floor_model<double>();
  model.colliders[0].friction = 0.5;
  for (const double y : {0.5, 1.5, 2.5}) model.bodies.push_back(cube_body<double>({0, y, 0}));
  Simulation<double> whole(model);
  for (int frame = 0; frame < 64; ++frame) whole.step();
  EXPECT_NEAR(whole.state().collider_forces[0], 24, 1e-6);

  Simulation<double> resumed(model);
  resumed.continue_from(whole.state());
  whole.step();
  resumed.step();
  EXPECT_EQ(resumed.state().bodies[2].velocity, whole.state().bodies[2].velocity);
}

TEST(Contact, SoftAndRigidBodiesExchangeMomentumAndDoNotPass) {
  Model<double> model = contact_model<double>();
  model.deformables = {soft_cube_at({}, {1, 0, 0}), soft_cube_at({1.0625, 0.25, 0.125})};
  model.deformables[0].friction = 0.5;
  model.bodies = {cube_body<double>({2.625, 0.5, 0.5})};
  model.bodies[0].mass = 1000;
  model.bodies[0].inertia = Vector<double>{1, 1, 1} / 0.006;
  const State<double> state = run(model, 64);
  // The central tetrahedron has a third of the volume, and each of the others a sixth.
  const std::array<double, 8> masses{1, 5, 5, 1, 5, 1, 1, 5};
  std::array<Vector<double>, 2> velocities;
  for (std::size_t d = 0; d < 2; ++d) {
    for (std::size_t i = 0; i < 8; ++i)
      velocities[d] += masses[i] / 24 * state.particles[d][i].velocity;
  }
  const Vector<double>& of_box = state.bodies[0].velocity;
  EXPECT_LT(norm(velocities[0] + velocities[1] + of_box - Vector<double>{1, 0, 0}), 1e-13);
  EXPECT_GT(of_box.x, 1.0 / 3);
  EXPECT_FALSE(state.passed);
}

TEST(Contact, APinBearsWhatRestsOnItsParticles) {
  Model<double> model = contact_model<double>({0, -8, 0});
  model.deformables = {soft_cube_at({})};
  model.pins.push_back({.particles = {0, 1, 2, 3, 4, 5, 6, 7}});
  model.bodies = {ball_body<double>({0.25, 1.5, 0.5})};
  EXPECT_NEAR(run(model, 2).pins[0].force.y, 8 * 1001, 1e-9);
}

TEST(Contact, ABoxThatWhirlsIsSaidToHaveMaybePassed) {
  Model<double> model = floor_model<double>();
  model.bodies = {cube_body<double>({0, 0.5, 0})};
  model.bodies[0].angular_velocity = {0, 120, 0};
  EXPECT_FALSE(run(model, 1).passed);
  model.bodies[0].angular_velocity = {0, 136, 0};
  EXPECT_TRUE(run(model, 1).passed);
}

TEST(Contact, ConversionCarriesShapesCollidersAndRules) {
  Model<double> model = floor_model<double>();
  model.colliders[0].restitution = 0.5;
  model.contact = {.bounce_threshold = 2};
  model.bodies = {cube_body<double>({0, 0.5, 0}), rod_body({4, 0.25, 0}, kAlongX)};
  model.bodies[0].velocity.y = -1;
  model.bodies[1].velocity.y = -4;
  const State<Precise> state = run(Conversion<Precise, double>::of(model), 1);
  EXPECT_LT(gap(state.bodies[0].velocity.y, 0), 1e-12);
  EXPECT_LT(gap(state.bodies[1].velocity.y, 2 - 0.125), 1e-12);
}

}  // namespace
}  // namespace reference
