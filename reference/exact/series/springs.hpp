#pragma once

#include <cstdint>
#include <vector>

#include "exact/series/series.hpp"
#include "laws/world.hpp"

namespace reference::series {

/// Steps a large network of springs between points by its Taylor series, which costs about as much
/// as five evaluations of its law. The state and its first two terms stay in long double. The rest
/// are small beside the positions, and are found in double.
class Springs {
 public:
  using Real = long double;
  using Coordinates = std::vector<Real>;  ///< as Equations lists them

  /// Whether it holds nothing else, and is large enough for the time to matter.
  static bool suits(const World<Real>& world);

  explicit Springs(const World<Real>& world);

  /// The world must be at `start`, whose rates those are. `error` is the size of the last terms.
  /// Returns false if the ends of a spring with a rest length are together, where it has no series.
  bool step(const Coordinates& start, const Coordinates& rates, const Real& h, Coordinates& end,
            Coordinates& error);

  /// Whether the ends of each spring with a rest length kept well apart in that step. Where they
  /// pass, the force turns round, and the series goes on as if it did not.
  [[nodiscard]] bool kept_apart() const;
  /// By how far the rounding in double may have moved a point in it.
  [[nodiscard]] double rounding() const;
  /// Of a step, in the units of Accuracy::work_budget.
  [[nodiscard]] std::int64_t cost() const {
    return 6 * std::ssize(links_) + 2 * std::ssize(points_);
  }

 private:
  // Time is in shares of the step.
  struct Point {
    Series<Vec> position;
    Vec force;  ///< the term that is being found
    double inverse_mass = 0;
  };

  struct Link {
    const SpringLink<Real>* spring;
    std::size_t a;
    std::size_t b;
    double stiffness;
    double damping;
    bool has_length;
    bool damps_along;
    Series<Vec> span{};       ///< d
    Series<double> length{};  ///< |d|
    Series<double> pull{};    ///< the tension along d, over |d|
  };

  static void begin(Link& link, const Real& h);
  void add_force(Link& link, std::size_t k, double rate);

  std::vector<Point> points_;  ///< those that move, and then one for all that do not
  std::vector<Link> links_;
};

}  // namespace reference::series
