#include "collocation/island.hpp"

#include <algorithm>

#include "laws/spring_law.hpp"
#include "math/precise.hpp"

namespace reference {

template <class Real>
Island<Real>::Island(const IslandModel<Real>& island, double precision)
    : members(island.members),
      mechanism(island.model, precision),
      forces(mechanism.rows.size()),
      solver_(mechanism) {
  mechanism.read_rows();
}

template <class Real>
double Island<Real>::gap_tolerance(std::size_t row) const {
  return std::max(nearness.gap, nearness.gap_share * mechanism.size_of(row));
}

template <class Real>
double Island<Real>::rate_tolerance(std::size_t row) const {
  return std::max(nearness.rate,
                  nearness.rate_share * (mechanism.law(row).is_angular() ? 1 : mechanism.length()));
}

template <class Real>
bool Island<Real>::touches(std::size_t row) const {
  const RowLaw<Real>& law = mechanism.law(row);
  return law.is_hard() && law.acts() && abs(mechanism.rows[row].error) <= Real(gap_tolerance(row));
}

template <class Real>
RowPlan<Real> Island<Real>::present_plan(std::size_t row) const {
  RowPlan<Real> plan = mechanism.own_plan(row);
  const RowLaw<Real>& law = mechanism.law(row);
  if (!law.acts() || !law.is_limited()) return plan;
  if (!law.is_hard()) {
    plan.regime = plan.regime_of(mechanism.spring_force(row), Real(0));
  } else if (const RowState<Real>& state = mechanism.rows[row];
             !touches(row) || abs(state.slip) > Real(rate_tolerance(row))) {
    const bool is_past = (touches(row) ? state.slip : state.error) > 0;
    if (is_past ? plan.lo : plan.hi) plan.regime = is_past ? Regime::low : Regime::high;
  }
  if (plan.holds() && !plan.can_switch()) plan.regime = Regime::low;
  return plan;
}

template <class Real>
Plan<Real> Island<Real>::present_plan() const {
  Plan<Real> plan;
  for (std::size_t i = 0; i < forces.size(); ++i) plan.push_back(present_plan(i));
  return plan;
}

template <class Real>
std::vector<Real> Island<Real>::slips() const {
  std::vector<Real> result;
  for (const RowState<Real>& row : mechanism.rows) result.push_back(row.slip);
  return result;
}

/// A finite limit of force allows no impulse on its side.
template <class Real>
RowPlan<Real> Island<Real>::impulsive_plan(std::size_t row) const {
  RowPlan<Real> plan = mechanism.own_plan(row);
  if (plan.lo) plan.lo = Real(0);
  if (plan.hi) plan.hi = Real(0);
  if (plan.lo || plan.hi) plan.regime = plan.lo ? Regime::low : Regime::high;
  return plan;
}

template <class Real>
void Island<Real>::close(const Plan<Real>* held) {
  mechanism.read_rows();
  Plan<Real> plan(forces.size());
  bool is_open = false;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (!mechanism.law(i).is_rigid()) continue;
    plan[i] = held != nullptr && (*held)[i].holds() ? RowPlan<Real>::equality() : impulsive_plan(i);
    const Real& error = mechanism.rows[i].error;
    const Real gap = plan[i].holds()        ? abs(error)
                     : plan[i].can_switch() ? -plan[i].margin(error)
                                            : 0;
    is_open = is_open || gap > Real(32 * mechanism.epsilon * mechanism.size_of(i));
  }
  if (is_open) close_to(plan, 0);
}

template <class Real>
void Island<Real>::close_to(const Plan<Real>& plan, int depth) {
  Stages<Real>& stage = single_stage();
  Plan<Real> tried = plan;
  stage.begin_closing();
  const bool is_closed =
      (stage.solve(tried, Stages<Real>::Regimes::free, 64) || stage.is_nearly_solved()) &&
      stage.largest_spin() <= 1;
  if (!is_closed && depth == 20) throw failure("the joints cannot be closed", tried, 0);
  is_closed ? stage.load(0) : stage.load_start();
  mechanism.count_turns(Real(0));
  mechanism.read_rows();
  if (is_closed) return;

  Plan<Real> halfway = plan;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const Real gap = mechanism.rows[i].error - plan[i].goal;
    if (plan[i].holds() || plan[i].margin(gap) < 0) halfway[i].goal += gap / 2;
  }
  close_to(halfway, depth + 1);
  close_to(plan, depth + 1);
}

