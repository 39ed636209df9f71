// The arithmetic that the kernels are written in: exact where it says so, else within its bound.

#include "arithmetic/lanes/change.hpp"
#include "arithmetic/lanes/rotation.hpp"
#include "arithmetic/lanes/vector_lanes.hpp"
#include "exact.hpp"
#include "springs/line.hpp"
#include "support.hpp"

namespace hooke::tests {
namespace {

using namespace detail;

constexpr int kLaneTrials = 3000;

/// The vector paths' arithmetic in digits of 32 bits, on one lane.
struct Digits : VectorLanes<Digits, u64> {
  static constexpr auto is_zero = Portable::is_zero;
  static constexpr auto exceeds = Portable::exceeds;
  static constexpr auto half_product = Portable::half_product;
  static constexpr auto signed_half_product = Portable::signed_half_product;
  static u64 below(u64 a, u64 b) { return a < b ? UINT64_MAX : 0; }
};

using P = Portable;

template <class L>
i64 value(Word<L> x) {
  return static_cast<i64>(x.raw);
}
template <class L>
u128 bits_of(DoubleWord<L> x) {
  return join(x.high.raw, x.low.raw);
}
template <class L>
DoubleWord<L> wide(u128 x) {
  return {low(x), high(x)};
}
Exact exact_of(const Real<P>& x) {
  const Exact size = exact(x.size.raw, static_cast<int>(value(x.exponent)));
  return value(x.sign) < 0 ? -size : size;
}
Exact exact_of(DoubleWord<P> steps) { return exact(fix_of(steps)); }

/// In units of the last bit of `scale`.
double error_of(const Real<P>& got, const Exact& wanted, const Real<P>& scale) {
  return error_in(static_cast<int>(value(scale.exponent)), exact_of(got), wanted);
}

/// Up to `most` in size, and often that, or close to it, or to a digit's border.
i64 integer_within(Random& random, i64 most) {
  const auto any = static_cast<i64>(random.integer(1 + random.below(63)));
  const i64 border = static_cast<i64>(random.integer(31)) * (i64{1} << 32) + (i64{1} << 31);
  const std::array<i64, 4> choices{most, most - std::abs(any) % most, any,
                                   border - random.below(2)};
  const i64 size = std::min(std::abs(choices[random.bits() % 4]), most);
  return random.below(2) == 0 ? size : -size;
}

u64 size_within(Random& random, i64 most = INT64_MAX) {
  return static_cast<u64>(std::abs(integer_within(random, most)));
}

/// With its top bit at 2⁶², and an exponent within ±spread of the one given.
Real<P> any_real(Random& random, int exponent, int spread) {
  return {size_within(random) | u64{1} << 62, -random.below(2),
          exponent + random.below(2 * spread + 1) - spread};
}

template <class L>
using Integers = testing::Test;
using BothWays = testing::Types<Portable, Digits>;
TYPED_TEST_SUITE(Integers, BothWays);

TYPED_TEST(Integers, ProductsAreExactOrRoundedAsStated) {
  using W = Word<TypeParam>;
  Random random;
  for (int trial = 0; trial < kLaneTrials; ++trial) {
    const auto x = static_cast<u64>(random.integer(64));
    const auto y = static_cast<u64>(random.integer(64));
    ASSERT_EQ(bits_of(product(W(x), W(y))), u128{x} * y);

    const u64 a = size_within(random);
    const u64 b = size_within(random);
    const u64 beyond = b + size_within(random, 1 << 30);
    const auto nearest = [a](u64 other, int shift) {
      return low((u128{a} * other + (u128{1} << (shift - 1))) >> shift);
    };
    ASSERT_EQ(rounded_product<61>(W(a), W(b / 2)).raw, nearest(b / 2, 61));
    ASSERT_EQ(rounded_product<62>(W(a), W(b)).raw, nearest(b, 62));
    ASSERT_EQ(rounded_product<63>(W(a), W(beyond)).raw, nearest(beyond, 63));
    ASSERT_EQ(rounded_product<64>(W(a), W(beyond)).raw, nearest(beyond, 64));
    ASSERT_EQ(upper_product(W(a), W(beyond)).raw, high(u128{a} * beyond));
  }
}

template <class L, std::size_t N>
void expect_exact_dots() {
  Random random(N);
  const auto side = [&] {
    u64 room = (u64{7} << 61) - 1;
    Words<L, N> words;
    const std::size_t first = random.bits() % N;
    for (std::size_t i = 0; i < N; ++i) {
      const u64 most = std::min(room - (N - 1 - i), (u64{1} << 63) - (u64{1} << 31) - 1);
      const i64 part = integer_within(random, static_cast<i64>(most));
      room -= static_cast<u64>(std::abs(part));
      words[(first + i) % N] = part;
    }
    return words;
  };
  for (int trial = 0; trial < 4 * kLaneTrials; ++trial) {
    const Words<L, N> a = side();
    const Words<L, N> b = side();
    i128 wanted = 0;
    for (std::size_t i = 0; i < N; ++i) wanted += i128{value(a[i])} * value(b[i]);
    ASSERT_EQ(static_cast<i128>(bits_of(dot(a, b))), wanted) << N << " pairs, trial " << trial;
  }
}

TYPED_TEST(Integers, ADotProductIsExactUpToItsLimits) {
  expect_exact_dots<TypeParam, 2>();
  expect_exact_dots<TypeParam, 3>();
  expect_exact_dots<TypeParam, 4>();
}

TYPED_TEST(Integers, SumsCarryAndWrap) {
  using L = TypeParam;
  Random random;
  for (int trial = 0; trial < kLaneTrials; ++trial) {
    const auto a = static_cast<u128>(random.integer(1 + random.below(127)));
    const auto b = static_cast<u128>(random.integer(1 + random.below(127)));
    const u64 small = size_within(random);
    const Word<L> sign = -random.below(2);
    const auto with_its_sign = [&](u128 x) { return value(sign) < 0 ? -x : x; };
    ASSERT_EQ(bits_of(wide<L>(a) + wide<L>(b)), a + b);
    ASSERT_EQ(bits_of(wide<L>(a) - wide<L>(b)), a - b);
    ASSERT_EQ(bits_of(with_sign(wide<L>(a), sign)), with_its_sign(a));
    ASSERT_EQ(bits_of(L::plus_signed(wide<L>(a), wide<L>(b), sign)), a + with_its_sign(b));
    ASSERT_EQ(bits_of(L::plus_signed(wide<L>(a), Word<L>(small), sign)), a + with_its_sign(small));
  }
}

template <int Shift>
void expect_ties_away_from_zero() {
  Random random(Shift);
  for (int trial = 0; trial < kLaneTrials; ++trial) {
    const i128 tie = (2 * random.integer(1 + random.below(61)) + 1) * (i128{1} << (Shift - 1));
    const i128 x = trial % 2 == 0 ? tie + (random.below(3) - 1) : random.integer(62 + Shift);
    ASSERT_EQ(exact(value(rounded<Shift>(wide<P>(x)))), round(exact(x, -Shift))) << Shift;
  }
}

TEST(Rounded, IsToNearestWithTiesAwayFromZero) {
  expect_ties_away_from_zero<61>();
  expect_ties_away_from_zero<62>();
  expect_ties_away_from_zero<64>();
}

TEST(Rounded, AShiftIsToNearestWithTiesUpAtEveryDistance) {
  Random random;
  for (int trial = 0; trial < kLaneTrials; ++trial) {
    const int bits = 1 + trial % 128;
    const i128 size = static_cast<i128>(magnitude(random.integer(1 + random.below(126))));
    const auto shifted = static_cast<i128>(bits_of(rounded_shift(wide<P>(size), Word<P>(bits))));
    ASSERT_EQ(exact(shifted), round(exact(size, -bits))) << bits;
    const u64 small = size_within(random);
    ASSERT_EQ(exact(rounded_shift(Word<P>(small), Word<P>(bits - 1)).raw),
              round(exact(small, 1 - bits)));
  }
}

TEST(Real, AProductIsRoundedOnceAndStaysUnderItsLimit) {
  Random random;
  for (int trial = 0; trial < kLaneTrials; ++trial) {
    const Real<P> a = any_real(random, 0, 500);
    const Real<P> b = any_real(random, 0, 500);
    const Real<P> got = a * b;
    ASSERT_LE(error_of(got, exact_of(a) * exact_of(b), got), 0.5);
    ASSERT_GE(value(got.size), i64{1} << 61);
    ASSERT_EQ(exact_of(-a * b), -exact_of(got));
  }
}

// Aligning the smaller loses half a unit of the larger, and a carry one more.
TEST(Real, ASumIsWithinOneAndAHalfUnitsOfTheLargerAndIsNormalised) {
  Random random;
  for (int trial = 0; trial < kLaneTrials; ++trial) {
    const Real<P> a = any_real(random, 0, trial % 2 == 0 ? 1 : 70);
    const Real<P> b = trial % 50 == 0 ? -a : any_real(random, 0, 1);
    const Real<P> got = a + b;
    const Exact wanted = exact_of(a) + exact_of(b);
    ASSERT_LE(error_of(got, wanted, value(a.exponent) > value(b.exponent) ? a : b), 1.5);
    ASSERT_TRUE(got.size.raw == 0 || got.size.raw >> 62 == 1);
    ASSERT_EQ(exact_of(b + a), exact_of(got));
    ASSERT_EQ(exact_of(-a - b), -exact_of(got));
    ASSERT_EQ(exact_of(a + spread<P>(Scaled())), exact_of(a));
  }
}

TEST(Block, KeepsTheLeadingBitsOfAVectorOfAnySize) {
  Random random;
  Guard<P> guard;
  for (int trial = 0; trial < kLaneTrials; ++trial) {
    const Vec3 v = random.steps(1 + trial % 126);
    const Block<P, 3> block = block_of(spread<P>(v), guard);
    const Block<P, 3> mirrored = block_of(spread<P>(-v), guard);
    ASSERT_EQ((block.sizes[0] | block.sizes[1] | block.sizes[2]).raw >> 62, v.is_zero() ? 0 : 1);
    for (std::size_t i = 0; i < 3; ++i) {
      ASSERT_EQ(exact_of(block[i]),
                ldexp(trunc(ldexp(exact(v[i]), -value(block.exponent))), value(block.exponent)));
      ASSERT_EQ(exact_of(mirrored[i]), -exact_of(block[i]));
      const int unit = static_cast<int>(value(block.exponent)) + 1;
      ASSERT_LE(error_in(unit, exact(value(block.mantissas()[i]), unit), exact_of(block[i])), 0.5);
      ASSERT_EQ(value(mirrored.mantissas()[i]), -value(block.mantissas()[i]));
    }
  }
  for (const Fix128 beyond : {two_to(62), -two_to(62), Fix128::max(), Fix128::lowest()})
    EXPECT_TRUE(overflows([&] { block_of(spread<P>(Vec3{1, beyond, 0}), guard); })) << beyond;
}

TEST(Block, IsExactFromWordsAndWithinHalfAUnitFromReals) {
  Random random;
  for (int trial = 0; trial < kLaneTrials; ++trial) {
    const auto words =
        tabulate<3>([&](auto) { return Word<P>(integer_within(random, INT64_MAX)); });
    const auto reals = tabulate<3>([&](auto) { return any_real(random, 0, 40); });
    const Block<P, 3> of_words = block_of(words, Word<P>(-7));
    const Block<P, 3> of_reals = block_of(reals);
    for (std::size_t i = 0; i < 3; ++i) {
      ASSERT_EQ(exact_of(of_words[i]), exact(value(words[i]), -7));
      ASSERT_LE(error_of(of_reals[i], exact_of(reals[i]), of_reals[i]), 0.5);
    }
  }
}

/// From `part`/512 to just under the next: its two ends, and then between them.
u64 within_chord(u64 part, int trial, Random& random) {
  return part << 55 | (trial == 0 ? 0 : trial == 1 ? UINT64_MAX : random.bits()) >> 9;
}

TEST(Roots, AnInverseRootIsWithinItsBoundOnEveryChord) {
  Random random;
  for (u64 part = 127; part < 512; ++part) {
    for (int trial = 0; trial < 24; ++trial) {
      const u64 a = within_chord(part, trial, random);
      ASSERT_LE(RootEstimate<P>(a).residual.raw, u64{1} << 62) << a;
      const Exact wanted = exact(1, 62) / sqrt(exact(a, -64));
      ASSERT_LE(error_in(0, exact(inverse_root(Word<P>(a)).raw), wanted), 0.6) << a;
    }
  }
}

// Its roundings come to 0.63 of a unit, but 2⁶³ itself is lowered by one.
TEST(Roots, AReciprocalIsWithinAUnitOnEveryChord) {
  Random random;
  for (u64 part = 256; part < 512; ++part) {
    for (int trial = 0; trial < 24; ++trial) {
      Real<P> x = any_real(random, 0, 300);
      x.size = within_chord(part, trial, random) >> 1;
      const Real<P> got = reciprocal(x);
      ASSERT_LE(error_of(got, 1 / exact_of(x), got), 1) << x.size.raw;
      ASSERT_GT(value(got.size), 0);
    }
  }
}

struct Measured {
  Exact length;
  Block<P, 3> direction;
};

Measured measure(const Vec3& d) {
  Guard<P> guard;
  Line<P> line;
  line.measure(spread<P>(d), guard);
  line.invert();
  const Exact length = exact_of(line.finish());
  EXPECT_EQ(exact_of(line.if_directed(Real<P>::one())), d.is_zero() ? 0 : 1);
  return {length, line.direction()};
}

TEST(Line, HasTheLengthAndDirectionOfAVectorOfAnySize) {
  Random random;
  for (int trial = 0; trial < 3 * kLaneTrials; ++trial) {
    Vec3 d = random.steps(1 + trial % 126);
    for (std::size_t i = 0; i < 3; ++i) {
      if (random.below(4) == 0) d[i] = Fix128::from_raw(d[i].raw() >> random.below(127));
    }
    const Measured line = measure(d);
    const Measured mirrored = measure(-d);
    const Exact size = sqrt(pow(exact(d.x), 2) + pow(exact(d.y), 2) + pow(exact(d.z), 2));
    const Exact allowed =
        size <= exact(1, 23) ? exact(1, -64) : ldexp(size, size <= exact(1, 53) ? -86 : -59);
    ASSERT_LE(abs(line.length - size), allowed) << d;
    ASSERT_EQ(mirrored.length, line.length);
    for (std::size_t i = 0; i < 3; ++i) {
      const Exact wanted = d.is_zero() ? size : exact(d[i]) / size;
      ASSERT_LE(error_in(-61, exact_of(line.direction[i]), wanted), 1) << d;
      ASSERT_EQ(exact_of(mirrored.direction[i]), -exact_of(line.direction[i]));
    }
  }
}

// Each of the three products is rounded.
TEST(Line, ASpeedAlongItIsWithinOneAndAHalfUnits) {
  Random random;
  Guard<P> guard;
  for (int trial = 0; trial < kLaneTrials; ++trial) {
    const Vec3 d = random.steps(64);
    const Block<P, 3> n = measure(d).direction;
    const Block<P, 3> u = block_of(spread<P>(trial % 2 == 0 ? d : random.steps(70)), guard);
    Exact wanted = 0;
    for (std::size_t i = 0; i < 3; ++i) wanted += exact_of(u[i]) * exact_of(n[i]);
    ASSERT_LE(error_of(dot(u, n), wanted, dot(u, n)), 1.5) << d;
  }
}

/// `add()` must give start + change, rounded once, or overflow if either leaves its range.
void expect_rounded_once(Fix128 start, const Exact& change, const auto& add) {
  const Exact steps = round(ldexp(change, 64));
  const Exact wanted = exact(start) + ldexp(steps, -64);
  if (abs(steps) >= exact(1, 126) || wanted < exact(Fix128::lowest()) ||
      wanted > exact(Fix128::max())) {
    EXPECT_TRUE(overflows(add)) << start << " + " << change;
  } else {
    EXPECT_EQ(exact_of(add()), wanted) << start << " + " << change;
  }
}

TEST(Change, IsRoundedOnceWithTiesAwayFromZeroOrOverflows) {
  Random random;
  Guard<P> guard;
  for (int trial = 0; trial < 2 * kLaneTrials && !HasFailure(); ++trial) {
    const Vec3 start{Fix128::from_raw(random.integer(trial % 2 == 0 ? 127 : 64))};
    const Real<P> x = any_real(random, -62, 80);
    const Block<P, 3> v = block_of(spread<P>(Vec3{two_to(0) + random.steps(62).x}), guard);
    expect_rounded_once(start.x, exact_of(x), [&] { return plus(spread<P>(start)[0], x, guard); });
    expect_rounded_once(start.x, exact_of(x) * exact_of(v[0]), [&] {
      WideVec<P> sum = spread<P>(start);
      with_product(Multiplier<P>(x, v, guard), v, 0,
                   [&](auto sizes, auto signs) { sum = plus_signed(sum, sizes, signs); });
      return sum[0];
    });
  }
}

struct Unchecked : OneLane<Unchecked> {
  static constexpr bool kWholeRange = false;
};

TEST(Change, TravelIsRoundedOnceAtEverySubstepThatIsNotExtreme) {
  Random random;
  for (int trial = 0; trial < 2 * kLaneTrials; ++trial) {
    const Scaled whole = Scaled::of(size_within(random) | u64{1} << 62, -random.below(140));
    if (is_extreme(whole)) continue;
    const Scaled h = whole.times_two_to(-random.below(2));
    const u128 fast = magnitude(random.integer(1 + random.below(126)));
    const u64 slow = size_within(random);
    ASSERT_EQ(exact(static_cast<i128>(bits_of(travel(h, wide<Unchecked>(fast))))),
              round(exact(h) * exact(static_cast<i128>(fast))));
    ASSERT_EQ(exact(travel(h, Word<Unchecked>(slow)).raw), round(exact(h) * exact(slow)));
  }
}

using ExactParts = std::array<Exact, 4>;

ExactParts exact_lane_parts(const Words<P, 4>& q) {
  return tabulate<4>([&](std::size_t i) { return exact(value(q[i]), -kUnitBits); });
}

Words<P, 4> any_orientation(Random& random) {
  const Quat q = random.below(8) == 0 ? Quat{0, 1, random.below(2), 0} : random.rotation();
  return tabulate<4>([&](std::size_t i) { return Word<P>(Orientation::normalising(q).words[i]); });
}

// Each entry is the sum of two products, and neither is rounded more than once.
TEST(Rotation, ItsMatrixIsWithinAStep) {
  Random random;
  for (int trial = 0; trial < kLaneTrials; ++trial) {
    const Rotation<P> rotation = Rotation<P>::of(any_orientation(random));
    const ExactParts q = exact_lane_parts(rotation.q);
    for (std::size_t i = 0; i < 3; ++i) {
      const std::size_t j = (i + 1) % 3;
      const std::size_t k = (i + 2) % 3;
      const auto error = [&](std::size_t column, const Exact& wanted) {
        return error_in(-kUnitBits, exact(value(rotation.rows[i][column]), -kUnitBits), wanted);
      };
      ASSERT_LE(error(i, 1 - 2 * (q[1 + j] * q[1 + j] + q[1 + k] * q[1 + k])), 1);
      ASSERT_LE(error(j, 2 * (q[1 + i] * q[1 + j] - q[0] * q[1 + k])), 1);
      ASSERT_LE(error(k, 2 * (q[1 + i] * q[1 + k] + q[0] * q[1 + j])), 1);
    }
  }
}

// The roundings of |q|², its root, the two scales, the change and the result come to 3.1 · 2⁻⁶².
TEST(Rotation, ATurnIsWithinItsBoundOnBothSidesOfAQuarter) {
  Random random;
  Guard<P> guard;
  for (int trial = 0; trial < kLaneTrials; ++trial) {
    const Words<P, 4> q = any_orientation(random);
    const Vec3 theta = random.steps(trial % 2 == 0 ? 62 : 1 + random.below(64));
    const auto [w, x, y, z] = exact_lane_parts(q);
    const auto [a, b, c] = tabulate<3>([&](std::size_t i) { return exact(theta[i]); });
    const ExactParts sum{w - a * x - b * y - c * z, x + a * w + b * z - c * y,
                         y + b * w + c * x - a * z, z + c * w + a * y - b * x};
    const Exact size = sqrt(pow(sum[0], 2) + pow(sum[1], 2) + pow(sum[2], 2) + pow(sum[3], 2));
    const ExactParts got = exact_lane_parts(turned(q, spread<P>(theta), guard));
    const Words<P, 4> opposite{-q[0], -q[1], -q[2], -q[3]};
    const ExactParts mirrored = exact_lane_parts(turned(opposite, spread<P>(theta), guard));
    for (std::size_t i = 0; i < 4; ++i) {
      ASSERT_LE(error_in(-60, got[i], sum[i] / size), 1) << theta;
      ASSERT_EQ(mirrored[i], -got[i]) << theta;
    }
    ASSERT_EQ(integers_of(turned(q, spread<P>(Vec3()), guard)), integers_of(q));
  }
}

}  // namespace
}  // namespace hooke::tests
