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
  /// The scene's laws should have stopped it, and the substep stepped over the contact.
  bool is_missed_contact = false;
};

/// The first time for each pair, earliest first; at most 20. Motion between frames is taken to be
/// straight. Shapes are deformables, colliders, and rigid bodies that were given a radius or a box.
/// A pair that starts overlapping, or that a row, a joint or a pin ties together, is taken to be
/// meant.
std::vector<PassThrough> pass_throughs(const Trajectory& run);

}  // namespace validation
