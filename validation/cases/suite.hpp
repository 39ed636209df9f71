#pragma once

// The built-in suite. To add a check, write a few lines in a case; to add a case, a function and a
// line in its family's list; to add a family, a file and a line in suite.cpp.

#include <string>
#include <vector>

#include "cases/study.hpp"
#include "checks/jobs.hpp"

namespace validation {

struct SuiteCase {
  std::string name;
  std::string claim;
  std::function<void(Study&)> run;
  bool thorough_only = false;
};

using Family = std::vector<SuiteCase>;

/// A job for each case. One that throws fails, or is unsupported, and the others go on.
std::vector<Job> suite_jobs(const Solver& solver, bool thorough);

}  // namespace validation
