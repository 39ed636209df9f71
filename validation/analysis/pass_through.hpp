#pragma once

#include <string>
#include <vector>

#include "solvers/trajectory.hpp"

namespace validation {

/// Two shapes that went into or through each other.
struct PassThrough {
  std::string first;  ///< `deformable 'cube'`
  std::string second;
  double time = 0;  ///< at which it was first seen
  /// The scene's laws should have stopped it.
  bool is_missed_contact = false;
};

/// The first time for each pair, earliest first; at most 20. Motion between frames is taken to be
/// straight. A pair that a row, a joint or a pin ties together is taken to be meant. So is one that
/// starts overlapping, without [contact]; and with it, one that is ignored or cannot be pushed.
std::vector<PassThrough> pass_throughs(const Trajectory& run);

/// The same, of a run by this solver. A body that contacts steer need not go straight from frame
/// to frame, so under [contact] what those show is looked for again, in a run that has a frame for
/// every substep.
std::vector<PassThrough> pass_throughs(const Trajectory& run, const Solver& solver);

/// Under [contact], the pairs that overlap in a frame by over half the lesser thickness.
std::vector<PassThrough> deep_overlaps(const Scene& scene, const Frame& frame);

}  // namespace validation
