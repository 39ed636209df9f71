#include "commands/sweep/values.hpp"

#include <fmt/format.h>

#include <set>
#include <stdexcept>

#include "numbers/number.hpp"
#include "scene/names.hpp"

namespace validation {
namespace {

using ValueTexts = std::vector<std::string>;

constexpr std::size_t kMostValues = 10'000;
constexpr std::size_t kLongestPower = 1'000;  // characters
constexpr int kLogDigits = 6;

std::string_view trimmed(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

// At the commas that are outside brackets and quotes.
std::vector<std::string_view> items_of(std::string_view list) {
  std::vector<std::string_view> items;
  std::size_t start = 0;
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (list[i] == '"') quoted = !quoted;
    if (quoted) continue;
    if (list[i] == '[' || list[i] == '{') ++depth;
    if (list[i] == ']' || list[i] == '}') --depth;
    if (list[i] != ',' || depth != 0) continue;
    items.push_back(trimmed(list.substr(start, i - start)));
    start = i + 1;
  }
  items.push_back(trimmed(list.substr(start)));
  return items;
}

// Exact, with an exponent in place of a long row of zeros.
std::string text_of(const Number& number) {
  constexpr std::size_t kMostZeros = 6;
  if (number < 0) return "-" + text_of(-number);
  std::string text = number.text();
  if (number == 0 || text.find('/') != std::string::npos) return text;
  const std::size_t first = text.find_first_not_of("0.");
  const std::size_t end = text.find_last_not_of('0') + 1;
  if (first <= kMostZeros && text.size() - end <= kMostZeros) return text;
  std::string digits = text.substr(first, end - first);
  if (digits.size() > 1) digits.insert(1, ".");
  return first == 0 ? fmt::format("{}e{}", digits, text.size() - 1)
                    : fmt::format("{}e-{}", digits, first - 1);
}

void append(ValueTexts& values, std::string value) {
  if (values.size() == kMostValues)
    throw std::invalid_argument(fmt::format("a key takes at most {} values", kMostValues));
  values.push_back(std::move(value));
}

struct Range {
  Number from;
  Number to;

  [[nodiscard]] bool holds(const Number& x) const { return (x - from) * (to - x) >= 0; }

  void require_one_sign() const {
    if (from * to <= 0)
      throw std::invalid_argument("a geometric range cannot include zero or cross it");
  }
};

void append_steps(ValueTexts& values, const Range& range, const Number& step) {
  if (step == 0 || step * (range.to - range.from) < 0) {
    throw std::invalid_argument(fmt::format("steps of {} do not lead from {} to {}", step.text(),
                                            range.from.text(), range.to.text()));
  }
  for (Number x = range.from; range.holds(x); x = x + step) append(values, text_of(x));
}

void append_powers(ValueTexts& values, const Range& range, const Number& factor) {
  range.require_one_sign();
  if (factor <= 0 || factor == 1 || (factor - 1) * (range.to / range.from - 1) < 0) {
    throw std::invalid_argument(fmt::format("a factor of {} does not lead from {} to {}",
                                            factor.text(), range.from.text(), range.to.text()));
  }
  for (Number x = range.from; range.holds(x); x = x * factor) {
    append(values, text_of(x));
    if (values.back().size() > kLongestPower)
      throw std::invalid_argument("the exact values grow too long; ask for a count, as :log20");
  }
}

// `between(share)` is the value at that share of the way.
template <class Between>
void append_spread(ValueTexts& values, const Range& range, const Number& count,
                   const Between& between) {
  if (!count.is_integer() || count < 2)
    throw std::invalid_argument("the count after 'lin' or 'log' is a whole number, at least 2");
  append(values, text_of(range.from));
  for (int i = 1; i < count - 1; ++i) append(values, text_of(between(i / (count - 1))));
  append(values, text_of(range.to));
}

void append_range(ValueTexts& values, const Range& range, std::string_view rule) {
  if (rule.starts_with("lin")) {
    append_spread(values, range, Number::parse(rule.substr(3)), [&](const Number& share) {
      return range.from + share * (range.to - range.from);
    });
  } else if (rule.starts_with("log")) {
    range.require_one_sign();
    append_spread(values, range, Number::parse(rule.substr(3)), [&](const Number& share) {
      const Precise value = range.from.to_precise() * pow(Precise(range.to / range.from), share);
      return Number::parse(value.scientific(kLogDigits));
    });
  } else if (rule.starts_with('x')) {
    append_powers(values, range, Number::parse(rule.substr(1)));
  } else {
    append_steps(values, range, Number::parse(rule));
  }
}

// A path may hold two dots as well, but it has no number before them.
bool append_if_range(ValueTexts& values, std::string_view item) {
  const std::size_t dots = item.find("..");
  const std::optional<Number> from = as_number(item.substr(0, dots));
  if (dots == std::string_view::npos || !from) return false;
  const std::string_view rest = item.substr(dots + 2);
  const std::size_t colon = rest.find(':');
  try {
    if (rest.starts_with('.')) throw std::invalid_argument("it has three dots");
    const Range range{*from, Number::parse(rest.substr(0, colon))};
    append_range(values, range, colon == std::string_view::npos ? "1" : rest.substr(colon + 1));
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(
        fmt::format("in the range {}, {}\nRanges look like 1..8, 0..1:0.25, 0..1:lin5, 1..64:x2 "
                    "and 10..1e4:log7",
                    in_quotes(item), error.what()));
  }
  return true;
}

}  // namespace

std::optional<Number> as_number(std::string_view text) {
  try {
    return Number::parse(text);
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

std::vector<std::string> parse_values(std::string_view list) {
  ValueTexts values;
  for (const std::string_view item : items_of(list)) {
    if (item.empty()) throw std::invalid_argument("a value is empty");
    if (append_if_range(values, item)) continue;
    const std::optional<Number> number = as_number(item);
    append(values, number ? text_of(*number) : std::string(item));
  }
  std::set<std::string_view> seen;
  for (const std::string& value : values) {
    if (!seen.insert(value).second)
      throw std::invalid_argument(fmt::format("{} comes twice", in_quotes(value)));
  }
  return values;
}

TomlValue to_toml_value(const std::string& value) {
  if (as_number(value)) return {.kind = TomlValue::Kind::number, .text = value};
  if (value == "true" || value == "false") return {.kind = TomlValue::Kind::boolean, .text = value};
  if (value.find_first_of("[{\"") != 0) return {.kind = TomlValue::Kind::text, .text = value};
  try {
    return parse_toml("value = " + value, in_quotes(value)).items.at(0);
  } catch (const InputError& error) {
    throw std::invalid_argument(error.what());
  }
}

}  // namespace validation
