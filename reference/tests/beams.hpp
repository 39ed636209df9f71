#pragma once

#include <array>

#include "tests/mechanisms.hpp"

namespace reference::mechanisms {

/// 100 × 20 × 20 mm along x, in 5 n × n × n cubes of six tetrahedra, with its pin 0 at x = 0. Its
/// last particle is a corner of its tip.
inline Model<Precise> cantilever(double modulus, double poisson, std::uint32_t n,
                                 const Precise& dt = Precise(1) / 60) {
  Model<Precise> model = under_gravity(dt);
  Deformable<Precise> beam{.density = Precise(modulus > 1e10 ? 7850 : 1100),
                           .youngs_modulus = modulus,
                           .poisson_ratio = poisson};
  const std::array<std::uint32_t, 3> strides{(n + 1) * (n + 1), n + 1, 1};
  model.pins.emplace_back();
  for (std::uint32_t i = 0; i < (5 * n + 1) * strides[0]; ++i) {
    const std::array at{i / strides[0], i / strides[1] % (n + 1), i % (n + 1)};
    const Vector50 place = Vector50{at[0], at[1], at[2]} / Precise(50 * n);
    beam.particles.push_back({.rest_position = place, .position = place});
    if (at[0] == 0) model.pins[0].particles.push_back(i);
    if (at[0] == 5 * n || at[1] == n || at[2] == n) continue;
    std::array<std::size_t, 3> axes{0, 1, 2};
    do {
      const std::uint32_t second = i + strides[axes[0]];
      beam.tetrahedra.push_back(
          {i, second, second + strides[axes[1]], i + strides[0] + strides[1] + 1});
    } while (std::ranges::next_permutation(axes).found);
  }
  model.deformables.push_back(beam);
  return model;
}

/// The largest difference in any coordinate of a particle's position or velocity, or of a reaction.
struct MeshGap {
  double position = 0;
  double velocity = 0;
  double force = 0;

  MeshGap(const State<Precise>& a, const State<Precise>& b) {
    const auto raise = [](double& largest, const Vector50& x, const Vector50& y) {
      for (std::size_t i = 0; i < 3; ++i)
        largest = gap(x[i], y[i]) <= largest ? largest : gap(x[i], y[i]);
    };
    for (std::size_t i = 0; i < a.particles[0].size(); ++i) {
      raise(position, a.particles[0][i].position, b.particles[0][i].position);
      raise(velocity, a.particles[0][i].velocity, b.particles[0][i].velocity);
    }
    for (std::size_t i = 0; i < a.pins.size(); ++i) raise(force, a.pins[i].force, b.pins[i].force);
  }
};

}  // namespace reference::mechanisms
