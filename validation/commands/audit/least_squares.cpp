#include "commands/audit/least_squares.hpp"

#include <Eigen/QR>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

namespace validation {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

Eigen::Map<const Eigen::VectorXd> as_vector(std::span<const double> values) {
  return {values.data(), static_cast<Eigen::Index>(values.size())};
}

// The change in the residuals over one step in one unknown.
Values slope(const std::function<Values(const Pair&)>& residuals, const Pair& at,
             std::size_t unknown, double step) {
  Pair up = at;
  Pair down = at;
  up[unknown] += step;
  down[unknown] -= step;
  Values change = residuals(up);
  const Values below = residuals(down);
  for (std::size_t i = 0; i < change.size(); ++i) change[i] = (change[i] - below[i]) / 2;
  return change;
}

// Marquardt's step: two more rows hold each unknown back, in proportion to its column.
Values damped_step(std::vector<Values> slopes, Values residuals, double damping) {
  for (std::size_t i = 0; i < slopes.size(); ++i) {
    const double hold = std::sqrt(damping * sum_of_squares(slopes[i]));
    slopes[i].insert(slopes[i].end(), {i == 0 ? hold : 0, i == 1 ? hold : 0});
  }
  residuals.insert(residuals.end(), {0, 0});
  return fit_linear(slopes, residuals).weights;
}

}  // namespace

double sum_of_squares(std::span<const double> values) { return as_vector(values).squaredNorm(); }

double root_mean_square(std::span<const double> values) {
  const double size = largest_magnitude(values);
  if (size == 0 || size == kInfinity) return size;
  return size * (as_vector(values) / size).norm() / std::sqrt(static_cast<double>(values.size()));
}

double largest_magnitude(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) {
    if (std::isnan(value)) return kInfinity;
    largest = std::max(largest, std::abs(value));
  }
  return largest;
}

double amplitude_of(std::span<const double> values) {
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  const double mean = (as_vector(values) / static_cast<double>(values.size())).sum();
  return *low == *high ? 0 : std::max(*high - mean, mean - *low);
}

LinearFit fit_linear(const std::vector<Values>& columns, const Values& target) {
  const auto size_of = [](const Values& values) {
    return std::max(largest_magnitude(values), std::numeric_limits<double>::min());
  };
  const auto width = static_cast<Eigen::Index>(columns.size());
  Eigen::MatrixXd matrix(target.size(), width);
  Eigen::VectorXd sizes(width);
  for (Eigen::Index j = 0; j < width; ++j) {
    sizes[j] = size_of(columns[j]);
    if (sizes[j] == kInfinity)
      return {Values(columns.size(), kInfinity), Values(target.size(), kInfinity)};
    matrix.col(j) = as_vector(columns[j]) / sizes[j];
  }
  const Eigen::ColPivHouseholderQR<Eigen::MatrixXd> factors(matrix);
  const double scale = size_of(target);
  Eigen::VectorXd rest = as_vector(target) / scale;
  Eigen::VectorXd weights = Eigen::VectorXd::Zero(width);
  // A second pass takes out the rounding of the first, which grows with the number of rows.
  for (int pass = 0; pass < 2; ++pass) {
    const Eigen::VectorXd change = factors.solve(rest);
    for (Eigen::Index j = 0; j < width; ++j) rest -= change[j] * matrix.col(j);
    weights += change;
  }
  rest *= scale;
  weights = weights.cwiseQuotient(sizes) * scale;
  return {Values(weights.begin(), weights.end()), Values(rest.begin(), rest.end())};
}

Pair minimise(const std::function<Values(const Pair&)>& residuals, Pair start, const Pair& steps) {
  constexpr int kMostSteps = 40;
  constexpr double kLeastGain = 1e-4;
  Values now = residuals(start);
  for (int count = 0; count < kMostSteps; ++count) {
    const double before = sum_of_squares(now);
    const std::vector<Values> slopes{slope(residuals, start, 0, steps[0]),
                                     slope(residuals, start, 1, steps[1])};
    for (const double damping : {0.0, 1e-8, 1e-5, 1e-3, 1e-1, 1e1, 1e3}) {
      const Values move = damped_step(slopes, now, damping);
      const Pair next{start[0] - move[0] * steps[0], start[1] - move[1] * steps[1]};
      Values there = residuals(next);
      if (!(sum_of_squares(there) < before)) continue;
      start = next;
      now = std::move(there);
      break;
    }
    if (!(sum_of_squares(now) < before * (1 - kLeastGain / static_cast<double>(now.size())))) break;
  }
  return start;
}

std::vector<std::size_t> scattered(std::size_t count, std::size_t most) {
  std::vector<std::size_t> indices(count <= most ? count : most / 4);
  std::iota(indices.begin(), indices.end(), 0);
  if (count <= most) return indices;
  const std::size_t run = indices.size();
  const double stretch = static_cast<double>(count - run) / static_cast<double>(most - run);
  for (double k = 0; indices.size() < most; ++k) {
    const double within = std::fmod(k * k * std::numbers::phi, 1) * (stretch - 1);
    indices.push_back(std::min(run + static_cast<std::size_t>(k * stretch + within), count - 1));
  }
  return indices;
}

Values picked(const Values& values, const std::vector<std::size_t>& indices) {
  Values result;
  result.reserve(indices.size());
  for (const std::size_t index : indices) result.push_back(values[index]);
  return result;
}

}  // namespace validation
