#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/part.hpp"
#include "numbers/triple.hpp"

namespace validation {

struct BodyState {
  PreciseVector position;
  PreciseVector velocity;
  Rotation<Precise> orientation;
  PreciseVector angular_velocity;
};

struct ParticleState {
  PreciseVector position;
  PreciseVector velocity;
};

struct SpringState {
  Precise force;
  bool broken = false;
  Precise break_time;  ///< if broken
};

struct JointState {
  Precise angle;  ///< its whole turns are in Frame::joint_angles
  Precise force;  ///< these two are of a [[hinge]] alone
  Precise torque;
  Precise offset;                 ///< these three are of a [[joint]] alone
  PreciseVector reaction_force;   ///< on b, in the world
  PreciseVector reaction_torque;  ///< likewise, about anchor b
};

/// What a pin exerts on its particles, in the world.
struct PinState {
  PreciseVector force;
  PreciseVector torque;  ///< about their plain centroid
};

/// A contact that bore a force in the last substep.
struct ContactState {
  reference::Part a;
  reference::Part b;
  reference::Features features;
  PreciseVector arm;       ///< from b's centre, if it is rigid
  PreciseVector force;     ///< on b
  PreciseVector point;     ///< on b, where it was found
  PreciseVector normal;    ///< from a to b
  PreciseVector velocity;  ///< of b's point less that of a's, at the end
};

/// The solver's own word that something may have passed through, and the frame that it fell in.
struct Passed {
  reference::Passage passage;
  std::int64_t frame = 0;
};

/// The breaks, bounces and stopped contacts so far, and the substeps that radau halved. Two runs
/// whose histories differ have taken different branches, and no longer differ by rounding alone.
struct EventHistory {
  std::uint64_t substeps = 0;
  std::uint64_t count = 0;
  std::uint64_t hash = 0;  ///< of how many fell on which substep
  std::uint64_t halvings = 0;
  std::uint64_t halving_hash = 0;

  template <class Counts>
  void append(const Counts& events_by_substep, const Counts& halvings_by_substep = {}) {
    for (std::size_t i = 0; i < halvings_by_substep.size(); ++i) {
      if (halvings_by_substep[i] == 0) continue;
      halvings += static_cast<std::uint64_t>(halvings_by_substep[i]);
      halving_hash = mixed(halving_hash, substeps + i + 1, halvings);
    }
    for (const auto events : events_by_substep) {
      ++substeps;
      if (events == 0) continue;
      count += static_cast<std::uint64_t>(events);
      hash = mixed(hash, substeps, count);
    }
  }

  static std::uint64_t mixed(std::uint64_t earlier, std::uint64_t substep, std::uint64_t total) {
    return (earlier ^ substep << 24 ^ total) * 0x9E3779B97F4A7C15;
  }

  friend bool operator==(const EventHistory&, const EventHistory&) = default;
};

/// How far a solver knows its own values may be out. Only `exact` has any.
struct Uncertainty {
  double position = 0;
  double velocity = 0;
  double force = 0;
};

/// A scene at the end of a frame, exactly as a solver holds it. Lists are in the scene's order.
struct Frame {
  std::int64_t index = 0;
  Precise time;
  std::vector<BodyState> bodies;
  std::vector<std::vector<ParticleState>> particles;  ///< [deformable][particle]
  std::vector<SpringState> springs;
  std::vector<Precise> row_forces;
  std::vector<JointState> joints;
  std::vector<Precise> collider_forces;
  EventHistory events;
  Uncertainty uncertainty;
  /// The angle, with its whole turns, that each row and each joint holds to a target or a limit; 0
  /// where it holds none, except that a [[joint]] counts any angle that it has. Both are empty from
  /// a solver that counts no turns.
  std::vector<Precise> row_angles;
  std::vector<Precise> joint_angles;
  std::vector<PinState> pins;  ///< of the listed_pins()
  // Under [contact].
  std::vector<ContactState> contacts;  ///< by pair
  /// The sums of their forces, as far as the last body and deformable that bears any.
  std::vector<PreciseVector> body_contact_forces;
  std::vector<PreciseVector> deformable_contact_forces;
  std::optional<Passed> passed;  ///< the first so far
};

/// Where a solver writes its frames, from frame 0 on.
class FrameSink {
 public:
  virtual ~FrameSink() = default;

  /// A frame that is not wanted need not be made.
  [[nodiscard]] virtual bool wants(std::int64_t /*index*/) const { return true; }
  virtual void accept(Frame frame) = 0;
  /// Something about the scene's numbers in this solver. Comes before the first frame.
  virtual void warn(const std::string& message) = 0;
};

}  // namespace validation
