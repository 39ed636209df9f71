#pragma once

#include "results.hpp"
#include "solvers/trajectory.hpp"

namespace validation {

/// Marks the first frames that were kept, then ever fewer, and the last.
reports::FrameHashes frame_hashes_of(const Trajectory& run);

}  // namespace validation
