#pragma once

// 128-bit integers from two 64-bit words, for compilers that have none of their own. Not part of
// the interface.

#include <bit>
#include <compare>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace hooke::detail {

/// Behaves as `__int128` or its unsigned twin does, except that signed overflow wraps round, and
/// that it takes a cast to narrow one, or to mix a signed operand with an unsigned one.
template <bool Signed>
class Int128 {
  using Word = std::uint64_t;
  using Unsigned = Int128<false>;

 public:
  constexpr Int128() = default;

  template <std::integral Integer>
  constexpr Int128(Integer x) : lower_(static_cast<Word>(x)) {
    if constexpr (std::is_signed_v<Integer>) upper_ = sign_fill(lower_);
  }

  template <bool Other>
  constexpr Int128(Int128<Other> x) : lower_(x.lower_), upper_(x.upper_) {}

  template <std::integral Integer>
  constexpr explicit operator Integer() const {
    return static_cast<Integer>(lower_);
  }
  constexpr explicit operator bool() const { return (lower_ | upper_) != 0; }

  friend constexpr bool operator==(Int128, Int128) = default;

  friend constexpr std::strong_ordering operator<=>(Int128 a, Int128 b) {
    constexpr Word kBias = Word{Signed} << 63;
    return a.upper_ == b.upper_ ? a.lower_ <=> b.lower_ : (a.upper_ ^ kBias) <=> (b.upper_ ^ kBias);
  }

  friend constexpr Int128 operator~(Int128 a) { return {~a.upper_, ~a.lower_}; }
  friend constexpr Int128 operator-(Int128 a) { return Int128() - a; }

  friend constexpr Int128 operator&(Int128 a, Int128 b) {
    return {a.upper_ & b.upper_, a.lower_ & b.lower_};
  }
  friend constexpr Int128 operator|(Int128 a, Int128 b) {
    return {a.upper_ | b.upper_, a.lower_ | b.lower_};
  }
  friend constexpr Int128 operator^(Int128 a, Int128 b) {
    return {a.upper_ ^ b.upper_, a.lower_ ^ b.lower_};
  }

  friend constexpr Int128 operator+(Int128 a, Int128 b) {
    const Word sum = a.lower_ + b.lower_;
    return {a.upper_ + b.upper_ + Word{sum < a.lower_}, sum};
  }

  friend constexpr Int128 operator-(Int128 a, Int128 b) {
    return {a.upper_ - b.upper_ - Word{a.lower_ < b.lower_}, a.lower_ - b.lower_};
  }

  friend constexpr Int128 operator*(Int128 a, Int128 b) {
    Int128 product = word_product(a.lower_, b.lower_);
    product.upper_ += a.upper_ * b.lower_ + a.lower_ * b.upper_;
    return product;
  }

  /// Towards zero.
  friend constexpr Int128 operator/(Int128 a, Int128 b) {
    const Int128 size = quotient(a.is_negative() ? -a : a, b.is_negative() ? -b : b);
    return a.is_negative() == b.is_negative() ? size : -size;
  }

  friend constexpr Int128 operator%(Int128 a, Int128 b) { return a - a / b * b; }

  /// For 0 ≤ count < 128.
  template <std::integral Count>
  friend constexpr Int128 operator<<(Int128 a, Count count) {
    const auto bits = static_cast<unsigned>(count) % 64;
    if (count >= 64) return {a.lower_ << bits, 0};
    return {a.upper_ << bits | a.lower_ >> 1 >> (63 - bits), a.lower_ << bits};
  }

  template <std::integral Count>
  friend constexpr Int128 operator>>(Int128 a, Count count) {
    using Upper = std::conditional_t<Signed, std::int64_t, Word>;
    const auto bits = static_cast<unsigned>(count) % 64;
    const auto upper = static_cast<Word>(static_cast<Upper>(a.upper_) >> bits);
    if (count >= 64) return {Signed ? sign_fill(upper) : 0, upper};
    return {upper, a.lower_ >> bits | a.upper_ << 1 << (63 - bits)};
  }

  constexpr Int128& operator+=(Int128 b) { return *this = *this + b; }
  constexpr Int128& operator-=(Int128 b) { return *this = *this - b; }
  constexpr Int128& operator*=(Int128 b) { return *this = *this * b; }
  constexpr Int128& operator/=(Int128 b) { return *this = *this / b; }
  constexpr Int128& operator%=(Int128 b) { return *this = *this % b; }
  constexpr Int128& operator&=(Int128 b) { return *this = *this & b; }
  constexpr Int128& operator|=(Int128 b) { return *this = *this | b; }
  constexpr Int128& operator^=(Int128 b) { return *this = *this ^ b; }
  constexpr Int128& operator<<=(int count) { return *this = *this << count; }
  constexpr Int128& operator>>=(int count) { return *this = *this >> count; }
  constexpr Int128& operator++() { return *this += 1; }
  constexpr Int128& operator--() { return *this -= 1; }

 private:
  friend class Int128<!Signed>;

  static constexpr Word kHalfMask = 0xFFFFFFFF;

  constexpr Int128(Word upper, Word lower) : lower_(lower), upper_(upper) {}

  static constexpr Word sign_fill(Word x) { return Word{0} - (x >> 63); }
  [[nodiscard]] constexpr bool is_negative() const { return Signed && upper_ >> 63 != 0; }

  static constexpr Int128 word_product(Word a, Word b) {
    const Word lowest = (a & kHalfMask) * (b & kHalfMask);
    const Word first = (a >> 32) * (b & kHalfMask) + (lowest >> 32);
    const Word second = (a & kHalfMask) * (b >> 32) + (first & kHalfMask);
    return {(a >> 32) * (b >> 32) + (first >> 32) + (second >> 32),
            second << 32 | (lowest & kHalfMask)};
  }

  // One 32-bit digit of a long division (Knuth, TAOCP vol. 2, §4.3.1, algorithm D). The divisor's
  // top bit is set and the remainder is below it, so the first guess is at most 2 too large.
  static constexpr Word half_digit(Word& remainder, Word next, Word divisor) {
    const Unsigned dividend = Unsigned(remainder) << 32 | next;
    Word digit = remainder >> 32 == divisor >> 32 ? kHalfMask : remainder / (divisor >> 32);
    Unsigned product = Unsigned::word_product(digit, divisor);
    for (; product > dividend; --digit) product -= divisor;
    remainder = dividend.lower_ - product.lower_;
    return digit;
  }

  // For a quotient that fits a word.
  static constexpr Word word_quotient(Unsigned a, Word b) {
    const int zeros = std::countl_zero(b);
    a <<= zeros;
    const Word first = half_digit(a.upper_, a.lower_ >> 32, b << zeros);
    return first << 32 | half_digit(a.upper_, a.lower_ & kHalfMask, b << zeros);
  }

  static constexpr Unsigned quotient(Unsigned a, Unsigned b) {
    if (b.upper_ == 0) {
      if (a.upper_ < b.lower_) return word_quotient(a, b.lower_);
      return {a.upper_ / b.lower_, word_quotient({a.upper_ % b.lower_, a.lower_}, b.lower_)};
    }
    // Dividing by b's leading word gives the quotient or one more.
    const int dropped = 64 - std::countl_zero(b.upper_);
    const Word guess = word_quotient(a >> dropped, (b >> dropped).lower_);
    if (guess == 0) return 0;
    return a - b * (guess - 1) >= b ? guess : guess - 1;
  }

  Word lower_ = 0;
  Word upper_ = 0;
};

}  // namespace hooke::detail
