#include "coulomb/solver.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "coulomb/linear.hpp"
#include "math/precise.hpp"

namespace reference {
namespace {

/// Of the guesses from which another solution is sought, in multiples of the first one's speed.
constexpr std::array kReaches{16.0, -16.0, 2.0, -2.0, 0.25, -0.25};

/// For impulses that would give that speed, were each to act alone.
Aims aims_for(const Resolution& given, double speed) {
  const double goal = 8 * given.epsilon * (speed + given.speed);
  const double noise = 4 * goal + 8 * given.epsilon * given.pace;
  // Rounded gaps disagree, and set redundant contacts against each other by that over ρ.
  return {.goal = goal,
          .noise = noise,
          .lax = std::max(4 * noise, 0x1p-42 * (speed + given.speed)),
          .softness = speed > 0 ? std::clamp(16 * noise / speed, 0x1p-30, 0x1p-10) : 0x1p-10};
}

/// An irregular guess, up to `speed` from `p` along each normal.
template <class Real>
std::vector<Real> scattered(const std::vector<ImpulseLaw<Real>>& laws, std::vector<Real> p,
                            double speed) {
  for (std::size_t k = 0; k < laws.size(); ++k)
    p[laws[k].first] += Real(speed * std::sin(1 + static_cast<double>(k * k)) / laws[k].w);
  return p;
}

/// Friction makes the problem non-convex, so the way from one guess can lead nowhere.
template <class Real>
bool solve_from_anywhere(LinearCoulomb<Real>& linear, const std::vector<ImpulseLaw<Real>>& laws,
                         std::vector<Real>& p, Aims aims) {
  if (linear.solve(p, aims)) return true;
  aims.softness = 1;
  const double speed = speed_of(laws, p);
  for (const double reach : {0.0, 1.0, -4.0, 16.0}) {
    std::vector<Real> guess =
        scattered(laws, reach == 0 ? std::vector<Real>(p.size()) : p, reach * speed);
    if (!linear.solve(guess, aims)) continue;
    p = std::move(guess);
    return true;
  }
  return false;
}

}  // namespace

// The guess may be far out of balance, and so spin a light body beyond any linear model. With no
// impulses it is not.
template <class Real>
bool CoulombSolver<Real>::solve(std::vector<Real>& p) {
  confine(laws_, p, 0);
  const std::vector<Real> guess = p;
  if (iterate(p, guess)) return true;
  const std::vector<Real> none(p.size());
  p = guess;
  return guess != none && iterate(p, none);
}

template <class Real>
bool CoulombSolver<Real>::iterate(std::vector<Real>& p, std::vector<Real> about) {
  if (!system_.evaluate(about, u_)) return false;
  LinearCoulomb<Real> linear(system_, laws_, p.size(), work_);
  // Where rounding is magnified, the system's own equations are solved no further than this.
  const double blur = std::max(std::pow(resolution_.epsilon, 2.0 / 3), 0x1p-50) * resolution_.pace;
  double last = HUGE_VAL;
  for (int round = 0, setbacks = 0; round < 48 && setbacks < 6; ++round) {
    const double error = error_of(laws_, about, u_);
    const Aims aims = aims_for(resolution_, std::max(speed_of(laws_, p), round == 0 ? error : 0));
    const bool has_stalled = error > last / 2;
    if (error <= (round == 0 ? aims.goal : has_stalled ? aims.lax + blur : aims.noise)) {
      p = std::move(about);
      return true;
    }
    setbacks += has_stalled;
    if (round == 0 || error > last / 1024) {
      if (!system_.linearise(round > 0)) return false;
      linear.forget_columns();
    }
    last = error;
    linear.pass_through(about, u_);
    if (!solve_from_anywhere(linear, laws_, p, aims) && error > aims.lax + blur) return false;
    confine(laws_, p, aims.goal / 8);
    for (int cuts = 0; !system_.evaluate(p, u_); ++cuts) {
      if (cuts == 3) return false;
      for (std::size_t i = 0; i < p.size(); ++i) p[i] = (p[i] + about[i]) / 2;
    }
    about = p;
  }
  return false;
}

// Without friction the problem is convex, and its velocities are unique.
template <class Real>
auto CoulombSolver<Real>::seek_other(const std::vector<Real>& p) -> std::optional<Other> {
  const double speed = speed_of(laws_, p);
  const bool has_friction =
      std::ranges::any_of(laws_, [](const auto& law) { return law.size() > 1; });
  if (speed == 0 || !has_friction || !system_.linearise(false)) return std::nullopt;
  LinearCoulomb<Real> linear(system_, laws_, p.size(), work_);
  linear.pass_through(p, u_);
  Resolution rough = resolution_;
  rough.epsilon = std::max(rough.epsilon, 0x1p-52);
  Aims aims = aims_for(rough, 16 * speed);
  aims.softness = 0x1p-4;

  std::optional<Other> other;
  double largest = 256 * aims.lax;
  // One contact's motion is seldom in doubt, and from far off many can fail to converge.
  const std::size_t guesses = laws_.size() > 2 ? kReaches.size() : 2;
  for (std::size_t tried = 0; tried < (other ? 2 : guesses); ++tried) {
    const double reach = kReaches[tried];
    std::vector<Real> guess = scattered(laws_, p, reach * speed);
    if (!linear.solve(guess, aims, 100)) continue;
    const std::vector<Real>& u = linear.velocities(guess);
    for (std::size_t k = 0; k < laws_.size(); ++k) {
      double sum = 0;
      for (std::size_t i = laws_[k].first; i < laws_[k].first + laws_[k].size(); ++i)
        sum += square(static_cast<double>(u[i] - u_[i]));
      if (std::sqrt(sum) <= largest) continue;
      largest = std::sqrt(sum);
      other = {guess, k, largest};
    }
  }
  return other;
}

template class CoulombSolver<double>;
template class CoulombSolver<Precise>;

}  // namespace reference
