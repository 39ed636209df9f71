#include "formats/trace/signal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "formats/csv/cells.hpp"
#include "formats/trace/even_times.hpp"
#include "formats/trace/titles.hpp"
#include "scene/names.hpp"
#include "scene/source.hpp"

namespace validation {
namespace {

using namespace csv;
using namespace trace_format;
using Indices = std::vector<std::size_t>;

Title title_of(const TraceColumn& column) { return {column.name, column.unit}; }

Indices columns_where(const Trace& trace, const std::function<bool(const TraceColumn&)>& test) {
  Indices found;
  for (std::size_t i = 0; i < trace.columns.size(); ++i) {
    if (test(trace.columns[i])) found.push_back(i);
  }
  return found;
}

std::string listed(const Trace& trace, const Indices& indices) {
  constexpr std::size_t kMost = 60;
  std::string text;
  for (std::size_t i = 0; i < std::min(indices.size(), kMost); ++i) {
    const std::string number = std::to_string(indices[i] + 1);
    const std::string& title = trace.columns[indices[i]].title;
    text += (i == 0 ? "" : ", ") + number + (title == number ? "" : " " + in_quotes(title));
  }
  return indices.size() > kMost ? text + fmt::format(" and {} more", indices.size() - kMost) : text;
}

InputError unclear(const Trace& trace, const std::string& cause) {
  return error_at(trace.file, 0, cause + "\nIts columns are: " + list_columns(trace));
}

// Whether each number in the column stands in this relation to the one before it.
template <class Relation>
bool always(const TraceColumn& column, Relation holds) {
  std::optional<double> before;
  for (const double value : column.values) {
    if (!std::isfinite(value)) continue;
    if (before && !holds(*before, value)) return false;
    before = value;
  }
  return true;
}

bool moves(const TraceColumn& column) { return !always(column, std::equal_to()); }

bool counts_rows(const TraceColumn& column) {
  return always(column, [](double a, double b) { return b == a + 1 && b == std::floor(b); });
}

bool is_time(const TraceColumn& column) {
  return names_time(title_of(column)) &&
         std::any_of(column.values.begin(), column.values.end(),
                     [](double value) { return std::isfinite(value); });
}

// With no column named as time, the first that moves is, unless it only numbers the rows.
std::size_t unnamed_time(const Trace& trace) {
  Indices moving = columns_where(trace, moves);
  // Beside columns that pandas has numbered, its index may be the rows' numbers or the time.
  const bool has_pandas_index = trace.columns.size() > 1 && trace.columns[0].title == "index" &&
                                trace.columns[1].title == "0";
  if (has_pandas_index && trace.columns.size() > 2 && counts_rows(trace.columns[0]))
    std::erase(moving, 0);
  const std::size_t first = moving.empty() ? 0 : moving.front();
  const TraceColumn& column = trace.columns[first];
  const std::string cure = "; choose one with --time, or give the time between rows with --dt";
  if (trace.columns.size() < 2 || !always(column, std::less_equal()))
    throw unclear(trace, "no column is named as time, and the first does not rise" + cure);
  const bool timed = to_si(column.unit).value_or(Conversion{}).si_unit == "s";
  const bool named_as_counter = !has_pandas_index && names_counter(title_of(column));
  if (!timed && (named_as_counter || (moves(column) && counts_rows(column))))
    throw unclear(trace, "no column is named as time, and the first counts the rows" + cure);
  return first;
}

Indices time_columns(const Trace& trace, const Timing& timing) {
  if (timing.column) return {find_column(trace, *timing.column)};
  Indices named = columns_where(trace, is_time);
  if (!named.empty() || timing.row_interval) return named;
  // A time that is all text is still the time, so that the complaint is about its cells.
  named =
      columns_where(trace, [](const TraceColumn& column) { return names_time(title_of(column)); });
  return named.empty() ? Indices{unnamed_time(trace)} : named;
}

// Of runs side by side, each has its time on its left.
std::size_t time_column_for(const Trace& trace, std::size_t column, const Timing& timing) {
  const Indices times = time_columns(trace, timing);
  if (times.size() == 1) return times.front();
  const auto after = std::upper_bound(times.begin(), times.end(), column);
  const bool adjacent = std::adjacent_find(times.begin(), times.end(), [](auto a, auto b) {
                          return b == a + 1;
                        }) != times.end();
  if (after == times.begin() || adjacent) {
    throw unclear(trace, fmt::format("several columns may be the time ({}); choose one with --time",
                                     listed(trace, times)));
  }
  return *(after - 1);
}

class SignalReader {
 public:
  SignalReader(const Trace& trace, std::size_t column, const Timing& timing)
      : trace_(trace), column_(trace.columns[column]), timing_(timing) {
    if (timing.row_interval) return;
    time_ = &trace.columns[time_column_for(trace, column, timing)];
    if (time_ == &column_)
      throw unclear(trace, in_quotes(column_.title) + " is the time; choose another with --column");
    const std::optional<Conversion> unit =
        to_si(timing.unit.value_or(time_->unit.empty() ? time_->name : time_->unit));
    if (unit && unit->si_unit == "s") {
      seconds_ = unit->factor;
    } else if (timing.unit) {
      throw InputError("--time-unit: " + in_quotes(*timing.unit) +
                       " is none of s, ms, us, ns and min");
    } else if (!time_->unit.empty()) {
      throw unclear(trace, fmt::format("the unit of {} is none of s, ms, us, ns and min; choose "
                                       "another column with --time, or give --time-unit or --dt",
                                       in_quotes(time_->title)));
    }
    if (time_->unit.empty()) read_clock(unit && unit->si_unit == "s");
  }

