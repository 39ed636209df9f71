#pragma once

// A substep of radau with contact, as docs/reference/contact-method.md defines it.

#include <algorithm>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "coulomb/group_solver.hpp"
#include "methods/contact_watch.hpp"
#include "methods/radau_island.hpp"

namespace reference {

template <class Real>
class RadauContact {
 public:
  /// The islands must outlive it.
  RadauContact(const Model<Real>& model, std::deque<RadauIsland<Real>>& islands,
               const Scrutiny& scrutiny)
      : islands_(islands),
        scrutiny_(scrutiny),
        h_(model.settings.dt / Real(model.settings.substeps)),
        world_(model),
        step_(model, world_),
        map_(addresses_of(islands), world_, step_.finder()),
        solver_(step_, map_, scrutiny),
        watch_(model, scrutiny, h_) {}

  /// All of the substep of that number but each island's RadauIsland::end.
  void substep(std::int64_t number, Tally& tally) {
    const Real start = Real(number) * h_;
    if (!scrutiny_.keeps_times) {
      for (RadauIsland<Real>& island : islands_) island.kick(number);
      return advance(start, h_, 0, tally);
    }
    const Real end = Real(number + 1) * h_;
    for (Real from = start; from < end;) {
      const Real to = watch_.next_stop(from, end);
      for (RadauIsland<Real>& island : islands_)
        island.kick(from - watch_.slack(), to - watch_.slack());
      advance(from, from == start && to == end ? h_ : to - from, 0, tally);
      from = to;
    }
  }

  /// Reports what contacts did since this was last called.
  void end_frame(State<Real>& state) {
    step_.report(state);
    state.passed = std::exchange(passed_, std::nullopt);
    state.freedom = std::exchange(solver_.freedom, std::nullopt);
    watch_.survey.work = work();
    state.survey = watch_.survey;
    watch_.survey.impacts.clear();
  }

  void continue_from(const State<Real>& state) {
    step_.set_forces(state.contacts, state.frame > 0);
    passed_.reset();
    solver_.freedom.reset();
    watch_.survey.impacts.clear();
  }

 private:
  enum class Outcome { done, unsolved, eventful };

  /// All that a part of a substep changes.
  struct Mark {
    std::vector<typename Mechanism<Real>::Mark> mechanisms;
    Table<Real> row_forces;
    Tally tally;
    std::optional<Freedom> freedom;
    std::size_t impacts = 0;
    double damped_time = 0;
  };

  static constexpr int kDeepest = 10;

  static std::vector<Island<Real>*> addresses_of(std::deque<RadauIsland<Real>>& islands) {
    std::vector<Island<Real>*> addresses(islands.size());
    for (std::size_t k = 0; k < islands.size(); ++k) addresses[k] = &islands[k].island();
    return addresses;
  }

  [[nodiscard]] Mark mark(const Tally& tally) const {
    Mark mark{.tally = tally,
              .freedom = solver_.freedom,
              .impacts = watch_.survey.impacts.size(),
              .damped_time = watch_.survey.damped_time};
    for (const Island<Real>* island : map_.islands) {
      mark.mechanisms.push_back(island->mechanism.mark());
      mark.row_forces.push_back(island->forces);
    }
    return mark;
  }

  void return_to(const Mark& mark, Tally& tally) {
    for (std::size_t k = 0; k < islands_.size(); ++k) {
      Island<Real>& island = *map_.islands[k];
      island.mechanism.return_to(mark.mechanisms[k]);
      island.mechanism.read_rows();
      island.forces = mark.row_forces[k];
    }
    tally = mark.tally;
    solver_.freedom = mark.freedom;
    watch_.survey.impacts.resize(mark.impacts);
    watch_.survey.damped_time = mark.damped_time;
  }

  void advance(const Real& start, const Real& h, int depth, Tally& tally) {
    if (scrutiny_.most_work > 0 && work() > scrutiny_.most_work) throw OutOfWork();
    const Mark before = mark(tally);
    const Outcome outcome = attempt(start, h, tally);
    if (outcome == Outcome::done) return;
    const int halvings = outcome == Outcome::unsolved ? 1 : 0;
    if (depth + halvings > kDeepest)
      throw NoConvergence("a substep with contacts did not converge, even when halved 10 times",
                          culprit_);
    return_to(before, tally);
    tally.halvings += halvings;
    advance(start, h / 2, depth + halvings, tally);
    advance(start + h / 2, h / 2, depth + halvings, tally);
  }

