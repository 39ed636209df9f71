#include "scene/methods.hpp"

namespace validation {

Precise sdirk2_gamma() { return 1 - sqrt(Precise(0.5)); }

StabilityFunction backward_euler_stability() { return {{1}, {1, -1}}; }

// (1 + (1 − 2γ) z) / (1 − γ z)²
StabilityFunction sdirk2_stability() {
  const Precise gamma = sdirk2_gamma();
  return {{1, 1 - 2 * gamma}, {1, -2 * gamma, square(gamma)}};
}

StabilityFunction rk4_stability() { return {{1, 1, 0.5, Precise(1) / 6, Precise(1) / 24}, {1}}; }

}  // namespace validation
