#pragma once

#include <algorithm>
#include <boost/numeric/odeint/stepper/extrapolation_stepper.hpp>
#include <cmath>

#include "exact/equations.hpp"
#include "exact/work_meter.hpp"

namespace reference {

/// Gragg–Bulirsch–Stoer extrapolation of a fixed order, with control of the step's length.
template <class Real, unsigned short Order>
class AdaptiveStepper {
 public:
  using Coordinates = typename Equations<Real>::Coordinates;

  /// `cost` is that of one evaluation.
  AdaptiveStepper(Equations<Real>& equations, double tolerance, WorkMeter& meter, std::int64_t cost)
      : equations_(equations), tolerance_(tolerance), meter_(meter), cost_(cost) {}

  /// The longest step that is expected to succeed.
  [[nodiscard]] double suggestion() const { return suggestion_; }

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
    advance(start, h, end);
    double excess = 0;
    for (std::size_t i = 0; i < error_.size(); ++i) {
      const Real size = std::max<Real>(sizes[i], abs(end[i]));
      const double ratio = static_cast<double>(abs(error_[i]) / size) / tolerance_;
      excess = std::isnan(ratio) ? HUGE_VAL : std::max(excess, ratio);
    }
    // The estimate belongs to a result of order Order − 2, so it grows as h^(Order − 1).
    const double growth = std::clamp(0.8 * std::pow(excess, -1.0 / (Order - 1)), 0.2, 4.0);
    const double next = growth * static_cast<double>(h);
    suggestion_ = growth >= 1 ? std::max(suggestion_, next) : next;
    return excess <= 1;
  }

 private:
  Equations<Real>& equations_;
  double tolerance_;
  WorkMeter& meter_;
  std::int64_t cost_;
  boost::numeric::odeint::extrapolation_stepper<Order, Coordinates, Real> stepper_;
  Coordinates error_;
  double suggestion_ = HUGE_VAL;
};

}  // namespace reference
