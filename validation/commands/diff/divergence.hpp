#pragma once

// Where two runs first differ. These functions throw InputError for a file that cannot be compared.

#include <string>
#include <vector>

#include "commands/common/tolerances.hpp"
#include "formats/input_stream.hpp"

namespace validation {

struct Divergence {
  bool found = false;
  std::string report;  ///< whole lines
};

/// Of two CSV files, by each cell's exact value. It reads no further than the first difference.
Divergence compare_trajectories(InputStream first, InputStream second);

/// Of two CSV files, to their ends: whether the columns that match `globs` are within the
/// tolerance. The report's last line begins with PASS or FAIL.
Divergence compare_within(InputStream first, InputStream second, const ToleranceSum& tolerance,
                          const std::vector<std::string>& globs);

Divergence compare_snapshots(InputStream first, InputStream second);

}  // namespace validation
