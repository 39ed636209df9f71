#include "checks/convergence_study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/conservation.hpp"
#include "analysis/cost.hpp"
#include "analysis/pass_through.hpp"
#include "analysis/rows.hpp"
#include "analysis/vibrations.hpp"
#include "checks/refinement.hpp"
#include "numbers/limits.hpp"
#include "scene/methods.hpp"

namespace validation {
namespace {

// The share of the tolerance that the estimate's own uncertainty should stay within.
constexpr double kGoodEnough = 0.2;
// Differences that shrink by r a level leave d / (r − 1) still to come: at most 2 d from here up.
constexpr double kLeastShrinking = 1.5;
// Differences that do not shrink bound nothing, and are trusted only where they are this many times
// smaller than what matters.
constexpr double kStalledMargin = 10;

using GapsByFrame = TrueMotion::Uncertainties;

GapsByFrame gaps_by_frame(const BodyMotions& bodies, const Trajectory& a, const Trajectory& b) {
  GapsByFrame all;
  const std::vector<double> times = reaction_times(a, bodies);
  for (std::size_t i = 0; i < std::min(a.frames.size(), b.frames.size()); ++i) {
    all.push_back(bodies.gaps(a.frames[i], b.frames[i], Quantity::pose));
    widen_by_velocities(all.back(), a.frames[i], b.frames[i], bodies, times);
  }
  return all;
}

double largest_of(const GapsByFrame& gaps, std::size_t motion) {
  double largest = 0;
  for (const std::vector<double>& frame : gaps) largest = std::max(largest, frame[motion]);
  return largest;
}

// Richardson's: the limit of runs whose error is of that order, from one and its double.
Trajectory extrapolated(const Trajectory& coarse, Trajectory fine, int order) {
  const Precise weight = 1 / (pow(Precise(2), order) - 1);
  const auto extend = [&](auto& value, const auto& before) { value += weight * (value - before); };
  for (std::size_t i = 0; i < fine.frames.size(); ++i) {
    Frame& frame = fine.frames[i];
    for (std::size_t b = 0; b < frame.bodies.size(); ++b) {
      BodyState& body = frame.bodies[b];
      const BodyState& before = coarse.frames[i].bodies[b];
      extend(body.position, before.position);
      extend(body.velocity, before.velocity);
      extend(body.angular_velocity, before.angular_velocity);
      const Rotation<Precise> turn = body.orientation * inverse(before.orientation);
      const PreciseVector more =
          (turn.w < 0 ? -weight : weight) * PreciseVector{turn.x, turn.y, turn.z};
      body.orientation =
          Rotation<Precise>{sqrt(max(1 - dot(more, more), 0)), more.x, more.y, more.z} *
          body.orientation;
    }
    for (std::size_t d = 0; d < frame.particles.size(); ++d) {
      for (std::size_t p = 0; p < frame.particles[d].size(); ++p) {
        extend(frame.particles[d][p].position, coarse.frames[i].particles[d][p].position);
        extend(frame.particles[d][p].velocity, coarse.frames[i].particles[d][p].velocity);
      }
    }
  }
  return fine;
}

// That of the motion which is the least settled for its size.
std::optional<int> whole_order(const GapsByFrame& earlier, const GapsByFrame& last,
                               const std::vector<double>& sizes, double noise, int most) {
  double worst = 0;
  double order = 0;
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    const double gap = largest_of(last, k);
    if (gap <= noise || !(gap / sizes[k] > worst)) continue;
    worst = gap / sizes[k];
    order = std::log2(largest_of(earlier, k) / gap);
  }
  const double whole = std::round(order);
  if (!(whole >= 1 && whole <= most && std::abs(order - whole) <= 0.35)) return std::nullopt;
  return static_cast<int>(whole);
}

double negligible_for(const Vibration& vibration, const TrueMotion& truth) {
  double allowed = HUGE_VAL;
  for (std::size_t k = 0; k < truth.allowed().size(); ++k) {
    const BodyMotion& motion = truth.bodies().all()[k];
    if (!motion.involves(vibration.body_a) && !motion.involves(vibration.body_b)) continue;
    // It may only seem at rest, because the vibration was damped away.
    const bool is_suspect =
        vibration.is_struck && truth.at_rest()[k] && motion.kind == BodyMotion::Kind::position;
    allowed = std::min(allowed, is_suspect ? 0 : truth.allowed()[k]);
  }
  return vibration.deformable ? 0 : allowed / 2;
}

// How far each motion may have been taken by kicks that wait for the end of a substep. Two that
// fall on one substep can cancel, and leave no speed for any frame to show.
std::vector<double> kick_delays(const Scene& scene, const BodyMotions& bodies) {
  std::vector<double> moved(bodies.all().size());
  for (const Kick& kick : scene.kicks) {
    if (kick.time >= scene.solver.frames() * scene.solver.dt) continue;
    const Body& body = scene.bodies[kick.body];
    const Precise lever = body.turns() ? norm(precise(kick.anchor)) / turning_radius(body) : 0;
    const Number delay = kick.substep(scene.solver) * scene.solver.substep() - kick.time;
    const double distance =
        (norm(precise(kick.impulse)) * (1 + lever) * (delay / body.mass)).to_double();
    for (std::size_t k = 0; k < moved.size(); ++k)
      moved[k] += bodies.all()[k].involves(kick.body) ? distance : 0;
  }
  return moved;
}

// Iterations that hardly move a heavy body through a light one give the same at any substep.
std::string broken_constraint(const Run& run, const TrueMotion& truth) {
  double allowed = HUGE_VAL;
  for (std::size_t k = 0; k < truth.allowed().size(); ++k) {
    const BodyMotion& motion = truth.bodies().all()[k];
    if (motion.is_held && motion.is_of_a_body()) allowed = std::min(allowed, truth.allowed()[k]);
  }
  Precise gap;
  for (const Frame& frame : std::span(run.frames).subspan(1))
    gap = max(gap, constraint_gap(*run.scene, frame));
  return gap <= allowed ? "" : fmt::format("a hard constraint is broken by {} m", gap.general(3));
}

}  // namespace

