#pragma once

#include <cstdint>
#include <vector>

#include "collocation/meshes.hpp"
#include "collocation/plan.hpp"
#include "collocation/stage_matrix.hpp"
#include "laws/linkage.hpp"
#include "laws/world.hpp"
#include "model/failure.hpp"

namespace reference {

/// What depends on time alone.
template <class Real>
struct Moment {
  Real time{};
  std::vector<CurveValue<Real>> curves;
  std::vector<BodyState<Real>> bodies;  ///< those that are not dynamic
};

template <class Real>
struct RowState {
  Reading<Real> reading;
  Real error{};  ///< e; 0 if it has no target
  Real slip{};   ///< its rate less the one at which it aims
};

/// An island's bodies at one instant, and what its laws give there. `Real` is float, double,
/// long double or Precise.
template <class Real>
class Mechanism {
 public:
  /// The model's dynamic bodies come first. Equations are solved to the relative `precision`.
  Mechanism(const Model<Real>& model, double precision);

  World<Real> world;
  const Linkage<Real> linkage;
  Meshes<Real> meshes;
  const Skeleton skeleton;
  double epsilon;
  std::vector<RowState<Real>> rows;  ///< as they were last read
  std::vector<bool> redundant;       ///< the rows that were last found to repeat others
  /// If this is not empty, each curve is carried on along this piece of it, whatever the time.
  std::vector<std::size_t> pieces;
  std::int64_t evaluations = 0;
  /// Empty, or for each dynamic body what contacts exert on it: a force in the world, and a torque
  /// in its own frame.
  std::vector<Wrench<Real>> held;

  /// All that a step changes.
  struct Mark {
    std::vector<BodyState<Real>> bodies;
    Moment<Real> moment;
    std::vector<Real> angles;
    std::vector<Real> joint_angles;
  };
  [[nodiscard]] Mark mark() const;
  /// The rows must then be read again.
  void return_to(const Mark& mark);

  [[nodiscard]] std::size_t dynamic() const { return skeleton.masses.size(); }
  [[nodiscard]] const RowLaw<Real>& law(std::size_t row) const { return linkage.rows[row]; }
  /// With its own limits, and holding if it acts.
  [[nodiscard]] RowPlan<Real> own_plan(std::size_t row) const;

  [[nodiscard]] Moment<Real> moment_at(const Real& time, Side side = Side::before) const;
  void enter(const Moment<Real>& moment);
  [[nodiscard]] const Moment<Real>& moment() const { return moment_; }

  /// All of them, or those that exert something under a plan.
  void read_rows(const Plan<Real>* plan = nullptr);
  /// What is zero if a row holds with that force, and grows with the force or its effect.
  [[nodiscard]] Real residual(std::size_t row, const Real& force) const;
  /// A spring row's, before it is clamped.
  [[nodiscard]] Real spring_force(std::size_t row) const;
  [[nodiscard]] CurveValue<Real> curve_of(const std::optional<std::size_t>& curve) const;

  void clear_forces();
  /// Leaves all but the rows acting on the bodies, the gyroscopic torque aside.
  void apply_forces();
  void add_row_forces(const std::vector<Real>& forces);
  /// At the state for which the forces were last applied.
  void differentiate(const Plan<Real>& plan, const std::vector<Real>& forces, bool rows_alone,
                     Tangent& tangent);

  /// Takes the present angles as those to count on from, `elapsed` after it last did.
  void count_turns(const Real& elapsed);
  /// With the rows' forces, which must have been read.
  [[nodiscard]] State<Real> state(const std::vector<Real>& forces);
  /// Applies the damping of a frame's end, to a state of this instant too.
  void damp(State<Real>& state);
  void take(const State<Real>& state, const Real& time);
  /// The hard row that holds and is furthest from doing so; else the most loaded part.
  [[nodiscard]] Culprit culprit(const Plan<Real>& plan, double h) const;

  /// Renews the sizes below.
  void take_sizes();
  /// The largest that any position or anchor has been.
  [[nodiscard]] double length() const { return length_ > 0 ? length_ : 1; }
  /// The fastest spin, in rad/s.
  [[nodiscard]] double spin() const { return spin_; }
  /// That, or the fastest speed over length() if it is more.
  [[nodiscard]] double pace() const { return pace_; }
  /// What a row's coordinate is rounded against.
  [[nodiscard]] double size_of(std::size_t row) const;

 private:
  [[nodiscard]] Real counted(const RowLaw<Real>& row, const Real& twist, const Real& near) const;
  [[nodiscard]] JointState<Real> joint_state(std::size_t joint,
                                             const std::vector<Real>& forces) const;

  Differentiator differentiator_;
  Instant instant_;
  std::vector<JointLayout> layouts_;
  Moment<Real> moment_;
  std::vector<BodyState<Real>> origins_;  ///< of the bodies that are not dynamic, at `origin_time_`
  Real origin_time_{};
  std::vector<Real> angles_;        ///< of each row that counts turns, when they were last counted
  std::vector<Real> joint_angles_;  ///< likewise
  double length_ = 0;
  double spin_ = 0;
  double pace_ = 0;
};

}  // namespace reference
