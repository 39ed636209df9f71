#pragma once

#include <array>
#include <span>

#include "arithmetic/lanes/stored.hpp"
#include "hooke/deformable_body.hpp"

namespace hooke::detail {

/// Six times the signed volume. @throws std::invalid_argument, naming the tetrahedron by `index`,
/// if it is flat or a corner is missing.
Scaled checked_determinant(const Tetrahedron& corners, std::span<const Vec3> positions,
                           std::size_t index);

struct RestShape {
  std::array<std::array<Scaled, 3>, 3> gradients;  ///< g₁, g₂ and g₃; g₀ is minus their sum
  Scaled volume;
};

/// Of a tetrahedron that is not flat.
RestShape rest_shape(const Tetrahedron& corners, std::span<const Vec3> rest_positions);

struct Material {
  Scaled mu;
  Scaled lambda_over_mu;  ///< λ'/μ, where λ' = λ + μ

  explicit Material(const DeformableConfig& config);
};

/// A stable Neo-Hookean tetrahedron (Smith, de Goes, Kim 2018, without the logarithmic term), with
/// everything that depends only on its rest shape, its masses and h worked out.
/// tetrahedron_kernel.hpp solves it, and explains the symbols.
struct Element {
  Tetrahedron corners;
  std::uint32_t index;
  std::array<bool, 4> movable;
  std::array<i64, 10> rest_edges;  ///< e₁, e₂ and e₃; their exponent
  /// g_i·g_j for 11, 12, 13, 22, 23 and 33; their exponent; a spare word.
  std::array<i64, 8> gram;
  std::array<i64, 4> weights;        ///< w_a, in a unit of their own
  Coefficient slope;                 ///< λ'/(μ D₀²) − β Σ w_a |g_a|²
  Coefficient offset;                ///< (λ'/μ + 1)/D₀
  Coefficient bulk;                  ///< β, times the weights' unit
  std::array<Coefficient, 4> gains;  ///< −s μ V w_a/h

  /// A gauge moves no particle. Solved on a copy of its corners, at rest and numbered from 0, it
  /// leaves the force on each as that corner's velocity.
  enum class Use { solving, gauge };

  Element(std::uint32_t number, const Tetrahedron& particles, std::span<const Vec3> rest_positions,
          std::span<const Scaled> inverse_masses, const Material& material, Scaled h,
          Use use = Use::solving);
};

}  // namespace hooke::detail