  Signal read() && {
    if (time_ != nullptr) require_numbers(*time_, [](std::size_t) { return true; });
    require_numbers(column_, [&](std::size_t row) { return is_wanted(row); });
    Indices rows = rows_with_numbers();
    put_in_order(rows);
    drop_repeats(rows);
    fill(rows);
    return std::move(signal_);
  }

 private:
  // A time without a unit is in seconds, unless it looks like the count of some clock.
  void read_clock(bool has_unit) {
    std::vector<double> times = time_->values;
    std::erase_if(times, [](double time) { return !std::isfinite(time); });
    if (times.size() < 2) return;
    const auto [first, last] = std::minmax_element(times.begin(), times.end());
    const double step = (*last - *first) / static_cast<double>(times.size() - 1);
    const std::string title = in_quotes(time_->title);
    const std::string cure = "give its unit with --time-unit s, ms, us or ns";
    for (const auto& [unit, factor] :
         {std::pair("ms", 1e-3), std::pair("us", 1e-6), std::pair("ns", 1e-9)}) {
      const bool is_unix_time = *first * factor >= 1e9 && *last * factor < 4e9;  // 2001 to 2096
      // Fewer digits could also be the nanoseconds since a machine was started.
      const bool is_guess = !has_unit && factor > 1e-9;
      if (!is_unix_time || (has_unit && factor != seconds_) || (is_guess && step * factor >= 0.5))
        continue;
      seconds_ = factor;
      origin_ = *first;
      note(fmt::format("{} was taken as Unix time in {}, and is counted from its first row", title,
                       unit));
      if (is_guess)
        signal_.question = fmt::format("is {} in {}? To be sure, {}", title, unit, cure);
      return;
    }
    if (has_unit || step < 1) return;
    const std::string question =
        fmt::format("is {} in seconds? Its rows would be {:.6g} s apart; {}", title, step, cure);
    constexpr double kOverADay = 1e5;
    const auto is_count = [](double time) { return time == std::floor(time) && time < 0x1p64; };
    if (step >= kOverADay && std::all_of(times.begin(), times.end(), is_count))
      throw error_at(trace_.file, 0, question);
    signal_.question = question;
  }

  [[nodiscard]] double time_at(std::size_t row) const {
    return time_ != nullptr ? (time_->values[row] - origin_) * seconds_
                            : static_cast<double>(row) * *timing_.row_interval;
  }

