#pragma once

// A scene of rigid bodies and springs in doubles, as other engines take it.

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "solvers/solver.hpp"

namespace validation {

using Vec = Triple<double>;

inline double length(const Vec& v) { return std::sqrt(dot(v, v)); }

struct RigidState {
  Vec position;
  Vec velocity;
  Rotation<double> orientation;
  Vec angular_velocity;  ///< in the world

  /// A direction, from the body's frame to the world's and back.
  [[nodiscard]] Vec to_world(const Vec& local) const { return rotate(orientation, local); }
  [[nodiscard]] Vec to_local(const Vec& world) const { return rotate(inverse(orientation), world); }
  [[nodiscard]] Vec point(const Vec& anchor) const { return position + to_world(anchor); }
  [[nodiscard]] Vec velocity_of(const Vec& anchor) const {
    return velocity + cross(angular_velocity, to_world(anchor));
  }
};

struct RigidBody {
  BodyKind kind = BodyKind::fixed;
  double mass = 0;             ///< 0 unless dynamic
  std::optional<Vec> inertia;  ///< of a dynamic body that turns
  bool turns = false;
  RigidState start;
  Vec force;
  Vec torque;
  double velocity_kept = 1;  ///< each frame
  double spin_kept = 1;

  [[nodiscard]] bool is_dynamic() const { return kind == BodyKind::dynamic; }
};

struct RigidSpring {
  std::string label;
  std::size_t body_a = kWorld;
  std::size_t body_b = kWorld;
  Vec anchor_a;
  Vec anchor_b;
  double rest_length = 0;
  double stiffness = 0;
  double damping = 0;
  std::optional<double> break_force;
  bool acts = true;  ///< it has a stiffness or a damper, and an end that can be moved

  /// From anchor a to anchor b.
  [[nodiscard]] Vec span(const RigidState& a, const RigidState& b) const {
    return b.point(anchor_b) - a.point(anchor_a);
  }
  /// What the force law gives: the tension, or at rest length zero the force's size.
  [[nodiscard]] double force(const RigidState& a, const RigidState& b) const;
};

struct RigidKick {
  std::size_t body = kWorld;
  std::int64_t substep = 0;  ///< at whose start it acts, counted from 0
  Vec impulse;
  Vec anchor;
};

/// Lists are in the scene's order, except that kicks are in order of time.
struct RigidScene {
  double substep = 0;
  Vec gravity;
  std::vector<RigidBody> bodies;
  std::vector<RigidSpring> springs;
  std::vector<RigidKick> kicks;
};

/// Of a scene that needs no features but breaking and frame damping.
/// @throws Unsupported for a number that an engine with this arithmetic could not hold.
RigidScene to_rigid_scene(const Scene& scene, const Arithmetic& arithmetic);

/// Whether a state is not a number, or faster than anything that a scene could mean.
bool has_blown_up(const RigidState& state);

/// The failure of a body whose state has_blown_up().
SolverFailure blow_up(const Scene& scene, std::int64_t frame, std::size_t body);

/// A frame of these states, with the forces that the force law gives for them. `break_times` has an
/// entry for each spring.
Frame frame_of(const RigidScene& scene, const std::vector<RigidState>& states,
               const std::vector<std::optional<double>>& break_times);

}  // namespace validation
