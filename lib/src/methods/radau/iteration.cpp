#include "methods/radau/iteration.hpp"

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

class Progress {
 public:
  /// How many bits smaller a correction of this size is than the last; 0 for the first.
  [[nodiscard]] int gain(int size) const { return last_ ? *last_ - size : 0; }

  /// Records a correction, and says whether another would be of no use.
  bool ends_with(int size) {
    const int gained = gain(size);
    last_ = size;
    stalls_ = size < least_ ? 0 : stalls_ + 1;
    least_ = std::min(least_, size);
    return size <= kTolerance && (size - std::max(gained, 0) <= kNegligible ||
                                  (size <= kRounding && gained < 2) || stalls_ >= 2);
  }

 private:
  std::optional<int> last_;
  int least_ = INT32_MAX;
  int stalls_ = 0;
};

}  // namespace

Convergence solve_poses(Equations& equations, Corrector& corrector) {
  Progress progress;
  int matrices = 0;
  int matrix_error = 0;  // the size of the first correction that it made
  int open_rounds = 0;
  int enough_gain = INT32_MAX;  // once a new matrix has been seen to give no more than an old one
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    if (!equations.balance(corrector.tableau(), corrector.problem())) return Convergence::none;
    const Scale scale = equations.pose_scale();
    const bool found = corrector.find(false, scale);
    int size = corrector.step_size(scale);

    // An old matrix serves while it will finish for less than a new one costs.
    const int gain = progress.gain(size);
    const bool is_slow = size > kRounding && matrix_error > kNearEnough &&
                         gain * corrector.iterations_a_matrix() < size - kNegligible &&
                         gain < enough_gain;
    if (!corrector.is_fresh() && (!found || is_slow)) {
      if (!corrector.find(true, scale)) return Convergence::none;
      size = corrector.step_size(scale);
      const bool was_futile = found && gain > 0 && progress.gain(size) <= gain + 1 && matrices > 1;
      enough_gain = was_futile ? std::max(gain - 1, 1) : INT32_MAX;
    } else if (!found) {
      return Convergence::none;
    }
    if (corrector.is_fresh()) {
      matrix_error = size;
      if (++matrices > kMostMatrices) return Convergence::none;
    }

    corrector.apply();
    if (!progress.ends_with(size)) continue;
    if (corrector.gap_size(scale) <= kTolerance) {
      if (!equations.place(corrector.tableau())) break;
      return matrices == 1 ? Convergence::quick : Convergence::slow;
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
