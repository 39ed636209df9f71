#pragma once

// The equations of a structure, linearised. Its unknowns come in blocks of three: a node's
// displacement, a body's, or a small turn of a body about the world's axes.

#include <Eigen/SparseCore>
#include <cstdint>
#include <limits>
#include <vector>

#include "exact/statics/statics.hpp"

namespace reference::statics {

using Index = std::int64_t;
using Sparse = Eigen::SparseMatrix<double, Eigen::ColMajor, Index>;
using Entries = std::vector<Eigen::Triplet<double, Index>>;
using Values = Eigen::VectorXd;
using Columns = Eigen::MatrixXd;

/// In place of a block, for what cannot move.
inline constexpr Index kHeld = -1;
inline constexpr double kUnlimited = std::numeric_limits<double>::infinity();

/// The most that one step may turn or strain anything.
inline constexpr double kLargestStep = 0.5;

inline constexpr const char* kUnheld = "has no equilibrium, because nothing holds it";

inline Vector<double> block_of(const Eigen::Ref<const Values>& values, Index block) {
  if (block == kHeld) return {};
  return {values[3 * block], values[3 * block + 1], values[3 * block + 2]};
}

inline Vector<double> in_double(const Vector<Precise>& v) {
  return {v.x.to_double(), v.y.to_double(), v.z.to_double()};
}
inline Vector<Precise> in_precise(const Vector<double>& v) { return {v.x, v.y, v.z}; }

/// Counts a solve against its budget. It never looks at a clock, so a refusal is reproducible.
struct Ledger {
  SolveCost budget;
  SolveCost spent{0, 0};

  /// @throws OverBudget unless there is room for that much more.
  void require(const SolveCost& more) const {
    const SolveCost total{spent.bytes + more.bytes, spent.operations + more.operations};
    if (total.bytes > budget.bytes || total.operations > budget.operations) throw OverBudget(total);
  }
  void charge(const SolveCost& more) {
    require(more);
    spent = {spent.bytes + more.bytes, spent.operations + more.operations};
  }
};

/// What the parts of a structure declare of their unknowns.
struct Layout {
  struct Block {
    ModelPart owner;
    bool is_turn = false;
    bool is_supported = false;      ///< it is joined directly to something that cannot move
    std::vector<Index> neighbours;  ///< itself among them
  };
  std::vector<Block> blocks;

  Index add(const ModelPart& owner, bool is_turn = false);
  /// Declares that each of these blocks, some of which may be kHeld, acts on the others.
  void couple(const std::vector<Index>& clique, bool is_supported);
  [[nodiscard]] Index size() const { return 3 * static_cast<Index>(blocks.size()); }
  /// A matrix of zeros, with a place for every coupling.
  [[nodiscard]] Sparse pattern() const;
  /// For each block, the lowest of those that couplings join it to.
  [[nodiscard]] std::vector<Index> islands() const;
};

/// A hard row: e = 0; or λ = lo and e > 0; or λ = hi and e < 0.
struct HardRow {
  ModelPart owner;
  double error = 0;
  double lo = -kUnlimited;
  double hi = kUnlimited;
  double inverse_mass = 0;
};

struct HardRows {
  std::vector<HardRow> rows;
  Sparse jacobian;

  /// Takes the rows' inverse masses from a diagonal mass matrix.
  void weigh(const Values& masses);
};

struct System {
  Values force;       ///< what is out of balance
  Values force_size;  ///< the sum of the sizes of its terms
  Sparse stiffness;   ///< −∂force/∂position, which need not be symmetric

  void add_force(Index block, const Vector<double>& value);
  void add_stiffness(Index row_block, Index column_block, const Matrix<double>& value);
};

}  // namespace reference::statics
