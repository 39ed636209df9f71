// Holds the solver's bits to its revision. After raising the revision in src/world/revision.cpp:
//   HOOKE_RENEW_HASHES=1 meson test -C build snapshots

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "../busy_world.hpp"
#include "../mechanisms.hpp"
#include "../support.hpp"
#include "samples.hpp"

namespace hooke::tests {
namespace {

// A sheet of point springs, wide enough to fill vector lanes and leave some over.
World cloth(Method method) {
  constexpr std::size_t kSide = 7;
  World world({.gravity = {0, -9.81_fx, 0}, .method = method});
  Random random;
  for (std::size_t i = 0; i < kSide * kSide; ++i) {
    world.add_body({.kind = i == 0 ? BodyKind::fixed : BodyKind::dynamic,
                    .mass = random.between(1, 2),
                    .position = Vec3{i % kSide, 0, i / kSide} + random.vector(0.2_fx)});
    if (i % kSide > 0) world.add_spring({i - 1, i, {}, {}, 1, 300, 0.5_fx});
    if (i >= kSide) world.add_spring({i - kSide, i, {}, {}, i % 2, 200, 0.3_fx});
  }
  return world;
}

World jelly() {
  World world({.gravity = {0, -9.81_fx, 0}});
  world.add_deformable(DeformableBody::new_box({0.1_fx, 0.5_fx, 0}, {1, 1, 1}, {3, 2, 2}, 900));
  world.add_collider(
      {SdfGrid{{2, 2, 2}, {4, 2, 4}, {-1, -1, 1, 1, -1, -0.9_fx, 1, 1}}, {-2, -1, -2}, {}, 0.5_fx});
  world.add_body(
      {.mass = 50, .position = {0, 1.4_fx, 0}, .velocity = {0, -2, 0}, .radius = 0.3_fx});
  return world;
}

std::string first_line() { return "revision " + std::to_string(solver_revision()) + "\n"; }

std::string hashes() {
  std::ostringstream lines;
  const auto add = [&](const std::string& name, World world) {
    run(world, 30);
    lines << name << ' ' << std::hex << state_hash(world) << '\n';
  };
  for (const Method method : kEveryMethod) {
    const std::string number = std::to_string(static_cast<int>(method));
    add("busy/method-" + number, busy_world(method));
    add("cloth/method-" + number, cloth(method));
    add("mechanisms/method-" + number, mechanisms(method));
  }
  for (const Method method : kSoftMethods)
    add("bars/method-" + std::to_string(static_cast<int>(method)), held_bars(method));
  add("jelly", jelly());
  return first_line() + lines.str();
}

TEST(Revision, RisesWheneverBitsChange) {
  const std::string path = path_of("hashes.txt");
  if (std::getenv("HOOKE_RENEW_HASHES") != nullptr) std::ofstream(path) << hashes();
  std::ostringstream pinned;
  pinned << std::ifstream(path).rdbuf();
  EXPECT_EQ(pinned.str(), hashes())
      << (pinned.str().starts_with(first_line())
              ? "The solver's bits have changed. If that is meant, and this revision is released, "
                "raise it in lib/src/world/revision.cpp. Then"
              : "The revision has changed, so")
      << " renew the hashes:\n  HOOKE_RENEW_HASHES=1 meson test -C build snapshots";
}

}  // namespace
}  // namespace hooke::tests
