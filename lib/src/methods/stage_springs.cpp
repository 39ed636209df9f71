#include "methods/stage_springs.hpp"

namespace hooke::detail {
namespace {

SpringJoint undamped(SpringJoint joint) {
  joint.damping = 0;
  return joint;
}

}  // namespace

StagePointSpring::StagePointSpring(const SpringJoint& joint, std::span<const SolverBody> bodies,
                                   Scaled tau)
    : link_(joint, bodies) {
  const Scaled w = link_.inverse_mass(bodies);
  const Scaled light_w = link_.light_inverse_mass(bodies);
  const Scaled k_tau = Scaled(joint.stiffness) * tau;
  const Scaled c_tau = Scaled(joint.damping) * tau;
  const Scaled elastic = kOne + k_tau * tau * w;
  const Scaled both = elastic + c_tau * w;
  elastic_ = {.gain = -k_tau * light_w / elastic, .lambda_gain = -kOne / elastic};
  damper_ = {.gain = -c_tau * light_w / both, .lambda_gain = -elastic / both};
}

Fix128 StagePointSpring::Part::solve(Sweep sweep, Fix128 error, std::size_t component) {
  Fix128& own = lambda[component];
  if (sweep == Sweep::forwards) return own = gain * error;
  const Fix128 change = gain * error + lambda_gain * own;
  own += change;
  return change;
}

Vec3 StagePointSpring::Part::solve(Sweep sweep, const Vec3& error) {
  return {solve(sweep, error.x, 0), solve(sweep, error.y, 1), solve(sweep, error.z, 2)};
}

[[gnu::flatten]] void StagePointSpring::solve_elastic(Sweep sweep, std::span<SolverBody> bodies,
                                                      Substep& step) {
  const auto correct = [&](const auto& error, const auto& along) {
    step.computing("velocity");
    const auto change = elastic_.solve(sweep, error);
    link_.share(change, along, [&](std::size_t i, const Vec3& v) { bodies[i].velocity += v; });
    step.computing("position");
    link_.share(step.h * change, along,
                [&](std::size_t i, const Vec3& x) { bodies[i].position += x; });
  };
  step.computing("length");
  const Vec3 d = link_.span(bodies);
  if (link_.rest_length() == 0) {
    correct(d, kAsItIs);
  } else if (const Polar axis = polar(d); axis.length != 0) {
    correct(axis.length - link_.rest_length(), [&](Fix128 size) { return size * axis.direction; });
  } else if (sweep == Sweep::forwards) {
    elastic_.lambda = {};
  }
}

[[gnu::flatten]] void StagePointSpring::solve_dampers(Sweep sweep, std::span<SolverBody> bodies,
                                                      Substep& step) {
  if (link_.rest_length() != 0 && sweep == Sweep::forwards) {
    step.computing("length");
    damper_axis_ = polar(link_.span(bodies)).direction;  // zero, if d is, and then so is Δλ
  }
  step.computing("velocity");
  const Vec3 u = link_.rate(bodies);
  const auto accelerate = [&](std::size_t i, const Vec3& v) { bodies[i].velocity += v; };
  if (link_.rest_length() == 0) {
    link_.share(damper_.solve(sweep, u), kAsItIs, accelerate);
  } else {
    const auto along = [&](Fix128 size) { return size * damper_axis_; };
    link_.share(damper_.solve(sweep, dot(u, damper_axis_)), along, accelerate);
  }
}

Fix128 StagePointSpring::force(std::span<const SolverBody> bodies, Scaled tau) const {
  const Vec3 total = elastic_.lambda + damper_.lambda;
  return link_.rest_length() == 0 ? link_.force(total, bodies, tau)
                                  : link_.force(total.x, bodies, tau);
}

StageSpring::StageSpring(const SpringJoint& joint, std::span<const SolverBody> bodies)
    : axial_(undamped(joint), bodies), damping_(joint.damping), lateral_(LateralParts::of(joint)) {}

void StageSpring::apply_surplus_force(std::span<SolverBody> bodies, Substep& step) const {
  if (lateral_) lateral_->add_surplus_force(bodies, step, Effect::pose);
}

void StageSpring::solve_lateral(std::span<const LateralParts::Part> parts, Sweep sweep,
                                Effect effect, std::span<SolverBody> bodies, Substep& step) {
  if (!lateral_) return;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const LateralParts::Part part = parts[sweep == Sweep::forwards ? i : parts.size() - 1 - i];
    if (sweep == Sweep::forwards) lambdas_[part] = {};
    lateral_->solve(part, lambdas_[part], effect, bodies, step);
  }
}

void StageSpring::solve_elastic(Sweep sweep, std::span<SolverBody> bodies, Substep& step) {
  static constexpr std::array kClamps{LateralParts::kClampA, LateralParts::kClampB};
  if (sweep == Sweep::forwards) {
    axial_.forget_impulses();
    axial_.solve(SpringPass::elastic, bodies, step);
  }
  solve_lateral(kClamps, sweep, Effect::pose, bodies, step);
  if (sweep == Sweep::backwards) axial_.solve(SpringPass::elastic, bodies, step);
}

void StageSpring::solve_dampers(Sweep sweep, std::span<SolverBody> bodies, Substep& step) {
  static constexpr std::array kDampers{LateralParts::kSideways, LateralParts::kTangentA,
                                       LateralParts::kTangentB, LateralParts::kAngular};
  if (sweep == Sweep::forwards) axial_.solve_late_damper(damping_, bodies, step);
  solve_lateral(kDampers, sweep, Effect::velocity, bodies, step);
  if (sweep == Sweep::backwards) axial_.solve_late_damper(damping_, bodies, step);
}

}  // namespace hooke::detail
