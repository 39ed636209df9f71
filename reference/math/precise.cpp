#include "math/precise.hpp"

#include <ostream>
#include <stdexcept>

namespace digits50 {
namespace {

template <class Function, class... Arguments>
Precise computed(Function function, const Arguments&... arguments) {
  Precise result;
  function(result.raw(), arguments.raw()..., MPFR_RNDN);
  return result;
}

std::string printed(const char* format, int precision, const Precise& x) {
  std::string text(static_cast<std::size_t>(mpfr_snprintf(nullptr, 0, format, precision, x.raw())),
                   '\0');
  mpfr_snprintf(text.data(), text.size() + 1, format, precision, x.raw());
  const bool minus_zero =
      text.starts_with('-') && text.find_first_not_of("-0.e+") == std::string::npos;
  return minus_zero ? text.substr(1) : text;
}

}  // namespace

// The limbs live inside the object, so there is nothing to destroy.
Precise::Precise() noexcept {
  mpfr_custom_init(limbs_.data(), kBits);
  mpfr_custom_init_set(raw(), MPFR_ZERO_KIND, 0, kBits, limbs_.data());
}

Precise::Precise(double value) noexcept : Precise() { mpfr_set_d(raw(), value, MPFR_RNDN); }

Precise::Precise(const Precise& other) noexcept : value_(other.value_), limbs_(other.limbs_) {
  mpfr_custom_move(raw(), limbs_.data());
}

// NOLINTNEXTLINE(bugprone-unhandled-self-assignment): each step allows it
Precise& Precise::operator=(const Precise& other) noexcept {
  value_ = other.value_;
  limbs_ = other.limbs_;
  mpfr_custom_move(raw(), limbs_.data());
  return *this;
}

Precise Precise::parse(const char* decimal) {
  Precise result;
  if (mpfr_set_str(result.raw(), decimal, 10, MPFR_RNDN) != 0)
    throw std::invalid_argument(std::string(decimal) + " is not a decimal");
  return result;
}

void Precise::assign(std::int64_t value) noexcept { mpfr_set_si(raw(), value, MPFR_RNDN); }
void Precise::assign(std::uint64_t value) noexcept { mpfr_set_ui(raw(), value, MPFR_RNDN); }

Precise Precise::from_fixed(std::int64_t whole, std::uint64_t fraction) {
  Precise result;
  mpfr_set_ui_2exp(result.raw(), fraction, -64, MPFR_RNDN);
  mpfr_add_si(result.raw(), result.raw(), whole, MPFR_RNDN);
  return result;
}

Precise Precise::pi() { return computed(mpfr_const_pi); }
Precise Precise::nan() { return Precise(0) / 0; }

double Precise::to_double() const { return mpfr_get_d(raw(), MPFR_RNDN); }
Precise::operator long double() const { return mpfr_get_ld(raw(), MPFR_RNDN); }
bool Precise::is_finite() const { return mpfr_number_p(raw()) != 0; }

std::string Precise::scientific(int digits) const { return printed("%.*Re", digits - 1, *this); }
std::string Precise::fixed(int decimals) const { return printed("%.*Rf", decimals, *this); }
std::string Precise::general(int digits) const { return printed("%.*Rg", digits, *this); }

Precise& Precise::operator+=(const Precise& other) {
  mpfr_add(raw(), raw(), other.raw(), MPFR_RNDN);
  return *this;
}

Precise& Precise::operator-=(const Precise& other) {
  mpfr_sub(raw(), raw(), other.raw(), MPFR_RNDN);
  return *this;
}

Precise& Precise::operator*=(const Precise& other) { return *this = *this * other; }
Precise& Precise::operator/=(const Precise& other) { return *this = *this / other; }

Precise operator+(const Precise& a, const Precise& b) { return computed(mpfr_add, a, b); }
Precise operator-(const Precise& a, const Precise& b) { return computed(mpfr_sub, a, b); }
Precise operator*(const Precise& a, const Precise& b) { return computed(mpfr_mul, a, b); }
Precise operator/(const Precise& a, const Precise& b) { return computed(mpfr_div, a, b); }
Precise operator-(const Precise& a) { return computed(mpfr_neg, a); }

std::partial_ordering operator<=>(const Precise& a, const Precise& b) {
  if (mpfr_unordered_p(a.raw(), b.raw()) != 0) return std::partial_ordering::unordered;
  return mpfr_cmp(a.raw(), b.raw()) <=> 0;
}

Precise abs(const Precise& x) { return computed(mpfr_abs, x); }
Precise sqrt(const Precise& x) { return computed(mpfr_sqrt, x); }
Precise exp(const Precise& x) { return computed(mpfr_exp, x); }
Precise log(const Precise& x) { return computed(mpfr_log, x); }
Precise sin(const Precise& x) { return computed(mpfr_sin, x); }
Precise cos(const Precise& x) { return computed(mpfr_cos, x); }
Precise atan2(const Precise& y, const Precise& x) { return computed(mpfr_atan2, y, x); }
Precise pow(const Precise& base, const Precise& exponent) {
  return computed(mpfr_pow, base, exponent);
}
Precise tan(const Precise& x) { return computed(mpfr_tan, x); }
Precise atan(const Precise& x) { return computed(mpfr_atan, x); }
Precise tanh(const Precise& x) { return computed(mpfr_tanh, x); }
Precise acos(const Precise& x) { return computed(mpfr_acos, x); }
Precise floor(const Precise& x) { return computed(mpfr_rint_floor, x); }
Precise ceil(const Precise& x) { return computed(mpfr_rint_ceil, x); }

std::ostream& operator<<(std::ostream& out, const Precise& x) { return out << x.general(50); }

}  // namespace digits50
