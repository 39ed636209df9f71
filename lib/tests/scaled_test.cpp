// The kernels' coefficients and products, against exact arithmetic.

#include "arithmetic/scaled_vec.hpp"
#include "exact.hpp"
#include "support.hpp"

namespace hooke::tests {
namespace {

using namespace detail;

constexpr int kScaledTrials = 5000;

Scaled any_scaled(Random& random) {
  const i128 value = random.integer(1 + random.below(127));
  return Scaled::of(value, random.below(100) - 120);
}

testing::AssertionResult has_63_bits(Scaled got, const Exact& wanted) {
  const bool normal = got.is_zero() ? got == Scaled() : magnitude(got.mantissa()) >> 62 == 1;
  if (normal && abs(exact(got) - wanted) <= ldexp(abs(wanted), -63))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << exact(got).str(25) << " for " << wanted.str(25);
}

// round() takes ties away from zero. Within a whole unit of ±2⁶², overflow is allowed.
template <class Compute>
testing::AssertionResult rounds_or_overflows(const Exact& wanted, const Compute& compute) {
  try {
    const Exact got = exact(compute());
    if (got == round(wanted) && abs(got) <= exact(1, 126)) return testing::AssertionSuccess();
    return testing::AssertionFailure() << got.str(45) << " for " << wanted.str(45);
  } catch (const ArithmeticError&) {
    return testing::AssertionResult(abs(wanted) >= exact(1, 126) - exact(1, 64))
           << wanted.str(45) << " refused";
  }
}

TEST(Scaled, EachOperationKeeps63Bits) {
  Random random;
  for (int trial = 0; trial < kScaledTrials; ++trial) {
    const i128 value = random.integer(1 + random.below(127));
    ASSERT_TRUE(has_63_bits(Scaled::of(value, -7), exact(value, -7)));
    const Scaled a = any_scaled(random);
    const Scaled b = any_scaled(random);
    ASSERT_TRUE(has_63_bits(a + b, exact(a) + exact(b)));
    ASSERT_TRUE(has_63_bits(a - b, exact(a) - exact(b)));
    ASSERT_TRUE(has_63_bits(a * b, exact(a) * exact(b)));
    ASSERT_TRUE(b.is_zero() || has_63_bits(a / b, exact(a) / exact(b)));
  }
}

TEST(Scaled, NegatingAnInputNegatesTheResult) {
  Random random;
  for (int trial = 0; trial < kScaledTrials; ++trial) {
    const i128 value = random.integer(127);
    ASSERT_TRUE(Scaled::of(-value, 3) == -Scaled::of(value, 3));
    const Scaled a = any_scaled(random);
    const Scaled b = any_scaled(random);
    ASSERT_TRUE(-a + -b == -(a + b) && a + b == b + a);
    ASSERT_TRUE(-a * b == -(a * b) && a * b == b * a);
    ASSERT_TRUE(b.is_zero() || (-a / b == -(a / b) && a / -b == -(a / b)));
  }
}

TEST(Scaled, IsOrderedByValue) {
  Random random;
  for (int trial = 0; trial < kScaledTrials; ++trial) {
    const Scaled a = any_scaled(random);
    for (const Scaled b : {any_scaled(random), a, -a, a + a.times_two_to(-62), Scaled()}) {
      ASSERT_EQ(a < b, exact(a) < exact(b));
      ASSERT_EQ(a > b, exact(a) > exact(b));
      ASSERT_EQ(a == b, exact(a) == exact(b));
    }
  }
}

TEST(Scaled, HandlesZeroAndTheEndsOfTheRange) {
  const Scaled three = 3;
  EXPECT_TRUE(three + -three == Scaled());
  EXPECT_TRUE(Scaled().times_two_to(5) == Scaled());
  EXPECT_TRUE(throws<ArithmeticError>("division by zero", [&] { return three / Scaled(); }));
  EXPECT_EQ(Scaled() * Fix128::lowest(), 0);
  EXPECT_EQ(Scaled(Fix128::epsilon()).to_fix(), Fix128::epsilon());
  EXPECT_TRUE(has_63_bits(Scaled(Fix128::lowest()), exact(Fix128::lowest())));
  EXPECT_TRUE(has_63_bits(Scaled(Fix128::max()), exact(Fix128::max())));
  EXPECT_TRUE(overflows([] { return Scaled(Fix128::lowest()).to_fix(); }));
  EXPECT_TRUE(overflows([] { return kOne * Fix128::max(); }));
}

TEST(Scaled, BecomesAFix128WithOneRounding) {
  Random random;
  for (int trial = 0; trial < kScaledTrials; ++trial) {
    const Scaled a = any_scaled(random).times_two_to(random.below(100) - 50);
    const Fix128 x = Fix128::from_raw(random.integer(1 + random.below(126)));
    ASSERT_TRUE(rounds_or_overflows(ldexp(exact(a), 64), [&] { return a.to_fix().raw(); }));
    ASSERT_TRUE(rounds_or_overflows(exact(a) * exact(x.raw()), [&] { return (a * x).raw(); }));
  }
}

TEST(ProductSum, RoundsOnceAtEveryScaleOrOverflows) {
  Random random;
  for (int trial = 0; trial < 4 * kScaledTrials; ++trial) {
    const int width = 1 + random.below(126);
    ProductSum sum;
    Exact wanted = 0;
    for (int term = 0; term < 3; ++term) {
      const i128 x = random.integer(width);
      const auto factor = static_cast<i64>(random.integer(trial % 2 == 0 ? 62 : 3));
      sum.add(x, factor);
      wanted += exact(x) * factor;
    }
    const int exponent = random.below(230) - 200;
    ASSERT_TRUE(rounds_or_overflows(ldexp(wanted, exponent), [&] { return sum.scaled(exponent); }));
  }
}

TEST(ProductSum, HasRoomForItsLargestFactors) {
  const i64 factor = (i64{1} << 62) - 1;
  for (const i128 x : {Fix128::lowest().raw(), Fix128::max().raw() - (i128{1} << 63)}) {
    for (const i64 signed_factor : {factor, -factor}) {
      ProductSum sum;
      for (int term = 0; term < 3; ++term) sum.add(x, signed_factor);
      for (int exponent = -200; exponent < 70; ++exponent) {
        ASSERT_TRUE(rounds_or_overflows(3 * exact(x, exponent) * signed_factor,
                                        [&] { return sum.scaled(exponent); }));
      }
    }
  }
}

TEST(ProductSum, TakesTiesAwayFromZero) {
  for (int shift = 1; shift < 125; ++shift) {
    const i128 half = i128{1} << (shift - 1);
    for (const i64 sign : {1, -1}) {
      EXPECT_TRUE(ProductSum().add(5 * half, sign).scaled(-shift) == i128{3} * sign) << shift;
      EXPECT_TRUE(ProductSum().add(5 * half - 1, sign).scaled(-shift) == i128{2} * sign) << shift;
    }
  }
}

TEST(ScaledVec, Keeps62BitsOfItsLargestComponent) {
  Random random;
  for (int trial = 0; trial < kScaledTrials; ++trial) {
    const Vec3 v = random.steps(1 + random.below(127));
    const Exact largest = exact(std::max({abs(v.x), abs(v.y), abs(v.z)}));
    const ScaledVec scaled = ScaledVec::of(v);
    ASSERT_TRUE(ScaledVec::of(-v).mantissas == -scaled.mantissas);
    const Scaled s = any_scaled(random).times_two_to(-170 + random.below(60));
    for (std::size_t i = 0; i < 3; ++i) {
      ASSERT_TRUE(abs(exact(scaled[i]) - exact(v[i])) <= ldexp(largest, -62));
      ASSERT_TRUE(rounds_or_overflows(ldexp(exact(s) * exact(scaled[i]), 64),
                                      [&] { return (s * scaled)[i].raw(); }));
    }
  }
}

}  // namespace
}  // namespace hooke::tests
