#pragma once

// Unit vectors need no integer part, so the kernels keep them in 64 bits, in steps of 2⁻⁶².

#include "arithmetic/inverse_root.hpp"
#include "arithmetic/scaled_vec.hpp"

namespace hooke::detail {

inline constexpr int kUnitBits = 62;
inline constexpr i64 kUnit = i64{1} << kUnitBits;

constexpr Fix128 from_unit(i64 part) { return Fix128::from_raw(i128{part} << (64 - kUnitBits)); }

/// A unit vector, or zero where there is no direction.
struct Direction {
  Int3 parts;

  [[nodiscard]] Vec3 vector() const {
    return {from_unit(parts.x), from_unit(parts.y), from_unit(parts.z)};
  }
  [[nodiscard]] ScaledVec scaled() const { return {parts, -kUnitBits}; }

  friend Fix128 dot(const Vec3& v, const Direction& n) {
    return Fix128::from_raw(dot(v, n.parts).scaled(-kUnitBits));
  }

  [[gnu::always_inline]] friend Vec3 operator*(Fix128 x, const Direction& n) {
    const auto part = [x](i64 m) {
      return Fix128::from_raw(ProductSum().add(x.raw(), m).scaled(-kUnitBits));
    };
    return {part(n.parts.x), part(n.parts.y), part(n.parts.z)};
  }
};

constexpr u128 square(i64 x) { return static_cast<u128>(i128{x} * x); }

/// Divides 63-bit mantissas, the largest at least 2⁶², by their length, into steps of 2⁻⁶².
class Normaliser {
 public:
  explicit Normaliser(u128 sum_of_squares) : is_long_(sum_of_squares >> 126 != 0) {
    inverse_length_ = inverse_root(is_long_ ? high(sum_of_squares) : high(sum_of_squares << 2));
  }

  i64 operator()(i64 mantissa) const {
    const i64 sign = mantissa >> 63;
    const auto size = static_cast<u64>((mantissa ^ sign) - sign);
    const u128 product = u128{is_long_ ? size : 2 * size} * inverse_length_;
    return (static_cast<i64>(high(product) + (low(product) >> 63)) ^ sign) - sign;
  }

 private:
  bool is_long_;
  u64 inverse_length_;
};

struct Polar {
  Fix128 length;        ///< within one step, and one more for each 2⁵⁴ of it
  Direction direction;  ///< each component within 2⁻⁶¹
};

inline Polar polar(const Vec3& v) {
  const u128 bits = size_bits(v);
  if (bits == 0) return {};
  const Int3 m = leading_bits<63>(v, leading_zeros(bits));
  const Normaliser unit(square(m.x) + square(m.y) + square(m.z));
  const Direction n{{unit(m.x), unit(m.y), unit(m.z)}};

  // |v| = v·n/|n|, which an error in n's direction changes only in second order. As n is nearly a
  // unit vector, 1/|n| = 1 + (1 − |n|²)/2.
  const Fix128 along = dot(v, n);
  const auto shortfall = static_cast<i64>(((i128{1} << 124) - dot(n.parts, n.parts)) >> 5);
  return {Fix128::from_raw(along.raw() + ProductSum().add(along.raw(), shortfall).scaled(-120)), n};
}

}  // namespace hooke::detail
