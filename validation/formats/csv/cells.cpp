#include "formats/csv/cells.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "formats/text_file.hpp"

namespace validation::csv {
namespace {

constexpr auto kNone = std::string_view::npos;
constexpr std::string_view kNoBreakSpace = "\u00A0";

bool is_space(char c) { return c == ' ' || c == '\t' || c == '\x1A' || c == '\f'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::size_t comment_marker_size(std::string_view line, Dialect dialect = Dialect::any) {
  if (dialect == Dialect::plain) return line.starts_with('#') ? 1 : 0;
  for (const std::string_view error : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"}) {
    if (line.starts_with(error)) return 0;  // a spreadsheet's cell
  }
  if (line.starts_with("//")) return 2;
  return std::min(line.find_first_not_of("#%!"), line.size());
}

// Where the line that begins `text` ends. A quote that is not closed soon is taken as a character.
std::size_t end_of_line(std::string_view text) {
  constexpr int kMostBreaks = 4;
  const std::size_t first = std::min(text.find('\n'), text.size());
  const std::size_t quote = text.substr(0, first).rfind('"');
  if (quote == kNone || comment_marker_size(text) > 0) return first;
  std::size_t end = first;
  for (int breaks = 0; breaks <= kMostBreaks; ++breaks) {
    if (std::count(text.begin(), text.begin() + end, '"') % 2 == 0) return end;
    const bool opens_cell = quote == 0 || std::string_view(",;\t| ").find(text[quote - 1]) != kNone;
    if (end == text.size() || !opens_cell) break;
    end = std::min(text.find('\n', end + 1), text.size());
  }
  return first;
}

// The index of the quote that closes the one at the start; a doubled quote is a character.
std::size_t closing_quote(std::string_view text) {
  std::size_t at = text.find(text[0], 1);
  while (at != kNone && at + 1 < text.size() && text[at + 1] == text[0])
    at = text.find(text[0], at + 2);
  return at;
}

// Digits with at most a sign, a point and an exponent.
std::optional<Cell> plain_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Cell cell{.kind = Cell::Kind::number};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, cell.value);
  if (stop != end || text.empty()) return std::nullopt;
  if (error == std::errc::result_out_of_range)
    cell.value = std::strtod(std::string(text).c_str(), nullptr);
  if (!std::isfinite(cell.value)) return Cell{.kind = Cell::Kind::not_finite};

  std::size_t i = 0;
  for (; i < text.size() && text[i] != 'e' && text[i] != 'E'; ++i) {
    if (text[i] == '.') cell.mark = '.';
    if (!is_digit(text[i])) continue;
    if (cell.digits > 0 || text[i] != '0') ++cell.digits;
    if (cell.mark != 0) --cell.place;
  }
  if (i < text.size()) {
    short exponent = 0;
    std::from_chars(text.data() + i + (text[i + 1] == '+' ? 2 : 1), end, exponent);
    cell.place += exponent;
  }
  return cell;
}

// Whether the text is a whole number whose thousands are set apart by `separator`.
bool is_grouped(std::string_view text, char separator) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text.size() < 5 || text.size() % 4 == 0 || text[0] == '0') return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text.size() - i) % 4 == 0 ? text[i] != separator : !is_digit(text[i])) return false;
  }
  return true;
}

std::string in_ascii(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kSpellings{
      {{"\u2212", "-"},
       {"\u2013", "-"},
       {kNoBreakSpace, " "},
       {"\u202F", " "},
       {"\u2009", " "},
       {"\u2019", "'"}}};
  std::string result(text);
  if (std::all_of(text.begin(), text.end(), [](unsigned char c) { return c < 0x80; }))
    return result;
  for (const auto& [from, to] : kSpellings) result = replaced(result, from, to);
  return result;
}

