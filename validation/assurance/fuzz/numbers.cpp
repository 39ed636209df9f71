// Fix128::parse and Number::parse share no code, so each is the other's oracle: they take the same
// texts, and the fixed-point number is the exact one, rounded to nearest with ties to even.

#include <optional>
#include <stdexcept>

#include "hooke/fix128.hpp"
#include "numbers/limits.hpp"
#include "numbers/number.hpp"
#include "targets.hpp"

namespace fuzz {
namespace {

using hooke::Fix128;
using validation::Number;

const Number& step() {
  static const Number value = 1 / (Number(UINT64_MAX) + 1);
  return value;
}

Number exactly(Fix128 x) { return x.whole() + x.fraction() * step(); }

void check_rounding(const Number& exact, Fix128 rounded) {
  const Number halves = 2 * abs(exactly(rounded) - exact) / step();
  require(halves <= 1, "Fix128 is within half a step");
  require(halves < 1 || rounded.fraction() % 2 == 0, "a tie goes to even");
  require(Fix128::parse(rounded.to_string()) == rounded, "Fix128 reads back what it prints");
}

// The lowest number is even, so it takes its tie; the highest is odd.
bool is_in_range(const Number& exact) {
  return exact >= exactly(Fix128::lowest()) - step() / 2 &&
         exact < exactly(Fix128::max()) + step() / 2;
}

}  // namespace

bool numbers(std::string_view bytes) {
  std::optional<Number> exact;
  bool is_past_a_limit = false;  // of Number, which are the narrower
  try {
    exact = Number::parse(bytes);
  } catch (const std::invalid_argument& error) {
    is_past_a_limit = std::string_view(error.what()).find("the limit") != std::string::npos;
  }
  if (exact) {
    const std::string text = exact->text();
    require(std::ssize(text) > validation::limits::kDigits || Number::parse(text) == *exact,
            "Number reads back what it prints");
  }

  try {
    const Fix128 rounded = Fix128::parse(bytes);
    require(exact || is_past_a_limit, "Number takes what Fix128 takes");
    if (exact) check_rounding(*exact, rounded);
  } catch (const hooke::ArithmeticError&) {
    require(!exact || !is_in_range(*exact), "only a number out of range overflows");
  } catch (const std::invalid_argument&) {
    require(!exact || bytes.find(' ') != std::string_view::npos,
            "Fix128 takes what Number takes, spaces aside");
  }
  return exact.has_value();
}

}  // namespace fuzz
