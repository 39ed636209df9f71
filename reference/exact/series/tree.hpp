#pragma once

#include <random>
#include <vector>

#include "collocation/mechanism.hpp"
#include "exact/series/tree_solver.hpp"
#include "exact/series/tree_terms.hpp"

namespace reference::series {

/// Steps a tree of joints by its Taylor series. Every order is a linear problem with the same
/// matrix, so a step needs one factorisation and no iteration. The state stays in long double, and
/// its changes are found in double.
class Tree {
 public:
  using Real = long double;

  /// A dynamic body, with the joint that leads from it to the root.
  struct Branch {
    std::size_t body = 0;
    std::size_t parent = 0;  ///< among the branches
    const Link* link = nullptr;
  };

  /// Breadth first, from the root. Empty unless the rows are closed equalities that form a tree.
  static std::vector<Branch> branches_of(const Mechanism<Real>& mechanism);

  /// `blur` is the share by which it disturbs each number that it rounds to double.
  Tree(Mechanism<Real>& mechanism, std::vector<Branch> branches, double blur);

  /// Closes the joints, projects the velocities, and finds the rows' forces, to that share. Only if
  /// it `is_jolted` may the velocities be far out. Returns false if it cannot.
  bool begin(double share, bool is_jolted, std::vector<Real>& forces);
  /// Finds the other terms. Returns the longest step in which the last is within that share of
  /// the island's size; NaN if they are not finite.
  double expand(std::size_t degree, double share);
  void move(std::size_t degree, const Real& h);

 private:
  Vec narrowed(const Vector<Real>& v);
  void read_matrix(std::size_t i);
  void project(double share, bool is_jolted);
  void read_terms(std::size_t i);
  /// Leaves its accelerations and forces in `entries_`, from which a branch then takes them.
  void find_order(std::size_t k, double share);
  void take_order(std::size_t i, std::size_t k);

  Mechanism<Real>& mechanism_;
  std::vector<Branch> branches_;
  double blur_;
  std::vector<BodyTerms> bodies_;  ///< of the branches, and then one for all that cannot move
  std::vector<JointTerms> joints_;
  TreeSolver solver_;
  std::vector<TreeSolver::Entry> entries_;
  bool refines_ = false;   ///< whether a solve in this step has needed to
  std::minstd_rand dice_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): a run must repeat
};

}  // namespace reference::series
