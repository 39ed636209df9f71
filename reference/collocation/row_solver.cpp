#include "collocation/row_solver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "math/precise.hpp"
#include "model/conversion.hpp"

namespace reference {
namespace {

/// The same bodies with one mass and one moment; or none, if theirs are within a factor of 1,000.
std::vector<Six> evened(std::vector<Six> masses) {
  double mass = 0;
  double moment = 0;
  const auto moment_of = [](const Six& body) { return std::max({body[3], body[4], body[5]}); };
  for (const Six& body : masses) {
    mass = std::max(mass, body[0]);
    moment = std::max(moment, moment_of(body));
  }
  bool are_alike = true;
  for (Six& body : masses) {
    const double turning = body[3] > 0 ? moment : 0;
    are_alike = are_alike && 1000 * body[0] >= mass && 1000 * moment_of(body) >= turning;
    body = {mass, mass, mass, turning, turning, turning};
  }
  return are_alike ? std::vector<Six>() : masses;
}

}  // namespace

template <class Real>
RowSolver<Real>::RowSolver(Mechanism<Real>& mechanism)
    : mechanism_(mechanism),
      skeleton_{mechanism.skeleton.masses, mechanism.skeleton.links, {}, mechanism.skeleton.rows},
      matrix_(skeleton_, 1),
      roots_(mechanism.rows.size()) {}

template <class Real>
double RowSolver<Real>::size_of_gaps(const std::vector<Real>& gaps) const {
  double size = 0;
  for (const std::size_t i : held_)
    size = std::max(size, std::abs(static_cast<double>(gaps[i])) / roots_[i]);
  return size;
}

template <class Real>
double RowSolver<Real>::size_of_forces(const std::vector<Real>& p) const {
  double size = 0;
  for (std::size_t i = 0; i < p.size(); ++i)
    size = std::max(size, std::abs(static_cast<double>(p[i])) * roots_[i]);
  return size;
}

/// (S + δ W)⁻¹ b, with S = J M⁻¹ Jᵀ over the rows that hold and W its diagonal.
template <class Real>
std::vector<double> RowSolver<Real>::divide(const std::vector<double>& b) {
  std::vector<double> unknowns(matrix_.size());
  for (const std::size_t i : held_) unknowns[matrix_.row_index(i)] = b[i];
  matrix_.solve(unknowns);
  std::vector<double> p(b.size());
  for (const std::size_t i : held_) p[i] = unknowns[matrix_.row_index(i)];
  return p;
}

// N = δ (S + δ W)⁻¹ W keeps forces that balance one another, and all but removes any others. So
// what it leaves of irregular forces shows which rows are redundant.
template <class Real>
bool RowSolver<Real>::find_redundant() {
  std::vector<double> probe(roots_.size());
  for (const std::size_t i : held_) probe[i] = std::sin(1 + static_cast<double>(i * i)) / roots_[i];
  for (int round = 0; round < 2; ++round) {
    for (const std::size_t i : held_) probe[i] *= softness_ * square(roots_[i]);
    probe = divide(probe);
  }
  for (std::size_t i = 0; i < probe.size(); ++i)
    mechanism_.redundant[i] = std::abs(probe[i]) * roots_[i] > 1e-5;
  return std::ranges::count(mechanism_.redundant, true) > 0;
}

template <class Real>
bool RowSolver<Real>::factorise() {
  using To = Conversion<double, Real>;
  const auto six = [](const RigidBody<Real>& body, const Vector<Real>& along,
                      const Vector<Real>& about) {
    const Vector<double> own = rotate_back(To::of(body.orientation), To::of(about));
    return Six{To::of(along.x), To::of(along.y), To::of(along.z), own.x, own.y, own.z};
  };
  std::vector<RowTangent>& tangents = matrix_.at[0].tangent.rows;
  tangents.assign(roots_.size(), {});
  for (const std::size_t i : held_) {
    const Reading<Real>& j = mechanism_.rows[i].reading;
    const RowLaw<Real>& row = mechanism_.law(i);
    const std::array jacobian{six(row.a(), -j.linear, -j.angular_a),
                              six(row.b(), j.linear, j.angular_b)};
    tangents[i] = {.holds = true, .jacobian = jacobian, .pose = jacobian};
  }
  const auto attempt = [&] {
    if (!matrix_.factorise(1, std::vector(roots_.size(), softness_))) return false;
    for (const std::size_t i : held_) roots_[i] = std::sqrt(matrix_.inverse_mass(i));
    return true;
  };
  const auto find_softness = [&] {
    return find_redundant() ? redundant_softness(mechanism_.epsilon) : StageMatrix::kFirm;
  };
  if (!attempt()) return false;
  double needed = find_softness();
  // The rows of light links under a heavy load look redundant. Those that are, are so at any
  // masses.
  if (auto masses = needed > StageMatrix::kFirm ? evened(skeleton_.masses) : std::vector<Six>();
      !masses.empty()) {
    skeleton_.masses.swap(masses);
    if (attempt()) needed = find_softness();
    skeleton_.masses.swap(masses);
    softness_ = needed;
    return attempt();
  }
  return std::exchange(softness_, needed) == needed || attempt();
}

/// J M⁻¹ Jᵀ p, for the hard rows.
template <class Real>
std::vector<Real> RowSolver<Real>::effect_of(const std::vector<Real>& p) {
  ++mechanism_.evaluations;
  mechanism_.clear_forces();
  mechanism_.add_row_forces(p);
  for (RigidBody<Real>& body : mechanism_.world.bodies) {
    body.force *= body.inverse_mass;
    body.torque = body.spin_from(body.torque);
  }
  std::vector<Real> effect(p.size());
  for (std::size_t i = 0; i < p.size(); ++i) {
    if (mechanism_.law(i).is_hard())
      effect[i] = mechanism_.law(i).response(mechanism_.rows[i].reading);
  }
  return effect;
}

/// Changes p until gaps + S p is zero on the rows that hold, or with δ W p added if `softened`.
/// Returns what is left of that, as a share of the problem's size.
template <class Real>
double RowSolver<Real>::refine(const std::vector<Real>& gaps, bool softened, std::vector<Real>& p) {
  std::vector<double> b(p.size());
  double first = 0;
  double last = HUGE_VAL;
  for (int round = 0;; ++round) {
    remainders_ = effect_of(p);
    for (std::size_t i = 0; i < p.size(); ++i) remainders_[i] += gaps[i];
    for (const std::size_t i : held_) {
      if (softened) remainders_[i] += compliances_[i] * p[i];
      b[i] = static_cast<double>(remainders_[i]);
    }
    const double size = size_of_gaps(remainders_);
    if (round == 0) first = size;
    const double rounding = 2 * mechanism_.epsilon * std::max(first, size_of_forces(p));
    if (!(size < 0.8 * last) || size <= rounding || round == 200)
      return first > 0 ? size / first : 0;
    last = size;
    const std::vector<double> change = divide(b);
    for (const std::size_t i : held_) p[i] -= Real(change[i]);
  }
}

// The part of P that does nothing is the limit of N's powers on it.
template <class Real>
void RowSolver<Real>::remove_self_stress() {
  compliances_.resize(roots_.size());
  for (const std::size_t i : held_)
    compliances_[i] = Real(softness_) * mechanism_.law(i).inverse_mass(mechanism_.rows[i].reading);
  const std::vector<Real> kept = remainders_;
  const double negligible = mechanism_.epsilon * size_of_forces(result_);
  for (int pass = 0; pass < 4; ++pass) {
    std::vector<Real> idle = result_;
    double change = HUGE_VAL;
    for (double last = HUGE_VAL; change > negligible && change <= last / 2;) {
      std::vector<Real> gaps(idle.size());
      for (const std::size_t i : held_) gaps[i] = -compliances_[i] * idle[i];
      std::vector<Real> before = std::exchange(idle, std::vector<Real>(idle.size()));
      refine(gaps, true, idle);
      for (std::size_t i = 0; i < idle.size(); ++i) before[i] -= idle[i];
      last = std::exchange(change, size_of_forces(before));
    }
    if (size_of_forces(idle) <= negligible) break;
    for (const std::size_t i : held_) result_[i] -= idle[i];
  }
  remainders_ = kept;
}

// Rows that contradict each other have huge forces, whose signs tell which must let go. The other
// rows' remainders then mean nothing.
template <class Real>
std::vector<std::size_t> RowSolver<Real>::misplaced(const std::vector<Real>& gaps,
                                                    bool is_met) const {
  const double leeway =
      256 * mechanism_.epsilon * std::max(size_of_gaps(gaps), size_of_forces(result_));
  std::vector<std::size_t> wrong;
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    const RowPlan<Real>& row = (*plan_)[i];
    if (!row.can_switch()) continue;
    if (row.holds()
            ? row.regime_of(result_[i], Real(is_met ? leeway / roots_[i] : 0)) != Regime::holding
            : is_met && row.margin(remainders_[i]) < -Real(leeway * roots_[i])) {
      wrong.push_back(i);
    }
  }
  return wrong;
}

