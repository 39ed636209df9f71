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

  [[nodiscard]] std::size_t freedoms(std::size_t body) const { return masses[body][3] > 0 ? 6 : 3; }
  /// A body's unknowns at a stage: its shift, and if it turns, its turn and its quaternion's
  /// growth.
  [[nodiscard]] std::size_t width(std::size_t body) const { return masses[body][3] > 0 ? 7 : 3; }
};

/// A body's quaternion Q at a stage, and 2 Q⁻¹ Q′, which is (0, Ω) once the stages are solved.
struct Turning {
  Quaternion<double> orientation;
  Quaternion<double> spin{0, {}};
};

/// An island's derivatives at one stage.
struct Linearised {
  Tangent tangent;
  std::vector<Turning> turnings;  ///< [body]
};

/// The derivative of the equations of some stages that are coupled by a matrix A, and its factors.
class StageSystem {
 public:
  /// `skeleton` must outlive it.
  StageSystem(const Skeleton& skeleton, Table<double> a, Table<double> inverse);

  /// With each stage's derivatives, and each row's compliance δ w. Returns false if it is singular.
  bool factorise(double h, const std::vector<const Linearised*>& stages,
                 const std::vector<double>& compliances);

  [[nodiscard]] std::size_t stages() const { return a_.size(); }
  [[nodiscard]] std::size_t body_index(std::size_t body, std::size_t stage) const {
    return lu.offset(body) + stage * skeleton_.width(body);
  }
  [[nodiscard]] std::size_t row_index(std::size_t row, std::size_t stage) const {
    return row_indices_[row] + stage;
  }

  BlockLu lu;

 private:
  /// How (Ω, σ) at one stage changes with the turn and the growth at another.
  using SpinMap = std::array<std::array<double, 4>, 4>;

  void map_spins(std::size_t body);
  void add_rate(double* row, std::size_t body, std::size_t stage, std::size_t index, double factor);
  void add_inertia(std::size_t body);
  void add_forces(std::size_t stage);
  void add_rows(std::size_t link, const std::vector<double>& compliances);
  void add_row_at(std::size_t link, std::size_t row, std::size_t stage);

  const Skeleton& skeleton_;
  Table<double> a_;
  Table<double> inverse_;
  Table<double> squared_;  ///< A²
  std::vector<std::size_t> row_indices_;
  double h_ = 1;
  std::vector<const Linearised*> at_;
  Table<SpinMap> spin_maps_;  ///< [body][stage · stages + other stage]
};

Table<double> square_of(const Table<double>& a);

}  // namespace reference
