#pragma once

#include <array>

#include "arithmetic/scaled.hpp"

namespace hooke::detail {

/// Three 64-bit integers whose scale is known to whoever holds them.
struct Int3 {
  i64 x = 0;
  i64 y = 0;
  i64 z = 0;

  [[nodiscard]] constexpr i64 operator[](std::size_t axis) const {
    return axis == 0 ? x : axis == 1 ? y : z;
  }
  friend constexpr bool operator==(const Int3&, const Int3&) = default;
  friend constexpr Int3 operator-(const Int3& a) { return {-a.x, -a.y, -a.z}; }
};

constexpr i128 dot(const Int3& a, const Int3& b) {
  return i128{a.x} * b.x + i128{a.y} * b.y + i128{a.z} * b.z;
}

inline ProductSum dot(const Vec3& a, const Int3& b) {
  return ProductSum().add(a.x.raw(), b.x).add(a.y.raw(), b.y).add(a.z.raw(), b.z);
}

/// The bitwise or of the components' sizes, whose top bit is that of the largest.
constexpr u128 size_bits(const Vec3& v) {
  return magnitude(v.x.raw()) | magnitude(v.y.raw()) | magnitude(v.z.raw());
}

/// The components' leading bits, aligned alike: `zeros` is leading_zeros() of the largest.
template <int Bits>
constexpr Int3 leading_bits(const Vec3& v, int zeros) {
  const auto part = [zeros](Fix128 x) {
    return leading_bits<Bits>(magnitude(x.raw()), zeros, sign_of(x.raw()));
  };
  return {part(v.x), part(v.y), part(v.z)};
}

/// A vector of coefficients with one scale: mantissas · 2^exponent, no longer than √3 · 2⁶².
struct ScaledVec {
  Int3 mantissas;
  int exponent = 0;

  static ScaledVec of(const Vec3& v) {
    if (v.is_zero()) return {};
    const int zeros = leading_zeros(size_bits(v));
    return {leading_bits<62>(v, zeros), 2 - zeros};
  }

  static ScaledVec of(const std::array<Scaled, 3>& v) {
    const int common = std::max({v[0].exponent(), v[1].exponent(), v[2].exponent()}) + 1;
    return {{v[0].in_units_of(common), v[1].in_units_of(common), v[2].in_units_of(common)}, common};
  }

  [[nodiscard]] bool is_zero() const { return (mantissas.x | mantissas.y | mantissas.z) == 0; }
  [[nodiscard]] Scaled operator[](std::size_t axis) const {
    return Scaled::of(mantissas[axis], exponent);
  }

  friend Scaled dot(const ScaledVec& a, const ScaledVec& b) {
    return Scaled::of(dot(a.mantissas, b.mantissas), a.exponent + b.exponent);
  }

  friend Fix128 dot(const Vec3& a, const ScaledVec& b) {
    return Fix128::from_raw(dot(a, b.mantissas).scaled(b.exponent));
  }

  [[gnu::always_inline]] friend Vec3 operator*(Scaled s, const ScaledVec& v) {
    const int scale = s.exponent() + v.exponent;
    const auto part = [&](i64 m) { return to_fix(i128{m} * s.mantissa(), scale); };
    return {part(v.mantissas.x), part(v.mantissas.y), part(v.mantissas.z)};
  }
};

}  // namespace hooke::detail
