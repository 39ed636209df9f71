#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "output_file.hpp"
#include "results.hpp"

namespace reports {

struct NamedPlot {
  std::string subject;  ///< such as its case's id; may be empty
  Plot plot;
};

/// Those of the cases and of their replays.
std::vector<NamedPlot> plots_of(const Results& results);

/// An SVG and a CSV for each plot. Their names differ even where capitals do not count, and hold
/// only `a-z`, `0-9` and `-`.
std::vector<FileText> figure_files(std::span<const NamedPlot> plots,
                                   const std::filesystem::path& folder);

}  // namespace reports
