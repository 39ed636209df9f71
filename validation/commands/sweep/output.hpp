#pragma once

#include <string>

#include "commands/common/commands.hpp"
#include "commands/common/figures_flag.hpp"
#include "commands/sweep/merge.hpp"

namespace validation {

/// How `sweep` and `merge` both end.
struct SweepOutput {
  std::string folder = "hooke-sweep";
  bool strict = false;
  FiguresFlag figure_files;

  void declare(Flags& flags);
  /// Writes the tables and the reports, and prints the overview.
  [[nodiscard]] ExitStatus write(const FinishedSweep& finished, const std::string& command_line,
                                 const std::string& path = "") const;
};

}  // namespace validation
