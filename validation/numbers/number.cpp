#include "numbers/number.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "math/precise_mpfr.hpp"
#include "numbers/limits.hpp"
#include "numbers/number_terms.hpp"

namespace validation {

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

// Most of a file's numbers are like -12.5, and need no more than a word.
std::optional<Number> parse_short_decimal(std::string_view text) {
  constexpr std::size_t kMostDigits = 18;
  const bool negative = take_minus(text);
  if (text.empty() || text.size() > kMostDigits || text == ".") return std::nullopt;
  std::int64_t top = 0;
  std::int64_t bottom = 1;
  bool has_point = false;
  for (const char letter : text) {
    if (letter == '.' && !std::exchange(has_point, true)) continue;
    if (letter < '0' || letter > '9') return std::nullopt;
    top = 10 * top + (letter - '0');
    if (has_point) bottom *= 10;
  }
  return NumberTerms::of(negative ? -top : top, bottom);
}

std::string with_point(std::string digits, std::size_t decimals, bool negative) {
  if (digits.size() <= decimals) digits.insert(0, decimals + 1 - digits.size(), '0');
  if (decimals > 0) digits.insert(digits.size() - decimals, ".");
  return negative ? "-" + digits : digits;
}

std::size_t remove_factor(Integer& value, int factor) {
  return mpz_remove(value.backend().data(), value.backend().data(),
                    Integer(factor).backend().data());
}

}  // namespace

void Number::hold() const noexcept {
  NumberTerms::large_of(*this)->holders.fetch_add(1, std::memory_order_relaxed);
}

void Number::let_go() const noexcept {
  NumberTerms::Large* large = NumberTerms::large_of(*this);
  if (large->holders.fetch_sub(1, std::memory_order_acq_rel) == 1) delete large;
}

std::optional<Number::Terms> Number::small_terms() const {
  return is_large() ? std::nullopt : std::optional(NumberTerms::terms_of(*this));
}

Number Number::from_integer(std::int64_t value) { return NumberTerms::of(value, 1); }

Number Number::from_integer(std::uint64_t value) {
  return std::in_range<std::int64_t>(value) ? from_integer(static_cast<std::int64_t>(value))
                                            : NumberTerms::of(Fraction(value));
}

Number Number::from_double(double value) {
  if (!std::isfinite(value))
    throw std::invalid_argument(fmt::format("'{}' is not a number", value));
  return NumberTerms::of(Fraction(value));
}

Number Number::from_precise(const Precise& value) { return parse(value.scientific(45)); }

Number Number::parse(std::string_view text) {
  if (std::optional<Number> number = parse_short_decimal(text)) return std::move(*number);
  const std::size_t slash = text.find('/');
  const Fraction top = parse_decimal(text.substr(0, slash), text);
  if (slash == std::string_view::npos) return NumberTerms::of(top);
  const Fraction bottom = parse_decimal(text.substr(slash + 1), text);
  if (bottom.is_zero()) throw refusal_of(text, "divides by zero");
  return NumberTerms::of(top / bottom);
}

std::string Number::text() const {
  if (const std::optional<Terms> terms = small_terms()) {
    constexpr std::size_t kMostDecimals = 9;  // so that the digits fit a word
    std::int64_t scale = 1;
    for (std::size_t decimals = 0; decimals <= kMostDecimals; ++decimals, scale *= 10) {
      if (scale % terms->bottom != 0) continue;
      return with_point(std::to_string(std::abs(terms->top) * (scale / terms->bottom)), decimals,
                        terms->top < 0);
    }
  }
  const Fraction value = NumberTerms(*this).fraction();
  Integer rest = mp::denominator(value);
  const std::size_t twos = remove_factor(rest, 2);
  const std::size_t decimals = std::max(twos, remove_factor(rest, 5));
  if (rest != 1 || decimals == 0) return value.str();

  const Integer scaled = abs(mp::numerator(value)) * power_of_ten(decimals);
  return with_point(Integer(scaled / mp::denominator(value)).str(), decimals, value < 0);
}

