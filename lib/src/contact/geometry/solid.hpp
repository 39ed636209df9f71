#pragma once

#include "contact/box_tree.hpp"
#include "contact/geometry/ruler.hpp"

namespace hooke::detail::geometry {

/// A rigid shape's measures.
struct Form {
  enum class Kind : std::uint8_t { sphere, capsule, box, plane, grid, function };

  Kind kind = Kind::sphere;
  Scaled radius;
  BlockVec half;  ///< of the core's sides; of a grid, its whole sides; of a plane, its normal
  Scaled size;
  Scaled extent;
  int top = -64;  ///< the power of two above its furthest point from its centre

  static Form of(const SdfSphere& sphere);
  static Form of(const SdfCapsule& capsule);
  static Form of(const SdfBox& box);
  static Form of(const SdfPlane& plane);
  static Form of(const SdfGrid& grid);
  static Form of(const SdfFunction& function);
};

/// A rigid shape, or a particle, where it is in this substep.
struct Solid {
  Form form;
  Vec3 position;
  Axes axes = kWorldAxes;  ///< of a plane, y is its normal
  BlockVec travel;         ///< h v
  Scaled reach;
  bool is_movable = false;
  std::uint32_t collider = 0;  ///< its index, if it is one

  void pose(const Collider& own);

  /// Two parts can have a contact only if their boxes meet.
  [[nodiscard]] Box bounds() const;
  /// Of a plane: whether any of the box lies on it or behind it.
  [[nodiscard]] bool is_reached_by(const Box& box) const;

  [[nodiscard]] int top() const { return std::max(form.top, size_exponent(travel)); }
};

/// A length that is not negative, rounded up, or the greatest number.
Fix128 at_least(Scaled length);
/// Stops at the ends of the range.
Box grown(const Box& box, const Vec3& margins);
inline Box grown(const Box& box, Fix128 margin) { return grown(box, {margin, margin, margin}); }

}  // namespace hooke::detail::geometry
