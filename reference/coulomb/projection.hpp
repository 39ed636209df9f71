#pragma once

// A law as Alart and Curnier (1991) write it: p is the projection of p − u/w on what it allows.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "coulomb/solver.hpp"
#include "math/vector.hpp"

namespace reference {

enum class Touch { at_limit, stuck, slipping };

template <class Real>
struct Projection {
  Touch touch = Touch::stuck;
  std::array<Real, 3> excess{};  ///< p less the projection; 0 if the law holds
  std::array<Real, 2> slip{};    ///< if it slips: the unit direction of its friction
  double share = 0;              ///< and what the projection leaves of that friction's length

  /// `y` is u/w.
  Projection(const ImpulseLaw<Real>& law, const Real* p, const std::array<Real, 3>& y) : excess(y) {
    const Real normal = p[0] - y[0];
    const bool is_low = law.lo && normal <= *law.lo;
    if (is_low || (law.hi && normal >= *law.hi)) {
      touch = Touch::at_limit;
      excess[0] = p[0] - (is_low ? *law.lo : *law.hi);
      for (std::size_t i = 1; i < law.size(); ++i) excess[i] = p[i];
      return;
    }
    if (law.size() == 1) return;
    const std::array<Real, 2> across{p[1] - y[1], p[2] - y[2]};
    const Real squared = square(across[0]) + square(across[1]);
    const Real most = law.friction * normal;
    if (squared <= square(most)) return;
    const Real length = sqrt(squared);
    touch = Touch::slipping;
    share = static_cast<double>(most / length);
    for (std::size_t i = 0; i < 2; ++i) {
      slip[i] = across[i] / length;
      excess[1 + i] = p[1 + i] - most * slip[i];
    }
  }

  /// The excess, as a speed. It is infinite if that is not a number.
  [[nodiscard]] double error(const ImpulseLaw<Real>& law) const {
    double sum = 0;
    for (std::size_t i = 0; i < law.size(); ++i) sum += square(static_cast<double>(excess[i]));
    return std::isnan(sum) ? HUGE_VAL : law.w * std::sqrt(sum);
  }
};

/// The most by which any law is broken, as a speed.
template <class Real>
double error_of(const std::vector<ImpulseLaw<Real>>& laws, const std::vector<Real>& p,
                const std::vector<Real>& u) {
  double largest = 0;
  for (const ImpulseLaw<Real>& law : laws) {
    std::array<Real, 3> y{};
    for (std::size_t i = 0; i < law.size(); ++i) y[i] = u[law.first + i] / Real(law.w);
    largest = std::max(largest, Projection<Real>(law, &p[law.first], y).error(law));
  }
  return largest;
}

/// The largest w |p − from|: the speed that an impulse would give, were nothing else to act.
template <class Real>
double speed_of(const std::vector<ImpulseLaw<Real>>& laws, const std::vector<Real>& p,
                const std::vector<Real>* from = nullptr) {
  double largest = 0;
  for (const ImpulseLaw<Real>& law : laws) {
    for (std::size_t i = law.first; i < law.first + law.size(); ++i) {
      const auto impulse = static_cast<double>(from != nullptr ? p[i] - (*from)[i] : p[i]);
      largest = std::max(largest, law.w * std::abs(impulse));
    }
  }
  return largest;
}

/// Brings each impulse within its limits, and to one of them if it is within `leeway` m/s of it.
template <class Real>
void confine(const std::vector<ImpulseLaw<Real>>& laws, std::vector<Real>& p, double leeway) {
  for (const ImpulseLaw<Real>& law : laws) {
    Real* own = &p[law.first];
    if (law.lo && own[0] < *law.lo + Real(leeway / law.w)) own[0] = *law.lo;
    if (law.hi && own[0] > *law.hi - Real(leeway / law.w)) own[0] = *law.hi;
    if (law.size() == 1) continue;
    const Real squared = square(own[1]) + square(own[2]);
    const Real most = law.friction * own[0];
    if (squared <= square(most)) continue;
    const Real share = most / sqrt(squared);
    own[1] *= share;
    own[2] *= share;
  }
}

}  // namespace reference
