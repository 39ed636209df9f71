#pragma once

#include <span>
#include <vector>

#include "bodies/solver_body.hpp"

namespace hooke::detail {

/// A world's bodies during a frame, sorted by what Predict does to them.
class Bodies {
 public:
  Bodies() = default;
  /// `defers` says that forces may be left pending on them.
  Bodies(std::span<const RigidBody> bodies, const Vec3& gravity, bool defers, Substep& step);

  /// Allocates what reload() will need for this body, which changes in no other way.
  void make_room_for(std::size_t index, const RigidBody& body);
  /// Lets forces be left pending on a dynamic body.
  void add_driven(std::size_t index);
  /// After an edit that leaves its kind, its mass and whether it spins as they were.
  void reload(std::size_t index, const RigidBody& body, Substep& step);
  void store(std::span<RigidBody> bodies, Substep& step) const noexcept;

  [[nodiscard]] std::span<SolverBody> all() { return all_; }
  [[nodiscard]] const Vec3& gravity_gain() const { return gravity_gain_; }

  // Predict, in this order.
  void drive(Substep& step);
  /// v += h g, then x += h v.
  void fly(Substep& step);
  void spin(Substep& step);

 private:
  std::vector<SolverBody> all_;
  Vec3 gravity_gain_;                    // h g
  std::vector<std::uint32_t> driven_;    // with steady or pending forces
  std::vector<std::uint32_t> falling_;   // dynamic
  std::vector<std::uint32_t> coasting_;  // kinematic
  std::vector<std::uint32_t> turning_;   // dynamic, with an inertia
  std::vector<std::uint32_t> carried_;   // kinematic, with an angular velocity
};

/// Whether the colours and the constraints' coefficients for one serve for the other.
bool prepares_alike(const RigidBody& a, const RigidBody& b);

}  // namespace hooke::detail
