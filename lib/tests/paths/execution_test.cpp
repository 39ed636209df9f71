// Choosing a path, and sharing work among threads.

#include <thread>

#include "../busy_world.hpp"
#include "../support.hpp"
#include "execution/executor.hpp"
#include "hooke/snapshot.hpp"
#include "variants.hpp"

namespace hooke::tests {
namespace {

using namespace detail;

TEST(Execution, EachPathHasItsOwnKernelsAndAutomaticTheWidest) {
  EXPECT_EQ(kernels_of(Path::portable).scalar, nullptr);
  EXPECT_EQ(kernels_of(Path::scalar).vector, nullptr);
  EXPECT_EQ(kernels_of(Path::scalar).scalar->width, 1);
  Path widest = Path::scalar;
  for (const auto& [path, width] : {std::pair{Path::avx2, 4U}, {Path::avx512, 8U}}) {
    if (!available(path)) continue;
    EXPECT_EQ(kernels_of(path).vector->width, width);
    const Kernels* narrow = kernels_of(path).narrow;
    EXPECT_EQ(narrow == nullptr ? 0 : 2 * narrow->width, path == Path::avx512 ? width : 0);
    widest = path;
  }
  EXPECT_EQ(fastest_path(), widest);
  EXPECT_EQ(kernels_of(Path::automatic).vector, kernels_of(widest).vector);
  const Trial trial{busy_world(), kFrame};
  EXPECT_TRUE(same(play(trial), play(trial, Execution{Path::automatic})));
}

TEST(Execution, OneThatCannotBeHadIsRefusedAndChangesNothing) {
  const Processor usual = std::exchange(processor(), Processor());
  const std::array<std::pair<Execution, const char*>, 4> refusals{
      {{{.path = Path::avx2}, "lacks the path"},
       {{.path = Path::avx512}, "lacks the path"},
       {{.path = static_cast<Path>(99)}, "lacks the path"},
       {{.threads = -1}, "threads must not be negative"}}};
  for (const auto& refusal : refusals) {
    const WorldSettings settings{.substeps = 3, .execution = refusal.first};
    EXPECT_TRUE(throws(refusal.second, [&] { (void)World(settings); }));

    World world = busy_world();
    EXPECT_TRUE(throws(refusal.second, [&] { world.set_settings(settings); }));
    EXPECT_EQ(world.settings().execution, Execution());
    EXPECT_EQ(state_hash(world), state_hash(busy_world()));

    DeformableBody body = particles_at({{1, 2, 3}});
    body.velocities[0].x = 1;
    body.config.execution = refusal.first;
    EXPECT_TRUE(throws(refusal.second, [&] { body.step(kFrame); }));
    EXPECT_EQ(body.positions[0], (Vec3{1, 2, 3}));
  }
  processor() = usual;
}

TEST(Threads, EachItemIsVisitedOnce) {
  for (const int threads : {0, 1, 2, 3, 1000}) {
    for (const std::size_t count : {0, 1, 31, 32, 33, 47, 48, 1000, 4099}) {
      std::vector<int> visits(count);
      Substep step{.execution = {.threads = threads}};
      share_each(visits, 16, step, [](int& each, Substep&) { ++each; });
      EXPECT_EQ(visits, std::vector(count, 1)) << count << " on " << threads;
    }
  }
}

TEST(Threads, TheEarliestFailureIsReportedWithItsSite) {
  for (const std::size_t earliest : {0, 300, 999}) {
    Substep step{.execution = {.threads = 0}};
    const auto fail = [&](std::size_t begin, std::size_t end, Substep& own) {
      if (end <= earliest) return;
      own.at(StepSite::Kind::spring, std::max(begin, earliest));
      throw std::runtime_error(begin <= earliest ? "earliest" : "later");
    };
    EXPECT_TRUE(throws<std::runtime_error>("earliest", [&] { share(1000, 16, step, fail); }));
    EXPECT_EQ(step.site.index, earliest);
  }
}

TEST(Threads, SeveralMayReadOneWorldAndStepTheirOwnCopies) {
  const World shared = busy_world();
  std::array<std::uint64_t, 3> hashes{};
  std::vector<std::thread> threads;
  threads.reserve(hashes.size());
  for (std::uint64_t& hash : hashes) {
    threads.emplace_back([&] {
      World own = shared;
      own.set_spring(0, shared.springs()[0]);
      run(own, 1);
      hash = state_hash(own);
    });
  }
  for (std::thread& thread : threads) thread.join();
  World alone = shared;
  run(alone, 1);
  for (const std::uint64_t hash : hashes) EXPECT_EQ(hash, state_hash(alone));
}

}  // namespace
}  // namespace hooke::tests
