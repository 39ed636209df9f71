#pragma once

// The motion that the force law itself prescribes for a model, free of any scheme's error.

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "math/precise.hpp"
#include "model/failure.hpp"
#include "model/model.hpp"
#include "model/state.hpp"

namespace reference {

struct Accuracy {
  /// The error to aim for, as a share of the motion's size; from 1e-35 to 1e-3. What was reached
  /// is in ExactSolution::error(). A closed form ignores it.
  double tolerance = 1e-12;
  /// The most work to spend on all frames together. An evaluation of the force law costs one unit
  /// for each moving point and more for what else it holds; 50-digit arithmetic multiplies that.
  /// A mesh that needs more is not refused, but followed less closely, with up to six times this.
  std::int64_t work_budget = 60'000'000;
  /// How many frames will be asked for, or 0 if that is not known. A solution that spends its
  /// budget too fast to reach them is then refused early.
  std::int64_t frames = 0;
};

/// Estimates, from above, of the largest absolute error in a state.
struct ErrorEstimate {
  double position = 0;    ///< of any coordinate of a position (m), an orientation or a joint
  double velocity = 0;    ///< of any coordinate of a velocity (m/s) or an angular velocity (rad/s)
  double force = 0;       ///< of any spring's or row's force, or any reaction (N, N·m)
  double break_time = 0;  ///< of any spring's time of breaking (s)
};

/// Why a motion with contact is known no better than it is, from `time` on.
struct Remark {
  enum class Kind {
    not_unique,  ///< Coulomb's law allows `part` and `other` more than one motion
    sensitive,   ///< runs at shorter substeps come no closer to agreeing where `part` is
    unexamined,  ///< whether it is unique was not found out
  };

  Kind kind = Kind::not_unique;
  double time = 0;
  Part part;
  std::optional<Part> other;
};

/// Says why a model has no exact solution here.
class NoExactSolution : public std::runtime_error {
 public:
  enum class Reason {
    not_smooth,   ///< it may have contacts, has a row with no limit motion, or meets a singularity
    over_budget,  ///< it is too stiff, too large or too long for Accuracy::work_budget
    unresolved    ///< its contacts cannot be followed within that budget, to any tolerance
  };

  NoExactSolution(Reason reason, const std::string& message)
      : std::runtime_error(message), reason_(reason) {}

  /// Its rows cannot be satisfied.
  NoExactSolution(const std::string& message, const Culprit& culprit)
      : std::runtime_error(message), reason_(Reason::not_smooth), culprit_(culprit) {}

  [[nodiscard]] Reason reason() const { return reason_; }
  /// The part that the message ends by naming, if it does.
  [[nodiscard]] const std::optional<Culprit>& culprit() const { return culprit_; }

 private:
  Reason reason_;
  std::optional<Culprit> culprit_;
};

/// Solves a model frame by frame: in closed form if it has one, and otherwise by integrating the
/// force law at two tolerances. Of the settings only dt, gravity and the damping factor matter.
/// A force is that of the state at that instant, damper included, but 0 at t = 0. As in a scheme,
/// it is taken before the frame's damping, and a frame is recorded before a kick at its time.
///
/// A model in which shapes touch is solved by a Ladder, for all of Accuracy::frames at once.
class ExactSolution {
 public:
  /// Throws NoExactSolution, or std::invalid_argument if the model or the accuracy is malformed.
  explicit ExactSolution(const Model<Precise>& model, const Accuracy& accuracy = {});
  ExactSolution(ExactSolution&&) noexcept;
  ExactSolution& operator=(ExactSolution&&) noexcept;
  ~ExactSolution();

  /// Advances one frame. Throws NoExactSolution, after which the last state stays readable.
  void step();

  [[nodiscard]] const State<Precise>& state() const;
  [[nodiscard]] const ErrorEstimate& error() const;
  [[nodiscard]] bool is_closed_form() const;
  [[nodiscard]] bool is_by_contact() const;
  /// Of all of Accuracy::frames, from the start. error() covers what they say.
  [[nodiscard]] std::vector<Remark> remarks() const;
  /// The work spent so far, in the units of Accuracy::work_budget.
  [[nodiscard]] std::int64_t work() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace reference
