#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "arithmetic/block_vec.hpp"
#include "execution/substep.hpp"
#include "sparse/elimination.hpp"

namespace hooke::detail {

/// A sparse matrix in 64-bit integers, and its factors L U. Its unknowns come in *nodes* of three,
/// each repeated in up to three *layers*.
///
/// Each unknown has a power of two that brings the matrix within ±1, and each pivot is shared
/// between L and U by its square root. The factors of a nearly definite matrix then stay within ±1
/// too, so steps of 2⁻⁶⁰ and exact sums of products serve. No rows are exchanged: of the layers of
/// one unknown the last is eliminated first, which keeps every pivot of a Radau matrix positive.
class SparseLu {
 public:
  /// The entries that join two nodes.
  class Block {
   public:
    /// `amount` is in steps of 2⁻⁶⁰, after the unknowns' own scales. Both are from index().
    void add(std::size_t row, std::size_t column, i64 amount) const {
      i64& entry = first_[row * row_stride_ + column * column_stride_];
      entry = static_cast<i64>(static_cast<u64>(entry) + static_cast<u64>(amount));
    }

   private:
    friend class SparseLu;

    i64* first_ = nullptr;
    std::size_t row_stride_ = 0;
    std::size_t column_stride_ = 0;
  };

  static constexpr int kStepBits = 60;

  SparseLu() = default;
  /// Works out the pattern of the factors. Vertex i holds the nodes from first_nodes[i] up to
  /// first_nodes[i + 1].
  SparseLu(Graph graph, std::span<const std::uint32_t> first_nodes, std::size_t most_layers);

  /// What allocate() will take.
  [[nodiscard]] std::uint64_t bytes() const;
  void allocate();
  /// The work of factorise(), counted in that of solve(), with one layer.
  [[nodiscard]] std::uint64_t solves_a_factorisation() const { return solves_a_factorisation_; }

  // In this order.
  void clear(std::size_t layers);
  /// The row and the column of each of a node's three unknowns are divided by 2^scale.
  [[nodiscard]] std::array<int, 3>& scales(std::size_t node) { return scales_[node]; }
  [[nodiscard]] Block block(std::size_t row_node, std::size_t column_node);
  /// False if a pivot is zero, or the factors leave their range.
  [[nodiscard]] bool factorise(Substep& step);
  /// For each node and layer, replaces the right-hand side by the solution. False if that is over
  /// 2⁴⁸ times as large, after the scales.
  [[nodiscard]] bool solve(std::span<BlockVecs> vectors);

  /// Within a block.
  [[nodiscard]] std::size_t index(std::size_t axis, std::size_t layer) const {
    return axis * layers_ + (layer + 1 == layers_ ? 0 : layer + 1);
  }

 private:
  /// Consecutive columns of L with one pattern, and the rows of U that mirror them. Both are stored
  /// as the columns are, row by row. Nodes are numbered here in order of elimination.
  struct Panel {
    std::uint32_t first = 0;
    std::uint32_t width = 0;   ///< in nodes
    std::uint32_t height = 0;  ///< in nodes, its own first
    std::size_t first_row = 0;
    std::uint64_t first_block = 0;
  };

  /// A pivot p is split as 2^−shift in L, and p · 2^shift in U.
  struct Pivot {
    int shift = 0;
    i64 inverse = 0;  ///< 2⁶⁰/(p · 4^shift)
  };

  /// An entry of a vector: upper · 2⁶⁰ + lower.
  struct Long {
    i64 upper = 0;
    i64 lower = 0;

    static Long of(i128 x);
    [[nodiscard]] i128 value() const { return (i128{upper} << kStepBits) + lower; }
  };

  /// A panel with the present number of layers. Until it is eliminated, the square where it crosses
  /// the diagonal is all in `lower`.
  struct View {
    std::span<const std::uint32_t> nodes;
    std::size_t node_size;
    std::size_t own_nodes;
    std::size_t first;  ///< unknown
    std::size_t width;
    std::size_t height;
    i64* lower;
    i64* upper;
  };

  class LongSum;

  /// With factors under 2⁶¹, so many products and an entry fit a 128-bit sum.
  static constexpr std::size_t kWidestPanel = 27;

  [[nodiscard]] View view(const Panel& panel);
  [[nodiscard]] bool eliminate_row(const View& panel, std::size_t row);
  [[nodiscard]] bool update_from(const View& panel, std::size_t column_node);
  [[nodiscard]] bool substitute_forwards(const View& panel);
  [[nodiscard]] bool substitute_backwards(const View& panel);

  std::size_t most_layers_ = 1;
  std::size_t layers_ = 1;
  std::uint64_t block_count_ = 0;
  std::uint64_t solves_a_factorisation_ = 0;
  std::vector<std::uint32_t> places_;    // of each node, in order of elimination
  std::vector<std::uint32_t> panel_of_;  // each place
  std::vector<Panel> panels_;
  std::vector<std::uint32_t> rows_;
  std::vector<std::array<int, 3>> scales_;
  std::vector<i64> entries_;
  std::vector<Pivot> pivots_;
  std::vector<Long> vector_;
  std::vector<u128> pair_sums_;  // of the panel that is being eliminated: L's rows, then U's
};

}  // namespace hooke::detail
