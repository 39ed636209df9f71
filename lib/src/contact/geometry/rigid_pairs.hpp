#pragma once

#include "contact/geometry/meeting.hpp"

namespace hooke::detail::geometry {

/// Adds the contacts of two rigid shapes.
void find_rigid(const Solid& a, const Solid& b, std::span<const Collider> colliders,
                std::vector<Touch>& touches);

// The pairs that it chooses from. A plane, a grid and a function are always a.
void plane_and_solid(const Solid& plane, const Solid& solid, std::vector<Touch>& touches);
void field_and_sphere(const Collider& field, const Solid& sphere, std::vector<Touch>& touches);
void rounded_pair(const Solid& a, const Solid& b, std::vector<Touch>& touches);
void box_and_rounded(const Solid& box, const Solid& other, bool box_is_b,
                     std::vector<Touch>& touches);
void box_and_box(const Solid& a, const Solid& b, std::vector<Touch>& touches);

/// Where two lines come nearest, as distances along each from its own point, within ±limit.
/// `offset` is from the first's point to the second's, and `across` is line_across(u, v).
inline std::array<i64, 2> nearest_along(const Word3& offset, const Word3& u, const Word3& v,
                                        const Line& across, i64 limit = kUnit) {
  return {quotient(dot(cross(offset, v), across.direction), across.length, limit),
          quotient(dot(cross(offset, u), across.direction), across.length, limit)};
}

}  // namespace hooke::detail::geometry
