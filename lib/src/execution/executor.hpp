#pragma once

// Does a job's items with the path and the threads that Substep::execution asks for. A Job holds
// what a pass's items have in common, and names:
//   Item     what it is done for
//   kShare   the fewest items that repay a thread: some 20 µs of work
//   locate   the item, for an error's message

#include <algorithm>
#include <span>

#include "execution/threads.hpp"

namespace hooke::detail {

/// run_batches(), for some lanes.
template <class Job>
using Runner = std::size_t (*)(typename Job::Item*, std::size_t, const Job&, Substep&);

/// A job's kernels on one path, in the order that they are tried. Only the last is never null.
template <class Job>
struct Runners {
  std::size_t width = 1;  ///< of `vector`
  Runner<Job> vector = nullptr;
  Runner<Job> narrow = nullptr;  ///< of half that width, for what is left over
  Runner<Job> scalar = nullptr;
  Runner<Job> portable = nullptr;
};

/// The backends define it for each job. The path must be available.
template <class Job>
Runners<Job> runners_of(Path path);

template <class Job>
void run_on_one_thread(const Job& job, std::span<typename Job::Item> items,
                       const Runners<Job>& path, Substep& step) {
  const auto attempt = [&](Runner<Job> runner, std::size_t most) -> std::size_t {
    if (runner == nullptr) return 0;
    const std::size_t done = runner(items.data(), most, job, step);
    items = items.subspan(done);
    return done;
  };
  while (!items.empty()) {
    if (items.size() >= path.width) attempt(path.vector, items.size());
    if (items.size() < path.width && 2 * items.size() >= path.width)
      attempt(path.narrow, items.size());
    // What is left starts with less than a batch, or with a batch that asked for the fallback. All
    // of that batch is done here, so that the next one starts where it would have.
    std::size_t left = path.vector == nullptr ? items.size() : std::min(items.size(), path.width);
    while (left > 0 && (left -= attempt(path.scalar, left)) > 0) {
      Job::locate(items.front(), step);
      left -= attempt(path.portable, 1);
    }
  }
}

/// No two items may share anything that moves. If several fail, the first is reported.
template <class Job>
void run(const Job& job, std::span<typename Job::Item> items, Substep& step) {
  const Runners<Job> path = runners_of<Job>(step.execution.path);
  share(items.size(), Job::kShare, step, [&](std::size_t begin, std::size_t end, Substep& own) {
    run_on_one_thread(job, items.subspan(begin, end - begin), path, own);
  });
}

}  // namespace hooke::detail
