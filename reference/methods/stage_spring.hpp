#pragma once

#include <array>

#include "methods/axial_spring.hpp"
#include "methods/clamp.hpp"
#include "methods/dampers.hpp"

namespace reference {

enum class Sweep { forwards, backwards };

/// A spring in one stage of method sdirk2: a backward Euler step of length τ, in which each of its
/// parts accumulates an impulse λ of its own. Elastic parts move poses; dampers do not.
template <class Real>
class StageSpring {
 public:
  StageSpring(const SpringLink<Real>& spring, const Real& tau) : spring_(spring), tau_(tau) {}

  /// τ (f − κ/|d|) P a
  void apply_tangent_factors() const {
    const Spring<Real>& given = spring_.given;
    if (!given.clamp_force) return;
    for (const Clamp<Real>& clamp : spring_.clamps) {
      const Span<Real> span = clamp.span();
      if (const auto axis = span.axis()) {
        const Real excess = *given.clamp_force - given.clamp_torque / axis->length;
        span.push(tau_ * excess * across(clamp.direction.in_world(), axis->direction), tau_);
      }
    }
  }

  void solve_elastic_parts(Sweep sweep) {
    const std::size_t count = spring_.clamps.size();
    if (sweep == Sweep::forwards) stretch();
    for (std::size_t i = 0; i < count; ++i) bend(sweep == Sweep::forwards ? i : count - 1 - i);
    if (sweep == Sweep::backwards) stretch();
  }

  void solve_dampers(Sweep sweep) {
    const Spring<Real>& given = spring_.given;
    if (given.damping == 0 && given.clamp_damping == 0 && given.clamp_angular_damping == 0) return;
    const Span<Real> span = spring_.span();
    if (!spring_.has_length()) return damp_whole(span);
    const auto axis = span.axis();
    if (!axis) return;
    const Vector<Real>& n = axis->direction;
    const auto tangent = [&](std::size_t i) {
      if (i < spring_.clamps.size())
        damp_sideways(spring_.clamps[i].span().closed(), n, given.clamp_damping, tangent_[i]);
    };
    constexpr int kParts = 5;
    for (int i = 0; i < kParts; ++i) {
      const int part = sweep == Sweep::forwards ? i : kParts - 1 - i;
      if (part == 0) damp_along(span, n);
      if (part == 1 && given.isotropic_damper) damp_sideways(span, n, given.damping, sideways_);
      if (part == 2) tangent(0);
      if (part == 3) tangent(1);
      if (part == 4 && !spring_.clamps.empty()) damp_spin();
    }
  }

  /// Of its axis and its axial damper together.
  [[nodiscard]] AxialLoad<Real> force() const {
    AxialLoad<Real> impulse = axis_;
    impulse += damper_;
    return 1 / tau_ * impulse;
  }

 private:
  ///   L > 0:  Δλ = −(λ + τ k' (|d| − L)) / (1 + τ² k' w)
  ///   L = 0:  (I + τ² k W) Δλ = −(λ + τ k d)
  void stretch() {
    const Span<Real> span = spring_.span();
    if (spring_.has_length()) {
      axis_ += push_along(spring_, span, tau_, [&](const AxialTerms<Real>& t) {
        return -(axis_.along + tau_ * t.k * t.extension) / (1 + tau_ * tau_ * t.k * t.w);
      });
      return;
    }
    const Real& k = spring_.given.stiffness;
    axis_ += push_whole<Real>(span, tau_, tau_ * tau_ * k,
                              -(axis_.whole + tau_ * k * span.separation()));
  }

  /// Δλ = −(λ + τ κ C) / (1 + 4 τ² κ tr W)
  void bend(std::size_t i) {
    const Real& kappa = spring_.given.clamp_torque;
    if (kappa == 0) return;
    clamp_[i] +=
        push_clamp(spring_.clamps[i], tau_, [&](const Vector<Real>& error, const Real& trace) {
          return -(clamp_[i] + tau_ * kappa * error) / (1 + 4 * tau_ * tau_ * kappa * trace);
        });
  }

  /// Δλ = −((1 + τ² k w) λ + τ c u·n) / (1 + (τ² k + τ c) w)
  void damp_along(const Span<Real>& span, const Vector<Real>& n) {
    const Real viscous = tau_ * spring_.given.damping;
    const Real w = span.inverse_mass_along(n);
    const Real stiffened = 1 + tau_ * tau_ * spring_.given.stiffness * w;
    const Real change = -(stiffened * damper_.along + viscous * dot(span.velocity(), n)) /
                        (stiffened + viscous * w);
    span.push(change * n, kNoMove);
    damper_.along += change;
  }

  /// (I + (τ² k + τ c) W) Δλ = −((I + τ² k W) λ + τ c u)
  void damp_whole(const Span<Real>& span) {
    const Real elastic = tau_ * tau_ * spring_.given.stiffness;
    const Real viscous = tau_ * spring_.given.damping;
    const Vector<Real> held = damper_.whole + elastic * span.response(damper_.whole);
    damper_ +=
        push_whole<Real>(span, kNoMove, elastic + viscous, -(held + viscous * span.velocity()));
  }

  /// (I + τ c P W P) Δλ = −(λ + τ c P u)
  void damp_sideways(const Span<Real>& span, const Vector<Real>& n, const Real& c,
                     Vector<Real>& lambda) const {
    if (c == 0) return;
    const Vector<Real> change =
        solve_across<Real>(span, n, tau_ * c, -(lambda + tau_ * c * across(span.velocity(), n)));
    span.push(change, kNoMove);
    lambda += change;
  }

  /// (I + τ c (I_a⁻¹ + I_b⁻¹)) Δλ = −(λ + τ c (ω_b − ω_a))
  void damp_spin() {
    const Real viscous = tau_ * spring_.given.clamp_angular_damping;
    if (viscous == 0) return;
    RigidBody<Real>& a = spring_.anchor_a.body();
    RigidBody<Real>& b = spring_.anchor_b.body();
    const auto response = [&](const Vector<Real>& p) { return a.spin_from(p) + b.spin_from(p); };
    const Vector<Real> change = solve_implicit(
        viscous, response, -(angular_ + viscous * (b.angular_velocity - a.angular_velocity)));
    a.twist(-change, kNoMove);
    b.twist(change, kNoMove);
    angular_ += change;
  }

  static constexpr int kNoMove = 0;  ///< the time for which a damper's impulse moves the poses

  const SpringLink<Real>& spring_;
  const Real& tau_;
  AxialLoad<Real> axis_;
  AxialLoad<Real> damper_;
  std::array<Vector<Real>, 2> clamp_;
  std::array<Vector<Real>, 2> tangent_;
  Vector<Real> sideways_;
  Vector<Real> angular_;
};

}  // namespace reference
