#include <fmt/format.h>

#include <algorithm>

#include "commands/diff/column_pairs.hpp"
#include "commands/diff/divergence.hpp"
#include "escape.hpp"
#include "numbers/number.hpp"
#include "wording.hpp"

namespace validation {
namespace {

using reports::counted;

class TrajectoryComparison {
 public:
  TrajectoryComparison(InputStream first, InputStream second)
      : a_(std::move(first)), b_(std::move(second)) {}

  Divergence run() && {
    ColumnPairs columns = pair_columns(a_, b_);
    pairs_ = std::move(columns.shared);
    for (const std::string& sentence : columns.unshared) report_ += "differs: " + sentence + "\n";
    for (;; ++frame_) {
      const bool more_a = a_.next_frame();
      const bool more_b = b_.next_frame();
      if (frame_ == 0 && !(more_a && more_b))
        throw error_at((more_a ? b_ : a_).file(), 0, "it has a header, but no frame");
      if (more_a != more_b) return {true, report_ + ending(more_a ? b_ : a_, more_a ? a_ : b_)};
      if (!more_a) break;
      const auto unlike = std::find_if(pairs_.begin(), pairs_.end(),
                                       [&](const ColumnPair& pair) { return differ(pair); });
      if (unlike != pairs_.end()) return {true, report_ + parting(*unlike)};
    }
    const bool columns_differ = !report_.empty();
    return {columns_differ,
            report_ + fmt::format("{}: every value, in {} of {}\n",
                                  columns_differ ? "otherwise the same" : "same",
                                  counted(frame_, "frame"), counted(pairs_.size(), "column"))};
  }

 private:
  [[nodiscard]] bool differ(const ColumnPair& pair) const {
    if (a_.cell(pair.first) == b_.cell(pair.second) && !a_.cell(pair.first).empty()) return false;
    const std::optional<Number> first = a_.number(pair.first);
    const std::optional<Number> second = b_.number(pair.second);
    return !first || !second || *first != *second;
  }

  [[nodiscard]] std::string when(const TrajectoryReader& reader) const {
    const std::optional<Number> time = reader.number(reader.time_column());
    return fmt::format("frame {}", frame_) +
           (time ? fmt::format(" (t = {:.6g} s)", time->to_double()) : "");
  }

  [[nodiscard]] std::string ending(const TrajectoryReader& ended,
                                   const TrajectoryReader& longer) const {
    return fmt::format("differs: {}: {} has ended, and {} goes on; until then they agree\n",
                       when(longer), ended.file(), longer.file());
  }

  [[nodiscard]] std::string parting(const ColumnPair& pair) const {
    const auto value = [](const TrajectoryReader& reader, std::size_t column) {
      return fmt::format("  {}:{}: {}\n", reader.file(), reader.line().number,
                         reports::one_line(reader.cell(column)));
    };
    const std::optional<Number> first = a_.number(pair.first);
    const std::optional<Number> second = b_.number(pair.second);
    const std::string gap =
        first && second ? abs(*second - *first).to_precise().general(3) + " apart; " : "";
    const auto count = std::count_if(pairs_.begin(), pairs_.end(),
                                     [&](const ColumnPair& each) { return differ(each); });
    return fmt::format("differs: {}: {}\n{}{}  {}this frame differs in {} of {}\n", when(a_),
                       subject_of(a_.columns()[pair.first]), value(a_, pair.first),
                       value(b_, pair.second), gap, count, counted(pairs_.size(), "column"));
  }

  TrajectoryReader a_;
  TrajectoryReader b_;
  std::vector<ColumnPair> pairs_;
  std::size_t frame_ = 0;
  std::string report_;
};

}  // namespace

Divergence compare_trajectories(InputStream first, InputStream second) {
  return TrajectoryComparison(std::move(first), std::move(second)).run();
}

}  // namespace validation
