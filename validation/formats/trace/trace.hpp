#pragma once

// A table of numbers that some other program recorded. docs/reference/audit.md lists the forms.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace validation {

/// How finely a column was printed: to a decimal place, or to a number of digits.
struct PrintedPrecision {
  int place = 0;   ///< the power of ten of the finest last digit in the column
  int digits = 0;  ///< the most significant digits in the column

  /// The most by which printing may have changed a value.
  [[nodiscard]] double rounding(double value) const;
};

struct TraceColumn {
  std::string title;  ///< as written; its number from 1, if it has none
  std::string name;   ///< the title without its unit
  std::string unit;   ///< as written; may be empty
  /// One for each row, as written. A blank is NaN; `nan` and `inf` are both infinity.
  std::vector<double> values;
  PrintedPrecision precision;
  /// The cells that hold text, or a number that can be read two ways, by row. They are an error
  /// only if they are asked for.
  std::vector<std::size_t> text_rows;
  std::string first_text;
};

struct Trace {
  std::string file;
  std::vector<TraceColumn> columns;
  std::vector<std::size_t> lines;  ///< of each row, in the file
  std::vector<std::string> notes;  ///< what was left out
};

/// @throws InputError naming the file, the line and the cause.
Trace read_trace(const std::filesystem::path& file);
Trace parse_trace(std::string bytes, const std::string& file);

}  // namespace validation
