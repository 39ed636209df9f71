#pragma once

// One stage of a group's islands, with the contact forces held as loads.

#include <algorithm>
#include <utility>
#include <vector>

#include "coulomb/equations.hpp"
#include "coulomb/island_map.hpp"

namespace reference {

/// The owners are the islands. A hard row with a limit is one more unknown impulse here, and a load
/// to its island: if it held there, it could make a contact seem impossible to satisfy.
template <class Real>
class StageEquations final : public ContactEquations<Real> {
  using Base = ContactEquations<Real>;
  using typename Base::Answer;
  using typename Base::Share;
  using typename Base::ToDouble;
  using typename Base::Wide;

 public:
  /// The group's islands are at the substep's start, with their rows read; the first island is at
  /// its end. `velocities` is room for one for each mover.
  StageEquations(const ContactGroup& group, const std::vector<Contact<Real>>& contacts,
                 const IslandMap<Real>& map, const Real& start, const Real& h,
                 Twists<Real>& velocities)
      : group_(group),
        contacts_(contacts),
        map_(map),
        start_(start),
        h_(h),
        velocities_(velocities) {
    const auto share_of = [&](std::size_t mover) -> std::optional<Share> {
      const auto& place = map.places[mover];
      if (!place.is_dynamic()) return std::nullopt;
      return Share{place.island, place.body};
    };
    for (const std::size_t k : group.contacts)
      this->add_contact(contacts[k], contacts[k].recalled, share_of);
    this->resolution.epsilon = map.islands[0]->mechanism.epsilon;
    for (const std::size_t island : map.islands_of(group)) add_island(island);
    take_sizes();
  }

  bool evaluate(const std::vector<Wide>& p, std::vector<Wide>& u) override {
    hold_forces(p);
    for (Member& member : members_) {
      Stages<Real>& stage = member.island->single_stage();
      const bool is_solved =
          stage.solve(member.plan, member.regimes, 64) || stage.is_nearly_solved();
      if (!is_solved || !(h_ * stage.largest_spin() <= 2)) {
        stage.load_start();
        stage.begin(start_, h_, member.island->forces);
        return false;
      }
      stage.load(0);
      member.island->mechanism.read_rows();
    }
    u.resize(p.size());
    for (std::size_t k = 0; k < group_.contacts.size(); ++k) {
      const Contact<Real>& contact = contacts_[group_.contacts[k]];
      for (const Term<Real>& term : contact.terms)
        velocities_[term.mover] = map_.velocity(term.mover);
      this->put_velocity(k, contact.velocity(velocities_), u);
      u[this->laws[k].first] += Wide(std::max<Real>(contact.gap, 0) / h_);
    }
    for (const Limited& row : rows_) {
      const Mechanism<Real>& mechanism = members_[row.member].island->mechanism;
      const Real residual = mechanism.residual(row.index, Real(0));
      u[row.unknown] = Wide(mechanism.law(row.index).is_rigid() ? residual / h_ : residual);
    }
    return true;
  }

  bool linearise(bool afresh) override {
    for (const Limited& row : rows_)
      aim_line(members_[row.member].owner, row.index, this->lines[row.unknown]);
    return std::ranges::all_of(members_, [&](const Member& member) {
      Stages<Real>& stage = member.island->single_stage();
      return (!afresh && stage.is_firm()) || stage.linearise(member.plan);
    });
  }

 private:
  using Regimes = typename Stages<Real>::Regimes;

  struct Member {
    std::size_t owner;
    Island<Real>* island;
    Plan<Real> plan;
    Regimes regimes = Regimes::kept;
  };

  struct Limited {
    std::size_t member;
    std::size_t index;
    std::size_t unknown;
  };

  void add_island(std::size_t index) {
    Island<Real>& island = *map_.islands[index];
    Member member{index, &island, island.present_plan()};
    for (std::size_t i = 0; i < member.plan.size(); ++i) {
      if (!member.plan[i].can_switch()) continue;
      if (island.mechanism.law(i).is_hard())
        add_row(index, i, member.plan[i]);
      else
        member.regimes = Regimes::free;
    }
    members_.push_back(std::move(member));
    island.single_stage().begin(start_, h_, island.forces);
  }

