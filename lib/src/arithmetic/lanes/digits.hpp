#pragma once

// Sums of products of numbers that are used many times. Each is split into two signed digits once,
// and a product then takes three multiplications of 32 bits and no carries. Every rounding treats
// the two signs alike.

#include "arithmetic/lanes/real.hpp"

namespace hooke::detail {

/// The exponent of a zero. It is below every other, even in a sum of a few.
inline constexpr int kNoExponent = -(1 << 24);

/// high · 2³¹ + low, for a number under 2⁶² − 2³¹ in size. Each is the low 32 bits of its Word.
template <class L>
struct Digits {
  Word<L> high;
  Word<L> low;

  static Digits of(Word<L> x) {
    const Word<L> high = (x + sign_of(x) + (1 << 30)) >> 31;
    return {high, x - (high << 31)};
  }

  /// Of half of x, which takes a number in steps of 2⁻⁶² to steps of 2⁻⁶¹.
  static Digits of_half(Word<L> x) { return of(signed_shift(x + sign_of(x) + 1, 1)); }

  static Digits unpacked(Word<L> both) { return {both >> 32, both}; }
  [[nodiscard]] Word<L> packed() const { return high << 32 | (low & UINT32_MAX); }

  friend Digits operator-(const Digits& x) { return {-x.high, -x.low}; }
};

template <class L>
using Digits3 = std::array<Digits<L>, 3>;

template <class L>
Digits3<L> digits_of(const Words<L, 3>& v) {
  return tabulate<3>([&](std::size_t i) { return Digits<L>::of(v[i]); });
}

/// Σ a(i) b(i) / 2^Shift over N pairs, whose sizes must total under 2⁶⁴. The low digits' own
/// product is left out, which costs at most 2^(60 − Shift) for each pair.
template <int Shift, std::size_t N, class A, class B>
auto digit_dot(const A& a, const B& b) {
  using W = decltype(a(0).high);
  W top = 0;
  W middle = 0;
  for_each_index<N>([&](std::size_t i) {
    const auto x = a(i);
    const auto y = b(i);
    top = top + signed_half_product(x.high, y.high);
    middle = middle + (signed_half_product(x.high, y.low) + signed_half_product(x.low, y.high));
  });
  constexpr int kDown = Shift - 31;
  return (top << (62 - Shift)) +
         signed_shift(middle + sign_of(middle) + (u64{1} << (kDown - 1)), kDown);
}

template <int Shift, class L, std::size_t N>
Word<L> dot(const std::array<Digits<L>, N>& a, const std::array<Digits<L>, N>& b) {
  return digit_dot<Shift, N>([&](std::size_t i) { return a[i]; },
                             [&](std::size_t i) { return b[i]; });
}

template <int Shift, class L>
Word<L> product(const Digits<L>& a, const Digits<L>& b) {
  return dot<Shift, L, 1>({a}, {b});
}

template <class L>
Word<L> half_of(const Digits<L>& x) {
  return product<62>(x, Digits<L>{1 << 30, 0});
}

template <int Shift, class L>
Words<L, 3> cross(const Digits3<L>& a, const Digits3<L>& b) {
  return tabulate<3>([&](std::size_t i) {
    const std::size_t j = (i + 1) % 3;
    const std::size_t k = (i + 2) % 3;
    return dot<Shift, L, 2>({a[j], a[k]}, {b[k], -b[j]});
  });
}

/// Σ a(i) b(i) / 2⁶² for i from `first` to before `end`, three pairs at a time.
template <class A, class B>
auto long_dot(std::size_t first, std::size_t end, const A& a, const B& b) {
  decltype(a(0).high) sum = 0;
  const auto next_a = [&](std::size_t i) { return a(first + i); };
  const auto next_b = [&](std::size_t i) { return b(first + i); };
  for (; first + 3 <= end; first += 3) sum = sum + digit_dot<62, 3>(next_a, next_b);
  if (first + 2 == end) return sum + digit_dot<62, 2>(next_a, next_b);
  return first == end ? sum : sum + digit_dot<62, 1>(next_a, next_b);
}

/// value · 2^exponent, for any signed value but the lowest.
template <class L>
struct Term {
  Word<L> value;
  Word<L> exponent;

  static Term of(const Real<L>& x) { return {with_sign(x.size, x.sign), x.exponent}; }

  /// Not normalised.
  [[nodiscard]] Real<L> real() const { return {abs(value), sign_of(value), exponent}; }

  /// The nearest multiple of 2^unit, which must be at least its own.
  [[nodiscard]] Word<L> in_units_of(Word<L> unit) const {
    const Real<L> x = real();
    return with_sign(rounded_shift(x.size, unit - exponent), x.sign);
  }
};

/// Brings `count` terms to one exponent, which it returns, and gives each to `put(i, value)`. The
/// largest then has 61 − `headroom` bits. What is shifted out is dropped, towards zero.
template <class TermAt, class Put>
auto align(std::size_t count, int headroom, const TermAt& term, const Put& put) {
  using W = decltype(term(0).value);
  W top = term(0).exponent;
  for (std::size_t i = 1; i < count; ++i) top = larger(top, term(i).exponent);
  W bits = 1;
  for (std::size_t i = 0; i < count; ++i) {
    const auto x = term(i).real();
    bits = bits | shifted_out(x.size, top - x.exponent);
  }
  const W unit = top - (leading_zeros(bits) - (3 + headroom));
  for (std::size_t i = 0; i < count; ++i) {
    const auto x = term(i).real();
    const W shift = x.exponent - unit;
    const W up = larger(shift, 0);
    put(i, with_sign(shifted_out(x.size << up, up - shift), x.sign));
  }
  return unit;
}

}  // namespace hooke::detail
