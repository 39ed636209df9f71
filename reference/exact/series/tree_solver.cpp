#include "exact/series/tree_solver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace reference::series {
namespace {

/// The leading part of a positive definite matrix whose rest is zero, by Gauss and Jordan.
bool invert(TreeSolver::Block& a, Eigen::Index size) {
  for (Eigen::Index k = 0; k < size; ++k) {
    if (!(a(k, k) > 0)) return false;
    const double inverse = 1 / a(k, k);
    const TreeSolver::Column column = a.col(k);
    const TreeSolver::Column scaled = inverse * column;
    a.noalias() -= scaled * column.transpose();
    a.col(k) = scaled;
    a.row(k) = scaled.transpose();
    a(k, k) = -inverse;
  }
  a = -a;
  return true;
}

}  // namespace

bool TreeSolver::factorise() {
  factors_.resize(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) factors_[i].mobility = nodes[i].mass;
  for (std::size_t i = nodes.size(); i-- > 0;) {
    const Node& node = nodes[i];
    auto& [mobility, response] = factors_[i];
    if (!invert(mobility, 6)) return false;
    response.noalias() = node.on_self * mobility * node.on_self.transpose();
    if (!invert(response, node.rows)) return false;
    if (i > 0)
      factors_[node.parent].mobility += node.on_parent.transpose() * response * node.on_parent;
  }
  return true;
}

void TreeSolver::solve(std::vector<Entry>& b) const {
  for (std::size_t i = nodes.size(); i-- > 0;) {
    const Node& node = nodes[i];
    auto& [body, joint] = b[i];
    body = factors_[i].mobility * body;
    joint = factors_[i].response * (joint - node.on_self * body);
    if (i > 0) b[node.parent].body.noalias() += node.on_parent.transpose() * joint;
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = nodes[i];
    auto& [body, joint] = b[i];
    if (i > 0) joint.noalias() -= factors_[i].response * (node.on_parent * b[node.parent].body);
    body.noalias() += factors_[i].mobility * (node.on_self.transpose() * joint);
  }
}

bool TreeSolver::solve_to(double share, std::vector<Entry>& b) const {
  const std::vector<Entry> asked = b;
  solve(b);
  bool was_needed = false;
  for (double last = HUGE_VAL;; was_needed = true) {
    std::vector<Entry> left = asked;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const Node& node = nodes[i];
      left[i].body += node.on_self.transpose() * b[i].joint - node.mass * b[i].body;
      left[i].joint.noalias() -= node.on_self * b[i].body;
      if (i == 0) continue;
      left[node.parent].body.noalias() += node.on_parent.transpose() * b[i].joint;
      left[i].joint.noalias() -= node.on_parent * b[node.parent].body;
    }
    solve(left);
    double change = 0;
    double size = 0;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      b[i].body += left[i].body;
      b[i].joint += left[i].joint;
      change = std::max(change, left[i].body.cwiseAbs().maxCoeff());
      size = std::max(size, b[i].body.cwiseAbs().maxCoeff());
    }
    // The next round would gain as much again as the first solve missed by.
    const double next = change * std::min(1.0, change / std::min(size, last));
    if (!(change > share * size)) return was_needed;
    if (!(next > share * size && change < std::exchange(last, change) / 4)) return true;
  }
}

}  // namespace reference::series
