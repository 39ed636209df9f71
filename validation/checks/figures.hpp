#pragma once

// What a report shows of a case beside its checks.

#include <optional>
#include <string>
#include <vector>

#include "checks/run.hpp"

namespace validation {

/// Collects a case's overflow headroom and mesh picture for the report.
class CaseFigures {
 public:
  void add(const Run& run, const Solver& solver);
  void move_into(reports::Case& description);

 private:
  std::optional<reports::Headroom> headroom_;
  std::optional<reports::Picture> picture_;
  std::size_t tetrahedra_pictured_ = 0;
};

/// The coordinate that moves the most in a run, over what it should have been if `best` is given.
void plot_motion(Findings& findings, const Run& run, const std::string& name,
                 const Trajectory* best = nullptr, const std::string& best_name = "");

/// Adds a line to the case's one plot of error over time.
void plot_error(Findings& findings, const std::string& label, const std::vector<Gap>& errors,
                const std::string& title = "Error over time");

}  // namespace validation
