// The part of a frame that WorldSettings::contact adds.

#include <algorithm>

#include "contact/shapes.hpp"
#include "world/state.hpp"

namespace hooke {

using namespace detail;

detail::contact::Stage World::State::contact_stage() {
  return {settings, bodies, solver_bodies.all(), deformables, colliders};
}

bool World::State::is_contact_for_deformables() const {
  return std::equal(touching->meshes.begin(), touching->meshes.end(), deformables.begin(),
                    deformables.end(), [](const auto& held, const DeformableBody& body) {
                      return held.first == SoftSolver::of(body).preparation() &&
                             held.second == body.config.friction;
                    });
}

void World::State::lay_out_shapes(detail::contact::Layout& layout) const {
  auto& [of_colliders, of_bodies, of_deformables] = layout.finishes;
  for (std::size_t index = 0; index < colliders.size(); ++index) {
    const Collider& collider = colliders[index];
    check_contact_friction(collider.friction);
    const bool gives_friction = collider.friction > 0 || collider.is_smooth;
    layout.shapes.colliders.push_back(removed_colliders.contains(index) ? nullptr : &collider);
    of_colliders.push_back(
        {gives_friction ? std::optional(collider.friction) : std::nullopt, collider.restitution});
  }
  layout.shapes.bodies = contact.shapes;
  layout.shapes.bodies.resize(bodies.size());
  of_bodies.resize(bodies.size());
  for (std::size_t index = 0; index < bodies.size(); ++index) {
    std::optional<BodyShape>& shape = layout.shapes.bodies[index];
    if (!shape && bodies[index].radius > 0) shape = BodyShape{SdfSphere{bodies[index].radius}};
    if (shape) of_bodies[index] = {shape->friction, shape->restitution};
  }
  for (const DeformableBody& body : deformables) {
    layout.shapes.deformables.push_back(
        {SoftSolver::of(body).rest_positions(), body.tetrahedra, body.config.contact});
    check_contact_friction(body.config.friction.value_or(0));
    of_deformables.push_back({body.config.friction});
  }
}

void World::State::lay_out_links(detail::contact::Layout& layout) const {
  std::vector<std::pair<Part, Part>>& excluded = layout.shapes.excluded;
  excluded.assign(contact.ignored.begin(), contact.ignored.end());
  layout.linked = Partition(bodies.size() + deformables.size());
  for (std::size_t index = 0; index < joints.size(); ++index) {
    if (!joints.has(index)) continue;
    const auto [b, a] = joints.ends(index);
    excluded.push_back({{Part::Kind::body, std::min(a, b)}, {Part::Kind::body, std::max(a, b)}});
    if (bodies[a].kind == BodyKind::dynamic && bodies[b].kind == BodyKind::dynamic)
      layout.linked.join(a, b);
  }
  if (radau) radau->link_islands(layout.linked, bodies.size());
  layout.is_held.resize(deformables.size());
  for (std::size_t index = 0; index < pins.size(); ++index) {
    if (!pins.has(index)) continue;
    const HeldPin& pin = pins[index];
    layout.is_held[pin.deformable] = true;
    if (pin.body)
      excluded.push_back({{Part::Kind::body, *pin.body}, {Part::Kind::deformable, pin.deformable}});
  }
  std::sort(excluded.begin(), excluded.end());
}

void World::State::prepare_contact() {
  detail::contact::Layout layout;
  lay_out_shapes(layout);
  lay_out_links(layout);
  touching.emplace(
      Touching{.set = detail::contact::ContactSet(contact_stage(), std::move(layout))});
  touching->meshes.reserve(deformables.size());
  for (const DeformableBody& body : deformables)
    touching->meshes.emplace_back(SoftSolver::of(body).preparation(), body.config.friction);
}

void World::State::sum_collider_forces(Substep& step) {
  step.computing("force");
  for (const Contact& each : touching->set.borne()) {
    if (each.a.kind != Part::Kind::collider) break;
    step.at(StepSite::Kind::collider, each.a.index);
    new_collider_forces[each.a.index] += each.force;
  }
}

}  // namespace hooke
