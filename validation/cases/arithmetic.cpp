// Family `arithmetic`: each operation of the library against exact integers.

#include <fmt/format.h>

#include <boost/multiprecision/gmp.hpp>
#include <cmath>
#include <optional>
#include <random>

#include "cases/families.hpp"
#include "solvers/fixed_execution.hpp"
#include "solvers/fixed_world.hpp"

namespace validation {
namespace {

using hooke::Fix128;
using hooke::Vec3;
using Integer =
    boost::multiprecision::number<boost::multiprecision::gmp_int, boost::multiprecision::et_off>;

/// A result in steps of 2⁻⁶⁴; nothing where the operation must throw.
using Expected = std::optional<Integer>;
using Operands = std::span<const Fix128>;

Integer one() { return Integer(1) << 64; }
Integer steps(Fix128 x) { return (Integer(x.whole()) << 64) + x.fraction(); }

Expected in_range(const Integer& x) {
  return x >= steps(Fix128::lowest()) && x <= steps(Fix128::max()) ? Expected(x) : std::nullopt;
}

/// To nearest, ties to even.
Expected quotient(const Integer& top, const Integer& bottom) {
  if (bottom == 0) return std::nullopt;
  Integer size = abs(top) / abs(bottom);
  const int beyond_half = Integer(2 * (abs(top) % abs(bottom))).compare(abs(bottom));
  if (beyond_half > 0 || (beyond_half == 0 && size % 2 == 1)) ++size;
  return in_range(top.sign() * bottom.sign() * size);
}

Expected root(const Integer& x) { return x < 0 ? std::nullopt : in_range((sqrt(4 * x) + 1) / 2); }

// Both sides of zero, of each limb's ends and middle, and of the roots of the range's ends.
std::vector<Fix128> edge_values() {
  std::vector<Fix128> values;
  constexpr std::uint64_t kHalf = std::uint64_t{1} << 63;
  for (const std::int64_t whole : {INT64_MIN, INT64_MIN + 1, -3037000500L, -2L, -1L, 0L, 1L, 3L,
                                   3037000499L, 1L << 32, INT64_MAX}) {
    for (const std::uint64_t fraction : {0UL, 1UL, 3UL, kHalf, kHalf + 1, UINT64_MAX})
      values.push_back(Fix128::from_bits(whole, fraction));
  }
  return values;
}

// Of any length, and often with few bits set, which is where ties and carries are.
Fix128 random_value(std::mt19937_64& random) {
  const auto word = [&] {
    std::uint64_t bits = random();
    for (auto thinning = random() % 4; thinning > 1; --thinning) bits &= random() << random() % 64;
    return random() % 2 == 0 ? bits : ~bits;
  };
  const auto whole = static_cast<std::int64_t>(word());
  return Fix128::from_raw(Fix128::from_bits(whole, word()).raw() >> random() % 128);
}

/// Counts the operands on which `is_right` says no: every pair of edge values, with the others
/// drawn from them too, and then random ones.
void try_operands(Study& study, const Claim& claim, std::size_t arity, const std::string& basis,
                  const std::function<bool(Operands)>& is_right) {
  study.require_fixed("these are the fixed-point operations");
  const std::vector<Fix128> edges = edge_values();
  const std::size_t pairs = edges.size() * edges.size();
  const std::size_t total = pairs + (study.thorough() ? 200'000 : 10'000);
  std::mt19937_64 random(arity);
  std::vector<Fix128> operands(arity);
  std::size_t wrong = 0;
  std::string first_wrong;
  for (std::size_t trial = 0; trial < total; ++trial) {
    for (std::size_t i = 0; i < arity; ++i) {
      const std::size_t edge = i == 0 ? trial : i == 1 ? trial / edges.size() : random();
      operands[i] = trial < pairs ? edges[edge % edges.size()] : random_value(random);
    }
    if (is_right(operands) || wrong++ > 0) continue;
    for (const Fix128 operand : operands) first_wrong += " " + operand.to_string();
  }
  study.never(claim, wrong, basis).detail =
      wrong == 0 ? fmt::format("of {} tried", total) : "first on" + first_wrong;
}

template <class Compute>
Expected outcome(const Compute& compute) {
  try {
    return steps(compute());
  } catch (const hooke::ArithmeticError&) {
    return std::nullopt;
  }
}

using Exact = std::function<Expected(const std::vector<Integer>&)>;

void exactly(Study& study, const Claim& claim, std::size_t arity,
             const std::function<Fix128(Operands)>& compute, const Exact& expected) {
  try_operands(study, claim, arity,
               "exact integers: the nearest step, ties to even, or an error where there is none",
               [&](Operands operands) {
                 std::vector<Integer> integers;
                 for (const Fix128 operand : operands) integers.push_back(steps(operand));
                 return outcome([&] { return compute(operands); }) == expected(integers);
               });
}

void scalars(Study& study) {
  using Z = const std::vector<Integer>&;
  exactly(
      study, {"sum", "a + b is exact."}, 2, [](Operands x) { return x[0] + x[1]; },
      [](Z z) { return in_range(z[0] + z[1]); });
  exactly(
      study, {"difference", "a − b is exact."}, 2, [](Operands x) { return x[0] - x[1]; },
      [](Z z) { return in_range(z[0] - z[1]); });
  exactly(
      study, {"negation", "−a is exact."}, 1, [](Operands x) { return -x[0]; },
      [](Z z) { return in_range(-z[0]); });
  exactly(
      study, {"abs", "|a| is exact."}, 1, [](Operands x) { return abs(x[0]); },
      [](Z z) { return in_range(abs(z[0])); });
  exactly(
      study, {"order", "a < b is that of the numbers."}, 2,
      [](Operands x) { return Fix128(x[0] < x[1] ? 1 : 0); },
      [](Z z) { return z[0] < z[1] ? one() : 0; });
  exactly(
      study, {"product", "a · b is rounded once."}, 2, [](Operands x) { return x[0] * x[1]; },
      [](Z z) { return quotient(z[0] * z[1], one()); });
  exactly(
      study, {"quotient", "a / b is rounded once."}, 2, [](Operands x) { return x[0] / x[1]; },
      [](Z z) { return quotient(z[0] * one(), z[1]); });
  exactly(
      study, {"mul-div", "a · b / c is rounded once."}, 3,
      [](Operands x) { return mul_div(x[0], x[1], x[2]); },
      [](Z z) { return quotient(z[0] * z[1], z[2]); });
  exactly(
      study, {"root", "√a is rounded once."}, 1, [](Operands x) { return sqrt(x[0]); },
      [](Z z) { return root(z[0] * one()); });
  try_operands(study, {"atan2", "atan2 is within three steps."}, 2, "six roundings of half a step",
               [](Operands x) {
                 return abs(precise(atan2(x[0], x[1])) - atan2(precise(x[0]), precise(x[1]))) <=
                        3 * precise(Fix128::epsilon());
               });
}

void vectors(Study& study) {
  using Z = const std::vector<Integer>&;
  const auto vector = [](Operands x, std::size_t first) {
    return Vec3{x[first], x[first + 1], x[first + 2]};
  };
  exactly(
      study, {"dot", "A dot product is rounded once."}, 6,
      [&](Operands x) { return dot(vector(x, 0), vector(x, 3)); },
      [](Z z) { return quotient(z[0] * z[3] + z[1] * z[4] + z[2] * z[5], one()); });
  exactly(
      study, {"cross", "Each component of a cross product is rounded once."}, 4,
      [](Operands x) {
        return cross(Vec3{x[0], x[1], 0}, Vec3{x[2], x[3], 0}).z;
      },
      [](Z z) { return quotient(z[0] * z[3] - z[1] * z[2], one()); });
  exactly(
      study, {"length", "A length is rounded once, even where its square is out of range."}, 3,
      [&](Operands x) { return length(vector(x, 0)); },
      [](Z z) { return root(z[0] * z[0] + z[1] * z[1] + z[2] * z[2]); });
  try_operands(study, {"direction", "A direction is right however long or short the vector."}, 3,
               "half a step, and a hundredth for the scaled length", [&](Operands x) {
                 const Vec3 v = vector(x, 0);
                 if (v.is_zero()) return !outcome([&] { return normalized(v).x; });
                 const PreciseVector error = precise(normalized(v)) - precise(v) / norm(precise(v));
                 return max(abs(error.x), max(abs(error.y), abs(error.z))) <=
                        0.51 * precise(Fix128::epsilon());
               });
}

// In steps: the worst error of the velocity that one substep of xpbd gives 1 kg, from rest near
// `rest`. The stretch is under 2⁻³⁹ m, so what the 63-bit coefficients lose is far below a step.
Precise spring_error(const Vec3& rest) {
  std::mt19937_64 random(1);
  const auto nudge = [&] {
    return Fix128::from_bits(0, random() >> 40) - Fix128::from_bits(0, 1 << 23);
  };
  Precise worst = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Vec3 start = rest + Vec3{nudge(), nudge(), nudge()};
    hooke::World world({.substeps = 1, .execution = fixed_execution()});
    world.add_spring({.body_a = world.add_body({.kind = hooke::BodyKind::fixed}),
                      .body_b = world.add_body({.mass = 1, .position = start}),
                      .rest_length = length(rest),
                      .stiffness = 8});
    world.step({1, 8});
    // −k h C/(1 + k h²) along the line
    const PreciseVector d = precise(start);
    const Precise gain = 8 * (precise(length(rest)) / norm(d) - 1) / 9;
    const PreciseVector error = precise(world.body(1).velocity) - gain * d;
    worst = max(max(worst, abs(error.x)), max(abs(error.y), abs(error.z)));
  }
  return worst / precise(Fix128::epsilon());
}

void springs(Study& study) {
  study.require_fixed("these are the fixed-point kernels");
  const Bound once{0.51, "steps", "half a step, and a hundredth for the coefficients",
                   Kind::rounding};
  study.at_most({"change", "A spring's change of velocity is rounded once, to nearest."},
                spring_error({}), once);
  study.at_most(
      {"length", "A rest length adds no more than a step's error in the stretch."},
      spring_error({3, 4, 12}),
      once + Bound{.value = Precise(8) / 9, .basis = "a step of length, times k h/(1 + k h²)"});
}

void text(Study& study) {
  using Z = const std::vector<Integer>&;
  exactly(
      study, {"round-trip", "Twenty decimals read back to the same bits."}, 1,
      [](Operands x) { return Fix128::parse(x[0].to_string()); }, [](Z z) { return z[0]; });
  try_operands(study, {"printing", "They are the nearest twenty decimals."}, 1,
               "MPFR's printing of the same number",
               [](Operands x) { return x[0].to_string() == precise(x[0]).fixed(20); });
  exactly(
      study, {"fraction", "A fraction is read with one rounding."}, 2,
      [](Operands x) { return Fix128::parse(steps(x[0]).str() + "/" + steps(x[1]).str()); },
      [](Z z) { return quotient(z[0] * one(), z[1]); });
  exactly(
      study, {"decimal", "A decimal with an exponent is read with one rounding."}, 2,
      [](Operands x) {
        return Fix128::parse(fmt::format("{}e-{}", steps(x[0]).str(), x[1].fraction() % 60));
      },
      [](Z z) {
        return quotient(
            z[0] * one(),
            pow(Integer(10), static_cast<unsigned>((z[1] % one() + one()) % one() % 60)));
      });
  exactly(
      study, {"from-double", "A double is converted with one rounding."}, 2,
      [](Operands x) {
        return Fix128::from_double(std::ldexp(static_cast<double>(x[0].whole() % (1L << 53)),
                                              20 - static_cast<int>(x[1].fraction() % 150)));
      },
      [](Z z) {
        return quotient((z[0] >> 64) % (1L << 53) << 84,
                        Integer(1) << static_cast<unsigned>((z[1] % one() + one()) % one() % 150));
      });
}

}  // namespace

Family arithmetic_cases() {
  return {{"scalars",
           "Each operation on numbers gives the nearest result, or says that there is none.",
           scalars,
           citation::kExactArithmetic,
           {promise::kExactScalars}},
          {"vectors",
           "Vectors keep their intermediates wide.",
           vectors,
           citation::kExactArithmetic,
           {promise::kWideIntermediates}},
          {"springs", "One substep of a spring is right to its last bit.", springs,
           citation::kExactArithmetic},
          {"conversions",
           "Text and doubles are converted with one rounding.",
           text,
           citation::kExactArithmetic,
           {promise::kExactText}}};
}

}  // namespace validation
