#pragma once

#include <optional>

#include "bodies/axis.hpp"
#include "hooke/constraint_row.hpp"

namespace hooke::detail {

/// @throws std::invalid_argument
void check_row(const ConstraintRow& row);

/// One row during a substep. Every response comes down to λ ← clamp(m_λ λ + m_v v + b).
class SolverRow {
 public:
  SolverRow() = default;
  /// At the start of the substep, before Predict.
  SolverRow(const ConstraintRow& row, SolverBody& body0, SolverBody& body1, Scaled h);

  [[nodiscard]] const Axis& axis() const { return axis_; }
  [[nodiscard]] Scaled inverse_mass() const { return w_; }
  [[nodiscard]] Scaled impulse() const { return lambda_; }
  [[nodiscard]] bool is_active() const { return active_; }
  void drop() { active_ = false; }

  /// Whether it is a hard row with nothing but its equation: no limit, bounce or kept bias.
  [[nodiscard]] bool is_plain_equality() const { return plain_equality_; }
  /// Whether it is a hard row with no limit.
  [[nodiscard]] bool is_bond() const { return active_ && is_hard_ && !min_ && !max_; }

  /// After the springs and before any row is solved.
  void decide_bounce(Substep& step);
  void solve(Effect effect, Substep& step);

 private:
  struct Bounce {
    Scaled bias;
    Scaled gap;  // e/h
    int side;    // 1 or −1 for a one-sided row, else 0
    bool is_event;
  };

  void set_limits(const ConstraintRow& row, Scaled h);
  void set_hard(const ConstraintRow& row, Scaled h);
  void set_spring(const ConstraintRow& row, Scaled h);
  void set_model(const ConstraintRow& row, Scaled h);
  [[nodiscard]] int side() const;

  Axis axis_;
  Scaled w_;
  Scaled lambda_;
  Scaled lambda_gain_;
  Scaled speed_gain_;
  Scaled position_bias_;
  Scaled velocity_bias_;
  std::optional<Scaled> min_;
  std::optional<Scaled> max_;
  std::optional<Bounce> bounce_;
  bool active_ = false;
  bool once_ = false;
  bool is_hard_ = false;
  bool plain_equality_ = false;
};

}  // namespace hooke::detail