/// Guesses them for a projection. Returns whether no impulse is needed.
template <class Real>
bool Island<Real>::choose_regimes(const std::vector<Real>& gaps, Plan<Real>& plan) {
  mechanism.take_sizes();
  bool is_reached = true;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    RowPlan<Real>& row = plan[i];
    if (!row.holds() && !row.can_switch()) continue;
    const Real rounding(mechanism.epsilon * mechanism.pace() *
                        (mechanism.law(i).is_angular() ? 1 : mechanism.length()));
    const bool is_past = row.lo && *row.lo == 0 && gaps[i] > rounding;
    const bool is_short = row.hi && *row.hi == 0 && gaps[i] < -rounding;
    row.regime = is_past ? Regime::low : is_short ? Regime::high : Regime::holding;
    is_reached = is_reached && (is_past || is_short || abs(gaps[i]) <= 4 * rounding);
  }
  return is_reached;
}

/// Returns false if the aims contradict each other.
template <class Real>
bool Island<Real>::find_impulses(const std::vector<Real>& gaps, Plan<Real>& plan) {
  if (solver_.solve(gaps, plan, RowSolver<Real>::Sharing::any)) return true;
  // What is left may be only the rounding of gaps that were small already.
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (plan[i].holds() && !(abs(solver_.remainders()[i]) <= Real(rate_tolerance(i)))) return false;
  }
  return true;
}

template <class Real>
void Island<Real>::apply_impulses() {
  solver_.apply_as_impulses();
  for (std::size_t i = 0; i < forces.size(); ++i) {
    const RowLaw<Real>& law = mechanism.law(i);
    mechanism.rows[i].slip =
        law.rate(mechanism.rows[i].reading) - law.aim(mechanism.curve_of(law.curve));
  }
}

/// With no bounce. Aims that contradict each other are left for the stages to fail on.
template <class Real>
void Island<Real>::reach(Plan<Real> plan) {
  const std::vector<Real> gaps = slips();
  if (!choose_regimes(gaps, plan) && find_impulses(gaps, plan)) apply_impulses();
}

template <class Real>
int Island<Real>::strike() {
  Plan<Real> limits;
  Plan<Real> unlimited(forces.size());
  bool may_bounce = false;
  for (std::size_t i = 0; i < forces.size(); ++i) {
    if (limits.emplace_back(impulsive_plan(i)).holds()) unlimited[i] = limits.back();
    may_bounce = may_bounce || (mechanism.law(i).restitution > 0 && touches(i));
  }
  if (may_bounce) project(unlimited);
  return project(std::move(limits), slips(), Real(0));
}

/// Whether the impulses that have been found, with `h` times the forces, would make energy.
template <class Real>
bool Island<Real>::makes_energy(const std::vector<Real>& before, const std::vector<Real>& gaps,
                                const Real& h) const {
  Real twice_gain = 0;
  Real size = 0;
  for (std::size_t i = 0; i < forces.size(); ++i) {
    if (!mechanism.law(i).is_one_sided() || !touches(i)) continue;
    const Real impulse = h * forces[i] + solver_.result()[i];
    twice_gain +=
        impulse * (before[i] + mechanism.rows[i].slip + (solver_.remainders()[i] - gaps[i]));
    size += abs(impulse * before[i]);
  }
  return twice_gain > Real(std::max(0x1p-30, 256 * mechanism.epsilon)) * size;
}

template <class Real>
int Island<Real>::project(Plan<Real> limits, const std::vector<Real>& before, const Real& h) {
  std::vector<Real> gaps = slips();
  int bounces = 0;
  for (std::size_t i = 0; i < limits.size(); ++i) {
    const RowLaw<Real>& law = mechanism.law(i);
    if (!touches(i)) {
      limits[i] = {};
    } else if (law.is_one_sided() && law.restitution > 0) {
      const Real approach = law.drive.min_force ? -before[i] : before[i];
      if (approach <= std::max(law.bounce_threshold, Real(rate_tolerance(i)))) continue;
      gaps[i] += law.restitution * before[i];
      ++bounces;
    }
  }
  if (bounces > 0) {
    Plan<Real> plan = limits;
    choose_regimes(gaps, plan);
    if (find_impulses(gaps, plan) && !makes_energy(before, gaps, h)) {
      apply_impulses();
      return bounces;
    }
  }
  reach(std::move(limits));
  return 0;
}

template <class Real>
Plan<Real> Island<Real>::as_equalities(const Plan<Real>& plan) const {
  Plan<Real> held(plan.size());
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (plan[i].holds() && mechanism.law(i).is_hard()) held[i] = RowPlan<Real>::equality();
  }
  return held;
}

