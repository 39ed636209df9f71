#pragma once

#include <string>
#include <vector>

#include "checks/run.hpp"

namespace validation {

/// A solver's run against the same scheme in another arithmetic. Where the two runs part, the rest
/// is compared frame by frame: the reference takes one frame from the solver's own state.
struct RoundingComparison {
  /// The least share of a run that a comparison must cover, to pass.
  static constexpr double kLeastCoverage = 0.9;

  std::vector<Gap> gaps;  ///< for each frame; 0 for one that is left out
  Bound bound;
  std::size_t whole = 0;     ///< how many of the gaps, from the first, are between the whole runs
  Bound frame_bound;         ///< of the others
  std::size_t left_out = 0;  ///< frames in which rounding decides an event or a tie
  std::vector<std::string> notes;
  std::size_t not_unique = 0;  ///< those left out because Coulomb's law allows several motions

  [[nodiscard]] const Bound& bound_at(std::size_t frame) const {
    return frame < whole ? bound : frame_bound;
  }
  /// The share of the frames, after the first, that were compared.
  [[nodiscard]] double coverage() const {
    return 1 - static_cast<double>(left_out) / static_cast<double>(gaps.size() - 1);
  }
  /// `covers 100% of the run`, and from when it goes frame by frame.
  [[nodiscard]] std::string coverage_in_words() const;
};

/// The whole runs are compared for at most `horizon` frames, and until an event falls on different
/// substeps. Under [contact], also only while they are within the bound.
RoundingComparison compare_rounding(const Run& subject, const Run& oracle,
                                    const Solver& oracle_solver, std::size_t horizon = SIZE_MAX);

}  // namespace validation
