#include "collocation/stages.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "collocation/row_solver.hpp"
#include "math/precise.hpp"
#include "model/conversion.hpp"

namespace reference {

template <class Real>
Stages<Real>::Stages(Mechanism<Real>& mechanism, std::size_t count)
    : mechanism_(mechanism),
      tableau_(Tableau<Real>::of(count)),
      matrix_(mechanism.skeleton, count),
      moves_(count, std::vector<Coordinates<Real>>(mechanism.dynamic())),
      gains_(moves_),
      unknowns_(matrix_.size()) {}

template <class Real>
void Stages<Real>::take_start(const Real& time, const Real& h) {
  time_ = time;
  h_ = h;
  closes_ = false;
  slopes_ = tableau_.inverse;
  for (std::vector<Real>& row : slopes_) {
    for (Real& entry : row) entry /= h;
  }
  const auto& bodies = mechanism_.world.bodies;
  start_.assign(bodies.begin(), bodies.begin() + std::ssize(moves_[0]));
  start_spins_.clear();
  for (const BodyState<Real>& body : start_)
    start_spins_.push_back(rotate_back(body.orientation, body.angular_velocity));
  first_moment_ = mechanism_.moment();
  moments_.clear();
  for (const Real& c : tableau_.c) moments_.push_back(mechanism_.moment_at(time + c * h));
}

template <class Real>
void Stages<Real>::begin(const Real& time, const Real& h, const std::vector<Real>& forces) {
  take_start(time, h);
  forces_.assign(count(), forces);
  for (std::size_t i = 0; i < count(); ++i) {
    const Real span = tableau_.c[i] * h;
    for (std::size_t body = 0; body < start_.size(); ++body) {
      const Vector<Real> half = span / 2 * start_spins_[body];
      const Real squared = squared_norm(half);
      const Quaternion<Real> turn{squared * (squared / 12 - 1) / 2, (1 - squared / 6) * half};
      moves_[i][body] = {span * start_[body].velocity, start_[body].orientation * turn};
    }
  }
}

template <class Real>
void Stages<Real>::carry_on(const Real& time, const Real& h) {
  const Changes moves = moves_;
  const Table<Real> forces = forces_;
  const std::vector<Real> at_start = tableau_.weights_at((time - time_) / h_);
  for (std::size_t i = 0; i < count(); ++i) {
    const Real theta = (time - time_ + tableau_.c[i] * h) / h_;
    const std::vector<Real> weights = tableau_.weights_at(theta);
    std::ranges::fill(moves_[i], Coordinates<Real>{});
    std::ranges::fill(forces_[i], Real(0));
    for (std::size_t j = 0; j < count(); ++j) {
      const Real rise = weights[j] - at_start[j];
      for (std::size_t body = 0; body < start_.size(); ++body)
        moves_[i][body].add(rise, moves[j][body], turns(body));
      // The forces have no value at the start, so their polynomial is of one degree less.
      const Real share = weights[j] * tableau_.c[j] / theta;
      for (std::size_t row = 0; row < forces[j].size(); ++row)
        forces_[i][row] += share * forces[j][row];
    }
  }
  take_start(time, h);
}

template <class Real>
void Stages<Real>::begin_closing() {
  take_start(Real(0), Real(1));
  closes_ = true;
  moments_ = {first_moment_};
  forces_.assign(1, std::vector<Real>(mechanism_.rows.size()));
  std::ranges::fill(moves_[0], Coordinates<Real>{});
}

template <class Real>
Coordinates<Real> Stages<Real>::slope_at(const Changes& changes, std::size_t stage,
                                         std::size_t body) const {
  Coordinates<Real> slope;
  for (std::size_t j = 0; j < count(); ++j)
    slope.add(slopes_[stage][j], changes[j][body], turns(body));
  return slope;
}

template <class Real>
Quaternion<Real> Stages<Real>::orientation_after(const Coordinates<Real>& move,
                                                 std::size_t body) const {
  const Quaternion<Real>& q = start_[body].orientation;
  return {q.w + move.angular.w, q.vec + move.angular.vec};
}

// The velocities that the poses imply. That a spin has no scalar part is one of the equations.
template <class Real>
void Stages<Real>::find_gains() {
  for (std::size_t i = 0; i < count(); ++i) {
    for (std::size_t body = 0; body < start_.size(); ++body) {
      Coordinates<Real>& gain = gains_[i][body] = slope_at(moves_, i, body);
      if (!closes_) gain.linear -= start_[body].velocity;
      if (!turns(body)) continue;
      const Quaternion<Real> q = orientation_after(moves_[i][body], body);
      const Real factor = 2 / (q.w * q.w + squared_norm(q.vec));
      const Quaternion<Real> spin = conjugate(q) * gain.angular;
      gain.angular = {factor * spin.w, factor * spin.vec};
      if (!closes_) gain.angular.vec -= start_spins_[body];
    }
  }
}

// Closing leaves v and Ω as they are.
template <class Real>
void Stages<Real>::put(const std::vector<Coordinates<Real>>& moves,
                       const std::vector<Coordinates<Real>>& gains) {
  for (std::size_t i = 0; i < start_.size(); ++i) {
    RigidBody<Real>& body = mechanism_.world.bodies[i];
    body.position = start_[i].position + moves[i].linear;
    body.velocity = closes_ ? start_[i].velocity : start_[i].velocity + gains[i].linear;
    if (!body.turnable) continue;
    body.orientation = normalised(orientation_after(moves[i], i));
    body.angular_velocity = rotate(
        body.orientation, closes_ ? start_spins_[i] : start_spins_[i] + gains[i].angular.vec);
  }
}

template <class Real>
void Stages<Real>::load_start() {
  mechanism_.enter(first_moment_);
  for (std::size_t i = 0; i < start_.size(); ++i)
    static_cast<BodyState<Real>&>(mechanism_.world.bodies[i]) = start_[i];
}

template <class Real>
void Stages<Real>::load(std::size_t stage) {
  mechanism_.enter(moments_[stage]);
  put(moves_[stage], gains_[stage]);
}

template <class Real>
void Stages<Real>::load_at(const Real& theta) {
  if (theta == 1) return load(count() - 1);
  const std::vector<Real> weights = tableau_.weights_at(theta);
  std::vector<Coordinates<Real>> moves(start_.size());
  std::vector<Coordinates<Real>> gains(start_.size());
  for (std::size_t j = 0; j < count(); ++j) {
    for (std::size_t body = 0; body < start_.size(); ++body) {
      moves[body].add(weights[j], moves_[j][body], turns(body));
      gains[body].add(weights[j], gains_[j][body], turns(body));
    }
  }
  mechanism_.enter(mechanism_.moment_at(time_ + theta * h_));
  put(moves, gains);
}

template <class Real>
Real Stages<Real>::largest_spin() const {
  Real largest = 0;
  for (const auto& stage : gains_) {
    for (std::size_t body = 0; body < stage.size(); ++body) {
      const Vector<Real>& gain = stage[body].angular.vec;
      largest = std::max(largest, squared_norm(closes_ ? gain : start_spins_[body] + gain));
    }
  }
  return sqrt(largest);
}

// M V′ − f − Jᵀ λ, with the torque in the body's frame.
template <class Real>
void Stages<Real>::find_body_residual(std::size_t stage, std::size_t index) {
  using To = Conversion<double, Real>;
  const RigidBody<Real>& body = mechanism_.world.bodies[index];
  const Coordinates<Real> acceleration = slope_at(gains_, stage, index);
  double* residual = unknowns_.data() + matrix_.body_index(index, stage);
  const Vector<Real> force = body.given.mass * acceleration.linear - body.force;
  for (std::size_t i = 0; i < 3; ++i) residual[i] = To::of(force[i]);
  if (!body.turnable) return;

  const Vector<Real>& inertia = *body.given.inertia;
  Quaternion<Real> spin = gains_[stage][index].angular;
  Vector<Real> torque =
      scale(inertia, acceleration.angular.vec) - rotate_back(body.orientation, body.torque);
  if (!closes_) {
    spin.vec += start_spins_[index];
    torque += cross(spin.vec, scale(inertia, spin.vec));
  }
  for (std::size_t i = 0; i < 3; ++i) residual[3 + i] = To::of(torque[i]);
  residual[6] = To::of(spin.w);
  matrix_.turnings[index][stage] = {To::of(orientation_after(moves_[stage][index], index)),
                                    To::of(spin)};
}

template <class Real>
void Stages<Real>::find_residuals(const Plan<Real>& plan, bool linearises) {
  linearisations_ += linearises;
  for (std::size_t stage = 0; stage < count(); ++stage) {
    load(stage);
    mechanism_.read_rows(&plan);
    std::vector<Real>& forces = forces_[stage];
    for (std::size_t row = 0; row < plan.size(); ++row) {
      if (!plan[row].holds()) forces[row] = plan[row].limit();
      unknowns_[matrix_.row_index(row) + stage] =
          plan[row].holds()
              ? static_cast<double>(mechanism_.residual(row, forces[row]) - plan[row].goal)
              : 0;
    }
    closes_ ? mechanism_.clear_forces() : mechanism_.apply_forces();
    mechanism_.add_row_forces(forces);
    for (std::size_t body = 0; body < start_.size(); ++body) find_body_residual(stage, body);
    if (linearises) mechanism_.differentiate(plan, forces, closes_, matrix_.tangents[stage]);
  }
}

template <class Real>
auto Stages<Real>::find_correction() -> Correction {
  matrix_.solve(unknowns_);
  if (!std::ranges::all_of(unknowns_, [](double x) { return std::isfinite(x); })) return {};
  Correction step{.move = 0};
  for (std::size_t body = 0; body < start_.size(); ++body) {
    for (std::size_t stage = 0; stage < count(); ++stage) {
      const double* change = unknowns_.data() + matrix_.body_index(body, stage);
      for (std::size_t i = 0; i < 3; ++i) step.move = std::max(step.move, std::abs(change[i]));
      for (std::size_t i = 3; turns(body) && i < 7; ++i)
        step.turn = std::max(step.turn, std::abs(change[i]));
    }
  }
  step.move = std::max(step.move / mechanism_.length(), step.turn);
  for (std::size_t row = 0; row < mechanism_.rows.size(); ++row)
    step.give = std::max(step.give, matrix_.give(row, unknowns_) / mechanism_.size_of(row));
  return step;
}

template <class Real>
void Stages<Real>::correct(double share) {
  const auto entry = [&](std::size_t index) { return Real(-share * unknowns_[index]); };
  for (std::size_t stage = 0; stage < count(); ++stage) {
    for (std::size_t body = 0; body < start_.size(); ++body) {
      const std::size_t at = matrix_.body_index(body, stage);
      Coordinates<Real>& move = moves_[stage][body];
      move.linear += {entry(at), entry(at + 1), entry(at + 2)};
      if (!turns(body)) continue;
      const Quaternion<Real> turn{entry(at + 6), {entry(at + 3), entry(at + 4), entry(at + 5)}};
      move.add(Real(0.5), {{}, orientation_after(move, body) * turn}, true);
    }
    for (std::size_t row = 0; row < mechanism_.rows.size(); ++row)
      forces_[stage][row] += entry(matrix_.row_index(row) + stage);
  }
  find_gains();
}

/// How far the step goes, as a share of the island's size.
template <class Real>
double Stages<Real>::motion() const {
  using To = Conversion<double, Real>;
  double largest = 0;
  for (const Coordinates<Real>& move : moves_.back()) {
    largest = std::max(
        {largest, norm(To::of(move.linear)) / mechanism_.length(), norm(To::of(move.angular.vec))});
  }
  return largest;
}

// Short levers, heavy loads and singular poses magnify rounding, and a loop whose numbers were
// written to 16 digits never closes further than that. Such corrections stop shrinking.
template <class Real>
bool Stages<Real>::has_stalled(const Correction& step) const {
  const double epsilon = mechanism_.epsilon;
  return step.size() > last_.size() / 2 &&
         step.move <= std::max({std::pow(epsilon, 2.0 / 3), 4096 * epsilon, 0x1p-50}) &&
         step.give <= std::max(0x1p-42 / mechanism_.length(), 16 * epsilon);
}

template <class Real>
bool Stages<Real>::is_nearly_solved() const {
  return last_.move <= 0x1p-24 && last_.give <= 0x1p-40 / mechanism_.length();
}

template <class Real>
double Stages<Real>::noise(const Plan<Real>& plan) {
  if (start_.empty()) return 0;
  find_residuals(plan, false);
  return find_correction().move;
}

template <class Real>
bool Stages<Real>::switch_regimes(Plan<Real>& plan, bool one_at_a_time) {
  if (std::ranges::none_of(plan, &RowPlan<Real>::can_switch)) return false;
  load(0);
  mechanism_.read_rows();
  bool switched = false;
  for (std::size_t i = 0; i < plan.size() && !(switched && one_at_a_time); ++i) {
    RowPlan<Real>& row = plan[i];
    if (!row.can_switch()) continue;
    const RowLaw<Real>& law = mechanism_.law(i);
    const Real gap(16 * mechanism_.epsilon * mechanism_.size_of(i));
    const Regime before = row.regime;
    if (row.holds()) {
      const Real w = law.inverse_mass(mechanism_.rows[i].reading);
      row.regime = row.regime_of(forces_[0][i], w > 0 ? gap / (h_ * h_ * w) : Real(0));
    } else {
      const Real leeway =
          law.is_rigid()
              ? gap
              : gap * (law.rate_weight() / h_ + (law.is_hard() ? 0 : law.drive.stiffness));
      if (row.margin(mechanism_.residual(i, row.limit()) - row.goal) < -leeway)
        row.regime = Regime::holding;
    }
    switched = switched || row.regime != before;
  }
  return switched;
}

// Away from the solution, redundant rows disagree by the square of the distance, and would be set
// against each other by that over δ. So they start soft. Rows that may come to hold, and those of
// open joints, are not yet known to be redundant or not.
template <class Real>
bool Stages<Real>::factorise(const Plan<Real>& plan, Regimes regimes, double softness) {
  std::vector<double> each(plan.size(), StageMatrix::kFirm);
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (mechanism_.redundant[i] || closes_ || (regimes == Regimes::free && plan[i].can_switch()))
      each[i] = softness;
  }
  return matrix_.factorise(static_cast<double>(h_), each);
}

