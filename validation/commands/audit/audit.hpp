#pragma once

// From a trace to everything that can be said of it.

#include <optional>
#include <string>
#include <vector>

#include "commands/audit/exact_samples.hpp"
#include "commands/audit/identify.hpp"

namespace validation {

struct IntendedSpring {
  double mass = 0;
  double stiffness = 0;
  double damping = 0;

  [[nodiscard]] Rates rates() const { return {damping / (2 * mass), stiffness / mass}; }
};

/// A gap is within tolerance if it is at most absolute + relative · amplitude.
struct AuditTolerance {
  double absolute = 0;
  double relative = 0;
};

struct AuditRequest {
  /// One name; or with a scene any number, each `SCENE_COLUMN=TRACE_COLUMN` or a name alone.
  std::vector<std::string> columns;
  Timing timing;
  std::optional<IntendedSpring> spring;
  std::optional<Scene> scene;
  AuditTolerance tolerance;
};

/// A column against the motion that it should have.
struct ColumnComparison {
  std::string column;  ///< the scene's; empty for an intended spring
  Signal signal;
  Values gaps;           ///< the signal less that motion
  double amplitude = 0;  ///< to which the relative tolerance refers
  double bound = 0;      ///< the tolerance for this column
  std::size_t worst = 0;
  double exact_uncertainty = 0;
  bool interpolated = false;

  [[nodiscard]] double largest_gap() const;
};

struct Audit {
  std::string file;
  AuditTolerance tolerance;
  Signal signal;  ///< the one that was fitted
  OscillatorFit fit;
  bool has_scene = false;  ///< then the motion need not be an oscillator's
  std::optional<IntendedSpring> spring;
  std::optional<Identification> identification;
  std::vector<ColumnComparison> comparisons;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  std::vector<std::string> caveats;  ///< what could not be judged, which makes a pass a WARN

  /// The integrator that reproduces the signal with the intended spring, if one does.
  [[nodiscard]] const Match* match() const;
  /// With no match: the scheme that reproduces it, if only another stiffness makes one do so.
  [[nodiscard]] const Scheme* with_other_stiffness() const;
  /// Without a scene, a motion that is no linear oscillator's may be right for its own system.
  [[nodiscard]] bool can_judge_solver() const;
};

/// @throws InputError
Audit audit_trace(const Trace& trace, const AuditRequest& request);

}  // namespace validation
