// The World's functions for curves, loads and shifts.

#include <algorithm>
#include <vector>

#include "world/state.hpp"

namespace hooke {

using namespace detail;

namespace {

bool moves_hard_target(const JointSet& joints, std::size_t curve) {
  const auto follows = [curve](const RowDescription& row) {
    return row.curve == curve && row.has_hard_target();
  };
  for (std::size_t index = 0; index < joints.size(); ++index) {
    const JointDescription* joint = joints.description(index);
    if (joint != nullptr && std::any_of(joint->rows.begin(), joint->rows.end(), follows))
      return true;
  }
  return false;
}

}  // namespace

std::size_t World::add_curve(Curve curve) { return state_->forcing.add_curve(std::move(curve)); }
std::span<const Curve> World::curves() const { return state_->forcing.curves(); }

void World::set_curve(std::size_t index, Curve curve) {
  Forcing& forcing = state_->forcing;
  forcing.require_curve(index);
  check_curve(curve);
  std::vector<std::pair<Vec3*, Vec3>> velocities;
  const auto renew = [&](Vec3& velocity, const Shift& shift) {
    if (shift.curve == index)
      velocities.emplace_back(&velocity, shift_velocity(shift, curve, time()));
  };
  for (const Forcing::ShiftedBody& each : forcing.shifts())
    renew(state_->bodies[each.body].velocity, each.shift);
  for (std::size_t i = 0; i < pin_count(); ++i) {
    if (!has_pin(i) || !pin(i).shift) continue;
    for (const std::uint32_t particle : pin(i).particles)
      renew(deformable(pin(i).deformable).velocities.at(particle), *pin(i).shift);
  }
  if (has_step(curve) && (!velocities.empty() || moves_hard_target(state_->joints, index)))
    Forcing::require_no_step(curve);
  forcing.set_curve(index, std::move(curve));
  // The solver's own bodies get theirs at the start of each substep.
  for (const auto& [velocity, renewed] : velocities) *velocity = renewed;
}

void World::State::require_load(std::size_t index) const {
  if (!forcing.has_load(index)) refuse_index("load", index, index < forcing.loads().size());
}

void World::State::put_load(std::size_t index, const Load& load) {
  require_body(load.body);
  // Preparing lets a body take forces, and gives each of radau's islands a list of its loads.
  const bool stays = forcing.has_load(index) && forcing.loads()[index].body == load.body;
  if (!stays) invalidate();
  forcing.put_load(index, load, bodies[load.body]);
}

std::size_t World::add_load(const Load& load) {
  state_->put_load(loads().size(), load);
  return loads().size() - 1;
}

std::span<const Load> World::loads() const { return state_->forcing.loads(); }
bool World::has_load(std::size_t index) const { return state_->forcing.has_load(index); }

void World::set_load(std::size_t index, const Load& load) {
  if (index >= loads().size()) refuse_index("load", index, false);
  state_->put_load(index, load);
}

const Load& World::load(std::size_t index) const {
  state_->require_load(index);
  return loads()[index];
}

void World::remove_load(std::size_t index) {
  state_->require_load(index);
  state_->forcing.remove_load(index);
}

void World::set_shift(std::size_t body, const std::optional<Shift>& shift) {
  RigidBody edited = this->body(body);
  if (shift) {
    state_->forcing.require_curve(shift->curve);
    edited.velocity = shift_velocity(*shift, curves()[shift->curve], time());
  }
  state_->forcing.set_shift(body, edited, shift);
  state_->bodies[body].velocity = edited.velocity;
  // Without a shift, the solver's own body must go on at the velocity that the world shows.
  if (!shift) set_body(body, edited);
}

std::optional<Shift> World::shift(std::size_t body) const {
  state_->require_body(body);
  const Forcing::ShiftedBody* found = state_->forcing.find_shift(body);
  return found == nullptr ? std::nullopt : std::optional(found->shift);
}

}  // namespace hooke
