#include "commands/audit/identify.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "commands/audit/replay.hpp"

namespace validation {
namespace {

// How many samples the search for substeps looks at. Uneven ones must be consecutive.
std::size_t most_probed(const Signal& signal) {
  return signal.interval > 0 ? 1024 : kMostUnevenProbed;
}

/// A scheme, and the root mean square by which it misses the signal.
struct Trial {
  Scheme scheme;
  double miss = std::numeric_limits<double>::infinity();
};

/// The arithmetic whose rounding is allowed for. Single is tried only if double explains nothing.
enum class Precision { double_floats, single_floats };

/// Says whether a trial misses some of a signal's samples by no more than they can explain.
class Judge {
 public:
  Judge(const Signal& signal, const OscillatorFit& fit, const Rates& intended, std::size_t most)
      : replay_(signal, signal.size(), most) {
    const std::vector<std::size_t>& samples = replay_.samples();
    const Values values = picked(signal.values, samples);
    const double span = signal.times[samples.back()] - signal.times.front();
    size_ = largest_magnitude(values);
    amplitude_ = amplitude_of(values);
    frames_ = signal.interval > 0 ? span / signal.interval : static_cast<double>(samples.size());
    phase_ = std::sqrt(intended.omega_squared) * span;
    printing_ = root_mean_square(picked(signal.rounding, samples));
    free_miss_ = root_mean_square(picked(fit.residuals, samples));
    // Chance lets the right scheme miss by more than a fit with two more unknowns: χ² < 20.
    chance_ = std::sqrt(1 + 20 / (static_cast<double>(samples.size()) - 5));
    noise_ = fit.found && fit.pattern == 0 ? chance_ * free_miss_ : 0;
    exact_miss_ = trial({.spring = intended}).miss;
  }

  [[nodiscard]] const Replay& replay() const { return replay_; }

  [[nodiscard]] Trial trial(const Scheme& scheme, bool from_rest = false) const {
    return {scheme, root_mean_square(replay_.fit(scheme, from_rest).residuals)};
  }

  [[nodiscard]] bool accepts(const Trial& trial, Precision precision) const {
    return trial.miss <= allowance(trial, precision);
  }

  /// Of the trials that are accepted, the first that is not clearly worse than the best.
  [[nodiscard]] std::optional<Trial> choose(std::vector<Trial> trials, Precision precision) const {
    std::erase_if(trials, [&](const Trial& trial) { return !accepts(trial, precision); });
    double least = std::numeric_limits<double>::infinity();
    for (const Trial& trial : trials) least = std::min(least, trial.miss);
    const double close = chance_ * least + rounding(std::numeric_limits<double>::epsilon(), 1);
    for (const Trial& trial : trials) {
      if (trial.miss <= close) return trial;
    }
    return std::nullopt;
  }

  /// Whether a trial, too, could be what made the signal. Single precision can drift as far as
  /// other substeps would take the motion, so there a closer fit proves nothing.
  [[nodiscard]] bool rivals(const Trial& trial, const Trial& best, Precision precision) const {
    if (precision == Precision::single_floats) return trial.miss <= allowance(best, precision);
    return accepts(trial, precision) &&
           trial.miss <= std::max(printing_, 3 * best.miss) +
                             rounding(std::numeric_limits<double>::epsilon(), 1);
  }

 private:
  // A scheme with very many substeps has a wide allowance for rounding, and may use it only if it
  // explains nine tenths of what the exact motion leaves.
  [[nodiscard]] double allowance(const Trial& trial, Precision precision) const {
    const bool earns_it =
        trial.scheme.integrator == Integrator::exact || trial.miss <= exact_miss_ / 10;
    const double steps = frames_ * (earns_it ? trial.scheme.substeps : 1);
    double arithmetic = rounding(std::numeric_limits<double>::epsilon(), steps);
    if (precision == Precision::single_floats && earns_it) {
      // Such rounding also leaves a scatter about the free fit, some √steps times smaller.
      arithmetic += std::min(rounding(std::numeric_limits<float>::epsilon(), steps),
                             4 * std::sqrt(steps) * free_miss_);
    }
    return std::max(printing_, noise_) + arithmetic;
  }

  // Rounding the state is a random walk. A rounded coefficient errs the same way at every step,
  // and a rounded stiffness or step shifts the phase.
  [[nodiscard]] double rounding(double epsilon, double steps) const {
    return epsilon * (2 * size_ * std::sqrt(steps) + amplitude_ * (steps / 2 + phase_));
  }

