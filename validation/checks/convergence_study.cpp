#include "checks/convergence_study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "analysis/conservation.hpp"
#include "analysis/cost.hpp"
#include "analysis/pass_through.hpp"
#include "analysis/rows.hpp"
#include "analysis/timing.hpp"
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
std::optional<int> whole_order(const std::vector<double>& earlier, const std::vector<double>& last,
                               const std::vector<double>& sizes, double noise, int most) {
  double worst = 0;
  double order = 0;
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    const double gap = last[k];
    if (gap <= noise || !(gap / sizes[k] > worst)) continue;
    worst = gap / sizes[k];
    order = std::log2(earlier[k] / gap);
  }
  const double whole = std::round(order);
  if (!(whole >= 1 && whole <= most && std::abs(order - whole) <= 0.35)) return std::nullopt;
  return static_cast<int>(whole);
}

/// The amplitude that does not matter, in a vibration between any two bodies.
class Negligible {
 public:
  explicit Negligible(const TrueMotion& truth)
      : allowed_(truth.motion().scene->bodies.size(), HUGE_VAL), is_at_rest_(allowed_.size()) {
    for (std::size_t k = 0; k < truth.allowed().size(); ++k) {
      const BodyMotion& motion = truth.bodies().all()[k];
      for (const std::size_t body : {motion.index, motion.from}) {
        if (!motion.involves(body)) continue;
        allowed_[body] = std::min(allowed_[body], truth.allowed()[k]);
        if (truth.at_rest()[k] && motion.kind == BodyMotion::Kind::position)
          is_at_rest_[body] = true;
      }
    }
  }

  [[nodiscard]] double in(const Vibration& vibration) const {
    const std::size_t a = vibration.body_a;
    const std::size_t b = vibration.body_b;
    // A body may only seem at rest, because the vibration was damped away.
    const bool is_suspect = vibration.is_struck && (is_at_rest_[a] || is_at_rest_[b]);
    return vibration.deformable || is_suspect ? 0 : std::min(allowed_[a], allowed_[b]) / 2;
  }

 private:
  std::vector<double> allowed_;  // the least of any motion that each body has a part in
  std::vector<bool> is_at_rest_;
};

// How far each motion may have been taken by kicks that wait for the end of a substep. Two that
// fall on one substep can cancel, and leave no speed for any frame to show.
std::vector<double> kick_delays(const Scene& scene, const BodyMotions& bodies) {
  std::vector<double> moved(bodies.all().size());
  for (const Kick& kick : scene.kicks) {
    const double distance = delay_distance(scene, kick).to_double();
    for (std::size_t k = 0; k < moved.size(); ++k)
      moved[k] += bodies.all()[k].involves(kick.body) ? distance : 0;
  }
  for (const SoftKick& kick : scene.soft_kicks) {
    const double distance = delay_distance(scene, kick).to_double();
    for (std::size_t k = 0; k < moved.size(); ++k) {
      const BodyMotion& motion = bodies.all()[k];
      moved[k] += !motion.is_of_a_body() && motion.index == kick.deformable ? distance : 0;
    }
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
  const Precise gap = largest_constraint_gap(run);
  return gap <= allowed ? "" : fmt::format("a hard constraint is broken by {} m", gap.general(3));
}

}  // namespace

ConvergenceStudy::ConvergenceStudy(const Run& own, Plan plan) : plan_(std::move(plan)) {
  runs_.push_back({&own, own.frames.size()});
  const Scene& scene = *own.scene;
  try {
    // An error of a high order is soon near rounding, and takes all the digits to measure. A mesh
    // cannot afford them, nor can contact.
    const bool takes_all =
        order_of(scene.solver) > 1 && scene.deformables.empty() && !scene.contact;
    take(TrueMotion::solved(scene, plan_.stride, plan_.tolerance, takes_all ? 0 : 1));
  } catch (const Unsupported& reason) {
    why_no_exact_ = reason.what();
  }
  if (truth_) find_fastest_vibration(truth_->motion());
  if (truth_ && facts_of(scene.solver).converges) {
    add_coarse_levels();
    return;
  }
  add_fine_levels();
  if (!truth_) refine_estimate();
}