template <class Real>
bool Stages<Real>::solve(Plan<Real>& plan, Regimes regimes, int rounds) {
  // How many rounds cost as much as a new matrix.
  constexpr double kReuse = std::is_floating_point_v<Real> ? 6 : 3;
  const double epsilon = mechanism_.epsilon;
  const double firmest = redundant_softness(epsilon);
  const bool is_free = regimes == Regimes::free;
  const bool softens = is_free || std::ranges::count(mechanism_.redundant, true) > 0;
  const int switchable =
      is_free ? static_cast<int>(std::ranges::count_if(plan, &RowPlan<Real>::can_switch)) : 0;

  find_gains();
  last_ = {};
  double softness = softens ? std::max(1e-4, firmest) : firmest;
  double travel = 0;  // since the matrix was made
  bool renews = true;
  bool converged = start_.empty();
  Table<Real> sound_forces = forces_;
  for (int round = 0, switches = 0, setbacks = 0; round < rounds + 8 * switchable; ++round) {
    if (is_free && switch_regimes(plan, switches > 8 + switchable)) {
      // Rows that contradicted each other have left huge forces.
      if (last_.give > last_.move / 1024) forces_ = sound_forces;
      ++switches;
      last_ = {};
      renews = true;
    } else if (converged) {
      return true;
    }
    find_residuals(plan, renews);
    if (renews && !factorise(plan, regimes, softness)) return false;
    const Correction step = find_correction();
    if (!std::isfinite(step.size())) return false;
    if (is_free && last_.give <= last_.move / 1024) sound_forces = forces_;
    correct(1 / std::max(1.0, step.turn));

    // An error in the poses is one in the velocities too, so it is held to the step's own motion.
    const double goal = epsilon * std::max(motion(), epsilon) / 16;
    const double rate = round == 0 || last_.move == HUGE_VAL ? 1 : step.size() / last_.size();
    converged = step.size() <= 4 * epsilon ||
                (step.size() * rate <= goal && step.give <= 4 * epsilon) ||
                (has_stalled(step) && (softness == firmest || step.give <= 16 * epsilon));
    last_ = step;
    if (converged && !is_free) return true;
    if (renews && rate > 1 && ++setbacks > rounds / 8 + switches) return false;

    travel = (renews ? 0 : travel) + step.move;
    const double expected = std::min(rate, renews ? 10 * step.size() : 1);
    renews =
        (travel > 1e-14 || softness > firmest) && step.size() * std::pow(expected, kReuse) > goal;
    if (renews) softness = std::max(firmest, std::min(softness / 16, std::pow(step.size(), 1.5)));
  }
  return false;
}

template class Stages<float>;
template class Stages<double>;
template class Stages<long double>;
template class Stages<Precise>;

}  // namespace reference
