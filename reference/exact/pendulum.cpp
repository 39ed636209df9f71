#include "exact/pendulum.hpp"

#include <stdexcept>

#include "exact/elliptic.hpp"

namespace reference {
namespace {

/// √(g/L)
Precise small_swing_frequency(const Pendulum& pendulum) {
  if (!(pendulum.length > 0 && pendulum.gravity > 0 &&
        abs(pendulum.amplitude) < acos(Precise(-1)))) {
    throw std::invalid_argument("a pendulum needs length > 0, gravity > 0 and |amplitude| < π");
  }
  return sqrt(pendulum.gravity / pendulum.length);
}

}  // namespace

Precise period(const Pendulum& pendulum) {
  const Precise omega = small_swing_frequency(pendulum);
  return 4 * quarter_period(abs(sin(pendulum.amplitude / 2))) / omega;
}

// sin(θ/2) = k cn(ωt)/dn(ωt), with k = sin(amplitude/2); so cos(θ/2) = cos(amplitude/2)/dn(ωt).
Precise angle_at(const Pendulum& pendulum, const Precise& time) {
  const Precise omega = small_swing_frequency(pendulum);
  const Precise half = pendulum.amplitude / 2;
  return 2 * atan(tan(half) * jacobi(omega * time, abs(sin(half))).cn);
}

}  // namespace reference
