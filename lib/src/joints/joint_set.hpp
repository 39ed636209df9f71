#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "bodies/forcing.hpp"
#include "hooke/world.hpp"
#include "joints/solver_row.hpp"
#include "joints/turn_counter.hpp"

namespace hooke::detail {

/// A world's joints of rows: the order they are solved in, their forces and their turns.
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

  void prepare(std::span<const SolverBody> bodies);

  void begin_frame();

  // A substep, in order.
  void collect_rows(std::span<SolverBody> bodies, Forcing& forcing, Substep& step);
  void solve(int position_iterations, int velocity_iterations, Substep& step);
  void measure_forces(Substep& step);

  // The parts of solve(), for one that sweeps contacts among the rows.
  void decide_bounces(Substep& step);
  void pass(Effect effect, Substep& step);
  /// The joint at a place in the order of solving, and its rows.
  [[nodiscard]] std::size_t index_at(std::size_t place) const { return order_[place]; }
  [[nodiscard]] std::span<const SolverRow> rows_at(std::size_t place) const {
    const Joint& joint = joints_[order_[place]];
    return std::span(rows_).subspan(joint.first_row, joint.row_count);
  }

  void end_frame(std::span<const SolverBody> bodies, Substep& step);
  void commit();

 private:
  struct Joint {
    std::shared_ptr<const RowJoint> source;
    const JointDescription* description = nullptr;
    std::size_t body0 = 0;
    std::size_t body1 = 0;
    std::size_t row_count = 0;
    TurnCounter turns;
    std::vector<Fix128> forces;  // and then the new ones
    std::size_t first_row = 0;   // these two from prepare()
    std::size_t first_overlap = 0;
  };

  std::span<ConstraintRow> ask(const Joint& joint, const Pose& pose0, const Pose& pose1);
  void orthogonalise(const Joint& joint, std::size_t row, std::span<SolverBody> bodies, Scaled h);
  /// How much of the joint's row `earlier` was taken out of its row `row`, in solving order.
  Scaled& overlap(const Joint& joint, std::size_t row, std::size_t earlier) {
    return overlaps_[joint.first_overlap + row * (row - 1) / 2 + earlier];
  }
  template <class Visit>
  void for_each_row(Substep& step, const Visit& visit);

  std::vector<Joint> joints_;
  std::vector<std::uint32_t> order_;  // joints by colour
  std::vector<SolverRow> rows_;       // each joint's in solving order
  std::vector<std::size_t> sources_;  // for each of those, its index in the joint's own order
  std::vector<Scaled> overlaps_;
  std::vector<ConstraintRow> asked_;  // scratch, as long as the longest joint
  std::vector<Scaled> impulses_;      // likewise
};

}  // namespace hooke::detail
