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

  /// Takes `sweeps` sweeps from the problem's impulses, and adds what they do to `changes`. The
  /// velocities start as `velocities`, or at zero without. They hold the impulses already unless
  /// `applies_impulses`.
  void run(Problem& problem, const Twists* velocities, bool applies_impulses, int sweeps,
           Twists& changes);

 private:
  /// mantissa · 2^−shift.
  struct Factor {
    i64 mantissa = 0;
    int shift = 1;

    Factor() = default;
    explicit Factor(Scaled value);
  };

  struct Term {
    std::uint32_t point;
    i64 weight;
    Factor gain;
  };

  struct Turn {
    std::uint32_t body;
    int shift;  ///< of the product with the inverse inertia; 0 if no impulse turns it
    Int3 arm;
  };

  struct Row {
    Int3 normal;
    Int3 coupling;  ///< the part of W n across n
    Factor normal_mass;
    Factor tangent_mass;
    Factor friction;
    int mobility = 0;  ///< the power of two that turns its impulses into speeds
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
  /// Whether any impulse changed by more than rounding.
  template <bool HasFriction>
  bool sweep();
  [[nodiscard]] Int3 rate(const Row& row);
  void apply(const Row& row, const Int3& impulse);
  [[nodiscard]] Int3 along(const Int3& direction, i64 length, const Int3& plus);
  /// Zero for what is out of range, which it notes.
  [[nodiscard]] i64 kept(i128 value);

  std::vector<Row> rows_;
  std::vector<Node> nodes_;
  std::vector<BlockMat::Rows> inverse_inertias_;
  std::vector<std::uint32_t> listed_;
  std::vector<Unknown> unknowns_;
  bool is_out_of_range_ = false;
};

}  // namespace hooke::detail::contact
