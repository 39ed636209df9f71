#pragma once

#include <string>
#include <vector>

#include "formats/csv/cells.hpp"
#include "formats/input_stream.hpp"
#include "formats/text_file.hpp"
#include "scene/source.hpp"

namespace validation::csv {

/// An InputError whose parts can be put in other words.
struct LineError : InputError {
  LineError(const std::string& file, std::size_t at, const std::string& why)
      : InputError(error_at(file, at, why)), line(at), cause(why) {}

  std::size_t line;
  std::string cause;
};

/// A table with a header, a row at a time, in any encoding and with any line ends. Blank lines and
/// comments are passed over. Everything throws InputError.
class Reader {
 public:
  Reader(InputStream input, Dialect dialect);

  [[nodiscard]] const std::string& file() const { return input_.file(); }
  [[nodiscard]] LineError error(const std::string& cause) const;

  /// False at the end.
  bool next_line();
  [[nodiscard]] const Line& line() const { return line_; }

  /// Takes the present line as the header.
  void read_header(char delimiter);
  /// Some may be empty.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  /// The index of the one column with this name.
  [[nodiscard]] std::size_t column(std::string_view name) const;

  /// Moves to the next line that has anything in its cells. False at the end.
  bool next_row();
  [[nodiscard]] std::string_view cell(std::size_t column) const { return cells_[column]; }

 private:
  void read_lines();

  InputStream input_;
  Decoder decoder_;
  Dialect dialect_;
  std::string text_;
  bool ends_in_return_ = false;
  std::size_t listed_ = 0;  // the bytes of text_ that lines_ cover
  std::size_t lines_before_ = 0;
  std::vector<Line> lines_;
  std::size_t next_ = 0;
  Line line_;
  char delimiter_ = ',';
  std::vector<std::string> columns_;
  std::size_t width_ = 0;  // of the header, with any empty cells at its end
  Cells cells_;
};

}  // namespace validation::csv
