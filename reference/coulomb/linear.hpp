#pragma once

// Coulomb's law where u is linear in p. Only solver.cpp includes it.

#include <algorithm>
#include <cmath>
#include <vector>

#include "coulomb/dense_lu.hpp"
#include "coulomb/projection.hpp"

namespace reference {

/// Errors, as speeds.
struct Aims {
  double goal = 0;    ///< is the rounding of the velocities
  double noise = 0;   ///< is enough once the error no longer shrinks fast
  double lax = 0;     ///< is enough if nothing makes it less
  double softness{};  ///< the ρ to begin with
};

/// The proximal point method. Each step gives every contact the compliance ρ w about its last
/// impulse, which makes the solution unique, and finds that by Newton's method on the projections.
/// ρ falls while Newton's method converges, and rises when it does not.
///
/// The Delassus matrix is in double, and multiplies only changes of p. So each solve gains up to
/// 15 digits on the velocities that it was given.
template <class Real>
class LinearCoulomb {
 public:
  using Laws = std::vector<ImpulseLaw<Real>>;

  LinearCoulomb(CoulombSystem<Real>& system, const Laws& laws, std::size_t size, std::int64_t& work)
      : system_(system), laws_(laws), columns_(size), work_(work) {}

  void forget_columns() {
    for (std::vector<double>& column : columns_) column.clear();
  }

  /// The velocities are `u` at the impulses `p`.
  void pass_through(const std::vector<Real>& p, const std::vector<Real>& u) {
    origin_ = p;
    at_origin_ = u;
  }

  const std::vector<Real>& velocities(const std::vector<Real>& p) {
    change_.assign(p.size(), 0.0);
    for (std::size_t j = 0; j < p.size(); ++j) {
      if (p[j] == origin_[j]) continue;
      const auto step = static_cast<double>(p[j] - origin_[j]);
      const std::vector<double>& own = column(j);
      for (std::size_t i = 0; i < p.size(); ++i) change_[i] += step * own[i];
      work_ += std::ssize(p);
    }
    u_ = at_origin_;
    for (std::size_t i = 0; i < p.size(); ++i) u_[i] += Real(change_[i]);
    work_ += 60 * std::ssize(p);
    return u_;
  }

  /// Leaves in `p` the best that it finds. Returns whether that is good enough.
  bool solve(std::vector<Real>& p, const Aims& aims, int most_steps = 400) {
    std::vector<Real> best = p;
    double last = error_of(laws_, p, velocities(p));
    double least = last;
    double softness = aims.softness;
    int idle = 0;
    int failures = 0;
    for (int count = 0; count < most_steps && idle < (least <= aims.lax ? 24 : 120); ++count) {
      const std::vector<Real> centre = p;
      const int rounds = step(p, softness, aims.goal, least / 4);
      ++idle;
      if (rounds == 0) {
        p = centre;
        softness = std::min(64.0, softness * (++failures > 1 ? 32 : 5));
        continue;
      }
      failures = 0;
      const double error = error_of(laws_, p, u_);
      const double rounding = rounding_at(p);
      if (error <= std::max(aims.goal, rounding)) return true;
      if (error < 0.8 * least) idle = 0;
      if (error < least) {
        least = error;
        best = p;
      }
      if (error > last / 2 && error <= aims.noise + rounding) return true;
      // So soft a step may be within its tolerance and still have gained nothing.
      if (error > last / 2 && softness == kFirmest && error <= aims.lax) idle += 8;
      if (error > last / 4096 || error > aims.noise)
        softness = std::max(kFirmest, softness / (rounds <= 2 ? 32 : rounds <= 4 ? 8 : 2));
      last = error;
    }
    p = best;
    return least <= aims.lax;
  }

  /// One proximal step from `p`. Returns how many rounds it took, or 0 if it did not converge.
  /// It ends early at impulses whose error in the law itself is under `enough`.
  int step(std::vector<Real>& p, double softness, double goal, double enough, int rounds = 12) {
    const std::vector<Real> centre = p;
    velocities(p);
    project(p, centre, softness);
    for (int round = 1; round <= rounds; ++round) {
      if (!correct(p, softness)) return 0;
      velocities(p);
      const double error = project(p, centre, softness);
      const double drift = softness * speed_of(laws_, p, &centre);
      if (error <= std::max({goal / 2, rounding_at(p) / 2, drift / 16})) return round;
      if (error <= enough && error_of(laws_, p, u_) <= enough) return round;
    }
    return 0;
  }

 private:
  /// The least ρ that the rounding of the matrix does not swamp.
  static constexpr double kFirmest = 0x1p-46;

  const std::vector<double>& column(std::size_t index) {
    std::vector<double>& own = columns_[index];
    if (own.empty()) {
      own.resize(columns_.size());
      system_.column(index, own);
    }
    return own;
  }

