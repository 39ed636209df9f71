#pragma once

#include <memory>
#include <span>
#include <vector>

#include "hooke/world.hpp"
#include "joints/solver_row.hpp"
#include "joints/turn_counter.hpp"

namespace hooke::detail {

/// A world's joints of rows: the order they are solved in, their forces and their turns.
class JointSet {
 public:
  /// @throws std::invalid_argument if the rows that the joint gives now make no sense.
  std::size_t add(std::size_t body0, std::size_t body1, std::shared_ptr<const RowJoint> rows,
                  std::span<const RigidBody> bodies);
  [[nodiscard]] std::span<const Fix128> forces(std::size_t index) const;
  /// From a snapshot.
  void set_forces(std::size_t index, std::span<const Fix128> forces);
  [[nodiscard]] std::size_t size() const { return joints_.size(); }
  [[nodiscard]] PlacedJoint at(std::size_t index) const;

  [[nodiscard]] const TurnCounter& turns(std::size_t index) const {
    return joints_.at(index).turns;
  }
  [[nodiscard]] TurnCounter& turns(std::size_t index) { return joints_.at(index).turns; }
  /// Before a body is given another orientation between frames.
  void reorient(std::size_t body, const Quat& orientation, std::span<const RigidBody> bodies);

  void prepare(std::span<const SolverBody> bodies);

  void begin_frame();

  // A substep, in order.
  void collect_rows(std::span<SolverBody> bodies, Substep& step);
  void solve(int position_iterations, int velocity_iterations, Substep& step);
  void measure_forces(Substep& step);

  void end_frame(std::span<const SolverBody> bodies, Substep& step);
  void commit();

 private:
  struct Joint {
    std::shared_ptr<const RowJoint> source;
    std::size_t body0;
    std::size_t body1;
    std::size_t first_row;
    std::size_t row_count;
    std::size_t first_overlap;
    TurnCounter turns;
  };

  std::span<ConstraintRow> ask(const RowJoint& joint, std::size_t count, const Pose& pose0,
                               const Pose& pose1);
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
  std::vector<Fix128> forces_;
  std::vector<Fix128> new_forces_;
  std::vector<ConstraintRow> asked_;  // scratch, as long as the longest joint
  std::vector<Scaled> impulses_;      // likewise
};

}  // namespace hooke::detail