void ConvergenceStudy::take(TrueMotion truth) {
  deviation_ = truth.deviation_of(own());
  truth_ = std::move(truth);
}

// Only an estimate needs the frames of several levels together.
ConvergenceStudy::LevelRun ConvergenceStudy::run_level(const Scene& scene) const {
  const Solver& solver = *plan_.solver;
  if (!truth_ || !truth_->is_exact()) {
    auto run = std::make_unique<const Run>(run_of(solver, scene, plan_.stride));
    const Run* const held = run.get();
    return {held, held->frames.size(), std::move(run)};
  }
  Trajectory kept;
  RoundingTally tally(scene);
  const std::int64_t last = scene.solver.frames();
  const bool could_confirm = truth_->uncertainty() <= TrueMotion::kMostUncertainty;
  Deviation worst;
  const auto see = [&](const Frame& frame) {
    if (could_confirm) truth_->include(tally.frame_count(), frame, worst);
    tally.add(frame);
    if (frame.index == 0 || frame.index == last ||
        (!frame.contacts.empty() && kept.frames.back().contacts.empty()))
      kept.frames.push_back(frame);
  };
  const Precise error = largest(gaps(truth_->motion(), solver, scene, plan_.stride, see)).size;
  kept.scene = std::make_shared<const Scene>(scene);
  RoundingBound bound = tally.bound(kept.frames.back(), solver.arithmetic);
  auto run = std::make_unique<const Run>(std::move(kept), solver.arithmetic, std::move(bound));
  const Run* const held = run.get();
  return {held, tally.frame_count(), std::move(run), error,
          could_confirm ? std::optional(worst.share) : std::nullopt};
}

void ConvergenceStudy::keep(LevelRun level) {
  if (LevelRun& coarser = runs_.back(); coarser.error) {
    coarser.run = nullptr;
    coarser.made.reset();
  }
  runs_.push_back(std::move(level));
}

// At order 5, finer levels would show nothing but rounding, so these end at about the scene's own.
// A run that halves its substeps is not of the level that it is called, and a finer one replaces
// it.
void ConvergenceStudy::add_coarse_levels() {
  constexpr int kMostReplaced = 4;
  first_level_ = 1;
  const int own_substeps = plan_.scene.solver.substeps;
  int substeps = std::max(own_substeps >> (plan_.levels - 1), 1);
  double seconds_left = 4 * plan_.seconds;
  for (int tried = 0; tried < plan_.levels + kMostReplaced && std::ssize(runs_) <= plan_.levels;
       ++tried, substeps *= 2) {
    const Scene scene = with_substeps(plan_.scene, substeps);
    seconds_left -= estimated_seconds(scene, *plan_.solver);
    if (seconds_left < 0 && substeps > own_substeps) return;
    try {
      LevelRun level = scene.solver == own().scene->solver ? LevelRun{&own(), own().frames.size()}
                                                           : run_level(scene);
      if (level.run->frames.back().events.halvings == 0) keep(std::move(level));
    } catch (const SolverFailure&) {
      continue;  // no fault of the scene's own run, and the order is taken from the others
    }
  }
}

void ConvergenceStudy::add_fine_levels() {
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
    keep(run_level(plan_.scene));
  }
  while (std::ssize(runs_) < plan_.levels) keep(run_level(next_level()));
}

void ConvergenceStudy::refine_estimate() {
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
    return 4 * to_confirm * seconds_a_substep <= seconds_left || 5 * unsure > deviation_.share;
  };
  estimate();
  while (is_worth_another() && can_afford_another()) {
    keep(run_level(next_level()));
    estimate();
  }
}

Scene ConvergenceStudy::next_level() const {
  return with_substeps(plan_.scene, 2 * finest().scene->solver.substeps);
}

