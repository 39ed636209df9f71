#pragma once

#include <optional>
#include <string>

#include "commands/audit/least_squares.hpp"
#include "formats/trace/signal.hpp"

namespace validation {

struct Estimate {
  double value = 0;
  /// Three standard errors of the noise, plus the most that the pattern in the residual and the
  /// rounding of the printed values could have shifted it.
  double uncertainty = 0;
};

struct Oscillation {
  Estimate omega;  ///< rad/s, undamped
  Estimate damping_ratio;
  Estimate equilibrium;
};

struct OscillatorFit {
  std::optional<Oscillation> found;  ///< none if the signal does not fit
  std::string refusal;               ///< why not
  /// The signal less the nearest oscillator, fitting or not; empty if none was sought.
  Values residuals;
  /// The root mean square of the part of the residual that is not noise.
  double pattern = 0;
};

inline constexpr std::size_t kFewestSamples = 12;

/// Of frequencies that even samples cannot tell apart it takes the nearest to `expected_swing`.
OscillatorFit fit_oscillator(const Signal& signal, double expected_swing = 0);

}  // namespace validation
