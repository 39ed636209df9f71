#include "threads.hpp"

#ifdef HOOKE_WITH_TBB
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <exception>
#include <mutex>
#include <optional>
#endif

namespace hooke {

#ifndef HOOKE_WITH_TBB

bool threads_available() { return false; }

void detail::share_among_threads(std::size_t count, std::size_t /*least*/, Substep& step,
                                 SharedWork work, const void* context) {
  work(context, 0, count, step);
}

#else

namespace {

// One for each thread that steps worlds, so that no two wait for each other.
tbb::task_arena& arena_of(int threads) {
  thread_local std::optional<tbb::task_arena> arena;
  if (!arena || arena->max_concurrency() != threads) arena.emplace(threads);
  return *arena;
}

class EarliestFailure {
 public:
  void record(std::size_t place, const StepSite& site) {
    const std::lock_guard lock(mutex_);
    if (exception_ && place_ < place) return;
    exception_ = std::current_exception();
    place_ = place;
    site_ = site;
  }

  void rethrow(StepSite& site) const {
    if (!exception_) return;
    site = site_;
    std::rethrow_exception(exception_);
  }

 private:
  std::mutex mutex_;
  std::exception_ptr exception_;
  std::size_t place_ = 0;
  StepSite site_;
};

}  // namespace

bool threads_available() { return true; }

void detail::share_among_threads(std::size_t count, std::size_t least, Substep& step,
                                 SharedWork work, const void* context) {
  static const int cores = tbb::info::default_concurrency();
  const int asked = step.execution.threads;
  const int threads = asked == 0 ? cores : std::min(asked, cores);
  // Several pieces for each thread, so that one that is held up delays the rest less.
  const std::size_t pieces = std::min(count / least, 8 * static_cast<std::size_t>(threads));
  const auto start_of = [&](std::size_t piece) {
    constexpr std::size_t kWholeBatches = 8;
    return piece == pieces ? count : count / kWholeBatches * piece / pieces * kWholeBatches;
  };

  EarliestFailure failure;
  arena_of(threads).execute([&] {
    tbb::parallel_for(std::size_t{0}, pieces, [&](std::size_t piece) {
      Substep own = step;
      try {
        work(context, start_of(piece), start_of(piece + 1), own);
      } catch (...) {
        failure.record(piece, own.site);
      }
    });
  });
  failure.rethrow(step.site);
}

#endif

}  // namespace hooke
