#pragma once

#include <array>

#include "arithmetic/scaled.hpp"

namespace hooke::detail {

/// A Scaled, as lanes load it.
struct Coefficient {
  std::array<i64, 2> words;  ///< the size, with the sign in its top bit; the exponent

  constexpr Coefficient(Scaled x = {})
      : words{x.mantissa() < 0 ? -x.mantissa() | INT64_MIN : x.mantissa(), x.exponent()} {}

  [[nodiscard]] constexpr i64 mantissa() const {
    const i64 sign = words[0] >> 63;
    return ((words[0] & INT64_MAX) ^ sign) - sign;
  }
  [[nodiscard]] constexpr int exponent() const { return static_cast<int>(words[1]); }
  [[nodiscard]] constexpr Scaled scaled() const { return Scaled::of(mantissa(), exponent()); }
};

}  // namespace hooke::detail
