#pragma once

// Functions of time, and what they scale. Time is World::time().

#include <cstddef>
#include <optional>
#include <variant>
#include <vector>

#include "hooke/vec3.hpp"

namespace hooke {

/// offset + amplitude · sin(2π · frequency · t + phase).
struct Sine {
  Fix128 frequency;  ///< Hz
  Fix128 amplitude = 1;
  Fix128 phase;  ///< rad
  Fix128 offset;

  friend bool operator==(const Sine&, const Sine&) = default;
};

struct CurvePoint {
  Fix128 time;
  Fix128 value;

  friend bool operator==(const CurvePoint&, const CurvePoint&) = default;
};

/// Straight between its points, and constant beyond them. Two points at one time make a step.
using BrokenLine = std::vector<CurvePoint>;

using Curve = std::variant<Sine, BrokenLine>;

/// A force and a torque on a dynamic body, in world space.
struct Load {
  std::size_t body = 0;
  Vec3 force;
  Vec3 torque;
  Vec3 local_anchor;                 ///< where the force acts
  std::optional<std::size_t> curve;  ///< scales both; with none they are steady

  friend bool operator==(const Load&, const Load&) = default;
};

/// Prescribed motion: from t₁ to t₂ a kinematic body moves by offset · (curve(t₂) − curve(t₁)).
struct Shift {
  Vec3 offset;
  std::size_t curve = 0;  ///< without a step

  friend bool operator==(const Shift&, const Shift&) = default;
};

}  // namespace hooke
