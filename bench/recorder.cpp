#include "recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace bench {
namespace {

constexpr const char* kCounter = "each";

double quantile(const std::vector<double>& sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   place - std::floor(place));
}

}  // namespace

void record_time_each(benchmark::State& state, double items) {
  using benchmark::Counter;
  state.counters[kCounter] = Counter(items, Counter::kIsIterationInvariantRate | Counter::kInvert);
}

void record_figure(benchmark::State& state, double value) { state.counters[kCounter] = value; }

std::string Figure::text(double scale, int decimals) const {
  return fmt::format("{:.{}f} ± {:.0f}%", scale * median, decimals, 100 * spread);
}

Figure operator/(const Figure& a, const Figure& b) {
  return {a.median / b.median, std::hypot(a.spread, b.spread)};
}

bool Recorder::ReportContext(const Context& context) {
  SetOutputStream(&GetErrorStream());
  return ConsoleReporter::ReportContext(context);
}

void Recorder::ReportRuns(const std::vector<Run>& runs) {
  for (const Run& run : runs) {
    if (run.run_type == Run::RT_Iteration)
      figures_[run.run_name.function_name].push_back(run.counters.at(kCounter));
    if (run.repetitions == 1 || run.aggregate_name == "median") ConsoleReporter::ReportRuns({run});
  }
}

std::optional<Figure> Recorder::figure(const std::string& name) const {
  const auto found = figures_.find(name);
  if (found == figures_.end()) return std::nullopt;
  std::vector<double> sorted = found->second;
  std::sort(sorted.begin(), sorted.end());
  const double median = quantile(sorted, 0.5);
  return Figure{median, (quantile(sorted, 0.75) - quantile(sorted, 0.25)) / 2 / median};
}

}  // namespace bench