  [[nodiscard]] double rounding_at(const std::vector<Real>& p) const {
    return 0x1p-49 * speed_of(laws_, p, &origin_);
  }

  /// With the velocities last found. Returns the largest error.
  double project(const std::vector<Real>& p, const std::vector<Real>& centre, double softness) {
    projections_.clear();
    double largest = 0;
    for (const ImpulseLaw<Real>& law : laws_) {
      std::array<Real, 3> y{};
      for (std::size_t i = 0, at = law.first; i < law.size(); ++i, ++at)
        y[i] = (u_[at] / Real(law.w) + Real(softness) * (p[at] - centre[at])) / Real(1 + softness);
      largest = std::max(largest, projections_.emplace_back(law, &p[law.first], y).error(law));
    }
    return largest;
  }

  /// One round of Newton's method. The impulses at a limit go to it, and the others are unknowns,
  /// scaled by √w.
  bool correct(std::vector<Real>& p, double softness) {
    unknowns_.clear();
    roots_.clear();
    change_.assign(p.size(), 0.0);
    for (std::size_t k = 0; k < laws_.size(); ++k) {
      const ImpulseLaw<Real>& law = laws_[k];
      for (std::size_t i = 0, at = law.first; i < law.size(); ++i, ++at) {
        const Real& excess = projections_[k].excess[i];
        if (projections_[k].touch != Touch::at_limit) {
          unknowns_.push_back(at);
          roots_.push_back(std::sqrt(law.w));
        } else if (excess != 0) {
          p[at] -= excess;
          const auto step = static_cast<double>(excess);
          const std::vector<double>& own = column(at);
          for (std::size_t row = 0; row < p.size(); ++row) change_[row] -= step * own[row];
        }
      }
    }
    fill_system(softness);
    if (!solve_dense(matrix_, side_, work_)) return false;
    for (std::size_t i = 0; i < unknowns_.size(); ++i)
      p[unknowns_[i]] += Real(side_[i] / roots_[i]);
    return true;
  }

  void fill_system(double softness) {
    const std::size_t n = unknowns_.size();
    const double gain = 1 / (1 + softness);
    matrix_.resize(n * n);
    side_.resize(n);
    for (std::size_t j = 0; j < n; ++j) {
      const std::vector<double>& own = column(unknowns_[j]);
      const double factor = gain / roots_[j];
      for (std::size_t i = 0; i < n; ++i)
        matrix_[i * n + j] = factor * own[unknowns_[i]] / roots_[i];
      matrix_[j * n + j] += gain * softness;
      side_[j] = -gain * change_[unknowns_[j]] / roots_[j];
    }
    std::size_t row = 0;
    for (std::size_t k = 0; k < laws_.size(); ++k) {
      const Projection<Real>& at = projections_[k];
      if (at.touch == Touch::at_limit) continue;
      if (at.touch == Touch::slipping) let_slip(row, laws_[k], at);
      for (std::size_t i = 0; i < laws_[k].size(); ++i, ++row)
        side_[row] -= roots_[row] * static_cast<double>(at.excess[i]);
    }
  }

  /// The rows hold δy. With d the slip's direction, P = 1 − d dᵀ and `share` a, friction's become
  /// δp_t − μ d (δp_n − δy_n) − a P (δp_t − δy_t).
  void let_slip(std::size_t row, const ImpulseLaw<Real>& law, const Projection<Real>& at) {
    const std::size_t n = unknowns_.size();
    const auto mu = static_cast<double>(law.friction);
    const std::array d{static_cast<double>(at.slip[0]), static_cast<double>(at.slip[1])};
    const auto mix = [&](double normal, double& first, double& second) {
      const double sideways = at.share * (d[0] * second - d[1] * first);
      first = mu * d[0] * normal - d[1] * sideways;
      second = mu * d[1] * normal + d[0] * sideways;
    };
    double* rows = &matrix_[row * n];
    for (std::size_t j = 0; j < n; ++j) mix(rows[j], rows[n + j], rows[2 * n + j]);
    mix(side_[row], side_[row + 1], side_[row + 2]);
    for (std::size_t i = 0; i < 2; ++i) {
      double* own = rows + (1 + i) * n + row;
      own[0] -= mu * d[i];
      own[1 + i] += 1 - at.share;
      for (std::size_t j = 0; j < 2; ++j) own[1 + j] += at.share * d[i] * d[j];
    }
  }

  CoulombSystem<Real>& system_;
  const Laws& laws_;
  std::vector<std::vector<double>> columns_;  ///< each is empty until it is needed
  std::int64_t& work_;
  std::vector<Real> origin_;
  std::vector<Real> at_origin_;
  std::vector<Real> u_;
  std::vector<double> change_;
  std::vector<Projection<Real>> projections_;
  std::vector<std::size_t> unknowns_;
  std::vector<double> roots_;
  std::vector<double> matrix_;
  std::vector<double> side_;
};

}  // namespace reference
