#include "soft/damper.hpp"

#include <algorithm>

namespace hooke::detail {

Damper::Damper(std::uint32_t index, const Tetrahedron& corners,
               std::span<const Vec3> rest_positions, std::span<const Scaled> inverse_masses,
               const DeformableConfig& config, Scaled h)
    : corners_(corners), index_(index) {
  const auto [g, volume] = rest_shape(corners, rest_positions);
  Scaled largest;
  Scaled weighted_squares;
  for (std::size_t i = 0; i < 3; ++i) {
    const std::array parts{g[0][i] + g[1][i] + g[2][i], g[0][i], g[1][i], g[2][i]};
    for (std::size_t a = 0; a < 4; ++a) {
      largest = std::max(largest, abs(parts[a]));
      weighted_squares += inverse_masses[corners[a]] * parts[a] * parts[a];
    }
  }
  const int power = largest.exponent() + 62;
  scale_ = kOne.times_two_to(power);
  for (std::size_t a = 0; a < 3; ++a) {
    for (std::size_t i = 0; i < 3; ++i)
      gradients_.rows[a][i] = g[a][i].times_two_to(-power).to_fix();
  }

  // Lamé's own λ, and not the λ' of the elastic law.
  lambda_over_mu_ = Scaled(2 * config.poisson_ratio) / Scaled(1 - 2 * config.poisson_ratio);
  const Scaled viscosity = h * Scaled(config.stiffness_damping) * Material(config).mu * volume;
  gain_ = -viscosity * scale_;
  resistance_ = viscosity * (lambda_over_mu_ * 3 + 2) * weighted_squares;
}

Mat3 Damper::gradient(std::span<const Vec3> field) const {
  const auto edge = [&](std::size_t a) {
    return scale_ * (field[corners_[a]] - field[corners_[0]]);
  };
  return transposed({{edge(1), edge(2), edge(3)}}) * gradients_;
}

Damper::Impulses Damper::impulses(const Particles& particles, Substep& step) const {
  step.at(StepSite::Kind::tetrahedron, index_);
  step.computing("damping");
  const Mat3 f = gradient(particles.positions);
  const Mat3 f_transposed = transposed(f);
  const Mat3 rate = f_transposed * gradient(particles.velocities);
  const Fix128 swelling = lambda_over_mu_ * (rate.rows[0].x + rate.rows[1].y + rate.rows[2].z);
  const Mat3 stress =
      rate + transposed(rate) + Mat3::diagonal({swelling, swelling, swelling});  // S/βμ
  const auto [d1, d2, d3] = (gradients_ * (stress * f_transposed)).rows;
  Fix128 squares;
  for (const Vec3& row : f.rows) squares += dot(row, row);
  return {gain_ / (kOne + resistance_ * Scaled(squares)), {-(d1 + d2 + d3), d1, d2, d3}};
}

void Damper::solve(const Particles& particles, Substep& step) const {
  const Impulses found = impulses(particles, step);
  for (std::size_t a = 0; a < 4; ++a) {
    const std::uint32_t i = corners_[a];
    if (particles.inverse_masses[i].is_zero()) continue;
    const Vec3 change = found.size * particles.inverse_masses[i] * found.along[a];
    particles.velocities[i] += change;
    particles.positions[i] += step.h * change;
  }
}

}  // namespace hooke::detail
