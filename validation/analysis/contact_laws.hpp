#pragma once

// How well a run under [contact] keeps each of its laws. docs/reference/contact.md gives the
// bounds.

#include <cmath>
#include <optional>
#include <string>

#include "analysis/mechanics.hpp"
#include "analysis/rounding.hpp"

namespace validation {

struct Breach {
  double size = 0;
  /// The most that a converged substep leaves. It is infinite where theory gives none.
  double bound = HUGE_VAL;
  double time = 0;
  std::string subject;
};

/// One law, over a run.
struct LawRecord {
  std::optional<Breach> largest;  ///< none if the law never came into play
  std::optional<Breach> broken;   ///< the largest of those that are over their bounds
  double share = 0;               ///< of the bodies' size or motion, that the breaches amount to

  /// `name()` gives the subject.
  void add(double size, double bound, const Frame& frame, const auto& name) {
    if (std::isnan(size)) size = HUGE_VAL;
    const auto keep = [&](std::optional<Breach>& kept) {
      if (!kept || size > kept->size || (size == kept->size && bound < kept->bound))
        kept = {size, bound, frame.time.to_double(), name()};
    };
    keep(largest);
    if (size > bound) keep(broken);
  }
};

struct ContactLaws {
  LawRecord overlap;  ///< m
  LawRecord slip;     ///< m/s
  LawRecord cone;     ///< N
  LawRecord energy;   ///< J
};

ContactLaws contact_laws(const Trajectory& run, const Arithmetic& arithmetic);

/// The energy that frames with contacts gain. `overlaps` has the sum of each frame's depths. The
/// record is empty if something else in the scene can add energy.
LawRecord energy_gains(const Trajectory& run, const RoundingBound& rounding,
                       const std::vector<double>& overlaps);

}  // namespace validation
