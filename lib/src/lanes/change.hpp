#pragma once

// From coefficients to a change in the state, with one rounding: to nearest, ties away from zero.

#include "lanes/real.hpp"

namespace hooke::detail {

/// `start` plus x, in steps.
template <class L>
DoubleWord<L> plus(DoubleWord<L> start, const Real<L>& x, Guard<L>& guard) {
  const Word<L> excess = x.exponent - kStep;
  const Word<L> up = larger(excess, 0);
  guard.doubt_if(exceeds(up, 56));
  const DoubleWord<L> size{rounded_shift(x.size, up - excess), 0};
  return plus_signed(start, checked_shift(size, up), x.sign);
}

/// A Real, ready to multiply the numbers of a Block by.
template <class L>
struct Multiplier {
  Word<L> size;
  Word<L> sign;
  Word<L> down;  ///< the upper half of a product, shifted down by this, is in steps; at most 63

  Multiplier() = default;

  template <std::size_t N>
  Multiplier(const Real<L>& x, const Block<L, N>& v, Guard<L>& guard)
      : size(x.size), sign(x.sign), down(-larger(x.exponent + v.exponent + (64 - kStep), -63)) {
    guard.doubt_if(exceeds(-56, down));
  }

  /// For a positive `down`: under an eighth, as most changes are.
  [[nodiscard]] Word<L> narrow_times(Word<L> other) const {
    return (upper_product(size, other) + (Word<L>(1) << (down - 1))) >> down;
  }

  /// The same for any.
  [[nodiscard]] DoubleWord<L> times(Word<L> other) const {
    if constexpr (L::kWholeRange) {
      if (any(exceeds(-63, down))) return checked_shift(product(size, other), -64 - down);
    }
    return rounded_shift(product(size, other), down + 64);
  }
};

/// `start` plus x times three of a Block's numbers, from `first`.
template <class L, std::size_t N>
WideVec<L> plus_product(const WideVec<L>& start, const Multiplier<L>& x, const Block<L, N>& v,
                        std::size_t first = 0) {
  const auto plus = [&](const auto& size_of) {
    return tabulate<3>([&](std::size_t i) {
      return plus_signed(start[i], size_of(v.sizes[first + i]), x.sign ^ v.signs[first + i]);
    });
  };
  if (!any(exceeds(1, x.down))) [[likely]]
    return plus([&](Word<L> size) { return x.narrow_times(size); });
  return plus([&](Word<L> size) { return x.times(size); });
}

}  // namespace hooke::detail
