#pragma once

#include "laws/spring_link.hpp"

namespace reference {

/// Jᵀp, for the clamp's constraint C = a − n.
template <class Real>
struct ClampImpulse {
  Vector<Real> linear;  ///< on the far body; the near one takes its opposite
  Vector<Real> near_angular;
  Vector<Real> far_angular;
};

/// Applies Jᵀp for p = `rule(C, tr W)`, with W = J M⁻¹ Jᵀ, and returns p. At d = 0 there is none.
template <class Real, class Rule>
Vector<Real> push_clamp(const Clamp<Real>& clamp, const Real& h, const Rule& rule) {
  const Span<Real> span = clamp.span();
  const auto axis = span.axis();
  if (!axis) return {};
  RigidBody<Real>& near = *span.from.body;
  RigidBody<Real>& far = *span.to.body;
  const Vector<Real> a = clamp.direction.in_world();

  const auto impulse_of = [&](const Vector<Real>& p) {
    const Vector<Real> linear = -across(p, axis->direction) / axis->length;
    return ClampImpulse<Real>{.linear = linear,
                              .near_angular = cross(a, p) - cross(span.from.arm, linear),
                              .far_angular = cross(span.to.arm, linear)};
  };

  Real trace = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const ClampImpulse<Real> row = impulse_of(Vector<Real>::unit(i));
    trace += (near.inverse_mass + far.inverse_mass) * squared_norm(row.linear) +
             dot(row.near_angular, near.spin_from(row.near_angular)) +
             dot(row.far_angular, far.spin_from(row.far_angular));
  }

  Vector<Real> p = rule(a - axis->direction, trace);
  const ClampImpulse<Real> impulse = impulse_of(p);
  near.push(-impulse.linear, h);
  near.twist(impulse.near_angular, h);
  far.push(impulse.linear, h);
  far.twist(impulse.far_angular, h);
  return p;
}

/// p = −h κ C / (1 + 4 h² κ tr W). The trace bounds W from above, so a long substep softens the
/// clamp and cannot overshoot.
template <class Real>
void solve_clamp(const Clamp<Real>& clamp, const Real& kappa, const Real& h) {
  if (kappa == 0) return;
  push_clamp(clamp, h, [&](const Vector<Real>& error, const Real& trace) {
    return -h * kappa / (1 + 4 * h * h * kappa * trace) * error;
  });
}

}  // namespace reference
