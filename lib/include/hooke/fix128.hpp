#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <utility>

#include "hooke/detail/wide.hpp"
#include "hooke/errors.hpp"

namespace hooke {

/// A signed Q64.64 number: steps of 2⁻⁶⁴ from −2⁶³ to just under 2⁶³.
///
/// Sums and differences are exact. Every other operation gives the nearest number, ties to even,
/// unless it says otherwise. A result out of range, a division by zero and the root of a negative
/// number throw ArithmeticError.
class Fix128 {
 public:
  constexpr Fix128() = default;

  /// Implicit, because it is exact. A floating-point number must go through from_double().
  template <std::integral Integer>
  constexpr Fix128(Integer whole) : raw_(static_cast<detail::i128>(whole) << 64) {
    if (!std::in_range<std::int64_t>(whole)) detail::throw_overflow();
  }

  /// whole + fraction · 2⁻⁶⁴.
  static constexpr Fix128 from_bits(std::int64_t whole, std::uint64_t fraction) {
    return from_raw(
        static_cast<detail::i128>(detail::join(static_cast<std::uint64_t>(whole), fraction)));
  }

  /// Reads a decimal (`0.1`, `-2.5e-3`) or a fraction of two (`1/60`), with one rounding.
  /// @throws std::invalid_argument if the text is neither; ArithmeticError if it is out of range.
  static Fix128 parse(std::string_view text);

  /// @throws std::invalid_argument for NaN; ArithmeticError if the value is out of range.
  static Fix128 from_double(double value);

  static constexpr Fix128 epsilon() { return from_bits(0, 1); }
  static constexpr Fix128 lowest() { return from_bits(INT64_MIN, 0); }
  static constexpr Fix128 max() { return from_bits(INT64_MAX, UINT64_MAX); }
  static constexpr Fix128 pi() { return from_bits(3, 0x243F6A8885A308D3); }

  /// The largest integer not above the number.
  [[nodiscard]] constexpr std::int64_t whole() const {
    return static_cast<std::int64_t>(raw_ >> 64);
  }
  /// What is left above whole(), in steps of 2⁻⁶⁴.
  [[nodiscard]] constexpr std::uint64_t fraction() const {
    return static_cast<std::uint64_t>(raw_);
  }

  /// With 20 decimals, which parse() reads back to the same bits.
  [[nodiscard]] std::string to_string() const;
  /// For display. Feeding the result back into a world gives up determinism.
  [[nodiscard]] double to_double() const;

  /// The number times 2⁶⁴. For the library's own use.
  static constexpr Fix128 from_raw(detail::i128 raw) {
    Fix128 number;
    number.raw_ = raw;
    return number;
  }
  [[nodiscard]] constexpr detail::i128 raw() const { return raw_; }

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied `!= 0` for a pointer
  friend constexpr auto operator<=>(Fix128, Fix128) = default;

  friend constexpr Fix128 operator+(Fix128 a, Fix128 b) {
    detail::i128 sum = 0;
    if (detail::sum_overflows(a.raw_, b.raw_, sum)) detail::throw_overflow();
    return from_raw(sum);
  }

  friend constexpr Fix128 operator-(Fix128 a, Fix128 b) {
    detail::i128 difference = 0;
    if (detail::difference_overflows(a.raw_, b.raw_, difference)) detail::throw_overflow();
    return from_raw(difference);
  }

  friend constexpr Fix128 operator-(Fix128 a) { return Fix128() - a; }

  friend constexpr Fix128 operator*(Fix128 a, Fix128 b) {
    return from_raw(detail::rounded_product(detail::signed_product(a.raw_, b.raw_)));
  }

  friend Fix128 operator/(Fix128 a, Fix128 b);

  constexpr Fix128& operator+=(Fix128 b) { return *this = *this + b; }
  constexpr Fix128& operator-=(Fix128 b) { return *this = *this - b; }
  constexpr Fix128& operator*=(Fix128 b) { return *this = *this * b; }
  Fix128& operator/=(Fix128 b) { return *this = *this / b; }

 private:
  detail::i128 raw_ = 0;
};

constexpr Fix128 abs(Fix128 x) { return x < 0 ? -x : x; }
Fix128 sqrt(Fix128 x);

/// a·b/c with one rounding; a·b may be out of range.
Fix128 mul_div(Fix128 a, Fix128 b, Fix128 c);

/// The angle of (x, y), in [−π, π], within 3 steps; zero at the origin.
Fix128 atan2(Fix128 y, Fix128 x);

/// Each within 0.51 steps, however large the angle in rad.
Fix128 sin(Fix128 angle);
Fix128 cos(Fix128 angle);

std::ostream& operator<<(std::ostream& stream, Fix128 x);

inline namespace literals {
/// `0.1_fx` is Fix128::parse("0.1"): the digits as typed, never through a double.
inline Fix128 operator""_fx(const char* digits) { return Fix128::parse(digits); }
}  // namespace literals

}  // namespace hooke
