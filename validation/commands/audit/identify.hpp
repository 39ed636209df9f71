#pragma once

// Which integrator made a signal.

#include <optional>
#include <vector>

#include "commands/audit/faults.hpp"

namespace validation {

inline constexpr int kMostSubsteps = 65536;
/// Of uneven samples only the first so many choose the integrator. All must then bear it out.
inline constexpr std::size_t kMostUnevenProbed = 4096;

/// An integrator that reproduces a signal as far as its digits and its noise let one see.
struct Match {
  Scheme scheme;  ///< with the substeps that do it best
  int fewest_substeps = 1;
  int most_substeps = 1;
  double first_velocity = 0;
  /// The most by which its runs leave the signal, with the best, the fewest and the most substeps.
  double gap = 0;
  double velocity_shift = 0;  ///< the most by which their first velocity is not the best match's
};

struct Identification {
  /// The best first; the signal cannot tell the others from it, though they start at its velocity.
  /// Empty if none reproduces it.
  std::vector<Match> matches;
  /// Those that need a first velocity of their own.
  std::vector<Match> from_other_starts;
  /// The best match is the exact motion, or is too near to the signal to be a coincidence.
  bool is_certain = false;
  bool needs_single_precision = false;
  /// Sought unless the match is certain.
  std::vector<Suspect> suspects;
  /// False if the signal shows no oscillator, or one with a pattern that no linear scheme leaves.
  bool is_linear = true;

  /// The signal less the intended spring's exact motion, from the start that the best match has,
  /// or with no match from the start that makes it least.
  Values departure;
  double integrator_error = 0;  ///< the largest gap between the best match and that exact motion
  Values unexplained;           ///< the signal less the best match; with none, the departure
};

/// `fit` is the signal's own, which shows its noise. The signal must move, and have kFewestSamples.
Identification identify(const Signal& signal, const OscillatorFit& fit, const Rates& intended);

}  // namespace validation
