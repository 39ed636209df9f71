#include "commands/audit/oscillator_search.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

namespace validation {
namespace {

struct Part {
  Values times;
  Values values;

  [[nodiscard]] Values residuals(const Rates& rates) const {
    return fit_linear(motions_of(rates, times, rates.decay < 0), values).residuals;
  }
};

// The first `count` samples, averaged in blocks to make a few hundred at most.
Part averaged(const Part& all, std::size_t count) {
  constexpr std::size_t kMost = 400;
  const std::size_t block = (count + kMost - 1) / kMost;
  Part part{Values(count / block), Values(count / block)};
  for (std::size_t i = 0; i < part.times.size() * block; ++i) {
    part.times[i / block] += (all.times[i] - all.times[0]) / static_cast<double>(block);
    part.values[i / block] += all.values[i] / static_cast<double>(block);
  }
  return part;
}

Values integral(const Values& times, const Values& values) {
  Values sums(times.size());
  for (std::size_t i = 1; i < times.size(); ++i)
    sums[i] = sums[i - 1] + (times[i] - times[i - 1]) * (values[i] + values[i - 1]) / 2;
  return sums;
}

// Integrated twice, the equation of motion is linear in its rates, and noise is smoothed. With even
// spacing h the trapezoid rule turns each exponent s into (2/h) tanh(s h/2), which is then undone.
Rates first_guess(const Part& part) {
  const Values ones(part.times.size(), 1);
  const Values ramp = integral(part.times, ones);
  const Values once = integral(part.times, part.values);
  const Values weights =
      fit_linear({once, integral(part.times, once), ones, ramp, integral(part.times, ramp)},
                 part.values)
          .weights;
  const double h = ramp.back() / static_cast<double>(ramp.size() - 1);
  const std::complex<double> spread =
      std::sqrt(std::complex<double>(weights[0] * weights[0] / 4 + weights[1]));
  const std::complex<double> a = 2 / h * std::atanh((weights[0] / 2 + spread) * (h / 2));
  const std::complex<double> b = 2 / h * std::atanh((weights[0] / 2 - spread) * (h / 2));
  return {-(a + b).real() / 2, (a * b).real()};
}

Rates refined(const Rates& start, const Part& part) {
  const double span = part.times.back() - part.times.front();
  const double share = start.small_share(span);
  const double omega = std::max(std::sqrt(std::abs(start.omega_squared)), 0.1 / span);
  const Values best = minimise(
      [&](const Values& p) {
        return part.residuals({p[0], p[1]});
      },
      part.times.size(), {start.decay, start.omega_squared},
      {share * std::max(omega, std::abs(start.decay)), share * omega * omega});
  return {best[0], best[1]};
}

Rates nearest_alias(const Rates& rates, double interval, double expected_swing) {
  if (interval == 0 || rates.swing() == 0) return rates;
  const double sampling = 2 * std::numbers::pi / interval;
  const double slowest = std::abs(std::remainder(rates.swing(), sampling));
  const double offset = std::remainder(expected_swing, sampling);
  const double swing = expected_swing - offset + (offset < 0 ? -slowest : slowest);
  return swing == rates.swing() ? rates
                                : Rates{rates.decay, rates.decay * rates.decay + swing * swing};
}

}  // namespace

double Rates::swing() const { return std::sqrt(std::max(omega_squared - decay * decay, 0.0)); }

double Rates::small_share(double span) const {
  const double lasts = std::min(span, 1 / std::abs(decay));
  return 1e-5 / std::max(1.0, swing() * lasts / 100);
}

std::vector<Values> motions_of(const Rates& rates, const Values& times, bool growing) {
  std::vector<Values> motions(3, Values(times.size(), 1));
  const double decay = growing ? -rates.decay : rates.decay;
  const double swing = rates.swing();
  const double spread = std::sqrt(std::max(decay * decay - rates.omega_squared, 0.0));
  const double slowest = spread > 0 ? rates.omega_squared / (decay + spread) : decay;
  for (std::size_t i = 0; i < times.size(); ++i) {
    const double t = growing ? times.back() - times[i] : times[i] - times.front();
    // What has died out is set to zero, because arithmetic on subnormal numbers is slow.
    const double envelope = slowest * t > 200 ? 0 : std::exp(-slowest * t);
    const double apart = swing > 0 ? 0 : -std::expm1(-2 * spread * t) / 2;
    motions[1][i] = envelope * (swing > 0 ? std::cos(swing * t) : 1 - apart);
    motions[2][i] = envelope * (swing > 0    ? std::sin(swing * t) / swing
                                : spread > 0 ? apart / spread
                                             : t);
  }
  return motions;
}

// A guess holds only over a few periods, and how many samples those take is not known. So one is
// made from each length, and carried to the whole signal in stages that keep its phase.
Rates nearest_rates(const Signal& signal, const Values& values, double expected_swing) {
  const Part all{signal.times, values};
  const auto first = [&](std::size_t count, std::size_t most) {
    const std::vector<std::size_t> indices = scattered(std::min(count, signal.size()), most);
    return Part{picked(all.times, indices), picked(all.values, indices)};
  };
  const Part judge = first(signal.size(), 4096);
  Rates best;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t length = 12; length < 3 * signal.size(); length *= 3) {
    Rates rates = first_guess(averaged(all, std::min(length, signal.size())));
    for (std::size_t count = length; count < 4 * signal.size(); count *= 4)
      rates = refined(rates, first(count, 512));
    const double misfit = sum_of_squares(judge.residuals(rates));
    if (!(misfit < least)) continue;
    least = misfit;
    best = rates;
  }
  return nearest_alias(refined(best, first(signal.size(), kMostFitted)), signal.interval,
                       expected_swing);
}

}  // namespace validation