// A number with a decimal comma, grouped thousands, a typeset minus or Fortran's exponent.
std::optional<Cell> spelt_number(std::string_view written, char decimal_mark) {
  std::string text = in_ascii(written);
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == 'D' || c == 'd'; }, 'e');
  std::size_t point = text.find_last_of(".,");
  char mark = point == kNone ? '\0' : text[point];
  if (mark != 0 && is_grouped(text, mark)) {
    if (mark != decimal_mark || text.find(mark) != point) point = kNone;
    mark = 0;
  }
  if (point != kNone && text[point] == ',' && point + 1 == text.size()) return std::nullopt;

  std::string whole = text.substr(0, point);
  for (const char separator : {',', '.', ' ', '\''}) {
    if (is_grouped(whole, separator)) std::erase(whole, separator);
  }
  std::optional<Cell> cell =
      plain_number(point == kNone ? whole : whole + '.' + text.substr(point + 1));
  if (cell) cell->mark = mark;
  return cell;
}

Cell::Kind kind_of_word(std::string_view text) {
  constexpr std::array<std::string_view, 9> kBlanks{"na", "n/a", "#n/a",    "null",  "none",
                                                    "-",  "--",  "missing", "\u2014"};
  const std::string word = lower_case(text);
  if (std::find(kBlanks.begin(), kBlanks.end(), word) != kBlanks.end()) return Cell::Kind::blank;
  // Old Windows runtimes print 1.#INF and -1.#IND; .NET prints the sign of infinity.
  const bool overflowed = word.find("1.#") <= 1 || word.ends_with("\u221E");
  return overflowed ? Cell::Kind::not_finite : Cell::Kind::text;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty()) {
    if (is_space(text.front()))
      text.remove_prefix(1);
    else if (is_space(text.back()))
      text.remove_suffix(1);
    else if (text.starts_with(kNoBreakSpace))
      text.remove_prefix(kNoBreakSpace.size());
    else if (text.ends_with(kNoBreakSpace))
      text.remove_suffix(kNoBreakSpace.size());
    else
      break;
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

std::vector<Line> lines_of(std::string_view text, Dialect dialect) {
  std::vector<Line> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, end_of_line(text));
    const std::string_view content = trimmed(line);
    if (const std::size_t marker = comment_marker_size(content, dialect); marker > 0) {
      lines.push_back({number, trimmed(content.substr(marker)), true});
    } else if (!content.empty()) {
      lines.push_back({number, line});
    }
    number += static_cast<std::size_t>(std::count(line.begin(), line.end(), '\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return lines;
}

void split(std::string_view line, char delimiter, Cells& cells, Dialect dialect) {
  cells.clear();
  const std::size_t comment = dialect == Dialect::any ? line.find(" # ") : kNone;
  if (comment != kNone && line.find('"', comment) == kNone) line = line.substr(0, comment);
  if (delimiter == kSpaces) line = trimmed(line);
  for (;;) {
    while (!line.empty() && is_space(line[0]) && (delimiter == kSpaces || line[0] != delimiter))
      line.remove_prefix(1);
    const bool opens = line.starts_with('"') || (dialect == Dialect::any && line.starts_with('\''));
    const std::size_t quote = opens ? closing_quote(line) : kNone;
    std::size_t end = quote == kNone ? 0 : quote;
    while (end < line.size() &&
           (delimiter == kSpaces ? !is_space(line[end]) : line[end] != delimiter))
      ++end;
    std::string_view cell = trimmed(line.substr(0, end));
    if (quote != kNone && quote + 1 == cell.size()) cell = trimmed(cell.substr(1, quote - 1));
    cells.push_back(cell);
    if (end == line.size()) return;
    line.remove_prefix(end + 1);
  }
}

Cells split(std::string_view line, char delimiter) {
  Cells cells;
  split(line, delimiter, cells);
  return cells;
}

bool reads_two_ways(std::string_view text, char mark) {
  const std::string plain = in_ascii(text);
  return is_grouped(plain, mark) && plain.find(mark) == plain.rfind(mark);
}

Cell read_cell(std::string_view text, char decimal_mark) {
  if (text.empty()) return {};
  std::optional<Cell> cell = is_grouped(text, '.') ? std::nullopt : plain_number(text);
  if (!cell) cell = spelt_number(text, decimal_mark);
  return cell ? *cell : Cell{.kind = kind_of_word(text)};
}

}  // namespace validation::csv
