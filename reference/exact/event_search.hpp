#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "collocation/island.hpp"
#include "exact/polynomial.hpp"
#include "exact/root.hpp"

namespace reference {

/// A smooth quantity that is positive for as long as a row may keep its regime, or a spring holds.
struct Guard {
  enum class Kind {
    force,   ///< of a hard row that holds, from its limit `bound`
    gap,     ///< of a hard row at a limit: its error, or a motor's slip
    spring,  ///< a spring row's unclamped force, from its limit `bound`
    overload
  };

  Kind kind;
  std::size_t index;  ///< of the row or the spring
  Regime bound = Regime::holding;
};

/// Finds the first event in a step that has been solved, however briefly its guard is negative.
template <class Real>
class EventSearch {
 public:
  struct Finding {
    enum class Kind {
      none,
      unresolved,  ///< a guard varies too fast for a step this long
      suspect,     ///< there may be an event near θ, but the step is not dense
      event
    };

    Kind kind = Kind::none;
    Real theta = 1;
    Guard guard{};
  };

  /// The island's nearness says by how much a gap or a slip must pass 0 to count.
  EventSearch(Island<Real>& island, Stages<Real>& stages, const Plan<Real>& plan, double h)
      : island_(island), mechanism_(island.mechanism), stages_(stages), plan_(plan), h_(h) {}

  Finding first(bool is_dense) {
    const std::vector<Guard> guards = list_guards();
    const Table<Real> samples = sample(guards);
    Finding found;
    for (std::size_t i = 0; i < guards.size(); ++i) {
      Finding next = search(guards[i], samples[i], is_dense, found.theta);
      if (next.kind == Finding::Kind::unresolved) return next;
      if (next.kind != Finding::Kind::none && next.theta <= found.theta) found = next;
    }
    return found;
  }

  /// What the rounding of the rows' state can make of a spring row's force.
  static Real force_tolerance(const Island<Real>& island, std::size_t row) {
    const RowLaw<Real>& law = island.mechanism.law(row);
    return (law.drive.stiffness * Real(island.gap_tolerance(row)) +
            law.drive.damping * Real(island.rate_tolerance(row))) /
           law.force_scale(island.mechanism.rows[row].reading) / 2;
  }

 private:
  [[nodiscard]] std::vector<Guard> list_guards() const {
    std::vector<Guard> guards;
    for (std::size_t i = 0; i < plan_.size(); ++i) {
      const RowPlan<Real>& row = plan_[i];
      if (!row.can_switch()) continue;
      const bool is_hard = mechanism_.law(i).is_hard();
      const Guard::Kind kind = !is_hard      ? Guard::Kind::spring
                               : row.holds() ? Guard::Kind::force
                                             : Guard::Kind::gap;
      if (row.lo && row.regime != Regime::high) guards.push_back({kind, i, Regime::low});
      if (row.hi && row.regime != Regime::low) guards.push_back({kind, i, Regime::high});
    }
    for (std::size_t i = 0; i < mechanism_.world.springs.size(); ++i) {
      if (mechanism_.world.springs[i].can_break()) guards.push_back({Guard::Kind::overload, i});
    }
    return guards;
  }

  [[nodiscard]] Real inside(const Guard& guard, const Real& force) const {
    const RowPlan<Real>& row = plan_[guard.index];
    return guard.bound == Regime::low ? force - *row.lo : *row.hi - force;
  }

  /// At the mechanism's present state, in which a hard row's force is `force`.
  [[nodiscard]] Real value_of(const Guard& guard, const Real& force) const {
    const std::size_t i = guard.index;
    switch (guard.kind) {
      case Guard::Kind::force:
        return inside(guard, force);
      case Guard::Kind::gap:
        return plan_[i].margin(mechanism_.residual(i, force));
      case Guard::Kind::spring:
        return Real(plan_[i].holds() ? 1 : -1) * inside(guard, mechanism_.spring_force(i));
      case Guard::Kind::overload:
        break;
    }
    // In squares, which are smooth where the load is zero.
    const SpringLink<Real>& spring = mechanism_.world.springs[i];
    const Real& most = *spring.given.break_force;
    const Real load = spring.given.stiffness * spring.extension();
    return most > 0 ? (most - load * load / most) / 2 : -abs(load);
  }

  [[nodiscard]] Real force_at(std::size_t row, const Real& theta) const {
    const Tableau<Real>& tableau = stages_.tableau();
    const std::vector<Real> weights = theta > 0 ? tableau.weights_at(theta) : tableau.to_start;
    Real sum = 0;
    for (std::size_t i = 0; i < weights.size(); ++i)
      sum +=
          (theta > 0 ? weights[i] * tableau.c[i] / theta : weights[i]) * stages_.forces()[i][row];
    return sum;
  }

  Real value_at(const Guard& guard, const Real& theta) {
    if (guard.kind == Guard::Kind::force) return inside(guard, force_at(guard.index, theta));
    stages_.load_at(theta);
    mechanism_.read_rows();
    return value_of(guard, Real(0));
  }

  /// [guard][node]
  Table<Real> sample(const std::vector<Guard>& guards) {
    Table<Real> samples(guards.size());
    for (std::size_t node = 0; !guards.empty() && node <= stages_.count(); ++node) {
      node == 0 ? stages_.load_start() : stages_.load(node - 1);
      mechanism_.read_rows();
      for (std::size_t i = 0; i < guards.size(); ++i) {
        const std::size_t row = guards[i].index;
        const Real force = guards[i].kind != Guard::Kind::force ? Real(0)
                           : node == 0                          ? force_at(row, Real(0))
                                                                : stages_.forces()[node - 1][row];
        samples[i].push_back(value_of(guards[i], force));
      }
    }
    return samples;
  }

