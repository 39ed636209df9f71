#pragma once

#include <optional>

#include "arithmetic/direction.hpp"
#include "hooke/contact.hpp"

namespace hooke::detail {

/// A shape's signed distance and outward normal at a point, in its own frame.
struct Surface {
  Fix128 distance;
  Direction normal;
};

Surface surface_at(const Direction& plane_normal, const Vec3& point);
Surface surface_at(const SdfSphere& sphere, const Vec3& point);
Surface surface_at(const SdfBox& box, const Vec3& point);
Surface surface_at(const SdfCapsule& capsule, const Vec3& point);
std::optional<Surface> surface_at(const SdfGrid& grid, const Vec3& point);
Surface surface_at(const SdfFunction& function, const Vec3& point);

/// @throws std::invalid_argument
void check_collider(const Collider& collider);
void check_shape(const BodyShape& shape);
/// For WorldSettings::contact. Beyond its limit a cone is too flat for radau to find its side.
void check_contact_friction(Fix128 friction);

}  // namespace hooke::detail
