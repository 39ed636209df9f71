#pragma once

#include "arithmetic/lanes/word.hpp"

namespace hooke::detail {

/// 128 bits in each lane: a Fix128 in steps, or an exact product. Arithmetic wraps round.
template <class L>
struct DoubleWord {
  Word<L> low;
  Word<L> high;

  friend DoubleWord operator+(DoubleWord a, DoubleWord b) { return L::sum(a, b); }
  friend DoubleWord operator-(DoubleWord a, DoubleWord b) { return L::difference(a, b); }

  friend DoubleWord with_sign(DoubleWord size, Word<L> sign) { return L::with_sign(size, sign); }

  /// The 64 bits from bit `first` up, for `first` from 0 to 63.
  [[nodiscard]] Word<L> bits_from(Word<L> first) const {
    if constexpr (kFunnels) return Word<L>::of(L::funnel(low.raw, high.raw, first.raw));
    return low >> first | (high + high) << (first ^ 63);
  }
  /// The same from 1 to 63.
  [[nodiscard]] Word<L> bits_from(int first) const {
    if constexpr (kFunnels) return bits_from(Word<L>(first));
    return low >> first | high << (64 - first);
  }

 private:
  static constexpr bool kFunnels = requires { &L::funnel; };
};

/// A Vec3 in each lane.
template <class L>
using WideVec = std::array<DoubleWord<L>, 3>;

/// a b, of unsigned numbers.
template <class L>
DoubleWord<L> product(Word<L> a, Word<L> b) {
  return L::product(a, b);
}

/// Σ a_i b_i, of up to four pairs of signed numbers. On each side, every size must be under
/// 2⁶³ − 2³¹ and their total at most 1.75 · 2⁶³.
template <class L, std::size_t N>
DoubleWord<L> dot(const Words<L, N>& a, const Words<L, N>& b) {
  static_assert(N <= 4);
  return L::dot(a, b);
}

/// x / 2^Shift to nearest, ties away from zero, where that fits a signed Word.
template <int Shift, class L>
Word<L> rounded(DoubleWord<L> x) {
  const Word<L> whole = Shift == 64 ? x.high : x.bits_from(Shift % 64);
  const Word<L> above_half = (x.low << (64 - Shift)) ^ (u64{1} << 63);
  return whole - exceeds(above_half, ~sign_of(x.high));
}

/// a × b / 2^Shift.
template <int Shift, class L>
Words<L, 3> cross(const Words<L, 3>& a, const Words<L, 3>& b) {
  return tabulate<3>([&](std::size_t i) {
    const std::size_t j = (i + 1) % 3;
    const std::size_t k = (i + 2) % 3;
    return rounded<Shift>(dot<L, 2>({a[j], a[k]}, {b[k], -b[j]}));
  });
}

/// size / 2^bits to nearest, ties up, for 1 to 128 bits.
template <class L>
DoubleWord<L> rounded_shift(DoubleWord<L> size, Word<L> bits) {
  const Word<L> far = exceeds(bits, 64);
  const DoubleWord<L> near{select(far, size.high, size.low), size.high & ~far};
  const Word<L> rest = (bits - 1) & 63;
  const auto twice = DoubleWord<L>{near.bits_from(rest), near.high >> rest} + DoubleWord<L>{1, 0};
  return {twice.bits_from(1), twice.high >> 1};
}

}  // namespace hooke::detail
