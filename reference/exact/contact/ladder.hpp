#pragma once

// The exact solution of a model with contact: what runs at ever shorter substeps tend to. See
// docs/reference/exact.md.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "exact/contact/clearance.hpp"
#include "exact/contact/estimate.hpp"

namespace reference {

class Ladder {
 public:
  /// Solves all of Accuracy::frames, or 60 if that is 0. Throws NoExactSolution.
  Ladder(const Model<Precise>& model, const Accuracy& accuracy);

  /// If not, it has no states: the model moves as it would without contact.
  [[nodiscard]] bool touches() const { return estimate_.has_value(); }

  /// A frame beyond those that were solved starts the ladder again, for twice as many.
  State<Precise> state(std::int64_t frame);
  [[nodiscard]] const ErrorEstimate& error(std::int64_t frame) const {
    return estimate_->errors[static_cast<std::size_t>(frame)];
  }
  [[nodiscard]] const std::vector<Remark>& remarks() const { return estimate_->remarks; }
  [[nodiscard]] std::int64_t work() const { return work_; }

 private:
  [[nodiscard]] double duration() const {
    return static_cast<double>(frames_) * model_.settings.dt;
  }
  [[nodiscard]] double budget() const { return static_cast<double>(accuracy_.work_budget); }

  Rung run(const LadderPlan& plan, double substeps, Scrutiny scrutiny, double most_work,
           bool stops_at_touch = false);
  [[nodiscard]] bool affords(const LadderPlan& plan, double substeps) const;
  bool is_far_from_touching(const Model<Precise>& given);
  void solve(bool may_find_no_touch);
  bool climb(const LadderPlan& plan, bool may_find_no_touch);
  Rung next_rung(const LadderPlan& plan, double substeps, double most_work);

  void seek_freedom();

  Accuracy accuracy_;
  Vector<Precise> origin_;
  Model<double> model_;  ///< about that origin
  Precise dt_;
  std::int64_t frames_;
  double size_ = 1;               ///< of the smallest shape that can move
  double unseen_gap_ = HUGE_VAL;  ///< a pair that has no contact is further apart
  std::int64_t work_ = 0;
  double event_length_ = 0;  ///< of the next run

  std::string trouble_;  ///< why the last climb failed
  std::optional<Estimate> estimate_;
};

}  // namespace reference
