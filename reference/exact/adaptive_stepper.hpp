#pragma once

#include <algorithm>
#include <boost/numeric/odeint/stepper/extrapolation_stepper.hpp>
#include <cmath>
#include <optional>
#include <type_traits>

#include "exact/equations.hpp"
#include "exact/series/springs.hpp"
#include "exact/work_meter.hpp"

namespace reference {

/// Gragg–Bulirsch–Stoer extrapolation of a fixed order, with control of the step's length. A
/// large network of springs is stepped by its Taylor series instead, wherever that holds.
template <class Real, unsigned short Order>
class AdaptiveStepper {
 public:
  using Coordinates = typename Equations<Real>::Coordinates;

  /// `cost` is that of one evaluation.
  AdaptiveStepper(Equations<Real>& equations, double tolerance, WorkMeter& meter, std::int64_t cost)
      : equations_(equations), tolerance_(tolerance), meter_(meter), cost_(cost) {
    if constexpr (kMayUseSeries) {
      if (series::Springs::suits(equations.world())) series_.emplace(equations.world());
    }
  }

  /// The longest step that is expected to succeed.
  [[nodiscard]] double suggestion() const { return suggestion_; }
  /// By how far the series' rounding in double may have moved a point, in all steps together.
  [[nodiscard]] double series_rounding() const { return series_rounding_; }

  /// Sets `end` to y(h), for a step no longer than one that succeeded.
  void advance(const Coordinates& start, const Real& h, Coordinates& end) {
    end.resize(start.size());
    error_.resize(start.size());
    const auto system = [this](const Coordinates& y, Coordinates& rate, const Real& delay) {
      meter_.charge(cost_);
      equations_.evaluate(y, delay, rate);
    };
    stepper_.do_step(system, start, Real(0), end, h, error_);
  }

  /// The same for any step. Returns whether each coordinate's error is within the tolerance, as a
  /// share of its entry in `sizes` or of the coordinate itself.
  bool attempt(const Coordinates& start, const Real& h, const Coordinates& sizes,
               Coordinates& end) {
    std::optional<double> found;
    if constexpr (kMayUseSeries) {
      if (series_) found = excess_by_series(start, h, sizes, end);
    }
    if (!found) advance(start, h, end);
    const double excess = found ? *found : excess_in(sizes, end);
    // The estimate belongs to a result of order Order − 2, so it grows as h^(Order − 1).
    const double growth = std::clamp(0.8 * std::pow(excess, -1.0 / (Order - 1)), 0.2, 4.0);
    const double next = growth * static_cast<double>(h);
    suggestion_ = growth >= 1 ? std::max(suggestion_, next) : next;
    return excess <= 1;
  }

 private:
  static constexpr bool kMayUseSeries = std::is_same_v<Real, series::Springs::Real>;

  /// The largest error, as a multiple of what is allowed.
  [[nodiscard]] double excess_in(const Coordinates& sizes, const Coordinates& end) const {
    double excess = 0;
    for (std::size_t i = 0; i < error_.size(); ++i) {
      const Real size = std::max<Real>(sizes[i], abs(end[i]));
      const double ratio = static_cast<double>(abs(error_[i]) / size) / tolerance_;
      excess = std::isnan(ratio) ? HUGE_VAL : std::max(excess, ratio);
    }
    return excess;
  }

  /// Nothing if the series does not hold for that step.
  std::optional<double> excess_by_series(const Coordinates& start, const Real& h,
                                         const Coordinates& sizes, Coordinates& end) {
    meter_.charge(cost_ + series_->cost());
    end.resize(start.size());
    error_.resize(start.size());
    Coordinates rates(start.size());
    equations_.evaluate(start, Real(0), rates);
    if (!series_->step(start, rates, h, end, error_)) return std::nullopt;
    const double excess = excess_in(sizes, end);
    if (excess > 1) return excess;
    if (!series_->kept_apart()) return std::nullopt;
    series_rounding_ += series_->rounding();
    return excess;
  }

  Equations<Real>& equations_;
  double tolerance_;
  WorkMeter& meter_;
  std::int64_t cost_;
  boost::numeric::odeint::extrapolation_stepper<Order, Coordinates, Real> stepper_;
  std::optional<series::Springs> series_;
  double series_rounding_ = 0;
  Coordinates error_;
  double suggestion_ = HUGE_VAL;
};

}  // namespace reference
