#pragma once

#include <algorithm>
#include <cmath>

#include "collocation/island.hpp"
#include "exact/solution.hpp"
#include "exact/step_control.hpp"

namespace reference {

/// Adds up what a run by collocation allows itself, which a second run may allow itself too.
class SharedError {
 public:
  SharedError(const Model<Precise>& model, const Aims& aims) : aims_(aims) {
    for (const Body<Precise>& body : model.bodies)
      mass_ += body.kind == BodyKind::dynamic ? body.mass.to_double() : 0;
    for (const Spring<Precise>& spring : model.springs)
      include(spring.stiffness, spring.damping, 1);
  }

  [[nodiscard]] const ErrorEstimate& estimate() const { return estimate_; }

  /// A dense step may hide a ringing, and a frame within it is off, by about its last coefficients.
  void note_dense(const StepControl::Verdict& verdict, double h) {
    pose_blur_ = std::max({pose_blur_, 2 * verdict.pose_error, 2 * h * verdict.rate_error});
    last_rate_blur_ = 2 * verdict.rate_error;
    rate_blur_ = std::max(rate_blur_, last_rate_blur_);
  }

  /// A step may have damped away a mesh's ringing. The last coefficient of the poses shows a fifth
  /// of its displacement, and its acceleration is what the polynomials miss at the start.
  template <class Real>
  void note_ringing(Island<Real>& island, Stages<Real>& stages, const Tail& poses, double h) {
    Mechanism<Real>& mechanism = island.mechanism;
    stages.load_start();
    mechanism.read_rows();
    mechanism.apply_forces();
    mechanism.add_row_forces(island.forces);
    double acceleration = 0;
    double force = 0;
    for (std::size_t i = 0; i < mechanism.dynamic(); ++i) {
      const RigidBody<Real>& body = mechanism.world.bodies[i];
      Vector<Real> missed = body.inverse_mass * body.force;
      for (std::size_t j = 0; j < stages.count(); ++j)
        missed -= stages.tableau().powers[1][j + 1] / Real(h) * stages.gains()[j][i].linear;
      acceleration = std::max(acceleration, static_cast<double>(norm(missed)));
      force += static_cast<double>(body.given.mass * norm(missed));
    }
    const double size = 6 * poses.within * mechanism.length();
    ringing_ = {std::max(ringing_.position, size),
                std::max(ringing_.velocity, 2 * std::sqrt(size * acceleration)),
                std::max(ringing_.force, 2 * force)};
  }

  /// A step that is cut short passes on the error of its polynomials.
  void note_step(bool is_whole, const Nearness& nearness) {
    ++steps_;
    summed_ += aims_.end + 4 * aims_.epsilon + (is_whole ? 0 : nearness.gap_share);
    if (!is_whole) summed_rate_ += last_rate_blur_;
  }

  /// A row was struck `gap` early, or bounces at `speed` are left out until the time `until`.
  void note_neglect(double gap, double speed, double until) {
    summed_ += 2 * gap;
    if (speed == 0) return;
    lost_speed_ = std::max(lost_speed_, speed);
    lost_until_ = std::max(lost_until_, until);
  }

  template <class Real>
  void note_frame(const Island<Real>& island, const State<Real>& state, double time) {
    const Mechanism<Real>& mechanism = island.mechanism;
    for (std::size_t i = 0; i < island.forces.size(); ++i) {
      const RowLaw<Real>& law = mechanism.law(i);
      if (!law.is_hard())
        include(law.drive.stiffness, law.drive.damping,
                static_cast<double>(law.force_scale(mechanism.rows[i].reading)));
      force_ = std::max(force_, std::abs(static_cast<double>(island.forces[i])));
    }
    for (const PinState<Real>& pin : state.pins)
      force_ = std::max(force_, static_cast<double>(norm(pin.force)));
    for (const SpringState<Real>& spring : state.springs)
      force_ = std::max(force_, std::abs(static_cast<double>(spring.force)));
    pace_ = std::max(pace_, mechanism.pace());

    // The size of an angle is 1. A mesh alone has none.

    const double size = std::max(mechanism.length(), island.members.is_mesh_alone() ? 0.0 : 1.0);
    // Roundings add as a random walk, and that of the time moves what spins or is shaken.
    const double rounding = 16 * aims_.epsilon * (std::sqrt(steps_ + 1) + pace_ * time);
    const double share = summed_ + rounding;
    const double rate = share * pace_ + rate_blur_ + summed_rate_;
    // While bounces are left out, a row that holds may in truth be in the air.
    const bool may_bounce = time <= lost_until_;
    const double force = share * force_ + stiffness_ * (rounding + pose_blur_) +
                         (damping_ + 2 * mass_ * pace_) * rate;
    estimate_ = {.position = size * (share + pose_blur_) + ringing_.position,
                 .velocity = size * rate + ringing_.velocity + (may_bounce ? 2 * lost_speed_ : 0),
                 .force = size * force + ringing_.force + (may_bounce ? force_ : 0),
                 .break_time = (share + pose_blur_) * time};
  }

 private:
  template <class Real>
  void include(const Real& stiffness, const Real& damping, double scale) {
    stiffness_ = std::max(stiffness_, static_cast<double>(stiffness) / scale);
    damping_ = std::max(damping_, static_cast<double>(damping) / scale);
  }

  const Aims& aims_;
  double mass_ = 0;
  double stiffness_ = 0;  ///< this and the next three are the largest so far
  double damping_ = 0;
  double force_ = 0;
  double pace_ = 0;
  double steps_ = 0;
  double summed_ = 0;  ///< this and the next four are shares of the island's size
  double summed_rate_ = 0;
  double pose_blur_ = 0;
  double rate_blur_ = 0;
  double last_rate_blur_ = 0;
  double lost_speed_ = 0;
  double lost_until_ = 0;
  ErrorEstimate ringing_;
  ErrorEstimate estimate_;
};

}  // namespace reference
