#pragma once

// Scenes that several families use. Only the pendulum has a spring to `world`.

#include "cases/study.hpp"

namespace validation {

inline const Number kGravity = "9.81";

/// Two unequal boxes, turned and spinning, on a stretched spring between off-centre anchors.
Scene tumbling_pair(const Number& rest_length);

/// The problem in the driver of Cash's MEBDF integrator, and a run's distance at its end, t = 10 s,
/// from the answer there, which is good to 1e-8 m.
Scene stiff_pendulum();
Precise stiff_pendulum_error(const Trajectory& run);

/// The tumbling pair, clamped at both ends, with every kind of damper.
Scene damped_clamps();

/// A soft cube of 1 kg and side 0.5 m, of one cell, about the origin.
Deformable soft_cube();

/// A little of everything, with no symmetry: the pair hung from a static hook under gravity, a
/// kick, and a ball that hits a soft cube.
Scene medley();

}  // namespace validation
