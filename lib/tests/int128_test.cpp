// The 128-bit classes, against the compiler's own types.

#include "hooke/detail/int128.hpp"

#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>
#include <vector>

#include "random.hpp"

#if HOOKE_NATIVE_INT128

namespace hooke::tests {
namespace {

using namespace detail;

static_assert(Int128<true>(-7) / 2 == -3 && (Int128<false>(1) << 100) % 1000 == 376);
static_assert(std::is_trivially_copyable_v<Int128<true>> && sizeof(Int128<true>) == 16);

template <bool Signed>
Int128<Signed> as_class(u128 x) {
  return Int128<Signed>(high(x)) << 64 | low(x);
}

template <bool Signed>
u128 as_native(Int128<Signed> x) {
  return join(static_cast<u64>(x >> 64), static_cast<u64>(x));
}

// Both sides of each edge of a digit, and then numbers of every length.
std::vector<u128> operands() {
  std::vector<u128> values;
  for (const int bit : {0, 1, 31, 32, 33, 63, 64, 65, 95, 96, 97, 126, 127}) {
    const u128 power = u128{1} << bit;
    values.insert(values.end(), {power - 1, power, power + 1, -power - 1, -power, 1 - power});
  }
  Random random;
  for (int i = 0; i < 254; ++i) values.push_back(static_cast<u128>(random.integer(1 + i / 2)));
  return values;
}

template <bool Signed>
void expect_native_results() {
  using Native = std::conditional_t<Signed, i128, u128>;
  const std::vector<u128> values = operands();
  for (const u128 x : values) {
    const auto a = as_class<Signed>(x);
    const auto native_a = static_cast<Native>(x);
    ASSERT_EQ(as_native(a), x);
    ASSERT_EQ(as_native(-a), -x);
    ASSERT_EQ(as_native(~a), ~x);
    ASSERT_EQ(static_cast<bool>(a), x != 0);
    ASSERT_EQ(static_cast<int>(a), static_cast<int>(x));
    ASSERT_EQ(as_native(Int128<!Signed>(a)), x);
    for (int count = 0; count < 128; ++count) {
      ASSERT_EQ(as_native(a << count), x << count);
      ASSERT_EQ(as_native(a >> count), static_cast<u128>(native_a >> count));
    }
    for (const u128 y : values) {
      const auto b = as_class<Signed>(y);
      const auto native_b = static_cast<Native>(y);
      ASSERT_EQ(as_native(a + b), x + y);
      ASSERT_EQ(as_native(a - b), x - y);
      ASSERT_EQ(as_native(a * b), x * y);
      ASSERT_EQ(as_native(a & b), x & y);
      ASSERT_EQ(as_native(a | b), x | y);
      ASSERT_EQ(as_native(a ^ b), x ^ y);
      ASSERT_EQ(a == b, x == y);
      ASSERT_TRUE((a <=> b) == (native_a <=> native_b));
      const bool overflows = Signed && x == u128{1} << 127 && y == ~u128{0};
      if (y == 0 || overflows) continue;
      ASSERT_EQ(as_native(a / b), static_cast<u128>(native_a / native_b));
      ASSERT_EQ(as_native(a % b), static_cast<u128>(native_a % native_b));
    }
  }
}

TEST(Int128, SignedOperatorsMatchTheNativeType) { expect_native_results<true>(); }
TEST(Int128, UnsignedOperatorsMatchTheNativeType) { expect_native_results<false>(); }

// A quotient's guess is wrong only when the dividend is close to a multiple of the divisor.
TEST(Int128, DividesOnEitherSideOfAMultiple) {
  Random random;
  for (int i = 0; i < 50000; ++i) {
    const int width = 1 + random.below(127);
    const u128 divisor = magnitude(random.integer(width)) + 1;
    const u128 multiple = divisor * magnitude(random.integer(128 - width));
    for (const u128 x : {multiple - 1, multiple, multiple + 1})
      ASSERT_EQ(as_native(as_class<false>(x) / as_class<false>(divisor)), x / divisor);
  }
}

TEST(Int128, ExtendsANarrowerIntegerByItsOwnSign) {
  EXPECT_EQ(as_native(Int128<false>(-1)), ~u128{0});
  EXPECT_EQ(as_native(Int128<true>(INT64_MIN)), static_cast<u128>(i128{INT64_MIN}));
  EXPECT_EQ(as_native(Int128<true>(UINT64_MAX)), u128{UINT64_MAX});
  EXPECT_EQ(as_native(Int128<true>(UINT32_MAX)), u128{UINT32_MAX});
}

TEST(Int128, CompoundAssignmentsMatchTheNativeType) {
  const auto worked = [](auto x) {
    (((x *= -987654321987654321) <<= 30) += 12345) -= 678;
    (((x /= 1001) ^= 0x5555) |= 0x30000) &= ~0xF0;
    return --(++ ++(x >>= 3) %= INT64_MAX);
  };
  EXPECT_EQ(as_native(worked(Int128<true>(77777))), static_cast<u128>(worked(i128{77777})));
  EXPECT_EQ(as_native(worked(Int128<false>(77777))), worked(u128{77777}));
}

TEST(Int128, ToDoubleIsTheNativeConversionInEveryRoundingMode) {
  std::vector<u128> values = operands();
  Random random;
  for (int i = 0; i < 20000; ++i)
    values.push_back(static_cast<u128>(random.integer(54) << random.below(74)));  // many ties
  for (const u128 value : values) {
    const auto raw = static_cast<i128>(value);
    const double nearest = std::ldexp(static_cast<double>(raw), -64);
    for (const int mode : {FE_UPWARD, FE_TOWARDZERO, FE_TONEAREST}) {
      std::fesetround(mode);
      const double got = Fix128::from_raw(raw).to_double();
      std::fesetround(FE_TONEAREST);
      ASSERT_EQ(got, nearest);
    }
  }
}

}  // namespace
}  // namespace hooke::tests

#endif
