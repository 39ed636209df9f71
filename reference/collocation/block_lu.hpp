#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace reference {

/// A sparse matrix of dense blocks, one row and one column of them for each node of a graph, and
/// its LU factors. It pivots only among nodes that are eliminated together. It skips zeros, of
/// which the blocks of a collocation are mostly made.
class BlockLu {
 public:
  using Edge = std::array<std::size_t, 2>;

  /// Part of a matrix that is stored by rows.
  struct Block {
    double* data;
    std::size_t stride;

    [[nodiscard]] double* row(std::size_t i) const { return data + i * stride; }
  };

  /// The nodes from `first_constraint` on may have singular blocks of their own. Each is eliminated
  /// after the nodes that its edges name, which must all have edges with one another.
  BlockLu(const std::vector<std::size_t>& sizes, const std::vector<Edge>& edges,
          std::size_t first_constraint);

  /// Where a node's unknowns begin.
  [[nodiscard]] std::size_t offset(std::size_t node) const { return nodes_[node].offset; }
  [[nodiscard]] std::size_t size() const { return pivots_.size(); }
  /// How many numbers the factors have, and the most multiplications that they take.
  [[nodiscard]] std::size_t entries() const { return entries_; }
  [[nodiscard]] double factor_work() const { return factor_work_; }
  /// The multiplications made so far.
  [[nodiscard]] std::int64_t work() const { return work_; }

  /// Sets the matrix to zero. The first call allocates it.
  void clear();
  /// Of a node with itself, or of the two ends of an edge.
  Block block(std::size_t row, std::size_t column);
  /// Returns false if a pivot is zero or not finite.
  bool factorise();
  /// Replaces b by A⁻¹ b.
  void solve(std::vector<double>& b);

 private:
  struct Node {
    std::size_t size = 0;
    std::size_t offset = 0;  ///< these rise in the order of elimination
    std::size_t front = 0;
  };

  /// Unknowns that follow one another, and belong to one front.
  struct Run {
    std::size_t offset;
    std::size_t size;
    std::size_t front;
    std::size_t place;  ///< how many unknowns the runs before it have
  };

  /// Nodes that are eliminated together. It owns its rows, [D U], and its columns L below D.
  struct Front {
    std::size_t offset = 0;
    std::size_t size = 0;
    std::vector<Run> later;   ///< the unknowns of U's columns and L's rows
    std::size_t reach = 0;    ///< how many those are
    std::size_t rows = 0;     ///< where [D U] is stored
    std::size_t columns = 0;  ///< where L is
  };

  void add_runs(Front& front, const std::vector<std::size_t>& later);
  Block block_at(std::size_t owner, std::size_t row, std::size_t column);
  bool factorise_own(const Front& front);
  void divide_rows(const Front& front);
  void update_later(const Front& front);
  void subtract_rows(double* to, std::size_t width, const double* factors, std::size_t count,
                     const Block& rows);

  std::vector<Node> nodes_;
  std::vector<Front> fronts_;
  std::size_t entries_ = 0;
  double factor_work_ = 0;
  std::vector<double> values_;
  std::vector<std::size_t> pivots_;
  std::vector<double> scratch_;
  std::vector<std::size_t> picked_;
  std::int64_t work_ = 0;
};

}  // namespace reference
