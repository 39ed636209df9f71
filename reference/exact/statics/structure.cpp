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

// Closing is for rows that can exert any force in one direction or both, and for those that hold.
HardRows as_gaps(HardRows hard, const std::vector<bool>& holds) {
  for (std::size_t i = 0; i < hard.rows.size(); ++i) {
    HardRow& row = hard.rows[i];
    const bool is_held = i < holds.size() && holds[i];
    row.lo = std::isfinite(row.lo) && !is_held ? 0 : -HUGE_VAL;
    row.hi = std::isfinite(row.hi) && !is_held ? 0 : HUGE_VAL;
  }
  return hard;
}

double opening(const HardRow& row) {
  return std::max(
      {0.0, std::isfinite(row.lo) ? 0 : row.error, std::isfinite(row.hi) ? 0 : -row.error});
}

}  // namespace

HardRows Linearisation::holding_rows() const {
  HardRows held = hard;
  for (Index i = 0; i < reactions.size(); ++i) {
    HardRow& row = held.rows[i];
    const double margin = 0x1p-40 * reactions.lpNorm<Eigen::Infinity>();
    const bool holds = reactions[i] > row.lo + margin && reactions[i] < row.hi - margin;
    row.hi = holds ? kUnlimited : 0;
    row.lo = -row.hi;
    row.error = 0;
  }
  return held;
}

Structure::Structure(const Model<Precise>& model, const StaticsOptions& options)
    : mechanism_(model, layout_), ledger_{options.budget} {
  for (std::size_t i = 0; i < model.deformables.size(); ++i)
    solids_.emplace_back(model, i, options, mechanism_, layout_);
  if (!mechanism_.is_driven() || std::ranges::none_of(solids_, &Solid::is_led))
    mechanism_.set_progress(1);
  islands_ = layout_.islands();
  is_supported_.resize(islands_.size());
  of_bodies_ = Values::Zero(layout_.size());
  for (std::size_t block = 0; block < islands_.size(); ++block) {
    if (layout_.blocks[block].is_supported) is_supported_[islands_[block]] = true;
    if (layout_.blocks[block].owner.kind == ModelPart::Kind::body)
      of_bodies_.segment<3>(3 * static_cast<Index>(block)).setOnes();
  }
  for (const Index island : islands_) {
    if (!is_supported_[island] && !options.allows_free_fall)
      throw NoEquilibrium(layout_.blocks[island].owner, kUnheld);
  }

  ledger_.charge({bytes_of_matrices(layout_), 0});
  travel_ = reach_ = Values::Zero(layout_.size());
  for (const Solid& solid : solids_) solid.nodes().add_reach(reach_);
  starting_reach_ = reach_;
  Entries entries;
  for (const Solid& solid : solids_) solid.add_mass(true, entries);
  free_mass_.resize(layout_.size(), layout_.size());
  free_mass_.setFromTriplets(entries.begin(), entries.end());
}

Structure::Pose Structure::pose() const {
  Pose result{.mechanism = mechanism_.pose(), .travel = travel_};
  for (const Solid& solid : solids_) result.solids.push_back(solid.shape());
  return result;
}

void Structure::restore(const Pose& pose) {
  mechanism_.restore(pose.mechanism);
  for (std::size_t i = 0; i < solids_.size(); ++i) solids_[i].restore(pose.solids[i]);
  travel_ = pose.travel;
}

Index Structure::runaway() const {
  Index farthest = 0;
  const double distance = travel_.cwiseAbs().maxCoeff(&farthest);
  // Far out, the levers of joints grow too long to solve for.
  return distance > (mechanism_.has_hard_rows() ? 1e3 : 1e8) * mechanism_.extent() ? farthest / 3
                                                                                   : kHeld;
}

// A body may slide a long way at once, but not so far that it could never be brought back.
double Structure::size_of(const Values& step) const {
  const double span = 4 * (mechanism_.extent() + travel_.lpNorm<Eigen::Infinity>());
  double size = std::max(mechanism_.size_of(step), step.lpNorm<Eigen::Infinity>() / span);
  for (const Solid& solid : solids_)
    size = std::max(size, solid.size_of(solid.nodes().motion(step)));
  return size;
}

void Structure::move(const Values& step) {
  for (Solid& solid : solids_) solid.move(solid.nodes().motion(step));
  mechanism_.move(step);
  travel_ += step;
}

Sparse Structure::mass() const {
  Entries entries;
  mechanism_.add_mass(entries);
  for (const Solid& solid : solids_) solid.add_mass(false, entries);
  Sparse turning(layout_.size(), layout_.size());
  turning.setFromTriplets(entries.begin(), entries.end());
  return free_mass_ + turning;
}

