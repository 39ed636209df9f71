#include "methods/rk4.hpp"

#include "bodies/each_body.hpp"
#include "methods/first_order.hpp"
#include "methods/spin.hpp"

namespace hooke::detail {
namespace {

constexpr int kLastStage = 3;
constexpr Scaled kHalf = kOne.times_two_to(-1);
constexpr Scaled kSixth = Scaled::of((i128{1} << 126) / 6, -126);

Quat operator+(const Quat& a, const Quat& b) {
  return {a.w + b.w, a.x + b.x, a.y + b.y, a.z + b.z};
}
Quat operator*(Scaled s, const Quat& q) { return {s * q.w, s * q.x, s * q.y, s * q.z}; }

// Sums a stage's rates with the weights 1, 2, 2, 1.
template <class Rate>
void weigh(int stage, const Rate& rate, Rate& sum) {
  if (stage == 0) {
    sum = rate;
  } else {
    sum = sum + (stage == kLastStage ? rate : rate + rate);
  }
}

// The part of the substep that lies before the stage after this one.
Scaled reach_of(int stage) { return stage < 2 ? kHalf : kOne; }

}  // namespace

Rk4::Rk4(std::span<const SolverBody> bodies) {
  for (std::uint32_t index = 0; index < bodies.size(); ++index) {
    if (!bodies[index].moves) continue;
    travels_.push_back({.body = index});
    if (bodies[index].spins) turnings_.push_back({.body = index});
  }
}

void Rk4::advance(Bodies& bodies, Forcing& forcing, SpringSolver& springs, Substep& step) {
  const std::span<SolverBody> all = bodies.all();
  const Instant middle{step.start + kHalf * (step.end - step.start)};
  Instant now{step.start, Side::after};
  for (int stage = 0; stage <= kLastStage; ++stage) {
    add_spring_forces(springs, all, step);
    forcing.defer_loads(all, now, Forcing::Part::both, step);
    for_each_body(turnings_, all, step, [&](Turning& turning, SolverBody& body, Substep& own) {
      turning.advance(stage, body, own);
    });
    for_each_body(travels_, all, step, [&](Travel& travel, SolverBody& body, Substep& own) {
      travel.advance(stage, body, bodies.gravity_gain(), own);
    });
    now = stage < 2 ? middle : Instant{step.end};
    forcing.place(all, now, step);
  }
  if (!step.is_last) return;
  // The springs report the law at the frame's end, which is only looked at.
  springs.sweep(kForcePass, Sweep::forwards, {}, all, step);
  for_each_body(travels_, all, step,
                [](const Travel&, SolverBody& body, Substep&) { body.own().pending = {}; });
}

// The stages' velocities are v, v + K₁/2, v + K₂/2 and v + K₃, so their weighted mean is
// v + (K₁ + K₂ + K₃)/6. Every stage starts from the substep's start, so only the last one's
// roundings stay in the state at their full size.
[[gnu::flatten]] void Rk4::Travel::advance(int stage, SolverBody& moving, const Vec3& gravity_gain,
                                           Substep& step) {
  step.computing("velocity");
  if (stage == 0) {
    start_position = moving.position;
    start_velocity = moving.velocity;
    first_gains = {};
  }
  BodyDetail& rest = moving.own();
  Vec3 gain = rest.force_gain + std::exchange(rest.pending, {}).linear;
  if (moving.movable) gain += gravity_gain;
  weigh(stage, gain, weighted_gains);

  if (stage == kLastStage) {
    const Vec3 mean_velocity = start_velocity + kSixth * first_gains;
    moving.velocity = start_velocity + kSixth * weighted_gains;
    step.computing("position");
    moving.position = start_position + step.h * mean_velocity;
  } else {
    const Scaled reach = reach_of(stage);
    first_gains += gain;
    const Vec3 velocity = std::exchange(moving.velocity, start_velocity + reach * gain);
    step.computing("position");
    moving.position = start_position + reach * step.h * velocity;
  }
}

void Rk4::Turning::advance(int stage, SolverBody& moving, Substep& step) {
  BodyDetail& rest = moving.own();
  const Quat orientation = rest.orientation.quaternion();
  if (stage == 0) {
    start_orientation = orientation;
    start_spin = rest.angular_velocity;
  }
  const bool is_last = stage == kLastStage;
  const Scaled reach = is_last ? kSixth : reach_of(stage);

  step.computing("angular velocity");
  const Vec3 spin = rest.angular_velocity;
  if (moving.turnable) {
    const Vec3 gain = free_spin_gain(rest, step.h) + rest.pending.angular;
    weigh(stage, gain, weighted_gains);
    rest.angular_velocity = start_spin + reach * (is_last ? weighted_gains : gain);
  }

  step.computing("orientation");
  const Vec3 half_angle = kHalf * step.h * spin;
  const Quat turn = Quat{0, half_angle.x, half_angle.y, half_angle.z} * orientation;
  weigh(stage, turn, weighted_turns);
  const Quat turned = start_orientation + reach * (is_last ? weighted_turns : turn);
  // Normalising a unit quaternion again could change its last bit.
  rest.orientation = turned == start_orientation ? Orientation::restoring(turned)
                                                 : Orientation::normalising(turned);
}

}  // namespace hooke::detail
