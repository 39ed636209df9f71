#pragma once

// Where two runs first differ. Both functions throw InputError for a file that cannot be compared.

#include <string>

#include "formats/input_stream.hpp"

namespace validation {

struct Divergence {
  bool found = false;
  std::string report;  ///< whole lines
};

/// Of two CSV files, by each cell's exact value. It reads no further than the first difference.
Divergence compare_trajectories(InputStream first, InputStream second);

Divergence compare_snapshots(InputStream first, InputStream second);

}  // namespace validation
