#include "commands/audit/least_squares.hpp"

#include <Eigen/QR>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <unsupported/Eigen/NonLinearOptimization>

namespace validation {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

Eigen::Map<const Eigen::VectorXd> as_vector(std::span<const double> values) {
  return {values.data(), static_cast<Eigen::Index>(values.size())};
}

/// The residuals as Eigen asks for them: of the unknowns' moves from the start, counted in steps.
struct Moves {
  const Residuals& residuals;
  const Values& start;
  const Values& steps;
  Eigen::Index count;

  [[nodiscard]] Eigen::Index values() const { return count; }

  [[nodiscard]] Values unknowns(const Eigen::VectorXd& moves) const {
    Values moved = start;
    for (Eigen::Index j = 0; j < moves.size(); ++j) moved[j] += moves[j] * steps[j];
    return moved;
  }

  int operator()(const Eigen::VectorXd& moves, Eigen::VectorXd& result) const {
    const Values found = residuals(unknowns(moves));
    std::copy(found.begin(), found.end(), result.data());
    return 0;
  }

  // Central differences over one step. Eigen's own would scale the step by the move.
  int df(const Eigen::VectorXd& moves, Eigen::MatrixXd& slopes) const {
    for (Eigen::Index j = 0; j < moves.size(); ++j) {
      Values up = unknowns(moves);
      Values down = up;
      up[j] += steps[j];
      down[j] -= steps[j];
      const Values above = residuals(up);
      const Values below = residuals(down);
      for (Eigen::Index i = 0; i < count; ++i) slopes(i, j) = (above[i] - below[i]) / 2;
    }
    return 0;
  }
};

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

Values minimise(const Residuals& residuals, std::size_t count, const Values& start,
                const Values& steps) {
  Moves problem{residuals, start, steps, static_cast<Eigen::Index>(count)};
  Eigen::LevenbergMarquardt<Moves> search(problem);
  // It ends when a step gains under 1e-4 in χ², however short the step.
  search.parameters.ftol = 1e-4 / static_cast<double>(count);
  search.parameters.xtol = 0;
  search.parameters.maxfev = 60;
  Eigen::VectorXd moves = Eigen::VectorXd::Zero(static_cast<Eigen::Index>(start.size()));
  search.minimize(moves);
  return problem.unknowns(moves);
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
