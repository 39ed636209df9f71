#pragma once

#include <string>

#include "results.hpp"

namespace reports {

struct TerminalStyle {
  bool colour = false;
  bool every_check = false;  ///< each case in full, in place of a line for each family
};

/// What `hooke validate` prints. Its last line is the verdict.
std::string to_terminal(const Results& results, const TerminalStyle& style);

/// What `hooke diff` prints.
std::string to_terminal(const Comparison& comparison, const TerminalStyle& style);

/// The title, then the columns, aligned.
std::string to_terminal(const Table& table);

/// Why `compare` gave that verdict, which says nothing of how accurate any solver is.
std::string_view meaning_in_comparison(Verdict verdict);

}  // namespace reports
