#include "cases/theory.hpp"

#include "exact/chain.hpp"
#include "exact/free_rotation.hpp"
#include "exact/oscillator.hpp"
#include "exact/pendulum.hpp"

namespace validation {
namespace {

reference::Oscillator closed_form(const Oscillator& spring) {
  return {.mass = spring.mass,
          .stiffness = spring.stiffness,
          .damping = spring.damping,
          .position = spring.offset,
          .velocity = spring.velocity,
          .force = spring.mass * spring.gravity,
          .anchor_velocity = spring.anchor_velocity};
}

Motion motion(const reference::OscillatorState& state) { return {state.position, state.velocity}; }

}  // namespace

Precise Oscillator::fastest_rate() const {
  const Precise half = damping / (2 * mass);
  return half <= omega() ? omega() : half + sqrt(square(half) - stiffness / mass);
}

Motion Oscillator::exact(const Precise& time) const {
  return motion(reference::exact_motion(closed_form(*this), time));
}

Motion Oscillator::backward_euler(const Precise& h, std::int64_t steps) const {
  return motion(reference::backward_euler_motion(closed_form(*this), h, steps));
}

Scene Oscillator::scene(Settings settings) const {
  if (settings.duration == 0) settings.duration = 2;
  settings.gravity = {gravity, 0, 0};
  Scene made{.solver = settings};
  const std::size_t bob = made.add(
      {.name = "bob", .mass = mass, .position = {offset, 0, 0}, .velocity = {velocity, 0, 0}});
  const std::size_t anchor = anchor_velocity == 0 ? kWorld
                                                  : made.add({.name = "anchor",
                                                              .kind = BodyKind::kinematic,
                                                              .velocity = {anchor_velocity, 0, 0}});
  made.springs.push_back({.name = "mount",
                          .body_a = anchor,
                          .body_b = bob,
                          .stiffness = stiffness,
                          .damping = damping});
  return made;
}

Precise pendulum_period(const Precise& length, const Precise& gravity, const Precise& amplitude) {
  return reference::period({.length = length, .gravity = gravity, .amplitude = amplitude});
}

ChainMode chain_mode(int masses, const Precise& mass, const Precise& stiffness, int mode) {
  const reference::NormalMode found =
      reference::normal_mode({.masses = masses, .mass = mass, .stiffness = stiffness}, mode);
  ChainMode converted{.omega = found.angular_frequency};
  for (const Precise& displacement : found.shape) converted.shape.push_back(displacement);
  return converted;
}

PreciseVector free_spin(const PreciseVector& inertia, const PreciseVector& start,
                        const Precise& time) {
  const auto vector = [](const PreciseVector& v) {
    return reference::Vector<Precise>{v.x, v.y, v.z};
  };
  const auto spin = reference::angular_velocity_at(
      {.inertia = vector(inertia), .angular_velocity = vector(start)}, time);
  return {spin.x, spin.y, spin.z};
}

}  // namespace validation
