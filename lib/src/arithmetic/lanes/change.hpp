#pragma once

// From coefficients to a change in the state, with one rounding: to nearest, ties away from zero.

#include "arithmetic/lanes/one_lane.hpp"
#include "arithmetic/lanes/real.hpp"
#include "arithmetic/scaled.hpp"

namespace hooke::detail {

/// `start` plus x, in steps.
template <class L>
DoubleWord<L> plus(DoubleWord<L> start, const Real<L>& x, Guard<L>& guard) {
  const Word<L> excess = x.exponent - kStep;
  // Most changes are under a half, and need no second word.
  if (!L::kWholeRange && !any(exceeds(excess, 0))) [[likely]]
    return plus_signed(start, rounded_shift(x.size, -excess), x.sign);
  const Word<L> up = larger(excess, 0);
  guard.fall_back_if(exceeds(up, 56));
  const DoubleWord<L> size{rounded_shift(x.size, up - excess), 0};
  return plus_signed(start, checked_shift(size, up), x.sign);
}

/// The same for a vector, with one branch for all three.
template <class L>
WideVec<L> plus(const WideVec<L>& start, const std::array<Real<L>, 3>& x, Guard<L>& guard) {
  const Word<L> most = larger(x[0].exponent, larger(x[1].exponent, x[2].exponent));
  if (!L::kWholeRange && !any(exceeds(most, kStep))) [[likely]] {
    return tabulate<3>([&](std::size_t i) {
      return plus_signed(start[i], rounded_shift(x[i].size, kStep - x[i].exponent), x[i].sign);
    });
  }
  return tabulate<3>([&](std::size_t i) { return plus(start[i], x[i], guard); });
}

/// Outside 1e-19 s to 0.25 s. Only the portable path may then use travel(), with h or its half.
inline bool is_extreme(Scaled h) { return h.exponent() > -65 || h.exponent() < -126; }

/// h times a speed, in steps, from all of its bits: the same as Scaled's own product.
template <class L>
DoubleWord<L> travel(Scaled h, DoubleWord<L> speed) {
  if constexpr (L::kWholeRange) {
    // The size of the lowest number reads as that number.
    const Fix128 distance = abs(h * fix_of(speed));
    return {distance.fraction(), distance.whole()};
  } else {
    const Word<L> shift = -h.exponent() - 65;
    const Word<L> mantissa = h.mantissa();
    // The upper half of a product with a 63-bit number is under 2⁶³, so adding a half cannot carry.
    const Word<L> lower = product(speed.low, mantissa).high + (Word<L>(1) << shift);
    const DoubleWord<L> sum = product(speed.high, mantissa) + DoubleWord<L>{lower, 0};
    return DoubleWord<L>{sum.bits_from(shift + 1), sum.high >> (shift + 1)};
  }
}

/// The same for a speed under 2⁶³ steps.
template <class L>
auto travel(Scaled h, Word<L> speed) {
  if constexpr (L::kWholeRange) {
    return travel(h, DoubleWord<L>{speed, 0});
  } else {
    const Word<L> shift = -h.exponent() - 64;
    return (upper_product(speed, Word<L>(h.mantissa())) + (Word<L>(1) << (shift - 1))) >> shift;
  }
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
    guard.fall_back_if(exceeds(-56, down));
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

/// Calls `use(sizes, signs)` with x times three of a Block's numbers, from `first`. The sizes are
/// Words or DoubleWords.
template <class L, std::size_t N>
void with_product(const Multiplier<L>& x, const Block<L, N>& v, std::size_t first,
                  const auto& use) {
  const auto signs = tabulate<3>([&](std::size_t i) { return x.sign ^ v.signs[first + i]; });
  if (!any(exceeds(1, x.down))) [[likely]] {
    use(tabulate<3>([&](std::size_t i) { return x.narrow_times(v.sizes[first + i]); }), signs);
  } else {
    use(tabulate<3>([&](std::size_t i) { return x.times(v.sizes[first + i]); }), signs);
  }
}

template <class L, class Size>
WideVec<L> plus_signed(const WideVec<L>& start, const std::array<Size, 3>& sizes,
                       const Words<L, 3>& signs) {
  return tabulate<3>([&](std::size_t i) { return plus_signed(start[i], sizes[i], signs[i]); });
}

}  // namespace hooke::detail
