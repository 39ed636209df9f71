#include "formats/trace/entries.hpp"

#include <algorithm>
#include <cctype>

#include "formats/trace/titles.hpp"

namespace validation::trace_format {

using namespace csv;

namespace {

constexpr auto kAbsent = std::string_view::npos;

// Of under an hour, since what is longer may be the time of day.
std::optional<Cell> duration_in(std::string_view text, char decimal_mark) {
  if (text.starts_with("0 days ")) text.remove_prefix(text.find(' ', 2) + 1);
  if (!text.starts_with("00:") && !text.starts_with("0:")) return std::nullopt;
  text.remove_prefix(text.find(':') + 1);
  if (text.find(':') != 2) return std::nullopt;
  const Cell minutes = read_cell(text.substr(0, 2));
  Cell seconds = read_cell(text.substr(3), decimal_mark);
  if (minutes.kind != Cell::Kind::number || seconds.kind != Cell::Kind::number) return std::nullopt;
  seconds.value += 60 * minutes.value;
  seconds.digits = 4 - seconds.place;
  return seconds;
}

bool is_type_name(std::string_view word) {
  const std::string name = lower_case(word);
  for (const std::string_view start : {"vec", "float", "np.", "array", "tensor", "quat"}) {
    if (name.starts_with(start)) return true;
  }
  return false;
}

// Commas part the components, unless spaces do so too: `(0,5, 1,5)` is two numbers.
Cells components_of(std::string_view inside) {
  inside = trimmed(inside);
  if (inside.starts_with(kComponent)) return split(inside.substr(1), kComponent);
  if (inside.ends_with(',')) inside.remove_suffix(1);
  Cells parts = split(inside, inside.find_first_of(" \t") == kAbsent ? ',' : kSpaces);
  for (std::string_view& part : parts) {
    if (part.ends_with(',') || part.ends_with(';')) part.remove_suffix(1);
  }
  return parts;
}

// Appends the line with its innermost vectors joined, and says whether it had any.
bool join_vectors(std::string_view line, std::string& text) {
  constexpr std::string_view kBrackets = "([<)]>";
  // An accountant's (1,5) is minus one and a half, as (2) is minus two.
  const bool may_have_decimal_commas = line.find_first_of(";\t\"") != kAbsent;
  bool found = false;
  for (std::size_t open = line.find_first_of("([<"); open != kAbsent;) {
    const std::size_t close = line.find_first_of(kBrackets, open + 1);
    if (close == kAbsent) break;
    std::size_t start = open;
    while (start > 0 && (std::isalnum(static_cast<unsigned char>(line[start - 1])) != 0 ||
                         line[start - 1] == '.'))
      --start;
    const std::string_view name = line.substr(start, open - start);
    const std::string_view inside = line.substr(open + 1, close - open - 1);
    const Cells parts = components_of(inside);
    const bool is_negative = line[open] == '(' && name.empty() && read_cell(inside).is_numeric() &&
                             (parts.size() == 1 || may_have_decimal_commas);
    const bool is_vector = line[close] == kBrackets[kBrackets.find(line[open]) + 3] &&
                           !is_negative && (name.empty() || is_type_name(name)) &&
                           std::all_of(parts.begin(), parts.end(),
                                       [](auto part) { return read_cell(part).is_numeric(); });
    if (is_vector) {
      found = true;
      text += line.substr(0, start);
      for (const std::string_view part : parts)
        text.append(parts.size() > 1 ? 1 : 0, kComponent).append(part);
      line.remove_prefix(close + 1);
    }
    open = line.find_first_of("([<", is_vector ? 0 : close);
  }
  text += line;
  return found;
}

}  // namespace

Entry read_entry(std::string_view text, char decimal_mark) {
  const Cell whole = read_cell(text, decimal_mark);
  if (whole.kind != Cell::Kind::text) return {whole};
  if (const std::optional<Cell> duration = duration_in(text, decimal_mark)) return {*duration, "s"};
  const std::size_t end = text.find_last_of("0123456789") + 1;
  const std::string_view unit = trimmed(text.substr(end));
  const Cell number = read_cell(text.substr(0, end), decimal_mark);
  return number.kind == Cell::Kind::number && to_si(unit) ? Entry{number, unit} : Entry{whole};
}

std::optional<std::string> with_vectors_joined(std::string_view text) {
  if (std::none_of(text.begin(), text.end(),
                   [](char c) { return c == '(' || c == '[' || c == '<'; }))
    return std::nullopt;
  std::string joined;
  std::ptrdiff_t majority = 0;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    if (join_vectors(line, joined))
      ++majority;
    else if (line.find_first_of("0123456789") != kAbsent)
      --majority;
  }
  return majority > 0 ? std::optional(std::move(joined)) : std::nullopt;
}

}  // namespace validation::trace_format
