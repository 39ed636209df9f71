#include "hooke/world.hpp"

#include <algorithm>
#include <stdexcept>

#include "contact/shapes.hpp"
#include "execution/make_room.hpp"
#include "methods/table.hpp"
#include "soft/soft_solver.hpp"
#include "world/state.hpp"

namespace hooke {

using namespace detail;

namespace {

RigidBody with_unit_orientation(RigidBody body) {
  body.orientation = Orientation::normalising(body.orientation).quaternion();
  return body;
}

}  // namespace

void World::State::require_body(std::size_t index) const {
  if (index >= bodies.size() || removed_bodies.contains(index))
    refuse_index("body", index, index < bodies.size());
}

void World::State::require_ends(std::size_t a, std::size_t b) const {
  require_two_bodies(a, b, bodies.size());
  require_body(a);
  require_body(b);
}

void World::State::require_spring(std::size_t index) const {
  if (!springs.has(index)) refuse_index("spring", index, index < springs.size());
}

void World::State::require_collider(std::size_t index) const {
  if (index >= colliders.size() || removed_colliders.contains(index))
    refuse_index("collider", index, index < colliders.size());
}

World::World(const WorldSettings& settings) : state_(State()) { set_settings(settings); }

const WorldSettings& World::settings() const { return state_->settings; }

void World::set_settings(const WorldSettings& settings) {
  require(settings.substeps > 0 && settings.iterations > 0,
          "substeps and iterations must be positive");
  require(settings.velocity_iterations >= 0, "velocity_iterations must not be negative");
  require(settings.stages >= 0 && settings.stages <= 3,
          "stages must be 1, 2 or 3, or 0 for the default");
  require_damping_factor(settings.damping_factor);
  require_execution(settings.execution);
  require_solvable(settings.method, state_->joints.any(), !state_->deformables.empty());
  if (settings.contact) {
    require(!traits_of(settings.method).springs_only,
            "the methods sdirk2 and rk4 solve springs alone, and no contact");
    require(settings.contact->bounce_threshold >= 0, "a bounce threshold must not be negative");
  } else {
    state_->contact.contacts.clear();
  }
  state_->settings = settings;
  state_->invalidate();
}

void World::reserve(std::size_t bodies, std::size_t springs) {
  state_->bodies.reserve(bodies);
  state_->springs.reserve(springs);
}

std::size_t World::add_body(const RigidBody& body) {
  check_body(body);
  state_->bodies.push_back(with_unit_orientation(body));
  state_->invalidate();
  return state_->bodies.size() - 1;
}

std::span<const RigidBody> World::bodies() const { return state_->bodies; }

bool World::has_body(std::size_t index) const {
  return index < state_->bodies.size() && !state_->removed_bodies.contains(index);
}

const RigidBody& World::body(std::size_t index) const {
  state_->require_body(index);
  return state_->bodies[index];
}

void World::set_body(std::size_t index, const RigidBody& body) {
  check_body(body);
  if (index >= state_->bodies.size()) refuse_index("body", index, false);
  RigidBody& held = state_->bodies[index];
  state_->forcing.check_edit(index, held, body);
  // Normalising a unit quaternion again could change its last bit.
  const RigidBody edited =
      body.orientation == held.orientation ? body : with_unit_orientation(body);
  if (prepares_alike(held, edited) && state_->edited_bodies.size() < state_->bodies.size()) {
    if (!state_->prepared_h.is_zero()) state_->solver_bodies.make_room_for(index, edited);
    state_->edited_bodies.push_back(index);
  } else {
    state_->invalidate();
  }
  state_->joints.reorient(index, edited.orientation, state_->bodies);
  held = edited;
  state_->removed_bodies.erase(index);
}

void World::remove_body(std::size_t index) {
  State& state = *state_;
  state.require_body(index);
  state.removed_bodies.reserve(index + 1);
  state.forcing.release(index);
  // Nothing below can fail.
  const auto release = [index](auto& links) {
    for (std::size_t link = 0; link < links.size(); ++link) {
      if (links.ends(link)[0] == index || links.ends(link)[1] == index) links.remove(link);
    }
  };
  release(state.springs);
  release(state.joints);
  state.pins.release(index);
  state.contact.release({Part::Kind::body, index});
  state.bodies[index] = {.kind = BodyKind::fixed};
  state.removed_bodies.insert(index);
  state.invalidate();
}

std::size_t World::add_spring(const SpringJoint& joint) {
  state_->require_ends(joint.body_a, joint.body_b);
  state_->invalidate();
  return state_->springs.add(joint);
}

std::size_t World::spring_count() const { return state_->springs.size(); }
bool World::has_spring(std::size_t index) const { return state_->springs.has(index); }
std::span<const SpringJoint> World::springs() const { return state_->springs.joints(); }

SpringJoint World::spring(std::size_t index) const {
  state_->require_spring(index);
  return state_->springs.joint(index);
}

void World::set_spring(std::size_t index, const SpringJoint& joint) {
  state_->require_ends(joint.body_a, joint.body_b);
  if (index >= spring_count()) refuse_index("spring", index, false);
  state_->invalidate();
  state_->springs.replace(index, joint);
}

void World::remove_spring(std::size_t index) {
  state_->require_spring(index);
  state_->invalidate();
  state_->springs.remove(index);
}

bool World::spring_broken(std::size_t index) const {
  state_->require_spring(index);
  return state_->springs.broken(index);
}

Fix128 World::spring_force(std::size_t index) const {
  state_->require_spring(index);
  return state_->springs.force(index);
}

std::size_t World::add_deformable(DeformableBody body) {
  require_solvable(settings().method, false, true);
  SoftSolver::of(body).check(body);
  state_->deformables.push_back(std::move(body));
  return state_->deformables.size() - 1;
}

std::span<const DeformableBody> World::deformables() const { return state_->deformables; }
DeformableBody& World::deformable(std::size_t index) { return state_->deformable(index); }

std::size_t World::add_collider(Collider collider) {
  check_collider(collider);
  make_room(1, state_->colliders, state_->collider_forces, state_->new_collider_forces);
  state_->colliders.push_back(std::move(collider));
  state_->collider_forces.emplace_back();
  state_->new_collider_forces.emplace_back();
  state_->invalidate_contact();
  return state_->colliders.size() - 1;
}

std::span<const Collider> World::colliders() const { return state_->colliders; }

bool World::has_collider(std::size_t index) const {
  return index < state_->colliders.size() && !state_->removed_colliders.contains(index);
}

void World::set_collider(std::size_t index, Collider collider) {
  check_collider(collider);
  if (index >= state_->colliders.size()) refuse_index("collider", index, false);
  state_->colliders[index] = std::move(collider);
  state_->removed_colliders.erase(index);
  state_->invalidate_contact();
}

void World::remove_collider(std::size_t index) {
  state_->require_collider(index);
  state_->removed_colliders.insert(index);
  state_->contact.release({Part::Kind::collider, index});
  state_->invalidate_contact();
  state_->colliders[index] = {.shape = SdfSphere()};
  state_->collider_forces[index] = {};
}

Vec3 World::collider_force(std::size_t index) const {
  state_->require_collider(index);
  return state_->collider_forces[index];
}

Fix128 World::time() const { return state_->time; }
std::uint64_t World::frame_count() const { return state_->frame_count; }

}  // namespace hooke
