#pragma once

#include <vector>

#include "collocation/mechanism.hpp"

namespace reference {

/// Finds the impulses or forces P of hard rows at fixed poses. With g = gap + J M⁻¹ Jᵀ P, each row
/// has g = 0, or P at its lower limit and g > 0, or P at its upper and g < 0.
template <class Real>
class RowSolver {
 public:
  /// Redundant rows may share a load in any way, or in the one with the least Σ w P².
  enum class Sharing { any, least };

  explicit RowSolver(Mechanism<Real>& mechanism);

  /// The mechanism's rows must have been read. Starts from the plan's regimes, and leaves the right
  /// ones in it. Returns false if rows contradict each other; P then serves them as best it can.
  /// Overwrites the forces on the bodies.
  bool solve(const std::vector<Real>& gaps, Plan<Real>& plan, Sharing sharing);

  [[nodiscard]] const std::vector<Real>& result() const { return result_; }
  /// g
  [[nodiscard]] const std::vector<Real>& remainders() const { return remainders_; }
  /// Adds M⁻¹ Jᵀ P to the velocities.
  void apply_as_impulses();
  /// That of the last solve, if any row held in it: the masses, and those rows.
  [[nodiscard]] StageMatrix& matrix() { return matrix_; }
  [[nodiscard]] std::int64_t work() const { return matrix_.work(); }

 private:
  bool factorise();
  bool find_redundant();
  std::vector<double> divide(const std::vector<double>& b);
  std::vector<Real> effect_of(const std::vector<Real>& p);
  double refine(const std::vector<Real>& gaps, bool softened, std::vector<Real>& p);
  void remove_self_stress();
  std::vector<std::size_t> misplaced(const std::vector<Real>& gaps, bool is_met) const;
  [[nodiscard]] double size_of_gaps(const std::vector<Real>& gaps) const;
  [[nodiscard]] double size_of_forces(const std::vector<Real>& p) const;

  Mechanism<Real>& mechanism_;
  Skeleton skeleton_;  ///< with no forces
  StageMatrix matrix_;
  const Plan<Real>* plan_ = nullptr;
  std::vector<std::size_t> held_;
  double softness_ = StageMatrix::kFirm;  ///< δ
  std::vector<double> roots_;             ///< each row's √w
  std::vector<Real> compliances_;         ///< its δ w, in full precision
  std::vector<Real> result_;
  std::vector<Real> remainders_;
};

/// The δ of rows that repeat others. A rounding in their gaps sets them against each other with a
/// force of ε/δ, which must stay small.
inline double redundant_softness(double epsilon) { return std::max(0x1p-36, 1024 * epsilon); }

}  // namespace reference
