#pragma once

// One island under radau, as docs/reference/radau.md defines it.

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "collocation/island.hpp"
#include "methods/event_speed.hpp"

namespace reference {

/// What happened in a substep.
struct Tally {
  int events = 0;
  int halvings = 0;
};

template <class Real>
class RadauIsland {
 public:
  explicit RadauIsland(const IslandModel<Real>& model)
      : island_(model, kEpsilon),
        mechanism_(island_.mechanism),
        stages_(mechanism_, model.model.settings.stages),
        kicks_(model.model.kicks) {
    std::ranges::stable_sort(kicks_, {}, &Kick<Real>::substep);
  }

  [[nodiscard]] Island<Real>& island() { return island_; }

  /// The substep of that number, from 0. The last of a frame leaves its state in `whole`.
  void substep(std::int64_t number, const Real& h, Tally& tally, State<Real>* whole) {
    const Real start = Real(number) * h;
    kick(number);
    begin(start, tally);
    advance(start, h, 0, tally);
    end(number, h, tally, whole);
  }

  // The parts of a substep, between which contacts come.

  void kick(std::int64_t number) {
    for (auto kick = std::ranges::lower_bound(kicks_, number, {}, &Kick<Real>::substep);
         kick != kicks_.end() && kick->substep == number; ++kick)
      mechanism_.world.bodies[kick->body].receive(*kick);
  }

  /// By the kicks whose own times are from `from`, and before `to`.
  void kick(const Real& from, const Real& to) {
    for (const Kick<Real>& kick : kicks_) {
      if (kick.time >= from && kick.time < to) mechanism_.world.bodies[kick.body].receive(kick);
    }
  }

  /// Step 1.
  void begin(const Real& start, Tally& tally) {
    mechanism_.enter(mechanism_.moment_at(start, Side::after));
    take_sizes();
    island_.close();
    tally.events += island_.strike();
    // Newton's method starts from these forces, and needs to know which rows are redundant.
    if (!std::exchange(has_reacted_, true)) react();
  }

  /// Steps 2 and 3, with their halvings.
  void advance(const Real& start, const Real& h, int depth, Tally& tally) {
    Plan<Real> plan = island_.present_plan();
    if (attempt(start, h, plan, tally)) return;
    if (depth == kDeepest)
      throw island_.failure("a substep did not converge, even when halved 20 times", plan,
                            static_cast<double>(h));
    ++tally.halvings;
    stages_.load_start();
    mechanism_.read_rows();
    advance(start, h / 2, depth + 1, tally);
    mechanism_.enter(mechanism_.moment_at(start + h / 2, Side::after));
    mechanism_.read_rows();
    advance(start + h / 2, h / 2, depth + 1, tally);
  }

  /// Step 3, after the island's single stage has been solved from the slips `before`. Returns
  /// false, and does nothing, if that turns a body too far.
  bool accept_single_stage(const std::vector<Real>& before, const Real& h, Tally& tally) {
    if (h * island_.single_stage().largest_spin() > kMostTurn) return false;
    accept(island_.single_stage(), h);
    tally.events += island_.project(impulses_left(h), before, h);
    return true;
  }

  [[nodiscard]] bool spins_too_fast(const Real& h) const {
    return std::ranges::any_of(mechanism_.world.bodies, [&](const RigidBody<Real>& body) {
      return h * norm(body.angular_velocity) > kMostTurn;
    });
  }

  /// Whether it has a spring, a spring row or a tetrahedron.
  [[nodiscard]] bool can_ring() const {
    return mechanism_.meshes.elements > 0 || !mechanism_.world.springs.empty() ||
           std::ranges::any_of(mechanism_.linkage.rows, [](const RowLaw<Real>& row) {
             return row.acts() && !row.is_hard();
           });
  }

