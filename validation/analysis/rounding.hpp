#pragma once

#include <string>

#include "solvers/trajectory.hpp"

namespace validation {

/// The most that rounding can do to a run whose motion does not magnify errors.
/// docs/reference/method.md derives it.
struct RoundingBound {
  Precise position;  ///< m
  Precise velocity;  ///< m/s, with what position errors can turn into: position / h
  /// m/s, from the rounding of velocities alone. Times the total mass it bounds momentum, which
  /// equal and opposite impulses keep whatever the positions.
  Precise velocity_noise;
  std::string basis;
  /// What the roundings of one substep alone can do, in m and m/s; the second with the inputs'.
  Precise substep_position;
  Precise substep_velocity;
  /// m: what a method that converges may leave of one substep's contacts, where they magnify
  /// rounding. It is no part of the bounds above.
  Precise substep_contacts;
};

/// For a solver with this arithmetic. The run gives the sizes and speeds that the scene reaches.
RoundingBound rounding_bound(const Trajectory& run, const Arithmetic& arithmetic);

}  // namespace validation
