#include "cases/forced_oscillator.hpp"

namespace validation {

ForcedOscillator::Response ForcedOscillator::response(const Precise& rate) const {
  const Precise in_phase = stiffness - mass * square(rate);
  const Precise ahead = damping * rate;
  return {1 / sqrt(square(in_phase) + square(ahead)), atan2(ahead, in_phase)};
}

Motion ForcedOscillator::ringing(const Motion& start, const Precise& time) const {
  const Precise decay = damping / (2 * mass);
  const Precise omega = sqrt(stiffness / mass - square(decay));
  const Precise left = exp(-decay * time);
  const Precise c = left * cos(omega * time);
  const Precise s = left * sin(omega * time) / omega;
  return {start.position * c + (start.velocity + decay * start.position) * s,
          start.velocity * c - (decay * start.velocity + stiffness / mass * start.position) * s};
}

Motion ForcedOscillator::under_sine(const Precise& rate, const Precise& phase,
                                    const Precise& time) const {
  const Response steady = response(rate);
  const auto steady_at = [&](const Precise& t) {
    const Precise angle = rate * t + phase - steady.lag;
    return Motion{steady.amplitude * sin(angle), steady.amplitude * rate * cos(angle)};
  };
  const Motion forced = steady_at(time);
  const Motion free = ringing(steady_at(0), time);
  return {forced.position - free.position, forced.velocity - free.velocity};
}

Precise ForcedOscillator::under_step(const Precise& time) const {
  return time > 0 ? (1 - ringing({1, 0}, time).position) / stiffness : Precise(0);
}

Precise ForcedOscillator::under_ramp(const Precise& time) const {
  const Precise delay = damping / stiffness;
  return time > 0 ? (time - delay - ringing({-delay, 1}, time).position) / stiffness : Precise(0);
}

}  // namespace validation
