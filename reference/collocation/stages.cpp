#include "collocation/stages.hpp"

#include <algorithm>

#include "collocation/newton.hpp"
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
void Stages<Real>::carry_on(const Real& time, const Real& h, const std::vector<Real>& present) {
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
    // Carried on, what rounding has set redundant rows against each other with would grow.
    for (std::size_t row = 0; row < present.size(); ++row) {
      if (mechanism_.redundant[row]) forces_[i][row] = present[row];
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

template class Stages<float>;
template class Stages<double>;
template class Stages<long double>;
template class Stages<Precise>;

}  // namespace reference
