#include "execution/thread_pool.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <optional>

namespace hooke::detail {

int core_count() { return tbb::info::default_concurrency(); }

void run_in_pool(int threads, std::size_t pieces, PieceWork work, void* context) {
  // One for each thread that steps worlds, so that no two wait for each other.
  thread_local std::optional<tbb::task_arena> arena;
  if (!arena || arena->max_concurrency() != threads) arena.emplace(threads);
  arena->execute([&] {
    tbb::parallel_for(std::size_t{0}, pieces, [&](std::size_t piece) { work(context, piece); });
  });
}

}  // namespace hooke::detail