  [[nodiscard]] bool is_wanted(std::size_t row) const {
    const double time = time_at(row);
    const double slack = 1e-14 * std::abs(time);
    return std::isfinite(time) && time + slack >= timing_.from.value_or(time) &&
           time - slack <= timing_.to.value_or(time);
  }

  void require_numbers(const TraceColumn& column,
                       const std::function<bool(std::size_t)>& matters) const {
    const auto row = std::find_if(column.text_rows.begin(), column.text_rows.end(), matters);
    if (row == column.text_rows.end()) return;
    const std::string_view fault =
        std::isnan(column.values[*row])
            ? "is not a number"
            : "can be read two ways, since no cell shows whether its mark parts decimals or "
              "thousands; save the table with decimal points and no thousands separators";
    throw error_at(
        trace_.file, trace_.lines[*row],
        fmt::format("{} in column {} {}",
                    row == column.text_rows.begin() ? in_quotes(column.first_text) : "the cell",
                    in_quotes(column.title), fault));
  }

  // The fits take differences and squares of times.
  void require_sane_time(std::size_t row) const {
    constexpr double kLatest = 1e100;
    if (std::abs(time_at(row)) <= kLatest) return;
    throw error_at(trace_.file, trace_.lines[row],
                   fmt::format("the time {:g} s is beyond ±{:g} s", time_at(row), kLatest));
  }

  Indices rows_with_numbers() {
    Indices rows;
    std::size_t blanks = 0;
    // A time that is NaN or infinite is a blow-up, unless it may lie past --to, or pad the shorter
    // of several runs.
    const bool needs_every_time = !timing_.to && columns_where(trace_, is_time).size() < 2;
    for (std::size_t row = 0; row < trace_.lines.size(); ++row) {
      const double value = column_.values[row] * unit_.factor;
      const bool wanted = is_wanted(row);
      if (wanted ? std::isinf(value) : needs_every_time && std::isinf(time_at(row))) {
        signal_.not_finite_lines.push_back(trace_.lines[row]);
      } else if (!wanted) {
        blanks += std::isfinite(value) && !std::isfinite(time_at(row)) ? 1 : 0;
      } else if (std::isnan(value)) {
        ++blanks;
      } else {
        require_sane_time(row);
        rows.push_back(row);
      }
    }
    if (blanks > 0) note(fmt::format("rows with a blank cell were left out: {}", blanks));
    if (!rows.empty()) return rows;
    throw unclear(trace_, fmt::format("column {} has no numbers{}", in_quotes(column_.title),
                                      timing_.from || timing_.to
                                          ? " between --from and --to, which are in seconds"
                                          : ""));
  }

  void put_in_order(Indices& rows) const {
    const auto earlier = [&](std::size_t a, std::size_t b) { return time_at(a) < time_at(b); };
    if (std::is_sorted(rows.begin(), rows.end(), earlier)) return;
    if (std::is_sorted(rows.rbegin(), rows.rend(), earlier))
      return std::reverse(rows.begin(), rows.end());
    const auto back = std::is_sorted_until(rows.begin(), rows.end(), earlier);
    throw error_at(trace_.file, trace_.lines[*back],
                   fmt::format("time goes back from {:g} s to {:g} s; sort the rows, or give each "
                               "run a file or columns of its own",
                               time_at(*(back - 1)), time_at(*back)));
  }

  // A solver writes an event's time twice; the first row is the state before it.
  void drop_repeats(Indices& rows) {
    Indices kept;
    Indices differing;
    for (const std::size_t row : rows) {
      if (kept.empty() || time_at(row) != time_at(kept.back()))
        kept.push_back(row);
      else if (column_.values[row] != column_.values[kept.back()])
        differing.push_back(row);
    }
    if (differing.size() > 2 + rows.size() / 5) {
      throw error_at(trace_.file, trace_.lines[differing.front()],
                     fmt::format("{} rows repeat a time with another value. If they are of several "
                                 "bodies or runs, give each a column; if the time has too few "
                                 "digits, give --dt",
                                 differing.size()));
    }
    if (kept.size() < rows.size())
      note(fmt::format("rows that repeat a time were left out: {}", rows.size() - kept.size()));
    rows = std::move(kept);
  }

