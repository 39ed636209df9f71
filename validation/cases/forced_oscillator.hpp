#pragma once

// The closed form of a linear oscillator that something drives.

#include "cases/theory.hpp"

namespace validation {

/// An underdamped m x″ + c x′ + k x = f(t).
struct ForcedOscillator {
  Number mass = 1;
  Number stiffness = 100;
  Number damping;

  /// x = amplitude · sin(Ω t − lag), under f = sin Ω t.
  struct Response {
    Precise amplitude;
    Precise lag;
  };
  [[nodiscard]] Response response(const Precise& rate) const;

  // Each starts from rest at x = 0, and is 0 until then.

  /// Under f = sin(Ω t + phase).
  [[nodiscard]] Motion under_sine(const Precise& rate, const Precise& phase,
                                  const Precise& time) const;
  /// Under f = 1.
  [[nodiscard]] Precise under_step(const Precise& time) const;
  /// Under f = t.
  [[nodiscard]] Precise under_ramp(const Precise& time) const;

 private:
  [[nodiscard]] Motion ringing(const Motion& start, const Precise& time) const;
};

/// Of a sine with this frequency in Hz.
inline Precise rate_of(const Number& frequency) { return 2 * Precise::pi() * frequency; }

}  // namespace validation
