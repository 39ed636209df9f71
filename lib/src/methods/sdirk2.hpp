#pragma once

#include <vector>

#include "methods/stage_springs.hpp"
#include "springs/spring_set.hpp"

namespace hooke::detail {

/// The two-stage, L-stable method of Alexander (1977), as docs/higher-order.md gives it.
class Sdirk2 {
 public:
  /// τ = (1 − √½) h. The bodies must be made with this in place of h.
  static Scaled stage_length(Scaled h);

  Sdirk2(std::span<const SolverBody> bodies, const SpringSet& springs, Substep& step);

  void advance(std::span<SolverBody> bodies, SpringSet& springs, Substep& step);

 private:
  struct Slot {
    std::uint32_t spring;
    std::uint32_t solver;  // in points_ or general_
    bool is_point;
  };

  struct Mover {
    std::uint32_t body;
    VelocityChange at_start;        // of the substep
    VelocityChange before_dampers;  // of this stage
  };

  void run_stage(std::span<SolverBody> bodies, const SpringSet& springs, Substep& step);
  void run_dampers(std::span<SolverBody> bodies, const SpringSet& springs, Substep& step);
  void extrapolate(std::span<SolverBody> bodies, Substep& step);
  void tumble_all(std::span<SolverBody> bodies, Substep& step) const;
  /// Calls `visit(solver, slot)` for the springs that are intact.
  template <class Visit>
  void sweep(std::span<const Slot> slots, Sweep way, const SpringSet& springs, Substep& step,
             const Visit& visit);

  Scaled tau_;
  std::vector<Slot> slots_;  // by colour, as are the next two
  std::vector<Slot> damped_;
  std::vector<Slot> with_surplus_;
  std::vector<StagePointSpring> points_;
  std::vector<StageSpring> general_;
  std::vector<Mover> movers_;
  std::vector<std::uint32_t> turning_;
};

}  // namespace hooke::detail
