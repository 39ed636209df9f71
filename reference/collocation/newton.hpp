#pragma once

// Defines the residuals of Stages, and Newton's method for them. Only stages.cpp includes it.

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "collocation/row_solver.hpp"
#include "collocation/stages.hpp"
#include "model/conversion.hpp"

namespace reference {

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
  matrix_.at[stage].turnings[index] = {To::of(orientation_after(moves_[stage][index], index)),
                                       To::of(spin)};
}

template <class Real>
void Stages<Real>::find_residuals(const Plan<Real>& plan, bool linearises) {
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
    if (linearises && matrix_.needs(stage)) {
      mechanism_.differentiate(plan, forces, closes_, matrix_.at[stage].tangent);
      ++linearisations_;
    }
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

// Rows that contradict each other push against one another without end. Only the one that reaches a
// limit first, on the way from forces that were sound, lets go.
template <class Real>
bool Stages<Real>::yield_to_contradiction(Plan<Real>& plan, const std::vector<Real>& sound) {
  RowPlan<Real>* first = nullptr;
  RowPlan<Real> yielded;
  Real soonest{};
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (!plan[i].holds()) continue;
    RowPlan<Real> row = plan[i];
    row.regime = row.regime_of(forces_[0][i], Real(0));
    if (row.holds() || forces_[0][i] == sound[i]) continue;
    const Real share = (row.limit() - sound[i]) / (forces_[0][i] - sound[i]);
    if (first != nullptr && share >= soonest) continue;
    first = &plan[i];
    yielded = row;
    soonest = share;
  }
  if (first == nullptr) return false;
  *first = yielded;
  forces_[0] = sound;
  return true;
}

