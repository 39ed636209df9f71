#pragma once

// A kernel is a class Kernel<L, Job>. It does a Job for one batch of L::kWidth items, in stages
// that pass their results on in its members. Only the last stage writes, and it never falls back.
//
// One stage is a long chain of products, each waiting for the last. So each stage is run for
// several batches in turn, and the processor overlaps them.

#include <algorithm>

#include "arithmetic/lanes/change.hpp"
#include "arithmetic/lanes/kept.hpp"
#include "execution/substep.hpp"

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

  /// If so, several batches would not fit in the nearest cache, and they are not overlapped.
  static bool is_large(const Job& /*job*/) { return false; }

  [[nodiscard]] auto items() const { return Each<L, typename Job::Item>::from(first); }
};

[[gnu::always_inline]] inline void prefetch_span(const void* first, std::size_t size) {
  constexpr std::size_t kLine = 64;
  for (std::size_t at = 0; at < size; at += kLine)
    __builtin_prefetch(static_cast<const char*>(first) + at);
}

template <class T>
void prefetch_whole(const T& object) {
  prefetch_span(&object, sizeof(T));
}

/// Asks memory for the bodies of the batch that is `lead` items on, and for the items as far again.
/// A kernel that reads more than those has a look_ahead() of its own.
template <class L, class Job>
void prefetch(typename Job::Item* items, std::size_t count, std::size_t lead, const Job& job) {
  if (2 * lead + L::kWidth > count) return;
  if constexpr (requires { Kernel<L, Job>::look_ahead(*items, job); }) {
    for (std::size_t lane = 0; lane < L::kWidth; ++lane) {
      prefetch_whole(items[2 * lead + lane]);
      Kernel<L, Job>::look_ahead(items[lead + lane], job);
    }
  } else if constexpr (requires { job.bodies[items->bodies[0]]; }) {
    for (std::size_t lane = 0; lane < L::kWidth; ++lane) {
      prefetch_whole(items[2 * lead + lane]);
      for (const auto body : items[lead + lane].bodies) prefetch_whole(job.bodies[body]);
    }
  }
}

/// Does whole batches until one needs the fallback, and says how many items that was. No two items
/// may share anything that moves.
template <class L, class Job>
HOOKE_FLATTEN std::size_t run_batches(typename Job::Item* items, std::size_t count,
                                      const Job& shared_job, Substep& step) {
  using Solver = Kernel<L, Job>;
  constexpr std::size_t kOverlapped = L::kWholeRange ? 1 : 4;
  const Job job = shared_job;  // which the compiler now knows that no store can change
  std::array<Solver, kOverlapped> group;
  const std::size_t together = Solver::is_large(job) ? 1 : kOverlapped;
  // From here the scene has outgrown the nearest caches, which is soon for a kernel that reads
  // much.
  constexpr bool kReadsMuch = requires { Solver::look_ahead(*items, job); };
  const bool is_long = count >= (kReadsMuch ? Job::kShare : 2048);

  std::size_t done = 0;
  while (const std::size_t size = std::min((count - done) / L::kWidth, together)) {
    for (std::size_t i = 0; i < size; ++i) {
      group[i].first = items + done + i * L::kWidth;
      group[i].guard.start(step.site);
      group[i].guard.fall_back_if(is_extreme(job.h));
    }
    Solver::stages([&](const auto& stage) {
      for (std::size_t i = 0; i < size; ++i) stage(group[i], job);
    });
    for (std::size_t i = 0; i < size; ++i, done += L::kWidth) {
      if (group[i].guard.falls_back()) return done;
      if (is_long) prefetch<L>(items + done, count - done, kOverlapped * L::kWidth, job);
      group[i].write(job);
    }
  }
  return done;
}

}  // namespace hooke::detail