ConvergenceStudy::ConvergenceStudy(Run own, Plan plan) : plan_(std::move(plan)) {
  runs_.push_back(std::move(own));
  iterations_ =
      study_iterations(plan_.scene, *plan_.solver, plan_.stride, plan_.tolerance, plan_.seconds);
  Settings& finer = plan_.scene.solver;
  if (finer.iterations != iterations_.iterations) {
    // Three levels must share these iterations, and start from fewer substeps if they are dear.
    finer.iterations = iterations_.iterations;
    finer.velocity_iterations = iterations_.velocity_iterations;
    plan_.levels = 4;
    finer.substeps *= 2;
    while (finer.substeps > 2 &&
           7 * estimated_seconds(plan_.scene, *plan_.solver) > plan_.seconds / 2)
      finer.substeps /= 2;
    runs_.push_back(run_of(*plan_.solver, plan_.scene, plan_.stride));
  }
  const auto add_level = [&] {
    runs_.push_back(run_of(*plan_.solver, next_level(), plan_.stride));
  };
  while (std::ssize(runs_) < plan_.levels) add_level();
  try {
    truth_.push_back(TrueMotion::of_exact(
        record(kQuickExactSolver, *this->own().scene, plan_.stride), plan_.tolerance));
    return;
  } catch (const Unsupported& reason) {
    why_no_exact_ = reason.what();
  }

  double seconds_left = plan_.seconds;
  const auto can_afford_another = [&] {
    if (finest().scene->solver.substeps > limits::kRepeats / 2) return false;
    seconds_left -= estimated_seconds(next_level(), *plan_.solver);
    return seconds_left >= 0;
  };
  // Levels are added until the estimate can confirm a run. Where that is out of reach, it is enough
  // that it gives this run's error to a fifth.
  const auto is_worth_another = [&] {
    if (has_velocity_based_drive(plan_.scene) || !iterations_.converges) return false;
    const double seconds_a_substep =
        estimated_seconds(with_substeps(plan_.scene, 1), *plan_.solver);
    if (!unresolved_.empty()) return 4 * substeps_to_resolve_ * seconds_a_substep <= plan_.seconds;
    const double unsure = truth().uncertainty();
    if (unsure <= kGoodEnough) return false;
    const double to_confirm =
        finest().scene->solver.substeps * std::pow(unsure, 1.0 / (order_shown_.value_or(0) + 1));
    return 4 * to_confirm * seconds_a_substep <= seconds_left ||
           5 * unsure > truth().deviation_of(this->own()).share;
  };
  estimate();
  while (is_worth_another() && can_afford_another()) {
    add_level();
    estimate();
  }
}

