#pragma once

// An audit in words.

#include <optional>
#include <string>
#include <vector>

#include "commands/audit/audit.hpp"

namespace validation {

/// The spring that a trace behaves as, for the intended mass.
struct ActingSpring {
  Estimate stiffness;
  Estimate added_damping_ratio;  ///< beyond what the intended damper gives
};

/// From the integrator that reproduces the trace, or else from the fit. None without an intended
/// spring, or if the motion is no oscillator's.
std::optional<ActingSpring> acting_spring(const Audit& audit);

/// `under-damped`, `critically damped`, `over-damped`, `undamped` or `growing`, as far as the
/// uncertainty can tell.
std::string_view regime_of(const Oscillation& found);

/// The findings, a sentence each.
std::vector<std::string> verdict_of(const Audit& audit);

}  // namespace validation
