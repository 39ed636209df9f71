#pragma once

// The implicit solves along a spring. Each applies an impulse and returns it.

#include "laws/spring_link.hpp"

namespace reference {

/// A spring with a rest length, as the present poses have it.
template <class Real>
struct AxialTerms {
  Vector<Real> n;
  Real extension;
  Real w;
  Real k;
  Real c;
};

/// Tension on an off-centre anchor is a stiff torsion spring, which the linearisation misses. So k
/// and c are divided by 1 + h² k ||d| − L| Σ |r|/I_min. At d = 0 there are no terms.
template <class Real>
std::optional<AxialTerms<Real>> axial_terms(const Spring<Real>& spring, const Span<Real>& span,
                                            const Real& h) {
  const auto axis = span.axis();
  if (!axis) return std::nullopt;
  AxialTerms<Real> terms{.n = axis->direction,
                         .extension = axis->length - spring.rest_length,
                         .w = span.inverse_mass_along(axis->direction),
                         .k = spring.stiffness,
                         .c = spring.damping};
  if (span.from.has_leverage() || span.to.has_leverage()) {
    const Real leverage = norm(span.from.arm) * span.from.body->largest_inverse_inertia() +
                          norm(span.to.arm) * span.to.body->largest_inverse_inertia();
    const Real softening = 1 + h * h * spring.stiffness * abs(terms.extension) * leverage;
    terms.k /= softening;
    terms.c /= softening;
  }
  return terms;
}

/// Applies the impulse `rule(terms)` along the axis of a spring with a rest length.
template <class Real, class Rule>
AxialLoad<Real> push_along(const SpringLink<Real>& spring, const Span<Real>& span, const Real& h,
                           const Rule& rule) {
  const auto terms = axial_terms(spring.given, span, h);
  if (!terms) return {};
  const Real impulse = rule(*terms);
  span.push(impulse * terms->n, h);
  return {.along = impulse};
}

/// Applies the impulse p of (I + α W) p = b to a spring with no rest length.
template <class Real>
AxialLoad<Real> push_whole(const Span<Real>& span, const Real& h, const Real& alpha,
                           const Vector<Real>& b) {
  const Vector<Real> impulse = span.implicit(alpha, b);
  span.push(impulse, h);
  return {.whole = impulse};
}

/// Method xpbd: a damped XPBD constraint (Macklin, Müller and Chentanez 2016, eq. 26).
///   L > 0:  p = −h (k (|d| − L) + c u·n) / (1 + (k h² + c h) w)
///   L = 0:  (I + (k h² + c h) W) p = −h (k d + c u)
template <class Real>
AxialLoad<Real> solve_damped_spring(const SpringLink<Real>& spring, const Real& h) {
  const Span<Real> span = spring.span();
  const Vector<Real> u = span.velocity();
  if (spring.has_length()) {
    return push_along(spring, span, h, [&](const AxialTerms<Real>& t) {
      return -h * (t.k * t.extension + t.c * dot(u, t.n)) / (1 + (t.k * h + t.c) * h * t.w);
    });
  }
  const Real& k = spring.given.stiffness;
  const Real& c = spring.given.damping;
  return push_whole(span, h, (k * h + c) * h, -h * (k * span.separation() + c * u));
}

/// Method symmetric, first pass: the damper alone.
///   L > 0:  p = −h c u·n / (1 + c h w)
///   L = 0:  (I + c h W) p = −h c u
template <class Real>
AxialLoad<Real> solve_axial_damper(const SpringLink<Real>& spring, const Real& h) {
  const Real& c = spring.given.damping;
  if (c == 0) return {};
  const Span<Real> span = spring.span();
  const Vector<Real> u = span.velocity();
  if (!spring.has_length()) return push_whole(span, h, c * h, -h * c * u);
  return push_along(spring, span, h, [&](const AxialTerms<Real>& t) {
    return -h * t.c * dot(u, t.n) / (1 + t.c * h * t.w);
  });
}

/// Method symmetric, second and third pass: the spring, which has given the impulse λ so far.
///   L > 0:  Δλ = −(λ + h k' (|d| − L)) / (1 + k' h² w),  k' = k / (1 + c h w)
///   L = 0:  (I + (c h + k h²) W) Δλ = −((I + c h W) λ + h k d)
template <class Real>
AxialLoad<Real> solve_axial_stiffness(const SpringLink<Real>& spring, const AxialLoad<Real>& lambda,
                                      const Real& h) {
  const Span<Real> span = spring.span();
  if (spring.has_length()) {
    return push_along(spring, span, h, [&](const AxialTerms<Real>& t) {
      const Real k = t.k / (1 + t.c * h * t.w);
      return -(lambda.along + h * k * t.extension) / (1 + k * h * h * t.w);
    });
  }
  const Real& k = spring.given.stiffness;
  const Real& c = spring.given.damping;
  const Vector<Real> given = lambda.whole + c * h * span.response(lambda.whole);
  return push_whole(span, h, (k * h + c) * h, -(given + h * k * span.separation()));
}

}  // namespace reference