Scene ConvergenceStudy::next_level() const {
  return with_substeps(plan_.scene, 2 * finest().scene->solver.substeps);
}

bool ConvergenceStudy::is_uneven() const {
  const Settings& solver = own().scene->solver;
  const auto waits = [&](const Kick& kick) {
    return kick.time < solver.frames() * solver.dt &&
           kick.substep(solver) * solver.substep() != kick.time;
  };
  const std::vector<Kick>& kicks = own().scene->kicks;
  return own().frames.back().events.count > 0 || finest().frames.back().events.count > 0 ||
         std::any_of(kicks.begin(), kicks.end(), waits);
}

int ConvergenceStudy::expected_order() const {
  return is_uneven() ? 1 : order_of(own().scene->solver.method);
}

void ConvergenceStudy::estimate() {
  const Run& fine = finest();
  const Run& middle = runs_[runs_.size() - 2];
  const Run& coarse = runs_[runs_.size() - 3];
  const BodyMotions bodies(plan_.scene);
  const double rounding = likely_rounding(fine).value.to_double();
  GapsByFrame unknown = gaps_by_frame(bodies, middle, fine);
  const GapsByFrame earlier = gaps_by_frame(bodies, coarse, middle);

  // What a substep does to a body at rest, such as a soft body's sag, is of order 2.
  order_shown_ = is_uneven() ? std::nullopt
                             : whole_order(earlier, unknown, bodies.sizes(fine, Quantity::pose),
                                           rounding, std::max(expected_order(), 2));
  Trajectory best = order_shown_ ? extrapolated(middle, fine, *order_shown_)
                                 : static_cast<const Trajectory&>(fine);
  const GapsByFrame between_limits =
      order_shown_ ? gaps_by_frame(bodies, best, extrapolated(coarse, middle, *order_shown_))
                   : GapsByFrame();
  // An event waits for the end of a substep, and the same instant can end one of every level.
  const std::vector<double> speeds = is_uneven() ? bodies.sizes(fine, Quantity::velocity)
                                                 : std::vector<double>(bodies.all().size());

  const std::vector<double> kicked = kick_delays(*fine.scene, bodies);

  for (std::size_t k = 0; k < speeds.size(); ++k) {
    const double last = largest_of(unknown, k);
    const bool shrinks = last <= rounding || largest_of(earlier, k) >= kLeastShrinking * last;
    const double margin = shrinks || is_uneven() ? 2 : kStalledMargin;
    for (std::size_t i = 0; i < unknown.size(); ++i) {
      const double gap = order_shown_ && shrinks ? between_limits[i][k]
                                                 : std::max(unknown[i][k], earlier[i][k] / 2);
      unknown[i][k] =
          margin * gap +
          (i == 0 ? 0 : speeds[k] * fine.h().to_double() + kicked[k] + iterations_.residuals[k]);
    }
  }
  truth_.clear();
  truth_.emplace_back(
      TrueMotion::Source{.motion = std::move(best),
                         .uncertainties = std::move(unknown),
                         .noise = rounding,
                         .solve = [&](const Scene& scene) { return record(*plan_.solver, scene); }},
      plan_.tolerance);
  unresolved_ = why_unresolved();
}