  Outcome attempt(const Real& start, const Real& h, Tally& tally) {
    for (RadauIsland<Real>& island : islands_) island.begin(start, tally);
    map_.gather();
    find_and_part(h);
    const Twists<Real> meeting = step_.velocities();
    const double approach = watch_.approach(step_.contacts(), meeting, h);
    if (watch_.must_cut(approach, h)) return Outcome::eventful;
    if (const int events = step_.strike(solver_)) {
      tally.events += events;
      watch_.note_impact(start, h, approach, meeting, step_.velocities());
      for (std::size_t k = 1; k < islands_.size(); ++k) {
        map_.scatter(k);
        islands_[k].begin(start, tally);
      }
      map_.gather();
    }

    const Mark struck = mark(tally);
    for (int round = 1;; ++round) {
      if (const Outcome outcome = advance_groups(start, h, tally); outcome != Outcome::done)
        return outcome;
      if (round == 4 || !step_.look_again(mean_velocities(h))) break;
      return_to(struck, tally);
      map_.gather();
    }
    if (watch_.must_cut(
            watch_.stopped_slip(step_.contacts(), step_.forces(), velocities_, step_.velocities()),
            h))
      return Outcome::eventful;
    finish();
    find_and_part(h);
    return Outcome::done;
  }

  void find_and_part(const Real& h) {
    for (int round = 0; round < 8; ++round) {
      step_.find(h);
      searches_ += std::ssize(map_.places) + 2 * std::ssize(step_.contacts());
      watch_.note_gaps(step_.contacts());
      step_.part(solver_);
      if (!std::exchange(solver_.has_parted, false)) return;
      watch_.survey.has_touched = true;
      for (std::size_t k = 1; k < islands_.size(); ++k) {
        map_.scatter(k);
        map_.islands[k]->close();
      }
      map_.gather();
    }
  }

  /// Step 4, once. The world is then at its end.
  Outcome advance_groups(const Real& start, const Real& h, Tally& tally) {
    poses_ = step_.poses();
    velocities_ = step_.velocities();
    impulses_.assign(step_.contacts().size(), {});
    const auto is_fresh = [&](std::size_t i) { return step_.contacts()[i].is_fresh(); };
    std::vector<bool> is_loaded(islands_.size());
    for (const ContactGroup& group : step_.groups()) {
      if (std::ranges::all_of(group.contacts, is_fresh)) continue;
      for (const std::size_t k : map_.islands_of(group)) is_loaded[k] = true;
    }
    const Mark before = mark(tally);
    std::vector<Tally> tallies(islands_.size());
    for (std::size_t k = 0; k < islands_.size(); ++k) {
      map_.islands[k]->mechanism.held.clear();
      if (!is_loaded[k]) islands_[k].advance(start, h, 0, tallies[k]);
    }
    map_.gather();
    kept_ = displacements(h);
    for (Twist<Real>& twist : kept_) twist = 1 / h * twist;

    std::vector<const ContactGroup*> touching;
    for (const ContactGroup& group : step_.groups()) {
      bool touches = !std::ranges::all_of(group.contacts, is_fresh);
      for (std::size_t k = 0, count = touches ? 0 : group.contacts.size(); k < count; ++k) {
        const Contact<Real>& contact = step_.contacts()[group.contacts[k]];
        const Real depth = -contact.gap - h * contact.normal_velocity(kept_);
        if (watch_.must_cut(watch_.breach(contact, depth, h), h)) return Outcome::eventful;
        touches = touches || depth > least_length<Real>();
      }
      if (touches) touching.push_back(&group);
    }
    is_damped_ = false;
    for (const ContactGroup* group : touching) {
      if (!take_stage(*group, before, start, h, tallies)) return Outcome::unsolved;
    }
    if (is_damped_) watch_.survey.damped_time += static_cast<double>(h);
    for (const Tally& own : tallies) {
      tally.events += own.events;
      tally.halvings += own.halvings;
    }
    map_.gather();
    return Outcome::done;
  }

