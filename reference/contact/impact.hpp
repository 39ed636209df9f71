#pragma once

// The guard that keeps an impact from doing work.

#include <algorithm>
#include <vector>

#include "contact/step.hpp"
#include "contact/threshold.hpp"

namespace reference {

/// An answer to an impact's problem.
template <class Real>
struct ImpactAnswer {
  std::vector<Vector<Real>> impulses;
  std::vector<Vector<Real>> changes;  ///< u′ − u
  Twists<Real> twists;                ///< Δ, in the order of the group's movers

  /// Takes Δ out of `change`, and leaves 0 there.
  static ImpactAnswer of(const ContactProblem<Real>& problem, ContactSolver<Real>& solver,
                         Twists<Real>& change) {
    ImpactAnswer answer{solver.solve(problem, change)};
    for (const Contact<Real>& contact : problem.contacts)
      answer.changes.push_back(contact.velocity(change));
    for (const std::size_t i : problem.group->movers) {
      answer.twists.push_back(change[i]);
      change[i] = {};
    }
    return answer;
  }

  [[nodiscard]] ImpactAnswer nothing() const {
    return {std::vector<Vector<Real>>(impulses.size()), std::vector<Vector<Real>>(changes.size()),
            Twists<Real>(twists.size())};
  }

  [[nodiscard]] bool does_work(const std::vector<Vector<Real>>& u) const {
    Real work = 0;
    Real scale = 0;
    for (std::size_t i = 0; i < u.size(); ++i) {
      const Real power = dot(impulses[i], u[i]);
      work += power + dot(impulses[i], changes[i]) / 2;
      scale += abs(power);
    }
    return work > threshold<Real>(0x1p-40) * scale;
  }

  /// Δ at the largest s ≤ 1 on the way to `far` that does no work. The work is a s² + b s + c.
  [[nodiscard]] Twists<Real> towards(const ImpactAnswer& far,
                                     const std::vector<Vector<Real>>& u) const {
    Real a = 0;
    Real b = 0;
    Real c = 0;
    for (std::size_t i = 0; i < u.size(); ++i) {
      const Vector<Real> mean = u[i] + changes[i] / Real(2);
      const Vector<Real> more = far.impulses[i] - impulses[i];
      const Vector<Real> faster = (far.changes[i] - changes[i]) / Real(2);
      a += dot(more, faster);
      b += dot(more, mean) + dot(impulses[i], faster);
      c += dot(impulses[i], mean);
    }
    c = std::min<Real>(c, 0);
    const Real root = sqrt(std::max<Real>(b * b - 4 * a * c, 0));
    Real s = 0;
    if (b > 0) {
      s = -2 * c / (b + root);
    } else if (a > 0) {
      s = (root - b) / (2 * a);
    }
    s = std::min<Real>(s, 1);
    Twists<Real> result = twists;
    for (std::size_t i = 0; i < result.size(); ++i)
      result[i] = (1 - s) * result[i] + s * far.twists[i];
    return result;
  }
};

/// Δ, in the order of the group's movers, of contacts that meet at `u`. `change` is scratch, and 0.
template <class Real>
Twists<Real> guarded_impact(ContactProblem<Real> problem, const std::vector<Vector<Real>>& u,
                            ContactSolver<Real>& solver, Twists<Real>& change) {
  const auto bouncing = ImpactAnswer<Real>::of(problem, solver, change);
  if (!bouncing.does_work(u)) return bouncing.twists;
  problem.offsets = u;
  const auto dead = ImpactAnswer<Real>::of(problem, solver, change);
  return dead.does_work(u) ? dead.nothing().towards(dead, u) : dead.towards(bouncing, u);
}

}  // namespace reference
