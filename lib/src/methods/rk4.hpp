#pragma once

#include <vector>

#include "methods/point_link.hpp"
#include "springs/spring_set.hpp"

namespace hooke::detail {

/// The classical Runge–Kutta method on the force law. A stage's result is its "gain" K: h times
/// the acceleration. Sums of gains are exact, so the springs need no colours.
class Rk4 {
 public:
  Rk4(std::span<const SolverBody> bodies, const SpringSet& springs, Substep& step);

  void advance(std::span<SolverBody> bodies, SpringSet& springs, Substep& step);

 private:
  struct PointForce {
    PointLink link;
    Scaled stretch_gain;  // −h w k, with the lighter body's w
    Scaled speed_gain;    // −h w c
    std::uint32_t spring;

    /// Calls `use(change, along)`, as PointLink::share() takes them, unless there is no direction.
    template <class Use>
    void evaluate(std::span<const SolverBody> bodies, Substep& step, const Use& use) const;
  };

  struct GeneralForce {
    AnchoredSpring axial;
    std::optional<LateralParts> lateral;
    std::uint32_t spring;
  };

  struct Travel {
    std::uint32_t body;
    Vec3 start_position;
    Vec3 start_velocity;
    Vec3 first_gains;     // K₁ + K₂ + K₃
    Vec3 weighted_gains;  // K₁ + 2 K₂ + 2 K₃ + K₄
  };

  struct Rotation {
    std::uint32_t body;
    Quat start_orientation;
    Vec3 start_spin;
    Quat weighted_turns;  // of h q′
    Vec3 weighted_gains;
  };

  void add_forces(std::span<SolverBody> bodies, const SpringSet& springs, Substep& step);
  void travel(int stage, std::span<SolverBody> bodies, Substep& step);
  void rotate(int stage, std::span<SolverBody> bodies, Substep& step);
  void measure_forces(std::span<SolverBody> bodies, SpringSet& springs, Substep& step);

  std::vector<PointForce> points_;
  std::vector<GeneralForce> general_;  // these add to the bodies' `pending`
  std::vector<Travel> travels_;
  std::vector<Rotation> rotations_;
  std::vector<Vec3> gains_;  // for each body, from points_ in this stage
  Scaled sixth_ = kOne / 6;
};

}  // namespace hooke::detail
