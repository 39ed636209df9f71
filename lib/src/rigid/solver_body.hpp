#pragma once

#include <array>

#include "arithmetic/orientation.hpp"
#include "hooke/rigid_body.hpp"
#include "substep.hpp"

namespace hooke::detail {

struct VelocityChange {
  Vec3 linear;
  Vec3 angular;
};

/// A rigid body during a frame. The World's own RigidBody changes only once the frame has
/// succeeded.
struct SolverBody {
  Vec3 position;
  Vec3 velocity;
  Vec3 steady_gain;  ///< h (g + w f)
  bool moves = false;
  bool movable = false;  ///< by impulses
  bool turnable = false;
  bool spins = false;  ///< turnable, or kinematic with an angular velocity
  bool has_pending = false;
  Scaled inverse_mass;
  Vec3 angular_velocity;
  Orientation orientation;
  std::array<Scaled, 3> inertia;
  std::array<Scaled, 3> inverse_inertia;
  ScaledVec steady_angular_impulse;  ///< h τ
  VelocityChange pending;            ///< from explicit forces, for the next predict()

  /// The body's orientation must have come from Orientation::quaternion().
  SolverBody(const RigidBody& body, const Vec3& gravity, Scaled h);
  void store(RigidBody& body) const;

  /// I⁻¹ l, in world space.
  [[nodiscard]] ScaledVec spin_from(const ScaledVec& angular_impulse) const;

  void kick(const Vec3& impulse, const Vec3& local_anchor);
  void predict(Substep& step);
  /// Changes the velocities alone.
  void accelerate(const VelocityChange& change, Substep& step);
  /// Changes the velocities, and the pose as if they had changed at the start of the substep.
  void correct(const VelocityChange& change, Substep& step);
  void defer(const VelocityChange& change);
  VelocityChange take_pending() {
    has_pending = false;
    return std::exchange(pending, {});
  }

 private:
  void predict_spin(Scaled h);
  void advance(const Vec3& linear, const Vec3& angular, Substep& step);
};

/// @throws std::invalid_argument
void check_body(const RigidBody& body);

inline Scaled inverse_mass_of(const RigidBody& body) {
  return body.kind == BodyKind::dynamic ? kOne / Scaled(body.mass) : Scaled();
}

}  // namespace hooke::detail
