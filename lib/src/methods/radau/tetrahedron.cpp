#include "methods/radau/tetrahedron.hpp"

#include "soft/element.hpp"

namespace hooke::detail::radau {
namespace {

/// Corner 0 has minus the sum of the rows.
CornerVecs by_corner(const BlockMat& m) {
  CornerVecs parts{{{}, m.row(0), m.row(1), m.row(2)}};
  parts[0] = -(parts[1] + parts[2] + parts[3]);
  return parts;
}

/// The same both ways, for a symmetric matrix.
std::array<std::array<Scaled, 4>, 4> by_corners(const BlockMat& m) {
  const CornerVecs rows = by_corner(m);
  std::array<std::array<Scaled, 4>, 4> entries;
  for (std::size_t a = 0; a < 4; ++a) {
    const auto [x, y, z] = rows[a].parts();
    entries[a] = {Scaled::of(-(i128{x} + y + z), rows[a].exponent()), rows[a][0], rows[a][1],
                  rows[a][2]};
  }
  return entries;
}

Scaled determinant_of(const BlockMat& edges, const BlockMat& cofactors) {
  return Scaled::of(dot(edges.rows()[0], cofactors.rows()[0]),
                    edges.exponent() + cofactors.exponent());
}

}  // namespace

Moduli::Moduli(const DeformableConfig& config) : beta(config.stiffness_damping) {
  const Material material(config);
  mu = material.mu;
  lambda = mu * material.lambda_over_mu - mu;
}

RestTetrahedron::RestTetrahedron(const Tetrahedron& corners, std::span<const Vec3> rest_positions) {
  const auto edge = [&](std::size_t k) {
    return BlockVec(rest_positions[corners[k]] - rest_positions[corners[0]]);
  };
  const BlockMat edges({edge(1), edge(2), edge(3)});
  const BlockMat cofactors = edges.cofactors();
  const Scaled determinant = determinant_of(edges, cofactors);
  inverse_determinant = kOne / determinant;
  volume = abs(determinant) / 6;
  gram = inverse_determinant * inverse_determinant * times_transposed(cofactors, cofactors);
}

// |g₀|² is at most three times the trace of G.
Scaled RestTetrahedron::stiffness(const Moduli& moduli) const {
  return volume * (moduli.lambda + moduli.mu * 2) *
         (gram.at(0, 0) + gram.at(1, 1) + gram.at(2, 2)) * 3;
}

StrainedTetrahedron::StrainedTetrahedron(const RestTetrahedron& rest, const Moduli& moduli,
                                         const BlockMat& edges)
    : rest_(rest),
      moduli_(moduli),
      edges_(edges),
      cofactors_(edges.cofactors()),
      determinant_(determinant_of(edges, cofactors_)),
      volume_ratio_(determinant_ * rest.inverse_determinant),
      pressure_(rest.volume * rest.inverse_determinant *
                ((moduli.lambda + moduli.mu) * (volume_ratio_ - kOne) - moduli.mu)) {}

Scaled StrainedTetrahedron::energy() const {
  const Scaled swelling = volume_ratio_ - kOne;
  const Scaled stretching = dot(rest_.gram, times_transposed(edges_, edges_)) - 3;
  return rest_.volume * (moduli_.mu * (stretching - swelling * 2) +
                         (moduli_.lambda + moduli_.mu) * swelling * swelling)
                            .times_two_to(-1);
}

std::optional<BlockMat> StrainedTetrahedron::tensions(Scaled pressure) const {
  if (volume_ratio_ < kOne.times_two_to(-1)) return std::nullopt;
  return rest_.volume * moduli_.mu * rest_.gram +
         pressure / determinant_ * times_transposed(cofactors_, cofactors_);
}

Stress StrainedTetrahedron::stress(const BlockMat& rates) const {
  Stress total{pressure_, tensions(pressure_)};
  if (total.tensions && !moduli_.beta.is_zero())
    total.tensions = *total.tensions + viscous_tensions(rates);
  return total;
}

// By a difference, whose rounding and curvature then both stay far below any stress that matters.
Stress StrainedTetrahedron::stress_after(const BlockMat& rates, const BlockMat& change,
                                         const BlockMat& rate_change) const {
  constexpr Scaled kShare = Scaled::of(1, -18);
  constexpr Scaled kTimes = Scaled::of(1, 18);
  const Stress here = stress(rates);
  const Stress near = StrainedTetrahedron(rest_, moduli_, edges_ + kShare * change)
                          .stress(rates + kShare * rate_change);
  Stress after{here.pressure + kTimes * (near.pressure - here.pressure)};
  if (here.tensions && near.tensions)
    after.tensions = *here.tensions + kTimes * (*near.tensions - *here.tensions);
  return after;
}

// Hooke's law, on the rate of the strain (e_k·e_l)/2.
BlockMat StrainedTetrahedron::viscous_tensions(const BlockMat& rates) const {
  const BlockMat strain = times_transposed(edges_, rates).symmetric_part();
  const BlockMat& g = rest_.gram;
  const Scaled scale = moduli_.beta * rest_.volume;
  return scale * moduli_.mu * 2 *
             times_transposed(times_transposed(g, strain), g).symmetric_part() +
         scale * moduli_.lambda * dot(g, strain) * g;
}

CornerVecs StrainedTetrahedron::forces(const BlockMat* rates) const {
  const std::optional<BlockMat> elastic = tensions(pressure_);
  BlockMat total = elastic ? *elastic : rest_.volume * moduli_.mu * rest_.gram;
  if (rates != nullptr) total = total + viscous_tensions(*rates);
  CornerVecs parts = by_corner(elastic ? total * edges_ : total * edges_ + pressure_ * cofactors_);
  for (BlockVec& part : parts) part = -part;
  return parts;
}

// The second derivative of D in corners a and b takes δ to δ × (x_d − x_c), for an even order a b c
// d.
void StrainedTetrahedron::find_stiffness(const Stress& stress, CornerMats& blocks) const {
  BlockMat tension = rest_.volume * moduli_.mu * rest_.gram;
  const std::optional<BlockMat> own = tensions(stress.pressure);
  if (own && stress.tensions) tension = tension + (*stress.tensions - *own);
  const auto strings = by_corners(tension);
  const CornerVecs areas = by_corner(cofactors_);
  const Scaled bulk = rest_.volume * (moduli_.lambda + moduli_.mu) * rest_.inverse_determinant *
                      rest_.inverse_determinant;
  const BlockMat pressed = stress.pressure * edges_;
  const CornerVecs x{{{}, pressed.row(0), pressed.row(1), pressed.row(2)}};
  constexpr std::array<std::array<std::size_t, 4>, 6> kEvenOrders{
      {{0, 1, 2, 3}, {0, 2, 3, 1}, {0, 3, 1, 2}, {1, 2, 0, 3}, {1, 3, 2, 0}, {2, 3, 0, 1}}};
  for (std::size_t a = 0; a < 4; ++a) {
    const BlockVec area = bulk * areas[a];
    for (std::size_t b = a; b < 4; ++b)
      blocks[a][b] = BlockMat::outer(area, areas[b]) + BlockMat::identity_times(strings[a][b]);
  }
  for (const auto& [a, b, c, d] : kEvenOrders)
    blocks[a][b] = blocks[a][b] + BlockMat::crossing(x[c] - x[d]);
}

// With f_a = F g_a, and primes for `other`: β V (μ (g_a·g_b) F F′ᵀ + μ f_b f′_aᵀ + λ f_a f′_bᵀ).
void StrainedTetrahedron::find_viscous_tangent(const BlockMat& other, bool is_symmetric,
                                               CornerMats& blocks) const {
  const Scaled shear = moduli_.beta * rest_.volume * moduli_.mu;
  const Scaled bulk = moduli_.beta * rest_.volume * moduli_.lambda;
  const BlockMat carried = rest_.gram * other;
  const CornerVecs f = by_corner(rest_.gram * edges_);
  const CornerVecs primed = by_corner(carried);
  const BlockMat stretch = shear * (edges_.transposed() * carried);
  const auto gram = by_corners(rest_.gram);
  for (std::size_t a = 0; a < 4; ++a) {
    const BlockVec sheared = shear * primed[a];
    const BlockVec swollen = bulk * f[a];
    for (std::size_t b = is_symmetric ? a : 0; b < 4; ++b)
      blocks[a][b] = gram[a][b] * stretch + BlockMat::outer(f[b], sheared) +
                     BlockMat::outer(swollen, primed[b]);
  }
}

}  // namespace hooke::detail::radau
