// The methods sdirk2 and rk4.

#include <cmath>

#include "busy_world.hpp"
#include "hooke/joints.hpp"
#include "support.hpp"

namespace hooke::tests {
namespace {

constexpr Fix128 kLongStep = two_to(-3);

struct Phase {
  Fix128 x;
  Fix128 v;
};

// One substep of x″ = −40 x − 3 x′, by each method's textbook form.
Phase by_hand(Method method, const Phase& y) {
  const auto rate = [](const Phase& p) { return Phase{p.v, -40 * p.x - 3 * p.v}; };
  const auto plus = [](const Phase& p, Fix128 s, const Phase& r) {
    return Phase{p.x + s * r.x, p.v + s * r.v};
  };
  if (method == Method::rk4) {
    Phase sum = y;  // the Taylor polynomial, by Horner's rule
    for (const int power : {4, 3, 2, 1}) sum = plus(y, kLongStep / power, rate(sum));
    return sum;
  }
  const Fix128 tau = (1 - sqrt(0.5_fx)) * kLongStep;
  const auto backward_euler = [&](const Phase& p) {
    const Fix128 v = (p.v - 40 * tau * p.x) / (1 + 3 * tau + 40 * tau * tau);
    return Phase{p.x + tau * v, v};
  };
  return backward_euler(plus(y, kLongStep - tau, rate(backward_euler(y))));
}

Fix128 kinetic_energy(const World& world) {
  Fix128 twice;
  for (const RigidBody& body : world.bodies()) {
    twice += body.mass * dot(body.velocity, body.velocity);
    const Vec3 spin = rotate(conjugate(body.orientation), body.angular_velocity);
    if (body.inertia) twice += dot(spin, Mat3::diagonal(*body.inertia) * spin);
  }
  return twice / 2;
}

class HigherOrder : public testing::TestWithParam<Method> {
 protected:
  static WorldSettings settings(int substeps = 1) {
    return {.substeps = substeps, .method = GetParam()};
  }
};

// The reduced mass is 2. The general kernel is reached by an anchor that could swing, on the
// spring's own line, or by an isotropic damper.
TEST_P(HigherOrder, OneSpringTakesTheTextbookStep) {
  const Phase wanted = by_hand(GetParam(), {0.25_fx, -1});
  for (const auto& [mass_a, mass_b] : {std::pair{4, 4}, {3, 6}, {6, 3}}) {
    for (const Fix128 rest_length : {0, 2}) {
      for (const bool general : {false, true}) {
        const bool turns = general && rest_length == 0;
        World world(settings());
        world.add_body({.mass = mass_a});
        world.add_body({.mass = mass_b,
                        .inertia = turns ? std::optional(Vec3{1, 2, 3}) : std::nullopt,
                        .position = {rest_length + 1.25_fx, 0, 0},
                        .velocity = {-1, 0, 0}});
        world.add_spring({0, 1, {}, {-1, 0, 0}, rest_length, 80, 6, {}, general});
        world.step(kLongStep);
        const RigidBody& a = world.body(0);
        const RigidBody& b = world.body(1);
        EXPECT_TRUE(near(b.position - a.position, {rest_length + 1 + wanted.x, 0, 0}));
        EXPECT_TRUE(near(b.velocity - a.velocity, {wanted.v, 0, 0}));
        EXPECT_TRUE(near(a.mass * a.velocity + b.mass * b.velocity, {-b.mass, 0, 0}));
        const Fix128 tension = 80 * wanted.x + 6 * wanted.v;
        EXPECT_TRUE(near(world.spring_force(0), rest_length == 0 ? abs(tension) : tension));
      }
    }
  }
}

TEST_P(HigherOrder, SteadyForcesAndKicksGiveTheExactParabola) {
  WorldSettings falling = settings(4);
  falling.gravity = {0, -8, 0};
  World world = world_with({.mass = 2, .force = {4, 0, 0}}, falling);
  world.add_body({.kind = BodyKind::kinematic, .velocity = {0, 0, 4}, .force = {1, 1, 1}});
  const Kick kick{.body = 1, .impulse = {0, 0, 8}, .substep = 1};
  world.step(1, {&kick, 1});
  EXPECT_TRUE(near(world.body(1).position, {1, -4, 3}));
  EXPECT_TRUE(near(world.body(1).velocity, {2, -8, 4}));
  EXPECT_TRUE(near(world.body(2).position, {0, 0, 4}));
}

// With every part of the law at work, any one of a lower order would show. The next term moves the
// observed order by about ω h, with ω under 40 rad/s and h at most 1/480 s.
TEST_P(HigherOrder, EverySpringAndBodyTogetherConvergeAtItsOrder) {
  const auto end_with = [](int substeps) {
    World world = busy_world(GetParam());
    WorldSettings finer = world.settings();
    finer.substeps = substeps;
    world.set_settings(finer);
    SpringJoint spring = world.springs()[kBreakingSpring];
    spring.break_force.reset();
    world.set_spring(kBreakingSpring, spring);
    world.add_spring({.body_a = 2, .body_b = 3, .rest_length = 1, .stiffness = 30, .damping = 4});
    run(world, 15);
    return std::vector(world.bodies().begin(), world.bodies().end());
  };
  const auto distance = [](const std::vector<RigidBody>& a, const std::vector<RigidBody>& b) {
    Fix128 sum;
    for (std::size_t i = 0; i < a.size(); ++i) {
      sum += length(a[i].position - b[i].position) + length(a[i].velocity - b[i].velocity) +
             length(a[i].orientation.vector() - b[i].orientation.vector()) +
             length(a[i].angular_velocity - b[i].angular_velocity);
    }
    return sum.to_double();
  };
  const std::vector<RigidBody> middle = end_with(16);
  EXPECT_NEAR(std::log2(distance(end_with(8), middle) / distance(middle, end_with(32))),
              GetParam() == Method::rk4 ? 4 : 2, 40.0 / 480);
}

TEST_P(HigherOrder, MirroringOrMovingTheSceneChangesNoBitOfTheMotion) {
  World plain = busy_world(GetParam());
  run(plain, 10);
  for (const Placement& placement : {Placement{0}, Placement{1}, Placement{2},
                                     Placement{.shift = {1e15_fx, -1e15_fx, 0.1_fx}}}) {
    World placed = busy_world(GetParam(), placement);
    run(placed, 10);
    for (std::size_t i = 0; i < plain.bodies().size(); ++i)
      EXPECT_TRUE(placed.body(i) == placement.body(plain.body(i))) << "body " << i;
    for (std::size_t i = 0; i < plain.springs().size(); ++i)
      EXPECT_EQ(placed.spring_force(i), plain.spring_force(i));
  }
}

// set_settings() throws away all that was prepared, so nothing else may carry over between frames.
TEST_P(HigherOrder, TheStateIsAllThatAFrameDependsOn) {
  World world = busy_world(GetParam());
  World afresh = world;
  for (int frame = 0; frame < 5; ++frame) {
    for (World* each : {&world, &afresh}) {
      RigidBody body = each->body(4);
      body.force.x += 1;
      body.torque.y += 1;
      each->set_body(4, body);
    }
    afresh.set_settings(afresh.settings());
    run(world, 1);
    run(afresh, 1);
    EXPECT_EQ(state_of(world), state_of(afresh));
  }
}

TEST_P(HigherOrder, ABrokenSpringDoesNothing) {
  for (const bool isotropic : {false, true}) {
    World world = world_with({.position = {1, 0, 0}, .velocity = {8, 0, 0}}, settings(4));
    world.add_spring({0, 1, {}, {}, 1, 1, 0.125_fx, 1.5_fx, isotropic});
    const StepReport& report = world.step(4 * kLongStep);
    ASSERT_EQ(report.breaks.size(), 1);
    EXPECT_EQ(report.breaks[0].substep, 1);
    const Vec3 velocity = world.body(1).velocity;
    world.step(4 * kLongStep);
    EXPECT_EQ(world.body(1).velocity, velocity);
    EXPECT_EQ(world.spring_force(0), 0);
  }
}

TEST_P(HigherOrder, ASpringWithItsAnchorsTogetherDoesNothing) {
  SpringJoint clamped{0, 1, {}, {}, 1, 40, 2};
  clamped.clamps = {.direction_a = Vec3{1, 0, 0}, .torque = 5, .tangent_force = 1};
  for (const SpringJoint& spring : {SpringJoint{0, 1, {}, {}, 1, 40, 2}, clamped}) {
    World world = world_with({.inertia = Vec3{1, 2, 3}, .orientation = {1, 2, 3, 4}}, settings());
    const RigidBody before = world.body(1);
    world.add_spring(spring);
    world.step(kLongStep);
    EXPECT_EQ(world.body(1), before);
    EXPECT_EQ(world.spring_force(0), 0);
  }
}

// The last body runs out of range late in the frame in which a spring breaks.
TEST_P(HigherOrder, AFrameThatFailsLeavesNoTrace) {
  World world = busy_world(GetParam());
  run(world, 2);
  World untouched = world;
  const std::size_t runaway =
      world.add_body({.position = {Fix128::max() - 1, 0, 0}, .velocity = {70, 0, 0}});
  const std::vector<Fix128> before = state_of(world);
  EXPECT_TRUE(throws<StepError>("frame 3: body 8: overflow in position", [&] { run(world, 1); }));
  EXPECT_EQ(state_of(world), before);

  world.set_body(runaway, {});
  untouched.add_body({});
  EXPECT_EQ(world.step(kFrame).breaks.size(), 1);
  run(untouched, 1);
  EXPECT_EQ(state_of(world), state_of(untouched));
}

TEST_P(HigherOrder, RefusesRowsAndDeformableBodiesAndChangesNothing) {
  const auto add_rows = [](World& world) {
    world.add_joint(1, 0, std::make_shared<DistanceJoint>(1));
  };
  const auto add_particle = [](World& world) { world.add_deformable(particles_at({{}})); };
  const std::vector<std::pair<const char*, std::function<void(World&)>>> additions{
      {"no joints of rows", add_rows}, {"no deformable bodies", add_particle}};
  for (const auto& addition : additions) {
    World world = world_with({.position = {1, 0, 0}}, settings());
    const std::vector<Fix128> before = state_of(world);
    EXPECT_TRUE(throws(addition.first, [&] { addition.second(world); }));
    EXPECT_EQ(state_of(world), before);

    world.set_settings({});
    addition.second(world);
    EXPECT_TRUE(throws(addition.first, [&] { world.set_settings(settings()); }));
    EXPECT_EQ(world.settings().method, Method::xpbd);
  }
}

TEST_P(HigherOrder, AWorldMayChangeItsMethodBetweenFrames) {
  const auto switched_from = [](Method first) {
    World world = world_with({.position = {1, 0, 0}}, {.method = first});
    world.add_spring({.body_b = 1, .stiffness = 40});
    world.prepare(kFrame);
    world.set_settings({});
    run(world, 2);
    return state_of(world);
  };
  EXPECT_EQ(switched_from(GetParam()), switched_from(Method::xpbd));
}

INSTANTIATE_TEST_SUITE_P(, HigherOrder, testing::ValuesIn(kHigherOrderMethods),
                         [](const testing::TestParamInfo<Method>& method) {
                           return method.param == Method::rk4 ? "rk4" : "sdirk2";
                         });

TEST(Sdirk2, AFreeBodyKeepsItsEnergyAtAnySpin) {
  for (const Fix128 rate : {1, 1000}) {
    World world =
        world_with({.inertia = Vec3{1, 9, 9.5_fx}, .angular_velocity = rate * Vec3{3, -1, 2}},
                   {.substeps = 1, .method = Method::sdirk2});
    const Fix128 energy = kinetic_energy(world);
    for (int frame = 0; frame < 20; ++frame) world.step(kLongStep);
    EXPECT_TRUE(near(kinetic_energy(world) / energy, 1));
  }
}

TEST(Sdirk2, RandomStiffDampedNetworksGainNoEnergy) {
  Random random;
  const auto power_of_two = [&](int low, int high) {
    return two_to(low + random.below(high - low));
  };
  for (int network = 0; network < 200; ++network) {
    World world({.method = Method::sdirk2});
    const int count = 3 + random.below(6);
    for (int i = 0; i < count; ++i) {
      world.add_body({.mass = power_of_two(-3, 7),
                      .position = random.vector(network % 2),
                      .velocity = random.vector(1)});
    }
    for (int i = 0; i < 2 * count; ++i) {
      const int later = 1 + i % (count - 1);
      const auto a = static_cast<std::size_t>(random.below(later));
      const auto b = static_cast<std::size_t>(later);
      const Fix128 rest_length = length(world.body(b).position - world.body(a).position);
      world.add_spring({a,
                        b,
                        {},
                        {},
                        rest_length,
                        power_of_two(13, 34),
                        random.below(2) == 0 ? 0 : power_of_two(0, 20)});
    }
    const Fix128 energy = kinetic_energy(world);
    for (int frame = 0; frame < 15; ++frame) {
      run(world, 1);
      ASSERT_LE(kinetic_energy(world), energy) << "network " << network;
    }
  }
}

// The phase lags by ω t (ω h)⁴/120, which is 5e-17 m here. The rest of the 1e-15 m that the manual
// promises is left to rounding.
TEST(Rk4, ReachesAFemtometre) {
  World world =
      world_with({.position = {0.1_fx, 0, 0}}, {.substeps = 36000, .method = Method::rk4});
  world.add_spring({.body_b = 1, .stiffness = 100});
  world.step(1);
  EXPECT_TRUE(near(world.body(1).position.x, -0.083907152907645245226_fx, 1e-15_fx));  // cos(10)/10
}

}  // namespace
}  // namespace hooke::tests
