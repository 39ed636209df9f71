#pragma once

// The built-in suite. To add a check, write a few lines in a case; to add a case, a function and an
// entry in its family's list, with its citation and the promises that it keeps; to add a family, a
// file and a line in suite.cpp.

#include <span>
#include <string>
#include <vector>

#include "cases/citations.hpp"
#include "cases/promises.hpp"
#include "cases/study.hpp"
#include "checks/jobs.hpp"

namespace validation {

struct SuiteCase {
  std::string name;
  std::string claim;
  std::function<void(Study&)> run;
  Citation source;
  std::vector<Promise> keeps;  ///< with all its checks
  bool thorough_only = false;
};

using Family = std::vector<SuiteCase>;

/// A job for each case. One that throws fails, or is unsupported, and the others go on.
std::vector<Job> suite_jobs(const Solver& solver, bool thorough);

/// Every promise, with globs for the checks that keep it, and those of `checks` that they select.
std::vector<reports::Promise> promises_held_by(std::span<const reports::Check> checks);

}  // namespace validation
