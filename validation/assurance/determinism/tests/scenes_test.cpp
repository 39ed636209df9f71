// The scenes do what they are there for.

#include <gmock/gmock.h>

#include "play.hpp"

namespace determinism {
namespace {

using namespace hooke;
using testing::HasSubstr;

std::string results_up_to(const Scene& scene, int frames) {
  World world = scene.build();
  std::string results;
  for (int frame = 1; frame <= frames; ++frame) results += scene.advance(world, frame);
  return results;
}

TEST(Scenes, OneIsChaoticOverTenThousandFrames) {
  const Scene chaos = chaos_scene();
  EXPECT_EQ(chaos.frames, 10000);
  const Divergence growth = divergence(chaos);
  EXPECT_GT(growth.frame, 0);
  EXPECT_LT(growth.largest, 20) << "it must be chaos, and not an explosion";
}

TEST(Scenes, ARegularMotionIsNotTakenForChaos) {
  const auto oscillator = [] {
    World world({.substeps = 1, .method = Method::explicit_forces});
    world.add_body({.kind = BodyKind::fixed});
    world.add_body({.position = {2, 0, 0}});
    world.add_spring({.body_b = 1, .stiffness = 60});
    return world;
  };
  EXPECT_EQ(divergence({"oscillator", 10000, oscillator}).frame, 0);
}

TEST(Scenes, SpringsBreakBeforeTheSnapshot) {
  const Scene net = net_scene("net", Method::xpbd);
  EXPECT_THAT(results_up_to(net, net.checkpoint()), HasSubstr("broke"));
}

TEST(Scenes, RadauClosesAJointHalvesASubstepAndBounces) {
  const Scene scene = mechanisms_scene("mechanisms", Method::radau, 3);
  const std::string results = results_up_to(scene, 8);
  EXPECT_THAT(results, HasSubstr("was open by 0.00"));
  EXPECT_THAT(results, testing::ContainsRegex("halvings [1-9]"));
  EXPECT_THAT(results, testing::ContainsRegex("events (0 )?[1-9]"));
}

TEST(Scenes, AStepFails) {
  const Scene scene = overflow_scene();
  EXPECT_THAT(results_up_to(scene, scene.frames), HasSubstr("body 13"));
}

std::vector<bool> colliders_that_push(const Scene& scene) {
  World world = scene.build();
  std::vector<bool> pushed(6);
  for (int frame = 1; frame <= scene.frames; ++frame) {
    scene.advance(world, frame);
    for (std::size_t i = 0; i < pushed.size(); ++i)
      if (!world.collider_force(i).is_zero()) pushed[i] = true;
  }
  return pushed;
}

TEST(Scenes, EveryColliderPushes) {
  EXPECT_THAT(colliders_that_push(soft_scene()), testing::Each(true));
  EXPECT_THAT(colliders_that_push(pile_scene("pile", Method::xpbd)), testing::Each(true));
}

TEST(Scenes, PilesArePartedAndStruck) {
  for (const Method method : {Method::xpbd, Method::radau}) {
    const std::string results = results_up_to(pile_scene("pile", method), 3);
    EXPECT_THAT(results, HasSubstr("were parted by 0.0"));
    EXPECT_THAT(results, testing::ContainsRegex("events (0 )?[1-9]"));
  }
}

}  // namespace
}  // namespace determinism
