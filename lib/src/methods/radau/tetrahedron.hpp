#pragma once

// The law of a tetrahedron, in terms of its edges e_k = x_k − x₀, which are the rows of E. With the
// gradients g_k, G = (g_k·g_l), C = cof E and D = det E, the energy's gradient has the rows of
//
//   T E,   T = V μ G + V p/(D D₀) C Cᵀ,   p = λ′ (D/D₀ − 1) − μ
//
// T holds the tensions of the edges. It is symmetric to the bit, so its rounding, which is large
// beside a stiff material's stress, exerts no torque on the whole.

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

  /// A bound on its stiffness at rest, or with `beta` on its damping.
  [[nodiscard]] Scaled stiffness(const Moduli& moduli) const;
};

/// One for each corner.
using CornerVecs = std::array<BlockVec, 4>;
/// One for each pair of corners, of which only those on and above the diagonal are set.
using CornerMats = std::array<std::array<BlockMat, 4>, 4>;

/// A tetrahedron in one shape. What it is given must outlive it.
class StrainedTetrahedron {
 public:
  StrainedTetrahedron(const RestTetrahedron& rest, const Moduli& moduli, const BlockMat& edges);

  [[nodiscard]] Scaled energy() const;
  [[nodiscard]] CornerVecs elastic_forces() const { return forces(nullptr); }
  /// With the damping of these rates of its edges.
  [[nodiscard]] CornerVecs forces(const BlockMat& rates) const { return forces(&rates); }

  /// T, or nothing if it is too flat to have one.
  [[nodiscard]] std::optional<BlockMat> tensions() const;
  /// The part of T that is of second order in a change of its edges, at small strain.
  [[nodiscard]] BlockMat second_order_tensions(const BlockMat& change) const;

  /// The energy's second derivative, with `surplus` added to T where that acts as a string does.
  void find_stiffness(const BlockMat& surplus, CornerMats& blocks) const;
  /// The dissipation potential's, in the velocities.
  void find_damping(CornerMats& blocks) const;

 private:
  [[nodiscard]] CornerVecs forces(const BlockMat* rates) const;
  /// Hooke's law, for a strain of (e_k·e_l)/2.
  [[nodiscard]] BlockMat linear_tensions(const BlockMat& strain, Scaled factor) const;

  const RestTetrahedron& rest_;
  const Moduli& moduli_;
  BlockMat edges_;
  BlockMat cofactors_;
  Scaled determinant_;
  Scaled volume_ratio_;
  Scaled pressure_;  // V p/D₀
};

}  // namespace hooke::detail::radau
