#pragma once

// Which integrator made a signal.

#include <optional>
#include <vector>

#include "commands/audit/integrators.hpp"
#include "commands/audit/oscillator_fit.hpp"

namespace validation {

inline constexpr int kMostSubsteps = 65536;
/// Of uneven samples only the first so many choose the integrator. All must then bear it out.
inline constexpr std::size_t kMostUnevenProbed = 4096;

/// An integrator that reproduces a signal as far as its digits and its noise let one see.
struct Match {
  Scheme scheme;  ///< with the substeps that do it best
  int fewest_substeps = 1;
  int most_substeps = 1;
};

struct Identification {
  /// The best first; the signal cannot tell the others from it. Empty if none reproduces it.
  std::vector<Match> matches;
  /// If none does: a scheme that does with the intended damping but another stiffness.
  std::optional<Scheme> other_stiffness;

  /// The signal less the intended spring's exact motion, from the start that the best match has,
  /// or with no match from the start that makes it least.
  Values departure;
  double integrator_error = 0;  ///< the largest gap between the best match and that exact motion
  Values unexplained;           ///< the signal less the best match; with none, the departure
};

/// `fit` is the signal's own, which shows its noise. The signal must move, and have kFewestSamples.
Identification identify(const Signal& signal, const OscillatorFit& fit, const Rates& intended);

}  // namespace validation
