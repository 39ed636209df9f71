// A trace is refused by name, or gives a full table whose signals can be computed with; and saving
// it on Windows changes nothing.

#include <cmath>
#include <functional>
#include <optional>

#include "formats/trace/signal.hpp"
#include "scene/source.hpp"
#include "text.hpp"

namespace fuzz {
namespace {

using namespace validation;

template <class Read>
auto unless_refused(const Read& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const InputError& error) {
    require_fit_to_show(error.what(), "input");
    return std::nullopt;
  }
}

std::optional<Trace> read(std::string bytes) {
  return unless_refused([&] { return parse_trace(std::move(bytes), "input"); });
}

template <class T>
bool rises(const std::vector<T>& values) {
  return std::adjacent_find(values.begin(), values.end(), std::greater_equal()) == values.end();
}

bool all_finite(const std::vector<double>& values) {
  return std::all_of(values.begin(), values.end(), [](double x) { return std::isfinite(x); });
}

void require_sound(const Signal& signal) {
  require(signal.size() > 0 && signal.values.size() == signal.size() &&
              signal.rounding.size() == signal.size(),
          "a signal has a value and a rounding for each time");
  require(all_finite(signal.times) && std::isfinite(signal.span()), "times are finite");
  require(rises(signal.times), "times rise");
  require(all_finite(signal.values), "values are finite");
  require(all_finite(signal.rounding), "roundings are finite");
  require(std::isfinite(signal.interval) && signal.interval >= 0,
          "the interval is a length of time");
}

bool same_column(const TraceColumn& a, const TraceColumn& b) {
  return a.title == b.title && a.unit == b.unit && a.text_rows == b.text_rows &&
         std::equal(a.values.begin(), a.values.end(), b.values.begin(), b.values.end(),
                    [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); });
}

}  // namespace

bool traces(std::string_view bytes) {
  const std::optional<Trace> trace = read(std::string(bytes));
  if (!trace) return false;
  require(!trace->columns.empty(), "a trace has a column");
  require(rises(trace->lines), "rows are in the order of their lines");
  for (const TraceColumn& column : trace->columns)
    require(column.values.size() == trace->lines.size(), "a column has a value in each row");

  const auto moving = unless_refused([&] { return only_moving_column(*trace, {}); });
  const std::size_t column = moving.value_or(trace->columns.size() - 1);
  if (const auto signal = unless_refused([&] { return signal_of(*trace, column, {}); }))
    require_sound(*signal);

  if (is_plain_unix_text(bytes)) {
    const std::optional<Trace> saved = read(as_windows_saves(bytes));
    require(saved && saved->lines == trace->lines &&
                std::equal(trace->columns.begin(), trace->columns.end(), saved->columns.begin(),
                           saved->columns.end(), same_column),
            "the file reads alike when Windows has saved it");
  }
  return true;
}

}  // namespace fuzz
