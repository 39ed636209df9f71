#include "checks/jobs.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>

#include "checks/parallel.hpp"
#include "replay.hpp"
#include "wording.hpp"

namespace validation {
namespace {

// Each case that may follow from a cause brings it along, so that a filter cannot lose it.
void merge_cause(reports::Cause cause, const Filter& filter, std::vector<reports::Cause>& all) {
  for (std::vector<std::string>* ids : {&cause.checks, &cause.may_explain})
    std::erase_if(*ids, [&](const std::string& id) { return !filter.selects(id); });
  if (cause.checks.empty() && cause.may_explain.empty()) return;
  const auto same = std::ranges::find_if(all, [&](const reports::Cause& other) {
    return other.found_in == cause.found_in && other.sentence == cause.sentence;
  });
  if (same == all.end()) {
    all.push_back(std::move(cause));
  } else {
    std::ranges::move(cause.may_explain, std::back_inserter(same->may_explain));
  }
}

/// Of many scenes' replays, only those that the page can show stay in memory: the worst verdicts'.
class FewReplays {
 public:
  void add(std::size_t job, reports::Results& results) {
    if (results.cases.size() != 1 || !results.cases[0].replay) return;
    kept_[{-static_cast<int>(reports::verdict_of(results)), job}] = &results.cases[0];
    if (kept_.size() <= reports::Replay::kMostOnAPage) return;
    auto& replay = kept_.extract(std::prev(kept_.end())).mapped()->replay;
    replay = std::make_shared<const reports::Replay>(reports::Replay{.errors = replay->errors});
  }

 private:
  std::map<std::pair<int, std::size_t>, reports::Case*> kept_;
};

}  // namespace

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
  FewReplays replays;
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
    replays.add(index, task.results);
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
    for (reports::Cause& cause : task.results.causes)
      merge_cause(std::move(cause), filter, all.causes);
  }
  return all;
}

}  // namespace validation
