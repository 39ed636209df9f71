#pragma once

// What every adapter needs from a scene, whatever it drives.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "solvers/solver.hpp"

namespace validation {

/// The rows between one pair of bodies.
struct RowGroup {
  std::size_t body_a = 0;
  std::size_t body_b = 0;
  std::vector<std::size_t> rows;  ///< indices in Scene::rows
};

/// The joints that the scene's rows make, in order of creation.
std::vector<RowGroup> row_groups(const Scene& scene);

/// `spring 'mount'`, or for one with no name `spring 3`, counted from 1.
std::string label(std::string_view kind, const std::string& name, std::size_t index);

/// `joint 'elbow'`, or `hinge 2`: one with no name is counted among the tables of its own title.
std::string joint_label(const Scene& scene, std::size_t index);

/// `file: frame 7 (t = 0.1167 s): subject: cause`, with the line after the file if one is given.
SolverFailure failure_at(const Scene& scene, std::int64_t frame, std::string_view subject,
                         std::string_view cause, std::size_t line = 0);

/// The same, where `subject` is furthest from holding.
NoConvergence no_convergence_at(const Scene& scene, std::int64_t frame, std::string_view subject,
                                std::string_view cause, std::size_t line);

/// A Solver::format.
template <int Digits>
std::string with_digits(const Precise& value, double /*uncertainty*/) {
  return value.general(Digits);
}

/// If set, deliver_frames() calls it after each step, from whichever thread that runs on, with the
/// seconds that the run has taken. Set it only while no solver runs.
inline std::function<void(const Scene&, std::int64_t frame, double seconds)> frame_watcher;

/// Sends the sink the frames that it wants, with `step()` between frames. `read()` gives the state,
/// without its index and time, and starts at the frame `first`.
/// @throws SolverFailure if a frame holds an infinity or a NaN.
void deliver_frames(const Scene& scene, FrameSink& sink, const std::function<void()>& step,
                    const std::function<Frame()>& read, std::int64_t first = 0);

}  // namespace validation
