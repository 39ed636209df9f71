#pragma once

#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

#include "laws/curve.hpp"

namespace reference {

/// q″ + β ω² q′ + ω² q = steady + Σ loads[i] c_i(t)
struct RingingMode {
  double squared = 0;  ///< ω²
  double steady = 0;
  std::vector<double> loads;  ///< for each curve
  double position = 0;
  double velocity = 0;
  /// What of those is ringing, and not kept up by the forces, at the end of the last move.
  std::array<double, 2> ringing{};

  /// In closed form, through a span in which each curve keeps to one piece.
  void move(double start, double span, double beta, const std::vector<Curve<double>>& curves,
            const std::vector<std::size_t>& pieces) {
    const auto [first, first_rate] = forced(start, beta, curves, pieces);
    const auto [last, last_rate] = forced(start + span, beta, curves, pieces);
    const double decay = beta * squared / 2;
    // At critical damping the two roots must stay just apart.
    const Complex apart =
        std::sqrt(Complex(decay * decay - squared, 1e-12 * (decay > 0 ? squared : 0)));
    const Complex fast = -decay - apart;
    const Complex slow = squared / fast;
    const Complex of_slow = (velocity - first_rate - fast * (position - first)) / (slow - fast);
    const Complex slow_part = of_slow * std::exp(slow * span);
    const Complex fast_part = (position - first - of_slow) * std::exp(fast * span);
    ringing = {(slow_part + fast_part).real(), (slow * slow_part + fast * fast_part).real()};
    position = last + ringing[0];
    velocity = last_rate + ringing[1];
  }

 private:
  using Complex = std::complex<double>;

  /// A motion that the forces alone keep up, and its rate.
  [[nodiscard]] std::array<double, 2> forced(double time, double beta,
                                             const std::vector<Curve<double>>& curves,
                                             const std::vector<std::size_t>& pieces) const {
    std::array<double, 2> sum{steady / squared, 0};
    for (std::size_t i = 0; i < curves.size(); ++i) {
      const Curve<double>& curve = curves[i];
      if (curve.points.empty()) {
        const double omega = 2 * std::numbers::pi * curve.frequency;
        const Complex wave = loads[i] * curve.amplitude *
                             std::polar(1.0, omega * time + curve.phase) /
                             Complex(squared - omega * omega, beta * squared * omega);
        sum = {sum[0] + loads[i] * curve.offset / squared + wave.imag(),
               sum[1] + omega * wave.real()};
      } else {
        const CurveValue<double> c = on_piece(curve, pieces[i], time);
        sum = {sum[0] + loads[i] * (c.value - beta * c.slope) / squared,
               sum[1] + loads[i] * c.slope / squared};
      }
    }
    return sum;
  }
};

}  // namespace reference
