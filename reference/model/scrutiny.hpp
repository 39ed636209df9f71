#pragma once

// What a scheme can be asked to do with contacts beyond its definition, and what it then finds.

#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "model/part.hpp"

namespace reference {

struct Scrutiny {
  /// Under radau, each problem is solved again from two distant guesses, for State::freedom.
  bool seeks_freedom = false;

  // The rest change the motion, and are for the exact solution.

  /// With `seeks_freedom`: the solution that differs most is the one that is taken.
  bool strays = false;
  /// Under radau, a substep is cut at a kick's own time, and at a curve's corners.
  bool keeps_times = false;
  /// If this is not 0, a substep in which rigid shapes meet, or slip stops, is halved until
  /// that event moves nothing by more than this, in metres.
  double event_length = 0;
  /// If this is not 0, a step that takes Survey::work past it throws OutOfWork.
  std::int64_t most_work = 0;
  /// This one is for `explicit`: elastic forces are explicit too, and so damp no vibration.
  bool keeps_ringing = false;
};

class OutOfWork : public std::runtime_error {
 public:
  OutOfWork() : std::runtime_error("the simulation has done all the work that it was allowed") {}
};

/// Coulomb's law had another solution, with other velocities.
struct Freedom {
  Part a;  ///< the pair at which they differed most
  Part b;
  double speed = 0;  ///< by how much, in m/s, summed over a frame's substeps
  double size = 0;   ///< the least size of any such pair
};

struct Impact {
  double time = 0;   ///< at which its substep starts
  double h = 0;      ///< that substep's length
  double speed = 0;  ///< of the fastest approach
  double jump = 0;   ///< the largest change of a velocity or an angular velocity
};

struct Survey {
  std::vector<Impact> impacts;  ///< of the last frame; the rest are since the start
  bool has_touched = false;     ///< whether anything was parted, struck or borne
  double least_gap = HUGE_VAL;  ///< of the contacts that were found
  double damped_time = 0;       ///< in which springs or tetrahedra were stepped by one stage
  std::int64_t work = 0;  ///< of radau: in the units of Accuracy::work_budget, were it in double
  std::int64_t contacts = 0;  ///< of the other methods: how many they have swept
};

}  // namespace reference
