#pragma once

#include <filesystem>
#include <vector>

#include "commands/sweep/journal.hpp"

namespace validation {

/// A sweep with the figures of every point, in the grid's order.
struct FinishedSweep {
  Sweep sweep;
  std::vector<Figures> points;
};

/// Reads each journal that is named, and all those in each folder that is. @throws InputError
std::vector<Journal> read_journals(const std::vector<std::string>& paths);

/// @throws InputError for a shard that is foreign, given twice, missing or unfinished.
FinishedSweep merge(std::vector<Journal> journals);

}  // namespace validation
