#include "methods/first_order.hpp"

namespace hooke::detail {
namespace {

constexpr SpringPass kCombined{.elastic = true, .damping = true};
constexpr SpringPass kDampersFirst{.damping = true};
constexpr SpringPass kElasticOut{.elastic = true, .comes_second = true};
constexpr SpringPass kElasticBack{.elastic = true, .comes_second = true, .resumes = true};

void predict_bodies(Bodies& bodies, Forcing& forcing, const Instant& loaded_at, Substep& step) {
  forcing.defer_loads(bodies.all(), loaded_at, Forcing::Part::both, step);
  bodies.drive(step);
  bodies.fly(step);
  forcing.place(bodies.all(), {step.end}, step);
  bodies.spin(step);
}

}  // namespace

void add_spring_forces(SpringSolver& springs, std::span<SolverBody> bodies, Substep& step) {
  springs.sweep(kForcePass, Sweep::forwards, LateralParts::kEveryPart, bodies, step);
  springs.add_surplus_forces(Effect::deferred, bodies, step);
}

SpringSolver xpbd_springs(const SpringStore& store, std::span<const SolverBody> bodies,
                          Substep& step) {
  return {store, bodies, kCombined, kCombined, step};
}

SpringSolver symmetric_springs(const SpringStore& store, std::span<const SolverBody> bodies,
                               Substep& step) {
  return {store, bodies, kElasticOut, kDampersFirst, step};
}

SpringSolver springs_as_forces(const SpringStore& store, std::span<const SolverBody> bodies,
                               Substep& step) {
  return {store, bodies, kForcePass, kForcePass, step};
}

void advance_xpbd(Bodies& bodies, Forcing& forcing, SpringSolver& springs, Substep& step) {
  const std::span<SolverBody> all = bodies.all();
  springs.add_surplus_forces(Effect::deferred, all, step);
  predict_bodies(bodies, forcing, {step.end}, step);
  springs.sweep(kCombined, Sweep::forwards, LateralParts::kEveryPart, all, step);
}

void advance_symmetric(Bodies& bodies, Forcing& forcing, SpringSolver& springs, Substep& step) {
  const std::span<SolverBody> all = bodies.all();
  springs.add_surplus_forces(Effect::deferred, all, step);
  predict_bodies(bodies, forcing, {step.end}, step);
  springs.sweep(kDampersFirst, Sweep::forwards, {}, all, step);
  springs.sweep(kElasticOut, Sweep::forwards, {}, all, step);
  springs.sweep(kElasticBack, Sweep::backwards, {}, all, step);
  springs.sweep({}, Sweep::forwards, LateralParts::kEveryPart, all, step);
}

void advance_explicit(Bodies& bodies, Forcing& forcing, SpringSolver& springs, Substep& step) {
  add_spring_forces(springs, bodies.all(), step);
  predict_bodies(bodies, forcing, {step.start, Side::after}, step);
}

}  // namespace hooke::detail
