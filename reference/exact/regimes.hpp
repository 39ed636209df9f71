#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "exact/event_search.hpp"

namespace reference {

/// Decides how an island goes on from an instant at which something has happened.
template <class Real>
class Regimes {
 public:
  /// What was left out of the motion.
  struct Neglect {
    double gap = 0;       ///< by which a row was struck early, as a share of its size
    double speed = 0;     ///< of bounces too small to follow
    double duration = 0;  ///< for which they would have gone on
  };

  explicit Regimes(Island<Real>& island)
      : island_(island), mechanism_(island.mechanism), plan_(island.present_plan()) {}

  [[nodiscard]] Plan<Real>& plan() { return plan_; }

  /// Closes the joints, applies the impacts, and chooses each row's regime. `fired` is the guard
  /// that ended the last step, if one did. Rows that have let go stay so until time has moved on,
  /// or redundant ones could hand a load to and fro for ever.
  Neglect settle(const std::optional<Guard>& fired, bool has_moved_on) {
    neglect_ = {};
    if (has_moved_on) released_.clear();
    if (fired && fired->kind == Guard::Kind::force) released_.push_back(*fired);
    island_.close();
    const std::vector<Real> before = island_.slips();
    strike();
    for (std::size_t i = 0; i < plan_.size(); ++i) {
      // A slip has not come to its end if an impulse has changed it, now or just before.
      const bool is_jolted = mechanism_.law(i).is_motor() &&
                             (!has_moved_on || abs(mechanism_.rows[i].slip - before[i]) >
                                                   Real(island_.rate_tolerance(i)));
      const bool is_fired =
          fired && fired->kind != Guard::Kind::overload && fired->index == i && !is_jolted;
      choose(i, is_fired ? fired : std::nullopt);
    }
    for (bool stopped = true; stopped;) stopped = end_small_bounces(island_.react(plan_));
    for (const Link& link : mechanism_.linkage.links) release_doubled_motors(link);
    island_.close(&plan_);
    island_.project(plan_);
    return neglect_;
  }

  /// With every row that is at rest against its target holding, as reactions need.
  [[nodiscard]] Plan<Real> resting_plan() const {
    Plan<Real> plan = plan_;
    for (std::size_t i = 0; i < plan.size(); ++i) {
      if (plan[i].can_switch() && is_at_rest(i)) plan[i].regime = Regime::holding;
    }
    return plan;
  }

 private:
  [[nodiscard]] bool is_at_rest(std::size_t row) const {
    return island_.touches(row) &&
           abs(mechanism_.rows[row].slip) <= Real(island_.rate_tolerance(row));
  }

  /// Rows within 2⁻⁴⁰ of their targets are struck together, in any arithmetic, as under radau.
  void strike() {
    const Nearness usual = island_.nearness;
    island_.nearness.gap = 0x1p-40;
    for (std::size_t i = 0; i < plan_.size(); ++i) {
      if (!island_.touches(i)) continue;
      const double gap = std::abs(static_cast<double>(mechanism_.rows[i].error));
      neglect_.gap = std::max(neglect_.gap, gap / mechanism_.size_of(i));
    }
    island_.strike();
    island_.nearness = usual;
  }

  // At its own event a row's state cannot tell its regime, so the guard does.
  void choose(std::size_t i, const std::optional<Guard>& fired) {
    RowPlan<Real>& row = plan_[i];
    if (!row.can_switch()) return;
    if (!mechanism_.law(i).is_hard()) {
      if (fired) row.regime = row.holds() ? fired->bound : Regime::holding;
      const Real force = mechanism_.spring_force(i);
      const Real leeway = EventSearch<Real>::force_tolerance(island_, i);
      const bool stands = row.holds() ? row.regime_of(force, leeway) == Regime::holding
                                      : row.margin(row.limit() - force) >= -leeway;
      if (!stands) row.regime = row.regime_of(force, Real(0));
      return;
    }
    row = island_.present_plan(i);
    for (const Guard& guard : released_) {
      if (guard.index == i && row.holds()) row.regime = guard.bound;
    }
    if (fired && fired->kind == Guard::Kind::gap && mechanism_.law(i).is_motor())
      row.regime = Regime::holding;
  }

  /// A row that would be pressed back before it had clearly left its target comes to rest on it.
  bool end_small_bounces(const std::vector<Real>& accelerations) {
    bool stopped = false;
    for (std::size_t i = 0; i < plan_.size(); ++i) {
      RowPlan<Real>& row = plan_[i];
      const RowLaw<Real>& law = mechanism_.law(i);
      if (row.holds() || !row.can_switch() || !law.is_rigid() || !island_.touches(i) ||
          is_at_rest(i))
        continue;
      const auto speed = static_cast<double>(row.margin(mechanism_.rows[i].slip));
      const auto pull = static_cast<double>(-row.margin(accelerations[i]));
      if (speed * speed >= 4 * pull * island_.gap_tolerance(i)) continue;
      const double kept = law.is_one_sided() ? static_cast<double>(law.restitution) : 1;
      neglect_.speed = std::max(neglect_.speed, speed);
      // Several stops can hand a bounce from one to another, and keep it up for far longer.
      const double relay = std::ranges::count_if(plan_, &RowPlan<Real>::can_switch) > 1 ? 1024 : 1;
      neglect_.duration =
          std::max(neglect_.duration, kept < 1 ? relay * 2 * speed / pull / (1 - kept) : HUGE_VAL);
      row.regime = Regime::holding;
      stopped = true;
    }
    if (stopped) island_.project(plan_);
    return stopped;
  }

  /// A stop and friction that both hold one coordinate say the same, but at the stages one says it
  /// of positions and the other of velocities, and they disagree. So the friction is put at the
  /// limit at which it would slip off the stop, which then lets go just when both would.
  void release_doubled_motors(const Link& link) {
    for (std::size_t i = link.first; i < link.end; ++i) {
      const RowLaw<Real>& motor = mechanism_.law(i);
      for (std::size_t j = link.first; motor.is_motor() && plan_[i].holds() && j < link.end; ++j) {
        const RowLaw<Real>& stop = mechanism_.law(j);
        if (!stop.is_rigid() || !plan_[j].holds() || (plan_[j].lo && plan_[j].hi) ||
            !stop.shares_coordinate_with(motor))
          continue;
        if (plan_[j].hi ? plan_[i].hi : plan_[i].lo)
          plan_[i].regime = plan_[j].hi ? Regime::high : Regime::low;
      }
    }
  }

  Island<Real>& island_;
  Mechanism<Real>& mechanism_;
  Plan<Real> plan_;
  std::vector<Guard> released_;
  Neglect neglect_;
};

}  // namespace reference
