#include "commands/audit/faults.hpp"

#include <algorithm>
#include <cmath>

namespace validation {
namespace {

constexpr int kMostSubstepsWithFault = 32;

double& setting(Scheme& scheme, SpringFault fault) {
  switch (fault) {
    case SpringFault::stiffness:
      return scheme.spring.omega_squared;
    case SpringFault::damping:
      return scheme.spring.decay;
    case SpringFault::drag:
      return scheme.drag;
    case SpringFault::frame_drag:
      break;
  }
  return scheme.frame_drag;
}

/// One integrator with one kind of fault, at each count of substeps that is worth a run.
struct Candidates {
  SpringFault fault;
  std::vector<Scheme> schemes;
};

class FaultSearch {
 public:
  FaultSearch(const Signal& signal, const Oscillation& found, const Rates& intended,
              const Judge& judge)
      : signal_(signal), found_(found), judge_(judge) {
    for (const SpringFault fault : {SpringFault::stiffness, SpringFault::damping, SpringFault::drag,
                                    SpringFault::frame_drag}) {
      for (const auto& [integrator, name] : kIntegrators) {
        Candidates& group = candidates_.emplace_back(Candidates{fault, {}});
        const int most = integrator == Integrator::exact ? 1 : kMostSubstepsWithFault;
        for (int count = 1; count <= most; ++count) {
          const std::optional<Scheme> scheme = tuned({integrator, count, intended}, fault);
          if (scheme && acts_alike(*scheme)) group.schemes.push_back(*scheme);
        }
      }
    }
  }

  /// The best run of each integrator with each fault, in the order of the faults.
  [[nodiscard]] std::vector<std::pair<SpringFault, Trial>> runs(FirstVelocity velocity) const {
    std::vector<std::pair<SpringFault, Trial>> found;
    for (const auto& [fault, schemes] : candidates_) {
      std::vector<Trial> trials;
      trials.reserve(schemes.size());
      for (const Scheme& scheme : schemes) trials.push_back(judge_.trial(scheme, velocity));
      const std::optional<Trial> best = judge_.nearest(trials);
      if (!best) continue;
      const Trial trial = polished(*best, fault);
      if (trial.scheme.drag >= 0 && trial.scheme.frame_drag >= 0) found.emplace_back(fault, trial);
    }
    return found;
  }

 private:
  [[nodiscard]] Rates measured() const {
    const double omega = found_.omega.value;
    return {found_.damping_ratio.value * omega, omega * omega};
  }

  // By secants, the stiffness that gives the measured frequency, or the damping or drag that gives
  // the measured decay.
  [[nodiscard]] std::optional<Scheme> tuned(Scheme scheme, SpringFault fault) const {
    const auto rate = fault == SpringFault::stiffness ? &Rates::omega_squared : &Rates::decay;
    double& value = setting(scheme, fault);
    if (fault == SpringFault::stiffness) value = measured().omega_squared;
    double step = 0;
    double before = 0;
    for (int round = 0; round < 20; ++round) {
      const std::optional<Rates> acting = scheme.acts_as(signal_.mean_interval());
      if (!acting) return std::nullopt;
      const double short_by = measured().*rate - (*acting).*rate;
      if (short_by == before) break;
      step = round == 0 ? short_by : step * short_by / (before - short_by);
      before = short_by;
      value += step;
    }
    return scheme;
  }

  // Whether the other rate, too, is the measured one: within the fit's uncertainty in both, and
  // what a coefficient rounded to single precision does in every substep.
  [[nodiscard]] bool acts_alike(const Scheme& scheme) const {
    const std::optional<Rates> acting = scheme.acts_as(signal_.mean_interval());
    if (!acting) return false;
    const auto& [omega, zeta, equilibrium] = found_;
    const double rounding = std::numeric_limits<float>::epsilon() *
                            (omega.value + scheme.substeps / signal_.mean_interval());
    const double slack = 2 * ((omega.uncertainty + rounding) * (1 + std::abs(zeta.value)) +
                              omega.value * zeta.uncertainty);
    return std::abs(std::sqrt(acting->omega_squared) - omega.value) <= slack &&
           std::abs(acting->decay - measured().decay) <= slack;
  }

  [[nodiscard]] Trial polished(const Trial& trial, SpringFault fault) const {
    Scheme scheme = trial.scheme;
    const double amplitude = amplitude_of(signal_.values);
    const auto residuals = [&](const Values& value) {
      setting(scheme, fault) = value[0];
      Values rest = judge_.replay().fit(scheme, trial.given).residuals;
      for (double& each : rest) each /= amplitude;
      return rest;
    };
    const double size =
        fault == SpringFault::stiffness ? measured().omega_squared : found_.omega.value;
    const Values best =
        minimise(residuals, judge_.replay().samples().size(), {setting(scheme, fault)},
                 {size * measured().small_share(signal_.span())});
    setting(scheme, fault) = best[0];
    return judge_.trial(scheme, trial.given);
  }

  const Signal& signal_;
  const Oscillation& found_;
  const Judge& judge_;
  std::vector<Candidates> candidates_;
};

std::vector<Suspect> accepted(const std::vector<std::pair<SpringFault, Trial>>& runs,
                              const Rates& intended, const Judge& judge, Precision precision) {
  std::vector<Suspect> suspects;
  for (auto run = runs.begin(); run != runs.end();) {
    const SpringFault fault = run->first;
    std::vector<Trial> trials;
    for (; run != runs.end() && run->first == fault; ++run) {
      const Trial& trial = run->second;
      const Scheme sound{trial.scheme.integrator, trial.scheme.substeps, intended};
      if (judge.accepts(trial, precision) &&
          !judge.accepts(judge.trial(sound, trial.given), precision))
        trials.push_back(trial);
    }
    const std::optional<Trial> best = judge.nearest(trials);
    if (!best) continue;
    std::erase_if(trials,
                  [&](const Trial& trial) { return !judge.rivals(trial, *best, precision); });
    std::stable_partition(trials.begin(), trials.end(), [&](const Trial& trial) {
      return trial.scheme.integrator == Integrator::exact ||
             trial.scheme.integrator == best->scheme.integrator;
    });
    for (const Trial& trial : trials) suspects.push_back({fault, trial.scheme});
  }
  return suspects;
}

}  // namespace

double Suspect::value(double mass) const {
  Scheme copy = scheme;
  const double factor = fault == SpringFault::stiffness ? mass
                        : fault == SpringFault::damping ? 2 * mass
                                                        : 1;
  return factor * setting(copy, fault);
}

// Any integrator has some stiffness that gives a frequency, and some damping that gives a decay.
// What tells them apart is the other of the two, and the first step if the motion starts from rest.
std::vector<Suspect> find_suspects(const Signal& signal, const Oscillation& found,
                                   const Rates& intended, const Judge& judge,
                                   const std::optional<Trial>& match, Precision precision) {
  const FaultSearch search(signal, found, intended, judge);
  for (const FirstVelocity velocity : {FirstVelocity(0), FirstVelocity()}) {
    if (!velocity && match && match->given) break;
    const std::vector<std::pair<SpringFault, Trial>> runs = search.runs(velocity);
    std::vector<Suspect> suspects = accepted(runs, intended, judge, Precision::double_floats);
    if (suspects.empty() && (!match || precision == Precision::single_floats))
      suspects = accepted(runs, intended, judge, Precision::single_floats);
    if (!suspects.empty()) return suspects;
  }
  return {};
}

}  // namespace validation
