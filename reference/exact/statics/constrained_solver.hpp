#pragma once

#include <optional>
#include <vector>

#include "exact/statics/cholesky.hpp"

namespace reference::statics {

/// Solves A x = f + Jᵀ λ, with each hard row's law for e + J x. It factorises the symmetric part
/// of A + Jᵀ ρ J, which is definite even where rows are redundant, and refines the answer as an
/// augmented Lagrangian. With ρ in proportion to 1/w, it finds the λ of least Σ w λ².
class ConstrainedSolver {
 public:
  struct Solution {
    Values x;
    Values lambda;
    std::vector<bool> holds;  ///< for each row, whether it is between its limits
  };

  explicit ConstrainedSolver(Ledger& ledger) : factor_(ledger) {}

  /// `guard` is added to the factor's diagonal alone. The factor is kept if `keeps_factor`, and no
  /// row changes its regime. The rows start at a limit if their error is past kTouching.
  void set(Sparse matrix, Values guard, HardRows rows, Values penalties, bool keeps_factor = false);

  /// Whether A is positive definite along the motions that the holding rows allow.
  bool factorise();
  /// Nothing, if it is not, or if the rows' regimes never settle.
  std::optional<Solution> solve(const Values& force);
  /// By the factor alone.
  [[nodiscard]] Columns approximate(const Columns& forces) const { return factor_.solve(forces); }

 private:
  enum class Regime { at_lo, holding, at_hi };

  [[nodiscard]] Values holding_penalties() const;
  [[nodiscard]] Solution solve_in_regimes(const Values& force) const;
  bool change_regimes(const Solution& solution, bool one_at_a_time);

  Cholesky factor_;
  bool has_factor_ = false;
  Sparse matrix_;
  Values guard_;
  HardRows rows_;
  Values penalties_;
  std::vector<Regime> regimes_;
};

/// A hard row is at its target within this, as under `radau`.
inline constexpr double kTouching = 0x1p-40;

}  // namespace reference::statics
