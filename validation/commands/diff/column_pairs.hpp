#pragma once

#include <string>
#include <vector>

#include "commands/diff/trajectory_reader.hpp"

namespace validation {

/// Where one column is in each of two files.
struct ColumnPair {
  std::size_t first;
  std::size_t second;
};

struct ColumnPairs {
  std::vector<ColumnPair> shared;     ///< by name, with the time first
  std::vector<std::string> unshared;  ///< a sentence for each file that has columns of its own
};

/// Of the columns that match one of `globs`, or with none of all.
ColumnPairs pair_columns(const TrajectoryReader& a, const TrajectoryReader& b,
                         const std::vector<std::string>& globs = {});

/// `'mass': vx` for the column `mass.vx`.
std::string subject_of(const std::string& column);

}  // namespace validation
