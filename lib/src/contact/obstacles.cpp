#include "contact/obstacles.hpp"

#include "contact/collider_contact.hpp"
#include "contact/geometry/solid.hpp"

namespace hooke::detail {
namespace {

Box box_round(std::span<const Vec3> positions) {
  Box box{positions[0], positions[0]};
  for (const Vec3& position : positions) box.include(position);
  return box;
}

/// Calls `meet` for the items near `room`, in rising order. It says whether it has changed the
/// room, and the tree is then asked again for the remaining items.
template <class Meet>
void meet_in_order(BoxTree& tree, const Box& room, const Meet& meet) {
  std::uint32_t next = 0;
  for (bool is_stale = true; is_stale;) {
    is_stale = false;
    for (const std::uint32_t item : tree.near(room)) {
      if (item < next) continue;
      next = item + 1;
      is_stale = meet(item);
      if (is_stale) break;
    }
  }
}

}  // namespace

void Obstacles::prepare(std::span<const RigidBody> bodies, std::span<const Collider> colliders,
                        const Removals& removed_colliders) {
  spheres_.clear();
  radii_.clear();
  centres_.clear();
  for (std::size_t index = 0; index < bodies.size(); ++index) {
    if (bodies[index].radius <= 0) continue;
    spheres_.push_back(index);
    radii_.push_back(bodies[index].radius);
    centres_.push_back(bodies[index].position);
  }
  sphere_tree_.rebuild(centres_);

  colliders_.clear();
  collider_boxes_.clear();
  centres_.clear();
  const auto form_of = [](const auto& shape) { return geometry::Form::of(shape); };
  for (std::size_t index = 0; index < colliders.size(); ++index) {
    if (removed_colliders.contains(index)) continue;
    geometry::Solid solid{.form = std::visit(form_of, colliders[index].shape)};
    solid.pose(colliders[index]);
    colliders_.push_back(index);
    collider_boxes_.push_back(solid.bounds());
    centres_.push_back(solid.position);
  }
  collider_tree_.rebuild(centres_);
  collider_tree_.refit([&](std::uint32_t item) { return collider_boxes_[item]; });
}

// A quarter of the radius is what SphereSweep itself allows.
Box Obstacles::box_of(std::uint32_t sphere, const SolverBody& body) const {
  const Box own = geometry::grown({body.position, body.position}, radii_[sphere]);
  return geometry::grown(own, Fix128::from_raw(radii_[sphere].raw() >> 2));
}

void Obstacles::refit(std::span<const SolverBody> bodies) {
  sphere_tree_.refit(
      [&](std::uint32_t sphere) { return box_of(sphere, bodies[spheres_[sphere]]); });
}

void Obstacles::follow(std::size_t index, const SolverBody& body) {
  const auto found = std::lower_bound(spheres_.begin(), spheres_.end(), index);
  if (found == spheres_.end() || *found != index) return;
  const auto sphere = static_cast<std::uint32_t>(found - spheres_.begin());
  sphere_tree_.widen(sphere, box_of(sphere, body));
}

void Obstacles::meet_spheres(SphereSweep& sweep, const Particles& particles,
                             std::span<SolverBody> bodies, Substep& step) {
  if (spheres_.empty() || particles.positions.empty()) return;
  const Box start = box_round(particles.positions);
  Box room = start;
  Fix128 allowance;
  bool is_fitted = false;
  meet_in_order(sphere_tree_, room, [&](std::uint32_t sphere) {
    SolverBody& body = bodies[spheres_[sphere]];
    if (!room.meets(box_of(sphere, body))) return false;
    if (!std::exchange(is_fitted, true)) sweep.refit(particles.positions);
    step.at(StepSite::Kind::body, spheres_[sphere]);
    step.computing("position");
    const Vec3 before = body.position;
    sweep.collide({body.position, body.velocity, body.inverse_mass, radii_[sphere]}, particles,
                  step);
    if (body.position != before) sphere_tree_.widen(sphere, box_of(sphere, body));
    if (sweep.drift() <= allowance) return false;
    allowance = 2 * sweep.drift() + Fix128::from_raw(radii_[sphere].raw() >> 2);
    room = geometry::grown(start, allowance);
    return true;
  });
}

void Obstacles::meet_colliders(const Particles& particles, std::span<const Collider> colliders,
                               std::span<Vec3> forces, Substep& step) {
  if (colliders_.empty() || particles.positions.empty()) return;
  Box room = box_round(particles.positions);
  meet_in_order(collider_tree_, room, [&](std::uint32_t item) {
    if (!room.meets(collider_boxes_[item])) return false;
    const std::size_t index = colliders_[item];
    const Vec3 force = collide(colliders[index], particles, step);
    step.at(StepSite::Kind::collider, index);
    step.computing("force");
    forces[index] += force;
    if (item + 1 == colliders_.size()) return false;
    const Box now = box_round(particles.positions);
    if (room.holds(now)) return false;
    room.include(now);
    return true;
  });
}

}  // namespace hooke::detail
