// Every path, on any number of threads, gives the portable path's bits, or its StepError.

#include <algorithm>
#include <cstdlib>

#include "../busy_world.hpp"
#include "../mechanisms.hpp"
#include "../support.hpp"
#include "islands.hpp"

namespace hooke::tests {
namespace {

using namespace detail;

/// A ladder of bodies, each tied to the next and the third, and some to one static hub. Its first
/// `tops` turn, and hang by every kind of spring. A few bodies cannot move, and a few springs
/// break.
Trial ladder(Method method, std::size_t tops, std::size_t points, int frames) {
  Random random(points);
  World world({.gravity = {0, -9.81_fx, 0}, .substeps = 2, .method = method});
  const std::size_t hub = world.add_body({.kind = BodyKind::fixed, .position = {0, 5, 0}});
  const auto tie = [&](std::size_t a, std::size_t b) {
    SpringJoint spring{.body_a = a,
                       .body_b = b,
                       .stiffness = random.between(1, 50),
                       .damping = random.between(0, 1)};
    if (a == hub) spring.stiffness /= b;
    if (random.below(b <= tops ? 8 : 2) != 0) spring.rest_length = random.between(1, 3);
    if (b <= tops || random.below(16) == 0) {
      spring.local_anchor_a = random.vector(two_to(-2));
      spring.local_anchor_b = random.vector(two_to(-2));
    }
    if (a != hub && b <= tops && spring.rest_length > 0 && random.below(8) == 0) {
      spring.isotropic_damper = true;
      spring.clamps = {{{1, 0, 0}}, {{-1, 0, 0}}, 2, std::nullopt, two_to(-3), two_to(-4)};
    }
    if (random.below(16) == 0) spring.break_force = random.between(0, 60);
    world.add_spring(spring);
  };
  for (std::size_t i = 1; i <= tops + points; ++i) {
    RigidBody body{.mass = random.between(1, 3),
                   .position = Vec3{2 * i} + random.vector(two_to(-2))};
    if (i % 23 == 0) body.kind = i % 2 == 0 ? BodyKind::fixed : BodyKind::kinematic;
    if (body.kind != BodyKind::fixed) body.velocity = random.vector(8);
    if (body.kind != BodyKind::fixed && i <= tops) {
      body.inertia = Vec3{1, 1, 1} + random.vector(two_to(-2));
      body.orientation = random.rotation();
      body.angular_velocity = random.vector(4);
      body.torque = random.vector(1);
    }
    if (i % 3 != 0) body.force = random.vector(1);
    world.add_body(body);
    if (i > 1) tie(i - 1, i);
    if (i > 3) tie(i - 3, i);
    if (i % 5 == 0) tie(hub, i);
  }
  return {world, kFrame, frames};
}

/// Pinned at one face, and shaken in its far half, so that lanes at rest lie beside strained ones.
Trial jelly(std::uint32_t cells, int frames) {
  Random random(cells);
  DeformableBody body = DeformableBody::new_box({}, {1, 1, 1}, {cells, cells, cells + 1}, 1000);
  for (std::size_t i = 0; i < body.particle_count(); ++i) {
    if (i % (cells + 1) == 0) body.inv_masses[i] = 0;
    if (body.positions[i].z > 0) body.velocities[i] = random.vector(1);
  }
  World world({.substeps = 2});
  world.add_deformable(body);
  return {world, kFrame, frames};
}

/// Chains of five links on joints of every kind, some with limits and drives, that start spinning.
Trial chains(std::size_t count, int frames) {
  Random random(count);
  World world({.gravity = {0, -9.81_fx, 0}, .substeps = 2});
  const std::size_t hub = world.add_body({.kind = BodyKind::kinematic, .angular_velocity = {0, 1}});
  for (std::size_t link = 0; link < 5 * count; ++link) {
    const std::size_t chain = link / 5;
    const auto kind = static_cast<JointKind>(chain % 2 == 0 ? 0 : (chain / 2 + link % 5) % 7);
    const Vec3 top{0, -static_cast<int>(link % 5), 0};
    RigidBody body{.mass = random.between(1, 3),
                   .position = top + random.vector(two_to(-1)),
                   .velocity = random.vector(1)};
    if (kind != JointKind::distance) {
      body.inertia = Vec3{1, 1, 1} + random.vector(two_to(-2));
      body.angular_velocity = random.vector(20);
    }
    const std::size_t above = link % 5 == 0 ? hub : link;
    const std::size_t added = world.add_body(body);
    const Vec3 axis = random.vector(1);
    JointSpec spec = joint_at(
        kind, body, world.body(above),
        {top, axis, cross(axis, {1, 2, 3}), kind == JointKind::distance ? body.position : top});
    if (chain % 4 == 2) {
      spec.max = two_to(-6);
      spec.restitution = two_to(-1);
      spec.drive = Drive{1, {.response = RowResponse::force_spring, .stiffness = 30}};
    }
    world.add_joint(added, above, std::make_shared<StandardJoint>(spec));
  }
  return {world, kFrame, frames};
}

struct Family {
  const char* name;
  Kind kind;
  const Tally& work;  ///< of the kernel that it is meant for
  std::size_t share;
};

template <class Job>
Family family(const char* name, Kind kind) {
  return {name, kind, tally<Job>, Job::kShare};
}

const std::array kFamilies{family<FlightJob<RigidMotion>>("points", Kind::points),
                           family<SpinJob>("tops", Kind::tops),
                           family<PointSpringJob<1>>("line", Kind::line),
                           family<PointSpringJob<3>>("tether", Kind::tether),
                           family<SwingingSpringJob>("swinging", Kind::swinging),
                           family<SpinJob>("ball", Kind::ball),
                           family<SwingingSpringJob>("clamped", Kind::clamped),
                           family<FlightJob<ParticleMotion>>("particles", Kind::particles),
                           family<ElementJob>("tetrahedron", Kind::tetrahedron),
                           family<GeometryJob>("rod", Kind::rod),
                           family<GeometryJob>("hinge", Kind::hinge),
                           family<PassJob>("stop", Kind::stop)};

Method method_for(Kind kind, std::size_t turn) {
  return kind >= Kind::particles ? Method::xpbd : kKernelMethods[turn % kKernelMethods.size()];
}

/// Forty give each method each kind of frame. HOOKE_ROUNDS asks for a longer search.
std::size_t rounds() {
  const char* asked = std::getenv("HOOKE_ROUNDS");
  return asked == nullptr ? 40 : std::stoul(asked);
}

std::vector<Island> repeated(const std::vector<Island>& islands, std::size_t count) {
  std::vector<Island> all(count);
  for (std::size_t i = 0; i < count; ++i) all[i] = islands[i % islands.size()];
  return all;
}

using SameBits = VariantTest;

TEST_P(SameBits, InABusyWorld) {
  for (const Method method : kEveryMethod) {
    for (const World& world : {busy_world(method), mechanisms(method)}) {
      const Trial trial{world, kFrame, 4};
      const Outcome portable = play(trial);
      ASSERT_EQ(portable.error, "");
      EXPECT_TRUE(same(portable, play(trial, GetParam()))) << static_cast<int>(method);
    }
  }
}

TEST_P(SameBits, InHeldBars) {
  for (const Method method : kSoftMethods) {
    const Trial trial{held_bars(method), kFrame, 3};
    const Outcome portable = play(trial);
    ASSERT_EQ(portable.error, "");
    EXPECT_TRUE(same(portable, play(trial, GetParam()))) << static_cast<int>(method);
  }
}

TEST_P(SameBits, InALadderOfEveryKindOfSpring) {
  for (const Method method : kKernelMethods) {
    const Trial trial = ladder(method, 61, 142, 3);
    const Outcome portable = play(trial);
    ASSERT_EQ(portable.error, "");
    EXPECT_GT(portable.events[0], 0) << "nothing broke";
    EXPECT_TRUE(same(portable, play(trial, GetParam()))) << static_cast<int>(method);
  }
  for (const Family& each : std::span(kFamilies).first(5)) {
    EXPECT_GT(each.work.done, 500) << each.name;
    EXPECT_EQ(each.work.fallbacks, 0) << each.name;
  }
}

TEST_P(SameBits, InChainsOfEveryJoint) {
  const Trial trial = chains(131, 2);
  const Outcome portable = play(trial);
  ASSERT_EQ(portable.error, "");
  EXPECT_GT(portable.events[0] + portable.events[1], 0) << "nothing bounced";
  EXPECT_TRUE(same(portable, play(trial, GetParam())));
  for (const Tally* work :
       {&tally<GeometryJob>, &tally<FactorJob>, &tally<PassJob>, &tally<ExchangeJob>}) {
    EXPECT_GT(work->done, 1000);
    EXPECT_EQ(work->fallbacks, 0);
  }
}

// Each fourth chain adds one joint to the same group, so these leave every remainder of eight.
TEST_P(SameBits, InWhatIsLeftOverFromWholeBatches) {
  for (std::size_t count = 1; count <= 64; count += 4) {
    const Trial trial = chains(count, 1);
    const Outcome portable = play(trial);
    ASSERT_EQ(portable.error, "");
    EXPECT_TRUE(same(portable, play(trial, GetParam()))) << count << " chains";
  }
}

TEST_P(SameBits, InAJelly) {
  const Trial trial = jelly(4, 3);
  const Outcome portable = play(trial);
  ASSERT_EQ(portable.error, "");
  EXPECT_TRUE(same(portable, play(trial, GetParam())));
  EXPECT_GT(tally<ElementJob>.done, 1000);
  EXPECT_EQ(tally<ElementJob>.fallbacks, 0);
}

TEST_P(SameBits, OverTheWholeRange) {
  constexpr std::size_t kIslands = 45;
  constexpr std::size_t kWidest = 8;
  for (const Family& each : kFamilies) {
    reset_tallies();
    std::size_t failures = 0;
    for (std::size_t round = 0; round < rounds(); ++round) {
      SCOPED_TRACE(testing::Message() << each.name << ", round " << round);
      const Archipelago sea(each.kind, method_for(each.kind, round), round, kIslands);
      if (sea.safe.empty()) continue;
      const Trial calm = sea.trial_of(sea.safe);
      ASSERT_TRUE(same(play(calm), play(calm, GetParam())));

      // One lane can make a whole batch fall back, so each island also has a batch to itself.
      std::vector<Island> batches;
      for (const Island& island : sea.safe) batches.insert(batches.end(), kWidest, island);
      const Trial apart = sea.trial_of(batches);
      ASSERT_TRUE(same(play(apart), play(apart, GetParam())));

      for (const Island& island : sea.failing) {
        std::vector<Island> islands = repeated(sea.safe, kWidest + 3);
        islands[failures++ % kWidest] = island;
        const Trial stormy = sea.trial_of(islands);
        const Outcome failed = play(stormy);
        ASSERT_NE(failed.error, "");
        ASSERT_TRUE(same(failed, play(stormy, GetParam())));
      }
    }
    // Or the test would have compared the portable path with itself.
    EXPECT_GT(each.work.done, 4 * rounds()) << each.name;
    EXPECT_GT(each.work.fallbacks, 0) << each.name;
    EXPECT_GT(failures, 0) << each.name;
  }
}

INSTANTIATE_TEST_SUITE_P(, SameBits, testing::ValuesIn(variants()),
                         testing::PrintToStringParamName());

using SameBitsOnThreads = ThreadsTest;

// About an eighth of a ladder's springs have one kind and one colour.
TEST_F(SameBitsOnThreads, InALadder) {
  for (const Method method : kKernelMethods) {
    SCOPED_TRACE(static_cast<int>(method));
    const std::size_t tops = 6 * SwingingSpringJob::kShare + 1;
    EXPECT_EQ(expect_same(ladder(method, tops, 10 * PointSpringJob<1>::kShare + 2, 1)).error, "");
  }
}

TEST_F(SameBitsOnThreads, InChainsOfEveryJoint) {
  EXPECT_EQ(expect_same(chains(5 * BlockJob::kShare, 1)).error, "");
}

TEST_F(SameBitsOnThreads, InAJelly) {
  Trial trial = jelly(12, 1);
  trial.world.deformable(0).config.stiffness_damping = 0.01_fx;
  EXPECT_EQ(expect_same(trial).error, "");
}

TEST_F(SameBitsOnThreads, OverTheWholeRangeWithSeveralFailuresAtOnce) {
  std::size_t turn = 0;
  for (const Family& each : kFamilies) {
    SCOPED_TRACE(each.name);
    const Archipelago sea(each.kind, method_for(each.kind, turn++), 0, 400);
    ASSERT_FALSE(sea.safe.empty() || sea.failing.empty());
    std::vector<Island> islands = repeated(sea.safe, 3 * each.share + 5);
    EXPECT_EQ(expect_same(sea.trial_of(islands)).error, "");
    // Every piece but the first few then fails, and a later one is likely to do so sooner.
    for (std::size_t place = islands.size() / 3; place < islands.size(); place += 7)
      islands[place] = sea.failing.front();
    EXPECT_NE(expect_same(sea.trial_of(islands)).error, "");
  }
}

}  // namespace
}  // namespace hooke::tests
