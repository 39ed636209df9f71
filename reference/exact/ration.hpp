#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "exact/island_solver.hpp"

namespace reference {

/// Shares out a run's work over the frames of an island with a mesh, which has too many modes to
/// follow them all. A step that it cannot afford to shorten is accepted, with the error that it
/// has.
class Ration {
 public:
  /// The works are in the units of Accuracy::work_budget.
  Ration(const Commission& asked, double dt, double factor_work, double round_work)
      : meter_(asked.meter), dt_(dt), duration_(dt * asked.frames()), step_work_(8 * round_work) {
    const double share = asked.is_fine() ? 0.65 : 0.35;
    most_ = share * asked.most_work();
    allowed_ = std::clamp(16 * factor_work + 512 * step_work_, share * asked.usual_work(), most_);
    if (2 * factor_work + asked.frames() * step_work_ / 2 > most_) refuse();
  }

  /// The longest step of dt/2ᵏ within `wanted` or that is affordable. A matrix is kept while steps
  /// are of one length, so it divides `remaining` if one nearly as long does.
  [[nodiscard]] double step_for(double wanted, double remaining, double time) const {
    const double longest = std::min({std::max(wanted, least_step(time)), converges_within_, dt_});
    const double step = dt_ * std::exp2(std::floor(std::log2(longest / dt_) + 1e-9));
    for (const double shorter : {step, step / 2, step / 4, step / 8}) {
      if (std::abs(std::remainder(remaining, shorter)) < 1e-6 * shorter) return shorter;
    }
    return step;
  }

  [[nodiscard]] bool must_accept(double h, double time) const {
    return h < 1.01 * least_step(time);
  }

  void note_failure(double h) { converges_within_ = h / 2; }
  void note_step() {
    ++steps_;
    converges_within_ *= 1.05;
  }

  void charge(std::int64_t units) {
    meter_.record(units);
    spent_ += static_cast<double>(units);
    if (spent_ > 2 * most_ && meter_.frames() > 0) refuse();
  }

 private:
  [[nodiscard]] double least_step(double time) const {
    const double each = (spent_ + 32 * step_work_) / (steps_ + 32);
    const double pace = time < duration_ - dt_ / 2 ? (allowed_ - spent_) / (duration_ - time) : 0;
    const double step = each / std::max(pace, allowed_ / duration_ / 2);
    return std::min(dt_, dt_ * std::exp2(std::round(std::log2(step / dt_))));
  }

  [[noreturn]] void refuse() const {
    throw NoExactSolution(
        NoExactSolution::Reason::over_budget,
        "its mesh is too large or its run too long to integrate within the work budget of " +
            std::to_string(meter_.budget()));
  }

  WorkMeter& meter_;
  double dt_;
  double duration_;
  double step_work_;  ///< as foreseen
  double allowed_ = 0;
  double most_ = 0;
  double spent_ = 0;
  double steps_ = 0;
  double converges_within_ = HUGE_VAL;
};

}  // namespace reference
