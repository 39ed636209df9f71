#include "contact/collider_contact.hpp"

#include "arithmetic/orientation.hpp"
#include "contact/shapes.hpp"

namespace hooke {

using namespace detail;

namespace {

template <class Shape>
const Shape& prepared(const Shape& shape) {
  return shape;
}

Direction prepared(const SdfPlane& plane) { return polar(plane.normal).direction; }

/// Calls `use` with a function from a point to the collider's surface there, both in world space.
template <class Use>
auto with_field(const Collider& collider, const Use& use) {
  const bool turned = !collider.orientation.vector().is_zero();
  const Orientation orientation = Orientation::normalising(collider.orientation);
  const auto use_shape = [&](const auto& given) {
    const auto& shape = prepared(given);
    return use([&](const Vec3& point) {
      const Vec3 offset = point - collider.position;
      std::optional<Surface> surface =
          surface_at(shape, turned ? orientation.to_local(offset) : offset);
      if (surface && turned) surface->normal = orientation.to_world(surface->normal);
      return surface;
    });
  };
  return std::visit(use_shape, collider.shape);
}

// Friction takes up to μ times the removed speed from the sliding velocity, and h times that from
// the position. That undoes this substep's slide exactly, so a stuck particle does not creep.
void push_out(Vec3& position, Vec3& velocity, const Surface& surface, Scaled friction,
              Substep& step) {
  step.computing("velocity");
  const Fix128 removed = removed_speed(dot(velocity, surface.normal), step);
  velocity += removed * surface.normal;
  Vec3 braking;
  if (removed != 0 && !friction.is_zero()) {
    const Polar sliding = polar(velocity);
    const bool sticks = Scaled(sliding.length) <= friction * Scaled(removed);
    braking = sticks ? velocity : friction * removed * sliding.direction;
    velocity -= braking;
  }
  step.computing("position");
  position -= surface.distance * surface.normal + step.h * braking;
}

}  // namespace

Vec3 detail::collide(const Collider& collider, const Particles& particles, Substep& step) {
  const Scaled friction(collider.friction);
  return with_field(collider, [&](const auto& field) {
    Vec3 force;
    for (std::size_t i = 0; i < particles.positions.size(); ++i) {
      if (particles.inverse_masses[i].is_zero()) continue;
      step.at(StepSite::Kind::particle, i);
      step.computing("contact depth");
      const std::optional<Surface> surface = field(particles.positions[i]);
      if (!surface || surface->distance >= 0 || surface->normal.parts == Int3()) continue;

      const Vec3 before = particles.velocities[i];
      push_out(particles.positions[i], particles.velocities[i], *surface, friction, step);
      if (!step.is_last) continue;
      step.computing("contact force");
      force += kOne / (step.h * particles.inverse_masses[i]) * (particles.velocities[i] - before);
    }
    return force;
  });
}

std::optional<SdfSample> signed_distance(const Collider& collider, const Vec3& point) {
  check_collider(collider);
  const std::optional<Surface> surface =
      with_field(collider, [&](const auto& field) { return field(point); });
  if (!surface) return std::nullopt;
  return SdfSample{surface->distance, surface->normal.vector()};
}

}  // namespace hooke
