#include "hooke/rigid_body.hpp"

#include "bodies/solver_body.hpp"

namespace hooke {

using detail::Scaled;

Vec3 sphere_inertia(Fix128 mass, Fix128 radius) {
  const Fix128 moment = Scaled(radius) * Scaled(radius) * 2 / 5 * mass;
  return {moment, moment, moment};
}

Vec3 box_inertia(Fix128 mass, const Vec3& size) {
  const auto about = [mass](Fix128 a, Fix128 b) {
    return (Scaled(a) * Scaled(a) + Scaled(b) * Scaled(b)) / 12 * mass;
  };
  return {about(size.y, size.z), about(size.z, size.x), about(size.x, size.y)};
}

void detail::check_body(const RigidBody& body) {
  require_orientation(body.orientation);
  require_damping_factor(body.damping_factor);
  require_damping_factor(body.angular_damping_factor);
  require(body.radius >= 0, "a radius must not be negative");
  if (body.kind == BodyKind::fixed) {
    require(body.velocity.is_zero() && body.angular_velocity.is_zero(),
            "a static body cannot have a velocity; make it kinematic");
  }
  if (body.kind != BodyKind::dynamic) return;
  require(body.mass > 0, "a dynamic body's mass must be positive");
  if (body.inertia) {
    require(all_positive(*body.inertia), "moments of inertia must be positive");
  } else {
    require(body.angular_velocity.is_zero() && body.torque.is_zero(),
            "a body without inertia cannot spin or take a torque");
  }
}

}  // namespace hooke
