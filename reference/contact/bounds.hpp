#pragma once

// Boxes along the world's axes, in double, which only spare work: they are wide enough that no
// rounding makes them lose a contact.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "math/vector.hpp"

namespace reference {

template <class Real>
Vector<double> roughly(const Vector<Real>& v) {
  return {static_cast<double>(v.x), static_cast<double>(v.y), static_cast<double>(v.z)};
}

struct Bounds {
  static constexpr double kFar = std::numeric_limits<double>::infinity();

  Vector<double> low{kFar, kFar, kFar};  ///< it starts empty
  Vector<double> high{-kFar, -kFar, -kFar};

  static Bounds everywhere() { return {{-kFar, -kFar, -kFar}, {kFar, kFar, kFar}}; }

  /// A coordinate that is NaN is passed over.
  void add(const Bounds& other) {
    for (std::size_t i = 0; i < 3; ++i) {
      low[i] = std::min(low[i], other.low[i]);
      high[i] = std::max(high[i], other.high[i]);
    }
  }
  void add(const Vector<double>& point) { add(Bounds{point, point}); }

  [[nodiscard]] double longest_side() const {
    return std::max({high.x - low.x, high.y - low.y, high.z - low.z, 0.0});
  }

  /// By `margin`, and by more than a rounding of `Real` or of double.
  template <class Real>
  [[nodiscard]] Bounds widened(double margin) const {
    const double relative = std::numeric_limits<Real>::digits < 53 ? 0x1p-18 : 0x1p-46;
    Bounds result;
    for (std::size_t i = 0; i < 3; ++i) {
      const double by =
          1.001 * margin + relative * (std::abs(low[i]) + std::abs(high[i])) + 0x1p-30;
      if (!(low[i] <= high[i]) || !std::isfinite(by)) return {};
      result.low[i] = low[i] - by;
      result.high[i] = high[i] + by;
    }
    return result;
  }

  [[nodiscard]] Bounds shared_with(Bounds other) const {
    for (std::size_t i = 0; i < 3; ++i) {
      other.low[i] = std::max(low[i], other.low[i]);
      other.high[i] = std::min(high[i], other.high[i]);
    }
    return other;
  }

  [[nodiscard]] bool meets(const Bounds& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
           other.low.y <= high.y && low.z <= other.high.z && other.low.z <= high.z;
  }
};

/// The pairs that meet, in order, each with its lesser index first.
inline std::vector<std::array<std::size_t, 2>> meeting_pairs(const std::vector<Bounds>& all) {
  Bounds middles;
  for (const Bounds& bounds : all) middles.add(0.5 * (bounds.low + bounds.high));
  const Vector<double> spread = middles.high - middles.low;
  const std::size_t axis = spread.x >= std::max(spread.y, spread.z) ? 0
                           : spread.y >= spread.z                   ? 1
                                                                    : 2;
  std::vector<std::size_t> order(all.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::sort(order, {}, [&](std::size_t i) { return all[i].low[axis]; });
  std::vector<std::array<std::size_t, 2>> pairs;
  for (auto i = order.begin(); i != order.end(); ++i) {
    for (auto j = i + 1; j != order.end() && all[*j].low[axis] <= all[*i].high[axis]; ++j) {
      if (all[*i].meets(all[*j])) pairs.push_back({std::min(*i, *j), std::max(*i, *j)});
    }
  }
  std::ranges::sort(pairs);
  return pairs;
}

}  // namespace reference
