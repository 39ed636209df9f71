#include "commands/audit/identify.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace validation {
namespace {

// How many samples the search for substeps looks at. Uneven ones must be consecutive.
std::size_t most_probed(const Signal& signal) {
  return signal.interval > 0 ? 1024 : kMostUnevenProbed;
}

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
Scheme with_best_substeps(Scheme scheme, FirstVelocity velocity,
                          const std::vector<Replay>& stages) {
  if (scheme.integrator == Integrator::exact) return scheme;
  for (const Replay& stage : stages) {
    double least = std::numeric_limits<double>::infinity();
    const auto improves = [&](int substeps) {
      if (substeps < 1 || substeps > kMostSubsteps) return false;
      const Scheme other{scheme.integrator, substeps, scheme.spring};
      const double miss = root_mean_square(stage.fit(other, velocity).residuals);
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

class Identifier {
 public:
  Identifier(const Signal& signal, const OscillatorFit& fit, const Rates& intended)
      : signal_(signal),
        fit_(fit),
        exact_{.spring = intended},
        probe_(signal, fit, intended, most_probed(signal)),
        whole_(signal, fit, intended, signal.size()),
        stages_(stages_of(signal, intended)) {}

  Identification identify() && {
    const std::optional<Trial> best = find_best();
    if (best) {
      list_matches(*best);
      measure_gaps(*best);
    } else {
      result_.departure = result_.unexplained = whole_.replay().fit(exact_).residuals;
    }
    if (!result_.is_certain && fit_.found)
      result_.suspects =
          find_suspects(signal_, *fit_.found, exact_.spring, probe_, best, precision_);
    result_.is_linear = best || !result_.suspects.empty() || fits_a_linear_spring();
    return std::move(result_);
  }

 private:
  // Each integrator with its best substeps.
  const std::vector<Trial>& trials(FirstVelocity velocity) {
    std::vector<Trial>& found = trials_[velocity];
    if (!found.empty()) return found;
    for (const auto& [integrator, name] : kIntegrators) {
      const Scheme scheme = with_best_substeps({integrator, 1, exact_.spring}, velocity, stages_);
      found.push_back(probe_.trial(scheme, velocity));
    }
    return found;
  }

  // A release from rest comes first, because a fitted velocity can hide most of a scheme's error.
  std::optional<Trial> find_best() {
    for (const Precision precision : {Precision::double_floats, Precision::single_floats}) {
      precision_ = precision;
      for (const FirstVelocity velocity : {FirstVelocity(0), FirstVelocity()}) {
        const std::optional<Trial> best = probe_.choose(trials(velocity), precision);
        if (best && whole_.accepts(whole_.trial(best->scheme, velocity), precision)) return best;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Match match_of(const Trial& trial, const Trial& best) const {
    Match match{.scheme = trial.scheme, .first_velocity = trial.velocity, .gap = trial.gap};
    const auto farthest = [&](int direction) {
      Trial end = trial;
      for (int stride = kMostSubsteps; stride > 0 && trial.scheme.integrator != Integrator::exact;
           stride /= 2) {
        Scheme scheme = end.scheme;
        scheme.substeps += direction * stride;
        if (scheme.substeps < 1 || scheme.substeps > kMostSubsteps) continue;
        const Trial other = probe_.trial(scheme, trial.given);
        if (probe_.rivals(other, best, precision_)) end = other;
      }
      match.gap = std::max(match.gap, end.gap);
      match.velocity_shift = std::max(match.velocity_shift, std::abs(end.velocity - best.velocity));
      return end.scheme.substeps;
    };
    match.fewest_substeps = farthest(-1);
    match.most_substeps = farthest(1);
    return match;
  }

  void list_matches(const Trial& best) {
    const bool is_exact = best.scheme.integrator == Integrator::exact;
    result_.is_certain = is_exact || probe_.is_beyond_chance(best);
    result_.needs_single_precision = precision_ == Precision::single_floats;
    std::vector<Match>& matches = result_.matches;
    matches.push_back(match_of(probe_.trial(best.scheme, best.velocity), best));
    for (const Trial& trial : trials(best.velocity)) {
      if (trial.scheme.integrator != best.scheme.integrator &&
          probe_.rivals(trial, best, precision_))
        matches.push_back(match_of(trial, best));
    }
    if (best.given && result_.is_certain) return;
    for (const Trial& trial : trials({})) {
      if (!probe_.rivals(trial, best, precision_)) continue;
      const Match other = match_of(trial, best);
      const auto covers = [&](const Match& match) {
        return match.scheme.integrator == other.scheme.integrator &&
               match.fewest_substeps <= other.fewest_substeps &&
               match.most_substeps >= other.most_substeps;
      };
      if (std::none_of(matches.begin(), matches.end(), covers))
        result_.from_other_starts.push_back(other);
    }
  }

  void measure_gaps(const Trial& best) {
    LinearFit run = whole_.replay().fit(best.scheme, best.given);
    result_.departure = whole_.replay().residuals(exact_, run.weights);
    result_.unexplained = std::move(run.residuals);
    if (best.scheme.integrator == Integrator::exact) return;
    for (std::size_t i = 0; i < signal_.size(); ++i) {
      result_.integrator_error = std::max(result_.integrator_error,
                                          std::abs(result_.departure[i] - result_.unexplained[i]));
    }
    // A trace that may be the exact motion from another start is not failed on a guess.
    const std::vector<Match>& others = result_.from_other_starts;
    if (!result_.is_certain && !others.empty() && others[0].scheme.integrator == Integrator::exact)
      result_.departure = whole_.replay().fit(exact_).residuals;
  }

  // A nonlinear force shifts the rates, and leaves harmonics in proportion: a cubic one, a twelfth
  // as much. A pattern that is far less than that did not cause the shift, and is let pass.
  [[nodiscard]] bool fits_a_linear_spring() const {
    if (!fit_.found) return false;
    const double omega = fit_.found->omega.value;
    const double shift = std::hypot(omega - std::sqrt(exact_.spring.omega_squared),
                                    fit_.found->damping_ratio.value * omega - exact_.spring.decay);
    const double least_harmonics =
        std::min(shift / omega, 0.1) / 1000 * amplitude_of(signal_.values);
    return fit_.pattern <= std::max(whole_.innocent_pattern(), least_harmonics);
  }

  const Signal& signal_;
  const OscillatorFit& fit_;
  const Scheme exact_;
  const Judge probe_;
  const Judge whole_;
  const std::vector<Replay> stages_;
  std::map<FirstVelocity, std::vector<Trial>> trials_;
  Precision precision_ = Precision::double_floats;
  Identification result_;
};

}  // namespace

Identification identify(const Signal& signal, const OscillatorFit& fit, const Rates& intended) {
  return Identifier(signal, fit, intended).identify();
}

}  // namespace validation