  void fill(const Indices& rows) {
    signal_.name = column_.title;
    signal_.unit = unit_.si_unit;
    std::vector<double> time_rounding;
    for (const std::size_t row : rows) {
      signal_.times.push_back(time_at(row));
      signal_.values.push_back(column_.values[row] * unit_.factor);
      signal_.rounding.push_back(column_.precision.rounding(column_.values[row]) * unit_.factor);
      if (time_ == nullptr) continue;
      const double reading = origin_ * std::numeric_limits<double>::epsilon();
      time_rounding.push_back((time_->precision.rounding(time_->values[row]) + reading) * seconds_);
    }
    signal_.interval =
        time_ != nullptr ? restore_even_times(signal_.times, time_rounding) : *timing_.row_interval;
    if (time_ != nullptr && !timing_.column && !is_time(*time_))
      note(fmt::format("column {} was taken as the time", in_quotes(time_->title)));
  }

  void note(std::string text) { signal_.notes.push_back(std::move(text)); }

  const Trace& trace_;
  const TraceColumn& column_;
  const Timing& timing_;
  const Conversion unit_ = to_si(column_.unit).value_or(Conversion{column_.unit});
  const TraceColumn* time_ = nullptr;  // none if the rows are a given interval apart
  double seconds_ = 1;                 // in the time's unit
  double origin_ = 0;                  // the time, as written, that counts as zero
  Signal signal_;
};

}  // namespace

std::string list_columns(const Trace& trace) {
  return listed(trace, columns_where(trace, [](const TraceColumn&) { return true; }));
}

std::size_t find_column(const Trace& trace, std::string_view name) {
  const std::string lower = lower_case(name);
  const std::function<bool(const TraceColumn&)> ways[] = {
      [&](const TraceColumn& column) { return column.title == name; },
      [&](const TraceColumn& column) { return column.name == name; },
      [&](const TraceColumn& column) {
        return lower_case(column.title) == lower || lower_case(column.name) == lower;
      },
      [&](const TraceColumn& column) {
        return std::to_string(&column - trace.columns.data() + 1) == name;
      }};
  for (const auto& way : ways) {
    const Indices found = columns_where(trace, way);
    if (found.size() == 1) return found.front();
    if (found.empty()) continue;
    throw unclear(trace, fmt::format("{} columns are called {}; choose one by its number",
                                     found.size(), in_quotes(name)));
  }
  throw unclear(trace, "no column is called " + in_quotes(name));
}

Indices value_columns(const Trace& trace, const Timing& timing) {
  const Indices times = time_columns(trace, timing);
  Indices left = columns_where(trace, [](const TraceColumn& column) { return !is_time(column); });
  std::erase_if(left, [&](std::size_t i) { return std::count(times.begin(), times.end(), i) > 0; });
  return left;
}

std::size_t only_moving_column(const Trace& trace, const Timing& timing) {
  Indices left = value_columns(trace, timing);
  if (left.empty()) throw unclear(trace, "there is no column but the time");

  const auto prefer = [&](const std::function<bool(const TraceColumn&)>& test) {
    Indices passed = left;
    std::erase_if(passed, [&](std::size_t i) { return !test(trace.columns[i]); });
    if (!passed.empty()) left = passed;
  };
  prefer([](const TraceColumn& column) { return !moves(column) || !counts_rows(column); });
  prefer(moves);
  prefer([](const TraceColumn& column) { return !names_other_quantity(title_of(column)); });
  if (left.size() == 1 || !moves(trace.columns[left.front()])) return left.front();
  throw unclear(trace, fmt::format("several columns move ({}); choose one with --column",
                                   listed(trace, left)));
}

Signal signal_of(const Trace& trace, std::size_t column, const Timing& timing) {
  return SignalReader(trace, column, timing).read();
}

}  // namespace validation
