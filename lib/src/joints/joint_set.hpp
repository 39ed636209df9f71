#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "bodies/forcing.hpp"
#include "hooke/world.hpp"
#include "joints/row_solver.hpp"

namespace hooke::detail {

/// A world's joints of rows: their forces, their turns, and the solver of their rows.
class JointSet {
 public:
  /// At an index that is in use, removed, or the next. The bodies must exist.
  /// @throws std::invalid_argument if the rows that the joint gives now make no sense.
  void put(std::size_t index, PlacedJoint placed, std::span<const RigidBody> bodies);
  /// Likewise. It leaves a null joint of no rows, between body 0 and itself.
  void remove(std::size_t index);
  [[nodiscard]] bool has(std::size_t index) const {
    return index < joints_.size() && joints_[index].source != nullptr;
  }
  [[nodiscard]] bool any() const;

  /// With the removed ones.
  [[nodiscard]] std::size_t size() const { return joints_.size(); }
  [[nodiscard]] PlacedJoint at(std::size_t index) const;
  /// body0, which is b, and body1.
  [[nodiscard]] std::array<std::size_t, 2> ends(std::size_t index) const {
    return {joints_[index].body0, joints_[index].body1};
  }
  /// Null for a program's own joint, and for a removed one.
  [[nodiscard]] const JointDescription* description(std::size_t index) const {
    return joints_[index].description;
  }

  /// Those of the last frame.
  [[nodiscard]] std::span<const Fix128> forces(std::size_t index) const;
  /// From a snapshot.
  void set_forces(std::size_t index, std::span<const Fix128> forces);
  /// What commit() will make the forces. A frame must write them all.
  [[nodiscard]] std::span<Fix128> new_forces(std::size_t index);

  [[nodiscard]] const TurnCounter& turns(std::size_t index) const {
    return joints_.at(index).turns;
  }
  [[nodiscard]] TurnCounter& turns(std::size_t index) { return joints_.at(index).turns; }
  /// Before a body is given another orientation between frames.
  void reorient(std::size_t body, const Quat& orientation, std::span<const RigidBody> bodies);

  /// A method that solves joints in its own way needs only their turns.
  void prepare(std::span<const SolverBody> bodies, bool solves_rows);

  void begin_frame();

  // A substep, in order.
  void collect_rows(std::span<SolverBody> bodies, Forcing& forcing, Substep& step);
  void solve(std::span<SolverBody> bodies, int position_iterations, int velocity_iterations,
             Substep& step);
  void measure_forces(Substep& step) { solver_.measure_forces(joints_, step); }

  // The parts of solve(), for one that sweeps contacts among the rows.
  void decide_bounces(std::span<const SolverBody> bodies, Substep& step) {
    solver_.decide_bounces(bodies, step);
  }
  /// On the bodies' velocities as they are now. A position pass moves their poses too.
  void pass(std::span<SolverBody> bodies, Effect effect, Substep& step);
  [[nodiscard]] const RowSolver& solver() const { return solver_; }
  /// The joint at a place in the order of solving.
  [[nodiscard]] std::size_t index_at(std::size_t place) const { return solver_.order()[place]; }

  void end_frame(std::span<const SolverBody> bodies, Substep& step);
  void commit();

 private:
  /// Says whether the rows are still to be solved in the same blocks.
  static bool ask(Joint& joint, const Pose& pose0, const Pose& pose1);
  void follow_turns(std::span<const std::uint32_t> among, bool all,
                    std::span<const SolverBody> bodies, Substep& step);

  std::vector<Joint> joints_;
  std::vector<std::uint32_t> counting_;  // those that count turns
  std::vector<std::uint32_t> serving_;   // of those, the ones whose rows need the count
  std::vector<std::uint32_t> asking_;    // a program's own, and those with a curve
  RowSolver solver_;
  bool starts_frame_ = false;
};

}  // namespace hooke::detail
