#pragma once

// The vibrations that long substeps would damp to nothing. Runs that all do so agree with one
// another, and are all wrong.

#include <optional>
#include <string>
#include <vector>

#include "solvers/trajectory.hpp"

namespace validation {

/// That of a spring, a clamp, a spring drive, a deformable or a curve, taken on its own.
struct Vibration {
  std::string name;
  double omega = 0;  ///< rad/s, undamped
  double damping_ratio = 0;
  /// The most, in metres, that it can swing by: from its stretch, and from the speeds that it
  /// meets.
  double amplitude = 0;
  /// If it can break, or its force has a limit: how far a wrong rebound could take a body.
  double rebound = 0;
  std::size_t body_a = kWorld;
  std::size_t body_b = kWorld;
  std::optional<std::size_t> deformable;
  bool is_struck = false;  ///< by a kick or a starting speed, so its bodies cannot be at rest
  bool is_forced = false;  ///< it is a curve, which runs that sample it too seldom may all miss
};

/// Of a run's scene, as far as that run shows them excited.
std::vector<Vibration> vibrations_in(const Trajectory& run);

/// The fewest substeps, from `least` up and to 10%, at which the scene's method leaves a vibration
/// alive for as long as it should last. One within `negligible` metres need not be.
double substeps_to_resolve(const Vibration& vibration, const Scene& scene, double negligible,
                           double least);

}  // namespace validation
