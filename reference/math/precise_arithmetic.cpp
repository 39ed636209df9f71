// The operations in which a run spends its time, for finite numbers of this one precision. Each has
// only one correctly rounded result, and tests/precise_test.cpp holds it to MPFR's.

#include <utility>

#include "math/precise_mpfr.hpp"
#include "math/unpacked.hpp"

namespace digits50 {
namespace {

using Word = std::uint64_t;

constexpr TwoWords kHighestBit = TwoWords{1} << 127;

Word low_word(TwoWords x) { return static_cast<Word>(x); }
Word any_in(Word bits) { return bits != 0 ? 1 : 0; }

bool is_smaller(const Unpacked& a, const Unpacked& b) {
  if (a.exponent != b.exponent) return a.exponent < b.exponent;
  return a.top != b.top ? a.top < b.top : a.low < b.low;
}

// These two leave the value as it is, but for what falls off the end.
[[gnu::always_inline]] inline void shift_down(Unpacked& x, std::int64_t places) {
  x.exponent += places;
  for (places = places < 192 ? places : 192; places >= 64; places -= 64) {
    x.low = x.middle() | any_in(x.low);
    x.top >>= 64;
  }
  if (places == 0) return;
  x.low = x.middle() << (64 - places) | x.low >> places | any_in(x.low << (64 - places));
  x.top >>= places & 63;
}

[[gnu::always_inline]] inline void shift_up_to_the_top(Unpacked& x) {
  for (; x.high() == 0; x.exponent -= 64) x.top = x.top << 64 | std::exchange(x.low, 0);
  const int places = std::countl_zero(x.high());
  if (places == 0) return;
  x.top = x.top << (places & 63) | x.low >> (64 - places);
  x.low <<= places;
  x.exponent -= places;
}

[[gnu::always_inline]] inline Precise sum_of(const Precise& first, const Precise& second) {
  if (Unpacked::is_special(first) || Unpacked::is_special(second)) {
    if (!first.is_finite() || !second.is_finite()) return by_mpfr(mpfr_add, first, second);
    if (!Unpacked::is_zero(second)) return second;
    return Unpacked::is_zero(first) && !Unpacked::is_negative(second) ? second : first;
  }
  const bool is_first_smaller = is_smaller(Unpacked::of(first), Unpacked::of(second));
  Unpacked a = Unpacked::of(is_first_smaller ? second : first);
  Unpacked b = Unpacked::of(is_first_smaller ? first : second);
  shift_down(b, a.exponent - b.exponent);
  if (a.negative == b.negative) {
    const TwoWords before = a.top;
    a.low += b.low;
    const Word carry = a.low < b.low ? 1 : 0;
    a.top += b.top + carry;
    if (a.top < before || (a.top == before && b.top != 0)) {
      shift_down(a, 1);
      a.top |= kHighestBit;
    }
    return a.rounded();
  }
  // Bits of b are lost only when it is so much smaller that at most one leading bit cancels.
  a.top -= b.top + (a.low < b.low ? 1 : 0);
  a.low -= b.low;
  if (a.top == 0 && a.low == 0) return {};
  shift_up_to_the_top(a);
  return a.rounded();
}

Precise signed_zero(const Precise& a, const Precise& b) {
  return Unpacked::special(Unpacked::Special::zero,
                           Unpacked::is_negative(a) != Unpacked::is_negative(b));
}

}  // namespace

Precise operator-(const Precise& a) { return Unpacked::with_sign(a, !Unpacked::is_negative(a)); }
Precise abs(const Precise& x) { return Unpacked::with_sign(x, false); }

Precise operator+(const Precise& a, const Precise& b) { return sum_of(a, b); }
Precise operator-(const Precise& a, const Precise& b) {
  return sum_of(a, Unpacked::with_sign(b, !Unpacked::is_negative(b)));
}

Precise operator*(const Precise& a, const Precise& b) {
  if (Unpacked::is_special(a) || Unpacked::is_special(b))
    return a.is_finite() && b.is_finite() ? signed_zero(a, b) : by_mpfr(mpfr_mul, a, b);
  const Unpacked x = Unpacked::of(a);
  const Unpacked y = Unpacked::of(b);
  // One row of the long multiplication: it adds to the running sum, and gives that sum's last word.
  Word low = 0;
  Word middle = 0;
  Word high = 0;
  const auto add_row = [&](Word factor) {
    const TwoWords first = TwoWords{factor} * y.low + low;
    const TwoWords second = TwoWords{factor} * y.middle() + middle + low_word(first >> 64);
    const TwoWords third = TwoWords{factor} * y.high() + high + low_word(second >> 64);
    low = low_word(second);
    middle = low_word(third);
    high = low_word(third >> 64);
    return low_word(first);
  };
  // A number that was a double or in fixed point ends in zeros.
  Word beyond = x.low == 0 ? 0 : add_row(x.low);
  if ((x.low | x.middle()) != 0) beyond |= add_row(x.middle());
  beyond |= add_row(x.high());
  Unpacked product{TwoWords{high} << 64 | middle, low | any_in(beyond), x.exponent + y.exponent,
                   x.negative != y.negative};
  if (product.top < kHighestBit) {
    product.top = product.top << 1 | product.low >> 63;
    product.low <<= 1;
    --product.exponent;
  }
  return product.rounded();
}

Precise operator/(const Precise& a, const Precise& b) {
  if (Unpacked::is_special(b) || !a.is_finite()) return by_mpfr(mpfr_div, a, b);
  if (Unpacked::is_zero(a)) return signed_zero(a, b);
  Unpacked x = Unpacked::of(a);
  const Unpacked y = Unpacked::of(b);
  x.negative = x.negative != y.negative;
  if (y.top == kHighestBit && y.low == 0) {
    x.exponent -= y.exponent - 1;
    return x.rounded();
  }
  const std::array<mp_limb_t, 6> dividend{0, 0, 0, x.low, x.middle(), x.high()};
  const std::array<mp_limb_t, 3> divisor{y.low, y.middle(), y.high()};
  std::array<mp_limb_t, 4> quotient{};
  std::array<mp_limb_t, 3> rest{};
  if ((y.low | y.middle()) == 0) {
    // A divisor of one word is common, and the processor is quicker with it.
    for (std::size_t i = quotient.size(); i-- > 0;) {
      quotient[i] = low_word((TwoWords{rest[0]} << 64 | dividend[i + 2]) / y.high());
      rest[0] = dividend[i + 2] - quotient[i] * y.high();
    }
  } else {
    mpn_tdiv_qr(quotient.data(), rest.data(), 0, dividend.data(), 6, divisor.data(), 3);
  }
  x.top = TwoWords{quotient[2]} << 64 | quotient[1];
  x.low = quotient[0] | any_in(rest[0] | rest[1] | rest[2]);
  x.exponent -= y.exponent;
  if (quotient[3] != 0) {
    shift_down(x, 1);
    x.top |= kHighestBit;
  }
  return x.rounded();
}

Precise sqrt(const Precise& x) {
  if (Unpacked::is_zero(x)) return x;
  if (Unpacked::is_special(x) || Unpacked::is_negative(x)) return by_mpfr(mpfr_sqrt, x);
  Unpacked even = Unpacked::of(x);
  shift_down(even, even.exponent & 1);
  const std::array<mp_limb_t, 6> square{0, 0, 0, even.low, even.middle(), even.high()};
  std::array<mp_limb_t, 3> root{};
  const bool has_more = mpn_sqrtrem(root.data(), nullptr, square.data(), 6) != 0;
  return Unpacked{TwoWords{root[2]} << 64 | root[1], root[0] | (has_more ? 1U : 0U),
                  even.exponent / 2}
      .rounded();
}

Precise& Precise::operator+=(const Precise& other) { return *this = *this + other; }
Precise& Precise::operator-=(const Precise& other) { return *this = *this - other; }
Precise& Precise::operator*=(const Precise& other) { return *this = *this * other; }
Precise& Precise::operator/=(const Precise& other) { return *this = *this / other; }

std::partial_ordering operator<=>(const Precise& a, const Precise& b) {
  if (!a.is_finite() || !b.is_finite()) {
    Mpfr x(a);
    Mpfr y(b);
    if (mpfr_unordered_p(x.get(), y.get()) != 0) return std::partial_ordering::unordered;
    return mpfr_cmp(x.get(), y.get()) <=> 0;
  }
  const auto sign_of = [](const Precise& x) {
    return Unpacked::is_special(x) ? 0 : Unpacked::is_negative(x) ? -1 : 1;
  };
  const int sign = sign_of(a);
  if (sign == 0 || sign != sign_of(b)) return sign <=> sign_of(b);
  const Unpacked x = Unpacked::of(a);
  const Unpacked y = Unpacked::of(b);
  return (is_smaller(x, y) ? -sign : is_smaller(y, x) ? sign : 0) <=> 0;
}

}  // namespace digits50
