#pragma once

#include "contact/geometry/features.hpp"
#include "contact/geometry/mesh.hpp"

namespace hooke::detail::geometry {

/// A deformable where it is in this substep. Only its bounds are worked out before another part
/// comes near. A function that is given `points` wants those that place() was given.
class Soft {
 public:
  using Points = std::span<const Course>;
  enum Layer : std::uint8_t { particles, edges, faces, tetrahedra };

  Soft(const Shapes::Mesh& given, Fix128 slack);

  void place(Points points);

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  /// Of its particles.
  [[nodiscard]] const Box& span() const { return span_; }
  /// Two parts can have a contact only if their boxes meet.
  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] Scaled reach() const { return reach_; }
  [[nodiscard]] Scaled greatest_depth() const { return greatest_depth_; }
  [[nodiscard]] bool is_movable() const { return is_movable_; }
  /// Whether every particle is.
  [[nodiscard]] bool is_free() const { return is_free_; }
  /// The power of two above its size, its particles' travel, and their distances from `origin`.
  [[nodiscard]] int top(const Vec3& origin, Scaled h) const;

  /// The features that may touch something in the box, unless that lies deep behind a face. They
  /// are in rising order, and last until the next call for their layer.
  std::span<const std::uint32_t> near(Points points, Layer layer, const Box& box);
  /// Of a feature that near() has given.
  [[nodiscard]] const Box& box_of(Layer layer, std::uint32_t feature) const {
    return trees_[layer].boxes[feature];
  }
  /// Whether a point is in one of its tetrahedra.
  bool holds(Points points, const Vec3& point);

 private:
  friend class SoftView;

  struct Tree {
    BoxTree tree;
    std::vector<Box> boxes;
    std::vector<std::uint32_t> found;
    bool is_fitted = false;
  };

  /// What a SoftView has worked out, with the number of that view.
  template <class T>
  struct Kept {
    T value{};
    u64 view = 0;
  };

  Tree& fitted(Points points, Layer layer);
  void measure_depths(std::span<const Vec3> rest_positions);

  Mesh mesh_;
  Scaled slack_;
  Scaled greatest_depth_;
  Box span_;
  Box bounds_;
  Scaled reach_;
  int speed_top_ = 0;
  bool is_movable_ = false;
  bool is_free_ = false;
  bool has_particle_boxes_ = false;
  std::array<Tree, 4> trees_;
  u64 views_ = 0;
  std::vector<Kept<Spot>> spots_;
  std::vector<Kept<Rod>> rods_;
  std::vector<Kept<Facet>> facets_;
};

}  // namespace hooke::detail::geometry
