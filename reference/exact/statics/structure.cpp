#include "exact/statics/structure.hpp"

#include <algorithm>
#include <cmath>

namespace reference::statics {
namespace {

// How much stiffer than its island a hard row is in the factor, which loses as many digits.
constexpr double kRowStiffening = 1e4;
constexpr double kProjectionStiffening = 1e10;
// Of a diagonal entry: enough that rounding cannot make a neutral motion look unstable.
constexpr double kGuard = 1e-14;
// What assembling the stiffness and solving with it are worth, beside the factor.
constexpr double kOperationsAnEntry = 200;

// The stiffness, the mass and the sums that are made of them are in memory together.
double bytes_of_matrices(const Layout& layout) {
  constexpr double kCopies = 6;
  double entries = 0;
  for (const Layout::Block& block : layout.blocks)
    entries += 9 * static_cast<double>(block.neighbours.size());
  return kCopies * entries * (sizeof(double) + sizeof(Index));
}

Values penalties_of(const HardRows& hard, const Values& rates) {
  Values penalties = Values::Zero(std::ssize(hard.rows));
  for (Index column = 0; column < hard.jacobian.cols(); ++column) {
    for (Sparse::InnerIterator entry(hard.jacobian, column); entry; ++entry)
      penalties[entry.row()] = rates[column] / hard.rows[entry.row()].inverse_mass;
  }
  return penalties;
}

// Closing is for rows that can exert any force in one direction or both.
HardRows as_gaps(HardRows hard) {
  for (HardRow& row : hard.rows) {
    if (std::isfinite(row.lo)) row.lo = 0;
    if (std::isfinite(row.hi)) row.hi = 0;
  }
  return hard;
}

double opening(const HardRow& row) {
  return std::max(
      {0.0, std::isfinite(row.lo) ? 0 : row.error, std::isfinite(row.hi) ? 0 : -row.error});
}

}  // namespace

Structure::Structure(const Model<Precise>& model, const StaticsOptions& options)
    : mechanism_(model, layout_), ledger_{options.budget} {
  for (std::size_t i = 0; i < model.deformables.size(); ++i)
    solids_.emplace_back(model, i, options, layout_);
  islands_ = layout_.islands();
  is_supported_.resize(islands_.size());
  has_body_.resize(islands_.size());
  for (std::size_t block = 0; block < islands_.size(); ++block) {
    if (layout_.blocks[block].is_supported) is_supported_[islands_[block]] = true;
    if (layout_.blocks[block].owner.kind == ModelPart::Kind::body)
      has_body_[islands_[block]] = true;
  }
  for (const Index island : islands_) {
    if (!is_supported_[island] && !options.allows_free_fall)
      throw NoEquilibrium(layout_.blocks[island].owner, kUnheld);
  }

  ledger_.charge({bytes_of_matrices(layout_), 0});
  travel_ = reach_ = Values::Zero(layout_.size());
  Entries entries;
  for (const Solid& solid : solids_) solid.add_mass(entries);
  solid_mass_.resize(layout_.size(), layout_.size());
  solid_mass_.setFromTriplets(entries.begin(), entries.end());
}

Structure::Pose Structure::pose() const {
  Pose result{.mechanism = mechanism_.pose(), .travel = travel_};
  for (const Solid& solid : solids_) result.solids.push_back(solid.shape);
  return result;
}

void Structure::restore(const Pose& pose) {
  mechanism_.restore(pose.mechanism);
  for (std::size_t i = 0; i < solids_.size(); ++i) solids_[i].shape = pose.solids[i];
  travel_ = pose.travel;
}

Index Structure::runaway() const {
  Index farthest = 0;
  const double distance = travel_.cwiseAbs().maxCoeff(&farthest);
  return distance > 1e8 * mechanism_.extent() ? farthest / 3 : kHeld;
}

// A body may slide a long way at once, but not so far that it could never be brought back.
double Structure::size_of(const Values& step) const {
  const double span = 4 * (mechanism_.extent() + travel_.lpNorm<Eigen::Infinity>());
  double size = std::max(mechanism_.size_of(step), step.lpNorm<Eigen::Infinity>() / span);
  for (const Solid& solid : solids_) size = std::max(size, solid.size_of(step));
  return size;
}

void Structure::move(const Values& step) {
  mechanism_.move(step);
  for (Solid& solid : solids_) solid.move(step);
  travel_ += step;
}

Sparse Structure::mass() const { return solid_mass_ + mechanism_.mass(layout_.size()); }

std::optional<ModelPart> Structure::close_joints() {
  constexpr int kMostSteps = 400;
  constexpr double kLargestTurn = 0.5;
  for (int steps = 0;; ++steps) {
    const HardRows gaps = as_gaps(mechanism_.hard_rows(layout_.size()));
    const auto widest = std::ranges::max_element(gaps.rows, {}, opening);
    if (widest == gaps.rows.end() || opening(*widest) <= kTouching / 16) return std::nullopt;
    prepare_projection(projector_, mass().diagonal(), gaps);
    const auto closing = projector_.solve(Values::Zero(layout_.size()));
    const bool is_stuck =
        !closing || steps == kMostSteps ||
        (gaps.jacobian * closing->x).lpNorm<Eigen::Infinity>() < 1e-6 * opening(*widest);
    if (is_stuck)
      return opening(*widest) <= kTouching ? std::nullopt : std::optional(widest->owner);
    const Values step = closing->x * std::min(1.0, kLargestTurn / mechanism_.size_of(closing->x));
    mechanism_.move(step);
    travel_ += step;
  }
}

Values Structure::largest_of_island(const Values& values) const {
  std::vector<double> largest(islands_.size());
  for (Index i = 0; i < values.size(); ++i)
    largest[islands_[i / 3]] = std::max(largest[islands_[i / 3]], values[i]);
  Values result(values.size());
  for (Index i = 0; i < values.size(); ++i) result[i] = largest[islands_[i / 3]];
  return result;
}

// An island that nothing holds is seen from its centre of mass.
void Structure::fall_freely(Linearisation& at) const {
  const auto falls = [&](Index i) {
    return !is_supported_[islands_[i / 3]] && !layout_.blocks[i / 3].is_turn;
  };
  const auto total_of = [&](Index i) { return 3 * islands_[i / 3] + i % 3; };
  const Values shares = at.mass * Values::Ones(layout_.size());
  Values forces = Values::Zero(layout_.size());
  Values masses = Values::Zero(layout_.size());
  for (Index i = 0; i < layout_.size(); ++i) {
    if (!falls(i)) continue;
    forces[total_of(i)] += at.force[i];
    masses[total_of(i)] += shares[i];
  }
  for (Index i = 0; i < layout_.size(); ++i) {
    if (falls(i)) at.force[i] -= shares[i] * forces[total_of(i)] / masses[total_of(i)];
  }
}

// The reactions are those with which the structure would start to move from rest.
void Structure::add_reactions(Linearisation& at) {
  at.reactions = Values::Zero(std::ssize(at.hard.rows));
  if (at.hard.rows.empty()) return;
  HardRows at_rest = at.hard;
  for (HardRow& row : at_rest.rows) {
    if (row.error > kTouching && std::isfinite(row.lo)) row.hi = row.lo;
    if (row.error < -kTouching && std::isfinite(row.hi)) row.lo = row.hi;
    row.error = 0;
  }
  prepare_projection(projector_, at.masses, std::move(at_rest));
  if (const auto start = projector_.solve(at.force)) at.reactions = start->lambda;
  at.force += at.hard.jacobian.transpose() * at.reactions;
  at.force_size += at.hard.jacobian.transpose().cwiseAbs() * at.reactions.cwiseAbs();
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
  const Values shared = largest_of_island(at.rates.cwiseMax(swings));
  for (Index i = 0; i < layout_.size(); ++i) {
    if (has_body_[islands_[i / 3]] || at.rates[i] == 0) at.rates[i] = shared[i] > 0 ? shared[i] : 1;
  }

  for (const Solid& solid : solids_) solid.add_reach(reach_);
  const Values terms =
      largest_of_island(weights.cwiseProduct(at.force_size + at.stiffness.cwiseAbs() * reach_));
  for (Index i = 0; i < layout_.size(); ++i) {
    const double share = at.force[i] == 0 ? 0 : weights[i] * std::abs(at.force[i]) / terms[i];
    if (share <= at.imbalance) continue;
    at.imbalance = std::isfinite(share) ? share : kUnlimited;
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
  for (const Solid& solid : solids_) solid.add_to(at);
  mechanism_.add_forces(at);
  fall_freely(at);
  add_reactions(at);
  mechanism_.add_stiffness(at.reactions, at);
  measure(at);
  return at;
}

void Structure::prepare(ConstrainedSolver& solver, const Linearisation& at, HardRows rows,
                        double shift, bool keeps_factor) const {
  const Values row_rates = kRowStiffening * (at.rates.array() + shift);
  const Values is_jointed =
      largest_of_island(rows.jacobian.transpose().cwiseAbs() * Values::Ones(std::ssize(rows.rows)));
  const Values stiffest = (is_jointed.array() > 0).select(row_rates, at.rates);
  Values penalties = penalties_of(rows, row_rates);
  solver.set(at.stiffness + shift * at.mass, kGuard * stiffest.cwiseProduct(at.masses),
             std::move(rows), std::move(penalties), keeps_factor);
}

void Structure::prepare_projection(ConstrainedSolver& solver, const Values& masses, HardRows rows) {
  Values penalties = penalties_of(rows, Values::Constant(masses.size(), kProjectionStiffening));
  solver.set(Sparse(masses.asDiagonal()), Values::Zero(masses.size()), std::move(rows),
             std::move(penalties));
}

}  // namespace reference::statics
