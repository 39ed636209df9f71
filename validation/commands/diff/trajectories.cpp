#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "commands/diff/divergence.hpp"
#include "commands/diff/trajectory_reader.hpp"
#include "escape.hpp"
#include "numbers/number.hpp"
#include "scene/names.hpp"
#include "wording.hpp"

namespace validation {
namespace {

using reports::counted;

/// Where one column is in each file.
struct Pair {
  std::size_t first;
  std::size_t second;
};

/// `'mass': vx` for the column `mass.vx`.
std::string subject_of(const std::string& column) {
  const std::size_t dot = column.rfind('.');
  if (dot == std::string::npos)
    return column == "t" || column == "T" ? "the time" : in_quotes(column);
  return in_quotes(column.substr(0, dot)) + ": " + reports::one_line(column.substr(dot + 1));
}

class TrajectoryComparison {
 public:
  TrajectoryComparison(InputStream first, InputStream second)
      : a_(std::move(first)), b_(std::move(second)) {}

  Divergence run() && {
    pair_columns();
    for (;; ++frame_) {
      const bool more_a = a_.next_frame();
      const bool more_b = b_.next_frame();
      if (frame_ == 0 && !(more_a && more_b))
        throw error_at((more_a ? b_ : a_).file(), 0, "it has a header, but no frame");
      if (more_a != more_b) return {true, report_ + ending(more_a ? b_ : a_, more_a ? a_ : b_)};
      if (!more_a) break;
      const auto unlike = std::find_if(pairs_.begin(), pairs_.end(),
                                       [&](const Pair& pair) { return differ(pair); });
      if (unlike != pairs_.end()) return {true, report_ + parting(*unlike)};
    }
    const bool columns_differ = !report_.empty();
    return {columns_differ,
            report_ + fmt::format("{}: every value, in {} of {}\n",
                                  columns_differ ? "otherwise the same" : "same",
                                  counted(frame_, "frame"), counted(pairs_.size(), "column"))};
  }

 private:
  // By name, with the time first: if that differs, nothing else can be expected to agree.
  void pair_columns() {
    std::map<std::string, std::size_t> only_b;
    for (std::size_t i = 0; i < b_.columns().size(); ++i) only_b[b_.columns()[i]] = i;
    only_b.erase("");
    only_b.erase(b_.columns()[b_.time_column()]);
    pairs_.push_back({a_.time_column(), b_.time_column()});
    std::map<std::string, std::size_t> only_a;
    for (std::size_t i = 0; i < a_.columns().size(); ++i) {
      const std::string& name = a_.columns()[i];
      if (const auto match = only_b.extract(name)) {
        pairs_.push_back({i, match.mapped()});
      } else if (!name.empty() && i != a_.time_column()) {
        only_a[name] = i;
      }
    }
    tell_of_columns(a_, only_a);
    tell_of_columns(b_, only_b);
  }

  void tell_of_columns(const TrajectoryReader& owner,
                       const std::map<std::string, std::size_t>& own) {
    if (own.empty()) return;
    report_ += fmt::format("differs: only {} has the column {}{}\n", owner.file(),
                           in_quotes(own.begin()->first),
                           own.size() == 1 ? "" : fmt::format(", and {} more", own.size() - 1));
  }

  [[nodiscard]] bool differ(const Pair& pair) const {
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

  [[nodiscard]] std::string parting(const Pair& pair) const {
    const auto value = [](const TrajectoryReader& reader, std::size_t column) {
      return fmt::format("  {}:{}: {}\n", reader.file(), reader.line().number,
                         reports::one_line(reader.cell(column)));
    };
    const std::optional<Number> first = a_.number(pair.first);
    const std::optional<Number> second = b_.number(pair.second);
    const std::string gap =
        first && second ? abs(*second - *first).to_precise().general(3) + " apart; " : "";
    const auto count =
        std::count_if(pairs_.begin(), pairs_.end(), [&](const Pair& each) { return differ(each); });
    return fmt::format("differs: {}: {}\n{}{}  {}this frame differs in {} of {}\n", when(a_),
                       subject_of(a_.columns()[pair.first]), value(a_, pair.first),
                       value(b_, pair.second), gap, count, counted(pairs_.size(), "column"));
  }

  TrajectoryReader a_;
  TrajectoryReader b_;
  std::vector<Pair> pairs_;
  std::size_t frame_ = 0;
  std::string report_;
};

}  // namespace

Divergence compare_trajectories(InputStream first, InputStream second) {
  return TrajectoryComparison(std::move(first), std::move(second)).run();
}

}  // namespace validation
