#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <span>
#include <tuple>

#include "commands/diff/column_pairs.hpp"
#include "commands/diff/divergence.hpp"
#include "formats/trace/titles.hpp"
#include "wording.hpp"

namespace validation {
namespace {

/// The range of a column in one file.
struct Extent {
  double low = std::numeric_limits<double>::max();
  double high = std::numeric_limits<double>::lowest();
  double mean = 0;
  double count = 0;

  void add(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
    ++count;
    mean += value / count - mean / count;
  }

  /// The farthest that it gets from zero, or else from its mean.
  [[nodiscard]] double size(bool from_zero) const {
    const double middle = from_zero ? 0 : mean;
    return std::clamp(std::max(high - middle, middle - low), 0.0,
                      std::numeric_limits<double>::max());
  }
};

struct FramePlace {
  std::size_t frame = 0;
  double time = 0;

  [[nodiscard]] std::string text() const {
    return fmt::format("frame {} (t = {:.6g} s)", frame, time);
  }
};

struct WorstGap {
  Number gap;
  FramePlace place;

  void add(const Number& other, const FramePlace& at) {
    if (other > gap) *this = {other, at};
  }
};

struct ColumnGaps {
  std::string name;
  ColumnPair pair;
  std::array<Extent, 2> extents;
  WorstGap worst;
  Number bound;
};

std::string_view quantity_of(std::string_view column) {
  return column.substr(column.rfind('.') + 1);
}

// `bob.v` for `bob.vx`. The components of a vector or a quaternion share one size.
std::string vector_of(const std::string& column) {
  const std::string_view part = quantity_of(column);
  const bool is_component = part == "qw" || (!part.empty() && part.size() <= 2 &&
                                             part.back() >= 'x' && part.back() <= 'z');
  return is_component ? column.substr(0, column.size() - 1) + '.' : column;
}

std::string three_digits(const Number& value) { return value.to_precise().general(3); }

class ToleranceComparison {
 public:
  ToleranceComparison(InputStream first, InputStream second, const std::vector<std::string>& globs)
      : a_(std::move(first)), b_(std::move(second)) {
    ColumnPairs pairs = pair_columns(a_, b_, globs);
    failures_ = std::move(pairs.unshared);
    std::map<std::string, std::vector<std::size_t>> rotations;
    for (const ColumnPair& pair : std::span(pairs.shared).subspan(1)) {
      const std::string& name = a_.columns()[pair.first];
      if (quantity_of(name).starts_with('q')) rotations[vector_of(name)].push_back(columns_.size());
      columns_.push_back({.name = name, .pair = pair});
    }
    for (const auto& [name, parts] : rotations) {
      if (parts.size() == 4) quaternions_.push_back(parts);
    }
    if (columns_.empty() && failures_.empty()) {
      throw InputError(
          globs.empty() ? "neither file has a column but the time, so there is nothing to compare"
                        : "--filter matches no column of either file");
    }
  }

  Divergence run(const ToleranceSum& tolerance) && {
    while (next_frames() && compare_frames()) ++now_.frame;
    judge_times();
    set_bounds(tolerance);
    return report(tolerance);
  }

 private:
  bool next_frames() {
    const bool more_a = a_.next_frame();
    const bool more_b = b_.next_frame();
    if (now_.frame == 0 && !(more_a && more_b))
      throw error_at((more_a ? b_ : a_).file(), 0, "it has a header, but no frame");
    if (more_a != more_b) {
      failures_.push_back(fmt::format("{} ends after {}, and {} goes on", (more_a ? b_ : a_).file(),
                                      reports::counted(now_.frame, "frame"),
                                      (more_a ? a_ : b_).file()));
    }
    return more_a && more_b;
  }

  // Nothing for a NaN or an infinity, which ends the comparison.
  std::optional<Number> finite(const TrajectoryReader& reader, std::size_t column) {
    std::optional<Number> value = reader.number(column);
    if (value && std::isfinite(value->to_double())) return value;
    failures_.push_back(fmt::format("{}:{}: {} is not a finite number in frame {}", reader.file(),
                                    reader.line().number, subject_of(reader.columns()[column]),
                                    now_.frame));
    return std::nullopt;
  }

  bool compare_frames() {
    std::vector<std::array<Number, 2>> values;
    const auto read = [&](const ColumnPair& pair) {
      const std::optional<Number> first = finite(a_, pair.first);
      const std::optional<Number> second = finite(b_, pair.second);
      if (first && second) values.push_back({*first, *second});
      return first && second;
    };
    for (const ColumnGaps& column : columns_) {
      if (!read(column.pair)) return false;
    }
    if (!read({a_.time_column(), b_.time_column()})) return false;
    compare_times(values.back()[0], values.back()[1]);

    for (const std::vector<std::size_t>& parts : quaternions_) {  // q and −q are one orientation
      Number alike;
      for (const std::size_t i : parts) alike = alike + values[i][0] * values[i][1];
      for (const std::size_t i : parts) values[i][1] = alike < 0 ? -values[i][1] : values[i][1];
    }
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      for (const std::size_t file : {0, 1})
        columns_[i].extents[file].add(values[i][file].to_double());
      columns_[i].worst.add(abs(values[i][1] - values[i][0]), now_);
    }
    return true;
  }

