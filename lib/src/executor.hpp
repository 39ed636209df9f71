#pragma once

// Does a job's items with the path and the threads that Substep::execution asks for.

#include <algorithm>
#include <span>

#include "kernels/jobs.hpp"
#include "paths/paths.hpp"
#include "threads.hpp"

namespace hooke::detail {

/// The kernels that a path tries in turn, before the portable ones. Either may be null.
struct PathKernels {
  const Kernels* vector = nullptr;
  const Kernels* scalar = nullptr;
};

/// The path must be available.
PathKernels kernels_of(Path path);

template <class Job>
void run_on_one_thread(const Job& job, std::span<typename Job::Item> items, PathKernels path,
                       Substep& step) {
  const auto attempt = [&](const Kernels* kernels, std::size_t most) -> std::size_t {
    if (kernels == nullptr || most < kernels->width) return 0;
    const std::size_t done = std::get<Runner<Job>>(kernels->runners)(items.data(), most, job, step);
    items = items.subspan(done);
    return done;
  };
  while (!items.empty()) {
    attempt(path.vector, items.size());
    // What is left starts with less than a batch, or with a batch that was in doubt.
    const std::size_t batch =
        path.vector == nullptr ? items.size() : std::min(items.size(), path.vector->width);
    if (attempt(path.scalar, batch) == batch) continue;
    Job::locate(items.front(), step);
    attempt(&kPortableKernels, 1);
  }
}

/// No two items may share anything that moves. If several fail, the first is reported.
template <class Job>
void run(const Job& job, std::span<typename Job::Item> items, Substep& step) {
  const PathKernels path = kernels_of(step.execution.path);
  share(items.size(), Job::kShare, step, [&](std::size_t begin, std::size_t end, Substep& own) {
    run_on_one_thread(job, items.subspan(begin, end - begin), path, own);
  });
}

}  // namespace hooke::detail
