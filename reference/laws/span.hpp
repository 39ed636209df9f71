#pragma once

#include <optional>

#include "laws/rigid_body.hpp"

namespace reference {

template <class Real>
struct Axis {
  Real length;
  Vector<Real> direction;
};

/// Two points of two bodies at one instant. Impulses and forces act on `to`, and their opposites
/// on `from`.
template <class Real>
struct Span {
  BodyPoint<Real> from;
  BodyPoint<Real> to;

  /// d
  [[nodiscard]] Vector<Real> separation() const {
    return (to.body->position - from.body->position) + (to.arm - from.arm);
  }

  /// u, the rate of d
  [[nodiscard]] Vector<Real> velocity() const { return to.velocity() - from.velocity(); }

  /// |d| and n = d / |d|; none at d = 0.
  [[nodiscard]] std::optional<Axis<Real>> axis() const {
    const Vector<Real> d = separation();
    const Real length = norm(d);
    if (length == 0) return std::nullopt;
    return Axis<Real>{length, d / length};
  }

  /// The same, but with `from` slid through its body to where `to` is.
  [[nodiscard]] Span closed() const {
    return {{from.body, from.arm + separation(), from.body->rotates}, to};
  }

  /// W p: the change in u that an impulse makes.
  [[nodiscard]] Vector<Real> response(const Vector<Real>& impulse) const {
    return from.response(impulse) + to.response(impulse);
  }

  /// w = n·W n
  [[nodiscard]] Real inverse_mass_along(const Vector<Real>& n) const {
    return from.inverse_mass_along(n) + to.inverse_mass_along(n);
  }

  /// (I + α W)⁻¹ b
  [[nodiscard]] Vector<Real> implicit(const Real& alpha, const Vector<Real>& b) const {
    if (!from.has_leverage() && !to.has_leverage()) {
      return b / (1 + alpha * (from.body->inverse_mass + to.body->inverse_mass));
    }
    return solve_implicit(
        alpha, [this](const Vector<Real>& p) { return response(p); }, b);
  }

  void push(const Vector<Real>& impulse, const Real& h) const {
    from.push(-impulse, h);
    to.push(impulse, h);
  }

  void add_force(const Vector<Real>& force) const {
    from.add_force(-force);
    to.add_force(force);
  }
};

}  // namespace reference
