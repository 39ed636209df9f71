#include "exact/statics/constrained_solver.hpp"

#include <cmath>
#include <utility>

namespace reference::statics {

void ConstrainedSolver::set(Sparse matrix, Values guard, HardRows rows, Values penalties,
                            bool keeps_factor) {
  std::vector<Regime> regimes;
  for (const HardRow& row : rows.rows) {
    const bool is_low = row.lo == row.hi || (row.error > kTouching && std::isfinite(row.lo));
    const bool is_high = row.error < -kTouching && std::isfinite(row.hi);
    regimes.push_back(is_low ? Regime::at_lo : is_high ? Regime::at_hi : Regime::holding);
  }
  has_factor_ = has_factor_ && keeps_factor && regimes == regimes_;
  matrix_.swap(matrix);
  guard_ = std::move(guard);
  rows_ = std::move(rows);
  penalties_ = std::move(penalties);
  regimes_ = std::move(regimes);
}

Values ConstrainedSolver::holding_penalties() const {
  Values result = penalties_;
  for (Index i = 0; i < result.size(); ++i) {
    if (regimes_[i] != Regime::holding) result[i] = 0;
  }
  return result;
}

bool ConstrainedSolver::factorise() {
  if (has_factor_) return true;
  const Sparse weighted = holding_penalties().asDiagonal() * rows_.jacobian;
  Sparse sum = Sparse(rows_.jacobian.transpose()) * weighted;
  sum = sum + 0.5 * (matrix_ + Sparse(matrix_.transpose()));
  sum.diagonal() += guard_;
  has_factor_ = factor_.factorise(sum);
  return has_factor_;
}

// Corrections are made for as long as they shrink. Rows that contradict one another never agree,
// and their forces grow until one of them reaches a limit.
ConstrainedSolver::Solution ConstrainedSolver::solve_in_regimes(const Values& force) const {
  constexpr int kMostRounds = 30;
  const Sparse& jacobian = rows_.jacobian;
  const Values penalties = holding_penalties();
  Solution result{Values::Zero(force.size()), Values::Zero(penalties.size())};
  Values gaps(penalties.size());
  for (Index i = 0; i < gaps.size(); ++i) {
    const HardRow& row = rows_.rows[i];
    gaps[i] = row.error;
    result.holds.push_back(regimes_[i] == Regime::holding);
    if (regimes_[i] != Regime::holding)
      result.lambda[i] = regimes_[i] == Regime::at_lo ? row.lo : row.hi;
  }
  double last = kUnlimited;
  for (int round = 0; round < kMostRounds; ++round) {
    const Values pushed = result.lambda - penalties.cwiseProduct(gaps);
    const Values residual = force - matrix_ * result.x + jacobian.transpose() * pushed;
    const Values change = factor_.solve(residual);
    const double work = change.dot(residual);
    if (round > 1 && work >= last) break;
    result.x += change;
    gaps += jacobian * change;
    result.lambda -= penalties.cwiseProduct(gaps);
    if (gaps.size() == 0 && work <= 1e-12 * result.x.dot(force)) break;
    last = work;
  }
  return result;
}

bool ConstrainedSolver::change_regimes(const Solution& solution, bool one_at_a_time) {
  if (regimes_.empty()) return false;
  const Values moved = rows_.jacobian * solution.x;
  const Values reach = rows_.jacobian.cwiseAbs() *
                       Values::Constant(solution.x.size(), solution.x.lpNorm<Eigen::Infinity>());
  double strongest = 0;
  for (Index i = 0; i < moved.size(); ++i) {
    strongest =
        std::max(strongest, std::abs(solution.lambda[i]) * std::sqrt(rows_.rows[i].inverse_mass));
  }
  bool has_changed = false;
  for (Index i = 0; i < moved.size() && !(has_changed && one_at_a_time); ++i) {
    const HardRow& row = rows_.rows[i];
    if (row.lo == row.hi) continue;
    const double gap = row.error + moved[i];
    const double rounding = 0x1p-48 * strongest / std::sqrt(row.inverse_mass);
    // Where another row holds the same coordinate, this one's gap is nothing but rounding.
    const double slack =
        0x1p-44 * (reach[i] + std::abs(row.error)) + 0x1p8 * rounding / penalties_[i];
    Regime regime = regimes_[i];
    if (regime != Regime::holding) {
      if ((regime == Regime::at_lo ? -gap : gap) > slack) regime = Regime::holding;
    } else if (solution.lambda[i] < row.lo - rounding) {
      regime = Regime::at_lo;
    } else if (solution.lambda[i] > row.hi + rounding) {
      regime = Regime::at_hi;
    }
    has_changed = std::exchange(regimes_[i], regime) != regime || has_changed;
  }
  return has_changed;
}

// Changing every wrong regime at once is quick, but can go round in circles. Changing only the
// first cannot (Murty 1974).
std::optional<ConstrainedSolver::Solution> ConstrainedSolver::solve(const Values& force) {
  constexpr std::size_t kBoldRounds = 10;
  for (std::size_t round = 0; round < 2 * kBoldRounds + 4 * regimes_.size(); ++round) {
    if (!factorise()) break;
    Solution solution = solve_in_regimes(force);
    if (!solution.x.allFinite()) break;
    if (!change_regimes(solution, round >= kBoldRounds)) return solution;
    has_factor_ = false;
  }
  return std::nullopt;
}

}  // namespace reference::statics
