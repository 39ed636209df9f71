#pragma once

#include <array>
#include <vector>

#include "collocation/block_lu.hpp"
#include "collocation/tableau.hpp"
#include "collocation/tangents.hpp"
#include "laws/linkage.hpp"

namespace reference {

/// What an island's matrices are built on.
struct Skeleton {
  std::vector<Six> masses;  ///< of the dynamic bodies; the moments are 0 if one cannot turn
  std::vector<Link> links;
  std::vector<BlockLu::Edge> pairs;  ///< of dynamic bodies that a force couples
  std::size_t rows = 0;

  /// A body's unknowns at a stage: its shift, and if it turns, its turn and its quaternion's
  /// growth.
  [[nodiscard]] std::size_t width(std::size_t body) const { return masses[body][3] > 0 ? 7 : 3; }
};

/// A body's quaternion Q at a stage, and 2 Q⁻¹ Q′, which is (0, Ω) once the stages are solved.
struct Turning {
  Quaternion<double> orientation;
  Quaternion<double> spin{0, {}};
};

/// The derivative of the stage equations, with each stage's own tangent. With one stage, h = 1 and
/// no forces, it is the matrix of a projection.
///
/// A hard row is given the compliance δ w, so that redundant rows leave the matrix regular. That
/// only slows Newton's method, by the factor δ/σ² a round for a singular value σ of the rows.
class StageMatrix {
 public:
  /// The least δ that the factors' rounding does not swamp.
  static constexpr double kFirm = 0x1p-43;

  /// `skeleton` must outlive it.
  StageMatrix(const Skeleton& skeleton, std::size_t stages);

  std::vector<Tangent> tangents;  ///< [stage]
  Table<Turning> turnings;        ///< [body][stage]

  /// From those, with each row's δ. Returns false if the matrix is singular.
  bool factorise(double h, const std::vector<double>& softness);
  void solve(std::vector<double>& b) { lu_.solve(b); }

  [[nodiscard]] std::size_t size() const { return lu_.size(); }
  [[nodiscard]] std::size_t body_index(std::size_t body, std::size_t stage) const {
    return lu_.offset(body) + stage * skeleton_.width(body);
  }
  /// Of its first stage; the others follow.
  [[nodiscard]] std::size_t row_index(std::size_t row) const { return row_indices_[row]; }

  /// A holding row's w.
  [[nodiscard]] double inverse_mass(std::size_t row) const { return inverse_masses_[row]; }
  /// How far a row's compliance lets it give under the forces of a solution, as a distance.
  [[nodiscard]] double give(std::size_t row, const std::vector<double>& solution) const;
  /// About the fastest rate, in 1/s, at which the forces make a body ring or settle.
  [[nodiscard]] double pace() const;
  /// About the fastest at which any one law's negative stiffness, as of a strut under load, could
  /// make a body topple; or 0 if that is under `least`.
  [[nodiscard]] double toppling_rate(double least) const;
  [[nodiscard]] std::int64_t work() const { return lu_.work(); }

 private:
  /// How (Ω, σ) at one stage changes with the turn and the growth at another.
  using SpinMap = std::array<std::array<double, 4>, 4>;

  void map_spins(std::size_t body);
  void add_rate(double* row, std::size_t body, std::size_t stage, std::size_t index, double factor);
  void add_inertia(std::size_t body);
  void add_forces(std::size_t stage);
  void add_rows(std::size_t link, const std::vector<double>& softness);
  void add_row_at(std::size_t link, std::size_t row, std::size_t stage);

  const Skeleton& skeleton_;
  const Tableau<double>& tableau_;
  std::size_t stages_;
  Table<double> squared_;  ///< A²
  BlockLu lu_;
  std::vector<std::size_t> row_indices_;
  double h_ = 1;
  Table<SpinMap> spin_maps_;  ///< [body][stage · stages + other stage]
  std::vector<double> inverse_masses_;
  std::vector<double> compliances_;  ///< δ w h²
};

}  // namespace reference
