#pragma once

#include <span>
#include <vector>

#include "bodies/curves.hpp"
#include "bodies/solver_body.hpp"
#include "execution/removals.hpp"

namespace hooke::detail {

/// What acts on a world as a function of time: its curves, and the loads and shifts that they
/// scale. Whatever edits it throws as the World's function of the same name does.
class Forcing {
 public:
  struct ShiftedBody {
    std::size_t body;
    Shift shift;
    Vec3 base;  ///< in a frame: where it would be with the curve at 0
  };

  std::size_t add_curve(Curve curve);
  /// Checks nothing.
  void set_curve(std::size_t index, Curve curve);
  [[nodiscard]] std::span<const Curve> curves() const { return curves_; }
  void require_curve(std::size_t index) const;
  static void require_no_step(const Curve& curve);

  /// Each at an index that is in use, removed, or the next.
  void put_load(std::size_t index, const Load& load, const RigidBody& body);
  void remove_load(std::size_t index);
  /// A removed one is `Load{}`.
  [[nodiscard]] std::span<const Load> loads() const { return loads_; }
  [[nodiscard]] bool has_load(std::size_t index) const {
    return index < loads_.size() && !removed_loads_.contains(index);
  }

  /// The shift's curve must exist.
  void set_shift(std::size_t index, const RigidBody& body, const std::optional<Shift>& shift);
  /// Null for a body that has none.
  [[nodiscard]] const ShiftedBody* find_shift(std::size_t body) const;
  /// In order of their bodies.
  [[nodiscard]] std::span<const ShiftedBody> shifts() const { return shifts_; }

  /// Refuses an edit after which the body's loads or its shift would make no sense.
  void check_edit(std::size_t index, const RigidBody& held, const RigidBody& edited) const;
  /// Removes its loads and its shift.
  void release(std::size_t body);

  // During a frame.
  void begin_frame(std::span<const SolverBody> bodies, Fix128 time, Substep& step);
  /// Remembers each curve's last answer, so it is not for threads.
  const CurveValue& at(std::size_t curve, const Instant& when);
  /// Gives the shifted bodies their positions and velocities.
  void place(std::span<SolverBody> bodies, const Instant& when, Substep& step) {
    for (const ShiftedBody& each : shifts_) place(each, bodies[each.body], when, step);
  }

  enum class Part { force, torque, both };
  /// Leaves the loads' impulses over Substep::h pending, with their arms as they are now.
  void defer_loads(std::span<SolverBody> bodies, const Instant& when, Part part, Substep& step) {
    for (std::size_t i = 0; i < loads_.size(); ++i) {
      if (has_load(i)) defer(loads_[i], bodies[loads_[i].body], when, part, step);
    }
  }

 private:
  struct Answer {
    std::optional<Instant> when;
    CurveValue value;
  };

  void place(const ShiftedBody& shifted, SolverBody& body, const Instant& when, Substep& step);
  void defer(const Load& load, SolverBody& body, const Instant& when, Part part, Substep& step);
  [[nodiscard]] std::size_t place_of_shift(std::size_t body) const;

  std::vector<Curve> curves_;
  std::vector<Answer> answers_;
  std::vector<Load> loads_;
  Removals removed_loads_;
  std::vector<ShiftedBody> shifts_;
};

}  // namespace hooke::detail
