// Contact gives the portable path's bits, or its StepError, on every path and number of threads.

#include "../piles.hpp"
#include "../support.hpp"
#include "hooke/joints.hpp"
#include "methods/contact/schedule.hpp"
#include "variants.hpp"

namespace hooke::tests {
namespace {

using namespace detail;

/// Layers of boxes, spheres and capsules that overlap a little and fall, on a floor that moves.
/// At a pitch of 1 they are one group, and at 3 each column is its own, held by a hinge or not.
/// The masses span 2^`mass_bits`, and friction is from none to 2.
World heap(int side, int layers, int pitch, int mass_bits = 4) {
  Random random(side);
  World world(
      {.gravity = {0, -10, 0}, .substeps = 2, .iterations = 2, .contact = ContactSettings()});
  const std::size_t floor = world.add_body({.kind = BodyKind::kinematic,
                                            .position = {0, -1, 0},
                                            .velocity = {0.1_fx, 0, 0},
                                            .angular_velocity = {0, 0.01_fx, 0}});
  world.set_shape(floor, BodyShape{SdfBox{{8 * side, 2, 8 * side}}});
  for (int i = 0; i < side * side * layers; ++i) {
    const int layer = i / (side * side);
    const Fix128 mass = two_to(random.below(mass_bits));
    const Vec3 place{pitch * (i % side), 0.5_fx + layer, pitch * (i / side % side)};
    const std::size_t body =
        world.add_body({.mass = mass,
                        .inertia = mass * (i % 2 == 0 ? Vec3{0.1_fx, 0.1_fx, 0.1_fx}
                                                      : Vec3{0.1_fx, 0.02_fx, 0.11_fx}),
                        .position = place + random.vector(0.002_fx),
                        .velocity = Vec3{0, -1, 0} + random.vector(1),
                        .angular_velocity = random.vector(1)});
    BodyShape shape{SdfBox{{1, 1, 1}}, 0.5_fx * random.below(5), 0.25_fx * random.below(3)};
    if (random.below(4) == 0) shape.form = SdfSphere{0.5_fx};
    if (random.below(8) == 0) shape.form = SdfCapsule{0.25_fx, 0.5_fx};
    world.set_shape(body, shape);
    if (pitch == 1 || layer != 1 || i % 3 != 0) continue;
    world.add_joint(
        body, floor,
        std::make_shared<StandardJoint>(
            joint_at(JointKind::hinge, world.body(body), world.body(floor), {place, {0, 0, 1}})));
  }
  return world;
}

/// A slab with a pinned edge under a heap's worth of spheres, and another slab on those.
World sandwich(std::uint32_t side) {
  Random random(side);
  World world(
      {.gravity = {0, -10, 0}, .substeps = 2, .iterations = 1, .contact = ContactSettings()});
  for (const int level : {0, 1}) {
    DeformableBody slab = DeformableBody::new_box({0.1_fx * level, 2 * level, 0.2_fx * level},
                                                  {side, 1, side}, {side, 1, side}, 10);
    slab.config.friction = 0.5_fx;
    for (Vec3& velocity : slab.velocities) velocity = Vec3{0, -level, 0} + random.vector(0.2_fx);
    for (std::uint32_t i = 0; i <= side && level == 0; ++i) slab.inv_masses[i] = 0;
    world.add_deformable(slab);
  }
  for (std::uint32_t i = 0; i < side * side; ++i) {
    const Vec3 place{Fix128(i % side) - side / 2 + 0.4_fx, 1, Fix128(i / side) - side / 2 + 0.3_fx};
    const std::size_t body = world.add_body({.inertia = Vec3{0.1_fx, 0.1_fx, 0.1_fx},
                                             .position = place + random.vector(0.01_fx),
                                             .velocity = random.vector(1)});
    world.set_shape(body, BodyShape{SdfSphere{0.5_fx}});
  }
  return world;
}

/// Rows of any coefficients that a row can have, on nodes of their own, with speeds of `bits` bits.
struct LooseRows {
  static constexpr std::uint32_t kCount = 8;

  std::array<SweepRow, kCount> rows{};
  std::array<SweepWeights, kCount> weights{};
  std::array<SweepUnknown, kCount> unknowns{};
  std::array<SweepNode, std::size_t{4} * kCount> nodes{};
  SweepJob::Findings findings;

  LooseRows(Random& random, int bits) {
    const auto fill = [&](auto& words, int width) {
      for (i64& word : words)
        word = random.below(8) == 0 ? 0 : static_cast<i64>(random.integer(width));
    };
    for (SweepNode& node : nodes) fill(node, bits);
    for (std::uint32_t k = 0; k < kCount; ++k) {
      SweepRow& row = rows[k];
      row.nodes = {4 * k, 4 * k + 1};
      weights[k].nodes = {4 * k + 2, 4 * k + 3};
      fill(row.normal, kCoefficientBits - 1);
      if (k % 2 == 0) row.normal = {0, i64{1} << kCoefficientBits, 0};
      row.normal[3] = i64{3} << SweepRow::kSpins;
      for (int place = 0; place < SweepRow::kSpins; place += SweepRow::kRaiseBits)
        row.normal[3] |= i64{random.below(4) == 0 ? random.below(4) : 0} << place;
      fill(row.arms, kCoefficientBits);
      fill(row.law, kCoefficientBits);
      for (i64& factor : std::span(row.law).first(3)) factor = std::max(factor, -factor);
      fill(row.gains, kCoefficientBits);
      for (auto& gains : row.turn_gains) fill(gains, kCoefficientBits);
      fill(weights[k].gains, kCoefficientBits);
      fill(weights[k].weights, kCoefficientBits - 1);
      fill(unknowns[k].speeds, std::min(bits, 57));
      fill(unknowns[k].impulse, bits);
      if (unknowns[k].impulse[0] <= 0) unknowns[k].impulse = {};
    }
  }

