#pragma once

// A parting or an impact, in which only contacts and bonds act.

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "coulomb/equations.hpp"
#include "coulomb/island_map.hpp"

namespace reference {

/// An island that has bonds is an owner. Any other mover is its own, numbered after the islands.
/// A pin on a dynamic body is ball joints to the islands, and so is a bond.
template <class Real>
class InstantEquations final : public ContactEquations<Real> {
  using Base = ContactEquations<Real>;
  using typename Base::Answer;
  using typename Base::Share;
  using typename Base::ToDouble;
  using typename Base::Wide;

 public:
  /// Each evaluation leaves its Δ in `change`. The islands must be at the poses of the problem.
  InstantEquations(const ContactProblem<Real>& problem, const IslandMap<Real>& map,
                   std::map<std::size_t, RowSolver<Real>>& solvers, Twists<Real>& change)
      : problem_(problem), map_(map), solvers_(solvers), change_(change) {
    const auto share_of = [&](std::size_t mover) -> std::optional<Share> {
      const auto& place = map.places[mover];
      if (place.is_dynamic() && has_bonds(place.island)) return Share{place.island, place.body};
      return Share{map.islands.size() + mover};
    };
    for (std::size_t k = 0; k < problem.contacts.size(); ++k) {
      this->add_contact(problem.contacts[k], {}, share_of);
      if (dot(problem.offsets[k], problem.contacts[k].normal) <= 0) {
        this->resolution.speed =
            std::max(this->resolution.speed, norm(ToDouble::of(problem.offsets[k])));
      }
    }
    this->resolution.epsilon = map.islands[0]->mechanism.epsilon;
  }

  bool evaluate(const std::vector<Wide>& p, std::vector<Wide>& u) override {
    for (const std::size_t mover : problem_.group->movers) change_[mover] = {};
    for (std::size_t k = 0; k < problem_.contacts.size(); ++k)
      problem_.contacts[k].push(this->impulse_of(k, p), *problem_.mobilities, change_);
    for (const auto& [island, bonds] : bonds_) {
      if (std::ranges::any_of(bonds, &RowPlan<Real>::holds)) keep(island, bonds);
    }
    u.resize(p.size());
    for (std::size_t k = 0; k < problem_.contacts.size(); ++k)
      this->put_velocity(k, problem_.offsets[k] + problem_.contacts[k].velocity(change_), u);
    return true;
  }

  bool linearise(bool /*afresh*/) override { return true; }

 private:
  bool has_bonds(std::size_t island) {
    const Mechanism<Real>& mechanism = map_.islands[island]->mechanism;
    const auto [entry, is_new] = bonds_.try_emplace(island, mechanism.rows.size());
    for (std::size_t i = 0; is_new && i < mechanism.rows.size(); ++i) {
      const RowLaw<Real>& law = mechanism.law(i);
      if (law.is_hard() && law.acts() && !law.is_limited())
        entry->second[i] = RowPlan<Real>::equality();
    }
    return std::ranges::any_of(entry->second, &RowPlan<Real>::holds);
  }

  /// Adds to Δ what the bonds must, to keep their rates.
  void keep(std::size_t island, Plan<Real> bonds) {
    Mechanism<Real>& mechanism = map_.islands[island]->mechanism;
    const std::vector<std::size_t>& movers = map_.movers[island];
    auto& bodies = mechanism.world.bodies;
    mechanism.clear_forces();
    for (std::size_t i = 0; i < movers.size(); ++i) {
      bodies[i].force = change_[movers[i]].linear;
      bodies[i].torque = change_[movers[i]].angular;
    }
    std::vector<Real> rates(bonds.size());
    for (std::size_t i = 0; i < bonds.size(); ++i) {
      if (bonds[i].holds()) rates[i] = mechanism.law(i).response(mechanism.rows[i].reading);
    }
    RowSolver<Real>& solver = solvers_.try_emplace(island, mechanism).first->second;
    const std::vector<bool> redundant = mechanism.redundant;
    solver.solve(rates, bonds, RowSolver<Real>::Sharing::any);
    mechanism.redundant = redundant;
    mechanism.clear_forces();
    mechanism.add_row_forces(solver.result());
    for (std::size_t i = 0; i < movers.size(); ++i) {
      change_[movers[i]].linear += bodies[i].inverse_mass * bodies[i].force;
      change_[movers[i]].angular += bodies[i].spin_from(bodies[i].torque);
    }
  }

  [[nodiscard]] std::size_t bodies_of(std::size_t owner) const override {
    return owner < map_.islands.size() ? map_.movers[owner].size() : 1;
  }

  void answer(std::size_t owner, std::vector<Answer>& answers) override {
    if (owner < map_.islands.size()) {
      Base::answer_by(solvers_.at(owner).matrix(), map_.islands[owner]->mechanism.world, 1, false,
                      answers);
      return;
    }
    const Mobility<Real>& own = (*problem_.mobilities)[owner - map_.islands.size()];
    Twist<double>& twist = answers[0].velocity;
    twist.linear *= ToDouble::of(own.inverse_mass);
    const Matrix<Real>& turning = own.inverse_inertia;
    twist.angular =
        Matrix<double>{ToDouble::of(turning.x), ToDouble::of(turning.y), ToDouble::of(turning.z)} *
        twist.angular;
  }

  const ContactProblem<Real>& problem_;
  const IslandMap<Real>& map_;
  std::map<std::size_t, RowSolver<Real>>& solvers_;
  Twists<Real>& change_;
  std::map<std::size_t, Plan<Real>> bonds_;  ///< of each island that a contact touches
};

}  // namespace reference
