#pragma once

#include "methods/radau/equations.hpp"

namespace hooke::detail::radau {

/// Takes an island through one substep, as radau.md says.
class Stepper {
 public:
  Stepper(Island& island, const Surroundings& world, Substep& step)
      : island_(island), world_(world), step_(step), equations_(island, world, step) {}

  /// @throws ArithmeticError, with the step's site at the row that is furthest from its law.
  void run();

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
  void locate(const Member& member);
  void blame(const Corrector& corrector);
  [[noreturn]] void fail(const char* quantity);

  Island& island_;
  const Surroundings& world_;
  Substep& step_;
  Equations equations_;
};

}  // namespace hooke::detail::radau
