#pragma once

// Contact under the methods of order 1, as docs/reference/contact-method.md gives it.

#include <algorithm>
#include <optional>
#include <vector>

#include "contact/step.hpp"
#include "contact/threshold.hpp"
#include "methods/joint_network.hpp"

namespace reference {

template <class Real>
class ContactSweeps final : private ContactSolver<Real> {
 public:
  ContactSweeps(const Model<Real>& model, World<Real>& world, JointNetwork<Real>& joints,
                const Real& h)
      : step_(model, world),
        joints_(joints),
        h_(h),
        iterations_(model.settings.iterations),
        velocity_iterations_(model.settings.velocity_iterations) {}

  /// Steps 1 to 3, once the rows have been taken for a substep that ends at `end`. Returns the
  /// number of events.
  int begin(const Real& end) {
    step_.find(h_);
    const bool has_parted = step_.part(*this);
    const int events = step_.strike(*this);
    if (has_parted || events > 0) joints_.prepare(end);
    survey_.has_touched = survey_.has_touched || has_parted || events > 0;
    return events;
  }

  /// Step 4, after its first phase. Returns the number of bounces that are events.
  int advance() {
    velocities_ = step_.velocities();
    step_.look_again(step_.mean_of(velocities_));
    const int bounces = joints_.choose_responses();
    const std::vector<int> extras = apply_recalled();
    const std::vector<ContactGroup>& groups = step_.groups();
    for (int i = 0; i < iterations_; ++i) {
      pass_over_rows(i == 0 ? Pass::first_position : Pass::position);
      for (const ContactGroup& group : groups) sweep(group);
    }
    for (std::size_t g = 0; g < groups.size(); ++g) {
      for (int i = 0; i < extras[g]; ++i) sweep(groups[g]);
    }
    move_poses();
    for (int i = 0; i < velocity_iterations_; ++i) {
      pass_over_rows(Pass::velocity);
      for (const ContactGroup& group : groups) {
        if (group.has_joint) sweep(group);
      }
    }
    put_velocities();
    joints_.count_turns();
    step_.finish(totals(step_.contacts(), impulses_));
    if (!passed_) passed_ = step_.passage(velocities_);
    survey_.has_touched = survey_.has_touched || !step_.forces().empty();
    survey_.contacts += std::ssize(step_.contacts());
    for (const Contact<Real>& contact : step_.contacts())
      survey_.least_gap = std::min(survey_.least_gap, static_cast<double>(contact.gap));
    return bounces;
  }

  /// Calls `action(deformable, particle, force)` for each share of the last substep's forces.
  void each_particle_force(const auto& action) const {
    for (std::size_t i = 0; i < impulses_.size(); ++i) {
      const Contact<Real>& contact = step_.contacts()[i];
      for (const Term<Real>& term : contact.terms) {
        const std::optional<Extent<Real>>& extent = step_.finder().extent(term.mover);
        if (term.is_body || !extent) continue;
        const std::size_t deformable = extent->part.index;
        action(deformable, term.mover - step_.finder().first_particle(deformable),
               term.weight / h_ * impulses_[i].total(contact));
      }
    }
  }

  void begin_frame() { passed_.reset(); }

  void take(const State<Real>& state) {
    step_.set_forces(state.contacts);
    passed_.reset();
  }

  void report(State<Real>& state) const {
    step_.report(state);
    state.passed = passed_;
    state.survey = survey_;
  }

 private:
  struct Impulse {
    Real normal{};
    Vector<Real> tangent;

    [[nodiscard]] Vector<Real> total(const Contact<Real>& contact) const {
      return normal * contact.normal + tangent;
    }
  };

  static std::vector<Vector<Real>> totals(const std::vector<Contact<Real>>& contacts,
                                          const std::vector<Impulse>& impulses) {
    std::vector<Vector<Real>> result(contacts.size());
    for (std::size_t i = 0; i < contacts.size(); ++i) result[i] = impulses[i].total(contacts[i]);
    return result;
  }

  /// X
  [[nodiscard]] int extra_sweeps(const ContactGroup& group) const {
    return iterations_ * static_cast<int>(std::min<std::size_t>(32, 1024 / group.contacts.size()));
  }

