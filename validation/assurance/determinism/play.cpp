#include "play.hpp"

#include <bit>
#include <stdexcept>
#include <type_traits>

#include "hooke/snapshot.hpp"

namespace determinism {

using namespace hooke;

namespace {

std::string this_machine() {
  return std::to_string(8 * sizeof(std::size_t)) + "-bit" +
         (std::endian::native == std::endian::big ? ", big-endian" : "") +
         (std::is_signed_v<char> ? "" : ", unsigned char") +
#ifdef __FAST_MATH__
         ", fast math" +
#endif
         (HOOKE_NATIVE_INT128 ? "" : ", no __int128");
}

World started(const Scene& scene, const Execution& execution) {
  World world = scene.build();
  WorldSettings settings = world.settings();
  settings.execution = execution;
  world.set_settings(settings);
  return world;
}

Run play(const Scene& scene, const std::string& way, const Execution& execution,
         const Run* expected) try {
  Run run{scene.name, way};
  World world = started(scene, execution);
  const int first = way == kRestored ? scene.checkpoint() : 0;
  if (way == kRestored) restore_snapshot(world, expected->snapshots.at(first));

  for (int number = first; number <= scene.frames; ++number) {
    Frame& frame = run.frames[number];
    if (number > first) frame.results = scene.advance(world, number);
    frame.hash = state_hash(world);
    const bool differs = expected != nullptr && frame.hash != expected->frames.at(number).hash;
    if (differs || (way == kPortable && number == scene.checkpoint()))
      run.snapshots[number] = save_snapshot(world);
    if (differs) break;
  }
  return run;
} catch (const std::exception& error) {
  throw std::runtime_error("scene " + scene.name + ", " + way + ": " + error.what());
}

}  // namespace

World world_at(const Scene& scene, int frame) {
  World world = started(scene, {Path::portable});
  for (int number = 1; number <= frame; ++number) scene.advance(world, number);
  return world;
}

Record expected_record(std::span<const Scene> scenes) {
  Record record{this_machine()};
  for (const Scene& scene : scenes)
    record.runs.push_back(play(scene, kPortable, {Path::portable}, nullptr));
  return record;
}

Record target_record(std::span<const Scene> scenes, const Record& expected) {
  Record record{this_machine()};
  for (const Scene& scene : scenes) {
    const Run* wanted = expected.find(scene.name, kPortable);
    if (wanted == nullptr) continue;
    const auto add = [&](const std::string& way, const Execution& execution) {
      record.runs.push_back(play(scene, way, execution, wanted));
    };
    for (const Path path : {Path::portable, Path::scalar, Path::avx2, Path::avx512})
      if (available(path)) add(describe(path), {path});
    if (threads_available()) add("3 threads", {.threads = 3});
    add(kRestored, {});
  }
  return record;
}

}  // namespace determinism
