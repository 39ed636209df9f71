#include "commands/audit/scheme_replay.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace validation {

// With uneven times each interval has a step of its own, so none can be passed over.
Replay::Replay(const Signal& signal, std::size_t count, std::size_t most)
    : signal_(signal),
      samples_(scattered(signal.interval > 0 ? count : std::min(count, most), most)),
      values_(picked(signal.values, samples_)) {}

std::vector<Values> Replay::motions(const Scheme& scheme) const {
  const Change frame = scheme.over(signal_.interval);
  std::vector<Values> motions(3, Values(samples_.size()));
  std::fill(motions[0].begin(), motions[0].end(), 1);
  motions[1][0] = 1;
  Change map{.xx = 1, .vv = 1};  // from the first sample to the present one, identity included
  for (std::size_t i = 1; i < samples_.size(); ++i) {
    const double passed = signal_.times[samples_[i]] - signal_.times[samples_[i - 1]];
    const Change step = signal_.interval > 0
                            ? repeated(frame, std::llround(passed / signal_.interval))
                            : scheme.over(passed);
    map = {map.xx + (step.xx * map.xx + step.xv * map.vx),
           map.xv + (step.xx * map.xv + step.xv * map.vv),
           map.vx + (step.vx * map.xx + step.vv * map.vx),
           map.vv + (step.vx * map.xv + step.vv * map.vv)};
    const long double size = std::abs(map.xx) + std::abs(map.xv);
    if (size < 1e-100L) break;
    if (!(size < std::numeric_limits<double>::max())) {
      motions[1][i] = std::numeric_limits<double>::infinity();
      break;
    }
    motions[1][i] = static_cast<double>(map.xx);
    motions[2][i] = static_cast<double>(map.xv);
  }
  return motions;
}

LinearFit Replay::fit(const Scheme& scheme, FirstVelocity velocity) const {
  std::vector<Values> columns = motions(scheme);
  if (!velocity) return fit_linear(columns, values_);
  Values rest = values_;
  for (std::size_t i = 0; i < rest.size(); ++i) rest[i] -= *velocity * columns[2][i];
  columns.pop_back();
  LinearFit found = fit_linear(columns, rest);
  found.weights.push_back(*velocity);
  return found;
}

Values Replay::residuals(const Scheme& scheme, const Values& weights) const {
  const std::vector<Values> columns = motions(scheme);
  Values rest = values_;
  for (std::size_t j = 0; j < weights.size(); ++j) {
    for (std::size_t i = 0; i < rest.size(); ++i) rest[i] -= weights[j] * columns[j][i];
  }
  return rest;
}

}  // namespace validation
