// A Precise in decimal. Numbers of ordinary size are written here, with the digits that MPFR gives
// them, and MPFR writes the rest.

#include <algorithm>
#include <charconv>
#include <optional>
#include <ostream>
#include <string_view>

#include "math/precise_mpfr.hpp"
#include "math/unpacked.hpp"

namespace digits50 {
namespace {

constexpr int kMostDigits = 60;

std::string printed(const char* format, int precision, const Precise& x) {
  Mpfr value(x);
  std::string text(
      static_cast<std::size_t>(mpfr_snprintf(nullptr, 0, format, precision, value.get())), '\0');
  mpfr_snprintf(text.data(), text.size() + 1, format, precision, value.get());
  const bool minus_zero =
      text.starts_with('-') && text.find_first_not_of("-0.e+") == std::string::npos;
  return minus_zero ? text.substr(1) : text;
}

/// The size of a number, exactly, as one word before the point and four after it. Multiplying
/// those by a power of ten brings out their next digits.
class Expansion {
 public:
  static bool holds(const Precise& x) {
    const std::int64_t exponent = Unpacked::of(x).exponent;
    return Unpacked::is_special(x) ? x.is_finite() : exponent > -64 && exponent <= 64;
  }

  explicit Expansion(const Precise& x) {
    if (Unpacked::is_zero(x)) return;
    const Unpacked parts = Unpacked::of(x);
    const auto down = static_cast<int>(64 - parts.exponent) % 64;
    const auto across = [down](std::uint64_t above, std::uint64_t word) {
      return static_cast<std::uint64_t>((TwoWords{above} << 64 | word) >> (down & 63));
    };
    const std::array words{across(parts.low, 0), across(parts.middle(), parts.low),
                           across(parts.high(), parts.middle()), across(0, parts.high())};
    if (parts.exponent <= 0) {
      fraction_ = words;
    } else {
      fraction_ = {0, words[0], words[1], words[2]};
      whole_ = words[3];
    }
  }

  [[nodiscard]] std::uint64_t whole() const { return whole_; }

