#include "scene/methods.hpp"

#include <fmt/format.h>

namespace validation {

Precise sdirk2_gamma() { return 1 - sqrt(Precise(0.5)); }

StabilityFunction backward_euler_stability() { return {{1}, {1, -1}}; }

// (1 + (1 − 2γ) z) / (1 − γ z)²
StabilityFunction sdirk2_stability() {
  const Precise gamma = sdirk2_gamma();
  return {{1, 1 - 2 * gamma}, {1, -2 * gamma, square(gamma)}};
}

StabilityFunction rk4_stability() { return {{1, 1, 0.5, Precise(1) / 6, Precise(1) / 24}, {1}}; }

// The Padé approximants of e^z whose denominators are of one degree more than their numerators.
StabilityFunction radau3_stability() {
  return {{1, Precise(1) / 3}, {1, Precise(-2) / 3, Precise(1) / 6}};
}

StabilityFunction radau5_stability() {
  return {{1, Precise(2) / 5, Precise(1) / 20},
          {1, Precise(-3) / 5, Precise(3) / 20, Precise(-1) / 60}};
}

std::string scheme_name(const Settings& solver) {
  const std::string_view name = facts_of(solver).name;
  if (order_of(solver) == order_of(solver.method)) return std::string(name);
  return fmt::format("{} ({} stage{})", name, solver.stages, solver.stages == 1 ? "" : "s");
}

}  // namespace validation
