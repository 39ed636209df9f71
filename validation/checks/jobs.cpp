#include "checks/jobs.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>

#include "checks/parallel.hpp"

namespace validation {

reports::Results run_jobs(std::span<const Job> jobs, const Filter& filter, unsigned threads,
                          const Progress& progress) {
  struct Task {
    const Job* job;
    reports::Results results;
  };
  std::vector<Task> tasks;
  for (const Job& job : jobs) {
    if (filter.may_select_from(job.id)) tasks.push_back({.job = &job});
  }

  std::mutex mutex;
  std::size_t done = 0;
  run_in_parallel(tasks.size(), threads, [&](std::size_t index) {
    Task& task = tasks[index];
    std::unique_lock lock(mutex);
    if (progress) progress(done, tasks.size(), task.job->id);
    lock.unlock();
    const auto start = std::chrono::steady_clock::now();
    task.job->run(task.results);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    for (reports::Case& entry : task.results.cases) entry.seconds = took.count();
    lock.lock();
    ++done;
  });

  reports::Results all;
  for (Task& task : tasks) {
    // A case that was cut short may not have reached the checks that the filter asks for.
    auto& checks = task.results.checks;
    std::erase_if(checks, [&](const reports::Check& check) {
      return !filter.selects(check.id) && !check.id.ends_with("/completes");
    });
    if (checks.empty()) continue;
    std::move(checks.begin(), checks.end(), std::back_inserter(all.checks));
    std::move(task.results.cases.begin(), task.results.cases.end(), std::back_inserter(all.cases));
  }
  return all;
}

}  // namespace validation
