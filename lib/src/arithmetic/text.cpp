// Fix128 to and from decimal text.

#include <algorithm>
#include <ostream>
#include <vector>

#include "hooke/fix128.hpp"

namespace hooke {

using namespace detail;

namespace {

/// A natural number of any size, with just what one exact division needs.
class Natural {
 public:
  [[nodiscard]] bool is_zero() const { return digits_.empty(); }

  void multiply_add(u64 factor, u64 carry) {
    for (u64& digit : digits_) {
      const u128 product = u128{digit} * factor + carry;
      digit = low(product);
      carry = high(product);
    }
    if (carry != 0) digits_.push_back(carry);
  }

  void multiply_by_power_of_ten(std::ptrdiff_t exponent) {
    for (; exponent > 0; --exponent) multiply_add(10, 0);
  }

  /// ±this · 2⁶⁴ / divisor, to nearest with ties to even.
  [[nodiscard]] i128 scaled_quotient(Natural divisor, bool negative) && {
    digits_.insert(digits_.begin(), 0);
    const int shift = std::countl_zero(divisor.digits_.back());
    multiply_add(u64{1} << shift, 0);
    divisor.multiply_add(u64{1} << shift, 0);
    const std::size_t size = divisor.digits_.size();
    if (digits_.size() > size + 2) throw_overflow();
    digits_.resize(size + 3);
    divisor.digits_.push_back(0);
    if (compare_at(2, divisor) >= 0) throw_overflow();

    const u64 upper = take_digit(1, divisor);
    const u128 quotient = join(upper, take_digit(0, divisor));
    // The remainder matters only as below, at or above one half: ¼, ½ or ¾ stands in for it.
    multiply_add(2, 0);
    const int quarters = 2 + compare_at(0, divisor);
    return rounded_quotient(unsigned_product(quotient, 4) + Wide{0, static_cast<u64>(quarters)}, 4,
                            negative);
  }

 private:
  // The sign of (the digits from `offset` on, as many as `other` has) − other.
  [[nodiscard]] int compare_at(std::size_t offset, const Natural& other) const {
    for (std::size_t i = other.digits_.size(); i-- > 0;) {
      if (digits_[offset + i] != other.digits_[i])
        return digits_[offset + i] < other.digits_[i] ? -1 : 1;
    }
    return 0;
  }

  void subtract_at(std::size_t offset, const Natural& other, u64 times) {
    u64 borrow = 0;
    for (std::size_t i = 0; i < other.digits_.size(); ++i) {
      const u128 amount = u128{other.digits_[i]} * times + borrow;
      borrow = high(amount) + static_cast<u64>(digits_[offset + i] < low(amount));
      digits_[offset + i] -= low(amount);
    }
  }

  // One digit of the quotient, from a guess that is never too large and at most 3 too small.
  u64 take_digit(std::size_t offset, const Natural& divisor) {
    const std::size_t top = divisor.digits_.size() - 2;
    const u128 leading = join(digits_[offset + top + 1], digits_[offset + top]);
    u64 digit = low(leading / (u128{divisor.digits_[top]} + 1));
    subtract_at(offset, divisor, digit);
    for (; compare_at(offset, divisor) >= 0; ++digit) subtract_at(offset, divisor, 1);
    return digit;
  }

  std::vector<u64> digits_;  // base 2⁶⁴, lowest first
};

/// ±digits · 10^exponent.
struct Decimal {
  Natural digits;
  std::ptrdiff_t length = 0;  // significant digits
  std::ptrdiff_t exponent = 0;
  bool negative = false;
};

class DecimalReader {
 public:
  DecimalReader(std::string_view part, std::string_view whole) : rest_(part), whole_(whole) {}

  Decimal read() {
    Decimal number;
    number.negative = take_minus();
    const std::string_view before = take_digits();
    const std::string_view after = take('.') ? take_digits() : "";
    if (before.empty() && after.empty()) refuse();
    constexpr std::size_t kMostDigits = 20'000;  // the work grows as their square
    if (before.size() + after.size() > kMostDigits)
      throw std::invalid_argument("the number is over the limit of 20,000 digits");
    for (const std::string_view part : {before, after}) {
      for (const char digit : part) {
        number.digits.multiply_add(10, static_cast<u64>(digit - '0'));
        if (!number.digits.is_zero()) ++number.length;
      }
    }
    number.exponent = (take('e') || take('E') ? take_exponent() : 0) - std::ssize(after);
    if (!rest_.empty()) refuse();
    return number;
  }

 private:
  [[noreturn]] void refuse() const {
    throw std::invalid_argument("'" + std::string(whole_) + "' is not a decimal or a fraction");
  }

  bool take(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool take_minus() { return !take('+') && take('-'); }

  std::string_view take_digits() {
    const std::string_view digits = rest_.substr(0, rest_.find_first_not_of("0123456789"));
    rest_.remove_prefix(digits.size());
    return digits;
  }

  std::ptrdiff_t take_exponent() {
    constexpr std::ptrdiff_t kLargest = 99'999'999;
    const bool negative = take_minus();
    const std::string_view digits = take_digits();
    if (digits.empty()) refuse();
    std::ptrdiff_t exponent = 0;
    for (const char digit : digits) {
      exponent = 10 * exponent + (digit - '0');
      if (exponent > kLargest) refuse();
    }
    return negative ? -exponent : exponent;
  }

  std::string_view rest_;
  std::string_view whole_;
};

}  // namespace

Fix128 Fix128::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  Decimal top = DecimalReader(text.substr(0, slash), text).read();
  Decimal bottom =
      DecimalReader(slash == std::string_view::npos ? "1" : text.substr(slash + 1), text).read();
  if (bottom.digits.is_zero()) throw_division_by_zero();

  // The value is within a factor of ten of 10^order, which settles the extremes without the work.
  const std::ptrdiff_t exponent = top.exponent - bottom.exponent;
  const std::ptrdiff_t order = top.length - bottom.length + exponent;
  if (top.digits.is_zero() || order < -21) return {};
  if (order > 20) throw_overflow();

  top.digits.multiply_by_power_of_ten(exponent);
  bottom.digits.multiply_by_power_of_ten(-exponent);
  return from_raw(
      std::move(top.digits).scaled_quotient(bottom.digits, top.negative != bottom.negative));
}

std::string Fix128::to_string() const {
  constexpr u64 kTenDigits = 10'000'000'000;
  const u128 size = magnitude(raw_);
  // One step is over 5 in the last place, so rounding never carries into the whole part.
  const auto decimals = static_cast<u128>(
      rounded_product(unsigned_product(low(size), u128{kTenDigits} * kTenDigits)));
  const auto ten_digits = [](u128 value) {
    return std::to_string(low(value) + kTenDigits).substr(1);
  };
  return (raw_ < 0 ? "-" : "") + std::to_string(high(size)) + "." +
         ten_digits(decimals / kTenDigits) + ten_digits(decimals % kTenDigits);
}

std::ostream& operator<<(std::ostream& stream, Fix128 x) { return stream << x.to_string(); }

}  // namespace hooke
