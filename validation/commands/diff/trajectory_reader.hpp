#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/input_stream.hpp"
#include "formats/trace/cells.hpp"
#include "numbers/number.hpp"
#include "scene/source.hpp"

namespace validation {

/// Whether a header with the column `t` is near its start.
bool holds_trajectory(const InputStream& input);

/// A CSV file as `simulate` writes it, or as a spreadsheet saves that again, a row at a time and
/// with every digit. Everything throws InputError.
class TrajectoryReader {
 public:
  explicit TrajectoryReader(InputStream input);

  [[nodiscard]] const std::string& file() const { return input_.file(); }
  [[nodiscard]] std::size_t line_number() const { return line_number_; }
  /// A column with no name may hold anything, as a table's row numbers do.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  [[nodiscard]] std::size_t time_column() const { return time_column_; }

  /// False at the end.
  bool next_row();
  [[nodiscard]] std::string_view cell(std::size_t column) const { return cells_[column]; }
  /// Nothing for an infinity or a NaN.
  [[nodiscard]] std::optional<Number> number(std::size_t column) const;

 private:
  bool read_more();
  std::optional<std::string_view> next_line();
  void read_header();
  [[nodiscard]] InputError error(const std::string& cause) const;

  InputStream input_;
  std::string utf16_mark_;  // empty for UTF-8
  std::string undecoded_;
  std::string text_;
  std::size_t read_ = 0;  // of text_
  std::size_t line_number_ = 0;
  char delimiter_ = ',';
  std::vector<std::string> columns_;
  std::size_t time_column_ = 0;
  trace_format::Cells cells_;  // in text_
};

}  // namespace validation
