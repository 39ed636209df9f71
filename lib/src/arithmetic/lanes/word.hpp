#pragma once

// The kernels are written once, over *lanes*: a Word is one 64-bit integer for each of L::kWidth
// constraints that are solved together. Each file in backends/ supplies an L, with the few
// operations that differ between processors. Every L gives the same integers.

#include <array>
#include <concepts>
#include <cstddef>
#include <utility>

#include "hooke/detail/wide.hpp"

// Inlines all that a function calls. With 128-bit integers made of classes, that takes minutes.
#if HOOKE_NATIVE_INT128
#define HOOKE_FLATTEN [[gnu::flatten]]
#else
#define HOOKE_FLATTEN
#endif

namespace hooke::detail {

/// Arithmetic wraps round. A *mask*, and a *sign*, is all ones or zero.
template <class L>
struct Word {
  using Raw = typename L::Raw;
  Raw raw;

  Word() = default;
  template <std::integral Integer>
  Word(Integer each) : raw(Raw{} + static_cast<u64>(each)) {}
  static Word of(Raw raw) {
    Word word;
    word.raw = raw;
    return word;
  }

  friend Word operator+(Word a, Word b) { return of(a.raw + b.raw); }
  friend Word operator-(Word a, Word b) { return of(a.raw - b.raw); }
  friend Word operator&(Word a, Word b) { return of(a.raw & b.raw); }
  friend Word operator|(Word a, Word b) { return of(a.raw | b.raw); }
  friend Word operator^(Word a, Word b) { return of(a.raw ^ b.raw); }
  friend Word operator-(Word a) { return of(Raw{} - a.raw); }
  friend Word operator~(Word a) { return of(~a.raw); }

  // Shifts are of unsigned numbers, by 0 to 63 bits.
  friend Word operator<<(Word a, int bits) { return of(a.raw << bits); }
  friend Word operator>>(Word a, int bits) { return of(a.raw >> bits); }
  friend Word operator<<(Word a, Word bits) { return of(L::left(a.raw, bits.raw)); }
  friend Word operator>>(Word a, Word bits) { return of(L::right(a.raw, bits.raw)); }
  /// a >> bits, for any number of bits.
  friend Word shifted_out(Word a, Word bits) { return of(L::right_or_zero(a.raw, bits.raw)); }
  friend Word signed_shift(Word a, Word bits) { return of(L::signed_right(a.raw, bits.raw)); }
  friend Word signed_shift(Word a, int bits) { return of(L::signed_right_by(a.raw, bits)); }

  friend Word sign_of(Word a) { return of(L::sign(a.raw)); }
  friend Word abs(Word a) { return of(L::abs(a.raw)); }
  friend Word is_zero(Word a) { return of(L::is_zero(a.raw)); }
  /// Of signed numbers.
  friend Word exceeds(Word a, Word b) { return of(L::exceeds(a.raw, b.raw)); }
  /// Of signed numbers that fit 32 bits.
  friend Word larger(Word a, Word b) { return of(L::larger(a.raw, b.raw)); }
  friend Word select(Word mask, Word yes, Word no) { return no ^ ((yes ^ no) & mask); }
  friend Word with_sign(Word size, Word sign) { return (size ^ sign) - sign; }
  friend Word leading_zeros(Word a) { return of(L::leading_zeros(a.raw)); }
  friend bool any(Word a) { return L::any(a.raw); }

  /// The product of the low 32 bits of each.
  friend Word half_product(Word a, Word b) { return of(L::half_product(a.raw, b.raw)); }
  friend Word signed_half_product(Word a, Word b) {
    return of(L::signed_half_product(a.raw, b.raw));
  }
};

template <class L, std::size_t N>
using Words = std::array<Word<L>, N>;

/// a b / 2^Shift to nearest, ties up, for Shift from 61 to 64 and sizes under 2⁶³. From 63 up, b
/// may be up to 2³⁰ more.
template <int Shift, class L>
Word<L> rounded_product(Word<L> a, Word<L> b) {
  return Word<L>::of(L::template rounded_product<Shift>(a.raw, b.raw));
}

/// a b / 2⁶⁴, rounded down, for sizes under 2⁶³. b may be up to 2³⁰ more.
template <class L>
Word<L> upper_product(Word<L> a, Word<L> b) {
  return Word<L>::of(L::upper_product(a.raw, b.raw));
}

/// size / 2^bits to nearest, ties up, for a size under 2⁶³ and any number of bits.
template <class L>
Word<L> rounded_shift(Word<L> size, Word<L> bits) {
  return (shifted_out(size + size, bits) + 1) >> 1;
}

/// {make(0), make(1), …}, written out so that each index is a constant.
template <std::size_t N, class Make>
auto tabulate(const Make& make) {
  return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::array{make(Index)...};
  }
  (std::make_index_sequence<N>());
}

template <std::size_t N, class Visit>
void for_each_index(const Visit& visit) {
  [&]<std::size_t... Index>(std::index_sequence<Index...>) { (visit(Index), ...); }
  (std::make_index_sequence<N>());
}

}  // namespace hooke::detail
