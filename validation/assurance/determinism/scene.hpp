#pragma once

// The scenes that every target plays. They use the library's public interface, and no double but
// to test the conversions.

#include <functional>
#include <string>
#include <vector>

#include "hooke/world.hpp"

namespace determinism {

/// Steps a world and returns, on one line, what the step reported.
std::string step_and_report(hooke::World& world, hooke::TimeStep dt = {1, 60},
                            std::span<const hooke::Kick> kicks = {},
                            std::span<const hooke::SoftKick> soft_kicks = {});

struct Scene {
  std::string name;
  int frames = 0;
  std::function<hooke::World()> build;
  /// Makes frame 1, 2, … from the world alone. Returns any results that the world does not hold.
  std::function<std::string(hooke::World&, int frame)> advance = [](hooke::World& world, int) {
    return step_and_report(world);
  };

  /// The frame whose snapshot is compared, and gone on from.
  [[nodiscard]] int checkpoint() const { return frames * 3 / 4; }
};

std::vector<Scene> all_scenes();

// Each is described where it is defined. A scene draws random numbers only inside braces or in
// statements of their own, since compilers evaluate a call's arguments in different orders.

Scene numbers_scene();
Scene net_scene(const std::string& name, hooke::Method method);
Scene machines_scene();
Scene mechanisms_scene(const std::string& name, hooke::Method method, int stages = 0);
Scene bars_scene(const std::string& name, hooke::Method method);
Scene pile_scene(const std::string& name, hooke::Method method);
Scene soft_pile_scene(const std::string& name, hooke::Method method);
Scene soft_scene();
Scene soft_alone_scene();
Scene large_scene();
Scene overflow_scene();
Scene chaos_scene();

struct Divergence {
  int frame = 0;  ///< the first at which some body is a metre from its twin; 0 if there is none
  hooke::Fix128 largest;
};

/// Plays a scene beside a twin whose last body starts 2⁻⁶⁴ m further along x.
Divergence divergence(const Scene& scene);

}  // namespace determinism