  /// One contact's part of a sweep, with the aim 0 at u = offset + J twists.
  void relax(const Contact<Real>& contact, const Vector<Real>& offset, Impulse& p,
             Twists<Real>& twists) const {
    const Vector<Real>& n = contact.normal;
    const Real normal =
        std::max<Real>(p.normal - dot(n, offset + contact.velocity(twists)) / contact.w_n, 0);
    if (normal == 0 && p.normal == 0) return;
    contact.push((normal - p.normal) * n, step_.mobilities(), twists);
    p.normal = normal;
    if (contact.friction == 0) return;
    const Vector<Real> u_t = across(offset + contact.velocity(twists), n);
    const Vector<Real> tangent =
        shortened(p.tangent - u_t / contact.w_t, contact.friction * normal);
    contact.push(tangent - p.tangent, step_.mobilities(), twists);
    p.tangent = tangent;
  }

  std::vector<Vector<Real>> solve(const ContactProblem<Real>& problem,
                                  Twists<Real>& change) override {
    const auto overlaps_afresh = [](const Contact<Real>& contact) {
      return contact.is_fresh() && contact.gap < -least_length<Real>();
    };
    const bool starts_from_nothing = problem.kind == ContactProblem<Real>::Kind::impact ||
                                     std::ranges::any_of(problem.contacts, overlaps_afresh);
    const int sweeps = 1 + (starts_from_nothing ? extra_sweeps(*problem.group) : 0);
    const std::vector<std::size_t> joints = problem.group->has_joint
                                                ? joints_.holding(problem.group->bodies)
                                                : std::vector<std::size_t>{};
    std::vector<Impulse> impulses(problem.contacts.size());
    for (int i = 0; i < sweeps; ++i) {
      joints_.keep_bonds(joints, change);
      for (std::size_t k = 0; k < impulses.size(); ++k)
        relax(problem.contacts[k], problem.offsets[k], impulses[k], change);
    }
    return totals(problem.contacts, impulses);
  }

  /// Returns each group's number of extra sweeps.
  std::vector<int> apply_recalled() {
    const std::vector<Contact<Real>>& contacts = step_.contacts();
    const auto closes_afresh = [&](std::size_t i) {
      return contacts[i].is_fresh() &&
             contacts[i].normal_velocity(velocities_) + contacts[i].gap / h_ < -least_speed<Real>();
    };
    std::vector<int> extras;
    extras.reserve(step_.groups().size());
    for (const ContactGroup& group : step_.groups()) {
      const bool takes_more =
          !group.has_joint && std::ranges::any_of(group.contacts, closes_afresh);
      extras.push_back(takes_more ? extra_sweeps(group) : 0);
    }
    impulses_.clear();
    offsets_.clear();
    for (const Contact<Real>& contact : contacts) {
      impulses_.push_back(
          {dot(contact.recalled, contact.normal), across(contact.recalled, contact.normal)});
      offsets_.push_back(contact.gap / h_ * contact.normal);
      contact.push(contact.recalled, step_.mobilities(), velocities_);
    }
    return extras;
  }

  void sweep(const ContactGroup& group) {
    for (const std::size_t i : group.contacts)
      relax(step_.contacts()[i], offsets_[i], impulses_[i], velocities_);
  }

  void put_velocities() {
    for (const ContactGroup& group : step_.groups()) {
      for (const std::size_t i : group.movers) step_.set_velocity(i, velocities_[i]);
    }
  }

  void pass_over_rows(Pass pass) {
    if (joints_.is_empty()) return;
    put_velocities();
    joints_.sweep(pass);
    velocities_ = step_.velocities();
  }

  void move_poses() {
    Twists<Real> moves(velocities_.size());
    for (std::size_t i = 0; i < impulses_.size(); ++i) {
      const Contact<Real>& contact = step_.contacts()[i];
      contact.push(h_ * impulses_[i].total(contact), step_.mobilities(), moves);
    }
    for (const ContactGroup& group : step_.groups()) {
      for (const std::size_t i : group.movers) step_.displace(i, moves[i]);
    }
  }

  ContactStep<Real> step_;
  JointNetwork<Real>& joints_;
  Real h_;
  int iterations_;
  int velocity_iterations_;
  std::optional<Passage> passed_;
  Survey survey_;

  // Of step 4. Its sweeps change these velocities, and the rows change the world's.
  Twists<Real> velocities_;
  std::vector<Impulse> impulses_;
  std::vector<Vector<Real>> offsets_;
};

}  // namespace reference
