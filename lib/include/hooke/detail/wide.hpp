#pragma once

// 128- and 256-bit integers: the exact intermediates behind Fix128. Not part of the interface.

#include <bit>
#include <compare>
#include <cstdint>

#include "hooke/errors.hpp"

// HOOKE_NO_INT128 changes Fix128's layout: a program must define it if its library did.
#if defined(__SIZEOF_INT128__) && !defined(HOOKE_NO_INT128)
#define HOOKE_NATIVE_INT128 1
#else
#define HOOKE_NATIVE_INT128 0
#include "hooke/detail/int128.hpp"
#endif

namespace hooke::detail {

using i64 = std::int64_t;
using u64 = std::uint64_t;

#if HOOKE_NATIVE_INT128
__extension__ using i128 = __int128;
__extension__ using u128 = unsigned __int128;

/// Each stores the result, wrapped round if it is out of range, and says whether it was.
constexpr bool sum_overflows(i128 a, i128 b, i128& sum) {
  return __builtin_add_overflow(a, b, &sum);
}
constexpr bool difference_overflows(i128 a, i128 b, i128& difference) {
  return __builtin_sub_overflow(a, b, &difference);
}
#else
using i128 = Int128<true>;
using u128 = Int128<false>;

constexpr bool sum_overflows(i128 a, i128 b, i128& sum) {
  sum = a + b;
  return ((sum ^ a) & (sum ^ b)) < 0;
}
constexpr bool difference_overflows(i128 a, i128 b, i128& difference) {
  difference = a - b;
  return ((difference ^ a) & (a ^ b)) < 0;
}
#endif

constexpr u64 low(u128 x) { return static_cast<u64>(x); }
constexpr u64 high(u128 x) { return static_cast<u64>(x >> 64); }
constexpr u128 join(u64 upper, u64 lower) { return u128{upper} << 64 | lower; }

/// All ones for a negative number, else zero.
constexpr u128 sign_mask(i128 x) { return static_cast<u128>(x >> 127); }
constexpr u128 magnitude(i128 x) { return (static_cast<u128>(x) ^ sign_mask(x)) - sign_mask(x); }

constexpr int leading_zeros(u128 x) {
  return high(x) != 0 ? std::countl_zero(high(x)) : 64 + std::countl_zero(low(x));
}

/// A 256-bit integer. The order is unsigned; products of signed numbers are in two's complement.
struct Wide {
  u128 upper = 0;
  u128 lower = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied `!= 0` for a pointer
  friend constexpr auto operator<=>(const Wide&, const Wide&) = default;

  friend constexpr Wide operator+(const Wide& a, const Wide& b) {
    const u128 sum = a.lower + b.lower;
    return {a.upper + b.upper + static_cast<u64>(sum < a.lower), sum};
  }

  friend constexpr Wide operator-(const Wide& a, const Wide& b) {
    return {a.upper - b.upper - static_cast<u64>(a.lower < b.lower), a.lower - b.lower};
  }
};

constexpr Wide unsigned_product(u128 a, u128 b) {
  const u128 lowest = u128{low(a)} * low(b);
  const u128 first = u128{high(a)} * low(b) + high(lowest);
  const u128 second = u128{low(a)} * high(b) + low(first);
  return {u128{high(a)} * high(b) + high(first) + high(second), join(low(second), low(lowest))};
}

constexpr Wide signed_product(i128 a, i128 b) {
  Wide product = unsigned_product(static_cast<u128>(a), static_cast<u128>(b));
  product.upper -= (sign_mask(a) & static_cast<u128>(b)) + (sign_mask(b) & static_cast<u128>(a));
  return product;
}

/// x / 2⁶⁴ to nearest, ties to even. x may be a sum of up to three signed products: one that
/// wrapped round is still far out of range. @throws ArithmeticError
constexpr i128 rounded_product(const Wide& x) {
  const Wide biased = x + Wide{0, (u64{1} << 63) - 1 + (high(x.lower) & 1)};
  const auto result = static_cast<i128>(join(low(biased.upper), high(biased.lower)));
  if (high(biased.upper) != low(sign_mask(result))) throw_overflow();
  return result;
}

/// ±numerator / denominator to nearest, ties to even. @throws ArithmeticError
i128 rounded_quotient(const Wide& numerator, u128 denominator, bool negative);

/// √x to nearest. @throws ArithmeticError
i128 rounded_root(const Wide& x);

}  // namespace hooke::detail
