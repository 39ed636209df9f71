#pragma once

#include "methods/contact/cone.hpp"
#include "sparse/dense_lu.hpp"

namespace hooke::detail::contact {

/// Solves Coulomb's law, unrelaxed, on contacts whose velocities are linear in their impulses.
///
/// It takes proximal steps: each adds a compliance η to every contact, for the change of its
/// impulse in that step alone. So redundant contacts leave the matrix regular, the impulses stay
/// near their first guess, and no compliance is left in the answer. A step is found by Newton's
/// method on the contacts' regimes. η falls while that succeeds, and rises when it does not.
class CoulombSolver {
 public:
  /// Along its normal and two tangents.
  struct Unknown {
    BlockVec impulse;
    BlockVec velocity;  ///< less its aim
    Scaled friction;
    Scaled free_mobility;  ///< w_n or w_t
  };

  /// What a problem of so many contacts allocates.
  static std::uint64_t bytes(std::uint64_t contacts);

  /// `response(contact, axis, column)` gives every contact's velocity for a unit impulse.
  void set_matrix(std::span<const Unknown> unknowns, const auto& response) {
    lay_out(unknowns);
    const std::size_t count = unknowns.size();
    for (std::size_t contact = 0; contact < count; ++contact) {
      for (std::size_t axis = 0; axis < width(contact); ++axis)
        response(contact, axis,
                 std::span(columns_).subspan((firsts_[contact] + axis) * count, count));
    }
    equilibrate(unknowns);
  }

  /// Changes the impulses until the law is missed by 2⁻³⁶ of what it was, or by the speed `noise`,
  /// or by no less and at most `tolerance`. False if it cannot.
  [[nodiscard]] bool solve(std::span<Unknown> unknowns, Scaled noise, Scaled tolerance);

 private:
  /// Impulses and velocities, both scaled so that the matrix has a diagonal of about 1.
  struct Iterate {
    std::vector<Scaled> impulses;
    std::vector<Scaled> velocities;
  };

  struct Miss {
    Scaled speed;
    Scaled scaled;
  };

  [[nodiscard]] std::size_t width(std::size_t contact) const {
    return firsts_[contact + 1] - firsts_[contact];
  }
  [[nodiscard]] std::span<const i64> matrix_row(std::size_t index) const {
    return {&matrix_[index * firsts_.back()], firsts_.back()};
  }
  void lay_out(std::span<const Unknown> unknowns);
  void equilibrate(std::span<const Unknown> unknowns);

  [[nodiscard]] std::array<Scaled, 3> push(std::size_t contact, Scaled compliance) const;
  /// Also sets `standings_`.
  Miss measure(Scaled compliance);
  /// Adds `change_` to the impulses, and its response to the velocities.
  void move();
  [[nodiscard]] bool take_newton_step(Scaled compliance);
  void write_rows(std::size_t contact, std::size_t first_row, Scaled compliance);
  [[nodiscard]] bool take_proximal_step(Scaled compliance, Scaled goal);

  std::vector<std::size_t> firsts_;  // of each contact's one or three unknowns, and one more
  std::vector<Scaled> frictions_;
  std::vector<int> scales_;
  std::vector<BlockVec> columns_;
  std::vector<i64> matrix_;
  Iterate now_;
  Iterate anchor_;
  std::vector<Standing> standings_;
  std::vector<std::size_t> active_;  // the unknowns of the contacts that are not open
  std::vector<Scaled> change_;
  std::vector<Scaled> side_;
  std::vector<i64> units_;
  DenseLu factors_;
};

}  // namespace hooke::detail::contact
