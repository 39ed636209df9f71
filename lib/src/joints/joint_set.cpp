#include "joints/joint_set.hpp"

#include <algorithm>

#include "execution/threads.hpp"

namespace hooke::detail {
namespace {

constexpr std::size_t kJointShare = 256;  // the fewest that repay a thread

Pose pose_of(const SolverBody& body) { return {body.position, body.orientation().quaternion()}; }

}  // namespace

void JointSet::put(std::size_t index, PlacedJoint placed, std::span<const RigidBody> bodies) {
  const std::size_t count = placed.joint->row_count();
  Joint joint{.description = description_of(*placed.joint),
              .body0 = placed.body0,
              .body1 = placed.body1,
              .row_count = count,
              .forces = std::vector<Fix128>(2 * count)};
  joint.source = std::move(placed.joint);
  const Pose pose0{bodies[joint.body0].position, bodies[joint.body0].orientation};
  const Pose pose1{bodies[joint.body1].position, bodies[joint.body1].orientation};
  if (joint.description == nullptr) {
    joint.asked.resize(count);
    joint.ranks.resize(count);
    ask(joint, pose0, pose1);
  } else {
    for (const RowDescription& row : joint.description->rows) check_row(row.law);
    joint.turns = TurnCounter(*joint.description, {pose0.orientation, pose1.orientation});
  }
  (index == size() ? joints_.emplace_back() : joints_[index]) = std::move(joint);
}

void JointSet::remove(std::size_t index) {
  (index == size() ? joints_.emplace_back() : joints_[index]) = {};
}

bool JointSet::any() const {
  return std::any_of(joints_.begin(), joints_.end(),
                     [](const Joint& joint) { return joint.source != nullptr; });
}

std::span<const Fix128> JointSet::forces(std::size_t index) const {
  return std::span(joints_[index].forces).first(joints_[index].row_count);
}

std::span<Fix128> JointSet::new_forces(std::size_t index) {
  return std::span(joints_[index].forces).last(joints_[index].row_count);
}

void JointSet::set_forces(std::size_t index, std::span<const Fix128> forces) {
  std::copy(forces.begin(), forces.end(), joints_[index].forces.begin());
}

PlacedJoint JointSet::at(std::size_t index) const {
  const Joint& joint = joints_.at(index);
  return {joint.body0, joint.body1, joint.source};
}

void JointSet::reorient(std::size_t body, const Quat& orientation,
                        std::span<const RigidBody> bodies) {
  if (orientation == bodies[body].orientation) return;
  for (Joint& joint : joints_) {
    if (joint.turns.empty() || (joint.body0 != body && joint.body1 != body)) continue;
    const Attitude before{bodies[joint.body0].orientation, bodies[joint.body1].orientation};
    joint.turns.edit(before, joint.body0 == body ? Attitude{orientation, before.a}
                                                 : Attitude{before.b, orientation});
  }
}

void JointSet::prepare(std::span<const SolverBody> bodies, bool solves_rows) {
  counting_.clear();
  asking_.clear();
  serving_.clear();
  for (std::uint32_t index = 0; index < joints_.size(); ++index) {
    const Joint& joint = joints_[index];
    if (!joint.turns.empty()) counting_.push_back(index);
    if (has(index) && (joint.description == nullptr || joint.description->has_curve))
      asking_.push_back(index);
    if (joint.turns.serves_rows()) serving_.push_back(index);
  }
  solver_ = {};
  if (solves_rows && !joints_.empty()) solver_ = RowSolver(joints_, bodies);
}

void JointSet::begin_frame() {
  starts_frame_ = true;
  for (const std::uint32_t index : counting_) joints_[index].turns.begin_frame();
}

// A free angle is needed only at the frame's end, so it is followed only when a body has swung.
void JointSet::follow_turns(std::span<const std::uint32_t> among, bool all,
                            std::span<const SolverBody> bodies, Substep& step) {
  step.computing("rows");
  share_each(among, kJointShare, step, [&](std::uint32_t index, Substep& own) {
    Joint& joint = joints_[index];
    if (!all && !joint.turns.serves_rows() && !solver_.has_swung(joint.body0) &&
        !solver_.has_swung(joint.body1)) {
      return;
    }
    own.at(StepSite::Kind::joint, index);
    joint.turns.follow({bodies[joint.body0].orientation().quaternion(),
                        bodies[joint.body1].orientation().quaternion()});
  });
}

void JointSet::end_frame(std::span<const SolverBody> bodies, Substep& step) {
  follow_turns(counting_, true, bodies, step);
}

void JointSet::commit() {
  for (std::size_t index = 0; index < joints_.size(); ++index) {
    set_forces(index, new_forces(index));
    joints_[index].turns.commit();
  }
}

bool JointSet::ask(Joint& joint, const Pose& pose0, const Pose& pose1) {
  std::fill(joint.asked.begin(), joint.asked.end(), ConstraintRow());
  joint.source->write_rows(pose0, pose1, joint.asked);
  bool is_alike = true;
  for (std::size_t row = 0; row < joint.row_count; ++row) {
    check_row(joint.asked[row]);
    const Rank rank = rank_of(joint.asked[row]);
    is_alike = std::exchange(joint.ranks[row], rank) == rank && is_alike;
  }
  return is_alike;
}

void JointSet::collect_rows(std::span<SolverBody> bodies, Forcing& forcing, Substep& step) {
  if (joints_.empty()) return;
  step.computing("rows");
  // Neither a program's own joints nor curves are for threads.
  bool is_alike = true;
  for (const std::uint32_t index : asking_) {
    Joint& joint = joints_[index];
    step.at(StepSite::Kind::joint, index);
    if (joint.description == nullptr) {
      is_alike = ask(joint, pose_of(bodies[joint.body0]), pose_of(bodies[joint.body1])) && is_alike;
      continue;
    }
    for (const RowDescription& row : joint.description->rows) {
      if (row.curve) joint.curve = forcing.at(*row.curve, {step.end});
    }
  }
  if (!is_alike) solver_.regroup(joints_, bodies);
  const bool is_first = std::exchange(starts_frame_, false);
  const bool any_has_swung = solver_.take_frames(bodies, is_first, step);
  follow_turns(any_has_swung || is_first ? counting_ : serving_, is_first, bodies, step);
  solver_.collect(joints_, bodies, step);
}

void JointSet::pass(std::span<SolverBody> bodies, Effect effect, Substep& step) {
  solver_.take_velocities(bodies, step);
  solver_.passes(1, effect, bodies, step);
}

void JointSet::solve(std::span<SolverBody> bodies, int position_iterations, int velocity_iterations,
                     Substep& step) {
  if (joints_.empty()) return;
  decide_bounces(bodies, step);
  solver_.take_velocities(bodies, step);
  solver_.passes(position_iterations, Effect::pose, bodies, step);
  solver_.passes(velocity_iterations, Effect::velocity, bodies, step);
}

}  // namespace hooke::detail