  void compare_times(const Number& first, const Number& second) {
    now_.time = first.to_double();
    times_.add(now_.time);
    const Number gap = abs(second - first);
    time_gap_.add(gap, now_);
    const int place = std::max(csv::read_cell(a_.cell(a_.time_column())).place,
                               csv::read_cell(b_.cell(b_.time_column())).place);
    if (gap.to_double() > std::pow(10.0, place) / 2) unprinted_time_gap_.add(gap, now_);
  }

  // The tolerance is not for the times, which must be those of the same frames: to their printed
  // digits or to a hundredth of a frame, as a sum in single precision needs, and never a quarter
  // off.
  void judge_times() {
    const double frame = times_.count > 1 ? (times_.high - times_.low) / (times_.count - 1) : 0;
    for (const auto& [worst, share] :
         {std::pair(&time_gap_, 0.25), std::pair(&unprinted_time_gap_, 0.01)}) {
      if (worst->gap.to_double() <= share * frame) continue;
      failures_.push_back(fmt::format("the frames are at other times: {} s apart in {}",
                                      three_digits(worst->gap), worst->place.text()));
      return;
    }
  }

  // The size is the smaller of the two files', so that a run which blows up widens no bound.
  void set_bounds(const ToleranceSum& tolerance) {
    std::map<std::string, std::array<double, 2>> sizes;
    for (const ColumnGaps& column : columns_) {
      const bool from_zero =
          trace_format::names_other_quantity({std::string(quantity_of(column.name)), ""});
      std::array<double, 2>& size = sizes[vector_of(column.name)];
      for (const std::size_t file : {0, 1})
        size[file] = std::max(size[file], column.extents[file].size(from_zero));
    }
    for (ColumnGaps& column : columns_) {
      const auto [first, second] = sizes[vector_of(column.name)];
      column.bound =
          tolerance.absolute + tolerance.relative * Number::from_double(std::min(first, second));
    }
  }

  Divergence report(const ToleranceSum& tolerance) {
    constexpr std::size_t kMostListed = 10;
    std::stable_sort(columns_.begin(), columns_.end(), [](const auto& a, const auto& b) {
      const auto rank = [](const ColumnGaps& column) {
        const bool has_bound = column.bound > 0;
        return std::tuple(column.worst.gap > column.bound, has_bound,
                          has_bound ? column.worst.gap / column.bound : column.worst.gap);
      };
      return rank(a) > rank(b);
    });
    std::string text;
    for (const std::string& failure : failures_) text += "differs: " + failure + "\n";
    std::size_t over = 0;
    for (const ColumnGaps& column : columns_) {
      const bool is_over = column.worst.gap > column.bound;
      if (is_over ? ++over > kMostListed : &column != columns_.data() || column.worst.gap == 0)
        continue;
      text += fmt::format("{}: {} is {} apart in {}, where {} is allowed{}\n",
                          is_over ? "differs" : "nearest to its bound", subject_of(column.name),
                          three_digits(column.worst.gap), column.worst.place.text(),
                          three_digits(column.bound),
                          column.bound == 0 && tolerance.relative > 0
                              ? "; it does not move in one file, so add an absolute --tolerance"
                              : "");
    }
    const bool fails = over > 0 || !failures_.empty();
    const std::string compared =
        fmt::format("{} over {}", reports::counted(columns_.size(), "column"),
                    reports::counted(now_.frame, "frame"));
    if (!fails) return {false, text + "PASS: within the tolerance, in " + compared + "\n"};
    if (over == 0) return {true, text + "FAIL: " + failures_.front() + "\n"};
    return {true, text + fmt::format("FAIL: beyond the tolerance, in {} of {}\n", over, compared)};
  }

  TrajectoryReader a_;
  TrajectoryReader b_;
  std::vector<ColumnGaps> columns_;
  std::vector<std::vector<std::size_t>> quaternions_;  // indices among columns_
  std::vector<std::string> failures_;
  FramePlace now_;
  Extent times_;
  WorstGap time_gap_;
  WorstGap unprinted_time_gap_;  // of those that printing cannot explain
};

}  // namespace

Divergence compare_within(InputStream first, InputStream second, const ToleranceSum& tolerance,
                          const std::vector<std::string>& globs) {
  return ToleranceComparison(std::move(first), std::move(second), globs).run(tolerance);
}

}  // namespace validation
