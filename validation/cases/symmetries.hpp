#pragma once

// A scene moved or mirrored, and its frames brought back.

#include <functional>

#include "solvers/trajectory.hpp"

namespace validation {

Scene moved(Scene scene, const Vector& by);
Frame moved_back(Frame frame, const Vector& by);

/// In the mirror x → −x. Neither it nor moved() takes rows, joints, loads, pins or grids.
Scene mirrored(Scene scene);
Frame mirrored_frame(Frame frame);

/// The largest difference over the frames, once `change` has been made to each of the second run's.
Precise largest_state_difference(const Trajectory& first, const Trajectory& second,
                                 const std::function<Frame(const Frame&)>& change);

}  // namespace validation
