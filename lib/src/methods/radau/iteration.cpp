#include "methods/radau/iteration.hpp"

#include <utility>

namespace hooke::detail::radau {
namespace {

// Sizes are powers of two, as shares of the problem's scale.

// An error in a stage's pose is one in velocity of some 10/h times as much, so the iteration goes
// on until the next correction would be well under the rounding of a pose.
constexpr int kNegligible = -68;
constexpr int kRounding = -57;
// The most that is accepted where rounding is magnified: near a singular pose, along a long chain,
// or between redundant rows whose numbers were typed to 16 digits.
constexpr int kTolerance = -44;

constexpr int kMostIterations = 100;
constexpr int kMostMatrices = 16;
constexpr int kMostLinearIterations = 12;
// A matrix made this near the solution is as good as any.
constexpr int kNearEnough = -26;
constexpr int kLockedBits = 12;

class Progress {
 public:
  /// How many bits smaller a correction of this size is than the last; 0 for the first.
  [[nodiscard]] int gain(int size) const { return has_last_ ? last_ - size : 0; }

  /// Records a correction, and says whether another would be of no use.
  bool ends_with(int size) {
    // Gains can be large and small by turns, so the next is taken to be the lesser of the last two.
    const int gained = std::min(gain(size), last_gain_);
    if (has_last_) last_gain_ = gain(size);
    has_last_ = true;
    last_ = size;
    stalls_ = size < least_ ? 0 : stalls_ + 1;
    least_ = std::min(least_, size);
    return size <= kTolerance && (size - std::max(gained, 0) <= kNegligible ||
                                  (size <= kRounding && gained < 2) || stalls_ >= 2);
  }

 private:
  bool has_last_ = false;
  int last_ = 0;
  int last_gain_ = INT32_MAX;
  int least_ = INT32_MAX;
  int stalls_ = 0;
};

/// Keeps a matrix while it will finish for less than a new one costs.
class Renewal {
 public:
  explicit Renewal(int iterations_a_matrix) : cost_(iterations_a_matrix) {}

  [[nodiscard]] int matrices() const { return matrices_; }

  [[nodiscard]] bool was_made_near() const { return first_size_ <= kNearEnough; }

  /// For a correction of this size from the old matrix. Sizes fall unevenly, so a matrix is
  /// judged by all its corrections.
  [[nodiscard]] bool is_due(int size, int gain) const {
    if (size <= kRounding || was_made_near()) return false;
    const int gained = first_size_ - size;
    if (gained >= enough_gain_ * uses_) return false;
    return gain < -1 || gained * cost_ < (size - kNegligible) * uses_;
  }

  /// `old_size` is what the old matrix gave, if it gave anything.
  void record(int size, bool is_fresh, int old_size, int gain) {
    ++uses_;
    if (!is_fresh) return;
    // The matrix leaves some terms out, and where those set the pace no new one will do better.
    const bool was_futile = matrices_ > 1 && gain > 0 && size >= old_size - 1;
    enough_gain_ = was_futile ? std::max(gain - 1, 1) : -kNegligible;
    first_size_ = size;
    uses_ = 1;
    ++matrices_;
  }

 private:
  int cost_;
  int matrices_ = 0;
  int first_size_ = 0;
  int uses_ = 0;
  int enough_gain_ = -kNegligible;
};

}  // namespace

Convergence solve_poses(Equations& equations, Corrector& corrector) {
  Progress progress;
  Renewal renewal(corrector.iterations_a_matrix());
  int open_rounds = 0;
  bool doubts_matrix = false;
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    if (!equations.balance(corrector.tableau(), corrector.problem())) return Convergence::none;
    const Scale scale = equations.pose_scale();
    bool found = corrector.find(std::exchange(doubts_matrix, false), scale);
    const int old_size = found ? corrector.step_size(scale) : -kNegligible;
    const int gain = progress.gain(old_size);
    if (!corrector.is_fresh() && (!found || renewal.is_due(old_size, gain)))
      found = corrector.find(true, scale);
    const int size = corrector.step_size(scale);
    renewal.record(size, corrector.is_fresh(), old_size, gain);
    if (!found || renewal.matrices() > kMostMatrices) return Convergence::none;

    corrector.apply();
    if (!progress.ends_with(size)) continue;
    // Away from the solution, the redundant rows of a loop such as Bennett's are not quite
    // redundant, and a matrix made there locks the loop: the corrections are small, but those of
    // the forces are not.
    if (!renewal.was_made_near() &&
        corrector.joint_force_size(scale) > std::max(size, kRounding) + kLockedBits) {
      doubts_matrix = true;
      progress = {};
      continue;
    }
    if (corrector.gap_size(scale) <= kTolerance) {
      if (!equations.place(corrector.tableau())) break;
      return renewal.matrices() == 1 ? Convergence::quick : Convergence::slow;
    }
    if (++open_rounds > 2) return Convergence::none;  // nothing moves, and still rows are open
  }
  return Convergence::none;
}

bool solve_for_rates(Corrector& corrector, const Scale& scale) {
  Progress progress;
  for (int iteration = 0; iteration < kMostLinearIterations; ++iteration) {
    if (!corrector.find(false, scale)) return false;
    corrector.apply();
    if (progress.ends_with(corrector.step_size(scale))) break;
  }
  // Within 2⁻²⁰ rad of a singular pose, the rows that are about to repeat each other converge
  // slowly.
  return corrector.gap_size(scale) <= -20;
}

void solve_for_forces(Corrector& corrector, const Scale& scale) {
  int first = 0;
  int last = 0;
  for (int iteration = 0; iteration < kMostLinearIterations; ++iteration) {
    if (!corrector.find(false, scale)) return;
    corrector.apply();
    const Scaled motion = corrector.worst_row().motion;
    if (motion.is_zero()) return;
    const int size = size_exponent(motion);
    const int gain = last - size;
    if (iteration == 0) first = size;
    if (iteration > 0 && (gain < 1 || size - gain <= first + kRounding)) return;
    last = size;
  }
}

}  // namespace hooke::detail::radau
