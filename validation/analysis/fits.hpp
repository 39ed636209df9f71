#pragma once

#include <span>
#include <vector>

#include "numbers/number.hpp"

namespace validation {

using Samples = std::vector<Precise>;

/// An error at one step size.
struct Level {
  Precise step;
  Precise error;
};

/// The p with error ∝ step^p. It is negative if the error grows as the step shrinks.
Precise observed_order(const Level& coarse, const Level& fine);

/// The exponent of motion that goes as e^((−decay_rate ± i frequency) t).
struct Mode {
  Precise frequency;   ///< rad/s, damped; NaN if the samples do not oscillate
  Precise decay_rate;  ///< 1/s

  [[nodiscard]] Precise period() const { return 2 * Precise::pi() / frequency; }
  [[nodiscard]] Precise damping_ratio() const {
    return decay_rate / sqrt(square(decay_rate) + square(frequency));
  }
};

/// Prony's method: the least-squares fit of each difference of evenly spaced samples to the two
/// before it. It is exact for one damped sinusoid about any equilibrium, with over two samples a
/// period.
Mode fit_mode(std::span<const Precise> samples, const Precise& interval);

/// The times at which samples, evenly spaced from t = 0, cross zero: by the cubic through the four
/// nearest, so to fourth order in the interval.
Samples zero_crossings(std::span<const Precise> samples, const Precise& interval);

/// These give NaN for no samples, and if any sample is one.
Precise highest(std::span<const Precise> samples);
Precise lowest(std::span<const Precise> samples);
Precise largest_size(std::span<const Precise> samples);
/// The most that a sample is above the one before it; negative if they all fall.
Precise largest_rise(std::span<const Precise> samples);
/// The largest |a_i − b_i|; NaN also if their lengths differ.
Precise largest_difference(std::span<const Precise> a, std::span<const Precise> b);

}  // namespace validation
