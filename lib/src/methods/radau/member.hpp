#pragma once

#include <span>

#include "methods/radau/tableau.hpp"

namespace hooke::detail::radau {

inline constexpr std::uint32_t kNoNode = UINT32_MAX;

/// Three unknowns: a body's motion along the world's axes, or its turn about its own.
struct Node {
  BlockVec mass;  ///< a diagonal matrix
  BlockVec inverse_mass;
  BlockVecs acceleration;                     ///< what Newton's method solves for, at each stage
  BlockVecs force;                            ///< what is still out of balance
  BlockVecs speed_step;                       ///< of the last correction
  std::array<Scaled, kMostStages> stiffness;  ///< a bound on its own, as a multiple of mass/h²
};

/// A body at one stage.
struct Place {
  BlockVec shift;  ///< from Member::position
  BlockVec velocity;
  BlockVec spin;
  BlockVec local_spin;
  Orientation orientation;
};

/// A body or a particle that an island holds, or is joined to.
class Member {
 public:
  std::size_t body = 0;  ///< or the deformable
  std::uint32_t particle = kNoNode;
  std::uint32_t node = kNoNode;       ///< if it is dynamic
  std::uint32_t turn_node = kNoNode;  ///< if it has an inertia too
  Vec3 position;
  Vec3 velocity;
  Vec3 angular_velocity;
  Orientation orientation;
  BlockVec force;   ///< steady, with its weight
  BlockVec torque;  ///< steady
  BlockVec contact_force;
  BlockVec contact_torque;  ///< in its own frame
  BlockVec acceleration;    ///< prescribed, if it is not dynamic
  BlockVec start_shift;     ///< where the stages start from
  std::array<Place, kMostStages> at;

  [[nodiscard]] bool is_dynamic() const { return node != kNoNode; }
  [[nodiscard]] bool is_particle() const { return particle != kNoNode; }
  [[nodiscard]] bool turns() const { return turn_node != kNoNode; }
  void set_inertia(const Vec3& moments);

  /// For a body that is not dynamic: its place after moving steadily for a time.
  void coast(std::size_t stage, Scaled time);

  // The rest is for a dynamic body.

  /// Makes its present state the first place, and the start of the stages.
  void stand();
  /// The stages then start as if from rest.
  void hold_still() { start_velocity_ = start_spin_ = {}; }
  /// Integrates the accelerations. False if it turns too fast for that.
  [[nodiscard]] bool place(const Tableau& tableau, std::span<const Node> nodes);
  void take_last_pose(const Tableau& tableau);
  void take_last_velocities(const Tableau& tableau);

  /// Ω × I Ω, and its change with Ω.
  [[nodiscard]] BlockVec gyroscopic_torque(std::size_t stage) const;
  [[nodiscard]] BlockVec gyroscopic_change(std::size_t stage, const BlockVec& spin_change) const;
  /// The changes of Ω that turn it by these small angles at the stages, in its own frame.
  [[nodiscard]] BlockVecs spin_changes(const Tableau& tableau, const BlockVecs& angles) const;

 private:
  /// A quaternion that is nearly a unit one, in steps of 2⁻⁶¹.
  struct Turn {
    i64 scalar = i64{1} << 61;
    Int3 vector;
  };

  void integrate_turns(const Tableau& tableau);

  BlockVec inertia_differences_;
  BlockVec start_velocity_;
  BlockVec last_gain_;  // of velocity, by the last stage
  BlockVec start_spin_in_world_;
  BlockVec start_spin_;                  // in its own frame
  std::array<Turn, kMostStages> turns_;  // from `orientation` to each stage's
};

/// After turning steadily for a time.
Orientation turned_steadily(const Orientation& start, const Vec3& spin, Scaled time);

/// Whether h |spin| is over `radians`.
inline bool turns_further(const BlockVec& spin, Scaled h, Scaled radians) {
  return dot(spin, spin) * h * h > radians * radians;
}

}  // namespace hooke::detail::radau