  /// How far below 0 rounding and the tolerance may take a guard.
  [[nodiscard]] double tolerance_of(const Guard& guard) const {
    const std::size_t i = guard.index;
    switch (guard.kind) {
      case Guard::Kind::force:
        return force_noise(i);
      case Guard::Kind::gap:
        return mechanism_.law(i).is_motor() ? island_.rate_tolerance(i)
                                            : island_.gap_tolerance(i) / 2;
      case Guard::Kind::spring:
        return static_cast<double>(force_tolerance(island_, i));
      case Guard::Kind::overload:
        break;
    }
    return static_cast<double>(mechanism_.world.springs[i].given.stiffness) *
           island_.nearness.gap_share * mechanism_.length();
  }

  /// A stage's force is a second derivative of rounded poses, and may move the whole island.
  [[nodiscard]] double force_noise(std::size_t row) const {
    const double length = mechanism_.length();
    double inertia = 0;
    for (const Six& masses : mechanism_.skeleton.masses) {
      inertia += mechanism_.law(row).is_angular()
                     ? masses[0] * square(length) + masses[3] + masses[4] + masses[5]
                     : masses[0] * length;
    }
    return 4 * mechanism_.epsilon * inertia *
           square(square(static_cast<double>(stages_.count())) / h_);
  }

  /// A force that passes its limit by a share ε, briefly, moves things by a share ε² or less.
  [[nodiscard]] double negligible_force() const {
    double largest = 0;
    for (const Real& force : stages_.forces().back())
      largest = std::max(largest, std::abs(static_cast<double>(force)));
    return std::sqrt(island_.nearness.gap_share) / 128 * largest;
  }

  static std::vector<double> coefficients_of(const Table<Real>& basis,
                                             const std::vector<Real>& values) {
    std::vector<double> result;
    for (const std::vector<Real>& weights : basis) {
      Real sum = result.empty() ? values[0] : Real(0);
      for (std::size_t i = 1; i < values.size(); ++i) sum += weights[i] * (values[i] - values[0]);
      result.push_back(static_cast<double>(sum));
    }
    return result;
  }

  Finding search(const Guard& guard, const std::vector<Real>& values, bool is_dense,
                 const Real& before) {
    const std::size_t s = stages_.count();
    const std::vector<double> a = coefficients_of(stages_.tableau().chebyshev, values);
    double spread = 0;
    for (std::size_t k = 1; k <= s; ++k) spread += std::abs(a[k]);
    const double wobble = std::abs(a[s]) + std::abs(a[s - 1]);
    const double tail = wobble + std::abs(a[s - 2]);
    // That is by how much a polynomial can miss a corner, such as a near miss makes in a distance.
    const double doubt = 2 * static_cast<double>(s) * tail;
    if (a[0] > spread + doubt) return {};

    const Polynomial curve{coefficients_of(stages_.tableau().powers, values)};
    const std::vector<double> extremes = curve.extremes();
    if (std::ranges::all_of(extremes, [&](double theta) { return curve(theta) > doubt; }))
      return {};
    // A stage's forces and velocities are off by about their last coefficients.
    const bool is_force = guard.kind == Guard::Kind::force;
    const bool is_slip = guard.kind == Guard::Kind::gap && mechanism_.law(guard.index).is_motor();
    const double least = tolerance_of(guard);
    const double tolerance = least + (is_force || is_slip ? 4 * wobble : 0);
    if (is_force && wobble > least + negligible_force()) {
      const double lowest = curve(std::ranges::min(extremes, {}, curve));
      if (lowest > -tolerance && lowest < wobble) return {Finding::Kind::unresolved};
    }
    if (tail > tolerance && doubt > spread / 32) return {Finding::Kind::unresolved};
    if (is_dense) return locate(guard, extremes, Real(tolerance), before);

    const double level = 2 * wobble - (is_force ? tolerance : least);
    for (std::size_t i = 0; i < extremes.size(); ++i) {
      if (curve(extremes[i]) >= level) continue;
      return {Finding::Kind::suspect,
              Real(i == 0 ? 0 : curve.crossing(level, extremes[i - 1], extremes[i]))};
    }
    return {};
  }

  /// The event is where the guard passes 0. But if it has not been clearly positive, it is where it
  /// becomes clearly negative: so time moves on even while a row cannot make up its mind.
  Finding locate(const Guard& guard, const std::vector<double>& extremes, const Real& tolerance,
                 const Real& before) {
    std::optional<Real> positive;
    for (std::size_t i = 0; i < extremes.size(); ++i) {
      const Real theta(extremes[i]);
      const Real value = value_at(guard, theta);
      if (value > tolerance) positive = theta;
      if (positive && *positive > before) return {};
      if (!(value < -tolerance)) continue;
      if (i == 0) return {Finding::Kind::event, theta, guard};
      const Real level = positive ? Real(0) : -tolerance;
      const auto above = [&](const Real& at) { return value_at(guard, at) - level; };
      const Real low = positive.value_or(Real(extremes[i - 1]));
      return {Finding::Kind::event,
              root_between(above, low, theta, Real(4 * mechanism_.epsilon) * theta), guard};
    }
    return {};
  }

  Island<Real>& island_;
  Mechanism<Real>& mechanism_;
  Stages<Real>& stages_;
  const Plan<Real>& plan_;
  double h_;
};

}  // namespace reference
