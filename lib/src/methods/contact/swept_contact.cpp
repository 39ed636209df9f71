#include "methods/contact/swept_contact.hpp"

namespace hooke::detail::contact {
namespace {

int extra_sweeps(const ContactSet& set, std::uint32_t group, const WorldSettings& settings) {
  constexpr std::size_t kMostPerIteration = 32;
  constexpr std::size_t kContactsPerIteration = 1024;
  const std::size_t share =
      std::min(kMostPerIteration, kContactsPerIteration / set.groups.contacts[group].size());
  return static_cast<int>(std::min<std::uint64_t>(
      std::uint64_t{share} * static_cast<std::uint64_t>(settings.iterations), INT32_MAX / 2));
}

bool starts_cold(const ContactSet& set, const Problem& problem) {
  for (std::size_t k = 0; k < problem.contacts.size(); ++k) {
    const std::uint32_t contact = problem.contacts[k];
    if (set.pair_of(contact).load.is_zero() &&
        set.normal_rate(contact, set.movers.velocities) < problem.aims[k] - kRestingSpeed)
      return true;
  }
  return false;
}

/// Takes out of `changes` what they add to a row's speed.
void keep_speed(const SolverRow& row, const SolverBody* first_body, Twists& changes) {
  const auto twist_of = [&](const Axis::End& end) -> Twist& {
    return changes[static_cast<std::size_t>(end.body - first_body)];
  };
  Scaled speed;
  for (const Axis::End& end : row.axis().ends()) {
    speed += dot(BlockVec(end.linear), twist_of(end).linear) +
             dot(BlockVec(end.angular), twist_of(end).angular);
  }
  const Scaled impulse = -speed / row.inverse_mass();
  for (const Axis::End& end : row.axis().ends()) {
    twist_of(end).linear.add(impulse * end.body->inverse_mass, BlockVec(end.linear));
    twist_of(end).angular.add(impulse, BlockVec(end.spin));
  }
}

}  // namespace

class SweptContact::Solver final : public ProblemSolver {
 public:
  Solver(SweptContact& owner, const ContactSet& set, const JointSet& joints, const Stage& world)
      : owner_(owner), set_(set), joints_(joints), world_(world) {}

  void take_new_contacts() override { owner_.is_ready_ = false; }

  bool solve(Problem& problem, Twists& changes) override {
    if (!owner_.is_ready_) owner_.take_contacts(set_, joints_);
    const bool parts = problem.kind == Problem::Kind::parting;
    const int sweeps = 1 + (parts && !problem.has_fresh_overlap
                                ? 0
                                : extra_sweeps(set_, problem.group, world_.settings));
    const Twists& velocities = set_.movers.velocities;
    const std::span<const std::uint32_t> joints = owner_.joints_[problem.group];
    if (joints.empty()) {
      owner_.sweeper_.run(problem, parts ? nullptr : &velocities, false, sweeps, changes);
      return true;
    }
    Twists& present = owner_.present_;
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      for (const std::uint32_t place : joints) {
        for (const SolverRow& row : joints_.rows_at(place)) {
          if (row.is_bond()) keep_speed(row, world_.moving.data(), changes);
        }
      }
      const auto renew = [&](std::uint32_t point, const auto&) {
        present[point] = changes[point];
        if (!parts) present[point] += velocities[point];
      };
      for (const std::uint32_t contact : problem.contacts)
        set_.for_each_term(contact, renew, renew);
      owner_.sweeper_.run(problem, &present, false, 1, changes);
    }
    return true;
  }

 private:
  SweptContact& owner_;
  const ContactSet& set_;
  const JointSet& joints_;
  const Stage& world_;
};

void SweptContact::take_contacts(const ContactSet& set, const JointSet& joints) {
  is_ready_ = true;
  sweeper_.prepare(set);
  joints_.sort(set.groups.count, joints.size(), [&](std::uint32_t place) {
    const std::size_t index = joints.index_at(place);
    const auto [b, a] = joints.ends(index);
    return joints.has(index) ? std::min(set.groups.of_owner[a], set.groups.of_owner[b])
                             : Lists::kNone;
  });
}

bool SweptContact::prepare_substep(ContactSet& set, JointSet& joints, const Stage& world,
                                   Substep& step, StepReport& report) {
  for (Twists* twists : {&changes_, &totals_, &present_}) twists->resize(set.movers.points.size());
  set.find(world, step);
  is_ready_ = false;
  Solver solver(*this, set, joints, world);
  const bool parted = prelude_.part(set, solver, world, step, report);
  if (!world.deformables.empty()) is_ready_ = false;  // some may have been one point
  return prelude_.strike(set, solver, world, step) || parted;
}

void SweptContact::sweep_among_rows(ContactSet& set, std::uint32_t group, bool is_first,
                                    const Stage& world, Substep& step) {
  for (const std::uint32_t point : set.groups.points[group]) {
    set.movers.take_velocity(world, point);
    changes_[point] = {};
    if (is_first) totals_[point] = {};
  }
  problem_.start_advance(set, group, step.h);
  sweeper_.run(problem_, &set.movers.velocities, is_first, is_first ? 0 : 1, changes_);
  problem_.give_impulses(set);
  for (const std::uint32_t point : set.groups.points[group]) {
    if (changes_[point].is_zero()) continue;
    set.movers.accelerate(world, point, changes_[point], step);
    totals_[point] += changes_[point];
  }
}

void SweptContact::solve(ContactSet& set, JointSet& joints, const Stage& world, Substep& step,
                         StepReport& report) {
  Movers& movers = set.movers;
  movers.take_velocities(world);
  if (set.look_again(world, step) || !is_ready_) take_contacts(set, joints);
  joints.decide_bounces(step);

  const auto each_group = [&](bool with_joints, const auto& visit) {
    for (std::uint32_t group = 0; group < set.groups.count; ++group) {
      if (joints_[group].empty() != with_joints) visit(group);
    }
  };
  each_group(false, [&](std::uint32_t group) {
    for (const std::uint32_t point : set.groups.points[group]) totals_[point] = {};
    problem_.start_advance(set, group, step.h);
    const int extra = extra_sweeps(set, group, world.settings);
    const int sweeps =
        world.settings.iterations + (extra > 0 && starts_cold(set, problem_) ? extra : 0);
    sweeper_.run(problem_, &movers.velocities, true, sweeps, totals_);
    problem_.give_impulses(set);
    for (const std::uint32_t point : set.groups.points[group]) {
      if (!totals_[point].is_zero()) movers.accelerate(world, point, totals_[point], step);
    }
  });
  const auto iterate = [&](int count, Effect effect) {
    for (int iteration = 0; iteration < count && joints.size() > 0; ++iteration) {
      joints.pass(effect, step);
      each_group(true,
                 [&](std::uint32_t group) { sweep_among_rows(set, group, false, world, step); });
    }
  };
  each_group(true, [&](std::uint32_t group) { sweep_among_rows(set, group, true, world, step); });
  iterate(world.settings.iterations, Effect::pose);
  for (std::uint32_t group = 0; group < set.groups.count; ++group) {
    for (const std::uint32_t point : set.groups.points[group]) {
      if (!totals_[point].is_zero()) movers.move(world, point, step.h, totals_[point], step);
    }
  }
  iterate(world.settings.velocity_iterations, Effect::velocity);

  movers.take_velocities(world);
  set.record(world, step, report);
}

}  // namespace hooke::detail::contact
