#include "joints/joint_set.hpp"

#include <algorithm>

#include "execution/colouring.hpp"

namespace hooke::detail {
namespace {

int rank(SolveHint hint) {
  if (hint == SolveHint::drive) return 0;
  return hint == SolveHint::inequality ? 2 : 1;
}

Pose pose_of(const SolverBody& body) { return {body.position, body.orientation().quaternion()}; }

void subtract(ConstraintRow& row, Scaled share, const ConstraintRow& other) {
  row.linear0 -= share * other.linear0;
  row.angular0 -= share * other.angular0;
  row.linear1 -= share * other.linear1;
  row.angular1 -= share * other.angular1;
  row.geometric_error -= share * other.geometric_error;
  row.velocity_target -= share * other.velocity_target;
}

void follow_curves(std::span<const RowDescription> described, Forcing& forcing, const Substep& step,
                   std::span<ConstraintRow> rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (const auto curve = described[i].curve)
      follow_curve(described[i], forcing.at(*curve, {step.end}), step.h, rows[i]);
  }
}

}  // namespace

void JointSet::put(std::size_t index, PlacedJoint placed, std::span<const RigidBody> bodies) {
  const std::size_t count = placed.joint->row_count();
  asked_.resize(std::max(asked_.size(), count));
  Joint joint{.description = description_of(*placed.joint),
              .body0 = placed.body0,
              .body1 = placed.body1,
              .row_count = count,
              .forces = std::vector<Fix128>(2 * count)};
  joint.source = std::move(placed.joint);
  const Pose pose0{bodies[joint.body0].position, bodies[joint.body0].orientation};
  const Pose pose1{bodies[joint.body1].position, bodies[joint.body1].orientation};
  for (const ConstraintRow& row : ask(joint, pose0, pose1)) check_row(row);
  if (joint.description != nullptr)
    joint.turns = TurnCounter(*joint.description, {pose0.orientation, pose1.orientation});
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

void JointSet::begin_frame() {
  for (Joint& joint : joints_) joint.turns.begin_frame();
}

void JointSet::end_frame(std::span<const SolverBody> bodies, Substep& step) {
  step.computing("rows");
  for (std::size_t index = 0; index < joints_.size(); ++index) {
    Joint& joint = joints_[index];
    if (joint.turns.empty()) continue;
    step.at(StepSite::Kind::joint, index);
    joint.turns.follow(
        {pose_of(bodies[joint.body0]).orientation, pose_of(bodies[joint.body1]).orientation});
  }
}

void JointSet::commit() {
  for (std::size_t index = 0; index < joints_.size(); ++index) {
    set_forces(index, new_forces(index));
    joints_[index].turns.commit();
  }
}

void JointSet::prepare(std::span<const SolverBody> bodies) {
  Colouring colouring(joints_.empty() ? 0 : bodies.size());
  std::size_t rows = 0;
  std::size_t pairs = 0;
  for (Joint& joint : joints_) {
    colouring.add(std::array{joint.body0, joint.body1}, [&](std::size_t body) {
      return joint.source != nullptr && bodies[body].movable;
    });
    joint.first_row = std::exchange(rows, rows + joint.row_count);
    joint.first_overlap = std::exchange(pairs, pairs + joint.row_count * (joint.row_count - 1) / 2);
  }
  order_ = colouring.order();
  rows_.resize(rows);
  sources_.resize(rows);
  overlaps_.resize(pairs);
  impulses_.resize(asked_.size());
}

// A ready-made joint's laws never change, so they are checked only once.
std::span<ConstraintRow> JointSet::ask(const Joint& joint, const Pose& pose0, const Pose& pose1) {
  const std::span rows = std::span(asked_).first(joint.row_count);
  if (joint.description != nullptr) {
    write_rows(joint.description->rows, pose0, pose1, rows);
    return rows;
  }
  std::fill(rows.begin(), rows.end(), ConstraintRow());
  joint.source->write_rows(pose0, pose1, rows);
  std::for_each(rows.begin(), rows.end(), check_row);
  return rows;
}

void JointSet::collect_rows(std::span<SolverBody> bodies, Forcing& forcing, Substep& step) {
  step.computing("rows");
  for (std::size_t index = 0; index < joints_.size(); ++index) {
    Joint& joint = joints_[index];
    if (joint.source == nullptr) continue;
    step.at(StepSite::Kind::joint, index);
    const Pose pose0 = pose_of(bodies[joint.body0]);
    const Pose pose1 = pose_of(bodies[joint.body1]);
    const auto asked = ask(joint, pose0, pose1);
    joint.turns.add_turns({pose0.orientation, pose1.orientation}, asked);
    if (joint.description != nullptr && joint.description->has_curve)
      follow_curves(joint.description->rows, forcing, step, asked);
    std::size_t row = 0;
    for (int wanted = 0; row < asked.size(); ++wanted) {
      for (std::size_t source = 0; source < asked.size(); ++source) {
        if (rank(asked[source].hint) != wanted) continue;
        sources_[joint.first_row + row] = source;
        rows_[joint.first_row + row] =
            SolverRow(asked[source], bodies[joint.body0], bodies[joint.body1], step.h);
        orthogonalise(joint, row++, bodies, step.h);
      }
    }
  }
}

// Gram–Schmidt in the metric M⁻¹: an impulse along one row then leaves the others' speeds alone, so
// a joint's equalities converge in one iteration.
void JointSet::orthogonalise(const Joint& joint, std::size_t row, std::span<SolverBody> bodies,
                             Scaled h) {
  const auto takes_part = [](const SolverRow& candidate) {
    return candidate.is_active() && candidate.is_plain_equality();
  };
  SolverRow& solved = rows_[joint.first_row + row];
  ConstraintRow& asked = asked_[sources_[joint.first_row + row]];
  bool changed = false;
  for (std::size_t earlier = 0; earlier < row; ++earlier) {
    const SolverRow& other = rows_[joint.first_row + earlier];
    Scaled& share = overlap(joint, row, earlier);
    share = takes_part(solved) && takes_part(other)
                ? solved.axis().coupling(other.axis()) / other.inverse_mass()
                : Scaled();
    if (share.is_zero()) continue;
    subtract(asked, share, asked_[sources_[joint.first_row + earlier]]);
    changed = true;
  }
  if (!changed) return;
  const Scaled negligible = solved.inverse_mass().times_two_to(-40);
  solved = SolverRow(asked, bodies[joint.body0], bodies[joint.body1], h);
  if (solved.inverse_mass() <= negligible) solved.drop();  // it repeats or contradicts the others
}

template <class Visit>
void JointSet::for_each_row(Substep& step, const Visit& visit) {
  for (const std::uint32_t index : order_) {
    step.at(StepSite::Kind::joint, index);
    const Joint& joint = joints_[index];
    for (SolverRow& row : std::span(rows_).subspan(joint.first_row, joint.row_count)) visit(row);
  }
}

void JointSet::decide_bounces(Substep& step) {
  step.computing("velocity");
  for_each_row(step, [&](SolverRow& row) { row.decide_bounce(step); });
}

void JointSet::pass(Effect effect, Substep& step) {
  for_each_row(step, [&](SolverRow& row) { row.solve(effect, step); });
}

void JointSet::solve(int position_iterations, int velocity_iterations, Substep& step) {
  if (joints_.empty()) return;
  decide_bounces(step);
  for (int iteration = 0; iteration < position_iterations; ++iteration) pass(Effect::pose, step);
  for (int iteration = 0; iteration < velocity_iterations; ++iteration)
    pass(Effect::velocity, step);
}

// An impulse along an orthogonalised row is one along the row as given, less some along earlier
// ones.
void JointSet::measure_forces(Substep& step) {
  step.computing("force");
  const Scaled rate = kOne / step.h;
  for (std::size_t index = 0; index < joints_.size(); ++index) {
    const Joint& joint = joints_[index];
    step.at(StepSite::Kind::joint, index);
    for (std::size_t row = 0; row < joint.row_count; ++row)
      impulses_[row] = rows_[joint.first_row + row].impulse();
    for (std::size_t row = joint.row_count; row-- > 0;) {
      for (std::size_t earlier = 0; earlier < row; ++earlier)
        impulses_[earlier] -= overlap(joint, row, earlier) * impulses_[row];
      new_forces(index)[sources_[joint.first_row + row]] = (impulses_[row] * rate).to_fix();
    }
  }
}

}  // namespace hooke::detail