/// `doubt` is how far the stage may still be from the solution, as a share of the island's size.
template <class Real>
bool Stages<Real>::switch_regimes(Plan<Real>& plan, double doubt, bool one_at_a_time) {
  load(0);
  mechanism_.read_rows();
  bool switched = false;
  for (std::size_t i = 0; i < plan.size() && !(switched && one_at_a_time); ++i) {
    RowPlan<Real>& row = plan[i];
    if (!row.can_switch()) continue;
    const RowLaw<Real>& law = mechanism_.law(i);
    const Real gap((16 * mechanism_.epsilon + doubt) * mechanism_.size_of(i));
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
  is_firm_ = softness <= redundant_softness(mechanism_.epsilon);
  return matrix_.factorise(static_cast<double>(h_), each);
}

template <class Real>
bool Stages<Real>::linearise(const Plan<Real>& plan) {
  find_residuals(plan, true);
  return factorise(plan, Regimes::kept, redundant_softness(mechanism_.epsilon));
}

/// How many rounds cost as much as a new matrix.
template <class Real>
double Stages<Real>::rounds_per_matrix() {
  constexpr bool kIsHardware = std::is_floating_point_v<Real>;
  if (mechanism_.meshes.elements == 0) return kIsHardware ? 6 : 3;
  const auto cells = static_cast<double>(mechanism_.meshes.elements);
  const auto stages = static_cast<double>(count());
  const double tangents = 8000 * cells * (matrix_.is_decoupled() ? 1 : stages);
  return 2 + (matrix_.factor_work() + tangents) /
                 (matrix_.solve_work() + (kIsHardware ? 400 : 40000) * cells * stages);
}

/// A mesh's matrix is dear, and is kept from step to step until the rounds that it has cost would
/// have paid for a new one.
template <class Real>
bool Stages<Real>::keeps_matrix(const Plan<Real>& plan, Regimes regimes) {
  return mechanism_.meshes.elements > 0 && regimes == Regimes::kept &&
         extra_rounds_ < rounds_per_matrix() &&
         std::ranges::count(mechanism_.redundant, true) == 0 &&
         matrix_.fits(static_cast<double>(h_), [&](std::size_t row) { return plan[row].holds(); });
}

template <class Real>
bool Stages<Real>::solve(Plan<Real>& plan, Regimes regimes, int rounds) {
  const bool is_kept = keeps_matrix(plan, regimes);
  const std::int64_t before = linearisations_;
  const bool is_solved = iterate(plan, regimes, rounds, !is_kept);
  if (linearisations_ > before) {
    fresh_rounds_ = rounds_;
    extra_rounds_ = 0;
  }
  fresh_rounds_ = std::min(fresh_rounds_, rounds_);
  extra_rounds_ += is_solved && regimes == Regimes::kept ? rounds_ - fresh_rounds_ : HUGE_VAL;
  return is_solved;
}

template <class Real>
bool Stages<Real>::iterate(Plan<Real>& plan, Regimes regimes, int rounds, bool renews) {
  const double epsilon = mechanism_.epsilon;
  const double firmest = redundant_softness(epsilon);
  const bool is_free = regimes == Regimes::free;
  const bool softens = closes_ ||
                       (is_free && std::ranges::any_of(plan, &RowPlan<Real>::can_switch)) ||
                       std::ranges::count(mechanism_.redundant, true) > 0;
  const int switchable =
      is_free ? static_cast<int>(std::ranges::count_if(plan, &RowPlan<Real>::can_switch)) : 0;

  find_gains();
  last_ = {};
  double softness = softens ? std::max(1e-4, firmest) : firmest;
  double travel = 1;  // since the matrix was made
  bool converged = start_.empty();
  std::vector<Real> sound_forces = forces_[0];
  bool is_contradicted = false;
  int switches = 0;
  int setbacks = 0;
  for (rounds_ = 0; rounds_ < rounds + 8 * switchable; ++rounds_) {
    const double doubt =
        converged || rounds_ == 0 ? 0 : last_.move * std::min(1.0, 4 * last_.move) + 2 * last_.give;
    if (switchable > 0 &&
        (is_contradicted ? yield_to_contradiction(plan, sound_forces)
                         : switch_regimes(plan, doubt, switches > 8 + switchable))) {
      ++switches;
      is_contradicted = converged = false;
      last_ = {};
      renews = true;
    } else if (converged) {
      return true;
    }
    find_residuals(plan, renews);
    if (renews && !factorise(plan, regimes, softness)) return false;
    const Correction step = find_correction();
    if (!std::isfinite(step.size())) return false;
    // A row that agrees with the others gives by δ times the correction, or not much more.
    if (!is_contradicted) sound_forces = forces_[0];
    is_contradicted = step.give > std::max(16 * epsilon, std::min(1.0, 1e6 * softness) * step.move);

    // An error in the poses is one in the velocities too, so it is held to the step's own motion.
    const bool is_first = last_.move == HUGE_VAL;
    const double rate = is_first ? 1 : step.size() / last_.size();
    const bool is_stalled = has_stalled(step) && (softness == firmest || step.give <= 16 * epsilon);
    if (rate > 1 && !is_stalled && (renews || matrix_.is_decoupled()) &&
        ++setbacks > rounds / 8 + switches)
      return false;
    if (rate > 1 && !is_stalled && !renews && travel > 1e-14) {
      renews = true;  // and the step of the old matrix is not taken
      continue;
    }
    correct(1 / std::max(1.0, step.turn));
    const double goal = epsilon * std::max(motion(), epsilon) / 16;
    converged = is_stalled || step.size() <= 4 * epsilon ||
                (step.size() * rate <= goal && step.give <= 4 * epsilon);
    last_ = step;
    if (converged && !is_free) return true;
    is_contradicted = is_contradicted && !converged;

    travel = (renews ? 0 : travel) + step.move;
    const double expected = renews ? std::min(rate, 10 * step.size()) : is_first ? 0 : rate;
    renews = matrix_.is_decoupled()
                 ? travel >= 1 && expected > 0.3
                 : (travel > 1e-14 || softness > firmest) &&
                       step.size() * std::pow(expected, rounds_per_matrix()) > goal;
    if (renews) softness = std::max(firmest, std::min(softness / 16, std::pow(step.size(), 1.5)));
  }
  return false;
}

}  // namespace reference
