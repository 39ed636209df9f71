// What saving and restoring cost, beside a frame and a copy of the same world.

#include <benchmark/benchmark.h>

#include "hooke/hooke.hpp"

namespace {

using namespace hooke;

constexpr TimeStep kFrame{1, 60};

/// 1,024 bodies and 1,984 springs.
World cloth() {
  constexpr std::size_t kSide = 32;
  World world({.gravity = {0, -9.81_fx, 0}});
  for (std::size_t i = 0; i < kSide * kSide; ++i) {
    world.add_body({.kind = i < kSide ? BodyKind::fixed : BodyKind::dynamic,
                    .position = {i % kSide, 0, i / kSide}});
    if (i % kSide > 0) world.add_spring({i - 1, i, {}, {}, 1, 1000, 1});
    if (i >= kSide) world.add_spring({i - kSide, i, {}, {}, 1, 1000, 1});
  }
  return world;
}

/// 1,331 particles and 5,000 tetrahedra.
World jelly() {
  World world({.gravity = {0, -9.81_fx, 0}});
  world.add_deformable(DeformableBody::new_box({0, 0.5_fx, 0}, {1, 1, 1}, {10, 10, 10}, 1000));
  world.add_collider({SdfPlane{}});
  return world;
}

struct Subject {
  World world;
  World copy;
  std::vector<std::uint8_t> snapshot;
};

// Whatever replaces a world is timed with prepare(), which its next step would otherwise pay for.
constexpr std::pair<const char*, void (*)(Subject&)> kOperations[] = {
    {"step", [](Subject& it) { it.world.step(kFrame); }},
    {"save", [](Subject& it) { it.snapshot = save_snapshot(it.world); }},
    {"hash", [](Subject& it) { benchmark::DoNotOptimize(state_hash(it.world)); }},
    {"roll-back",
     [](Subject& it) {
       restore_snapshot(it.world, it.snapshot);
       it.world.prepare(kFrame);
     }},
    {"restore-into-empty",
     [](Subject& it) {
       it.world = World();
       restore_snapshot(it.world, it.snapshot);
       it.world.prepare(kFrame);
     }},
    {"assign-copy", [](Subject& it) {
       it.world = it.copy;
       it.world.prepare(kFrame);
     }}};

void time_operation(benchmark::State& state, World (*make)(), void (*operation)(Subject&)) {
  World world = make();
  world.step(kFrame);
  Subject subject{world, world, save_snapshot(world)};
  while (state.KeepRunning()) operation(subject);
  state.counters["bytes"] = static_cast<double>(subject.snapshot.size());
}

}  // namespace

int main(int count, char** words) {
  benchmark::Initialize(&count, words);
  for (const auto& [scene, make] : {std::pair{"cloth/", &cloth}, std::pair{"jelly/", &jelly}}) {
    for (const auto& [name, operation] : kOperations) {
      benchmark::RegisterBenchmark((std::string(scene) + name).c_str(), time_operation, make,
                                   operation)
          ->Unit(benchmark::kMillisecond);
    }
  }
  benchmark::RunSpecifiedBenchmarks();
}
