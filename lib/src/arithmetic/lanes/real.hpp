#pragma once

// Coefficients in lanes. As with Scaled, each carries its own power of two. Signs are kept apart
// from sizes, so every rounding treats the two signs alike.

#include "arithmetic/lanes/guard.hpp"

namespace hooke::detail {

/// ±size · 2^exponent, with a size under 2⁶³. A sum's top bit is 2⁶², and each product after that
/// may lower it by one.
template <class L>
struct Real {
  Word<L> size;
  Word<L> sign;
  Word<L> exponent;

  static Real one() { return {u64{1} << 62, 0, -62}; }

  [[nodiscard]] Real times_two_to(Word<L> power) const { return {size, sign, exponent + power}; }

  friend Real operator-(const Real& a) { return {a.size, ~a.sign, a.exponent}; }
  friend Real abs(const Real& a) { return {a.size, 0, a.exponent}; }

  friend Real operator*(const Real& a, const Real& b) {
    return {rounded_product<63>(a.size, b.size), a.sign ^ b.sign, a.exponent + b.exponent + 63};
  }

  friend Real operator+(const Real& a, const Real& b) {
    const Word<L> common = larger(a.exponent, b.exponent);
    const Word<L> opposed = a.sign ^ b.sign;
    const Word<L> sum = rounded_shift(a.size, common - a.exponent) +
                        with_sign(rounded_shift(b.size, common - b.exponent), opposed);
    const Word<L> turned = opposed & sign_of(sum);
    return normalised(Real{with_sign(sum, turned), a.sign ^ turned, common});
  }

  /// With its top bit at 2⁶². Here the size may have 64 bits.
  friend Real normalised(const Real& a) {
    const Word<L> zeros = leading_zeros(a.size | 1);
    return {(a.size << zeros) >> 1, a.sign, a.exponent + 1 - zeros};
  }

  friend Real operator-(const Real& a, const Real& b) { return a + -b; }
};

/// N numbers with one exponent.
template <class L, std::size_t N>
struct Block {
  Words<L, N> sizes;
  Words<L, N> signs;
  Word<L> exponent;

  Real<L> operator[](std::size_t i) const { return {sizes[i], signs[i], exponent}; }

  /// As signed numbers of up to 2^Bits, in units of 2^(exponent + 63 − Bits).
  template <int Bits = 62>
  [[nodiscard]] Words<L, N> mantissas() const {
    constexpr int kDropped = 63 - Bits;
    return tabulate<N>([&](std::size_t i) {
      return with_sign((sizes[i] + (1 << (kDropped - 1))) >> kDropped, signs[i]);
    });
  }
};

/// Signed 128-bit numbers, taken apart and shifted until the largest's top bit is 2⁶².
template <class L, std::size_t N>
struct Aligned {
  Words<L, N> sizes;  ///< rounded towards zero
  Words<L, N> signs;
  Words<L, N> lows;  ///< the low words of the sizes, before that
  Word<L> down = 0;  ///< the shift; this or the next is zero
  Word<L> up = 0;

  Aligned(const std::array<DoubleWord<L>, N>& values, Guard<L>& guard) {
    std::array<DoubleWord<L>, N> whole;
    DoubleWord<L> bits{0, 0};
    for_each_index<N>([&](std::size_t i) {
      signs[i] = sign_of(values[i].high);
      whole[i] = with_sign(values[i], signs[i]);
      sizes[i] = lows[i] = whole[i].low;
      bits = {bits.low | whole[i].low, bits.high | whole[i].high};
    });
    // Neighbours are mostly alike, so one of the two shifts can mostly be left out.
    const Word<L> excess = bits.bits_from(63);
    if (any(excess | bits.high)) {
      guard.overflow_if(bits.high >> 62);
      down = 64 - leading_zeros(excess);
      for_each_index<N>([&](std::size_t i) { sizes[i] = whole[i].bits_from(down); });
      if (!any(is_zero(excess))) return;
    }
    up = (leading_zeros(bits.low | 1) - 1) & is_zero(excess);
    for_each_index<N>([&](std::size_t i) { sizes[i] = sizes[i] << up; });
  }

  /// Of values in units of 2^unit.
  [[nodiscard]] Block<L, N> block(Word<L> unit) const { return {sizes, signs, unit + down - up}; }
};

/// A Fix128's step is 2 to this power.
inline constexpr int kStep = -64;

template <class L, std::size_t N>
Block<L, N> block_of(const std::array<DoubleWord<L>, N>& values, Guard<L>& guard,
                     Word<L> unit = kStep) {
  return Aligned<L, N>(values, guard).block(unit);
}

template <class L>
Real<L> real_of(DoubleWord<L> value, Guard<L>& guard, Word<L> unit = kStep) {
  return block_of<L, 1>({value}, guard, unit)[0];
}

/// From signed numbers in units of 2^unit, with no rounding.
template <class L, std::size_t N>
Block<L, N> block_of(const Words<L, N>& values, Word<L> unit) {
  Block<L, N> block;
  Word<L> bits = 1;
  for_each_index<N>([&](std::size_t i) {
    block.signs[i] = sign_of(values[i]);
    block.sizes[i] = abs(values[i]);
    bits = bits | block.sizes[i];
  });
  const Word<L> up = leading_zeros(bits) - 1;
  for_each_index<N>([&](std::size_t i) { block.sizes[i] = block.sizes[i] << up; });
  block.exponent = unit - up;
  return block;
}

template <class L>
Real<L> real_of(Word<L> value, Word<L> unit) {
  return block_of<L, 1>({value}, unit)[0];
}

template <class L>
Block<L, 3> block_of(const std::array<Real<L>, 3>& v) {
  const Word<L> common = larger(v[0].exponent, larger(v[1].exponent, v[2].exponent));
  return {
      tabulate<3>([&](std::size_t i) { return rounded_shift(v[i].size, common - v[i].exponent); }),
      tabulate<3>([&](std::size_t i) { return v[i].sign; }), common};
}

/// The result is not normalised. The sizes of b must total under 2⁶⁴, as a unit vector's do.
template <class L>
Real<L> dot(const Block<L, 3>& a, const Block<L, 3>& b) {
  Word<L> sum = 0;
  for_each_index<3>([&](std::size_t i) {
    sum = sum + with_sign(rounded_product<64>(a.sizes[i], b.sizes[i]), a.signs[i] ^ b.signs[i]);
  });
  return {abs(sum), sign_of(sum), a.exponent + b.exponent + 64};
}

}  // namespace hooke::detail
