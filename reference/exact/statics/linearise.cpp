// A structure's equations where it stands, and how far they are from balance.

#include <algorithm>
#include <cmath>

#include "exact/statics/structure.hpp"

namespace reference::statics {
namespace {

// What assembling the stiffness and solving with it are worth, beside the factor.
constexpr double kOperationsAnEntry = 200;

}  // namespace

// An island that nothing holds is seen from its centre of mass.
void Structure::fall_freely(Linearisation& at) const {
  const auto falls = [&](Index i) {
    return !is_supported_[islands_[i / 3]] && !layout_.blocks[i / 3].is_turn;
  };
  const auto total_of = [&](Index i) { return 3 * islands_[i / 3] + i % 3; };
  Values falling = Values::Zero(layout_.size());
  for (Index i = 0; i < layout_.size(); ++i) falling[i] = falls(i) ? 1 : 0;
  const Values shares = at.mass * falling;
  std::vector<long double> forces(layout_.size());
  std::vector<long double> masses(layout_.size());
  for (Index i = 0; i < layout_.size(); ++i) {
    if (!falls(i)) continue;
    forces[total_of(i)] += at.force[i];
    masses[total_of(i)] += shares[i];
  }
  for (Index i = 0; i < layout_.size(); ++i) {
    if (falls(i)) falling[i] = static_cast<double>(forces[total_of(i)] / masses[total_of(i)]);
  }
  at.force -= at.mass * falling;
}

// The reactions are those with which the structure would start to move from rest.
Values Structure::reactions_to(const Values& force, const Linearisation& at) {
  if (at.hard.rows.empty()) return {};
  HardRows at_rest = at.hard;
  for (HardRow& row : at_rest.rows) {
    if (row.error > kTouching && std::isfinite(row.lo)) row.hi = row.lo;
    if (row.error < -kTouching && std::isfinite(row.hi)) row.lo = row.hi;
    row.error = 0;
  }
  prepare_projection(projector_, at.masses, std::move(at_rest));
  const auto start = projector_.solve(force);
  return start ? start->lambda : Values::Zero(std::ssize(at.hard.rows));
}

// For the tangent, which a false stress must not reach through a pin and a joint either.
Values Structure::foreseen_reactions(const Linearisation& at) {
  System foreseen{at.force, at.force_size};
  for (const Solid& solid : solids_) solid.add_foreseen_excess(foreseen);
  return reactions_to(foreseen.force, at);
}

// Joints pass stiffness from body to body, so a mechanism has one rate throughout. Before anything
// resists its loads, that is the rate of a pendulum of the model's size.
void Structure::measure(Linearisation& at) {
  const Values weights = at.masses.cwiseSqrt().cwiseInverse();
  at.rates = weights.cwiseProduct(at.stiffness.cwiseAbs() * weights);
  const Values loads = largest_of_island(weights.cwiseProduct(at.force_size));
  Values swings = Values::Zero(layout_.size());
  for (Index i = 0; i < layout_.size(); ++i) {
    const bool is_turn = layout_.blocks[i / 3].is_turn;
    swings[i] = loads[i] * weights[i] / (is_turn ? 1 : mechanism_.extent());
    reach_[i] = std::max(reach_[i], is_turn ? 1 : std::abs(travel_[i]));
  }
  const Values shared = largest_of_island(of_bodies_.cwiseProduct(at.rates.cwiseMax(swings)));
  const Values any = largest_of_island(at.rates.cwiseMax(swings));
  for (Index i = 0; i < layout_.size(); ++i) {
    if (of_bodies_[i] != 0) at.rates[i] = shared[i];
    if (at.rates[i] == 0) at.rates[i] = any[i] > 0 ? any[i] : 1;
  }

  for (const Solid& solid : solids_) solid.nodes().add_reach(reach_);
  const Values terms =
      largest_of_island(weights.cwiseProduct(at.force_size + at.stiffness.cwiseAbs() * reach_));
  for (Index i = 0; i < layout_.size(); ++i) {
    const double share = at.force[i] == 0 ? 0 : weights[i] * std::abs(at.force[i]) / terms[i];
    if (share <= at.imbalance) continue;
    at.imbalance = std::isnan(share) ? HUGE_VAL : share;
    at.worst_block = i / 3;
  }
}

Linearisation Structure::linearise() {
  Linearisation at;
  at.force = at.force_size = Values::Zero(layout_.size());
  layout_.pattern().swap(at.stiffness);
  ledger_.charge({0, kOperationsAnEntry * static_cast<double>(at.stiffness.nonZeros())});
  at.mass = mass();
  at.masses = at.mass.diagonal();
  at.hard = mechanism_.hard_rows(layout_.size());
  const bool has_led_solids = std::ranges::any_of(solids_, &Solid::is_led);
  // The particles that a body carries may far outweigh it.
  if (has_led_solids) at.hard.weigh(at.masses);
  for (const Solid& solid : solids_) solid.add_to(at);
  mechanism_.add_forces(at);
  fall_freely(at);
  at.reactions = reactions_to(at.force, at);
  mechanism_.add_stiffness(has_led_solids ? foreseen_reactions(at) : at.reactions, at);
  at.force += at.hard.jacobian.transpose() * at.reactions;
  at.force_size += at.hard.jacobian.transpose().cwiseAbs() * at.reactions.cwiseAbs();
  measure(at);
  return at;
}

}  // namespace reference::statics
