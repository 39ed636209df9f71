#pragma once

// The law of a tetrahedron, in terms of its edges e_k = x_k − x₀, which are the rows of E. With the
// gradients g_k, G = (g_k·g_l), C = cof E and D = det E, the energy's gradient has the rows of
//
//   T E,   T = V μ G + V p/(D D₀) C Cᵀ,   p = λ′ (D/D₀ − 1) − μ
//
// T holds the tensions of the edges. It is symmetric to the bit, so its rounding, which is large
// beside a stiff material's stress, exerts no torque on the whole.

#include <optional>

#include "arithmetic/block_mat.hpp"
#include "hooke/deformable_body.hpp"

namespace hooke::detail::radau {

struct Moduli {
  Scaled mu;
  Scaled lambda;
  Scaled beta;  ///< the stiffness damping

  explicit Moduli(const DeformableConfig& config);
};

struct RestTetrahedron {
  BlockMat gram;  ///< G
  Scaled volume;
  Scaled inverse_determinant;

  RestTetrahedron(const Tetrahedron& corners, std::span<const Vec3> rest_positions);

  /// A bound on its stiffness at rest.
  [[nodiscard]] Scaled stiffness(const Moduli& moduli) const;
};

/// One for each corner.
using CornerVecs = std::array<BlockVec, 4>;
/// One for each pair of corners.
using CornerMats = std::array<std::array<BlockMat, 4>, 4>;

struct Stress {
  Scaled pressure;                   ///< V p/D₀
  std::optional<BlockMat> tensions;  ///< T, unless it is too flat to have one
};

/// A tetrahedron in one shape. What it is given must outlive it.
class StrainedTetrahedron {
 public:
  StrainedTetrahedron(const RestTetrahedron& rest, const Moduli& moduli, const BlockMat& edges);

  [[nodiscard]] Scaled energy() const;
  [[nodiscard]] CornerVecs elastic_forces() const { return forces(nullptr); }
  /// With the damping of these rates of its edges.
  [[nodiscard]] CornerVecs forces(const BlockMat& rates) const { return forces(&rates); }

  /// With its damping, if it has any.
  [[nodiscard]] Stress stress(const BlockMat& rates) const;
  /// To first order in a change of its edges and of their rates.
  [[nodiscard]] Stress stress_after(const BlockMat& rates, const BlockMat& change,
                                    const BlockMat& rate_change) const;

  /// The energy's second derivative, were its stress this. Only a ≤ b are set: it is symmetric.
  void find_stiffness(const Stress& stress, CornerMats& blocks) const;
  /// The damping's derivative in the velocities, likewise.
  void find_damping(CornerMats& blocks) const { find_viscous_tangent(edges_, true, blocks); }
  /// Its derivative in the positions at these rates, but for the part that stress() gives.
  void find_damping_stiffness(const BlockMat& rates, CornerMats& blocks) const {
    find_viscous_tangent(rates, false, blocks);
  }

 private:
  [[nodiscard]] CornerVecs forces(const BlockMat* rates) const;
  [[nodiscard]] std::optional<BlockMat> tensions(Scaled pressure) const;
  [[nodiscard]] BlockMat viscous_tensions(const BlockMat& rates) const;
  void find_viscous_tangent(const BlockMat& other, bool is_symmetric, CornerMats& blocks) const;

  const RestTetrahedron& rest_;
  const Moduli& moduli_;
  BlockMat edges_;
  BlockMat cofactors_;
  Scaled determinant_;
  Scaled volume_ratio_;
  Scaled pressure_;
};

}  // namespace hooke::detail::radau
