#pragma once

#include "arithmetic/block_vec.hpp"

namespace hooke::detail::radau {

inline constexpr std::size_t kMostStages = 3;

/// Radau IIA's coefficients for one substep. A row of a matrix is a BlockVec over the stages, so
/// that combination() applies it; the stages that the method lacks are zero.
struct Tableau {
  std::size_t stages = 1;
  Scaled h;
  std::array<Scaled, kMostStages> times;  ///< h c
  BlockVecs integral;                     ///< h A
  BlockVecs derivative;                   ///< (h A)⁻¹
  BlockVecs second_derivative;            ///< (h A)⁻²
  std::array<Int3, kMostStages> shares;   ///< A, in steps of 2⁻⁶¹

  Tableau(std::size_t stage_count, Scaled length);

  /// One stage of length 1, with which a correction is a change of pose, velocity or acceleration.
  static const Tableau& unit();

  [[nodiscard]] std::size_t last() const { return stages - 1; }

  [[nodiscard]] BlockVecs apply(const BlockVecs& matrix, const BlockVecs& vectors) const {
    BlockVecs result;
    for (std::size_t i = 0; i < stages; ++i) result[i] = combination(vectors, matrix[i]);
    return result;
  }
};

}  // namespace hooke::detail::radau
