#include "methods/sdirk2.hpp"

#include "colouring.hpp"
#include "methods/spin.hpp"

namespace hooke::detail {
namespace {

constexpr Fix128 kRootTwoFixed = Fix128::from_bits(1, 0x6A09E667F3BCC909);
constexpr Scaled kRootTwo(kRootTwoFixed);
constexpr Scaled kGamma = Scaled(2 - kRootTwoFixed).times_two_to(-1);

bool has_damper(const SpringJoint& joint) {
  return joint.damping != 0 || joint.clamps.tangent_damping != 0 ||
         joint.clamps.angular_damping != 0;
}

void move(SolverBody& body, Scaled time, const VelocityChange& at, Substep& step) {
  step.computing("position");
  body.position += time * at.linear;
  if (!body.spins) return;
  step.computing("orientation");
  body.orientation.turn(time.times_two_to(-1) * at.angular);
}

VelocityChange velocities_of(const SolverBody& body) {
  return {body.velocity, body.angular_velocity};
}

VelocityChange gained_since(const VelocityChange& earlier, const SolverBody& body, Substep& step) {
  step.computing("velocity");
  if (!body.turnable) return {.linear = body.velocity - earlier.linear};
  return {body.velocity - earlier.linear, body.angular_velocity - earlier.angular};
}

// The torque goes in at the stage's end pose, or the step would be of order 1.
void predict(SolverBody& body, Substep& step) {
  step.computing("velocity");
  body.velocity += body.steady_gain;
  move(body, step.h, velocities_of(body), step);
  if (body.steady_angular_impulse.is_zero()) return;
  step.computing("angular velocity");
  body.correct({.angular = kOne * body.spin_from(body.steady_angular_impulse)}, step);
}

}  // namespace

Scaled Sdirk2::stage_length(Scaled h) { return kGamma * h; }

Sdirk2::Sdirk2(std::span<const SolverBody> bodies, const SpringSet& springs, Substep& step)
    : tau_(stage_length(step.h)) {
  for (std::uint32_t index = 0; index < bodies.size(); ++index) {
    if (bodies[index].moves) movers_.push_back({.body = index});
    if (bodies[index].turnable) turning_.push_back(index);
  }

  const auto movable = [&](std::size_t body) { return bodies[body].movable; };
  Colouring colouring(bodies.size());
  for (const SpringJoint& joint : springs.joints())
    colouring.add(std::array{joint.body_a, joint.body_b}, movable);

  step.computing("length");
  for (const std::uint32_t index : colouring.order()) {
    const SpringJoint& joint = springs.joints()[index];
    if (!movable(joint.body_a) && !movable(joint.body_b)) continue;
    step.at(StepSite::Kind::spring, index);
    const bool is_point = PointSpring::fits(joint, bodies);
    const Slot slot{index, static_cast<std::uint32_t>(is_point ? points_.size() : general_.size()),
                    is_point};
    if (is_point) {
      points_.emplace_back(joint, bodies, tau_);
    } else {
      general_.emplace_back(joint, bodies);
    }
    slots_.push_back(slot);
    if (has_damper(joint)) damped_.push_back(slot);
    if (joint.clamps.tangent_force) with_surplus_.push_back(slot);
  }
}

template <class Visit>
void Sdirk2::sweep(std::span<const Slot> slots, Sweep way, const SpringSet& springs, Substep& step,
                   const Visit& visit) {
  const std::span<const std::uint8_t> broken = springs.broken_flags();
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const Slot& slot = slots[way == Sweep::forwards ? i : slots.size() - 1 - i];
    if (broken[slot.spring] != 0) continue;
    step.at(StepSite::Kind::spring, slot.spring);
    if (slot.is_point) {
      visit(points_[slot.solver], slot);
    } else {
      visit(general_[slot.solver], slot);
    }
  }
}

void Sdirk2::advance(std::span<SolverBody> bodies, SpringSet& springs, Substep& step) {
  tumble_all(bodies, step);
  for (Mover& mover : movers_) mover.at_start = velocities_of(bodies[mover.body]);

  const Scaled h = std::exchange(step.h, tau_);  // for the kernels, a stage is a substep
  run_stage(bodies, springs, step);
  extrapolate(bodies, step);
  run_stage(bodies, springs, step);
  step.h = h;
  tumble_all(bodies, step);

  if (!step.is_last) return;
  const std::span<Fix128> forces = springs.blank_forces();
  step.computing("force");
  sweep(slots_, Sweep::forwards, springs, step, [&](const auto& spring, const Slot& slot) {
    forces[slot.spring] = spring.force(bodies, tau_);
  });
}

void Sdirk2::tumble_all(std::span<SolverBody> bodies, Substep& step) const {
  step.computing("angular velocity");
  for (const std::uint32_t index : turning_) {
    step.at(StepSite::Kind::body, index);
    tumble(bodies[index], step.h.times_two_to(-1));
  }
}

void Sdirk2::run_stage(std::span<SolverBody> bodies, const SpringSet& springs, Substep& step) {
  for (const Mover& mover : movers_) {
    step.at(StepSite::Kind::body, mover.body);
    predict(bodies[mover.body], step);
  }
  sweep(with_surplus_, Sweep::forwards, springs, step, [&](const auto&, const Slot& slot) {
    general_[slot.solver].apply_surplus_force(bodies, step);
  });
  for (const Sweep way : {Sweep::forwards, Sweep::backwards}) {
    sweep(slots_, way, springs, step,
          [&](auto& spring, const Slot&) { spring.solve_elastic(way, bodies, step); });
  }
  if (!damped_.empty()) run_dampers(bodies, springs, step);
}

void Sdirk2::run_dampers(std::span<SolverBody> bodies, const SpringSet& springs, Substep& step) {
  for (Mover& mover : movers_) mover.before_dampers = velocities_of(bodies[mover.body]);
  for (const Sweep way : {Sweep::forwards, Sweep::backwards}) {
    sweep(damped_, way, springs, step,
          [&](auto& spring, const Slot&) { spring.solve_dampers(way, bodies, step); });
  }
  for (const Mover& mover : movers_) {
    SolverBody& body = bodies[mover.body];
    step.at(StepSite::Kind::body, mover.body);
    move(body, step.h, gained_since(mover.before_dampers, body, step), step);
  }
}

// Between the stages lies (1 − 2γ) h, which is √2 τ, and it is crossed at the first stage's rates.
void Sdirk2::extrapolate(std::span<SolverBody> bodies, Substep& step) {
  const Scaled gap = kRootTwo * tau_;
  for (const Mover& mover : movers_) {
    SolverBody& body = bodies[mover.body];
    step.at(StepSite::Kind::body, mover.body);
    move(body, gap, velocities_of(body), step);
    const VelocityChange gained = gained_since(mover.at_start, body, step);
    body.velocity += kRootTwo * gained.linear;
    if (!body.turnable) continue;
    step.computing("angular velocity");
    body.angular_velocity += kRootTwo * gained.angular;
  }
}

}  // namespace hooke::detail
