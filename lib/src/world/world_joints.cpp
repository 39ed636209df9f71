// The World's functions for joints.

#include <stdexcept>
#include <vector>

#include "methods/table.hpp"
#include "world/state.hpp"

namespace hooke {

using namespace detail;

namespace {

Pose pose_of_body(const RigidBody& body) { return {body.position, body.orientation}; }

void check_curves(const JointDescription& joint, const Forcing& forcing) {
  for (const RowDescription& row : joint.rows) {
    if (!row.curve) continue;
    forcing.require_curve(*row.curve);
    if (row.has_hard_target()) Forcing::require_no_step(forcing.curves()[*row.curve]);
  }
}

}  // namespace

void World::State::require_joint(std::size_t index) const {
  if (!joints.has(index)) refuse_index("joint", index, index < joints.size());
}

void World::State::put_joint(std::size_t index, PlacedJoint placed) {
  require_solvable(settings.method, true, false);
  require_ends(placed.body0, placed.body1);
  require(placed.joint != nullptr, "a joint must not be null");
  if (const JointDescription* described = description_of(*placed.joint))
    check_curves(*described, forcing);
  invalidate();
  joints.put(index, std::move(placed), bodies);
}

std::size_t World::add_joint(std::size_t body0, std::size_t body1,
                             std::shared_ptr<const RowJoint> joint) {
  state_->put_joint(joint_count(), {body0, body1, std::move(joint)});
  return joint_count() - 1;
}

void World::set_joint(std::size_t index, std::size_t body0, std::size_t body1,
                      std::shared_ptr<const RowJoint> joint) {
  if (index >= joint_count()) refuse_index("joint", index, false);
  state_->put_joint(index, {body0, body1, std::move(joint)});
}

void World::remove_joint(std::size_t index) {
  state_->require_joint(index);
  state_->invalidate();
  state_->joints.remove(index);
}

std::size_t World::joint_count() const { return state_->joints.size(); }
bool World::has_joint(std::size_t index) const { return state_->joints.has(index); }

PlacedJoint World::joint(std::size_t index) const {
  state_->require_joint(index);
  return state_->joints.at(index);
}

std::span<const Fix128> World::row_forces(std::size_t joint) const {
  state_->require_joint(joint);
  return state_->joints.forces(joint);
}

std::optional<Fix128> World::row_angle(std::size_t joint, std::size_t row) const {
  if (row >= row_forces(joint).size()) throw std::out_of_range("the joint has no such row");
  const auto [b, a] = state_->joints.ends(joint);
  return state_->joints.turns(joint).angle(row, {body(b).orientation, body(a).orientation});
}

std::optional<Fix128> World::joint_angle(std::size_t index) const {
  state_->require_joint(index);
  const JointDescription* described = state_->joints.description(index);
  if (described == nullptr || !described->angle) return std::nullopt;
  const auto [b, a] = state_->joints.ends(index);
  const Attitude now{body(b).orientation, body(a).orientation};
  if (!described->counts_angle) return twist_of(*described->angle, now.b, now.a);
  return state_->joints.turns(index).angle(described->rows.size(), now);
}

std::optional<Fix128> World::joint_offset(std::size_t index) const {
  state_->require_joint(index);
  const JointDescription* described = state_->joints.description(index);
  if (described == nullptr || !described->offset) return std::nullopt;
  const auto [b, a] = state_->joints.ends(index);
  ConstraintRow row;
  write_rows({&*described->offset, 1}, pose_of_body(body(b)), pose_of_body(body(a)), {&row, 1});
  return row.geometric_error;
}

Reaction World::joint_reaction(std::size_t index) const {
  const PlacedJoint placed = joint(index);
  const RigidBody& b = body(placed.body0);
  const std::span<const Fix128> forces = row_forces(index);
  std::vector<ConstraintRow> rows(forces.size());
  placed.joint->write_rows(pose_of_body(b), pose_of_body(body(placed.body1)), rows);

  const JointDescription* described = state_->joints.description(index);
  const Vec3 arm = described == nullptr ? Vec3() : rotate(b.orientation, described->anchor_b);
  Reaction reaction;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    reaction.force += forces[i] * rows[i].linear0;
    reaction.torque += forces[i] * (rows[i].angular0 - cross(arm, rows[i].linear0));
  }
  return reaction;
}

}  // namespace hooke
