#include "hooke/fix128.hpp"

#include <algorithm>

namespace hooke {

using namespace detail;

namespace {

Wide times_two_to_64(u128 x) { return {high(x), join(low(x), 0)}; }

}  // namespace

Fix128 operator/(Fix128 a, Fix128 b) {
  return Fix128::from_raw(rounded_quotient(times_two_to_64(magnitude(a.raw())), magnitude(b.raw()),
                                           (a < 0) != (b < 0)));
}

Fix128 mul_div(Fix128 a, Fix128 b, Fix128 c) {
  return Fix128::from_raw(rounded_quotient(unsigned_product(magnitude(a.raw()), magnitude(b.raw())),
                                           magnitude(c.raw()), (a.raw() ^ b.raw() ^ c.raw()) < 0));
}

Fix128 sqrt(Fix128 x) {
  if (x < 0) throw ArithmeticError(ArithmeticError::Cause::negative_root);
  return Fix128::from_raw(rounded_root(times_two_to_64(magnitude(x.raw()))));
}

Fix128 Fix128::from_double(double value) {
  // Taken apart as bits, so that no compiler flag or rounding mode can matter.
  const auto bits = __builtin_bit_cast(u64, value);  // libc++ 13 has no std::bit_cast
  const auto biased_exponent = static_cast<int>(bits >> 52 & 0x7FF);
  const u64 stored = bits & ((u64{1} << 52) - 1);
  if (biased_exponent == 0x7FF && stored != 0) throw std::invalid_argument("NaN is not a number");
  const u64 mantissa = stored | u64{1} << 52;
  const int shift = biased_exponent - 1075 + 64;
  if (shift < -64) return {};
  if (shift > 127) throw_overflow();
  const Wide scaled = unsigned_product(mantissa, u128{1} << std::max(shift, 0));
  return from_raw(rounded_quotient(scaled, u128{1} << std::max(-shift, 0), bits >> 63 != 0));
}

double Fix128::to_double() const {
  // Put together as bits, likewise: to nearest, with ties to even.
  if (raw_ == 0) return 0;
  const int zeros = leading_zeros(magnitude(raw_));
  const u128 size = magnitude(raw_) << zeros;
  const u64 mantissa = high(size) >> 11;
  const bool up = ((size << 53) | (mantissa & 1)) > (u128{1} << 127);
  // The mantissa's leading one, and any carry out of it, add to the exponent.
  const u64 sign_and_exponent = (raw_ < 0 ? 0x800 : 0) + static_cast<u64>(1022 + 63 - zeros);
  return __builtin_bit_cast(double, (sign_and_exponent << 52) + mantissa + static_cast<u64>(up));
}

}  // namespace hooke
