#pragma once

#include <optional>
#include <vector>

#include "commands/audit/integrators.hpp"

namespace validation {

/// The velocity at the first sample; none if it is to be fitted.
using FirstVelocity = std::optional<double>;

/// Runs schemes through some of a signal's times, from whichever start and about whichever
/// equilibrium bring them nearest to its values.
class Replay {
 public:
  /// Uses at most `most` of the first `count` samples. The signal must outlive it.
  Replay(const Signal& signal, std::size_t count, std::size_t most);

  [[nodiscard]] const std::vector<std::size_t>& samples() const { return samples_; }

  /// The weights are the equilibrium, the first offset from it and the first velocity.
  [[nodiscard]] LinearFit fit(const Scheme& scheme, FirstVelocity velocity = {}) const;
  /// The signal less a scheme's motion with the weights of some fit.
  [[nodiscard]] Values residuals(const Scheme& scheme, const Values& weights) const;

 private:
  [[nodiscard]] std::vector<Values> motions(const Scheme& scheme) const;

  const Signal& signal_;
  std::vector<std::size_t> samples_;
  Values values_;
};

}  // namespace validation
