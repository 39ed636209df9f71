#pragma once

// The lines of a table, the cells of a line, and the number in a cell.

#include <string>
#include <string_view>
#include <vector>

namespace validation::csv {

struct Line {
  std::size_t number = 0;
  std::string_view text;  ///< of a comment, without its marker
  bool is_comment = false;
};

enum class Dialect {
  any,   ///< comments after `#`, `%`, `!` or `//`, and at the end of a line; either kind of quote
  plain  ///< a comment is a line that starts with `#`, and only double quotes quote
};

/// The lines that are not empty. A quoted cell may carry a line over a few line breaks.
std::vector<Line> lines_of(std::string_view text, Dialect dialect = Dialect::any);

/// The delimiter that stands for any run of spaces and tabs.
inline constexpr char kSpaces = ' ';

using Cells = std::vector<std::string_view>;

/// The cells, trimmed and without their quotes, up to any comment at the end of the line.
void split(std::string_view line, char delimiter, Cells& cells, Dialect dialect = Dialect::any);
Cells split(std::string_view line, char delimiter);

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

struct Cell {
  enum class Kind { blank, number, not_finite, text };

  Kind kind = Kind::blank;
  double value = 0;
  int place = 0;   ///< the power of ten of its last digit
  int digits = 0;  ///< from its first that is not zero
  char mark = 0;   ///< its decimal mark, if the cell itself shows which that is

  [[nodiscard]] bool is_numeric() const { return kind == Kind::number || kind == Kind::not_finite; }
};

/// Whether the text is like `1,234` with that mark: one thousand and more, or one and a bit.
bool reads_two_ways(std::string_view text, char mark);

/// `decimal_mark` settles only what a cell leaves open, as `1,234` does.
Cell read_cell(std::string_view text, char decimal_mark = '.');

}  // namespace validation::csv
