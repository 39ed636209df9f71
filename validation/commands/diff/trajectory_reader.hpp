#pragma once

#include <optional>

#include "formats/csv/reader.hpp"
#include "numbers/number.hpp"

namespace validation {

/// Whether a header with the column `t` is near its start.
bool holds_trajectory(const InputStream& input);

/// A CSV file as `simulate` writes it, or as a spreadsheet saves that again, with every digit. A
/// column with no name may hold anything, as a table's row numbers do.
class TrajectoryReader : public csv::Reader {
 public:
  explicit TrajectoryReader(InputStream input);

  [[nodiscard]] std::size_t time_column() const { return time_column_; }
  /// Passes over a repeated header. False at the end.
  bool next_frame();
  /// Nothing for an infinity or a NaN.
  [[nodiscard]] std::optional<Number> number(std::size_t column) const;

 private:
  std::size_t time_column_ = 0;
};

}  // namespace validation
