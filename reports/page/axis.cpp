#include "page/axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace reports::page {
namespace {

constexpr double kLargest = 1e290;
constexpr double kMostSteps = 5;

/// The least of 1, 2 and 5 times a power of ten that is no less than `least`.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least * (1 - 1e-9)) return factor * power;
  }
  return 10 * power;
}

std::string label_for(double value) {
  std::string text = fmt::format("{:.6g}", value);
  const std::size_t e = text.find('e');
  if (e != std::string::npos)
    text = fmt::format("{}e{}", text.substr(0, e), std::stoi(text.substr(e + 1)));
  return text;
}

}  // namespace

Axis::Axis(const std::vector<double>& values, bool logarithmic) : logarithmic_(logarithmic) {
  double low = kLargest;
  double high = -kLargest;
  bool whole_numbers = true;
  for (const double value : values) {
    if (!can_show(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
    whole_numbers = whole_numbers && value == std::floor(value);
  }
  if (low > high) low = high = logarithmic ? 1 : 0;
  if (logarithmic) {
    mark_decades(std::log10(low), std::log10(high));
  } else {
    mark_evenly(low, high, whole_numbers);
  }
}

bool Axis::can_show(double value) const {
  return std::abs(value) < kLargest && (!logarithmic_ || value > 1 / kLargest);
}

double Axis::share(double value) const {
  return ((logarithmic_ ? std::log10(value) : value) - low_) / (high_ - low_);
}

void Axis::mark_evenly(double low, double high, bool whole_numbers) {
  // Labels have six digits, so a narrower range is widened until they differ.
  const double size = std::max(std::abs(low), std::abs(high));
  if (high - low <= std::max(1e-4 * size, 1 / kLargest)) {
    const double margin = size < 1 / kLargest ? 1 : size * (low == high ? 0.1 : 1e-4);
    low -= margin;
    high += margin;
  }
  const double step = std::max(round_step((high - low) / kMostSteps), whole_numbers ? 1.0 : 0.0);
  const auto first = static_cast<int>(std::floor(low / step + 0.02));
  const auto last = static_cast<int>(std::ceil(high / step - 0.02));
  low_ = std::min(low, first * step);
  high_ = std::max(high, last * step);
  for (int i = first; i <= last; ++i) ticks_.push_back({i * step, label_for(i * step)});
}

void Axis::mark_decades(double low, double high) {
  const double margin = std::max(0.06 * (high - low), (0.85 - (high - low)) / 2);
  low_ = low - margin;
  high_ = high + margin;
  const bool is_narrow = high_ - low_ < 2.1;
  const auto step = static_cast<int>(std::ceil((high_ - low_) / (kMostSteps + 1)));
  for (auto exponent = static_cast<int>(std::floor(low_)); exponent <= high_; ++exponent) {
    for (const int factor : {1, 2, 5}) {
      const double place = exponent + std::log10(factor);
      if (place < low_ || place > high_ || (!is_narrow && (factor > 1 || exponent % step != 0)))
        continue;
      const double value = factor * std::pow(10, exponent);
      const bool is_plain = low_ > -4 && high_ < 5;
      ticks_.push_back(
          {value, is_plain ? label_for(value) : fmt::format("{}e{}", factor, exponent)});
    }
  }
}

}  // namespace reports::page
