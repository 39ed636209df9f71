#pragma once

// The damped oscillator nearest to a signal, whether or not it is near enough to mean anything.

#include "commands/audit/least_squares.hpp"
#include "formats/trace/signal.hpp"

namespace validation {

/// The motion x″ + 2 decay x′ + omega_squared (x − equilibrium) = 0.
struct Rates {
  double decay = 0;          ///< 1/s; negative if the motion grows
  double omega_squared = 0;  ///< 1/s², undamped

  /// The damped frequency in rad/s; 0 if the motion does not swing.
  [[nodiscard]] double swing() const;
  /// The change in the rates, as a share of their size, by which to take derivatives over a span.
  [[nodiscard]] double small_share(double span) const;
};

/// A constant and two motions, whose sums are all the motions with these rates. They pass smoothly
/// through critical damping. `growing` counts time back from the last, so that nothing overflows.
std::vector<Values> motions_of(const Rates& rates, const Values& times, bool growing);

/// `values` are the signal's, shifted and scaled to about 1. Evenly spaced samples fit many
/// frequencies alike; of these it gives the nearest to `expected_swing`.
Rates nearest_rates(const Signal& signal, const Values& values, double expected_swing);

/// Fits use no more of a signal's samples than this.
inline constexpr std::size_t kMostFitted = 32768;

}  // namespace validation
