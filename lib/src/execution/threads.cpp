#include "execution/threads.hpp"

#ifdef HOOKE_WITH_TBB
#include <algorithm>
#include <exception>
#include <mutex>

#include "execution/thread_pool.hpp"
#endif

#ifdef HOOKE_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace hooke {
namespace {

void run_tasks_in_turn(std::size_t count, detail::Substep& step, detail::Task task,
                       const void* context) {
  if (count == 1) return task(context, 0, step);
  for (std::size_t index = 0; index < count; ++index) {
    detail::Substep own = step;
    try {
      task(context, index, own);
    } catch (...) {
      step.site = own.site;
      throw;
    }
  }
}

}  // namespace

#ifndef HOOKE_WITH_TBB

bool threads_available() { return false; }

int detail::thread_count(const Execution& /*execution*/) { return 1; }

void detail::share_among_threads(std::size_t count, std::size_t /*least*/, Substep& step,
                                 SharedWork work, const void* context) {
  work(context, 0, count, step);
}

void detail::run_tasks(std::size_t count, Substep& step, Task task, const void* context) {
  run_tasks_in_turn(count, step, task, context);
}

#else

namespace {

// Tells the thread sanitizer that what came before each release() comes before the next acquire().
struct Handover {
#ifdef HOOKE_THREAD_SANITIZER
  void release() { __tsan_release(this); }
  void acquire() { __tsan_acquire(this); }
#else
  void release() {}
  void acquire() {}
#endif
};

// With a handover each way, so that nothing orders one piece before another.
template <class Work>
void fork_and_join(int threads, std::size_t pieces, const Work& work) {
  struct Region {
    const Work& work;
    Handover fork;
    Handover join;
  } region{work};
  const detail::PieceWork call = [](void* context, std::size_t piece) {
    Region& shared = *static_cast<Region*>(context);
    shared.fork.acquire();
    shared.work(piece);
    shared.join.release();
  };
  region.fork.release();
  detail::run_in_pool(threads, pieces, call, &region);
  region.join.acquire();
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

int detail::thread_count(const Execution& execution) {
  if (execution.threads == 1) return 1;
  static const int cores = core_count();
  return execution.threads == 0 ? cores : std::min(execution.threads, cores);
}

void detail::share_among_threads(std::size_t count, std::size_t least, Substep& step,
                                 SharedWork work, const void* context) {
  const int threads = thread_count(step.execution);
  // Two pieces for each thread, so that one that is held up delays the rest less. More would be too
  // short for their memory to be fetched ahead.
  const std::size_t pieces = std::min(count / least, 2 * static_cast<std::size_t>(threads));
  const auto start_of = [&](std::size_t piece) {
    return piece == pieces ? count : count / kWholeBatches * piece / pieces * kWholeBatches;
  };

  EarliestFailure failure;
  fork_and_join(threads, pieces, [&](std::size_t piece) {
    Substep own = step;
    try {
      work(context, start_of(piece), start_of(piece + 1), own);
    } catch (...) {
      failure.record(piece, own.site);
    }
  });
  failure.rethrow(step.site);
}

void detail::run_tasks(std::size_t count, Substep& step, Task task, const void* context) {
  if (count < 2 || step.execution.threads == 1)
    return run_tasks_in_turn(count, step, task, context);
  EarliestFailure failure;
  fork_and_join(thread_count(step.execution), count, [&](std::size_t index) {
    Substep own = step;
    own.execution.threads = 1;
    try {
      task(context, index, own);
    } catch (...) {
      failure.record(index, own.site);
    }
  });
  failure.rethrow(step.site);
}

#endif

}  // namespace hooke
