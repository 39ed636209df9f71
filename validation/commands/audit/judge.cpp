#include "commands/audit/judge.hpp"

#include <algorithm>
#include <cmath>

namespace validation {
namespace {

constexpr double kDoubleEpsilon = std::numeric_limits<double>::epsilon();
constexpr double kSingleEpsilon = std::numeric_limits<float>::epsilon();

}  // namespace

Judge::Judge(const Signal& signal, const OscillatorFit& fit, const Rates& intended,
             std::size_t most)
    : replay_(signal, signal.size(), most) {
  const std::vector<std::size_t>& samples = replay_.samples();
  const Values values = picked(signal.values, samples);
  const double span = signal.times[samples.back()] - signal.times.front();
  size_ = largest_magnitude(values);
  amplitude_ = amplitude_of(values);
  frames_ = signal.interval > 0 ? span / signal.interval : static_cast<double>(samples.size());
  phase_ = std::sqrt(intended.omega_squared) * span;
  printing_ = root_mean_square(picked(signal.rounding, samples));
  coarsest_printing_ = largest_magnitude(signal.rounding);
  free_miss_ = root_mean_square(picked(fit.residuals, samples));
  // Chance lets the right scheme miss by more than a fit with up to three more unknowns: χ² < 20.
  chance_ = std::sqrt(1 + 20 / (static_cast<double>(samples.size()) - 5));
  noise_ = fit.found && fit.pattern == 0 ? chance_ * free_miss_ : 0;
  exact_miss_ = trial({.spring = intended}, {}).miss;
}

Trial Judge::trial(const Scheme& scheme, FirstVelocity velocity) const {
  const LinearFit fit = replay_.fit(scheme, velocity);
  return {scheme, velocity, fit.weights.back(), root_mean_square(fit.residuals),
          largest_magnitude(fit.residuals)};
}

bool Judge::accepts(const Trial& trial, Precision precision) const {
  return trial.miss <= allowance(trial, precision);
}

std::optional<Trial> Judge::choose(std::vector<Trial> trials, Precision precision) const {
  std::erase_if(trials, [&](const Trial& trial) { return !accepts(trial, precision); });
  return nearest(trials);
}

std::optional<Trial> Judge::nearest(const std::vector<Trial>& trials) const {
  double least = std::numeric_limits<double>::infinity();
  for (const Trial& trial : trials) least = std::min(least, trial.miss);
  for (const Trial& trial : trials) {
    if (trial.miss <= chance_ * least + rounding(kDoubleEpsilon, 1)) return trial;
  }
  return std::nullopt;
}

// Single precision can drift as far as other substeps would take the motion, so there a closer fit
// proves nothing. Otherwise a rival must be near at every sample, since a mean hides a few that are
// far: as near as the best, give or take the last digit, by which a fitted start may be off.
bool Judge::rivals(const Trial& trial, const Trial& best, Precision precision) const {
  if (precision == Precision::single_floats) return trial.miss <= allowance(best, precision);
  const double slack = rounding(kDoubleEpsilon, 1);
  return accepts(trial, precision) && trial.miss <= std::max(printing_, 3 * best.miss) + slack &&
         trial.gap <= 2 * (std::max(coarsest_printing_, best.gap) + slack);
}

// Any linear scheme moves as some oscillator does, so a wrong spring or an unlisted integrator may
// fall near a listed one. If the next substep count is g away, the chance that it falls within d of
// one or the other is 2d/g at most. The signal's own oscillator is d from the trial; noise blurs
// that by a standard error in each of the three unknowns which the trial lacks.
bool Judge::is_beyond_chance(const Trial& best) const {
  constexpr double kMostChance = 2e-3;
  const double ratio = best.miss > 0 ? free_miss_ / best.miss : 1;
  const double blur = 3 / static_cast<double>(replay_.samples().size());
  const double distance = best.miss * std::sqrt(std::max(1 - ratio * ratio, blur));
  Scheme next = best.scheme;
  ++next.substeps;
  return 2 * distance < kMostChance * trial(next, best.given).miss;
}

double Judge::innocent_pattern() const {
  constexpr double kUsualSubsteps = 32;
  return printing_ + kSingleEpsilon * 2 * size_ * std::sqrt(frames_ * kUsualSubsteps);
}

// A scheme with very many substeps has a wide allowance for rounding, and may use it only if it
// explains nine tenths of what the exact motion leaves.
double Judge::allowance(const Trial& trial, Precision precision) const {
  const bool earns_it =
      trial.scheme.integrator == Integrator::exact || trial.miss <= exact_miss_ / 10;
  const double steps = frames_ * (earns_it ? trial.scheme.substeps : 1);
  double arithmetic = rounding(kDoubleEpsilon, steps);
  if (precision == Precision::single_floats && earns_it) {
    // Such rounding also leaves a scatter about the free fit, some √steps times smaller.
    arithmetic += std::min(rounding(kSingleEpsilon, steps), 4 * std::sqrt(steps) * free_miss_);
  }
  return std::max(printing_, noise_) + arithmetic;
}

// Rounding the state is a random walk. A rounded coefficient errs the same way at every step,
// and a rounded stiffness or step shifts the phase.
double Judge::rounding(double epsilon, double steps) const {
  return epsilon * (2 * size_ * std::sqrt(steps) + amplitude_ * (steps / 2 + phase_));
}

}  // namespace validation
