#pragma once

#include "methods/radau/corrector.hpp"
#include "methods/radau/surroundings.hpp"

namespace hooke::detail::radau {

/// An island's equations during one substep: what time prescribes, and what is out of balance.
class Equations {
 public:
  Equations(Island& island, const Surroundings& world, const Substep& step)
      : island_(island), world_(world), step_(step) {}

  /// Takes from the world all that may have changed since the last substep.
  void load();
  /// Gives the world the dynamic bodies' states.
  void store() const;

  /// Makes the present state the first stage, `elapsed` into the substep, and reads every row
  /// there.
  void stand(Scaled elapsed, Side side);
  /// Puts the targets, the loads and the bodies that are not dynamic where they are then.
  void set_time(std::size_t stage, Scaled elapsed, Side side);
  /// After the poses have changed, and before stand().
  void count_turns(Scaled elapsed);

  /// Clears the nodes' accelerations and forces.
  void clear_nodes();
  /// Sets the nodes' forces to all but the links' and the inertia's.
  void set_applied_forces(std::size_t stage);
  /// Guesses the accelerations from the guessed forces, unless something is too stiff for that.
  void predict(const Tableau& tableau);
  /// Guesses that nothing moves from its place.
  void predict_standstill(const Tableau& tableau);
  /// Whether, at a stage, some spring or rod points against the way that it did.
  [[nodiscard]] bool reverses_a_line(const Tableau& tableau);
  /// Places the bodies by their accelerations. False if one turns too fast.
  [[nodiscard]] bool place(const Tableau& tableau);
  /// Does that, and finds the nodes' forces and the rows' errors.
  [[nodiscard]] bool balance(const Tableau& tableau, Corrector::Problem problem);

  /// For poses, from the last stand() or balance().
  [[nodiscard]] Scale pose_scale() const { return {length_, 0}; }
  /// For velocities or accelerations, given each node's.
  [[nodiscard]] Scale rate_scale(const auto& linear, const auto& angular) const {
    int size = kLeastRate;
    for (const Member& member : island_.members) {
      size =
          std::max({size, size_exponent(linear(member)), size_exponent(angular(member)) + length_});
    }
    return {size, size - length_};
  }

 private:
  // Below these, state's own steps of 2⁻⁶⁴ are the rounding.
  static constexpr int kLeastLength = -6;
  static constexpr int kLeastRate = -6;
  // The most that a guess may move a body, as a power of two of the scale.
  static constexpr int kGentle = -2;

  [[nodiscard]] int least_length() const;
  void set_target(Row& row, RowStage& at, const Instant& when) const;

  Island& island_;
  const Surroundings& world_;
  const Substep& step_;
  int length_ = kLeastLength;
};

}  // namespace hooke::detail::radau
