#pragma once

// Whether an engine gives more accuracy for its cost than the library does.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "commands/compare/measurement.hpp"

namespace validation {

/// One point of a work–precision plot.
struct Offer {
  std::size_t entrant = 0;
  int substeps = 0;
  double seconds = 0;  ///< of processor time, for a frame
  double error = 0;
};

/// An engine's point, and the most accurate of the library's that costs no more.
struct Duel {
  Offer engine;
  std::optional<Offer> ours;
  bool is_lost = false;  ///< the engine has less error than that, or is cheaper than all of ours
};

/// A duel for each point of an engine whose error is under `size`, the motion's; past that it says
/// nothing of the motion. Errors within `floor`, the exact solution's uncertainty, of each other
/// are equal. None unless the library has a point too. The lists run alike.
std::vector<Duel> duels_of(std::span<const Entrant> entrants,
                           std::span<const Measurement> measurements, double size, double floor);

/// The duels of one scene. Before one is lost, each of the library's methods is run with the most
/// substeps that the engine's cost pays for, and that point is added to its measurement.
std::vector<Duel> hold_duels(std::span<const Entrant> entrants, std::span<Measurement> measurements,
                             const Yardstick& yardstick);

/// In a sentence: that no duel is lost, or which are.
std::string verdict_on(std::span<const Duel> duels, std::span<const Entrant> entrants);

/// A row for each duel.
reports::Table table_of(std::span<const Duel> duels, std::span<const Entrant> entrants);

}  // namespace validation
