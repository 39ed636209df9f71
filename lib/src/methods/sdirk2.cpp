#include "methods/sdirk2.hpp"

#include "bodies/each_body.hpp"
#include "methods/spin.hpp"

namespace hooke::detail {
namespace {

constexpr Fix128 kRootTwoFixed = Fix128::from_bits(1, 0x6A09E667F3BCC909);
constexpr Scaled kRootTwo(kRootTwoFixed);
constexpr Scaled kGamma = Scaled(2 - kRootTwoFixed).times_two_to(-1);

constexpr SpringPass kElastic{.elastic = true};
constexpr SpringPass kDampers{.damping = true, .comes_second = true, .effect = Effect::velocity};
constexpr std::array kElasticParts{LateralParts::kClampA, LateralParts::kClampB};
constexpr std::array kDamperParts{LateralParts::kSideways, LateralParts::kTangentA,
                                  LateralParts::kTangentB, LateralParts::kAngular};

void sweep_both_ways(SpringSolver& springs, SpringPass pass, SpringSolver::Parts parts,
                     std::span<SolverBody> bodies, Substep& step) {
  springs.sweep(pass, Sweep::forwards, parts, bodies, step);
  pass.resumes = true;
  springs.sweep(pass, Sweep::backwards, parts, bodies, step);
}

VelocityChange velocities_of(const SolverBody& body) {
  return {body.velocity, body.angular_velocity()};
}

VelocityChange gained_since(const VelocityChange& earlier, const SolverBody& body, Substep& step) {
  step.computing("velocity");
  if (!body.turnable) return {.linear = body.velocity - earlier.linear};
  return {body.velocity - earlier.linear, body.angular_velocity() - earlier.angular};
}

void turn_freely(SolverBody& body, Substep& step) {
  body.move({.angular = body.angular_velocity()}, step.h, step);
}

void take_torques(SolverBody& body, const Vec3& loads_gain, Substep& step) {
  const ScaledVec& impulse = body.detail().steady_angular_impulse;
  if (impulse.is_zero() && loads_gain.is_zero()) return;
  step.computing("angular velocity");
  body.correct({.angular = kOne * body.spin_from(impulse) + loads_gain}, step);
}

}  // namespace

Scaled Sdirk2::stage_length(Scaled h) { return kGamma * h; }

SpringSolver Sdirk2::springs_of(const SpringStore& store, std::span<const SolverBody> bodies,
                                Substep& step) {
  return {store, bodies, kElastic, kDampers, step};
}

Sdirk2::Sdirk2(std::span<const SolverBody> bodies) {
  for (std::uint32_t index = 0; index < bodies.size(); ++index) {
    if (!bodies[index].moves) continue;
    movers_.push_back({.body = index});
    if (bodies[index].spins) spinning_.push_back(index);
  }
}

void Sdirk2::advance(Scaled h, Bodies& bodies, Forcing& forcing, SpringSolver& springs,
                     Substep& step) {
  const std::span<SolverBody> all = bodies.all();
  tumble_all(h.times_two_to(-1), all, step);
  for_each_body(movers_, all, step, [](Mover& mover, const SolverBody& body, Substep&) {
    mover.at_start = velocities_of(body);
  });
  run_stage({step.start + step.h.to_fix()}, bodies, forcing, springs, step);
  extrapolate(all, step);
  run_stage({step.end}, bodies, forcing, springs, step);
  tumble_all(h.times_two_to(-1), all, step);
}

void Sdirk2::tumble_all(Scaled duration, std::span<SolverBody> bodies, Substep& step) const {
  step.computing("angular velocity");
  for_each_body(spinning_, bodies, step, [duration](auto, SolverBody& body, Substep&) {
    if (body.turnable) tumble(body.own(), duration);
  });
}

void Sdirk2::run_stage(const Instant& end, Bodies& bodies, Forcing& forcing, SpringSolver& springs,
                       Substep& step) {
  const std::span<SolverBody> all = bodies.all();
  forcing.defer_loads(all, end, Forcing::Part::force, step);
  bodies.drive(step);
  bodies.fly(step);
  forcing.place(all, end, step);
  predict_rotations(end, all, forcing, step);
  springs.add_surplus_forces(Effect::pose, all, step);
  sweep_both_ways(springs, kElastic, kElasticParts, all, step);
  if (springs.has_dampers()) run_dampers(all, springs, step);
}

// Torques go in at the stage's end pose, or the step would be of order 1.
void Sdirk2::predict_rotations(const Instant& end, std::span<SolverBody> bodies, Forcing& forcing,
                               Substep& step) const {
  const bool is_loaded = !forcing.loads().empty();
  for_each_body(spinning_, bodies, step, [is_loaded](auto, SolverBody& body, Substep& own) {
    turn_freely(body, own);
    if (!is_loaded) take_torques(body, {}, own);
  });
  if (!is_loaded) return;
  forcing.defer_loads(bodies, end, Forcing::Part::torque, step);
  for_each_body(spinning_, bodies, step, [](auto, SolverBody& body, Substep& own) {
    take_torques(body, std::exchange(body.own().pending, {}).angular, own);
  });
}

void Sdirk2::run_dampers(std::span<SolverBody> bodies, SpringSolver& springs, Substep& step) {
  for_each_body(movers_, bodies, step, [](Mover& mover, const SolverBody& body, Substep&) {
    mover.before_dampers = velocities_of(body);
  });
  sweep_both_ways(springs, kDampers, kDamperParts, bodies, step);
  for_each_body(movers_, bodies, step, [](const Mover& mover, SolverBody& body, Substep& own) {
    body.move(gained_since(mover.before_dampers, body, own), own.h, own);
  });
}

// Between the stages lies (1 − 2γ) h, which is √2 τ, and it is crossed at the first stage's rates.
void Sdirk2::extrapolate(std::span<SolverBody> bodies, Substep& step) {
  const Scaled gap = kRootTwo * step.h;
  for_each_body(movers_, bodies, step, [gap](const Mover& mover, SolverBody& body, Substep& own) {
    body.move(velocities_of(body), gap, own);
    const VelocityChange gained = gained_since(mover.at_start, body, own);
    body.velocity += kRootTwo * gained.linear;
    if (!body.turnable) return;
    own.computing("angular velocity");
    body.own().angular_velocity += kRootTwo * gained.angular;
  });
}

}  // namespace hooke::detail
