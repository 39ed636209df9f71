#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

namespace reference::series {

/// Solves M a − Jᵀ λ = f and J a = c for bodies whose joints form a tree. It eliminates from the
/// leaves inwards (Baraff 1996), and so never forms J M⁻¹ Jᵀ, whose condition grows as the fourth
/// power of a chain's length.
class TreeSolver {
 public:
  using Column = Eigen::Matrix<double, 6, 1>;
  using Block = Eigen::Matrix<double, 6, 6>;

  /// A body, and its joint with its parent. The first is the root, and the others follow their
  /// parents. The root's own joint is with what cannot move, and may have no rows.
  struct Node {
    std::size_t parent = 0;
    Eigen::Index rows = 0;
    Block mass = Block::Identity();
    Block on_self = Block::Zero();  ///< its rows of J, which must be independent; the rest are zero
    Block on_parent = Block::Zero();
  };

  /// A node's f and c, or its a and λ.
  struct Entry {
    Column body = Column::Zero();
    Column joint = Column::Zero();
  };

  std::vector<Node> nodes;

  /// Returns false if rounding has left a pivot that is not positive.
  bool factorise();
  void solve(std::vector<Entry>& b) const;
  /// The same, refined until the accelerations are right to that share of the largest, or get no
  /// better. Returns whether they needed it.
  bool solve_to(double share, std::vector<Entry>& b) const;

 private:
  struct Factors {
    Block mobility;  ///< the inverse of the mass of the body and all beyond it
    Block response;  ///< of its joint's λ to a gap
  };

  std::vector<Factors> factors_;
};

}  // namespace reference::series
