// Contacts of deformables, in the scenes that their rules are there for.

#include "stage.hpp"

namespace hooke::tests {
namespace {

using FeatureKind = ContactFeatures::Kind;

const Vec3 kSky{0, 1, 0};
const Fix128 kSunk = two_to(-9);

std::vector<Stage::Found> of_kind(std::vector<Stage::Found> found, FeatureKind kind) {
  std::erase_if(found, [&](const Stage::Found& each) { return each.features.kind != kind; });
  return found;
}

/// Whether there are contacts, all with this gap and normal, and each between its own two points.
testing::AssertionResult all_have(const std::vector<Stage::Found>& found, Fix128 gap,
                                  const Vec3& normal) {
  if (found.empty()) return testing::AssertionFailure() << "none found";
  for (const Stage::Found& each : found) {
    for (testing::AssertionResult result : {near(each.gap, gap), near(each.normal, normal),
                                            near(each.on_b - each.on_a, gap * normal)}) {
      if (!result) return result << ", at " << each.on_b;
    }
  }
  return testing::AssertionSuccess();
}

TEST(SoftGeometry, SizeIsHalfTheShortestEdge) {
  Stage stage{.bodies = {{SdfBox{{2, 3, 6}}}, {SdfCapsule{1, 5}}}};
  stage.add_block({}, {4, 1, 3}, {2, 2, 1});
  const detail::ContactFinder finder(stage.shapes());
  EXPECT_TRUE(near(finder.size({Part::Kind::deformable, 0}).to_fix(), 0.25_fx));
  EXPECT_TRUE(near(finder.size({Part::Kind::body, 0}).to_fix(), 1));
  EXPECT_TRUE(near(finder.extent(0).to_fix(), 3.5_fx));
  EXPECT_TRUE(near(finder.extent(1).to_fix(), 2.5_fx));
}

TEST(SoftGeometry, EqualBarsMeetNodeOnNodeAndOnlyEndOn) {
  for (const Fix128 gap : {kSunk, Fix128(), -kSunk}) {
    Stage stage;
    stage.add_block({-2.5_fx, 0, 0}, {5, 1, 1}, {5, 1, 1}, {1, 0, 0});
    stage.add_block({2.5_fx + gap, 0, 0}, {5, 1, 1}, {5, 1, 1}, {-1, 0, 0});
    const std::vector<Stage::Found> found = stage.find();
    EXPECT_TRUE(all_have(found, gap, {1, 0, 0})) << gap;
    EXPECT_EQ(of_kind(found, FeatureKind::vertex_of_a).size(), 4U);
    EXPECT_EQ(of_kind(found, FeatureKind::vertex_of_b).size(), 4U);
  }
}

TEST(SoftGeometry, StackedCubesPushOnlyUpwardsHoweverTheyAreShifted) {
  for (const Fix128 shift : {0_fx, 1e-6_fx, 0.01_fx, 0.5_fx, 1_fx, 1.4_fx}) {
    Stage stage;
    stage.add_block({}, {2, 2, 2}, {2, 2, 2});
    stage.add_block({shift, 2 - kSunk, shift / 3}, {2, 2, 2}, {2, 2, 2});
    EXPECT_TRUE(all_have(stage.find(), -kSunk, kSky)) << shift;
  }
}

TEST(SoftGeometry, ACornerThatHoversOverARimTouchesNothing) {
  Stage stage;
  stage.add_block({}, {2, 2, 2}, {2, 2, 2});
  stage.add_block({1.4_fx, 2.03_fx, 0.3_fx}, {2, 2, 2}, {2, 2, 2});
  EXPECT_TRUE(stage.find().empty());
}

TEST(SoftGeometry, CubesThatAreDrivenDeepInEachOtherAreFound) {
  Stage stage;
  stage.add_block({}, {2, 2, 2}, {2, 2, 2});
  stage.add_block({1.25_fx, 0, 0}, {2, 2, 2}, {2, 2, 2});
  stage.load_pairs();
  const std::vector<Stage::Found> found = stage.find();
  EXPECT_TRUE(all_have(found, -0.75_fx, {1, 0, 0}));
  EXPECT_EQ(found.size(), 18U);
}

/// Of the deepest contact, if all have that normal.
testing::AssertionResult is_parted(const Stage& stage, Fix128 depth, const Vec3& normal) {
  Fix128 deepest;
  for (const Stage::Found& each : stage.find()) {
    if (!near(each.normal, normal)) return near(each.normal, normal);
    deepest = std::max(deepest, -each.gap);
  }
  return near(deepest, depth);
}

TEST(SoftGeometry, TangledPairsArePartedByTheShortestWay) {
  const auto with_cube = [](Stage stage) {
    stage.add_block({}, {2, 2, 2}, {2, 2, 2});
    return stage;
  };
  Stage coincident = with_cube(with_cube({}));
  for (Vec3& position : coincident.deformables[1].positions) position.y += kSunk;
  EXPECT_TRUE(is_parted(coincident, 2 - kSunk, kSky));

  Stage crossed;  // no vertex of either is in the other
  crossed.add_block({}, {8, 1, 1}, {1, 1, 1});
  crossed.add_block({1, 0.5_fx, 1}, {1, 1, 8}, {1, 1, 1});
  EXPECT_TRUE(is_parted(crossed, 0.5_fx, kSky));

  EXPECT_TRUE(
      is_parted(with_cube({.bodies = {{SdfSphere{0.125_fx}, {0, 0.25_fx, 0}}}}), 0.875_fx, -kSky));
  EXPECT_TRUE(is_parted(with_cube({.bodies = {{SdfCapsule{0.125_fx, 20}, {0.5_fx, 4, 0.2_fx}}}}),
                        0.625_fx, {-1, 0, 0}));
  EXPECT_TRUE(is_parted(with_cube({.bodies = {{SdfBox{{20, kSunk, 20}}, {5, -kSunk / 4, 5}}}}),
                        1 + kSunk / 4, kSky));
}

TEST(SoftGeometry, ABrickRestsOnParticlesCornersAndEdges) {
  Stage stage{.bodies = {{SdfBox{{1.6_fx, 0.4_fx, 1.2_fx}}, {0, 1.2_fx - kSunk, 0}}}};
  stage.add_block({}, {2, 2, 2}, {2, 2, 2});
  const std::vector<Stage::Found> found = stage.find();
  EXPECT_TRUE(all_have(found, -kSunk, -kSky));
  EXPECT_TRUE(are_at(of_kind(found, FeatureKind::particle), {kSky}, -kSunk, -kSky));
  EXPECT_TRUE(are_at(
      of_kind(found, FeatureKind::vertex_of_a),
      {{-0.8_fx, 1, -0.6_fx}, {0.8_fx, 1, -0.6_fx}, {-0.8_fx, 1, 0.6_fx}, {0.8_fx, 1, 0.6_fx}},
      -kSunk, -kSky));
  EXPECT_GE(of_kind(found, FeatureKind::edge_edge).size(), 8U);
}

TEST(SoftGeometry, ARodThinnerThanTheCellsMeetsTheEdges) {
  Stage stage{.bodies = {{SdfCapsule{0.125_fx, 8}, {0.25_fx, -1.125_fx, 0}, {1, 1, 0, 0}}}};
  stage.add_block({}, {2, 2, 2}, {1, 1, 1});
  const std::vector<Stage::Found> found = stage.find();
  EXPECT_TRUE(all_have(found, 0, kSky));
  EXPECT_EQ(of_kind(found, FeatureKind::axis_edge).size(), 3U);  // two sides and a diagonal
}

TEST(SoftGeometry, ASphereMeetsAFaceAnEdgeOrAParticle) {
  const auto with_ball_at = [](const Vec3& centre, Fix128 radius) {
    Stage stage{.bodies = {{SdfSphere{radius}, centre}}};
    stage.add_block({}, {2, 2, 2}, {1, 1, 1});
    stage.load_pairs();
    return stage.find();
  };
  EXPECT_TRUE(are_at(with_ball_at({0.5_fx, 1.125_fx, 0}, 0.125_fx), {{0.5_fx, 1, 0}}, 0, -kSky));
  EXPECT_TRUE(
      are_at(with_ball_at({1.3_fx, 1.4_fx, 0}, 0.5_fx), {{1, 1, 0}}, 0, {-0.6_fx, -0.8_fx, 0}));
  EXPECT_TRUE(
      are_at(with_ball_at({1.2_fx, 1.3_fx, 1.6_fx}, 0.7_fx), {{1, 1, 1}}, 0, Vec3{-2, -3, -6} / 7));
  EXPECT_TRUE(are_at(with_ball_at({0.5_fx, 0.125_fx, -0.25_fx}, 0.125_fx),
                     {{1, 0.125_fx, -0.25_fx}}, -0.625_fx, {-1, 0, 0}));
}

TEST(SoftGeometry, EveryParticleThatWouldCrossAThinWallMeetsItsNearFace) {
  Stage stage{.colliders = {{.shape = SdfBox{{0.001_fx, 5, 5}}, .position = {0.0705_fx, 0, 0}}}};
  stage.add_block({}, {0.1_fx, 0.1_fx, 0.1_fx}, {2, 2, 2}, {40, 0, 0});
  const std::vector<Stage::Found> found = stage.find();
  EXPECT_EQ(found.size(), 27U);
  for (const Stage::Found& each : found) {
    EXPECT_TRUE(near(each.normal, {-1, 0, 0}));
    EXPECT_TRUE(near(each.gap, 0.07_fx - each.on_b.x));
  }
}

TEST(SoftGeometry, ASoftCubeDoesNotCatchOnASeam) {
  Stage stage{.bodies = {{SdfBox{{2, 2, 2}}}}};
  stage.add_block({-1.5_fx - kSunk, 1.5_fx - two_to(-20), 0}, {1, 1, 1}, {1, 1, 1}, {1, 0, 0});
  const std::vector<Stage::Found> found = stage.find();
  EXPECT_FALSE(found.empty());
  for (const Stage::Found& each : found) EXPECT_TRUE(near(each.normal, kSky)) << each.on_b;
}

TEST(SoftGeometry, PinnedParticlesMeetOnlyWhatCanMove) {
  Stage stage{.colliders = {{.shape = SdfPlane{}}}};
  DeformableBody& block = stage.add_block(kSky, {2, 2, 2}, {1, 1, 1});
  block.inv_masses[0] = 0;
  EXPECT_TRUE(are_at(stage.find(), {{1, 0, -1}, {-1, 0, 1}, {1, 0, 1}}, 0, kSky));

  stage.colliders.clear();
  stage.bodies = {{SdfSphere{0.125_fx}, {0.5_fx, 2.125_fx, 0}}};
  std::fill(block.inv_masses.begin(), block.inv_masses.end(), 0);
  EXPECT_EQ(stage.find().size(), 1U);
  stage.bodies[0].is_movable = false;
  EXPECT_TRUE(stage.find().empty());
}

TEST(SoftGeometry, LooseParticlesMeetFacesButHaveNone) {
  Stage stage;
  stage.add(particles_at({{0.5_fx, 1, 0}, {0, 3, 0}}));
  DeformableBody& block = stage.add_block({}, {2, 2, 2}, {1, 1, 1});
  EXPECT_TRUE(are_at(stage.find(), {{0.5_fx, 1, 0}}, 0, -kSky));
  block.config.contact = ContactMode::particles;
  EXPECT_TRUE(stage.find().empty());
}

}  // namespace
}  // namespace hooke::tests
