#pragma once

// The dampers that do not act along a spring's axis.

#include "laws/spring_link.hpp"

namespace reference {

/// The p of (I + α P W P) p = b, with P = I − n nᵀ and b across n.
template <class Real>
Vector<Real> solve_across(const Span<Real>& span, const Vector<Real>& n, const Real& alpha,
                          const Vector<Real>& b) {
  // p has no part along n, so the matrix may hold anything there. Holding w keeps it well
  // conditioned however large α is.
  const Real w = span.from.body->inverse_mass + span.to.body->inverse_mass;
  const auto projected = [&](const Vector<Real>& p) {
    return across(span.response(across(p, n)), n) + w * dot(p, n) * n;
  };
  return solve_implicit(alpha, projected, b);
}

/// (I + h c P W P) p = −h c P u
template <class Real>
void damp_across(const Span<Real>& span, const Vector<Real>& n, const Real& c, const Real& h) {
  span.push(solve_across<Real>(span, n, h * c, -h * c * across(span.velocity(), n)), h);
}

/// What an isotropic damper adds to the axial one, on a spring with a rest length.
template <class Real>
void solve_transverse_damper(const SpringLink<Real>& spring, const Real& h) {
  if (spring.given.damping == 0) return;
  const Span<Real> span = spring.span();
  if (const auto axis = span.axis()) damp_across(span, axis->direction, spring.given.damping, h);
}

/// Acts between the far anchor and the clamped body's own point in the same place.
template <class Real>
void solve_tangent_damper(const Clamp<Real>& clamp, const Real& c, const Real& h) {
  if (c == 0) return;
  const Span<Real> span = clamp.span();
  if (const auto axis = span.axis()) damp_across(span.closed(), axis->direction, c, h);
}

/// (I + h c (I_a⁻¹ + I_b⁻¹)) p = −h c (ω_b − ω_a), with +p on b.
template <class Real>
void solve_angular_damper(RigidBody<Real>& a, RigidBody<Real>& b, const Real& c, const Real& h) {
  if (c == 0) return;
  const auto response = [&](const Vector<Real>& p) { return a.spin_from(p) + b.spin_from(p); };
  const Vector<Real> impulse =
      solve_implicit(h * c, response, -h * c * (b.angular_velocity - a.angular_velocity));
  a.twist(-impulse, h);
  b.twist(impulse, h);
}

}  // namespace reference