template <class Real>
void Island<Real>::project(const Plan<Real>& plan) {
  reach(as_equalities(plan));
}

template <class Real>
bool Island<Real>::can_share(const Plan<Real>& plan, const std::vector<Real>& exerted,
                             const Real& h) {
  const Plan<Real> held = as_equalities(plan);
  Plan<Real> changes = held;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (!held[i].holds()) continue;
    if (plan[i].lo) changes[i].lo = *plan[i].lo - exerted[i];
    if (plan[i].hi) changes[i].hi = *plan[i].hi - exerted[i];
    changes[i].regime = changes[i].regime_of(Real(0), Real(0));
  }
  const std::vector<bool> redundant = mechanism.redundant;
  solver_.solve(std::vector<Real>(plan.size()), changes, RowSolver<Real>::Sharing::any);
  mechanism.redundant = redundant;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (held[i].holds() && !(h * abs(solver_.remainders()[i]) <= Real(rate_tolerance(i))))
      return false;
  }
  return true;
}

template <class Real>
void Island<Real>::find_redundant(const Plan<Real>& plan) {
  Plan<Real> held = as_equalities(plan);
  solver_.solve(std::vector<Real>(plan.size()), held, RowSolver<Real>::Sharing::any);
}

template <class Real>
std::vector<Real> Island<Real>::react(Plan<Real>& plan) {
  Plan<Real> unknown(plan.size());
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const RowLaw<Real>& law = mechanism.law(i);
    if (law.is_hard() && plan[i].holds()) {
      unknown[i] = plan[i];
      forces[i] = 0;
    } else {
      RowPlan<Real> row = plan[i];
      if (!law.is_hard() && law.acts())
        row.regime = row.regime_of(mechanism.spring_force(i), Real(0));
      forces[i] = row.holds() ? mechanism.spring_force(i) : row.limit();
    }
  }
  std::vector<Real> gaps(plan.size());
  if (std::ranges::none_of(
          plan, [&](const RowPlan<Real>& row) { return row.holds() || row.can_switch(); }))
    return gaps;

  // Each body's force and torque become its acceleration, as it would be without the unknown rows.
  mechanism.apply_forces();
  mechanism.add_row_forces(forces);
  for (RigidBody<Real>& body : mechanism.world.bodies) {
    body.force = body.given.curve
                     ? mechanism.curve_of(body.given.curve).curvature * body.given.shift
                     : body.inverse_mass * body.force;
    if (body.turnable) {
      const Vector<Real> spin = rotate_back(body.orientation, body.angular_velocity);
      body.torque += rotate(body.orientation, cross(scale(*body.given.inertia, spin), spin));
    }
    body.torque = body.spin_from(body.torque);
  }
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const RowLaw<Real>& law = mechanism.law(i);
    if (law.is_hard())
      gaps[i] = law.response(mechanism.rows[i].reading) + law.drift(mechanism.curve_of(law.curve));
  }

  solver_.solve(gaps, unknown, RowSolver<Real>::Sharing::least);
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (!mechanism.law(i).is_hard() || !plan[i].holds()) continue;
    plan[i] = unknown[i];
    const Regime regime = plan[i].regime_of(solver_.result()[i], Real(0));
    forces[i] = regime == Regime::holding ? solver_.result()[i]
                : regime == Regime::low   ? *plan[i].lo
                                          : *plan[i].hi;
  }
  return solver_.remainders();
}

template <class Real>
State<Real> Island<Real>::state() {
  State<Real> result = mechanism.state(forces);
  for (std::size_t i = 0; i < result.springs.size(); ++i)
    result.springs[i].force = add_spring_forces(mechanism.world.springs[i]).tension();
  mechanism.meshes.report_pins(result, mechanism.moment().curves, mechanism.moment().time);
  return result;
}

template <class Real>
Stages<Real>& Island<Real>::single_stage() {
  return single_stage_ ? *single_stage_ : single_stage_.emplace(mechanism, 1);
}

template <class Real>
NoConvergence Island<Real>::failure(const char* trouble, const Plan<Real>& plan, double h) const {
  return {trouble, members.in_whole(mechanism.culprit(plan, h))};
}

template <class Real>
std::int64_t Island<Real>::matrix_work() const {
  return solver_.work() + (single_stage_ ? single_stage_->matrix().work() : 0);
}

template class Island<float>;
template class Island<double>;
template class Island<long double>;
template class Island<Precise>;

}  // namespace reference
