#pragma once

#include "methods/radau/equations.hpp"

namespace hooke::detail::radau {

/// Takes an island through one substep, as radau.md says.
class Stepper {
 public:
  Stepper(Island& island, const Surroundings& world, Substep& step)
      : island_(island), world_(world), step_(step), equations_(island, world, step) {}

  // A substep, in order. The world changes only in store(), but for the joints' turns. Each throws
  // ArithmeticError, with the step's site at the row that is furthest from its law.
  /// Reads the world.
  void begin();
  void close_joints(bool projects);
  void advance() { advance({}, step_.h, 0); }
  /// Finds the reactions, and stores.
  void finish();
  void store() const { equations_.store(); }

  // With contacts, whose forces are the members'. Each is false if it finds no solution.
  /// In place of advance(): solves one stage, and may be called again with other forces.
  [[nodiscard]] bool press();
  [[nodiscard]] bool take_pressed_stage();
  /// Takes the forces for impulses, and leaves the changes of velocity that the bonds allow in the
  /// nodes' accelerations.
  [[nodiscard]] bool absorb();
  /// After either: replaces impulses in the island's steps by their changes of velocity.
  void respond();

 private:
  using Problem = Corrector::Problem;

  static constexpr int kDeepestHalving = 20;
  /// A little over 1, so that 60 rad/s for 1/60 s does not hang on a rounding.
  static constexpr Scaled kWidestTurn = Scaled::of((1 << 30) + 1, -30);

  /// What is this near to rounding counts as closed, or as projected, already.
  static Scaled settled(const Scale& scale, const Row& row) {
    constexpr int kSettledBits = 56;
    return kOne.times_two_to(scale.of(row) - kSettledBits);
  }

  /// How the stages were solved.
  enum class Solved { smoothly, in_one_stage };
  enum class Guess { onwards, standstill };

  [[nodiscard]] bool is_open();
  void close();
  [[nodiscard]] bool close_by(Scaled share);
  void project_start();

  /// A substep, or a part of one. The island stands at its start, and is left standing at its end.
  void advance(Scaled start, Scaled length, int depth);
  [[nodiscard]] std::optional<Solved> solve(Scaled start, Scaled length);
  void take_last_stage(const Tableau& tableau);
  void end_part(Solved solved, Scaled start, Scaled length);
  [[nodiscard]] bool solve_stages(const Tableau& tableau, Scaled start);
  [[nodiscard]] bool find_root(const Tableau& tableau, Scaled start, Guess guess);
  [[nodiscard]] bool can_share_forces(std::size_t stage, Scaled length);
  [[nodiscard]] bool regimes_stood(const Tableau& tableau, bool converged);
  [[nodiscard]] bool turns_too_far(std::size_t stage, Scaled length);
  void project_end(Solved solved, Scaled length);
  /// With each row's limits and regime set.
  void project();
  [[nodiscard]] bool bounces_do_work();
  [[nodiscard]] bool find_impulses(bool may_bounce);
  void find_reactions();

  [[nodiscard]] Scale speed_scale() const;
  /// For what the nodes' forces would do with no rows.
  [[nodiscard]] Scale unbound_scale() const;
  void locate(const Member& member);
  void blame(const Corrector& corrector);
  [[noreturn]] void fail(const char* quantity);

  Island& island_;
  const Surroundings& world_;
  Substep& step_;
  Equations equations_;
  std::optional<Tableau> pressed_;
  bool has_absorbed_ = false;
};

}  // namespace hooke::detail::radau
