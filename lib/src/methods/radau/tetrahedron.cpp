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

std::optional<BlockMat> StrainedTetrahedron::tensions() const {
  if (size_exponent(volume_ratio_) < 0 || volume_ratio_ < Scaled()) return std::nullopt;  // under ½
  return rest_.volume * moduli_.mu * rest_.gram +
         pressure_ / determinant_ * times_transposed(cofactors_, cofactors_);
}

BlockMat StrainedTetrahedron::linear_tensions(const BlockMat& strain, Scaled factor) const {
  const BlockMat& g = rest_.gram;
  const Scaled scale = factor * rest_.volume;
  return scale * moduli_.mu * 2 *
             times_transposed(times_transposed(g, strain), g).symmetric_part() +
         scale * moduli_.lambda * dot(g, strain) * g;
}

BlockMat StrainedTetrahedron::second_order_tensions(const BlockMat& change) const {
  return linear_tensions(times_transposed(change, change), kOne.times_two_to(-1));
}

CornerVecs StrainedTetrahedron::forces(const BlockMat* rates) const {
  const std::optional<BlockMat> elastic = tensions();
  BlockMat total = elastic ? *elastic : rest_.volume * moduli_.mu * rest_.gram;
  if (rates != nullptr)
    total =
        total + linear_tensions(times_transposed(edges_, *rates).symmetric_part(), moduli_.beta);
  CornerVecs parts = by_corner(elastic ? total * edges_ : total * edges_ + pressure_ * cofactors_);
  for (BlockVec& part : parts) part = -part;
  return parts;
}

// The second derivative of D in corners a and b takes δ to δ × (x_d − x_c), for an even order a b c
// d.
void StrainedTetrahedron::find_stiffness(const BlockMat& surplus, CornerMats& blocks) const {
  const auto strings = by_corners(rest_.volume * moduli_.mu * rest_.gram + surplus);
  const CornerVecs areas = by_corner(cofactors_);
  const Scaled bulk = rest_.volume * (moduli_.lambda + moduli_.mu) * rest_.inverse_determinant *
                      rest_.inverse_determinant;
  const BlockMat pressed = pressure_ * edges_;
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

// With f_a = F g_a: β V (μ (g_a·g_b) F Fᵀ + μ f_b f_aᵀ + λ f_a f_bᵀ).
void StrainedTetrahedron::find_damping(CornerMats& blocks) const {
  const Scaled scale = moduli_.beta * rest_.volume;
  const BlockMat carried = rest_.gram * edges_;
  const CornerVecs f = by_corner(carried);
  const BlockMat stretch = scale * moduli_.mu * (edges_.transposed() * carried);
  const auto gram = by_corners(rest_.gram);
  for (std::size_t a = 0; a < 4; ++a) {
    const BlockVec sheared = scale * moduli_.mu * f[a];
    const BlockVec swollen = scale * moduli_.lambda * f[a];
    for (std::size_t b = a; b < 4; ++b)
      blocks[a][b] =
          gram[a][b] * stretch + BlockMat::outer(f[b], sheared) + BlockMat::outer(swollen, f[b]);
  }
}

}  // namespace hooke::detail::radau
