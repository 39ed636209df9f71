#pragma once

// What each integrator does to a linear spring: one matrix, applied to the offset from equilibrium
// and the velocity. A steady force only moves the equilibrium, by the same amount in all of them.

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "commands/audit/oscillator_search.hpp"

namespace validation {

/// In order of preference, where a trace cannot tell them apart.
enum class Integrator {
  exact,
  backward_euler,
  symplectic_euler,
  explicit_euler,
  implicit_damping,
  trapezoid,
  sdirk2,
  rk4,
  heun,
  verlet,
  leapfrog,
  central_difference
};

inline constexpr std::array<std::pair<Integrator, std::string_view>, 12> kIntegrators{
    {{Integrator::exact, "exact"},
     {Integrator::backward_euler, "backward-euler"},
     {Integrator::symplectic_euler, "symplectic-euler"},
     {Integrator::explicit_euler, "explicit-euler"},
     {Integrator::implicit_damping, "implicit-damping"},
     {Integrator::trapezoid, "trapezoid"},
     {Integrator::sdirk2, "sdirk2"},
     {Integrator::rk4, "rk4"},
     {Integrator::heun, "heun"},
     {Integrator::verlet, "verlet"},
     {Integrator::leapfrog, "leapfrog"},
     {Integrator::central_difference, "central-difference"}}};

inline std::string_view integrator_name(Integrator integrator) {
  return kIntegrators.at(static_cast<std::size_t>(integrator)).second;
}

/// A linear map less the identity. Kept so, a very short step loses no digits.
struct Change {
  long double xx = 0;
  long double xv = 0;
  long double vx = 0;
  long double vv = 0;

  [[nodiscard]] long double determinant() const { return xx * vv - xv * vx; }
};

/// The change that two maps make together, `first` before `second`.
Change followed_by(const Change& first, const Change& second);
Change repeated(Change change, std::int64_t times);

/// An integrator at work on a spring.
struct Scheme {
  Integrator integrator = Integrator::exact;
  int substeps = 1;
  Rates spring;
  /// In 1/s: the velocity is multiplied by exp(−drag h) in each substep, or in each frame.
  double drag = 0;
  double frame_drag = 0;

  [[nodiscard]] Change over(double interval) const;
  /// The spring whose exact motion passes through every substep. There is none if a mode changes
  /// sign at each, as past an explicit method's limit.
  [[nodiscard]] std::optional<Rates> acts_as(double interval) const;
  /// The most by which the motion is multiplied in a substep, in the long run.
  [[nodiscard]] double growth(double interval) const;
};

}  // namespace validation