// The two finest runs must both resolve the motion, for their difference to mean anything.
std::string ConvergenceStudy::why_unresolved() {
  const Run& middle = runs_[runs_.size() - 2];
  substeps_to_resolve_ = 1;
  if (!iterations_.converges)
    return "its rows do not converge in any number of iterations that could be tried";
  std::string why;
  for (const Vibration& vibration : vibrations_in(finest())) {
    const double needed = validation::substeps_to_resolve(
        vibration, plan_.scene, negligible_for(vibration, truth()), substeps_to_resolve_);
    if (needed > std::max<double>(substeps_to_resolve_, middle.scene->solver.substeps)) {
      why = fmt::format("the integrator damps away the vibration of {}, at about {:.3g} Hz",
                        vibration.name, vibration.omega / (2 * std::numbers::pi));
    }
    substeps_to_resolve_ = needed;
  }
  if (why.empty()) why = broken_constraint(finest(), truth());
  if (!why.empty()) return why;

  for (const Run* run : {&finest(), &middle}) {
    for (const PassThrough& event :
         plan_.scene.deformables.empty() ? std::vector<PassThrough>() : pass_throughs(*run)) {
      if (event.is_missed_contact)
        return fmt::format("{} steps over {}", event.first, event.second);
    }
  }
  if (!is_conservative(plan_.scene)) return "";
  // A share ε of a swing's amplitude is 2 ε of its energy.
  const EnergyDrift drift = energy_drift(finest(), finest().mechanics());
  const bool is_small =
      drift.largest <= 2 * default_tolerance().value.to_double() * drift.exchanged ||
      drift.largest <=
          finest()
              .energy_rounding(finest().mechanics().kinetic_energy(finest().frames.back()))
              .value;
  if (is_small || energy_drift(middle, finest().mechanics()).largest >= 1.2 * drift.largest)
    return "";
  return fmt::format("the energy, which should be constant, changes by {:.3g} J", drift.largest);
}

std::string ConvergenceStudy::method() const {
  if (truth().is_exact()) return "the scheme against the exact solution of the force law";
  const Settings& finer = finest().scene->solver;
  std::string text = fmt::format("an estimate from runs at up to {} substeps", finer.substeps);
  if (finer.iterations != own().scene->solver.iterations)
    text += fmt::format(", the finer ones with {} iterations", finer.iterations);
  if (order_shown_) text += fmt::format(", extrapolated at order {}", *order_shown_);
  return text + ", as " + why_no_exact_;
}

std::vector<Level> ConvergenceStudy::levels() const {
  const std::size_t frames = finest().frames.size();
  const bool is_exact = truth().is_exact();
  // Events make the error uneven, so that the next level can be farther off than this one.
  const bool to_finest = own().frames.back().events.count > 0;
  const int order = order_shown_.value_or(1);
  std::vector<Level> all;
  for (std::size_t i = 0; i + (is_exact ? 0 : 1) < static_cast<std::size_t>(plan_.levels); ++i) {
    const Run& run = runs_[i];
    if (is_exact || i == 0) {
      all.push_back({run.h(), largest(gaps(run, truth().motion()), frames).size});
      continue;
    }
    const Run& finer = to_finest ? finest() : runs_[i + 1];
    all.push_back(
        {run.h(), largest(gaps(run, finer)).size / (1 - pow(finer.h() / run.h(), order))});
  }
  return all;
}

Precise ConvergenceStudy::noise() const {
  return 2 *
         (finest().position_rounding().value + truth().motion().frames.back().uncertainty.position);
}

}  // namespace validation
