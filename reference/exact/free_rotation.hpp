#pragma once

#include "math/precise.hpp"
#include "math/vector.hpp"

namespace reference {

/// A rigid body under no torque: I ω' = Iω × ω in its own frame.
struct FreeRotation {
  Vector<Precise> inertia;           ///< principal moments, in any order
  Vector<Precise> angular_velocity;  ///< at t = 0, in the body's frame
};

/// ω in the body's frame. Throws std::invalid_argument unless the moments are positive.
Vector<Precise> angular_velocity_at(const FreeRotation& body, const Precise& time);

}  // namespace reference
