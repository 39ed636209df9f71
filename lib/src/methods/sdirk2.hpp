#pragma once

#include <vector>

#include "bodies/bodies.hpp"
#include "bodies/forcing.hpp"
#include "springs/spring_solver.hpp"

namespace hooke::detail {

/// The two-stage, L-stable method of Alexander (1977), as docs/reference/higher-order.md gives it.
/// For the bodies and the springs a stage is a substep, so here Substep::h is the stage's length τ.
class Sdirk2 {
 public:
  /// τ = (1 − √½) h.
  static Scaled stage_length(Scaled h);
  static SpringSolver springs_of(const SpringStore& store, std::span<const SolverBody> bodies,
                                 Substep& step);

  explicit Sdirk2(std::span<const SolverBody> bodies);

  /// One substep of length h.
  void advance(Scaled h, Bodies& bodies, Forcing& forcing, SpringSolver& springs, Substep& step);

 private:
  struct Mover {
    std::uint32_t body;
    VelocityChange at_start;        // of the substep
    VelocityChange before_dampers;  // of this stage
  };

  void run_stage(const Instant& end, Bodies& bodies, Forcing& forcing, SpringSolver& springs,
                 Substep& step);
  void predict_rotations(const Instant& end, std::span<SolverBody> bodies, Forcing& forcing,
                         Substep& step) const;
  void run_dampers(std::span<SolverBody> bodies, SpringSolver& springs, Substep& step);
  void extrapolate(std::span<SolverBody> bodies, Substep& step);
  void tumble_all(Scaled duration, std::span<SolverBody> bodies, Substep& step) const;

  std::vector<Mover> movers_;
  std::vector<std::uint32_t> spinning_;
};

}  // namespace hooke::detail
