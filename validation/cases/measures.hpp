#pragma once

// Figures of a run, and exact bounds, that several families use.

#include "cases/study.hpp"

namespace validation {

/// In each frame.
Samples kinetic_energy(const Run& run);
Samples kinetic_and_gravitational_energy(const Run& run);

/// The farthest that the total momentum gets from its start.
Precise momentum_drift(const Run& run);

/// From the first frame to the last.
Precise angular_momentum_change(const Run& run);

/// The most that a distance between two particles of the first deformable differs, in the last
/// frame, from the rest shape's.
Precise distortion(const Run& run);

/// The largest difference between two states, in any position, velocity or orientation, in SI
/// units.
Precise state_difference(const Frame& a, const Frame& b);

/// No later sample of the run's `energy` is above the first, but for rounding.
void never_gains(Study& study, const Claim& claim, const Run& run, const Samples& energy);

/// No difference at all, in metres, whatever the solver's arithmetic.
Bound no_difference(const std::string& reason);

/// For runs that do the same arithmetic in fixed point, where any bit of difference is a fault, but
/// whose inputs round differently in floating point.
Bound same_bits(const Study& study, const Run& run, const std::string& reason);

}  // namespace validation
