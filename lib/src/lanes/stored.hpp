#pragma once

#include <array>

#include "arithmetic/scaled.hpp"

namespace hooke::detail {

/// A Scaled, as lanes load it.
struct Coefficient {
  std::array<i64, 2> words;  ///< the size, with the sign in its top bit; the exponent

  constexpr Coefficient(Scaled x = {})
      : words{x.mantissa() < 0 ? -x.mantissa() | INT64_MIN : x.mantissa(), x.exponent()} {}

  [[nodiscard]] constexpr Scaled scaled() const {
    const i64 size = words[0] & INT64_MAX;
    return Scaled::of(words[0] < 0 ? -size : size, static_cast<int>(words[1]));
  }
};

}  // namespace hooke::detail
