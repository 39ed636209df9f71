#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/csv/cells.hpp"

namespace validation::trace_format {

struct ColumnLayout {
  std::string title;  ///< empty if it has none
  std::string unit;   ///< from a row of units
  char decimal_mark = '.';
  bool holds_numbers = false;
  /// The marks that may part either decimals or thousands, since no cell of the table shows which.
  std::string ambiguous_marks;
  std::string cell_unit;  ///< that of its first cell, if most of its cells have one
};

/// How a file's table is written.
struct Layout {
  char delimiter = ',';
  std::size_t first_row = 0;  ///< an index among the lines
  std::vector<ColumnLayout> columns;
  /// How many columns each cell of a row stands for; empty if none holds a vector.
  std::vector<std::size_t> components;
  bool has_numbered_header = false;  ///< the line before the first row is `0,1,2`

  /// A cell for each column.
  void split_row(std::string_view line, csv::Cells& cells) const;
};

/// Judges from lines throughout the file. @throws InputError if it holds no table of numbers.
Layout find_layout(std::span<const csv::Line> lines, const std::string& file);

}  // namespace validation::trace_format