  bool take_stage(const ContactGroup& group, const Mark& before, const Real& start, const Real& h,
                  std::vector<Tally>& tallies) {
    culprit_ = group.bodies.empty() ? Culprit{Culprit::Kind::deformable, group.deformables.front()}
                                    : Culprit{Culprit::Kind::body, group.bodies.front()};
    const std::vector<std::size_t> members = map_.islands_of(group);
    Table<Real> slips;
    for (const std::size_t k : members) {
      Island<Real>& island = *map_.islands[k];
      island.mechanism.return_to(before.mechanisms[k]);
      island.mechanism.read_rows();
      island.forces = before.row_forces[k];
      tallies[k] = {};
      if (islands_[k].spins_too_fast(h)) return false;
      slips.push_back(island.slips());
      is_damped_ = is_damped_ || islands_[k].can_ring();
    }
    if (!solver_.solve_stage(group, step_.contacts(), start, h, impulses_)) return false;
    for (const std::size_t mover : group.movers) {
      if (map_.places[mover].is_dynamic()) kept_[mover] = map_.velocity(mover);
    }
    for (std::size_t i = 0; i < members.size(); ++i) {
      if (!islands_[members[i]].accept_single_stage(slips[i], h, tallies[members[i]])) return false;
    }
    return true;
  }

  /// δ, since the start of step 4.
  [[nodiscard]] Twists<Real> displacements(const Real& h) const {
    const std::vector<Pose<Real>> poses = step_.poses();
    Twists<Real> moves = step_.velocities();
    for (std::size_t i = 0; i < moves.size(); ++i) {
      moves[i] = {poses[i].position - poses_[i].position,
                  h / 2 * (moves[i].angular + velocities_[i].angular)};
    }
    return moves;
  }

  [[nodiscard]] Twists<Real> mean_velocities(const Real& h) const {
    const std::vector<Pose<Real>> poses = step_.poses();
    Twists<Real> means = step_.velocities();
    for (std::size_t i = 0; i < means.size(); ++i)
      means[i].linear = (poses[i].position - poses_[i].position) / h;
    return step_.mean_of(std::move(means));
  }

  void finish() {
    if (!passed_) passed_ = step_.passage(kept_);
    step_.finish(impulses_);
    watch_.survey.has_touched = watch_.survey.has_touched || !step_.forces().empty();
    for (Island<Real>* island : map_.islands) island->mechanism.meshes.borne.clear();
    for (std::size_t i = 0, kept = 0; i < impulses_.size(); ++i) {
      const Contact<Real>& contact = step_.contacts()[i];
      if (!contact.bears(impulses_[i])) continue;
      const Vector<Real>& force = step_.forces()[kept++].force;
      for (const Term<Real>& term : contact.terms) {
        const auto& place = map_.places[term.mover];
        if (place.body != IslandMap<Real>::kNone) continue;
        map_.islands[place.island]->mechanism.meshes.borne.push_back(
            {place.mesh, place.particle, term.weight * force});
      }
    }
  }

  [[nodiscard]] std::int64_t work() const {
    std::int64_t sum = solver_.work() / 160 + 3 * searches_;
    for (const RadauIsland<Real>& island : islands_) sum += island.work();
    return sum;
  }

  std::deque<RadauIsland<Real>>& islands_;
  Scrutiny scrutiny_;
  Real h_;
  World<Real> world_;
  ContactStep<Real> step_;
  IslandMap<Real> map_;
  GroupSolver<Real> solver_;
  ContactWatch<Real> watch_;

  std::vector<Pose<Real>> poses_;  ///< at the start of step 4
  Twists<Real> velocities_;        ///< likewise
  Twists<Real> kept_;              ///< the velocities that were to keep the gaps from closing
  std::vector<Vector<Real>> impulses_;
  bool is_damped_ = false;
  std::optional<Passage> passed_;
  Culprit culprit_;            ///< of the group that last took a stage
  std::int64_t searches_ = 0;  ///< movers and contacts, summed over each finding
};

}  // namespace reference
