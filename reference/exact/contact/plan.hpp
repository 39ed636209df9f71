#pragma once

// Which scheme a ladder of runs takes, and how short its substeps must be to resolve the motion.

#include <vector>

#include "model/model.hpp"

namespace reference {

/// The fastest vibration of a spring, a spring row or a deformable.
struct Vibration {
  double frequency = 0;     ///< from above, in rad/s
  double damping_time = 0;  ///< its damper over its stiffness
  double damping_rate = 0;  ///< the fastest at which its damper acts, in 1/s
  bool is_row = false;
};

class LadderPlan {
 public:
  /// Under `radau`; or else under `explicit` with Scrutiny::keeps_ringing, which damps nothing.
  LadderPlan(const Model<double>& model, double duration, bool is_explicit);

  [[nodiscard]] bool is_explicit() const { return is_explicit_; }
  /// Of the coarsest run.
  [[nodiscard]] double first_substeps() const;
  /// The fewest substeps in a frame at which the scheme adds less than half of each vibration's own
  /// damping, or leaves most of it at the end. `damped_time` is that of the Survey.
  [[nodiscard]] double resolving_substeps(double damped_time) const;
  /// The work of a substep, but for its contacts. That of radau is only a guess.
  [[nodiscard]] double substep_work() const { return substep_work_; }
  /// A guess at the work of the finest run that is needed.
  [[nodiscard]] double least_work() const;
  /// The fastest vibration, in rad/s.
  [[nodiscard]] double frequency() const;
  /// Whether it has rows with limits, springs that break, or kicks that wait for a substep.
  [[nodiscard]] bool has_unlocated_events() const { return has_unlocated_events_; }

 private:
  double dt_;
  double duration_;
  bool is_explicit_;
  double fastest_curve_ = 0;
  double substep_work_ = 0;
  bool has_unlocated_events_ = false;
  std::vector<Vibration> vibrations_;
};

}  // namespace reference
