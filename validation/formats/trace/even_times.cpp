#include "formats/trace/even_times.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

namespace validation::trace_format {
namespace {

using Values = std::vector<double>;

/// What may have moved a time off its frame. Each includes those before it.
enum class Blur { summed_doubles, printing, summed_floats };

struct Grid {
  double start = 0;
  double step = 0;
};

// Each time's frame, if the short intervals are one frame each.
Values frames_with_gaps(const Values& times) {
  Values intervals(times.size() - 1);
  std::transform(times.begin() + 1, times.end(), times.begin(), intervals.begin(), std::minus());
  Values ranked = intervals;
  const auto tenth = ranked.begin() + static_cast<std::ptrdiff_t>(ranked.size() / 10);
  std::nth_element(ranked.begin(), tenth, ranked.end());
  const double short_one = *tenth;
  std::erase_if(ranked, [&](double interval) { return std::round(interval / short_one) != 1; });
  const double step =
      std::accumulate(ranked.begin(), ranked.end(), 0.0) / static_cast<double>(ranked.size());
  Values frames{0};
  for (const double interval : intervals)
    frames.push_back(frames.back() + std::max(1.0, std::round(interval / step)));
  return frames;
}

// Steps that a person would choose, simplest first, and last the mean itself.
Values likely_steps(double mean) {
  Values steps;
  for (int digits = 1; digits <= 7; ++digits) {
    const auto rounded = [digits](double x) {
      const double scale = std::pow(10.0, digits - 1 - std::floor(std::log10(x)));
      return std::round(x * scale) / scale;
    };
    steps.push_back(rounded(mean));
    if (digits <= 4) steps.push_back(1 / rounded(1 / mean));
  }
  steps.push_back(mean);
  return steps;
}

std::optional<Grid> grid_of(const Values& times, std::span<const double> rounding,
                            const Values& frames, double step, Blur blur) {
  const double epsilon = blur == Blur::summed_floats ? std::numeric_limits<float>::epsilon()
                                                     : std::numeric_limits<double>::epsilon();
  double earliest = -std::numeric_limits<double>::infinity();
  double latest = -earliest;
  for (std::size_t i = 0; i < times.size(); ++i) {
    const double printing = blur == Blur::summed_doubles ? 0 : rounding[i];
    const double each_sum = epsilon * std::max(std::abs(times[i]), std::abs(times[0]));
    const double slack = printing + std::min((frames[i] + 2) * each_sum, step / 4);
    earliest = std::max(earliest, times[i] - frames[i] * step - slack);
    latest = std::min(latest, times[i] - frames[i] * step + slack);
    if (earliest > latest) return std::nullopt;
    if (i == 0) continue;
    const double passed = frames[i] - frames[i - 1];
    const double jitter = std::abs(times[i] - times[i - 1] - passed * step);
    if (jitter > printing + rounding[i - 1] + (passed + 2) * each_sum) return std::nullopt;
  }
  const double on_frame = std::round(times[0] / step) * step;
  const bool from_zero = earliest <= on_frame && on_frame <= latest;
  return Grid{from_zero ? on_frame : std::clamp(times[0], earliest, latest), step};
}

std::optional<Grid> find_grid(const Values& times, std::span<const double> rounding,
                              const Values& frames) {
  const Values steps = likely_steps((times.back() - times.front()) / frames.back());
  for (const Blur blur : {Blur::summed_doubles, Blur::printing, Blur::summed_floats}) {
    for (const double step : steps) {
      if (const auto grid = grid_of(times, rounding, frames, step, blur)) return grid;
    }
  }
  return std::nullopt;
}

}  // namespace

double restore_even_times(std::vector<double>& times, std::span<const double> rounding) {
  if (times.size() < 3) return 0;
  Values every_frame(times.size());
  std::iota(every_frame.begin(), every_frame.end(), 0.0);
  Values with_gaps = frames_with_gaps(times);
  // Coarsely printed times look like many short gaps: 0.02, 0.03, 0.05, 0.07 is 60 frames a second.
  const bool few_gaps = with_gaps.back() < 1.1 * every_frame.back();
  for (const Values* frames :
       {few_gaps ? &with_gaps : &every_frame, few_gaps ? &every_frame : &with_gaps}) {
    const std::optional<Grid> grid = find_grid(times, rounding, *frames);
    if (!grid) continue;
    Values even;
    for (const double frame : *frames) even.push_back(grid->start + frame * grid->step);
    // At the ends of a double's range the frames may overflow, or fall together.
    const auto fails_to_rise = [](double a, double b) { return !(a < b) || std::isinf(b); };
    if (std::adjacent_find(even.begin(), even.end(), fails_to_rise) != even.end()) continue;
    times = std::move(even);
    return grid->step;
  }
  return 0;
}

}  // namespace validation::trace_format
