#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace reference {

/// A sparse matrix of dense blocks, one row and one column of them for each node of a graph, and
/// its LU factors. It pivots only inside a node's own block. It skips zeros, of which the blocks of
/// a collocation are mostly made.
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
  /// after the nodes that its edges name.
  BlockLu(const std::vector<std::size_t>& sizes, const std::vector<Edge>& edges,
          std::size_t first_constraint);

  /// Where a node's unknowns begin.
  [[nodiscard]] std::size_t offset(std::size_t node) const { return nodes_[node].offset; }
  [[nodiscard]] std::size_t size() const { return pivots_.size(); }
  /// The multiplications made so far.
  [[nodiscard]] std::int64_t work() const { return work_; }

  void clear();
  /// Of a node with itself, or of the two ends of an edge.
  Block block(std::size_t row, std::size_t column);
  /// Returns false if a pivot is zero or not finite.
  bool factorise();
  /// Replaces b by A⁻¹ b.
  void solve(std::vector<double>& b);

 private:
  struct Neighbour {
    std::size_t node;
    std::size_t place;  ///< how many unknowns the neighbours before it have
  };

  /// It owns its rows, [D U], and the part L of its columns below D.
  struct Node {
    std::size_t size = 0;
    std::size_t offset = 0;
    std::size_t rank = 0;          ///< in the order of elimination
    std::vector<Neighbour> later;  ///< sorted by node
    std::size_t reach = 0;         ///< their unknowns
    std::size_t rows = 0;          ///< where [D U] is stored
    std::size_t columns = 0;       ///< where L is
  };

  void choose_order(const std::vector<Edge>& edges, std::size_t first_constraint);
  bool divide_rows(const Node& node);
  void update_later(const Node& node);
  void add_multiple(double* to, double factor, const double* from, std::size_t count);

  std::vector<Node> nodes_;
  std::vector<std::size_t> order_;
  std::vector<double> values_;
  std::vector<std::size_t> pivots_;
  std::vector<double> scratch_;
  std::int64_t work_ = 0;
};

}  // namespace reference
