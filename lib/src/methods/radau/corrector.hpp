#pragma once

#include "methods/radau/island.hpp"
#include "methods/radau/surroundings.hpp"

namespace hooke::detail::radau {

/// The powers of two against which a correction is small: for lengths, and for angles.
struct Scale {
  int length = 0;
  int angle = 0;

  [[nodiscard]] int of(const Row& row) const { return row.gauge.is_angular() ? angle : length; }
};

/// One step of Newton's method on an island.
///
/// The rows' forces are eliminated, so the matrix is A⁻² ⊗ M/h² plus each stage's own stiffness. A
/// hard row stands in it as a spring 2⁴⁰ times as stiff as its mass, whose force is carried over to
/// the next step: an augmented Lagrangian. So the matrix is regular even where rows are redundant
/// or a pose is singular, and the iteration still ends with no error in the rows.
class Corrector {
 public:
  enum class Problem {
    motion,   ///< the stages
    closing,  ///< the same with one stage of length 1, no speed and no force but the hard rows'
    linear,   ///< M a = f + Jᵀ λ, with errors of e + J a; Node::force leaves the rows' part out
  };

  Corrector(Island& island, const Surroundings& world, const Tableau& tableau, Problem problem,
            Substep& step)
      : island_(island), world_(world), tableau_(tableau), problem_(problem), step_(step) {}

  /// A first guess of a spring's force: its law's, but for a spring that is stiffer than the matrix
  /// makes it, which could not answer that.
  [[nodiscard]] Scaled guess_for_spring(const Link& link, const Row& row) const;

  /// Lets rows change regime, as many times as it takes. That needs a tableau of one stage.
  void free_regimes() { regimes_are_free_ = true; }
  /// Takes over the matrix that another linear problem left, at the same poses.
  void inherit_matrix() { has_matrix_ = true; }

  /// Finds a correction, with a matrix made at the present iterate if `renews`. False if it cannot.
  [[nodiscard]] bool find(bool renews, const Scale& scale);
  void apply();

  [[nodiscard]] const Tableau& tableau() const { return tableau_; }
  [[nodiscard]] Problem problem() const { return problem_; }
  /// The cost of a new matrix and of the few iterations that it would need, in iterations.
  [[nodiscard]] int iterations_a_matrix() const {
    constexpr std::uint64_t kAssemblyAndIterations = 6;
    return static_cast<int>(std::min<std::uint64_t>(
        kAssemblyAndIterations + island_.matrix.solves_a_factorisation() * tableau_.stages / 2,
        40));
  }
  /// Whether the last find() made a matrix.
  [[nodiscard]] bool is_fresh() const { return is_fresh_; }
  // Each is a power of two, as a share of the scale.
  /// Of the largest part of the correction.
  [[nodiscard]] int step_size(const Scale& scale) const;
  /// Of the largest error that it leaves in a hard row that holds.
  [[nodiscard]] int gap_size(const Scale& scale) const;
  /// Of the largest motion that the change of a joint's hard row's force would give its bodies.
  [[nodiscard]] int joint_force_size(const Scale& scale) const;

  /// The largest motion that a change of a row's force stands for, and that row.
  struct Worst {
    Scaled motion;
    const Link* link = nullptr;
    const Row* row = nullptr;
  };
  [[nodiscard]] Worst worst_row() const;

 private:
  [[nodiscard]] bool factorise();
  void set_gains(const Link& link, Row& row, std::size_t stage, Scaled penalty);
  [[nodiscard]] bool assemble(Scaled penalty);
  void set_scales();
  [[nodiscard]] bool add_masses();
  [[nodiscard]] bool add_links();
  [[nodiscard]] bool add_solids();

  [[nodiscard]] Scaled drift(const Row& row, const RowStage& at) const;
  [[nodiscard]] bool solve();
  void find_changes();
  [[nodiscard]] Regime wanted_regime(const Row& row, const Scale& noise) const;

  Island& island_;
  const Surroundings& world_;
  const Tableau& tableau_;
  Problem problem_;
  Substep& step_;
  bool regimes_are_free_ = false;
  bool has_matrix_ = false;
  bool is_fresh_ = false;
  bool has_stepped_ = false;
};

}  // namespace hooke::detail::radau
