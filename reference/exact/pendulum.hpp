#pragma once

#include "math/precise.hpp"

namespace reference {

/// θ'' = −(g/L) sin θ, released from rest at θ = amplitude. For a rigid body, L = I_pivot/(m d).
struct Pendulum {
  Precise length = 1;
  Precise gravity = 1;
  Precise amplitude;  ///< in radians from straight down; less than π in size
};

/// 4 √(L/g) K(sin(amplitude/2)). Both functions throw std::invalid_argument outside the ranges.
Precise period(const Pendulum& pendulum);

Precise angle_at(const Pendulum& pendulum, const Precise& time);

}  // namespace reference
