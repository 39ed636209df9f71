#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "coulomb/island_map.hpp"
#include "model/scrutiny.hpp"

namespace reference {

/// Solves each of a group's problems to convergence, among the joints and springs of its islands.
/// `Real` is float, double or Precise.
template <class Real>
class GroupSolver final : public ContactSolver<Real> {
 public:
  /// The step and the map must outlive it.
  GroupSolver(const ContactStep<Real>& step, const IslandMap<Real>& map, const Scrutiny& scrutiny)
      : step_(step), map_(map), scrutiny_(scrutiny), velocities_(map.places.size()) {}

  std::optional<Freedom> freedom;  ///< of the problems since this was last cleared

  bool has_parted = false;  ///< since this was last cleared

  /// An impact with no solution is solved with every aim 0. Any other such problem changes nothing.
  std::vector<Vector<Real>> solve(const ContactProblem<Real>& problem,
                                  Twists<Real>& change) override;

  /// Solves the single stage of each of the group's islands, and leaves the contact forces held
  /// there. Sets the group's entries in `impulses`. Returns false if it does not converge.
  bool solve_stage(const ContactGroup& group, const std::vector<Contact<Real>>& contacts,
                   const Real& start, const Real& h, std::vector<Vector<Real>>& impulses);

  /// In multiplications, but for those that the islands count.
  [[nodiscard]] std::int64_t work() const { return work_; }

 private:
  bool converge(auto& equations, const auto& contact_at, std::size_t contacts);

  const ContactStep<Real>& step_;
  const IslandMap<Real>& map_;
  Scrutiny scrutiny_;
  Twists<Real> velocities_;
  std::map<std::size_t, RowSolver<Real>> bond_solvers_;  ///< by island
  std::int64_t work_ = 0;
};

}  // namespace reference
