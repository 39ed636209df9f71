#include "exact/chain.hpp"

#include <stdexcept>

namespace reference {

// Mass i moves as sin(i θ), which is 0 at the wall. The free end needs sin((N + 1) θ) = sin(N θ),
// so θ = (2 mode − 1) π / (2N + 1); then ω = 2 √(k/m) sin(θ/2).
NormalMode normal_mode(const Chain& chain, int mode) {
  if (mode < 1 || mode > chain.masses || !(chain.mass > 0 && chain.stiffness >= 0)) {
    throw std::invalid_argument("a chain needs mass > 0, stiffness ≥ 0 and 1 ≤ mode ≤ masses");
  }
  const Precise theta =
      (2 * Precise(mode) - 1) * acos(Precise(-1)) / (2 * Precise(chain.masses) + 1);
  NormalMode result{.angular_frequency = 2 * sqrt(chain.stiffness / chain.mass) * sin(theta / 2)};
  for (int i = 0; i < chain.masses; ++i) result.shape.push_back(sin((i + 1) * theta));
  return result;
}

}  // namespace reference
