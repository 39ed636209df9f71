#pragma once

#include <cstddef>
#include <vector>

namespace reference {

/// A polynomial on [0, 1].
struct Polynomial {
  std::vector<double> powers;  ///< the coefficients of 1, θ, θ², …

  [[nodiscard]] double operator()(double theta) const {
    double sum = 0;
    for (std::size_t k = powers.size(); k-- > 0;) sum = sum * theta + powers[k];
    return sum;
  }

  /// Where it passes `level`, which lies between its values at `low` and at `high`.
  [[nodiscard]] double crossing(double level, double low, double high) const {
    const bool starts_above = (*this)(low) > level;
    for (int i = 0; i < 200 && high - low > 1e-12 * high; ++i) {
      const double middle = (low + high) / 2;
      (((*this)(middle) > level) == starts_above ? low : high) = middle;
    }
    return high;
  }

  /// 0, its turning points in order, and 1. Between two of them it is monotonic, so it has at most
  /// one root there, and that is how its integral's turning points are found.
  [[nodiscard]] std::vector<double> extremes() const {
    std::vector<double> points{0};
    if (powers.size() > 2) {
      Polynomial slope;
      for (std::size_t k = 1; k < powers.size(); ++k)
        slope.powers.push_back(static_cast<double>(k) * powers[k]);
      const std::vector<double> ends = slope.extremes();
      for (std::size_t i = 1; i < ends.size(); ++i) {
        if ((slope(ends[i - 1]) > 0) != (slope(ends[i]) > 0))
          points.push_back(slope.crossing(0, ends[i - 1], ends[i]));
      }
    }
    points.push_back(1);
    return points;
  }
};

}  // namespace reference
