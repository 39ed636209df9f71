#include "numbers/number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/multiprecision/gmp.hpp>
#include <cmath>
#include <stdexcept>

#include "numbers/limits.hpp"

namespace validation {

namespace mp = boost::multiprecision;
using Integer = mp::number<mp::gmp_int, mp::et_off>;
using Fraction = mp::number<mp::gmp_rational, mp::et_off>;

struct Number::Rational {
  Fraction value;
};

namespace {

std::invalid_argument refusal_of(std::string_view text, std::string_view cause) {
  constexpr std::size_t kLongestQuote = 60;
  return std::invalid_argument(fmt::format("'{}{}' {}", text.substr(0, kLongestQuote),
                                           text.size() > kLongestQuote ? "..." : "", cause));
}

Integer power_of_ten(std::size_t exponent) {
  return pow(Integer(10), static_cast<unsigned>(exponent));
}

bool take(std::string_view& text, std::string_view any_of) {
  if (text.empty() || any_of.find(text.front()) == std::string_view::npos) return false;
  text.remove_prefix(1);
  return true;
}

bool take_minus(std::string_view& text) { return !take(text, "+") && take(text, "-"); }

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

Fraction parse_decimal(std::string_view text, std::string_view whole) {
  const auto refusal = [&](std::string_view cause) { return refusal_of(whole, cause); };
  while (take(text, " ")) continue;
  const bool negative = take_minus(text);
  std::string digits(take_digits(text));
  const std::string_view decimals = take(text, ".") ? take_digits(text) : "";
  digits += decimals;
  if (digits.empty()) throw refusal("is not a number");
  if (std::ssize(digits) > limits::kDigits)
    throw refusal("is " + limits::over(limits::kDigits, "digits"));

  std::ptrdiff_t exponent = 0;
  if (take(text, "eE")) {
    const bool below_one = take_minus(text);
    const std::string_view exponent_digits = take_digits(text);
    if (exponent_digits.empty()) throw refusal("has no digits in its exponent");
    for (const char digit : exponent_digits) {
      exponent = 10 * exponent + (digit - '0');
      if (exponent > limits::kExponent)
        throw refusal("has an exponent out of range, " +
                      limits::over(limits::kExponent, "either way"));
    }
    if (below_one) exponent = -exponent;
  }
  while (take(text, " ")) continue;
  if (!text.empty()) throw refusal("is not a number");

  digits.erase(0, std::min(digits.find_first_not_of('0'), digits.size() - 1));  // 0… means octal
  exponent -= std::ssize(decimals);
  const Fraction mantissa(Integer(digits.c_str()));
  const Fraction scale(power_of_ten(static_cast<std::size_t>(std::abs(exponent))));
  const Fraction size = exponent < 0 ? mantissa / scale : mantissa * scale;
  return negative ? -size : size;
}

std::size_t remove_factor(Integer& value, int factor) {
  return mpz_remove(value.backend().data(), value.backend().data(),
                    Integer(factor).backend().data());
}

}  // namespace

Number Number::holding(Rational value) {
  Number number;
  if (!value.value.is_zero()) number.value_ = std::make_shared<const Rational>(std::move(value));
  return number;
}

const Number::Rational& Number::rational() const {
  static const Rational zero{};
  return value_ ? *value_ : zero;
}

Number Number::from_integer(std::int64_t value) { return holding({Fraction(value)}); }
Number Number::from_integer(std::uint64_t value) { return holding({Fraction(value)}); }

Number Number::from_double(double value) {
  if (!std::isfinite(value))
    throw std::invalid_argument(fmt::format("'{}' is not a number", value));
  return holding({Fraction(value)});
}

Number Number::from_precise(const Precise& value) { return parse(value.scientific(45)); }

Number Number::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  const Fraction top = parse_decimal(text.substr(0, slash), text);
  if (slash == std::string_view::npos) return holding({top});
  const Fraction bottom = parse_decimal(text.substr(slash + 1), text);
  if (bottom.is_zero()) throw refusal_of(text, "divides by zero");
  return holding({top / bottom});
}

std::string Number::text() const {
  const Fraction& value = rational().value;
  Integer rest = mp::denominator(value);
  const std::size_t twos = remove_factor(rest, 2);
  const std::size_t decimals = std::max(twos, remove_factor(rest, 5));
  if (rest != 1 || decimals == 0) return value.str();

  const Integer scaled = abs(mp::numerator(value)) * power_of_ten(decimals);
  std::string digits = Integer(scaled / mp::denominator(value)).str();
  if (digits.size() <= decimals) digits.insert(0, decimals + 1 - digits.size(), '0');
  digits.insert(digits.size() - decimals, ".");
  return value < 0 ? "-" + digits : digits;
}

Precise Number::to_precise() const {
  Precise result;
  mpfr_set_q(result.raw(), rational().value.backend().data(), MPFR_RNDN);
  return result;
}

double Number::to_double() const { return to_precise().to_double(); }

std::int64_t Number::floor() const {
  const auto& value = rational().value.backend().data();
  Integer whole;
  mpz_fdiv_q(whole.backend().data(), mpq_numref(value), mpq_denref(value));
  if (abs(whole) > INT64_MAX) throw std::out_of_range(text() + " is too large for a count");
  return whole.convert_to<std::int64_t>();
}

std::int64_t Number::nearest() const { return (*this + Number(1) / 2).floor(); }

Number Number::denominator() const {
  return holding({Fraction(mp::denominator(rational().value))});
}

std::optional<Number> Number::exact_root() const {
  const Fraction& value = rational().value;
  if (value < 0) return std::nullopt;
  const Fraction root(sqrt(mp::numerator(value)), sqrt(mp::denominator(value)));
  if (root * root != value) return std::nullopt;
  return holding({root});
}

Number operator+(const Number& a, const Number& b) {
  if (!b.value_) return a;
  return Number::holding({a.rational().value + b.rational().value});
}

Number operator-(const Number& a, const Number& b) {
  return Number::holding({a.rational().value - b.rational().value});
}

Number operator*(const Number& a, const Number& b) {
  return Number::holding({a.rational().value * b.rational().value});
}

Number operator/(const Number& a, const Number& b) {
  if (!b.value_) throw std::domain_error("division by zero");
  return Number::holding({a.rational().value / b.rational().value});
}

std::strong_ordering operator<=>(const Number& a, const Number& b) {
  return a.rational().value.compare(b.rational().value) <=> 0;
}

Precise max(const Precise& a, const Precise& b) {
  if (a >= b) return a;
  return a < b ? b : Precise::nan();
}

Precise min(const Precise& a, const Precise& b) { return -max(-a, -b); }

}  // namespace validation
