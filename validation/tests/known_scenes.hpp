#pragma once

// Random scenes whose answers are known without any of the code that gives verdicts.

#include <cmath>
#include <functional>
#include <string>

#include "cases/dice.hpp"
#include "solvers/trajectory.hpp"

namespace validation {

/// How far a run is from the answer, as a share of the motion.
using ShareOff = std::function<double(const Trajectory&)>;

struct KnownScene {
  std::string kind;
  Scene scene;
  ShareOff share_off;
};

/// One of every kind of element, with a mass from 1e-6 to 1e6 kg, often beside a bystander or in a
/// moving frame, and at settings from hopeless to ample.
KnownScene known_scene(unsigned seed);

/// One with a joint, a load or a shift, under radau or xpbd. known_scene() draws these too.
KnownScene known_mechanism(unsigned seed);

// What the makers of the two share.

inline constexpr std::size_t kCarrier = 1;
inline constexpr std::size_t kBob = 2;

/// Of the bob along one axis, in the carrier's frame.
using Path = std::function<double(double time)>;

/// With a rate, an error of velocity counts too, as the one of position that it is about to become.
ShareOff share_off_path(double duration, std::size_t axis, const Path& path, double omega = 0);

inline Number decimal(double x) { return Number::parse(Precise(x).general(12)); }

/// Evenly in the logarithm.
inline double any_between(Dice& dice, double low, double high) {
  return low * std::pow(high / low, static_cast<double>(dice.below(1001)) / 1000);
}

inline void use_radau(Dice& dice, Settings& solver) {
  solver.method = Method::radau;
  solver.stages = 1 + static_cast<int>(dice.below(3));
  solver.substeps = static_cast<int>(any_between(dice, 1, 30));
}

}  // namespace validation
