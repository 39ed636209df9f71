#include "commands/audit/oscillator_fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "commands/audit/oscillator_search.hpp"

namespace validation {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
constexpr double kUnknowns = 5;

// What counts as a fit; docs/reference/audit.md lists these.
constexpr double kMostPattern = 0.03;      // of the motion, both as root mean squares
constexpr double kLeastSignificance = 50;  // Fisher's F; noise alone gives under 10
constexpr double kMostUncertainty = 0.1;   // of the frequency, and of the amplitude
constexpr double kLeastPhase = 0.5;        // ω times the span

// The share of the residual's variance that neighbouring samples have in common, if that is more
// than chance: the autocorrelation of white noise has a standard error of 1/√n.
double patterned_share(const Values& residuals) {
  const double total = sum_of_squares(residuals);
  double share = 0;
  for (std::ptrdiff_t lag = 1; lag <= 4 && total > 0; ++lag) {
    const double common =
        std::inner_product(residuals.begin() + lag, residuals.end(), residuals.begin(), 0.0);
    share = std::max(share, std::abs(common) / total);
  }
  const double chance = std::min(4 / std::sqrt(static_cast<double>(residuals.size())), 0.7);
  return share > chance ? share : 0;
}

/// The fit near its optimum, where a change in the samples moves each unknown in proportion.
class Linearised {
 public:
  Linearised(const Rates& rates, const Values& times, const Values& values, Values rounding,
             double patterned)
      : rounding_(std::move(rounding)), patterned_(patterned) {
    const bool growing = rates.decay < 0;
    columns_ = motions_of(rates, times, growing);
    fit_ = fit_linear(columns_, values);
    omega_ = std::sqrt(rates.omega_squared);
    zeta_ = rates.decay / omega_;
    const double share = rates.small_share(times.back() - times.front());
    omega_step_ = share * omega_;
    zeta_step_ = share * std::max(1.0, std::abs(zeta_));

    const auto motion = [&](double omega, double zeta) {
      std::vector<Values> parts = motions_of({zeta * omega, omega * omega}, times, growing);
      for (std::size_t i = 0; i < times.size(); ++i)
        parts[0][i] = fit_.weights[1] * parts[1][i] + fit_.weights[2] * parts[2][i];
      return parts[0];
    };
    for (const Pair& step : {Pair{omega_step_, 0}, Pair{0, zeta_step_}}) {
      Values change = motion(omega_ + step[0], zeta_ + step[1]);
      const Values below = motion(omega_ - step[0], zeta_ - step[1]);
      for (std::size_t i = 0; i < times.size(); ++i) change[i] = (change[i] - below[i]) / 2;
      columns_.push_back(std::move(change));
    }
    blur_ = 1000 * kEpsilon * std::sqrt(sum_of_squares(motion(omega_, zeta_)));
  }

  [[nodiscard]] Oscillation oscillation() const {
    return {.omega = {omega_, uncertainty(3) * omega_step_},
            .damping_ratio = {zeta_, uncertainty(4) * zeta_step_},
            .equilibrium = {fit_.weights[0], uncertainty(0)}};
  }

 private:
  // A column's weight answers only to the part of it that the others cannot make.
  [[nodiscard]] double uncertainty(std::size_t column) const {
    std::vector<Values> others = columns_;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(column));
    const Values own = fit_linear(others, columns_[column]).residuals;
    const double length = std::sqrt(sum_of_squares(own));
    if (!(length > blur_)) return std::numeric_limits<double>::infinity();

    const auto count = static_cast<double>(own.size());
    const double misfit = sum_of_squares(fit_.residuals);
    double scatter = 0;  // sample by sample, for noise whose size varies
    double printing = 0;
    for (std::size_t i = 0; i < own.size(); ++i) {
      scatter += std::pow(own[i] / length * fit_.residuals[i], 2);
      printing += std::abs(own[i] / length) * rounding_[i];
    }
    const double variance = std::max(scatter * count, misfit) / (count - kUnknowns);
    // Student's t for 99.7%, to first order in 1 / (degrees of freedom).
    const double coverage = 3 + 10.5 / (count - kUnknowns);
    return (coverage * std::sqrt(variance) + std::sqrt(patterned_ * misfit) + printing) / length;
  }

