#include "commands/audit/integrators.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

namespace validation {
namespace {

using Real = long double;
using Complex = std::complex<Real>;

constexpr Change kIdentity{.xx = 1, .vv = 1};

Change operator+(const Change& a, const Change& b) {
  return {a.xx + b.xx, a.xv + b.xv, a.vx + b.vx, a.vv + b.vv};
}

Change operator*(Real factor, const Change& a) {
  return {factor * a.xx, factor * a.xv, factor * a.vx, factor * a.vv};
}

Change operator*(const Change& a, const Change& b) {
  return {a.xx * b.xx + a.xv * b.vx, a.xx * b.xv + a.xv * b.vv, a.vx * b.xx + a.vv * b.vx,
          a.vx * b.xv + a.vv * b.vv};
}

// (I − z)⁻¹ − I
Change backward_euler(const Change& z) {
  const Change m = kIdentity + -1 * z;
  return 1 / m.determinant() * Change{m.vv, -m.xv, -m.vx, m.xx} * z;
}

// The velocity changes first, and the position moves at the new velocity.
Change velocity_first(const Change& z, Real share) {
  return {z.xv * share * z.vx, z.xv * (1 + share * z.vv), share * z.vx, share * z.vv};
}

// Stage one is a backward Euler step of γh; stage two another, from further along the same line.
Change sdirk2(const Change& z) {
  const Real gamma = 1 - std::sqrt(0.5L);
  const Change stage = backward_euler(gamma * z);
  return followed_by((1 - gamma) / gamma * stage, stage);
}

Change rk4(const Change& z) {
  Change sum;
  for (const Real term : {4, 3, 2, 1}) sum = 1 / term * z * (kIdentity + sum);
  return sum;
}

// Scaling and squaring. At |z| = 2⁻¹⁴ the fourth-order series is right to 19 digits.
Change exponential(const Change& z) {
  int halvings = 0;
  std::frexp(std::sqrt(std::abs(z.xv * z.vx)) + std::abs(z.vv), &halvings);
  halvings = std::max(halvings + 14, 0);
  Change change = rk4(std::ldexp(1.0L, -halvings) * z);
  for (int i = 0; i < halvings; ++i) change = followed_by(change, change);
  return change;
}

Change kick(const Change& z, Real share) { return {0, 0, share * z.vx, share * z.vv}; }

// Half a kick and a drift, with which every form of Verlet's method begins, and then `closing`.
Change verlet(const Change& z, const Change& closing) {
  return followed_by(followed_by(kick(z, 0.5L), {.xv = z.xv}), closing);
}

Change slowed(const Change& change, Real exponent) {
  return exponent == 0 ? change : followed_by(change, {.vv = std::expm1(-exponent)});
}

Change step_of(const Scheme& scheme, Real h) {
  const Change z{0, h, -h * scheme.spring.omega_squared, -2 * h * scheme.spring.decay};
  switch (scheme.integrator) {
    case Integrator::backward_euler:
      return backward_euler(z);
    case Integrator::symplectic_euler:
      return velocity_first(z, 1);
    case Integrator::explicit_euler:
      return z;
    case Integrator::implicit_damping:
      return velocity_first(z, 1 / (1 - z.vv));
    case Integrator::trapezoid:
      return 2 * backward_euler(0.5L * z);
    case Integrator::sdirk2:
      return sdirk2(z);
    case Integrator::rk4:
      return rk4(z);
    case Integrator::heun:
      return z + 0.5L * z * z;
    case Integrator::verlet:
      return verlet(z, kick(z, 0.5L));
    case Integrator::leapfrog:  // a whole kick, less the half with which the next step begins
      return verlet(z, followed_by(kick(z, 1), kick(z, -1 / (2 + z.vv))));
    case Integrator::central_difference:
      return verlet(z, kick(z, 1 / (2 - z.vv)));
    case Integrator::exact:
      break;
  }
  return exponential(z);
}

Change substep_of(const Scheme& scheme, double interval) {
  const Real h = static_cast<Real>(interval) / scheme.substeps;
  Change change = slowed(step_of(scheme, h), scheme.drag * h);
  // Engines slow the velocity before they move by it. Afterwards, it would be just another damping.
  if (scheme.integrator == Integrator::symplectic_euler && scheme.drag != 0) {
    change.xx = h * change.vx;
    change.xv = h * (1 + change.vv);
  }
  return change;
}

// What a substep multiplies each of the two modes by.
std::array<Complex, 2> multipliers(const Change& change) {
  const Real middle = (change.xx + change.vv) / 2;
  const Complex spread = std::sqrt(Complex(middle * middle - change.determinant()));
  return {1 + middle + spread, 1 + middle - spread};
}

}  // namespace

Change followed_by(const Change& first, const Change& second) {
  return first + second + second * first;
}

Change repeated(Change change, std::int64_t times) {
  Change total;
  for (; times > 0; times /= 2) {
    if (times % 2 == 1) total = followed_by(total, change);
    if (times > 1) change = followed_by(change, change);
  }
  return total;
}

Change Scheme::over(double interval) const {
  return slowed(repeated(substep_of(*this, interval), substeps), frame_drag * interval);
}

std::optional<Rates> Scheme::acts_as(double interval) const {
  const bool by_frames = frame_drag != 0;
  if (integrator == Integrator::exact && !by_frames && drag == 0) return spring;
  const auto [a, b] = multipliers(by_frames ? over(interval) : substep_of(*this, interval));
  if (b.imag() == 0 && b.real() <= 0) return std::nullopt;
  const Real h = static_cast<Real>(interval) / (by_frames ? 1 : substeps);
  return Rates{static_cast<double>(-(std::log(a) + std::log(b)).real() / (2 * h)),
               static_cast<double>((std::log(a) * std::log(b)).real() / (h * h))};
}

double Scheme::growth(double interval) const {
  const auto [a, b] = multipliers(substep_of(*this, interval));
  return static_cast<double>(std::max(std::abs(a), std::abs(b)));
}

}  // namespace validation
