#pragma once

// The forces of a spring and its clamps, as functions of the present poses and velocities. They
// are added to the bodies' `force` and `torque`.

#include "laws/spring_link.hpp"

namespace reference {

/// L = 0: F = −k d − c u.  L > 0: F = −(k (|d| − L) + c u·n) n, and −c P u if isotropic.
template <class Real>
AxialLoad<Real> add_axial_force(const SpringLink<Real>& spring) {
  const Real& k = spring.given.stiffness;
  const Real& c = spring.given.damping;
  const Span<Real> span = spring.span();
  const Vector<Real> u = span.velocity();
  if (!spring.has_length()) {
    const Vector<Real> force = -(k * span.separation() + c * u);
    span.add_force(force);
    return {.whole = force};
  }
  const auto axis = span.axis();
  if (!axis) return {};
  const Vector<Real>& n = axis->direction;
  const Real force = -(k * (axis->length - spring.given.rest_length) + c * dot(u, n));
  span.add_force(force * n);
  if (spring.given.isotropic_damper) span.add_force(-c * across(u, n));
  return {.along = force};
}

/// The energy κ (1 − a·n) gives a torque κ a × n and a force (κ/|d|) P a. The tangent damper
/// opposes the far anchor's motion across the axis, as the clamped body sees it.
template <class Real>
void add_clamp_forces(const Spring<Real>& spring, const Clamp<Real>& clamp) {
  const Span<Real> span = clamp.span();
  const auto axis = span.axis();
  if (!axis) return;
  const Vector<Real> a = clamp.direction.in_world();
  const Vector<Real>& n = axis->direction;
  span.from.body->torque += spring.clamp_torque * cross(a, n);
  span.add_force(spring.clamp_force.value_or(spring.clamp_torque / axis->length) * across(a, n));

  const Span<Real> contact = span.closed();
  contact.add_force(-spring.clamp_damping * across(contact.velocity(), n));
}

/// The whole law. Returns the axial force.
template <class Real>
AxialLoad<Real> add_spring_forces(const SpringLink<Real>& spring) {
  if (!spring.acts()) return {};
  if (!spring.clamps.empty()) {
    for (const Clamp<Real>& clamp : spring.clamps) add_clamp_forces(spring.given, clamp);
    RigidBody<Real>& a = spring.anchor_a.body();
    RigidBody<Real>& b = spring.anchor_b.body();
    const Vector<Real> drag =
        spring.given.clamp_angular_damping * (b.angular_velocity - a.angular_velocity);
    a.torque += drag;
    b.torque -= drag;
  }
  return add_axial_force(spring);
}

/// (f − κ/|d|) P a: the part of a tangent force factor f that no energy accounts for, and that
/// the implicit methods therefore take explicitly.
template <class Real>
void add_excess_tangent_forces(const SpringLink<Real>& spring) {
  if (!spring.given.clamp_force || !spring.acts()) return;
  for (const Clamp<Real>& clamp : spring.clamps) {
    const Span<Real> span = clamp.span();
    if (const auto axis = span.axis()) {
      const Real excess = *spring.given.clamp_force - spring.given.clamp_torque / axis->length;
      span.add_force(excess * across(clamp.direction.in_world(), axis->direction));
    }
  }
}

/// ½ k (|d| − L)² + Σ κ (1 − a·n)
template <class Real>
Real stored_energy(const SpringLink<Real>& spring) {
  Real energy = spring.given.stiffness * square(spring.extension()) / 2;
  for (const Clamp<Real>& clamp : spring.clamps) {
    if (const auto axis = clamp.span().axis()) {
      energy += spring.given.clamp_torque * (1 - dot(clamp.direction.in_world(), axis->direction));
    }
  }
  return energy;
}

}  // namespace reference