std::string_view ConvergenceStudy::why_uneven() const {
  const Scene& scene = *own().scene;
  if (has_touched(own()) || has_touched(finest()))
    return "a substep with an impact or a contact takes one stage";
  if (facts_of(scene.solver).converges && can_change_regime(scene))
    return "a substep in which a limit is met or left, or a joint sticks or slips, takes one stage";
  if (own().frames.back().events.count > 0 || finest().frames.back().events.count > 0 ||
      has_kick_within_a_substep(scene))
    return "a break, or a kick between substeps, waits for the end of a substep";
  return has_corner_within_a_substep(scene) ? "a curve has a corner or a step inside a substep"
                                            : "";
}

int ConvergenceStudy::expected_order() const {
  return is_uneven() ? 1 : order_of(own().scene->solver);
}

void ConvergenceStudy::estimate() {
  const Run& fine = finest();
  const Run& middle = from_finest(1);
  const Run& coarse = from_finest(2);
  const BodyMotions bodies(plan_.scene);
  const double rounding = likely_rounding(fine).value.to_double();
  const std::vector<double> times = reaction_times(fine, bodies);
  GapsByFrame unknown = bodies.gaps_by_frame(middle, fine, times);
  const GapsByFrame earlier = bodies.gaps_by_frame(coarse, middle, times);
  const std::vector<double> last_gaps = bodies.largest_of(unknown);
  const std::vector<double> earlier_gaps = bodies.largest_of(earlier);
  const bool uneven = is_uneven();

  // What a substep does to a body at rest, such as a soft body's sag, is of order 2.
  order_shown_ = uneven ? std::nullopt
                        : whole_order(earlier_gaps, last_gaps, bodies.sizes(fine, Quantity::pose),
                                      rounding, std::max(expected_order(), 2));
  Trajectory best = order_shown_ ? extrapolated(middle, fine, *order_shown_)
                                 : static_cast<const Trajectory&>(fine);
  const GapsByFrame between_limits =
      order_shown_ ? bodies.gaps_by_frame(best, extrapolated(coarse, middle, *order_shown_), times)
                   : GapsByFrame();
  // An event waits for the end of a substep, and the same instant can end one of every level.
  const std::vector<double> speeds =
      uneven ? bodies.sizes(fine, Quantity::velocity) : std::vector<double>(bodies.all().size());

  const std::vector<double> kicked = kick_delays(*fine.scene, bodies);

  for (std::size_t k = 0; k < speeds.size(); ++k) {
    const bool shrinks =
        last_gaps[k] <= rounding || earlier_gaps[k] >= kLeastShrinking * last_gaps[k];
    const double margin = shrinks || uneven ? 2 : kStalledMargin;
    for (std::size_t i = 0; i < unknown.size(); ++i) {
      const double gap = order_shown_ && shrinks ? between_limits[i][k]
                                                 : std::max(unknown[i][k], earlier[i][k] / 2);
      unknown[i][k] =
          margin * gap +
          (i == 0 ? 0 : speeds[k] * fine.h().to_double() + kicked[k] + iterations_.residuals[k]);
    }
  }
  take({TrueMotion::Source{
            .motion = std::move(best),
            .uncertainties = std::move(unknown),
            .noise = rounding,
            .solve = [&](const Scene& scene,
                         const FrameUse& use) { stream_frames(*plan_.solver, scene, 1, use); }},
        plan_.tolerance});
  unresolved_ = why_unresolved();
}

// That which takes the most substeps to keep alive, if any takes more than one.
std::optional<Vibration> ConvergenceStudy::find_fastest_vibration(const Trajectory& run) {
  substeps_to_resolve_ = 1;
  std::optional<Vibration> fastest;
  const Negligible negligible(truth());
  for (const Vibration& vibration : vibrations_in(run)) {
    const double needed = validation::substeps_to_resolve(
        vibration, plan_.scene, negligible.in(vibration), substeps_to_resolve_);
    if (needed > std::exchange(substeps_to_resolve_, needed)) fastest = vibration;
  }
  return fastest;
}

