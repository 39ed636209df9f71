// Contact between all shapes.

#include "piles.hpp"

#include "scene.hpp"

namespace determinism {

using namespace hooke;

// Every pair of rigid shapes and every collider, among a joint, a spring and a kinematic ram. A
// bullet hits the pile, and a body is taken from under it.
Scene pile_scene(const std::string& name, Method method) {
  const auto build = [method] {
    World world = tests::rigid_pile(method, {}, method == Method::radau ? 2 : 3);
    const SdfFunction dome = [](const Vec3& p) { return SdfSample{length(p) - 1, p}; };
    world.add_collider({dome, {0, 0, -6}, {}, 1});
    world.add_body({.position = {0.1_fx, 1.1_fx, -6}, .radius = 0.1_fx});
    world.add_body(
        {.mass = 0.01_fx, .position = {0.1_fx, 9, 0}, .velocity = {0, -200, 0}, .radius = 0.01_fx});
    return world;
  };
  const auto advance = [](World& world, int frame) {
    if (frame == 6) world.remove_body(1);
    return step_and_report(world);
  };
  return {name, tests::kPileFrames, build, advance};
}

// Deformable bodies on each other and against every rigid shape, 10¹² m from the origin.
Scene soft_pile_scene(const std::string& name, Method method) {
  return {name, method == Method::radau ? 3 : tests::kPileFrames, [method] {
            return tests::soft_pile(method, {1e12_fx, 0, 0});
          }};
}

}  // namespace determinism