  /// So far, as Survey::work counts it.
  [[nodiscard]] std::int64_t work() const {
    const std::size_t parts = 1 + mechanism_.world.bodies.size() + mechanism_.rows.size() +
                              mechanism_.world.springs.size() + mechanism_.meshes.elements;
    const std::int64_t tangents = stages_.linearisations() + island_.linearisations();
    return static_cast<std::int64_t>(parts) * (mechanism_.evaluations + 12 * tangents) +
           (stages_.matrix().work() + island_.matrix_work()) / 160;
  }

  /// Step 4, and the breaks.
  void end(std::int64_t number, const Real& h, Tally& tally, State<Real>* whole) {
    State<Real> own;
    if (whole != nullptr) {
      react();
      own = island_.state();
    }
    for (SpringLink<Real>& spring : mechanism_.world.springs) {
      if (!spring.can_break() || !(spring.overload() > 0)) continue;
      spring.snap(Real(number + 1) * h);
      ++tally.events;
    }
    if (whole != nullptr) end_frame(own, *whole);
  }

  /// With no forces.
  void report(State<Real>& whole) {
    mechanism_.read_rows();
    island_.members.put(mechanism_.state(std::vector<Real>(mechanism_.rows.size())), whole);
  }

  void continue_from(const State<Real>& whole, const Real& time) {
    mechanism_.take(island_.members.share_of(whole), time);
    mechanism_.held.clear();
    has_reacted_ = false;
  }

 private:
  using Regimes = typename Stages<Real>::Regimes;

  static constexpr double kEpsilon = [] {
    double epsilon = 2;
    for (int i = 0; i < std::numeric_limits<Real>::digits; ++i) epsilon /= 2;
    return epsilon;
  }();
  static constexpr double kMostTurn = 1 + std::max(0x1p-30, 64 * kEpsilon);
  static constexpr int kDeepest = 20;
  static constexpr int kRounds = 64;

  /// Float and double widen the method's tolerances to what they can resolve.
  void take_sizes() {
    mechanism_.take_sizes();
    island_.nearness = {0x1p-40, 64 * kEpsilon, kEventSpeed, 64 * kEpsilon * mechanism_.pace()};
  }

  void react() {
    Plan<Real> plan = island_.present_plan();
    island_.react(plan);
  }

  void end_frame(State<Real>& own, State<Real>& whole) {
    const World<Real>& world = mechanism_.world;
    mechanism_.damp(own);
    for (std::size_t i = 0; i < own.springs.size(); ++i)
      own.springs[i] = {own.springs[i].force, world.springs[i].broken, world.springs[i].break_time};
    island_.members.put(own, whole);
  }

  /// Steps 2 and 3. Returns false if the substep must be halved.
  bool attempt(const Real& start, const Real& h, Plan<Real>& plan, Tally& tally) {
    const std::vector<Real> before = island_.slips();
    stages_.begin(start, h, island_.forces);
    if (mechanism_.dynamic() > 0 && spins_too_fast(h)) return false;

    Plan<Real> acting = stages_.count() > 1 ? without_doubled_motors(plan) : plan;
    const bool converged = solve(stages_, acting, Regimes::kept);
    if (converged && h * stages_.largest_spin() > kMostTurn) return false;
    if (!converged && !may_contradict(plan)) return false;
    if (!converged || !keeps_regimes(plan, h)) {
      Stages<Real>& single = island_.single_stage();
      stages_.load_start();
      single.begin(start, h, island_.forces);
      return solve(single, plan, Regimes::free) && accept_single_stage(before, h, tally);
    }

    accept(stages_, h);
    if (stages_.count() > 1) {
      island_.project(plan);
    } else {
      tally.events += island_.project(impulses_left(h), before, h);
    }
    return true;
  }

  void accept(Stages<Real>& solved, const Real& h) {
    solved.load(solved.count() - 1);
    island_.forces = solved.forces().back();
    mechanism_.count_turns(h);
    mechanism_.read_rows();
    take_sizes();
  }

