#pragma once

#include <vector>

#include "bodies/bodies.hpp"
#include "bodies/forcing.hpp"
#include "springs/spring_solver.hpp"

namespace hooke::detail {

/// The classical Runge–Kutta method on the force law. A stage's result is its "gain" K: h times
/// the acceleration.
class Rk4 {
 public:
  explicit Rk4(std::span<const SolverBody> bodies);

  void advance(Bodies& bodies, Forcing& forcing, SpringSolver& springs, Substep& step);

 private:
  struct Travel {
    std::uint32_t body;
    Vec3 start_position;
    Vec3 start_velocity;
    Vec3 first_gains;     // K₁ + K₂ + K₃
    Vec3 weighted_gains;  // K₁ + 2 K₂ + 2 K₃ + K₄

    void advance(int stage, SolverBody& moving, const Vec3& gravity_gain, Substep& step);
  };

  struct Turning {
    std::uint32_t body;
    Quat start_orientation;
    Vec3 start_spin;
    Quat weighted_turns;  // of h q′
    Vec3 weighted_gains;

    void advance(int stage, SolverBody& moving, Substep& step);
  };

  std::vector<Travel> travels_;
  std::vector<Turning> turnings_;
};

}  // namespace hooke::detail
