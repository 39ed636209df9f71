#include <cmath>
#include <limits>

#include "numbers/triple.hpp"
#include "support.hpp"

namespace validation {
namespace {

TEST(Number, ReadsDecimalsAndFractionsExactly) {
  EXPECT_EQ(Number("0.1") * 10, 1);
  EXPECT_EQ(Number("-1/2"), Number("-0.5"));
  EXPECT_EQ(Number("-5.08888E+1") * 10000, -508888);
  EXPECT_EQ(Number(" 1.5e1 / -.3 "), -50);
  EXPECT_EQ(Number("010"), 10);
  EXPECT_EQ(Number("0.09") * 100, 9);
  EXPECT_EQ(Number("1e400") * Number("1e-400"), 1);
  EXPECT_EQ(Number("-0"), Number());
}

TEST(Number, RefusesOtherText) {
  for (const char* text : {"", ".", "-", "1e", "nan", "inf", "1/0", "1/", "1/2/3", "0x10", "1,5",
                           "1 2", "--1", "+-1", "1e99999999999999999999"}) {
    EXPECT_THROW(Number::parse(text), std::invalid_argument) << text;
  }
}

TEST(Number, TextReadsBack) {
  for (const char* text : {"0", "-7", "0.1", "-0.0025", "12.5", "1/60", "-22/7"}) {
    EXPECT_EQ(Number(text).text(), text);
  }
}

TEST(Number, HoldsEveryInteger) {
  EXPECT_EQ(Number(UINT64_MAX).text(), "18446744073709551615");
  EXPECT_EQ(Number(INT64_MIN).text(), "-9223372036854775808");
  EXPECT_EQ(Precise(UINT64_MAX).fixed(0), "18446744073709551615");
}

TEST(Number, RoundsToCounts) {
  EXPECT_EQ(Number("-1.5").floor(), -2);
  EXPECT_EQ(Number("-1.5").ceil(), -1);
  EXPECT_EQ(Number("-1.5").nearest(), -1);
  EXPECT_EQ(Number("2.5").nearest(), 3);
  EXPECT_EQ(Number(3).ceil(), 3);
  EXPECT_THROW((void)Number("1e19").floor(), std::out_of_range);
}

TEST(Number, ConvertsDoubles) {
  EXPECT_EQ(Number::from_double(0.1), Number(3602879701896397) / (std::int64_t{1} << 55));
  EXPECT_EQ(Number("0.1").to_double(), 0.1);
  EXPECT_EQ(Number::from_double(5e-324).to_double(), 5e-324);
  EXPECT_THROW(Number::from_double(std::nan("")), std::invalid_argument);
}

TEST(Number, FindsRationalRootsOnly) {
  EXPECT_EQ(Number("4/9").exact_root(), Number("2/3"));
  EXPECT_EQ(Number().exact_root(), Number());
  for (const char* text : {"2", "4/3", "-4"}) EXPECT_FALSE(Number(text).exact_root()) << text;
}

TEST(Number, RefusesToDivideByZero) { EXPECT_THROW(Number(1) / 0, std::domain_error); }

TEST(Precise, CarriesFiftyDigits) {
  EXPECT_EQ(Precise::pi().fixed(48), "3.141592653589793238462643383279502884197169399375");
  EXPECT_EQ(sqrt(Precise(2)).scientific(45), "1.41421356237309504880168872420969807856967188e+00");
}

TEST(Precise, HoldsFixedPointExactly) {
  const Precise step = pow(Precise(2), -64);
  EXPECT_EQ(Precise::from_fixed(INT64_MAX, UINT64_MAX), pow(Precise(2), 63) - step);
  EXPECT_EQ(Precise::from_fixed(-1, UINT64_MAX), -step);
}

TEST(Precise, KeepsNanInAWorstCase) {
  EXPECT_FALSE(max(Precise::nan(), 1).is_finite());
  EXPECT_FALSE(min(1, Precise::nan()).is_finite());
  EXPECT_FALSE(Precise::nan() <= 1);
  EXPECT_EQ(min(Precise(2), 1), 1);
}

TEST(Precise, NeverPrintsMinusZero) {
  EXPECT_EQ(Precise(-1e-9).fixed(3), "0.000");
  EXPECT_EQ((-Precise()).scientific(2), "0.0e+00");
  EXPECT_EQ((-Precise()).general(5), "0");
  EXPECT_EQ(Precise(-1e-9).scientific(2), "-1.0e-09");
}

TEST(Rotation, TurnsAndComposes) {
  const Rotation<Precise> third = precise(Rotation<Number>{1, 1, 1, 1});  // x to y to z
  EXPECT_EQ(rotate(third, {1, 2, 3}), (PreciseVector{3, 1, 2}));
  EXPECT_EQ(rotate(inverse(third), {3, 1, 2}), (PreciseVector{1, 2, 3}));
  const Rotation<Precise> half = precise(Rotation<Number>{0, 0, 0, 5});
  EXPECT_EQ(rotate(half * third, {1, 2, 3}), (PreciseVector{-3, -1, 2}));
}

}  // namespace
}  // namespace validation
