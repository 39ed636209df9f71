#pragma once

#include "bodies/solver_body.hpp"
#include "contact/sphere_sweep.hpp"
#include "execution/removals.hpp"

namespace hooke::detail {

/// The spheres and colliders that deformables meet without WorldSettings::contact. The result is,
/// to the bit, that of trying every one of them by index; but only those near a deformable are
/// tried.
class Obstacles {
 public:
  /// Once a frame. It allocates only for more obstacles than before.
  void prepare(std::span<const RigidBody> bodies, std::span<const Collider> colliders,
               const Removals& removed_colliders);

  /// Once a substep, before the first deformable.
  void refit(std::span<const SolverBody> bodies);
  /// Of any body that has moved since then.
  void follow(std::size_t index, const SolverBody& body);

  void meet_spheres(SphereSweep& sweep, const Particles& particles, std::span<SolverBody> bodies,
                    Substep& step);
  /// Adds to each collider's force.
  void meet_colliders(const Particles& particles, std::span<const Collider> colliders,
                      std::span<Vec3> forces, Substep& step);

 private:
  [[nodiscard]] Box box_of(std::uint32_t sphere, const SolverBody& body) const;

  std::vector<std::size_t> spheres_;  // their bodies
  std::vector<Fix128> radii_;
  BoxTree sphere_tree_;
  std::vector<std::size_t> colliders_;  // those that are not removed
  std::vector<Box> collider_boxes_;
  BoxTree collider_tree_;
  std::vector<Vec3> centres_;
};

}  // namespace hooke::detail
