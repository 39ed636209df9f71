#pragma once

// Whether a solver computes the motion that it is timed on.

#include <functional>
#include <memory>
#include <vector>

#include "engines/engine.hpp"

namespace bench {

/// A root-mean-square distance from the true positions, as a share of the distance between those
/// and free flight: a solver that ignored its constraints would be out by 1.
struct Errors {
  double at_h = 0;   ///< with the substep that is timed
  double limit = 0;  ///< of the solver's limit, extrapolated from h/2 and h/4

  /// False for NaN.
  [[nodiscard]] bool within(const Errors& bounds) const {
    return at_h <= bounds.at_h && limit <= bounds.limit;
  }
};

template <class Scene>
using Maker = std::function<std::unique_ptr<Stepper>(const Scene&)>;

/// A scene's first two frames, as Hooke's limit from h/4 and h/8.
template <class Scene>
class Yardstick {
 public:
  explicit Yardstick(Scene scene);

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] Errors errors(const Maker<Scene>& make) const;
  /// With ω the scene's highest frequency: ωh, which any stable scheme of order 1 meets, and
  /// (ωh/2)², which is what extrapolating it leaves.
  [[nodiscard]] Errors bounds() const;

 private:
  [[nodiscard]] std::vector<Point> run(const Maker<Scene>& make, int refinement) const;
  [[nodiscard]] std::vector<Point> limit(const Maker<Scene>& make, int refinement) const;

  Scene scene_;
  std::vector<Point> truth_;
  double scale_ = 0;
};

}  // namespace bench
