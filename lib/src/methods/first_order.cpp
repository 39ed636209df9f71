#include "methods/first_order.hpp"

namespace hooke::detail {
namespace {

constexpr SpringPass kCombined{.elastic = true, .damping = true};
constexpr SpringPass kDampersFirst{.damping = true};
constexpr SpringPass kElasticOut{.elastic = true, .comes_second = true};
constexpr SpringPass kElasticBack{.elastic = true, .comes_second = true, .resumes = true};

}  // namespace

void add_spring_forces(SpringSolver& springs, std::span<SolverBody> bodies, Substep& step) {
  springs.sweep(kForcePass, Sweep::forwards, LateralParts::kEveryPart, bodies, step);
  springs.add_surplus_forces(Effect::deferred, bodies, step);
}

SpringSolver first_order_springs(Method method, const SpringStore& store,
                                 std::span<const SolverBody> bodies, Substep& step) {
  if (method == Method::symmetric) return {store, bodies, kElasticOut, kDampersFirst, step};
  const SpringPass only = method == Method::xpbd ? kCombined : kForcePass;
  return {store, bodies, only, only, step};
}

void advance_first_order(Method method, Bodies& bodies, SpringSolver& springs, Substep& step) {
  const std::span<SolverBody> all = bodies.all();
  if (method == Method::explicit_forces) {
    add_spring_forces(springs, all, step);
  } else {
    springs.add_surplus_forces(Effect::deferred, all, step);
  }

  bodies.drive(step);
  bodies.fly(step);
  bodies.spin(step);

  if (method == Method::xpbd) {
    springs.sweep(kCombined, Sweep::forwards, LateralParts::kEveryPart, all, step);
  } else if (method == Method::symmetric) {
    springs.sweep(kDampersFirst, Sweep::forwards, {}, all, step);
    springs.sweep(kElasticOut, Sweep::forwards, {}, all, step);
    springs.sweep(kElasticBack, Sweep::backwards, {}, all, step);
    springs.sweep({}, Sweep::forwards, LateralParts::kEveryPart, all, step);
  }
}

}  // namespace hooke::detail