// The two finest runs must both resolve the motion, for their difference to mean anything.
std::string ConvergenceStudy::why_unresolved() {
  const Run& middle = from_finest(1);
  if (!iterations_.converges)
    return fmt::format("its {} do not converge in any number of iterations that could be tried",
                       plan_.scene.contact ? "contacts" : "rows");
  const std::optional<Vibration> fastest = find_fastest_vibration(finest());
  if (fastest && substeps_to_resolve_ > middle.scene->solver.substeps) {
    return fmt::format("the integrator {} {}, at about {:.3g} Hz",
                       fastest->is_forced ? "steps over" : "damps away the vibration of",
                       fastest->name, fastest->omega / (2 * std::numbers::pi));
  }
  std::string why = broken_constraint(finest(), truth());
  if (!why.empty()) return why;

  for (const Run* run : {&finest(), &middle}) {
    if (plan_.scene.deformables.empty() && !plan_.scene.contact) break;
    for (const PassThrough& event : pass_throughs(*run, *plan_.solver)) {
      if (event.is_missed_contact) {
        return fmt::format("{} {} {}", event.first,
                           plan_.scene.contact ? "passes through" : "steps over", event.second);
      }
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
  if (!truth().is_estimate()) return "the scheme against the exact solution of the force law";
  if (truth().is_exact()) {
    return fmt::format("an estimate, from an exact solution that is itself known only to {:.2g} m",
                       truth().motion().frames.back().uncertainty.position);
  }
  const Settings& finer = finest().scene->solver;
  std::string text = fmt::format("an estimate from runs at up to {} substeps", finer.substeps);
  if (finer.iterations != own().scene->solver.iterations)
    text += fmt::format(", the finer ones with {} iterations", finer.iterations);
  if (order_shown_) text += fmt::format(", extrapolated at order {}", *order_shown_);
  return text + ", as " + why_no_exact_;
}

std::vector<Level> ConvergenceStudy::levels() const {
  const std::size_t frames = runs_.back().frames;
  const bool is_exact = truth().is_exact();
  // Events make the error uneven, so that the next level can be farther off than this one.
  const bool to_finest = own().frames.back().events.count > 0;
  const int order = order_shown_.value_or(1);
  std::vector<Level> all;
  const std::size_t end = is_exact ? runs_.size() : static_cast<std::size_t>(plan_.levels) - 1;
  for (std::size_t i = first_level_; i < end; ++i) {
    if (const std::optional<Precise>& error = runs_[i].error) {
      all.push_back({runs_[i].settings.substep(), *error});
      continue;
    }
    const Run& run = *runs_[i].run;
    if (is_exact || i == 0) {
      all.push_back({run.h(), largest(gaps(run, truth().motion()), frames).size});
      continue;
    }
    const Run& finer = to_finest ? finest() : *runs_[i + 1].run;
    all.push_back(
        {run.h(), largest(gaps(run, finer)).size / (1 - pow(finer.h() / run.h(), order))});
  }
  return all;
}

std::map<int, double> ConvergenceStudy::known_shares(const Scene& scene,
                                                     const Solver& solver) const {
  std::map<int, double> shares;
  for (const LevelRun& level : runs_) {
    Settings settings = level.settings;
    const int substeps = std::exchange(settings.substeps, scene.solver.substeps);
    if (level.share && &solver == plan_.solver && settings == scene.solver)
      shares[substeps] = *level.share;
  }
  return shares;
}

Precise ConvergenceStudy::noise() const {
  // The bound of a method that converges is a worst case, far above what is left in practice.
  const Bound rounding = facts_of(plan_.scene.solver).converges ? likely_rounding(finest())
                                                                : finest().position_rounding();
  return 2 * (rounding.value + truth().motion().frames.back().uncertainty.position);
}

}  // namespace validation
