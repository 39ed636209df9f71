#include "coulomb/group_solver.hpp"

#include <algorithm>

#include "coulomb/instant.hpp"
#include "coulomb/stage.hpp"
#include "math/precise.hpp"

namespace reference {

template <class Real>
bool GroupSolver<Real>::converge(auto& equations, const auto& contact_at, std::size_t contacts) {
  auto& p = equations.impulses;
  CoulombSolver<AtLeastDouble<Real>> solver(equations, equations.laws, equations.resolution);
  bool is_solved = solver.solve(p);

  const auto other = is_solved && scrutiny_.seeks_freedom ? solver.seek_other(p) : std::nullopt;
  if (other) {
    const Contact<Real>& contact = contact_at(other->law < contacts ? other->law : 0);
    const auto size = static_cast<double>(contact.size);
    const Freedom before = freedom.value_or(Freedom{contact.a, contact.b, 0, size});
    freedom = before.speed > other->speed ? before : Freedom{contact.a, contact.b};
    freedom->speed = before.speed + other->speed;
    freedom->size = std::min(before.size, size);
  }
  if (other && scrutiny_.strays) {
    auto stray = other->p;
    if (solver.solve(stray)) p = stray;
    is_solved = solver.solve(p);
  }
  work_ += solver.work();
  return is_solved;
}

template <class Real>
std::vector<Vector<Real>> GroupSolver<Real>::solve(const ContactProblem<Real>& problem,
                                                   Twists<Real>& change) {
  std::vector<Vector<Real>> impulses(problem.contacts.size());
  const auto attempt = [&](const ContactProblem<Real>& tried) {
    InstantEquations<Real> equations(tried, map_, bond_solvers_, change);
    const auto contact_at = [&](std::size_t k) -> const Contact<Real>& {
      return tried.contacts[k];
    };
    if (!converge(equations, contact_at, impulses.size())) return false;
    for (std::size_t k = 0; k < impulses.size(); ++k)
      impulses[k] = equations.impulse_of(k, equations.impulses);
    return true;
  };
  const bool is_impact = problem.kind == ContactProblem<Real>::Kind::impact;
  bool is_solved = attempt(problem);
  if (!is_solved && is_impact) {
    ContactProblem<Real> dead = problem;
    const Twists<Real> velocities = step_.velocities();
    for (std::size_t k = 0; k < impulses.size(); ++k)
      dead.offsets[k] = dead.contacts[k].velocity(velocities);
    is_solved = dead.offsets != problem.offsets && attempt(dead);
  }
  has_parted = has_parted || (is_solved && !is_impact);
  if (is_solved) return impulses;
  for (const std::size_t mover : problem.group->movers) change[mover] = {};
  return impulses;
}

template <class Real>
bool GroupSolver<Real>::solve_stage(const ContactGroup& group,
                                    const std::vector<Contact<Real>>& contacts, const Real& start,
                                    const Real& h, std::vector<Vector<Real>>& impulses) {
  StageEquations<Real> equations(group, contacts, map_, start, h, velocities_);
  const auto contact_at = [&](std::size_t k) -> const Contact<Real>& {
    return contacts[group.contacts[k]];
  };
  if (!converge(equations, contact_at, group.contacts.size())) return false;
  for (std::size_t k = 0; k < group.contacts.size(); ++k)
    impulses[group.contacts[k]] = equations.impulse_of(k, equations.impulses);
  return true;
}

template class GroupSolver<float>;
template class GroupSolver<double>;
template class GroupSolver<Precise>;

}  // namespace reference
