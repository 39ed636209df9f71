#pragma once

#include <vector>

#include "collocation/stage_system.hpp"

namespace reference {

/// Newton's matrix for the stage equations. With one stage, h = 1 and no forces, it is the matrix
/// of a projection.
///
/// A hard row is given the compliance δ w, so that redundant rows leave the matrix regular. That
/// only slows Newton's method, by the factor δ/σ² a round for a singular value σ of the rows.
class StageMatrix {
 public:
  /// The least δ that the factors' rounding does not swamp.
  static constexpr double kFirm = 0x1p-43;

  /// `skeleton` must outlive it.
  StageMatrix(const Skeleton& skeleton, std::size_t stages);

  std::vector<Linearised> at;  ///< [stage]

  /// A coupled matrix has each stage's own derivatives. A decoupled one has the middle stage's for
  /// all, and falls apart into a system for each real eigenvalue of A or each complex pair. It is
  /// far cheaper, but converges slowly, and not at all with redundant rows. It starts coupled.
  void set_decoupled(bool is_decoupled);
  [[nodiscard]] bool is_decoupled() const { return is_decoupled_; }
  /// Whether it reads that stage's tangent.
  [[nodiscard]] bool needs(std::size_t stage) const {
    return !is_decoupled_ || stage == at.size() / 2;
  }

  /// With each row's δ. Returns false if the matrix is singular.
  bool factorise(double h, const std::vector<double>& softness);
  /// Whether its factors are for that step, and for the rows that `holds(row)`.
  [[nodiscard]] bool fits(double h, const auto& holds) const {
    bool is_same = h > 0.999 * h_ && h < 1.001 * h_;
    for (std::size_t row = 0; is_same && row < skeleton_.rows; ++row)
      is_same = middle().rows[row].holds == holds(row);
    return is_same;
  }
  void solve(std::vector<double>& b);

  [[nodiscard]] std::size_t size() const { return row_index(skeleton_.rows); }
  [[nodiscard]] std::size_t body_index(std::size_t body, std::size_t stage) const {
    return firsts_[body] + stage * skeleton_.width(body);
  }
  /// Of its first stage; the others follow.
  [[nodiscard]] std::size_t row_index(std::size_t row) const {
    return firsts_.back() + row * at.size();
  }

  /// A holding row's w.
  [[nodiscard]] double inverse_mass(std::size_t row) const { return inverse_masses_[row]; }
  /// How far a row's compliance lets it give under the forces of a solution, as a distance.
  [[nodiscard]] double give(std::size_t row, const std::vector<double>& solution) const;
  /// About the fastest rate, in 1/s, at which the forces make a body ring or settle.
  [[nodiscard]] double pace() const;
  /// About the fastest at which any one law's negative stiffness, as of a strut under load, could
  /// make a body topple; or 0 if that is under `least`.
  [[nodiscard]] double toppling_rate(double least) const;

  /// In multiplications: what a factorisation takes, what a solve does, and all that was done.
  [[nodiscard]] double factor_work();
  [[nodiscard]] double solve_work();
  [[nodiscard]] std::int64_t work() const;

 private:
  [[nodiscard]] const Tangent& middle() const { return at[at.size() / 2].tangent; }
  std::vector<StageSystem>& systems();
  void exchange(std::vector<double>& whole, const StageSystem& system, std::size_t stage,
                std::size_t own_stage, double factor, bool takes);

  const Skeleton& skeleton_;
  const Tableau<double>& tableau_;
  Table<double> squared_;            ///< A²
  std::vector<std::size_t> firsts_;  ///< each body's first unknown, and then the rows'
  bool is_decoupled_ = false;
  std::vector<StageSystem> systems_;
  Table<double> modes_;  ///< T, whose columns are the real and imaginary parts of A's eigenvectors
  Table<double> to_modes_;  ///< T⁻¹
  double h_ = 0;
  std::vector<double> inverse_masses_;
  std::vector<double> compliances_;  ///< δ w
  std::vector<double> own_;          ///< one system's unknowns
  std::int64_t past_work_ = 0;
};

}  // namespace reference
