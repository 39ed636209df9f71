#pragma once

#include <array>
#include <memory>

#include "arithmetic/lanes/stored.hpp"
#include "arithmetic/orientation.hpp"
#include "execution/substep.hpp"
#include "hooke/rigid_body.hpp"

namespace hooke::detail {

using Scaled3 = std::array<Scaled, 3>;
using Coefficients = std::array<Coefficient, 3>;

struct VelocityChange {
  Vec3 linear;
  Vec3 angular;
};

/// Everything that a plain point does without.
struct BodyDetail {
  Vec3 angular_velocity;
  Orientation orientation;

  // For the kernels, along the body's own axes. spin_kernel.hpp explains them.
  Coefficients inverse_inertia;
  Coefficients momentum_gain;    ///< a/ω
  Coefficients coupling_gain;    ///< c/ω
  Coefficients gyroscopic_gain;  ///< h (I_j − I_k)/I_i
  Coefficients local_drive;      ///< what torques add to b in this substep

  Scaled3 inertia;
  Vec3 force_gain;                   ///< h w f
  ScaledVec steady_angular_impulse;  ///< h τ
  VelocityChange pending;            ///< from forces at the substep's start
};

/// A rigid body during a frame. The World's own RigidBody changes only once the frame has
/// succeeded. It fills two cache lines.
class alignas(64) SolverBody {
 public:
  Vec3 position;
  Scaled inverse_mass;
  Vec3 velocity;  ///< in the second line, so that no load of it spans both
  bool moves = false;
  bool movable = false;  ///< by impulses
  bool turnable = false;
  bool spins = false;   ///< turnable, or kinematic with an angular velocity
  bool driven = false;  ///< is among those that Bodies::drive() calls drive() for

  /// The body's orientation must have come from Orientation::quaternion().
  void load(const RigidBody& body, Scaled h);
  void store(RigidBody& body) const;

  [[nodiscard]] const BodyDetail& detail() const { return box_.held ? *box_.held : kNoDetail; }
  /// Only for a body that spins or has a force, or after add_detail().
  [[nodiscard]] BodyDetail& own() { return *box_.held; }
  void add_detail();

  [[nodiscard]] const Orientation& orientation() const { return detail().orientation; }
  [[nodiscard]] const Vec3& angular_velocity() const { return detail().angular_velocity; }

  /// I⁻¹ l, in world space.
  [[nodiscard]] ScaledVec spin_from(const ScaledVec& angular_impulse) const;

  void kick(const Vec3& impulse, const Vec3& local_anchor);
  /// Predict's part for steady and pending forces and torques.
  void drive(Substep& step);
  /// Changes the velocities alone.
  void accelerate(const VelocityChange& change, Substep& step);
  /// Changes the pose alone, at these velocities for this long.
  void move(const VelocityChange& at, Scaled time, Substep& step);
  /// Changes the velocities, and the pose as if they had changed at the start of the substep.
  void correct(const VelocityChange& change, Substep& step);
  void defer(const VelocityChange& change);

 private:
  static const BodyDetail kNoDetail;

  struct Box {
    Box() = default;
    Box(const Box& other) : held(other.held ? new BodyDetail(*other.held) : nullptr) {}
    Box(Box&&) noexcept = default;
    Box& operator=(Box other) noexcept {
      held.swap(other.held);
      return *this;
    }
    ~Box() = default;

    std::unique_ptr<BodyDetail> held;
  } box_;
};

/// @throws std::invalid_argument
void check_body(const RigidBody& body);

inline Scaled inverse_mass_of(const RigidBody& body) {
  return body.kind == BodyKind::dynamic ? kOne / Scaled(body.mass) : Scaled();
}

inline bool has_steady_load(const RigidBody& body) {
  return body.kind == BodyKind::dynamic && !(body.force.is_zero() && body.torque.is_zero());
}

}  // namespace hooke::detail
