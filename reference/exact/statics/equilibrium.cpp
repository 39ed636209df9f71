// Newton's method with load stepping. In each load step a tether of stiffness σ M ties the
// structure to where the last one left it, and bears the part of the load that the structure has
// not yet taken up (pseudo-transient continuation: Kelley and Keyes 1998). Unlike a factor on the
// loads, that also serves a pendulum let go level, which no share of its weight leaves in balance.

#include "exact/statics/equilibrium.hpp"

#include <algorithm>
#include <cmath>

namespace reference::statics {
namespace {

// Some tens of roundings.
constexpr double kBalanced = 1e-14;
// The first σ, as a share of the largest rate: so slack that a firm structure needs no second
// step, yet firm enough that rounding cannot push a neutral motion far.
constexpr double kSlackTether = 1e-10;
// A step that turns and strains nothing by more than this is as good as linear.
constexpr double kLinearStep = 1e-4;
// As shares of the whole motion: a step after which none is needed, and one that may be rounding.
constexpr double kFinalStep = 1e-12;
constexpr double kDrift = 1e-6;
constexpr int kMostBalancedSteps = 50;
constexpr int kIterationsInAStep = 10;
constexpr int kMostIterations = 1000;

class LoadStepper {
 public:
  LoadStepper(Structure& structure, ConstrainedSolver& solver,
              const std::function<void(const std::string&)>& progress)
      : structure_(structure), solver_(solver), progress_(progress) {}

  Equilibrium run() && {
    const Linearisation& at = now_.at;
    is_done_ = at.force.size() == 0 ||
               (at.imbalance <= kBalanced &&
                at.force.lpNorm<Eigen::Infinity>() <= kBalanced * at.force_size.maxCoeff());
    if (!is_done_) tether_ = kSlackTether * now_.at.rates.maxCoeff();
    while (!is_done_) {
      const Structure::Pose start = structure_.pose();
      if (take_load_step(start.travel)) {
        slacken(structure_.travel() - start.travel);
      } else if (has_moved_) {
        structure_.restore(start);
        now_.at = structure_.linearise();
      }
      if (const Index block = structure_.runaway(); block != kHeld) give_up(block, kUnheld);
    }
    return std::move(now_);
  }

 private:
  [[noreturn]] void give_up(Index block, const std::string& reason) const {
    throw NoEquilibrium(structure_.layout().blocks[block].owner, reason);
  }

  [[nodiscard]] double length_of(const Values& step) const {
    return std::sqrt(step.dot(now_.at.mass * step));
  }

  [[nodiscard]] double whole_motion() const {
    return length_of(structure_.travel()) + length_of(structure_.starting_reach());
  }

  void count_iteration() {
    if (++iterations_ > kMostIterations) {
      give_up(now_.at.worst_block, "has not come to rest after " + std::to_string(kMostIterations) +
                                       " of Newton's iterations; nothing may resist its loads");
    }
    if (progress_)
      progress_("load step " + std::to_string(steps_ + 1) + ", iteration " +
                std::to_string(iterations_));
  }

  /// If it fails, it tightens the tether.
  bool take_load_step(const Values& start) {
    has_moved_ = false;
    double firmness = tether_;
    for (int i = 0; i < kIterationsInAStep; ++i) {
      count_iteration();
      const Linearisation& at = now_.at;
      const Values unbalanced = at.force - tether_ * (at.mass * (structure_.travel() - start));
      structure_.prepare(solver_, at, beyond_reactions(at), tether_, keeps_factor_);
      keeps_factor_ = false;
      const auto solution = solver_.solve(unbalanced);
      if (!solution) break;
      const Values& step = solution->x;
      const double size = structure_.size_of(step);
      if (i == 0 && size > 0) {
        // A tether of eight times this would make the step half as large as it may be.
        const double rate = step.dot(unbalanced) / square(length_of(step));
        firmness = std::max(firmness, rate * size / (4 * kLargestStep));
      }
      if (size > kLargestStep || !advance(step, solution->holds)) break;
      const double length = length_of(step);
      keeps_factor_ = now_.at.hard.rows.empty() && length <= 1e-3 * length_of(structure_.travel());
      if (is_done_ || size <= kLinearStep ||
          length <= 0.05 * length_of(structure_.travel() - start))
        return true;
    }
    tether_ = 8 * firmness;
    keeps_factor_ = false;
    return false;
  }

  // The step's multipliers are changes to the reactions, so that they shrink with the step.
  static HardRows beyond_reactions(const Linearisation& at) {
    HardRows hard = at.hard;
    for (Index i = 0; i < at.reactions.size(); ++i) {
      hard.rows[i].lo -= at.reactions[i];
      hard.rows[i].hi -= at.reactions[i];
    }
    return hard;
  }

  bool advance(const Values& step, const std::vector<bool>& holds) {
    has_moved_ = true;
    structure_.move(step);
    if (structure_.close_joints(kStepsToReclose, holds)) return false;
    const Values reactions = now_.at.reactions;
    now_.at = {};  // so that two sets of matrices are never in memory
    now_.at = structure_.linearise();
    is_done_ = is_last(step);
    now_.last_step = step;
    now_.reaction_change = (now_.at.reactions - reactions).lpNorm<Eigen::Infinity>();
    return std::isfinite(now_.at.imbalance);
  }

  // A stiff body that has swung far rounds its elastic forces by more than its weight, and so looks
  // balanced early. Those roundings cancel in the swing, so the steps tell the rest.
  bool is_last(const Values& step) {
    if (now_.at.imbalance > kBalanced) return false;
    const double length = length_of(step);
    const bool has_stalled = is_negligible(length) && length >= length_of(now_.last_step) / 2;
    return has_stalled || length <= kFinalStep * whole_motion() ||
           ++balanced_steps_ == kMostBalancedSteps;
  }

  [[nodiscard]] bool is_negligible(double length) const {
    return now_.at.imbalance <= kBalanced && length <= kDrift * whole_motion();
  }

  // The tether stays as it is while each load step leaves next to nothing for the next.
  void slacken(const Values& moved) {
    ++steps_;
    const double length = length_of(moved);
    if (length > 1e-2 * last_length_ && !is_negligible(length)) {
      tether_ /= structure_.size_of(moved) < kLargestStep / 10 ? 30 : 3;
      keeps_factor_ = false;
    }
    last_length_ = length;
  }

  Structure& structure_;
  ConstrainedSolver& solver_;
  const std::function<void(const std::string&)>& progress_;
  Equilibrium now_{structure_.linearise(), Values::Zero(structure_.layout().size())};
  double tether_ = 0;  // σ
  double last_length_ = kUnlimited;
  int steps_ = 0;
  int balanced_steps_ = 0;
  int iterations_ = 0;
  bool is_done_ = false;
  bool has_moved_ = false;
  bool keeps_factor_ = false;
};

}  // namespace

Equilibrium find_equilibrium(Structure& structure, ConstrainedSolver& solver,
                             const std::function<void(const std::string&)>& progress) {
  return LoadStepper(structure, solver, progress).run();
}

}  // namespace reference::statics