  /// Writes the next digits after the point, and returns their end.
  char* write(char* to, int count) {
    static constexpr auto kPairs = [] {
      std::array<char, 200> pairs{};
      for (std::size_t i = 0; i < pairs.size(); ++i)
        pairs[i] = static_cast<char>('0' + (i % 2 == 0 ? i / 20 : i / 2 % 10));
      return pairs;
    }();
    const auto write_four = [&](std::uint32_t digits) {
      to = std::copy_n(&kPairs[std::size_t{2} * (digits / 100)], 2, to);
      to = std::copy_n(&kPairs[std::size_t{2} * (digits % 100)], 2, to);
    };
    for (; count >= 8; count -= 8) {
      const std::uint32_t digits = take(100'000'000);
      write_four(digits / 10'000);
      write_four(digits % 10'000);
    }
    if (count >= 4) write_four(take(10'000));
    for (count %= 4; count > 0; --count) *to++ = static_cast<char>('0' + take(10));
    return to;
  }

  /// Rounds the digits so far, which may have a point among them, to nearest with ties to even.
  /// Returns whether a 1 must now go before them.
  [[nodiscard]] bool round(const char* first, char* last) const {
    constexpr std::uint64_t kHalf = std::uint64_t{1} << 63;
    const bool is_tie = fraction_[3] == kHalf && (fraction_[0] | fraction_[1] | fraction_[2]) == 0;
    if (fraction_[3] < kHalf || (is_tie && last[-1] % 2 == 0)) return false;
    while (last != first) {
      char& digit = *--last;
      if (digit == '.') continue;
      if (digit++ != '9') return false;
      digit = '0';
    }
    return true;
  }

 private:
  std::uint32_t take(std::uint64_t power_of_ten) {
    TwoWords carry = 0;
#pragma GCC unroll 4
    for (std::uint64_t& word : fraction_) {
      carry = TwoWords{word} * power_of_ten + (carry >> 64);
      word = static_cast<std::uint64_t>(carry);
    }
    return static_cast<std::uint32_t>(carry >> 64);
  }

  std::uint64_t whole_ = 0;
  std::array<std::uint64_t, 4> fraction_{};  // lowest first
};

using Buffer = std::array<char, 24 + kMostDigits>;

/// ±d.ddd · 10^exponent.
struct Significant {
  Buffer digits{};
  std::size_t count = 0;
  int exponent = 0;
  bool negative = false;

  static std::optional<Significant> of(const Precise& x, int count) {
    if (!Expansion::holds(x) || count < 1 || count > kMostDigits) return std::nullopt;
    Significant found{.count = static_cast<std::size_t>(count)};
    if (Unpacked::is_zero(x)) {
      found.digits.fill('0');
      return found;
    }
    found.negative = Unpacked::is_negative(x);
    Expansion size(x);
    char* const first = found.digits.data();
    char* last = std::to_chars(first, first + 20, size.whole()).ptr;
    if (last - first > count) return std::nullopt;
    found.exponent = static_cast<int>(last - first) - 1;
    for (; *first == '0'; --found.exponent) size.write(first, 1);
    last = size.write(last, count - static_cast<int>(last - first));
    if (size.round(first, last)) {
      *first = '1';
      ++found.exponent;
    }
    return found;
  }

  /// With so many digits before the point.
  [[nodiscard]] std::string text(int before, bool has_exponent) const {
    std::string all;
    all.reserve(count + 8);
    if (negative) all += '-';
    const std::size_t whole = before > 0 ? static_cast<std::size_t>(before) : 0;
    all.append(digits.data(), whole);
    if (before <= 0) all.append("0.").append(static_cast<std::size_t>(-before), '0');
    if (count > whole) all.append(before > 0 ? "." : "").append(&digits[whole], count - whole);
    if (!has_exponent) return all;
    all += exponent < 0 ? "e-" : "e+";
    all += static_cast<char>('0' + std::abs(exponent) / 10);
    all += static_cast<char>('0' + std::abs(exponent) % 10);
    return all;
  }
};

}  // namespace

std::string Precise::scientific(int digits) const {
  const std::optional<Significant> found = Significant::of(*this, digits);
  return found ? found->text(1, true) : printed("%.*Re", digits - 1, *this);
}

std::string Precise::general(int digits) const {
  std::optional<Significant> found = Significant::of(*this, digits);
  if (!found) return printed("%.*Rg", digits, *this);
  while (found->count > 1 && found->digits[found->count - 1] == '0') --found->count;
  const bool has_exponent = found->exponent < -4 || found->exponent >= digits;
  return found->text(has_exponent ? 1 : found->exponent + 1, has_exponent);
}

void Precise::append_fixed(std::string& text, int decimals) const {
  static const std::string zeros = "0." + std::string(kMostDigits, '0');
  if (Unpacked::is_zero(*this) && decimals > 0 && decimals <= kMostDigits) {
    text.append(zeros.data(), 2 + static_cast<std::size_t>(decimals));
    return;
  }
  if (!Expansion::holds(*this) || decimals < 0 || decimals > kMostDigits) {
    text += printed("%.*Rf", decimals, *this);
    return;
  }
  Expansion size(*this);
  Buffer buffer;
  char* first = &buffer[2];  // which leaves room for a carry and a sign
  char* last = std::to_chars(first, first + 20, size.whole()).ptr;
  if (decimals > 0) *last++ = '.';
  last = size.write(last, decimals);
  if (size.round(first, last)) *--first = '1';
  const auto is_above_zero = [](char digit) { return digit > '0'; };
  if (Unpacked::is_negative(*this) && std::any_of(first, last, is_above_zero)) *--first = '-';
  text.append(first, static_cast<std::size_t>(last - first));
}

std::string Precise::fixed(int decimals) const {
  std::string text;
  append_fixed(text, decimals);
  return text;
}

std::ostream& operator<<(std::ostream& out, const Precise& x) { return out << x.general(50); }

}  // namespace digits50
