#pragma once

// The sections of report.html, in their order. One with nothing to say is empty.

#include <string>

#include "results.hpp"

namespace reports::page {

// first_screen.cpp
std::string verdict_section(const Results& results);
std::string cause_section(const Results& results);
std::string answer_section(const Results& results);
std::string failure_section(const Results& results);
std::string gate_section(const Results& results);
std::string warning_section(const Results& results);
std::string error_section(const Results& results);

// replay/section.cpp
/// In at most that many bytes, of which the scenes with the worst verdicts have the first share.
std::string replay_section(const Results& results, std::size_t bytes);

/// How much of each case is shown.
struct Detail {
  std::size_t figures;         ///< of a case with no failure
  std::size_t failed_figures;  ///< of one with some
  std::size_t rows;            ///< of any table
  std::size_t cases;           ///< in all, those with failures first
};

// cases.cpp
std::string case_section(const Results& results, const Detail& detail);

// appendices.cpp
std::string promise_section(const Results& results);
std::string headroom_section(const Results& results);
std::string provenance_section(const Results& results);

/// A case that sets solvers side by side. Its table says more than its checks, and its largest
/// error is only that of its worst solver.
bool is_comparison(const Case& entry);

}  // namespace reports::page