  /// A limited motor leaves the stages to a row with a target that holds the same coordinate. There
  /// the one holds a velocity and the other a position, and on a moving base they would disagree.
  [[nodiscard]] Plan<Real> without_doubled_motors(Plan<Real> plan) const {
    for (const Link& link : mechanism_.linkage.links) {
      for (std::size_t i = link.first; i < link.end; ++i) {
        const RowLaw<Real>& motor = mechanism_.law(i);
        for (std::size_t j = link.first; motor.is_motor() && motor.is_limited() && j < link.end;
             ++j) {
          const RowLaw<Real>& stop = mechanism_.law(j);
          if (plan[i].holds() && plan[j].holds() && stop.is_rigid() &&
              stop.shares_coordinate_with(motor))
            plan[i] = {};
        }
      }
    }
    return plan;
  }

  static bool solve(Stages<Real>& stages, Plan<Real>& plan, Regimes regimes) {
    return stages.solve(plan, regimes, kRounds) || stages.is_nearly_solved();
  }

  /// Whether a row that could let go holds what others hold too, as friction at rest does against a
  /// drive that starts from rest. Such regimes may have no solution, however short the substep.
  bool may_contradict(const Plan<Real>& plan) {
    stages_.load_start();
    mechanism_.read_rows();
    island_.find_redundant(plan);
    for (std::size_t i = 0; i < plan.size(); ++i) {
      if (plan[i].holds() && plan[i].can_switch() && mechanism_.redundant[i]) return true;
    }
    return false;
  }

  bool keeps_regimes(const Plan<Real>& plan, const Real& h) {
    if (std::ranges::none_of(plan, &RowPlan<Real>::can_switch)) return true;
    for (std::size_t stage = 0; stage < stages_.count(); ++stage) {
      stages_.load(stage);
      mechanism_.read_rows();
      const std::vector<Real>& forces = stages_.forces()[stage];
      bool must_share = false;
      for (std::size_t i = 0; i < plan.size(); ++i) {
        if (!plan[i].can_switch() || keeps_regime(i, plan[i], forces[i], h)) continue;
        if (!plan[i].holds() || !mechanism_.law(i).is_hard()) return false;
        must_share = true;
      }
      if (must_share && !island_.can_share(plan, forces, h)) return false;
    }
    return true;
  }

  [[nodiscard]] bool keeps_regime(std::size_t i, const RowPlan<Real>& row, const Real& force,
                                  const Real& h) const {
    const RowLaw<Real>& law = mechanism_.law(i);
    const RowState<Real>& state = mechanism_.rows[i];
    if (law.is_hard() && !row.holds()) {
      return law.is_motor() ? row.margin(state.slip) >= -Real(island_.rate_tolerance(i))
                            : row.margin(state.error) >= -Real(island_.gap_tolerance(i));
    }
    const Real w = law.inverse_mass(state.reading);
    if (!(w > 0)) return true;
    const Real leeway = Real(island_.rate_tolerance(i)) / (h * w);
    if (row.holds()) return row.regime_of(force, leeway) == Regime::holding;
    return row.margin(row.limit() - mechanism_.spring_force(i)) >= -leeway;
  }

  /// h lo ≤ h λ + P ≤ h hi
  [[nodiscard]] Plan<Real> impulses_left(const Real& h) const {
    Plan<Real> limits;
    for (std::size_t i = 0; i < island_.forces.size(); ++i) {
      RowPlan<Real>& row = limits.emplace_back(mechanism_.own_plan(i));
      if (row.lo) row.lo = h * (*row.lo - island_.forces[i]);
      if (row.hi) row.hi = h * (*row.hi - island_.forces[i]);
      if (row.lo && !row.can_switch()) row = {};
    }
    return limits;
  }

  Island<Real> island_;
  Mechanism<Real>& mechanism_;
  Stages<Real> stages_;
  std::vector<Kick<Real>> kicks_;
  bool has_reacted_ = false;
};

}  // namespace reference
