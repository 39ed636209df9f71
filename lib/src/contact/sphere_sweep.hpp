#pragma once

#include <span>
#include <vector>

#include "contact/box_tree.hpp"
#include "contact/sphere_contact.hpp"

namespace hooke::detail {

/// Collides spheres with one deformable body. The result is, to the bit, that of trying for each
/// sphere every particle and then every triangle, by index; but only those near it are tried.
class SphereSweep {
 public:
  SphereSweep() = default;
  SphereSweep(std::span<const Vec3> positions, std::span<const Triangle> triangles);

  /// Once a substep, before the first sphere.
  void refit(std::span<const Vec3> positions);
  void collide(const Sphere& sphere, const Particles& particles, Substep& step);
  /// How far contacts have moved any particle since refit(), along any axis.
  [[nodiscard]] Fix128 drift() const { return drift_; }

 private:
  template <class Touch>
  void sweep(BoxTree& tree, const Sphere& sphere, const Touch& touch);

  std::vector<Triangle> triangles_;
  BoxTree particle_tree_;
  BoxTree triangle_tree_;
  std::vector<Vec3> fitted_;  // the positions that the trees hold
  Fix128 drift_;
};

}  // namespace hooke::detail
