// The broad and middle phases, against a search of all pairs of parts and of features.

#include "../counted_heap.hpp"
#include "stage.hpp"

namespace hooke::tests {
namespace {

using detail::ContactFinder;
using detail::Touches;

/// Wider than any stage here, so that every bounding box meets every other.
constexpr Fix128 kNoCulling = std::int64_t{1} << 50;

testing::AssertionResult are_same(const Touches& x, const Touches& y) {
  const auto is_same_pair = [](const detail::TouchingPair& p, const detail::TouchingPair& q) {
    return p.a == q.a && p.b == q.b && p.first == q.first && p.count == q.count;
  };
  const auto is_same_touch = [](const detail::Touch& p, const detail::Touch& q) {
    return p.normal == q.normal && p.arms == q.arms && p.gap == q.gap && p.features == q.features;
  };
  const auto is_same_point = [](const detail::SoftPoint& p, const detail::SoftPoint& q) {
    return p.points == q.points && p.weights == q.weights;
  };
  const auto are_equal = [](const auto& p, const auto& q, const auto& is_same) {
    return std::equal(p.begin(), p.end(), q.begin(), q.end(), is_same);
  };
  if (are_equal(x.pairs, y.pairs, is_same_pair) && are_equal(x.touches, y.touches, is_same_touch) &&
      are_equal(x.soft_points, y.soft_points, is_same_point))
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << x.touches.size() << " and " << y.touches.size() << " contacts";
}

/// Parts of every kind, some slender and some fast, within `spread` of the origin.
Stage jumble(Random& random, int bodies, int deformables, Fix128 spread) {
  const auto side = [&] { return random.between(0.2_fx, 1) / (random.below(4) == 0 ? 20 : 1); };
  const auto velocity = [&] { return random.vector(random.below(4) == 0 ? 100 : 1); };
  Stage stage;
  stage.colliders = {{.shape = SdfPlane{random.vector(1)},
                      .position = random.vector(spread),
                      .orientation = random.rotation()},
                     {.shape = SdfBox{{1000, 1, 1000}}, .position = {0, -spread, 0}},
                     {.shape = SdfGrid{{2, 2, 2}, {1, 2, 1}, {-1, -1, 1, 1, -1, -1, 1, 1}},
                      .orientation = random.rotation()}};
  for (int i = 0; i < bodies; ++i) {
    const std::array<Form, 4> forms{SdfSphere{side() / 2}, SdfCapsule{side() / 4, side()},
                                    SdfBox{{side(), side(), side()}}, SdfBox{{side(), 1, side()}}};
    stage.bodies.push_back({forms[random.bits() % 4], random.vector(spread), random.rotation(),
                            velocity(), random.below(8) != 0});
  }
  for (int i = 0; i < deformables; ++i) {
    DeformableBody& body = stage.add_block({}, {1, side(), 1}, {2, 1, 2}, velocity());
    if (random.below(6) == 0) body.config.contact = ContactMode::particles;
    const Quat orientation = normalized(random.rotation());
    const Vec3 centre = random.vector(spread);
    for (Vec3& position : body.positions)
      position = centre + rotate(orientation, position) + random.vector(0.05_fx);
    for (Vec3& own : body.velocities) own += random.vector(2);
  }
  return stage;
}

template <class Use>
void for_each_mover(Stage& stage, const Use& use) {
  for (Stage::Body& body : stage.bodies) use(body.position, body.velocity);
  for (DeformableBody& body : stage.deformables) {
    for (std::size_t i = 0; i < body.positions.size(); ++i)
      use(body.positions[i], body.velocities[i]);
  }
}

TEST(Culling, DropsNoContactAsThePartsMove) {
  Random random;
  std::array<int, 8> kinds{};
  for (int round = 0; round < 4; ++round) {
    Stage stage = jumble(random, 40, 5, 1.125_fx);
    if (round > 0) stage.load_pairs();
    ContactFinder kept(stage.shapes());
    ContactFinder thorough(stage.shapes(), kNoCulling);
    for (int substep = 0; substep < 6; ++substep) {
      const Touches found = stage.touches(kept);
      ASSERT_TRUE(are_same(found, stage.touches(thorough))) << round << ", " << substep;
      for (const detail::Touch& touch : found.touches)
        ++kinds[static_cast<std::size_t>(touch.features.kind)];
      for_each_mover(stage, [&](Vec3& position, Vec3& velocity) {
        position += 2 * stage.h * velocity;
        if (substep == 2) velocity = velocity / 100;
      });
      if (substep == 3) stage.colliders[0].position = random.vector(1);
    }
  }
  for (const int count : kinds) EXPECT_GT(count, 20);
}

TEST(Culling, ListsContactsByPairAndThenByFeatures) {
  Random random;
  const std::vector<Stage::Found> found = jumble(random, 40, 8, 1).find();
  ASSERT_GT(found.size(), 500U);
  for (std::size_t i = 1; i < found.size(); ++i) {
    const auto key = [&](std::size_t k) {
      return std::tuple(found[k].a, found[k].b, found[k].features);
    };
    EXPECT_LT(found[i].a, found[i].b);
    EXPECT_TRUE(found[i].b.kind == Part::Kind::body ? key(i - 1) <= key(i) : key(i - 1) < key(i));
  }
}

TEST(Culling, MovingAStageChangesNoBit) {
  Random random;
  Stage stage = jumble(random, 40, 6, 1);
  ContactFinder here(stage.shapes());
  const Touches before = stage.touches(here);
  const Vec3 shift = random.vector(1000000000000);
  for_each_mover(stage, [&](Vec3& position, Vec3&) { position += shift; });
  for (Collider& collider : stage.colliders) collider.position += shift;
  for (std::vector<Vec3>& rest : stage.rests) {
    for (Vec3& position : rest) position += shift;
  }
  ContactFinder there(stage.shapes());
  EXPECT_TRUE(are_same(before, stage.touches(there)));
  EXPECT_TRUE(are_same(before, stage.touches(here)));
}

// Points on a coarse lattice make coincident centres and faces, and flat and inverted meshes.
TEST(Culling, DegenerateStagesGiveUnitNormals) {
  Random random;
  for (int round = 0; round < 24; ++round) {
    Stage stage = jumble(random, 12, 3, 1);
    stage.bodies.push_back({SdfCapsule{1, 0}});
    stage.bodies.push_back({SdfBox{{1, 1, 1}}});
    stage.bodies.push_back({SdfBox{{two_to(-60), 1, 1000000}}});
    stage.bodies.push_back({SdfSphere{two_to(-64)}});
    for (Stage::Body& body : stage.bodies) body.orientation = {1, random.below(2), 0, 0};
    const Fix128 pitch = round % 4 == 3 ? Fix128(1000000000000) : two_to(-20 * (round % 4)) / 2;
    const Fix128 speed = std::array<Fix128, 3>{0, 100, 1000000000000000}[random.bits() % 3];
    const auto on_lattice = [&] {
      return Vec3{random.below(3) - 1, random.below(3) - 1, random.below(3) - 1};
    };
    for_each_mover(stage, [&](Vec3& position, Vec3& velocity) {
      position = pitch * on_lattice();
      velocity = speed * on_lattice();
    });
    if (round % 3 > 0) stage.load_pairs();
    ContactFinder finder(stage.shapes());
    const Touches found = stage.touches(finder);
    EXPECT_FALSE(found.touches.empty());
    for (const detail::Touch& touch : found.touches)
      ASSERT_TRUE(near(length(touch.normal.to_fix()), 1)) << round;
  }
}

TEST(Culling, AllocatesNothingOnceItHasGrown) {
  Random random;
  Stage stage = jumble(random, 40, 6, 1);
  const detail::Courses first = stage.courses();
  for_each_mover(stage, [&](Vec3& position, Vec3&) { position.x = -position.x; });
  const detail::Courses second = stage.courses();
  ContactFinder finder(stage.shapes());
  Touches found;
  const auto search_both = [&] {
    finder.find(first, stage.colliders, detail::Scaled(stage.h), found);
    finder.find(second, stage.colliders, detail::Scaled(stage.h), found);
  };
  search_both();
  search_both();
  const std::size_t before = heap.allocations;
  search_both();
  EXPECT_EQ(heap.allocations, before);
}

}  // namespace
}  // namespace hooke::tests