  Replay replay_;
  double size_ = 0;
  double amplitude_ = 0;
  double frames_ = 0;
  double phase_ = 0;
  double printing_ = 0;
  double free_miss_ = 0;  // of the oscillator whose rates were fitted too
  double chance_ = 1;
  double noise_ = 0;
  double exact_miss_ = 0;
};

// Ever longer beginnings of the signal. Over the first, substeps that are nearly right cannot have
// drifted out of phase.
std::vector<Replay> stages_of(const Signal& signal, const Rates& intended) {
  const double enough = signal.times.front() + 1000 / std::sqrt(intended.omega_squared);
  const auto within = std::upper_bound(signal.times.begin(), signal.times.end(), enough);
  std::vector<Replay> stages;
  for (auto count = std::max<std::size_t>(within - signal.times.begin(), 256);; count *= 32) {
    stages.emplace_back(signal, std::min(count, signal.size()), most_probed(signal));
    if (count >= signal.size() || signal.interval == 0) return stages;
  }
}

// Every count up to 32, then geometric steps; and from the best of those downhill, in shrinking
// strides.
Scheme with_best_substeps(Scheme scheme, const std::vector<Replay>& stages) {
  if (scheme.integrator == Integrator::exact) return scheme;
  for (const Replay& stage : stages) {
    double least = std::numeric_limits<double>::infinity();
    const auto improves = [&](int substeps) {
      if (substeps < 1 || substeps > kMostSubsteps) return false;
      const Scheme other{scheme.integrator, substeps, scheme.spring};
      const double miss = root_mean_square(stage.fit(other).residuals);
      if (!(miss < least)) return false;
      least = miss;
      scheme = other;
      return true;
    };
    improves(scheme.substeps);
    for (int count = 1; count <= kMostSubsteps; count += count < 32 ? 1 : count / 4)
      improves(count);
    for (int stride = std::max(scheme.substeps / 4, 1); stride > 0;) {
      if (!improves(scheme.substeps + stride) && !improves(scheme.substeps - stride)) stride /= 2;
    }
  }
  return scheme;
}

Match match_of(const Trial& trial, const Trial& best, const Judge& judge, Precision precision) {
  const auto farthest = [&](int direction) {
    Scheme scheme = trial.scheme;
    for (int stride = kMostSubsteps; stride > 0 && scheme.integrator != Integrator::exact;
         stride /= 2) {
      const Scheme other{scheme.integrator, scheme.substeps + direction * stride, scheme.spring};
      if (other.substeps < 1 || other.substeps > kMostSubsteps) continue;
      if (judge.rivals(judge.trial(other), best, precision)) scheme = other;
    }
    return scheme.substeps;
  };
  return {trial.scheme, farthest(-1), farthest(1)};
}

std::vector<Match> matches_among(const std::vector<Trial>& trials, const Judge& probe,
                                 const Judge& whole) {
  for (const Precision precision : {Precision::double_floats, Precision::single_floats}) {
    const std::optional<Trial> best = probe.choose(trials, precision);
    if (!best || !whole.accepts(whole.trial(best->scheme), precision)) continue;
    std::vector<Match> matches{match_of(*best, *best, probe, precision)};
    for (const Trial& trial : trials) {
      if (trial.scheme.integrator != best->scheme.integrator &&
          probe.rivals(trial, *best, precision))
        matches.push_back(match_of(trial, *best, probe, precision));
    }
    return matches;
  }
  return {};
}

// The scheme with the stiffness that gives it the measured frequency.
std::optional<Scheme> tuned(Scheme scheme, double omega, double interval) {
  scheme.spring.omega_squared = omega * omega;
  for (int round = 0; round < 60; ++round) {
    const std::optional<Rates> acting = scheme.acts_as(interval);
    if (!acting) return std::nullopt;
    scheme.spring.omega_squared *= omega * omega / acting->omega_squared;
  }
  return scheme;
}

// Any integrator has some stiffness that gives a frequency. What tells them apart is the damping,
// and the first step if the motion starts from rest.
std::optional<Scheme> with_other_stiffness(const Signal& signal, const Oscillation& found,
                                           const Rates& intended, const Judge& judge) {
  constexpr int kMostTried = 32;
  const double interval = signal.mean_interval();
  for (const bool from_rest : {true, false}) {
    std::vector<Trial> trials;
    for (const Integrator integrator : kIntegrators) {
      for (int count = 1; count <= (integrator == Integrator::exact ? 1 : kMostTried); ++count) {
        if (const auto scheme = tuned({integrator, count, intended}, found.omega.value, interval))
          trials.push_back(judge.trial(*scheme, from_rest));
      }
    }
    for (const Precision precision : {Precision::double_floats, Precision::single_floats}) {
      if (const std::optional<Trial> best = judge.choose(trials, precision)) return best->scheme;
    }
  }
  return std::nullopt;
}

}  // namespace

Identification identify(const Signal& signal, const OscillatorFit& fit, const Rates& intended) {
  const Judge probe(signal, fit, intended, most_probed(signal));
  const Judge whole(signal, fit, intended, signal.size());
  const std::vector<Replay> stages = stages_of(signal, intended);
  std::vector<Trial> trials;
  trials.reserve(kIntegrators.size());
  for (const Integrator integrator : kIntegrators)
    trials.push_back(probe.trial(with_best_substeps({integrator, 1, intended}, stages)));

  Identification result{.matches = matches_among(trials, probe, whole)};
  const Scheme exact{.spring = intended};
  LinearFit best = whole.replay().fit(result.matches.empty() ? exact : result.matches[0].scheme);
  result.departure = whole.replay().residuals(exact, best.weights);
  result.unexplained = std::move(best.residuals);
  if (result.matches.empty()) {
    if (fit.found)
      result.other_stiffness = with_other_stiffness(signal, *fit.found, intended, probe);
  } else if (result.matches[0].scheme.integrator != Integrator::exact) {
    for (std::size_t i = 0; i < signal.size(); ++i) {
      result.integrator_error =
          std::max(result.integrator_error, std::abs(result.departure[i] - result.unexplained[i]));
    }
  }
  return result;
}

}  // namespace validation
