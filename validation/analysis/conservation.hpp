#pragma once

#include "analysis/mechanics.hpp"
#include "solvers/trajectory.hpp"

namespace validation {

/// Whether gravity, steady forces and loads, and kicks are all that can change the total momentum.
bool is_closed(const Scene& scene);

/// Whether nothing in a scene can add energy or take it away, as Mechanics counts it. A hard
/// constraint that the start breaks does take some.
bool is_conservative(const Scene& scene);

/// Whether nothing but kicks and bodies' steady forces can add energy to a scene.
bool is_passive(const Scene& scene);

/// How a run of a conservative scene keeps its energy.
struct EnergyDrift {
  double largest = 0;    ///< J, from the energy at the start
  double exchanged = 0;  ///< the most that passes between kinetic, gravitational and elastic
};

EnergyDrift energy_drift(const Trajectory& run, const Mechanics& mechanics);

/// The most by which any hard row or joint is broken in a frame, in metres. Angles count at the
/// turning radius.
Precise constraint_gap(const Scene& scene, const Frame& frame);
/// The most of that in a run, after its first frame.
Precise largest_constraint_gap(const Trajectory& run);

}  // namespace validation