  void add_row(std::size_t owner, std::size_t row, const RowPlan<Real>& limits) {
    const Island<Real>& island = *map_.islands[owner];
    const RowLaw<Real>& law = island.mechanism.law(row);
    const Reading<Real>& j = island.mechanism.rows[row].reading;
    const auto impulse = [&](const std::optional<Real>& force) {
      return force ? std::optional(Wide(h_ * *force)) : std::nullopt;
    };
    const double w = ToDouble::of(law.inverse_mass(j));
    rows_.push_back({members_.size(), row, this->impulses.size()});
    this->laws.push_back({.first = this->impulses.size(),
                          .w = w > 0 ? w : 1,
                          .lo = impulse(limits.lo),
                          .hi = impulse(limits.hi)});
    this->impulses.push_back(Wide(h_ * island.forces[row]));
    this->lines.push_back({.is_row = true, .is_gap = law.is_rigid()});
  }

  /// By the row's present reading.
  void aim_line(std::size_t owner, std::size_t row, typename Base::Line& line) const {
    const Mechanism<Real>& mechanism = map_.islands[owner]->mechanism;
    const RowLaw<Real>& law = mechanism.law(row);
    const Reading<Real>& j = mechanism.rows[row].reading;
    line.shares.clear();
    const auto add = [&](const RigidBody<Real>& body, double sign, const Vector<Real>& angular) {
      const auto index = static_cast<std::size_t>(&body - mechanism.world.bodies.data());
      if (body.movable)
        line.shares.push_back(
            {owner, index, sign * Twist<double>{ToDouble::of(j.linear), ToDouble::of(angular)}});
    };
    add(law.a(), -1, j.angular_a);
    add(law.b(), 1, j.angular_b);
  }

  void take_sizes() {
    Resolution& sizes = this->resolution;
    double length = 0;
    for (const Member& member : members_)
      length = std::max(length, member.island->mechanism.length());
    for (const std::size_t k : group_.contacts) {
      for (const Term<Real>& term : contacts_[k].terms) {
        const Twist<Real> twist = map_.velocity(term.mover);
        const double arm = norm(ToDouble::of(term.arm));
        length = std::max(length, arm);
        sizes.speed = std::max(sizes.speed, norm(ToDouble::of(twist.linear)) +
                                                arm * norm(ToDouble::of(twist.angular)));
      }
    }
    sizes.pace = length / ToDouble::of(h_);
  }

  void hold_forces(const std::vector<Wide>& p) {
    for (Member& member : members_) {
      Mechanism<Real>& mechanism = member.island->mechanism;
      mechanism.held.assign(mechanism.dynamic(), {});
    }
    for (std::size_t k = 0; k < group_.contacts.size(); ++k) {
      const Vector<Real> force = this->impulse_of(k, p) / h_;
      if (force == Vector<Real>{}) continue;
      for (const Term<Real>& term : contacts_[group_.contacts[k]].terms) {
        const auto& place = map_.places[term.mover];
        if (!place.is_dynamic()) continue;
        Wrench<Real>& wrench = map_.islands[place.island]->mechanism.held[place.body];
        wrench.force += term.weight * force;
        if (term.is_body) wrench.torque += cross(term.arm, term.weight * force);
      }
    }
    for (Member& member : members_) {
      std::vector<Wrench<Real>>& held = member.island->mechanism.held;
      for (std::size_t i = 0; i < held.size(); ++i) {
        if (member.island->mechanism.world.bodies[i].turnable)
          held[i].torque =
              rotate_back(member.island->single_stage().start(i).orientation, held[i].torque);
      }
    }
    for (const Limited& row : rows_) {
      const Real force = static_cast<Real>(p[row.unknown]) / h_;
      members_[row.member].plan[row.index] = {Regime::low, force, force};
    }
  }

  [[nodiscard]] std::size_t bodies_of(std::size_t owner) const override {
    return map_.movers[owner].size();
  }

  void answer(std::size_t owner, std::vector<Answer>& answers) override {
    Island<Real>& island = *map_.islands[owner];
    Base::answer_by(island.single_stage().matrix(), island.mechanism.world, ToDouble::of(h_), true,
                    answers);
  }

  const ContactGroup& group_;
  const std::vector<Contact<Real>>& contacts_;
  const IslandMap<Real>& map_;
  Real start_;
  Real h_;
  Twists<Real>& velocities_;
  std::vector<Member> members_;
  std::vector<Limited> rows_;
};

}  // namespace reference
