#pragma once

#include <functional>
#include <span>
#include <string>

#include "checks/filter.hpp"
#include "results.hpp"

namespace validation {

/// One case waiting to be judged.
struct Job {
  std::string id;  ///< family/case
  std::string claim;
  std::function<void(reports::Results&)> run;
};

/// Told, one call at a time, how many jobs are done, of how many, and which has just begun.
using Progress = std::function<void(std::size_t done, std::size_t total, const std::string& id)>;

/// Runs the jobs that the filter may select from, on that many threads, and gives the selected
/// checks in the jobs' order. The results do not depend on the threads.
/// @throws what the first job to throw, in that order, threw.
reports::Results run_jobs(std::span<const Job> jobs, const Filter& filter, unsigned threads,
                          const Progress& progress = {});

}  // namespace validation
