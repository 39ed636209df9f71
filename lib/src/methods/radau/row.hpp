#pragma once

#include <optional>

#include "hooke/constraint_row.hpp"
#include "methods/radau/gauge.hpp"

namespace hooke::detail::radau {

/// Beyond every force.
inline constexpr Scaled kUnlimited = Scaled::of(1, 1 << 16);

/// A row's rate for each unknown of its link: a's two nodes, then b's.
using Jacobian = std::array<BlockVec, 4>;

enum class Regime : std::uint8_t { low, holding, high };

/// A row at one stage.
struct RowStage {
  // What the time gives.
  Scaled target;  ///< less Row::start_angle
  Scaled speed;   ///< of a hard row's target; else the target velocity
  Scaled target_acceleration;

  // What the poses and velocities give.
  Scaled error;
  Scaled slip;  ///< its rate, less `speed`
  Scaled law;   ///< a spring's force, unclamped

  Scaled force;  ///< an unknown of Newton's method

  // The last correction.
  Scaled moved;     ///< J δx
  Scaled response;  ///< stiffness · J δx + damping · J δv
  Scaled change;    ///< of the force

  // As the matrix has them.
  Jacobian jacobian;
  Scaled inverse_mass;
  Scaled stiffness;
  Scaled damping;
  Scaled share;  ///< of a spring's own that those two are
};

/// One coordinate of a spring or a joint, and its law. Even a spring's force is an unknown of its
/// own: taken from a stiff spring's length, an iterate's force would be wild, and its tangent too.
struct Row {
  enum class Law : std::uint8_t {
    hard,
    motor,
    spring,               ///< preload − stiffness · error − damping · slip
    acceleration_spring,  ///< the same, over the row's inverse mass
    given,                ///< as a spring, but its gradient says nothing of its tangent
    none,
  };

  Gauge gauge;
  Law law = Law::spring;
  Scaled stiffness;
  Scaled damping;
  Scaled preload;
  std::optional<Fix128> target = Fix128();
  Scaled target_velocity;
  std::optional<std::size_t> curve;
  Scaled least = -kUnlimited;
  Scaled most = kUnlimited;
  Scaled restitution;
  Scaled bounce_threshold;

  Fix128 start_angle;  ///< with its whole turns, if the row holds an angle
  Scaled reaction;     ///< the last force found, which is also the next first guess
  Regime start_regime = Regime::holding;
  Scaled start_error;
  Scaled start_slip;
  Scaled impulse;  ///< since the start, before the projection

  // In the problem that is being solved. A row whose two limits are equal just exerts that force.
  Scaled floor;
  Scaled ceiling;
  Regime regime = Regime::holding;
  bool is_in_matrix = false;
  std::array<RowStage, kMostStages> at;

  /// Everything but the coordinate, its target and its curve. `h` turns impulses into forces.
  /// @throws std::invalid_argument for a row that radau refuses.
  void take_law(const ConstraintRow& row, Scaled h);

  [[nodiscard]] bool is_hard() const { return law == Law::hard || law == Law::motor; }
  [[nodiscard]] bool has_limit() const { return least != -kUnlimited || most != kUnlimited; }
  [[nodiscard]] bool is_one_sided() const { return (least == -kUnlimited) != (most == kUnlimited); }
  [[nodiscard]] bool holds_angle() const {
    return target && (gauge.kind == Gauge::Kind::about || gauge.kind == Gauge::Kind::twist);
  }

  void exert(Scaled force) {
    floor = ceiling = at[0].force = force;
    regime = Regime::low;
  }
};

/// A spring, a joint, or one particle of a pin on a dynamic body: rows between two anchors.
struct Link {
  enum class Kind : std::uint8_t { spring, joint, pin };

  Kind kind = Kind::spring;
  bool needs_line = false;
  bool is_broken = false;
  std::size_t index = 0;         ///< among the world's springs, joints or pins
  std::size_t first_source = 0;  ///< of a joint's rows, the first that this link has
  std::uint32_t a = 0;           ///< members
  std::uint32_t b = 0;
  BlockVec anchor_a;
  BlockVec anchor_b;
  BlockVec start_d;
  Quat unrest;  ///< takes b's orientation in a's frame to its turn from angle zero
  std::size_t first_row = 0;
  std::size_t row_count = 0;
  const RowJoint* own = nullptr;  ///< which the world keeps alive
};

}  // namespace hooke::detail::radau
