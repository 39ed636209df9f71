#pragma once

// Cells that hold more than a bare number: one with its unit, a duration, or a vector.

#include <optional>
#include <string>
#include <string_view>

#include "formats/csv/cells.hpp"

namespace validation::trace_format {

struct Entry {
  csv::Cell cell;
  std::string_view unit;  ///< empty for a bare number
};

/// Also reads `0.02 sec`, `00:00:00.02` and `0 days 00:00:00.02`.
Entry read_entry(std::string_view text, char decimal_mark = '.');

/// Stands before each component of a vector, which makes that one cell under any delimiter.
inline constexpr char kComponent = '\x1F';

/// The text with kComponent in place of the brackets and separators of `(0, 1, 2)`, `[0 1]` or
/// `Vector3(0, 1, 2)`, and with `[1]` and `np.float64(1)` as `1`. Nothing if most lines have none.
std::optional<std::string> with_vectors_joined(std::string_view text);

}  // namespace validation::trace_format
