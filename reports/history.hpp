#pragma once

#include <span>
#include <string>

#include "figure_files.hpp"
#include "results.hpp"

namespace reports {

struct NamedResults {
  std::string name;  ///< of the file
  Results results;
};

/// A page that plots each figure across the runs, oldest first. Those that moved come first.
std::string to_history(std::span<const NamedResults> runs);
/// The plots of that page.
std::vector<NamedPlot> plots_of(std::span<const NamedResults> runs);

}  // namespace reports
