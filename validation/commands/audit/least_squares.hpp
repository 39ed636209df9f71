#pragma once

// Least squares in doubles: a trace has no more digits, and may have a million rows.

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace validation {

using Values = std::vector<double>;

double sum_of_squares(std::span<const double> values);
double root_mean_square(std::span<const double> values);
double largest_magnitude(std::span<const double> values);
/// The farthest that a value lies from their mean.
double amplitude_of(std::span<const double> values);

struct LinearFit {
  Values weights;    ///< of each column
  Values residuals;  ///< the target less the weighted columns
};

/// Everything is infinite if a column is not finite.
LinearFit fit_linear(const std::vector<Values>& columns, const Values& target);

using Pair = std::array<double, 2>;

using Residuals = std::function<Values(const Values& unknowns)>;

/// The unknowns that make `count` residuals least, by Levenberg–Marquardt. The residuals should be
/// of size 1 at most. `steps` are changes small enough to take derivatives by.
Values minimise(const Residuals& residuals, std::size_t count, const Values& start,
                const Values& steps);

/// At most `most` of the first `count` indices, rising: a run from the start, where fast motion
/// dies out, and the rest scattered so that they fall in step with no frequency.
std::vector<std::size_t> scattered(std::size_t count, std::size_t most);

Values picked(const Values& values, const std::vector<std::size_t>& indices);

}  // namespace validation
