#pragma once

#include "../support.hpp"
#include "contact/finder.hpp"

namespace hooke::tests {

using Form = decltype(BodyShape::form);

/// Parts that are set down by hand, for a ContactFinder to search.
struct Stage {
  struct Body {
    Form form;
    Vec3 position;
    Quat orientation;
    Vec3 velocity;
    bool is_movable = true;
  };

  /// A contact, with its points in the world.
  struct Found {
    Part a;
    Part b;
    ContactFeatures features;
    Fix128 gap;
    Vec3 normal;
    Vec3 on_a;  ///< not of a collider
    Vec3 on_b;
  };

  std::vector<Collider> colliders;
  std::vector<Body> bodies;
  std::vector<DeformableBody> deformables;
  std::vector<std::vector<Vec3>> rests;
  std::vector<std::pair<Part, Part>> excluded;
  std::vector<Contact> borne;  ///< in the last substep
  Fix128 h = two_to(-8);
  Fix128 reach = two_to(-8);  ///< of everything, and twice its travel more

  DeformableBody& add(const DeformableBody& body) {
    rests.push_back(body.positions);
    return deformables.emplace_back(body);
  }
  DeformableBody& add_block(const Vec3& centre, const Vec3& size,
                            const std::array<std::uint32_t, 3>& cells, const Vec3& velocity = {});

  /// Notes that every pair with a deformable has borne a force, so that none is parted whole.
  void load_pairs();

  [[nodiscard]] detail::Shapes shapes() const;
  [[nodiscard]] detail::Courses courses() const;
  [[nodiscard]] detail::Touches touches(detail::ContactFinder& finder) const;
  [[nodiscard]] std::vector<Found> find() const;
};

/// A turn about an axis by a share of a whole turn.
inline Quat turn(const Vec3& axis, Fix128 share) {
  return from_axis_angle(axis, 2 * Fix128::pi() * share);
}

/// Whether there are contacts at just these points of b, in this order, with one gap and normal.
testing::AssertionResult are_at(const std::vector<Stage::Found>& found,
                                const std::vector<Vec3>& points, Fix128 gap, const Vec3& normal);

}  // namespace hooke::tests
