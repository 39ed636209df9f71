#pragma once

#include <benchmark/benchmark.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace bench {

/// Records a benchmark's figure as the time for each item, given the items in one iteration.
void record_time_each(benchmark::State& state, double items);
void record_figure(benchmark::State& state, double value);

/// One benchmark's figure over its repetitions. A time is in seconds.
struct Figure {
  double median = 0;
  double spread = 0;  ///< half the interquartile range, as a share of the median

  /// As "12.3 ± 4%".
  [[nodiscard]] std::string text(double scale, int decimals = 1) const;
};

/// The spreads are taken to be independent.
Figure operator/(const Figure& a, const Figure& b);

/// Keeps each repetition's figure for the summary, and shows the medians on standard error.
class Recorder : public benchmark::ConsoleReporter {
 public:
  Recorder() : ConsoleReporter(OO_None) {}

  bool ReportContext(const Context& context) override;
  void ReportRuns(const std::vector<Run>& runs) override;

  /// Nothing if the benchmark did not run.
  [[nodiscard]] std::optional<Figure> figure(const std::string& name) const;
  [[nodiscard]] bool empty() const { return figures_.empty(); }

 private:
  std::map<std::string, std::vector<double>> figures_;
};

}  // namespace bench
