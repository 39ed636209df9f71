#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "contact/touch.hpp"
#include "hooke/deformable_body.hpp"

namespace hooke::detail {

namespace geometry {
class Search;
}

/// A world's shapes, without their motion.
struct Shapes {
  struct Mesh {
    std::span<const Vec3> rest_positions;
    std::span<const Tetrahedron> tetrahedra;
    ContactMode mode = ContactMode::surface;
  };

  std::vector<const Collider*> colliders;        ///< null for one that is removed
  std::vector<std::optional<BodyShape>> bodies;  ///< by index
  std::vector<Mesh> deformables;
  std::vector<std::pair<Part, Part>> excluded;  ///< each in order, and all of them sorted
};

/// Finds the contacts that docs/reference/contact-method.md defines. What it keeps between calls
/// changes no result. It is a value, and keeps no pointer to what it was given.
class ContactFinder {
 public:
  ContactFinder();
  /// A `slack` in m widens every bounding box. It changes no result, which tests show with it.
  explicit ContactFinder(const Shapes& shapes, Fix128 slack = 0);

  /// Zero for a part that has none.
  [[nodiscard]] Scaled size(const Part& part) const;
  /// R: how far the core of a body's shape extends from its centre.
  [[nodiscard]] Scaled extent(std::size_t body) const;

  /// Replaces what `found` holds. The colliders are those that it was made with.
  /// `borne` holds the contacts that bore a force in the last substep, by pair.
  void find(const Courses& courses, std::span<const Collider> colliders, Scaled h, Touches& found,
            std::span<const Contact> borne = {}, const Execution& execution = {});

 private:
  Indirect<geometry::Search> search_;
};

}  // namespace hooke::detail
