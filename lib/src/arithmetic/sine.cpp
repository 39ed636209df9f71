#include "arithmetic/sine.hpp"

#include <array>

#include "hooke/quat.hpp"

namespace hooke {

using namespace detail;

namespace {

// 2¹⁹²/2π, of which the largest angle needs every bit.
constexpr u128 kTurnsPerRadian = join(0x28BE60DB9391054A, 0x7F09D5F47D4D3770);
constexpr u64 kTurnsPerRadianTail = 0x36D8A5664F10E410;

// From here on, a u128 is a number below 1 in steps of 2⁻¹²⁸.
constexpr u128 kQuarterPi = join(0xC90FDAA22168C234, 0xC4C6628B80DC1CD1);

/// 1/n!, from n = 2.
constexpr auto kInverseFactorials = [] {
  std::array<u128, 22> table{0, 0, u128{1} << 127};
  for (std::size_t n = 3; n < table.size(); ++n) table[n] = table[n - 1] / n;
  return table;
}();

u128 product_below_one(u128 a, u128 b) { return unsigned_product(a, b).upper; }

/// x²/n! − x⁴/(n + 2)! + …, for n = 2 or 3. Up to x = π/4, the first term dropped is below 2⁻⁷⁷.
u128 series_from(std::size_t n, u128 square) {
  u128 sum = 0;
  for (std::size_t term = 10; term-- > 0;)
    sum = product_below_one(square, kInverseFactorials[n + 2 * term] - sum);
  return sum;
}

Fix128 to_nearest_step(u128 x) { return Fix128::from_bits(0, high(x) + (low(x) >> 63)); }

}  // namespace

Phase detail::phase_of(Fix128 angle) {
  const u128 size = magnitude(angle.raw());
  const Wide tail = unsigned_product(size, kTurnsPerRadianTail);
  const Wide turns =
      unsigned_product(size, kTurnsPerRadian) + Wide{0, join(low(tail.upper), high(tail.lower))};
  const Phase phase = join(low(turns.upper), high(turns.lower));
  return angle < 0 ? -phase : phase;
}

Fix128 detail::sine_of(Phase phase) {
  const u64 quarter = high(phase + (u128{1} << 125)) >> 62;  // the nearest
  const auto rest = static_cast<i128>(phase - join(quarter << 62, 0));
  // An eighth of a turn is the most that can be left, and just overflows as a share of itself.
  const u128 size = magnitude(rest);
  const u128 x = size >> 125 != 0 ? kQuarterPi : product_below_one(size << 3, kQuarterPi);
  const u128 square = product_below_one(x, x);

  const bool is_odd = quarter % 2 == 0;
  const Fix128 value = is_odd ? to_nearest_step(x - product_below_one(x, series_from(3, square)))
                              : 1 - to_nearest_step(series_from(2, square));
  return (quarter >= 2) != (is_odd && rest < 0) ? -value : value;
}

Fix128 sin(Fix128 angle) { return sine_of(phase_of(angle)); }
Fix128 cos(Fix128 angle) { return cosine_of(phase_of(angle)); }

Quat from_axis_angle(const Vec3& axis, Fix128 angle) {
  const Phase half = phase_of(angle / 2);
  const Vec3 v = sine_of(half) * normalized(axis);
  return {cosine_of(half), v.x, v.y, v.z};
}

}  // namespace hooke
