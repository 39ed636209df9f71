#include "methods/rk4.hpp"

#include "methods/spin.hpp"

namespace hooke::detail {
namespace {

constexpr int kLastStage = 3;
constexpr Scaled kHalf = kOne.times_two_to(-1);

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

Rk4::Rk4(std::span<const SolverBody> bodies, const SpringSet& springs, Substep& step)
    : gains_(bodies.size()) {
  for (std::uint32_t index = 0; index < bodies.size(); ++index) {
    if (bodies[index].moves) travels_.push_back({.body = index});
    if (bodies[index].spins) rotations_.push_back({.body = index});
  }
  step.computing("length");
  for (std::uint32_t index = 0; index < springs.joints().size(); ++index) {
    const SpringJoint& joint = springs.joints()[index];
    if (!bodies[joint.body_a].movable && !bodies[joint.body_b].movable) continue;
    step.at(StepSite::Kind::spring, index);
    if (PointSpring::fits(joint, bodies)) {
      const PointLink link(joint, bodies);
      const Scaled gain = -step.h * link.light_inverse_mass(bodies);
      points_.push_back(
          {link, gain * Scaled(joint.stiffness), gain * Scaled(joint.damping), index});
    } else {
      general_.push_back({AnchoredSpring(joint, bodies), LateralParts::of(joint), index});
    }
  }
}

void Rk4::advance(std::span<SolverBody> bodies, SpringSet& springs, Substep& step) {
  for (int stage = 0; stage <= kLastStage; ++stage) {
    add_forces(bodies, springs, step);
    rotate(stage, bodies, step);
    travel(stage, bodies, step);
  }
  if (step.is_last) measure_forces(bodies, springs, step);
}

template <class Use>
void Rk4::PointForce::evaluate(std::span<const SolverBody> bodies, Substep& step,
                               const Use& use) const {
  step.at(StepSite::Kind::spring, spring);
  step.computing("length");
  const Vec3 d = link.span(bodies);
  const bool is_damped = !speed_gain.is_zero();
  if (link.rest_length() == 0) {
    step.computing("velocity");
    const Vec3 change = stretch_gain * d;
    use(is_damped ? change + speed_gain * link.rate(bodies) : change, kAsItIs);
    return;
  }
  const Polar axis = polar(d);
  if (axis.length == 0) return;
  step.computing("velocity");
  Fix128 change = stretch_gain * (axis.length - link.rest_length());
  if (is_damped) change += speed_gain * dot(link.rate(bodies), axis.direction);
  use(change, [&](Fix128 size) { return size * axis.direction; });
}

[[gnu::flatten]] void Rk4::add_forces(std::span<SolverBody> bodies, const SpringSet& springs,
                                      Substep& step) {
  const std::span<const std::uint8_t> broken = springs.broken_flags();
  for (const PointForce& force : points_) {
    if (broken[force.spring] != 0) continue;
    force.evaluate(bodies, step, [&](const auto& change, const auto& along) {
      force.link.share(change, along, [&](std::size_t body, const Vec3& k) { gains_[body] += k; });
    });
  }
  for (GeneralForce& force : general_) {
    if (broken[force.spring] != 0) continue;
    step.at(StepSite::Kind::spring, force.spring);
    force.axial.add_force(bodies, step);
    if (!force.lateral) continue;
    force.lateral->act(Effect::deferred, bodies, step);
    force.lateral->add_surplus_force(bodies, step);
  }
}

// The stages' velocities are v, v + K₁/2, v + K₂/2 and v + K₃, so their weighted mean is
// v + (K₁ + K₂ + K₃)/6. Every stage starts from the substep's start, so only the last one's
// roundings stay in the state at their full size.
[[gnu::flatten]] void Rk4::travel(int stage, std::span<SolverBody> bodies, Substep& step) {
  const Scaled reach = reach_of(stage);
  const Scaled time = reach * step.h;
  for (Travel& own : travels_) {
    SolverBody& body = bodies[own.body];
    step.at(StepSite::Kind::body, own.body);
    step.computing("velocity");
    if (stage == 0) {
      own.start_position = body.position;
      own.start_velocity = body.velocity;
      own.first_gains = {};
    }
    Vec3 gain = body.steady_gain + std::exchange(gains_[own.body], {});
    if (body.has_pending) gain += body.take_pending().linear;
    weigh(stage, gain, own.weighted_gains);

    if (stage == kLastStage) {
      const Vec3 mean_velocity = own.start_velocity + sixth_ * own.first_gains;
      body.velocity = own.start_velocity + sixth_ * own.weighted_gains;
      step.computing("position");
      body.position = own.start_position + step.h * mean_velocity;
    } else {
      own.first_gains += gain;
      const Vec3 velocity = std::exchange(body.velocity, own.start_velocity + reach * gain);
      step.computing("position");
      body.position = own.start_position + time * velocity;
    }
  }
}

void Rk4::rotate(int stage, std::span<SolverBody> bodies, Substep& step) {
  for (Rotation& own : rotations_) {
    SolverBody& body = bodies[own.body];
    step.at(StepSite::Kind::body, own.body);
    const Quat orientation = body.orientation.quaternion();
    if (stage == 0) {
      own.start_orientation = orientation;
      own.start_spin = body.angular_velocity;
    }
    const bool is_last = stage == kLastStage;
    const Scaled reach = is_last ? sixth_ : reach_of(stage);

    step.computing("angular velocity");
    const Vec3 spin = body.angular_velocity;
    if (body.turnable) {
      const Vec3 gain = free_spin_gain(body, step.h) + body.pending.angular;
      weigh(stage, gain, own.weighted_gains);
      body.angular_velocity = own.start_spin + reach * (is_last ? own.weighted_gains : gain);
    }

    step.computing("orientation");
    const Vec3 half_angle = kHalf * step.h * spin;
    const Quat turn = Quat{0, half_angle.x, half_angle.y, half_angle.z} * orientation;
    weigh(stage, turn, own.weighted_turns);
    const Quat turned = own.start_orientation + reach * (is_last ? own.weighted_turns : turn);
    // Normalising a unit quaternion again could change its last bit.
    body.orientation = turned == own.start_orientation ? Orientation::restoring(turned)
                                                       : Orientation::normalising(turned);
  }
}

void Rk4::measure_forces(std::span<SolverBody> bodies, SpringSet& springs, Substep& step) {
  const std::span<const std::uint8_t> broken = springs.broken_flags();
  const std::span<Fix128> forces = springs.blank_forces();
  for (const PointForce& force : points_) {
    if (broken[force.spring] != 0) continue;
    force.evaluate(bodies, step, [&](const auto& change, const auto& /*along*/) {
      step.computing("force");
      forces[force.spring] = force.link.force(change, bodies, step.h);
    });
  }
  if (general_.empty()) return;
  for (GeneralForce& force : general_) {
    if (broken[force.spring] != 0) continue;
    step.at(StepSite::Kind::spring, force.spring);
    force.axial.add_force(bodies, step);
    step.computing("force");
    forces[force.spring] = force.axial.force(step.h);
  }
  for (SolverBody& body : bodies) body.take_pending();  // those were only looked at
}

}  // namespace hooke::detail
