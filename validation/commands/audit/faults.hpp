#pragma once

// Which wrong springs would explain a signal.

#include <vector>

#include "commands/audit/judge.hpp"

namespace validation {

enum class SpringFault { stiffness, damping, drag, frame_drag };

/// A scheme that reproduces a signal with one thing about the intended spring changed.
struct Suspect {
  SpringFault fault = SpringFault::stiffness;
  Scheme scheme;

  /// The stiffness in N/m, the damping in N·s/m, or the drag in 1/s.
  [[nodiscard]] double value(double mass) const;
};

/// For each kind of fault, each integrator that reproduces the signal with it, the exact motion and
/// the best first. They are held to the start and the precision of `match`, if there is one.
std::vector<Suspect> find_suspects(const Signal& signal, const Oscillation& found,
                                   const Rates& intended, const Judge& judge,
                                   const std::optional<Trial>& match, Precision precision);

}  // namespace validation
