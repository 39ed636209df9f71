#pragma once

// One column of a trace against its time. Everything here throws InputError, and lists the columns
// where the choice of one is the trouble.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/trace/trace.hpp"

namespace validation {

struct Signal {
  std::string name;
  std::string unit;           ///< SI if the trace's is known; empty if it gives none
  std::vector<double> times;  ///< in seconds, rising
  std::vector<double> values;
  std::vector<double> rounding;  ///< the most by which printing may have changed each value
  double interval = 0;           ///< between frames, some of which may be missing; 0 if uneven
  std::vector<std::size_t> not_finite_lines;  ///< where a NaN or an infinity was left out
  std::vector<std::string> notes;
  std::string question;  ///< about the unit of the time, if that had to be guessed

  [[nodiscard]] std::size_t size() const { return times.size(); }
  [[nodiscard]] double span() const { return times.back() - times.front(); }
  /// The time between frames; their mean if they are uneven.
  [[nodiscard]] double mean_interval() const {
    return interval > 0 || size() < 2 ? interval : span() / static_cast<double>(size() - 1);
  }
};

struct Timing {
  std::optional<std::string> column;
  std::optional<double> row_interval;  ///< in place of a column
  std::optional<double> from;
  std::optional<double> to;
  std::optional<std::string> unit;  ///< of the column, whatever its title says
};

/// The index of the column with this title, this name, or this number from 1.
std::size_t find_column(const Trace& trace, std::string_view name);

/// The indices of all that are not a time.
std::vector<std::size_t> value_columns(const Trace& trace, const Timing& timing);

/// The one column that moves; or, among several, the one that may be a position.
std::size_t only_moving_column(const Trace& trace, const Timing& timing);

/// `1 't', 2 'x (mm)'`
std::string list_columns(const Trace& trace);

/// It has at least one sample.
Signal signal_of(const Trace& trace, std::size_t column, const Timing& timing);

}  // namespace validation
