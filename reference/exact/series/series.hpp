#pragma once

// Taylor series in time, whose terms are found one order after another.

#include <array>
#include <cstddef>

#include "math/vector.hpp"

namespace reference::series {

inline constexpr std::size_t kDegree = 16;

template <class Term>
using Series = std::array<Term, kDegree + 1>;
using Vec = Vector<double>;

inline constexpr auto kTimes = [](const auto& a, const auto& b) { return a * b; };
inline constexpr auto kDot = [](const Vec& a, const Vec& b) { return dot(a, b); };
inline constexpr auto kCross = [](const Vec& a, const Vec& b) { return cross(a, b); };

/// The term of order k in the product of two series, less what the terms of `a` before `first` add.
template <class A, class B>
auto product(const Series<A>& a, const Series<B>& b, std::size_t k, const auto& times,
             std::size_t first = 0) {
  decltype(times(a[0], b[0])) sum{};
  for (std::size_t j = first; j <= k; ++j) sum += times(a[j], b[k - j]);
  return sum;
}

/// What the terms from order 2 to `degree` add to a value in the time h, and to its slope.
struct Bend {
  Vec value;
  Vec slope;

  Bend(const Series<Vec>& terms, std::size_t degree, double h) {
    for (std::size_t k = degree; k >= 2; --k) {
      value = h * value + terms[k];
      slope = h * slope + static_cast<double>(k) * terms[k];
    }
    value *= h * h;
    slope *= h;
  }
};

}  // namespace reference::series