// Block principal pivoting, which falls back on Murty's rule of the least index, sure to end, while
// it gains nothing (Júdice and Pires 1994).
template <class Real>
bool RowSolver<Real>::solve(const std::vector<Real>& gaps, Plan<Real>& plan, Sharing sharing) {
  plan_ = &plan;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const bool is_idle = !plan[i].can_switch() && !plan[i].holds();
    const auto w = [&] { return mechanism_.law(i).inverse_mass(mechanism_.rows[i].reading); };
    roots_[i] = is_idle ? 0 : plan[i].holds() ? 1 : std::sqrt(static_cast<double>(w()));
  }
  std::size_t fewest = plan.size() + 1;
  for (std::size_t round = 0, idle_rounds = 0; round < 50 + 20 * plan.size(); ++round) {
    held_.clear();
    result_.assign(plan.size(), Real(0));
    for (std::size_t i = 0; i < plan.size(); ++i) {
      if (plan[i].holds())
        held_.push_back(i);
      else
        result_[i] = plan[i].limit();
    }
    remainders_ = gaps;
    if (held_.empty()) mechanism_.redundant.assign(plan.size(), false);
    if (!held_.empty() && !factorise()) return false;
    const bool is_met = refine(gaps, false, result_) < std::max(1e-6, 1024 * mechanism_.epsilon) ||
                        softness_ == StageMatrix::kFirm;
    if (is_met && sharing == Sharing::least && softness_ > StageMatrix::kFirm) remove_self_stress();

    std::vector<std::size_t> wrong = misplaced(gaps, is_met);
    if (wrong.empty()) return is_met;
    idle_rounds = wrong.size() < fewest ? 0 : idle_rounds + 1;
    fewest = std::min(fewest, wrong.size());
    if (idle_rounds > 3) wrong.resize(1);
    for (const std::size_t i : wrong)
      plan[i].regime = plan[i].holds() ? plan[i].regime_of(result_[i], Real(0)) : Regime::holding;
  }
  return false;
}

template <class Real>
void RowSolver<Real>::apply_as_impulses() {
  mechanism_.clear_forces();
  mechanism_.add_row_forces(result_);
  for (RigidBody<Real>& body : mechanism_.world.bodies) {
    body.velocity += body.inverse_mass * body.force;
    body.angular_velocity += body.spin_from(body.torque);
  }
}

template class RowSolver<float>;
template class RowSolver<double>;
template class RowSolver<long double>;
template class RowSolver<Precise>;

}  // namespace reference