  void pass(const Kernels& kernels, SweepJob::Pass kind, bool has_weights) {
    Substep step;
    const SweepJob job{kind,         false,
                       nodes.data(), unknowns.data(),
                       rows.data(),  has_weights ? weights.data() : nullptr,
                       &findings};
    EXPECT_EQ(std::get<Runner<SweepJob>>(kernels.runners)(unknowns.data(), kCount, job, step),
              kCount);
  }

  [[nodiscard]] bool has_the_numbers_of(const LooseRows& other) const {
    const auto same_unknown = [](const SweepUnknown& a, const SweepUnknown& b) {
      return a.speeds == b.speeds && a.impulse == b.impulse;
    };
    return nodes == other.nodes && findings.has_changed == other.findings.has_changed &&
           std::equal(unknowns.begin(), unknowns.end(), other.unknowns.begin(), same_unknown);
  }
};

using SameContact = VariantTest;

TEST_P(SameContact, InRowsOverTheWholeRange) {
  constexpr int kTrials = 4000;
  Random random(1);
  int beyond = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    LooseRows portable(random,
                       trial % 3 == 0 ? 1 + random.below(kSpeedBits) : 54 + random.below(7));
    LooseRows other = portable;
    const auto kind = static_cast<SweepJob::Pass>(std::min(random.below(6), 3));
    portable.pass(kPortableKernels, kind, trial % 2 == 0);
    other.pass(*GetParam().kernels, kind, trial % 2 == 0);
    ASSERT_EQ(portable.findings.is_out_of_range, other.findings.is_out_of_range) << trial;
    ASSERT_TRUE(portable.findings.is_out_of_range || portable.has_the_numbers_of(other)) << trial;
    beyond += portable.findings.is_out_of_range ? 1 : 0;
  }
  EXPECT_GT(beyond, kTrials / 10);
  EXPECT_LT(beyond, kTrials / 2);
}

TEST_P(SameContact, InPiles) {
  for (const Trial& trial :
       {Trial{rigid_pile(), kFrame, kPileFrames}, Trial{soft_pile(), kFrame, kPileFrames}}) {
    const Outcome portable = play(trial);
    ASSERT_EQ(portable.error, "");
    EXPECT_TRUE(same(portable, play(trial, GetParam())));
  }
}

TEST_P(SameContact, InGroupsThatFillTheLanes) {
  for (const World& world : {heap(6, 3, 1), heap(6, 3, 1, 24), sandwich(6)}) {
    reset_tallies();
    const Trial trial{world, kFrame, 2};
    const Outcome portable = play(trial);
    ASSERT_EQ(portable.error, "");
    EXPECT_TRUE(same(portable, play(trial, GetParam())));
    EXPECT_GT(tally<SweepJob>.done, 1000);
  }
}

INSTANTIATE_TEST_SUITE_P(, SameContact, testing::ValuesIn(variants()),
                         testing::PrintToStringParamName());

using SameContactOnThreads = ThreadsTest;

TEST_F(SameContactOnThreads, InOneGroupThatIsCutIntoTiles) {
  const Outcome outcome = expect_same({heap(22, 4, 1), kFrame});
  EXPECT_EQ(outcome.error, "");
  // Those that bear a force are a part of them.
  EXPECT_GT(outcome.world.contacts().size(), contact::Schedule::kLeastTiled);
}

TEST_F(SameContactOnThreads, InManyGroupsOnOneMovingFloor) {
  EXPECT_EQ(expect_same({heap(10, 2, 3), kFrame}).error, "");
}

TEST_F(SameContactOnThreads, AmongDeformables) {
  EXPECT_EQ(expect_same({sandwich(16), kFrame}).error, "");
}

// Each of the heavy ones needs a force that is beyond the range.
TEST_F(SameContactOnThreads, WithSeveralFailuresAtOnce) {
  World world({.gravity = {0, -1000, 0}, .substeps = 1, .contact = ContactSettings()});
  world.add_collider({.shape = SdfPlane()});
  for (int i = 0; i < 2000; ++i) {
    world.add_body({.mass = i > 700 && i % 7 == 0 ? two_to(56) : Fix128(1),
                    .position = {3 * i, 1, 0},
                    .radius = 1});
  }
  EXPECT_NE(expect_same({world, kFrame}).error.find("body 707"), std::string::npos);
}

}  // namespace
}  // namespace hooke::tests
