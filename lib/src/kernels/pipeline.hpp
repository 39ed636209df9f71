#pragma once

// A kernel is a class Kernel<L, Job>. It does a Job for one batch of L::kWidth items, in stages
// that pass their results on in its members. Only the last stage writes, and it has no doubts.
//
// One stage is a long chain of products, each waiting for the last. So each stage is run for
// several batches in turn, and the processor overlaps them.

#include <algorithm>

#include "lanes/change.hpp"
#include "lanes/memory.hpp"

namespace hooke::detail {

template <class L, class Job>
class Kernel;

/// What every kernel starts with.
template <class L, class Job>
struct Batch {
  typename Job::Item* first;
  Guard<L> guard;
  /// What cannot move is shared with other lanes and threads, so its lanes write here instead.
  Vec3 spare;

  [[nodiscard]] auto items() const { return Each<L, typename Job::Item>::from(first); }
};

/// Does whole batches until it has a doubt, and says how many items that was. No two items may
/// share anything that moves.
template <class L, class Job>
HOOKE_FLATTEN std::size_t run_batches(typename Job::Item* items, std::size_t count,
                                      const Job& shared_job, Substep& step) {
  using Solver = Kernel<L, Job>;
  constexpr std::size_t kOverlapped = L::kWholeRange ? 1 : 4;
  const Job job = shared_job;  // which the compiler now knows that no store can change
  std::array<Solver, kOverlapped> group;

  std::size_t done = 0;
  while (const std::size_t size = std::min((count - done) / L::kWidth, kOverlapped)) {
    for (std::size_t i = 0; i < size; ++i) {
      group[i].first = items + done + i * L::kWidth;
      group[i].guard.start(step);
      group[i].guard.doubt_if(is_extreme(job.h));
    }
    Solver::stages([&](const auto& stage) {
      for (std::size_t i = 0; i < size; ++i) stage(group[i], job);
    });
    for (std::size_t i = 0; i < size; ++i, done += L::kWidth) {
      if (group[i].guard.has_doubt()) return done;
      group[i].write(job);
    }
  }
  return done;
}

}  // namespace hooke::detail