Precise Number::to_precise() const {
  if (bits_ == 0) return {};
  if (is_large()) return digits50::computed(mpfr_set_q, NumberTerms(*this).get());
  // A scene repeats a few numbers, and a run's energy asks for them in every frame.
  struct Converted {
    std::uint64_t bits = 0;
    Precise value;
  };
  static constinit thread_local std::array<Converted, 64> recent;
  Converted& entry = recent[bits_ * 0x9E3779B97F4A7C15 >> 58];
  if (entry.bits != bits_) {
    const auto [top, bottom] = NumberTerms::terms_of(*this);
    entry = {bits_, bottom == 1 ? Precise(top) : Precise(top) / bottom};
  }
  return entry.value;
}

double Number::to_double() const { return to_precise().to_double(); }

std::int64_t Number::floor() const {
  if (const std::optional<Terms> terms = small_terms())
    return terms->top / terms->bottom - (terms->top % terms->bottom < 0 ? 1 : 0);
  const auto& value = NumberTerms::large_of(*this)->value.backend().data();
  Integer whole;
  mpz_fdiv_q(whole.backend().data(), mpq_numref(value), mpq_denref(value));
  if (abs(whole) > INT64_MAX) throw std::out_of_range(text() + " is too large for a count");
  return whole.convert_to<std::int64_t>();
}

std::int64_t Number::nearest() const { return (*this + Number(1) / 2).floor(); }

Number Number::denominator() const {
  if (const std::optional<Terms> terms = small_terms()) return terms->bottom;
  return NumberTerms::of(Fraction(mp::denominator(NumberTerms::large_of(*this)->value)));
}

std::optional<Number> Number::exact_root() const {
  const Fraction value = NumberTerms(*this).fraction();
  if (value < 0) return std::nullopt;
  const Fraction root(sqrt(mp::numerator(value)), sqrt(mp::denominator(value)));
  if (root * root != value) return std::nullopt;
  return NumberTerms::of(root);
}

Number operator+(const Number& a, const Number& b) {
  if (b.bits_ == 0) return a;
  const auto small = [](Number::Terms x, Number::Terms y) {
    return Number::Terms{x.top * y.bottom + y.top * x.bottom, x.bottom * y.bottom};
  };
  return NumberTerms::of(a, b, small, mpq_add);
}

Number operator-(const Number& a, const Number& b) {
  if (b.bits_ == 0) return a;
  const auto small = [](Number::Terms x, Number::Terms y) {
    return Number::Terms{x.top * y.bottom - y.top * x.bottom, x.bottom * y.bottom};
  };
  return NumberTerms::of(a, b, small, mpq_sub);
}

Number operator*(const Number& a, const Number& b) {
  const auto small = [](Number::Terms x, Number::Terms y) {
    return Number::Terms{x.top * y.top, x.bottom * y.bottom};
  };
  return NumberTerms::of(a, b, small, mpq_mul);
}

Number operator/(const Number& a, const Number& b) {
  if (b.bits_ == 0) throw std::domain_error("division by zero");
  const auto small = [](Number::Terms x, Number::Terms y) {
    return Number::Terms{(y.top < 0 ? -x.top : x.top) * y.bottom, x.bottom * std::abs(y.top)};
  };
  return NumberTerms::of(a, b, small, mpq_div);
}

std::strong_ordering operator<=>(const Number& a, const Number& b) {
  if (a.is_large() || b.is_large())
    return mpq_cmp(NumberTerms(a).get(), NumberTerms(b).get()) <=> 0;
  const Number::Terms x = NumberTerms::terms_of(a);
  const Number::Terms y = NumberTerms::terms_of(b);
  return x.top * y.bottom <=> y.top * x.bottom;
}

Precise max(const Precise& a, const Precise& b) {
  if (a >= b) return a;
  return a < b ? b : Precise::nan();
}

Precise min(const Precise& a, const Precise& b) { return -max(-a, -b); }

}  // namespace validation
