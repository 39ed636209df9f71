#pragma once

#include <array>
#include <vector>

#include "collocation/mechanism.hpp"

namespace reference {

/// A body's x and q; or their rates, as its v and its 2 q⁻¹ q′, which is (0, Ω).
template <class Real>
struct Coordinates {
  Vector<Real> linear;
  Quaternion<Real> angular{0, {}};

  void add(const Real& factor, const Coordinates& other, bool turns) {
    linear += factor * other.linear;
    if (!turns) return;
    angular.w += factor * other.angular.w;
    angular.vec += factor * other.angular.vec;
  }
};

/// One step of an island by Radau IIA collocation: its equations, Newton's method for them, and the
/// polynomials that solve them. The unknowns are each stage's change of pose, and the rows' forces.
/// Whatever it does may leave the mechanism at any stage.
template <class Real>
class Stages {
 public:
  enum class Regimes { kept, free };

  /// Of the dynamic bodies, since the start of the step: [stage][body].
  using Changes = Table<Coordinates<Real>>;

  Stages(Mechanism<Real>& mechanism, std::size_t count);

  /// A step from the mechanism's state at `time`, guessed to keep its velocities and `forces`.
  void begin(const Real& time, const Real& h, const std::vector<Real>& forces);
  /// The same, guessed by carrying on the polynomials of the step that was last solved. Redundant
  /// rows keep their `present` forces.
  void carry_on(const Real& time, const Real& h, const std::vector<Real>& present);
  /// The one stage of length 1, from rest and under the rows alone, that closes joints.
  void begin_closing();

  /// Returns false if it does not converge within `rounds` rounds, and a few for each row that is
  /// free to change its regime. Free regimes need one stage; the right ones are left in the plan.
  bool solve(Plan<Real>& plan, Regimes regimes, int rounds);
  /// Whether the last solve, though it failed, came to rest with its joints closed. That happens
  /// at a singular pose, where the solution is a multiple root.
  [[nodiscard]] bool is_nearly_solved() const;
  /// Renews the matrix at the solution, with its rows as firm as they can be. Returns false if it
  /// is singular.
  bool linearise(const Plan<Real>& plan);
  /// Whether the rows are so in the present matrix.
  [[nodiscard]] bool is_firm() const { return is_firm_; }
  /// By how much rounding moves the solution, as a share of the island's size.
  double noise(const Plan<Real>& plan);

  /// Puts the mechanism at the start, at a stage, or at the share θ of the step.
  void load_start();
  void load(std::size_t stage);
  void load_at(const Real& theta);

  [[nodiscard]] std::size_t count() const { return tableau_.c.size(); }
  [[nodiscard]] const Tableau<Real>& tableau() const { return tableau_; }
  [[nodiscard]] const BodyState<Real>& start(std::size_t body) const { return start_[body]; }
  [[nodiscard]] const Changes& moves() const { return moves_; }
  [[nodiscard]] const Changes& gains() const { return gains_; }
  [[nodiscard]] const Table<Real>& forces() const { return forces_; }  ///< [stage][row]
  /// How far the step goes, as a share of the island's size.
  [[nodiscard]] double motion() const;
  /// The fastest that a dynamic body spins at a stage.
  [[nodiscard]] Real largest_spin() const;
  [[nodiscard]] const StageMatrix& matrix() const { return matrix_; }
  [[nodiscard]] StageMatrix& matrix() { return matrix_; }
  [[nodiscard]] std::int64_t linearisations() const { return linearisations_; }

 private:
  /// The size of a step of Newton's method, as a share of the island's.
  struct Correction {
    double move = HUGE_VAL;
    double turn = 0;
    double give = 0;  ///< what the rows' compliance leaves of their errors

    [[nodiscard]] double size() const { return std::max(move, give); }
  };

  [[nodiscard]] bool turns(std::size_t body) const {
    return mechanism_.world.bodies[body].turnable;
  }
  void take_start(const Real& time, const Real& h);
  [[nodiscard]] Coordinates<Real> slope_at(const Changes& changes, std::size_t stage,
                                           std::size_t body) const;
  [[nodiscard]] Quaternion<Real> orientation_after(const Coordinates<Real>& move,
                                                   std::size_t body) const;
  void find_gains();
  void put(const std::vector<Coordinates<Real>>& moves,
           const std::vector<Coordinates<Real>>& gains);
  void find_residuals(const Plan<Real>& plan, bool linearises);
  void find_body_residual(std::size_t stage, std::size_t index);
  Correction find_correction();
  void correct(double share);
  [[nodiscard]] bool has_stalled(const Correction& step) const;
  bool yield_to_contradiction(Plan<Real>& plan, const std::vector<Real>& sound);
  bool switch_regimes(Plan<Real>& plan, double doubt, bool one_at_a_time);
  bool factorise(const Plan<Real>& plan, Regimes regimes, double softness);
  double rounds_per_matrix();
  bool keeps_matrix(const Plan<Real>& plan, Regimes regimes);
  bool iterate(Plan<Real>& plan, Regimes regimes, int rounds, bool renews);

  Mechanism<Real>& mechanism_;
  const Tableau<Real>& tableau_;
  StageMatrix matrix_;
  Real time_{};
  Real h_{};
  Table<Real> slopes_;  ///< A⁻¹/h
  bool closes_ = false;
  bool is_firm_ = false;
  std::vector<BodyState<Real>> start_;
  std::vector<Vector<Real>> start_spins_;  ///< Ω
  Moment<Real> first_moment_;
  std::vector<Moment<Real>> moments_;
  Changes moves_;
  Changes gains_;  ///< of velocity
  Table<Real> forces_;
  std::vector<double> unknowns_;  ///< the residuals, and then the correction
  Correction last_;
  int rounds_ = 0;           ///< of the last solve
  int fresh_rounds_ = 0;     ///< the fewest of any with the present matrix
  double extra_rounds_ = 0;  ///< over that, in all of them
  std::int64_t linearisations_ = 0;
};

}  // namespace reference