  Values rounding_;
  double patterned_;
  std::vector<Values> columns_;  // the three motions, and their change over a step in ω and in ζ
  LinearFit fit_;
  double omega_ = 0;
  double zeta_ = 0;
  double omega_step_ = 0;
  double zeta_step_ = 0;
  double blur_ = 0;  // of a column that is a difference of rounded numbers
};

// `values` have a mean of zero.
std::string misfit_of(const Values& values, const Values& residuals, double patterned) {
  const double share = root_mean_square(residuals) / root_mean_square(values);
  const double freedom = static_cast<double>(values.size()) - kUnknowns;
  const double significance = (1 / (share * share) - 1) * freedom / (kUnknowns - 1);
  if (share * std::sqrt(patterned) > kMostPattern) {
    return fmt::format(
        "the nearest oscillator leaves {:.0f}% of the motion, and in a pattern, as a second mode, "
        "a contact or a nonlinear force would",
        100 * share);
  }
  if (significance >= kLeastSignificance) return "";
  return fmt::format("the nearest oscillator leaves {:.0f}% of the motion, as noise would",
                     100 * std::min(share, 1.0));
}

// `found` is in units of the signal's amplitude.
bool is_determined(const Oscillation& found, double span) {
  return found.omega.value * span >= kLeastPhase &&
         found.omega.uncertainty <= kMostUncertainty * found.omega.value &&
         found.equilibrium.uncertainty <= kMostUncertainty;
}

}  // namespace

OscillatorFit fit_oscillator(const Signal& signal, double expected_swing) {
  if (signal.size() < kFewestSamples) {
    return {.refusal = fmt::format("a fit needs {} samples, and there {} {}", kFewestSamples,
                                   signal.size() == 1 ? "is" : "are", signal.size())};
  }
  const double amplitude = amplitude_of(signal.values);
  if (amplitude == 0) return {.refusal = "the column does not move"};
  double mean = 0;
  for (const double value : signal.values) mean += value / static_cast<double>(signal.size());
  Values values = signal.values;
  Values rounding = signal.rounding;
  for (std::size_t i = 0; i < signal.size(); ++i) {
    rounding[i] = (rounding[i] + 4 * kEpsilon * (std::abs(values[i]) + amplitude)) / amplitude;
    values[i] = (values[i] - mean) / amplitude;
  }

  const Rates rates = nearest_rates(signal, values, expected_swing);
  OscillatorFit fit;
  fit.residuals = fit_linear(motions_of(rates, signal.times, rates.decay < 0), values).residuals;
  const double patterned = patterned_share(fit.residuals);
  fit.refusal = misfit_of(values, fit.residuals, patterned);
  for (double& residual : fit.residuals) residual *= amplitude;
  fit.pattern = std::sqrt(patterned) * root_mean_square(fit.residuals);
  if (!fit.refusal.empty()) return fit;

  const std::vector<std::size_t> used = scattered(signal.size(), kMostFitted);
  Oscillation found;
  if (rates.omega_squared > 0) {
    found = Linearised(rates, picked(signal.times, used), picked(values, used),
                       picked(rounding, used), patterned)
                .oscillation();
  }
  if (!is_determined(found, signal.span())) {
    fit.refusal =
        "the samples settle no frequency and equilibrium, as with a ramp, a fall, a single "
        "exponential or a small part of a swing";
    return fit;
  }
  found.equilibrium = {mean + amplitude * found.equilibrium.value,
                       amplitude * found.equilibrium.uncertainty};
  fit.found = found;
  return fit;
}

}  // namespace validation
