#include "springs/anchored_spring.hpp"

#include <algorithm>

namespace hooke::detail {
namespace {

Scaled leverage(const SolverBody& body, const Vec3& anchor) {
  return Scaled(length(anchor)) *
         *std::max_element(body.inverse_inertia.begin(), body.inverse_inertia.end());
}

}  // namespace

AnchoredSpring::AnchoredSpring(const SpringJoint& joint, std::span<const SolverBody> bodies)
    : a_(joint.body_a),
      b_(joint.body_b),
      anchor_a_(joint.local_anchor_a),
      anchor_b_(joint.local_anchor_b),
      rest_length_(joint.rest_length),
      k_(joint.stiffness),
      c_(joint.damping),
      leverage_(leverage(bodies[a_], anchor_a_) + leverage(bodies[b_], anchor_b_)) {}

template <class Axial, class Isotropic>
void AnchoredSpring::with_axes(std::span<SolverBody> bodies, Substep& step, const Axial& axial,
                               const Isotropic& isotropic) const {
  step.computing("length");
  const SpringSpan span(bodies[a_], anchor_a_, bodies[b_], anchor_b_);
  const auto axis_along = [&](const Vec3& direction) {
    step.computing("velocity");
    return Axis(bodies[b_], Jacobian::at(span.arm_b, direction), bodies[a_],
                Jacobian::at(span.arm_a, direction));
  };
  if (rest_length_ == 0) {
    isotropic(Triad(axis_along), span.d);
  } else if (!span.d.is_zero()) {
    const Polar line = polar(span.d);
    axial(axis_along(line.direction.vector()), line.length - rest_length_);
  }
}

void AnchoredSpring::solve(SpringPass pass, std::span<SolverBody> bodies, Substep& step) {
  if (pass != SpringPass::elastic) total_ = lambda_ = {};
  with_axes(
      bodies, step,
      [&](const Axis& axis, Fix128 stretch) { solve_along_axis(pass, axis, stretch, step); },
      [&](const Triad& triad, const Vec3& d) { solve_isotropic(pass, triad, d, step); });
}

void AnchoredSpring::solve_along_axis(SpringPass pass, const Axis& axis, Fix128 stretch,
                                      Substep& step) {
  // Tension on an off-centre anchor is itself a torsion spring, which this step takes explicitly.
  // Dividing k and c by 1 + h² k |C| Σ |r|/I_min keeps that stable.
  const Scaled h = step.h;
  const Scaled softened_h = h / (kOne + h * h * k_ * abs(Scaled(stretch)) * leverage_);
  const Scaled kh = pass == SpringPass::damper ? Scaled() : k_ * softened_h;
  const Scaled ch = c_ * softened_h;
  const Scaled w = axis.inverse_mass();

  const Scaled resistance =
      pass == SpringPass::elastic ? (kOne + ch * w) * lambda_[0] : ch * Scaled(axis.speed());
  const Scaled p = -(kh * Scaled(stretch) + resistance) / (kOne + (kh * h + ch) * w);
  if (pass == SpringPass::elastic) lambda_[0] += p;
  total_[0] += p;
  axis.apply(p, Effect::pose, step);
}

void AnchoredSpring::solve_isotropic(SpringPass pass, const Triad& triad, const Vec3& d,
                                     Substep& step) {
  const Scaled kh = pass == SpringPass::damper ? Scaled() : k_ * step.h;
  const Scaled ch = c_ * step.h;
  Scaled3 b = times(-kh, d);
  if (pass == SpringPass::elastic) {
    const Scaled3 response = triad.response(lambda_);
    for (std::size_t i = 0; i < 3; ++i) b[i] -= lambda_[i] + ch * response[i];
  } else {
    const Scaled3 drag = times(ch, triad.speeds());
    for (std::size_t i = 0; i < 3; ++i) b[i] -= drag[i];
  }

  const Scaled3 p = triad.solve(kh * step.h + ch, b);
  for (std::size_t i = 0; i < 3; ++i) {
    if (pass == SpringPass::elastic) lambda_[i] += p[i];
    total_[i] += p[i];
  }
  triad.apply(p, Effect::pose, step);
}

// Δλ = −((1 + k h² w) λ + c h u) / (1 + (k h² + c h) w), where the damper's λ is what the elastic
// passes did not add to the total.
void AnchoredSpring::solve_late_damper(Scaled c, std::span<SolverBody> bodies, Substep& step) {
  if (c.is_zero()) return;
  const Scaled elastic = k_ * step.h * step.h;
  const Scaled viscous = c * step.h;
  const Scaled3 own{total_[0] - lambda_[0], total_[1] - lambda_[1], total_[2] - lambda_[2]};
  with_axes(
      bodies, step,
      [&](const Axis& axis, Fix128 /*stretch*/) {
        const Scaled w = axis.inverse_mass();
        const Scaled p = -((kOne + elastic * w) * own[0] + viscous * Scaled(axis.speed())) /
                         (kOne + (elastic + viscous) * w);
        total_[0] += p;
        axis.apply(p, Effect::velocity, step);
      },
      [&](const Triad& triad, const Vec3& /*d*/) {
        const Scaled3 response = triad.response(own);
        Scaled3 b = times(-viscous, triad.speeds());
        for (std::size_t i = 0; i < 3; ++i) b[i] -= own[i] + elastic * response[i];
        const Scaled3 p = triad.solve(elastic + viscous, b);
        for (std::size_t i = 0; i < 3; ++i) total_[i] += p[i];
        triad.apply(p, Effect::velocity, step);
      });
}

void AnchoredSpring::add_force(std::span<SolverBody> bodies, Substep& step) {
  const auto impulse = [&](Fix128 stretch, Fix128 speed) {
    return -step.h * (k_ * Scaled(stretch) + c_ * Scaled(speed));
  };
  total_ = {};
  with_axes(
      bodies, step,
      [&](const Axis& axis, Fix128 stretch) {
        total_[0] = impulse(stretch, axis.speed());
        axis.apply(total_[0], Effect::deferred, step);
      },
      [&](const Triad& triad, const Vec3& d) {
        const Vec3 u = triad.speeds();
        total_ = {impulse(d.x, u.x), impulse(d.y, u.y), impulse(d.z, u.z)};
        triad.apply(total_, Effect::deferred, step);
      });
}

Fix128 AnchoredSpring::force(Scaled h) const {
  if (rest_length_ != 0) return (-total_[0] / h).to_fix();
  return polar(kOne / h * ScaledVec::of(total_)).length;
}

}  // namespace hooke::detail
