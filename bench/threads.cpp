// Two threads against one, in wall time.

#include <fmt/format.h>
#include <sched.h>

#include "families.hpp"
#include "table.hpp"
#include "timing.hpp"
#include "worlds.hpp"

namespace bench {
namespace {

constexpr double kMust = 1.6;
constexpr double kAim = 1.8;
constexpr double kLeastForSmall = 0.9;  // no loss, within the noise of a wall clock
constexpr std::size_t kLarge = 100'000;

struct Work {
  std::string kind;
  std::size_t constraints;
  std::function<hooke::World(const hooke::Execution&)> build;

  [[nodiscard]] std::string name(int threads) const {
    return fmt::format("threads/{}:{}/{}", kind, constraints, threads);
  }
};

template <class Scene>
Work work(const char* kind, const Scene& scene) {
  return {kind, scene.constraints(),
          [scene](const hooke::Execution& execution) { return to_world(scene, execution); }};
}

const std::vector<Work>& works() {
  static const std::vector all{work("springs", make_net({.side = side_for(kLarge)})),
                               work("tetrahedra", make_block({40, 25, 20})),
                               work("springs", make_net({.side = side_for(100)})),
                               work("tetrahedra", make_block({2, 2, 2}))};
  return all;
}

/// Why a second thread cannot help here; empty if it can.
std::string obstacle() {
  if (!hooke::threads_available()) return "built without oneTBB";
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 && CPU_COUNT(&cores) < 2 ? "one core" : "";
}

}  // namespace

void register_threads() {
  for (const Work& each : works()) {
    for (const int threads : {1, 2}) {
      register_frames({each.name(threads), each.constraints, 2 * frames_for(each.constraints),
                       /*wall_time=*/true},
                      [&each, threads] { return stepper_of(each.build({.threads = threads})); });
    }
  }
}

bool summarise_threads(const Recorder& recorder) {
  Table table("Threads",
              {"scene", "1 thread, ns", "2 threads, ns", "gain", "must reach", "aim for"});
  for (const Work& each : works()) {
    const auto one = recorder.figure(each.name(1));
    const auto two = recorder.figure(each.name(2));
    if (!one || !two) continue;
    const Figure gain = *one / *two;
    Table::Cells row{with_commas(each.constraints) + " " + each.kind, nanoseconds(one),
                     nanoseconds(two), gain.text(1, 2)};
    if (const std::string reason = obstacle(); !reason.empty()) {
      row.push_back("skipped: " + reason);
    } else if (each.constraints < kLarge) {
      row.push_back(
          table.verdict(fmt::format("{}×", kLeastForSmall), gain.median >= kLeastForSmall));
    } else {
      row.push_back(table.verdict(fmt::format("{}×", kMust), gain.median >= kMust));
      row.push_back(aim(fmt::format("{}×", kAim), gain.median >= kAim));
    }
    table.print(row);
  }
  return table.all_met();
}

}  // namespace bench
