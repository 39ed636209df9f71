#pragma once

// Inverse roots and reciprocals, by multiplication alone.

#include "arithmetic/lanes/real.hpp"

namespace hooke::detail {

/// For each of 512 equal parts of [0, 1): above, 2³⁰/√x at its start; below, the fall to its end.
/// The chord is good to 17 bits. Parts below 127/512 repeat that one.
inline constexpr auto kInverseRootChords = [] {
  const auto at = [](u64 part) {
    u64 root = 0;
    for (u64 bit = u64{1} << 28; bit != 0; bit >>= 1) {
      if ((root | bit) * (root | bit) <= (u64{1} << 63) / part) root |= bit;
    }
    return root << 3;
  };
  std::array<u64, 512> chords{};
  for (std::size_t index = 0; index < chords.size(); ++index) {
    const u64 part = index < 127 ? 127 : index;
    chords[index] = at(part) << 32 | (at(part) - at(part + 1));
  }
  return chords;
}();

/// A little under 1/√x, for x = a/2⁶⁴ from 127/512 to under 1.
template <class L>
struct RootEstimate {
  Word<L> y;         ///< in units of 2⁻³⁰
  Word<L> residual;  ///< e = 1 − x y², in units of 2⁻⁸⁸: from 0 to 2⁻²⁶

  explicit RootEstimate(Word<L> a) {
    const auto chord = Word<L>::of(L::look_up(kInverseRootChords.data(), (a >> 55).raw));
    const Word<L> seed = (chord >> 32) - (half_product(chord, a >> 23) >> 32);
    // Newton's step y (3 − x y²)/2 is below the root, but for its roundings: 2 units at most.
    const Word<L> x_y_squared = half_product(a >> 32, half_product(seed, seed) >> 31);
    y = (half_product(seed, ((u64{3} << 61) - x_y_squared) >> 31) >> 31) - 2;
    residual = -product(a, half_product(y, y)).bits_from(36);
  }

  /// e², in units of 2⁻⁸⁸.
  [[nodiscard]] Word<L> residual_squared() const {
    return half_product(residual >> 32, residual >> 32) >> 24;
  }
};

/// 2⁶²/√x for x = a/2⁶⁴ from 127/512 to under 1, within 0.6.
template <class L>
Word<L> inverse_root(Word<L> a) {
  // 1/√x = y (1 + e/2 + 3e²/8 + …)
  const RootEstimate<L> estimate(a);
  const Word<L> square = estimate.residual_squared();
  const Word<L> series = estimate.residual + square - (square >> 2);
  return (estimate.y << 32) + rounded_product<64>(series, estimate.y << 7);
}

/// 2⁶³ − 1 for 2⁶³, and anything less unchanged.
template <class L>
Word<L> saturated(Word<L> size) {
  return size - (size >> 63);
}

/// x must be a sum, and not zero.
template <class L>
Real<L> reciprocal(const Real<L>& x) {
  // 1/x = y² (1 + e + e² + …)
  const RootEstimate<L> estimate(x.size << 1);
  const Word<L> y_squared = half_product(estimate.y, estimate.y);
  const Word<L> series = (estimate.residual + estimate.residual_squared()) >> 22;
  return {saturated((y_squared << 2) + rounded_product<64>(y_squared, series)), x.sign,
          -x.exponent - 125};
}

}  // namespace hooke::detail