// Every body counts alike here. By their masses, the light links of a taut chain would thrash about
// before its heavy end gave way.
std::optional<ModelPart> Structure::close_mechanism(int most_steps,
                                                    const std::vector<bool>& holds) {
  for (int steps = 0;; ++steps) {
    HardRows gaps = as_gaps(mechanism_.hard_rows(layout_.size()), holds);
    const auto widest = std::ranges::max_element(gaps.rows, {}, opening);
    if (widest == gaps.rows.end() || opening(*widest) <= kTouching / 16) return std::nullopt;
    const Values metric = mechanism_.even_metric(layout_.size());
    gaps.weigh(metric);
    prepare_projection(projector_, metric, gaps);
    const auto closing = projector_.solve(Values::Zero(layout_.size()));
    const bool is_stuck =
        !closing || steps == most_steps ||
        (gaps.jacobian * closing->x).lpNorm<Eigen::Infinity>() < 1e-6 * opening(*widest);
    if (is_stuck)
      return opening(*widest) <= kTouching ? std::nullopt : std::optional(widest->owner);
    const Values step = closing->x * std::min(1.0, kLargestStep / mechanism_.size_of(closing->x));
    mechanism_.move(step);
    travel_ += step;
  }
}

std::optional<ModelPart> Structure::close_joints(int most_steps, const std::vector<bool>& holds) {
  const std::optional<ModelPart> open = close_mechanism(most_steps, holds);
  for (Solid& solid : solids_) solid.follow_pins();
  return open;
}

bool Structure::try_driving(double progress, const Linearisation& at, ConstrainedSolver& solver) {
  mechanism_.set_progress(progress);
  if (close_mechanism(kStepsToClose)) return false;
  System response{.force = Values::Zero(layout_.size()), .force_size = at.force_size};
  std::vector<Field> motions;
  for (const Solid& solid : solids_)
    solid.add_response(motions.emplace_back(solid.nodes().lags()), response);
  const Values step = layout_.size() == 0 ? Values() : Values(solver.approximate(response.force));
  for (std::size_t i = 0; i < solids_.size(); ++i) {
    const Field motion = solids_[i].nodes().motion(step);
    for (std::size_t node = 0; node < motion.size(); ++node) motions[i][node] += motion[node];
    const bool can_follow =
        layout_.size() == 0 || solids_[i].size_of(motions[i]) <= kLargestStep / 2;
    if (!can_follow) return false;
  }
  if (mechanism_.size_of(step) > kLargestStep / 2) return false;
  for (std::size_t i = 0; i < solids_.size(); ++i) solids_[i].move(motions[i]);
  mechanism_.move(step);
  travel_ += step;
  return !close_joints(kStepsToReclose);
}

void Structure::drive_on(const Linearisation& at, ConstrainedSolver& solver) {
  constexpr double kLeastProgress = 1e-4;
  if (layout_.size() > 0) factorise_definite(solver, at, 1e-10 * at.rates.minCoeff());
  const Pose start = pose();
  const double done = mechanism_.progress();
  for (double more = 1 - done; more >= std::min(kLeastProgress, 1 - done); more /= 2) {
    if (try_driving(more == 1 - done ? 1 : done + more, at, solver)) return;
    restore(start);
  }
  const auto led = std::ranges::find_if(solids_, &Solid::is_led);
  throw NoEquilibrium(
      {ModelPart::Kind::deformable, static_cast<std::size_t>(led - solids_.begin())},
      "cannot be taken to where its pins end up");
}

Values Structure::largest_of_island(const Values& values) const {
  std::vector<double> largest(islands_.size());
  for (Index i = 0; i < values.size(); ++i)
    largest[islands_[i / 3]] = std::max(largest[islands_[i / 3]], values[i]);
  Values result(values.size());
  for (Index i = 0; i < values.size(); ++i) result[i] = largest[islands_[i / 3]];
  return result;
}

void Structure::prepare(ConstrainedSolver& solver, const Linearisation& at, HardRows rows,
                        double shift, bool keeps_factor) const {
  const Values row_rates = kRowStiffening * (at.rates.array() + shift);
  const Values is_jointed =
      largest_of_island(rows.jacobian.transpose().cwiseAbs() * Values::Ones(std::ssize(rows.rows)));
  const Values stiffest =
      (is_jointed.cwiseProduct(of_bodies_).array() > 0).select(row_rates, at.rates);
  Values penalties = penalties_of(rows, row_rates);
  solver.set(at.stiffness + shift * at.mass, kGuard * stiffest.cwiseProduct(at.masses),
             std::move(rows), std::move(penalties), keeps_factor);
}

void Structure::factorise_definite(ConstrainedSolver& solver, const Linearisation& at,
                                   double shift) const {
  for (; std::isfinite(shift); shift = std::max(10 * shift, 1e-12 * at.rates.minCoeff())) {
    prepare(solver, at, at.holding_rows(), shift);
    if (solver.factorise()) return;
  }
  throw NoEquilibrium(layout_.blocks[at.worst_block].owner, "has a stiffness that is out of range");
}

void Structure::prepare_projection(ConstrainedSolver& solver, const Values& masses, HardRows rows) {
  Values penalties = penalties_of(rows, Values::Constant(masses.size(), kProjectionStiffening));
  solver.set(Sparse(masses.asDiagonal()), Values::Zero(masses.size()), std::move(rows),
             std::move(penalties));
}

}  // namespace reference::statics
