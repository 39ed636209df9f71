#pragma once

#include <cstddef>

#include "execution/substep.hpp"

namespace hooke::detail {

using SharedWork = void (*)(const void* context, std::size_t begin, std::size_t end, Substep& step);

/// Each range that share() makes starts at a multiple of this, so that it splits no batch.
inline constexpr std::size_t kWholeBatches = 8;

/// How many threads a step takes.
int thread_count(const Execution& execution);

void share_among_threads(std::size_t count, std::size_t least, Substep& step, SharedWork work,
                         const void* context);

/// Calls `work(begin, end, step)` for ranges that together are [0, count): at once, if there are
/// threads and each can have `least`. If several throw, the exception and the site are those of the
/// earliest range, as they would be with one thread.
template <class Work>
void share(std::size_t count, std::size_t least, Substep& step, const Work& work) {
  if (step.execution.threads == 1 || count < 2 * least) return work(std::size_t{0}, count, step);
  const SharedWork call = [](const void* context, std::size_t begin, std::size_t end,
                             Substep& own) {
    (*static_cast<const Work*>(context))(begin, end, own);
  };
  share_among_threads(count, least, step, call, &work);
}

/// The same for `visit(item, step)` on each of a list's items.
template <class Items, class Visit>
void share_each(Items&& items, std::size_t least, Substep& step, const Visit& visit) {
  share(items.size(), least, step, [&](std::size_t begin, std::size_t end, Substep& own) {
    for (std::size_t index = begin; index < end; ++index) visit(items[index], own);
  });
}

using Task = void (*)(const void* context, std::size_t index, Substep& step);

void run_tasks(std::size_t count, Substep& step, Task task, const void* context);

/// Calls `work(index, step)` for each index under `count`, on whichever thread is free. If there
/// are several, each has one thread to itself and starts from the caller's site, and the earliest
/// that throws is reported.
template <class Work>
void share_tasks(std::size_t count, Substep& step, const Work& work) {
  const Task task = [](const void* context, std::size_t index, Substep& own) {
    (*static_cast<const Work*>(context))(index, own);
  };
  run_tasks(count, step, task, &work);
}

}  // namespace hooke::detail
