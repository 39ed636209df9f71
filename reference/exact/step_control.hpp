#pragma once

// How long a step of the exact solution's collocation may be.

#include <algorithm>
#include <array>
#include <cmath>

#include "collocation/stages.hpp"

namespace reference {

/// What one run by collocation holds itself to. Errors are shares of an island's size.
struct Aims {
  std::size_t stages = 0;
  double end = 0;      ///< the error at a step's end, which is of order 2s
  double within = 0;   ///< the error of its polynomials, which is of order s
  double epsilon = 0;  ///< to which equations are solved
  double instant = 0;  ///< an event this soon before a frame, in seconds, is taken to follow it

  /// Of a fine run or a coarse one, in an arithmetic whose rounding is `rounding`.
  void aim_at(double tolerance, bool is_fine, double rounding) {
    end = tolerance / (is_fine ? 16384 : 16);
    within = tolerance / (is_fine ? 512 : 16);
    epsilon = std::max(rounding, tolerance * 1e-8);
  }
};

/// The last four Chebyshev coefficients of a step's polynomials, each the largest over the bodies.
class Tail {
 public:
  template <class Real>
  Tail(const Stages<Real>& stages, const typename Stages<Real>::Changes& changes,
       const Mechanism<Real>& mechanism) {
    const std::size_t s = stages.count();
    for (std::size_t k = 0; k < sizes_.size(); ++k) {
      const std::vector<Real>& weights = stages.tableau().chebyshev[s - k];
      for (std::size_t body = 0; body < mechanism.dynamic(); ++body) {
        Coordinates<Real> sum;
        for (std::size_t i = 0; i < s; ++i)
          sum.add(weights[i + 1], changes[i][body], mechanism.world.bodies[body].turnable);
        const double linear =
            static_cast<double>(squared_norm(sum.linear)) / square(mechanism.length());
        const double angular =
            static_cast<double>(squared_norm(sum.angular.vec) + square(sum.angular.w));
        sizes_[k] = std::max(sizes_[k], std::sqrt(std::max(linear, angular)));
      }
    }
    // A motion that is even or odd about the step's middle has every other coefficient zero.
    const auto fall = [&](std::size_t k) {
      return sizes_[k] < sizes_[k + 2] ? std::sqrt(sizes_[k] / sizes_[k + 2]) : 1.0;
    };
    const double ratio = sizes_[0] < sizes_[1] * fall(1)
                             ? fall(1)
                             : std::max(fall(0), sizes_[1] > sizes_[3] ? 0 : fall(1));
    within = std::max(sizes_[0], sizes_[1] * ratio);
    end = std::min(within, 30 * within * std::pow(ratio, static_cast<double>(s - 1)));
  }

  double within = 0;  ///< the last coefficient: more than the polynomials are off by
  double end = 0;     ///< what it would have fallen to by the order of the step's end

 private:
  std::array<double, 4> sizes_{};  ///< the last first
};

/// A step is *dense* if its polynomials are accurate throughout. That holds however stiff the
/// island is, since a ringing that the step damps shows in them at its full size. A longer step is
/// accurate at its end alone, and only if it resolves the fastest ringing. Either must resolve a
/// fall from an unstable balance, which it would damp as well, and which may still be too small to
/// see.
class StepControl {
 public:
  struct Verdict {
    bool is_dense = false;
    bool is_accepted = false;
    double pose_error = 0;  ///< within a dense step
    double rate_error = 0;  ///< likewise, per second
  };

  /// `aims` must outlive it.
  StepControl(const Aims& aims, double first) : aims_(&aims), dense_(first), sparse_(first) {}

  /// The longest dense step, and the longest of any kind, that is expected to succeed.
  [[nodiscard]] double dense() const { return dense_; }
  [[nodiscard]] double longest() const { return std::max(dense_, sparse_); }

  /// An error of velocity counts as the distance that it makes in a second, or in a radian.
  [[nodiscard]] double rate_tolerance(double pace, double h, double noise) const {
    return aims_->within * std::max(1.0, pace) + floor(noise) / h;
  }

  void shorten(double h) {
    dense_ = std::min(dense_, h);
    sparse_ = std::min(sparse_, h);
  }

  /// `pace` is that of the motion, and `noise` what rounding does to the poses.
  Verdict judge(const Tail& poses, const Tail& rates, double h, double pace,
                const StageMatrix& matrix, double noise) {
    const double ringing = matrix.pace();
    const double toppling = matrix.toppling_rate(kResolved / (4 * h));
    const auto s = static_cast<double>(aims_->stages);
    const double within = std::max(poses.within / (aims_->within + floor(noise)),
                                   rates.within / rate_tolerance(pace, h, noise));
    const double end = std::max(poses.end, rates.end / std::max(1.0, pace)) / aims_->end;
    // No shorter step would have less rounding in it.
    const double least = std::max(poses.within, h * rates.within) <= floor(noise) ? 1.5 : 0.1;
    adjust(dense_, h, std::clamp(0.8 * std::pow(within, -1 / s), least, 4.0));
    adjust(sparse_, h, std::clamp(0.85 * std::pow(end, -1 / (2 * s - 1)), 0.2, 3.0));
    sparse_ = std::min(sparse_, 0.9 * kResolved / ringing);
    if (toppling > 0) shorten(0.75 * kResolved / toppling);
    if (h * toppling > kResolved) return {false, false, poses.within, rates.within};
    return {within <= 1, within <= 1 || (end <= 1 && h * ringing <= kResolved), poses.within,
            rates.within};
  }

  static constexpr double kResolved = 3;  ///< radians of the fastest ringing

 private:
  /// The velocities are slopes of the poses, which magnify their rounding.
  [[nodiscard]] double floor(double noise) const {
    return 16 * static_cast<double>(aims_->stages) * noise;
  }

  /// A step that was cut short says nothing against a longer one.
  static void adjust(double& suggestion, double h, double growth) {
    suggestion = growth >= 3 ? std::max(suggestion, growth * h) : growth * h;
  }

  const Aims* aims_;
  double dense_;
  double sparse_;
};

}  // namespace reference
