#pragma once

// A contact and its Jacobian, in the symbols of docs/reference/contact-method.md.
//
// Whatever has a velocity is a *mover*. They are numbered: the bodies, then each deformable's
// particles, and last each deformable as one point, which only parting uses.

#include <cstddef>
#include <vector>

#include "math/matrix.hpp"
#include "math/quaternion.hpp"
#include "model/part.hpp"

namespace reference {

template <class Real>
struct Pose {
  Vector<Real> position;
  Quaternion<Real> orientation;
};

/// A velocity, a change of one, or a displacement. In world space.
template <class Real>
struct Twist {
  Vector<Real> linear;
  Vector<Real> angular;

  friend Twist operator+(const Twist& a, const Twist& b) {
    return {a.linear + b.linear, a.angular + b.angular};
  }
  friend Twist operator*(const Real& s, const Twist& a) { return {s * a.linear, s * a.angular}; }
};

/// One for each mover.
template <class Real>
using Twists = std::vector<Twist<Real>>;

/// A mover's M⁻¹, in world space.
template <class Real>
struct Mobility {
  Real inverse_mass{};
  Matrix<Real> inverse_inertia;
  bool turns = false;  ///< if not, inverse_inertia is 0
};

/// A mover's share in a contact's velocity: weight · (v + ω × arm).
template <class Real>
struct Term {
  std::size_t mover = 0;
  Real weight{};  ///< a's add up to −1 and b's to 1
  Vector<Real> arm;
  bool is_body = false;  ///< if not, it has no arm
};

template <class Real>
struct Contact {
  Part a;
  Part b;
  Features features;
  Vector<Real> normal;
  Real gap{};
  Vector<Real> point;  ///< on b, in the poses at which it was found
  Vector<Real> arm;    ///< on b, if that is rigid
  Real friction{};     ///< this and the next two are its pair's
  Real restitution{};
  Real size{};
  std::vector<Term<Real>> terms;  ///< a's and then b's; a collider has none

  // ContactStep sets the rest.
  Real w_n{};
  Real w_t{};
  Vector<Real> recalled;  ///< the impulse, within the cone
  Real load{};            ///< its pair's

  [[nodiscard]] bool is_rigid() const { return features.kind == FeatureKind::rigid; }
  [[nodiscard]] bool is_fresh() const { return !(load > 0); }

  /// Whether an impulse of step 4 is kept.
  [[nodiscard]] bool bears(const Vector<Real>& impulse) const {
    return w_n * dot(impulse, normal) > Real(0x1p-40);
  }

  /// J V: of b's point less that of a's.
  [[nodiscard]] Vector<Real> velocity(const Twists<Real>& twists) const {
    Vector<Real> u;
    for (const Term<Real>& term : terms) {
      const Twist<Real>& twist = twists[term.mover];
      u += term.weight *
           (term.is_body ? twist.linear + cross(twist.angular, term.arm) : twist.linear);
    }
    return u;
  }
  [[nodiscard]] Real normal_velocity(const Twists<Real>& twists) const {
    return dot(normal, velocity(twists));
  }

  /// V += M⁻¹ Jᵀ p
  void push(const Vector<Real>& impulse, const std::vector<Mobility<Real>>& mobilities,
            Twists<Real>& twists) const {
    for (const Term<Real>& term : terms) {
      const Mobility<Real>& mobility = mobilities[term.mover];
      const Vector<Real> share = term.weight * impulse;
      twists[term.mover].linear += mobility.inverse_mass * share;
      if (mobility.turns)
        twists[term.mover].angular += mobility.inverse_inertia * cross(term.arm, share);
    }
  }

  /// d·W d, for a unit vector d.
  [[nodiscard]] Real inverse_mass_along(const Vector<Real>& d,
                                        const std::vector<Mobility<Real>>& mobilities) const {
    Real w = 0;
    for (const Term<Real>& term : terms) {
      const Mobility<Real>& mobility = mobilities[term.mover];
      w += square(term.weight) * mobility.inverse_mass;
      if (!mobility.turns) continue;
      const Vector<Real> moment = cross(term.arm, d);
      w += dot(moment, mobility.inverse_inertia * moment);
    }
    return w;
  }

  /// Sets w_n and w_t.
  void weigh(const std::vector<Mobility<Real>>& mobilities) {
    w_n = inverse_mass_along(normal, mobilities);
    Real trace = 0;
    for (std::size_t i = 0; i < 3; ++i)
      trace += inverse_mass_along(Vector<Real>::unit(i), mobilities);
    w_t = (trace - w_n) / 2;
  }
};

/// `v`, if it is no longer than `length`, and else that much of it.
template <class Real>
Vector<Real> shortened(const Vector<Real>& v, const Real& length) {
  const Real squared = squared_norm(v);
  return squared > square(length) ? length / sqrt(squared) * v : v;
}

}  // namespace reference
