#pragma once

#include "methods/contact/prelude.hpp"

namespace hooke::detail::contact {

/// Projected Gauss–Seidel on Coulomb's cone, in plain 64-bit integers.
///
/// One problem's velocities share one power of two, its *unit*. A spin is held as ω L, with L a
/// power of two above the body's arms, and an impulse as p times a power of two above its contact's
/// w_n and w_t. So every number is a speed, and each step errs by half a unit. If one leaves its
/// range, the problem is solved again with a greater unit.
class Sweeper {
 public:
  /// Works out the coefficients of all the set's contacts.
  void prepare(const ContactSet& set);

  [[nodiscard]] Scaled normal_mobility(std::uint32_t contact) const {
    return rows_[contact].normal_mobility;
  }

  /// They go forwards and backwards by turns, which makes a pair of them symmetric. Otherwise
  /// impulses that are carried from one substep to the next set a stack whirling.
  struct Sweeps {
    int first = 0;  ///< the even ones go forwards
    int count = 1;
    bool applies_impulses = false;  ///< else the velocities hold them already
  };

  /// Sweeps from the problem's impulses, and adds what that does to `changes`. The velocities start
  /// as `velocities`, or at zero without.
  void run(Problem& problem, const Twists* velocities, Sweeps sweeps, Twists& changes);

 private:
  /// coefficient · 2^raise, with the coefficient under 1.
  struct Gain {
    i64 coefficient = 0;
    int raise = 0;

    Gain() = default;
    explicit Gain(Scaled value);
  };

  struct Term {
    std::uint32_t point;
    i64 weight;
    Gain gain;
  };

  struct Turn {
    std::uint32_t body;
    int raise;
    Int3 arm;
    BlockMat::Rows gains;  ///< of its spin, for an impulse
  };

  struct Row {
    Int3 normal;
    Int3 coupling;  ///< the part of W n across n
    Gain normal_mass;
    Gain tangent_mass;
    Scaled friction;
    Scaled normal_mobility;
    int mobility = 0;  ///< the power of two that turns its impulses into speeds
    bool is_rigid = false;
    std::uint8_t term_count = 0;
    std::uint8_t turn_count = 0;
    std::array<Turn, 2> turns;
    std::array<Term, 4> terms;
  };

  struct Node {
    Int3 velocity;
    Int3 spin;
    Int3 start_velocity;
    Int3 start_spin;
    int length = 0;
    bool is_listed = false;
  };

  struct Unknown {
    const Row* row;
    i64 aim;
    i64 pressing;
    Int3 across;
  };

  void prepare(const ContactSet& set, std::uint32_t contact);
  void list_points(const Problem& problem);
  [[nodiscard]] int finest_unit(const Problem& problem, const Twists* velocities) const;
  void load(const Problem& problem, const Twists* velocities, int unit);
  void store(Problem& problem, int unit, Twists& changes) const;
  class Arithmetic;
  /// Whether any impulse changed by more than rounding.
  template <bool HasFriction>
  bool sweep(bool backwards);
  void apply_impulses();

  std::vector<Row> rows_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> listed_;
  std::vector<Unknown> unknowns_;
  bool is_out_of_range_ = false;
};

}  // namespace hooke::detail::contact
