#include "checks/true_motion.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/rows.hpp"
#include "analysis/springs.hpp"
#include "scene/curves.hpp"
#include "scene/methods.hpp"
#include "solvers/exact.hpp"

namespace validation {
namespace {

// A motion is told from none only if it is this many times what is unknown of it.
constexpr double kClearly = 4;
constexpr double kContactGap = 0x1p-40;  // m: shapes that are nearer than this touch

double interval_of(const Trajectory& run) { return run.frames[1].time.to_double(); }

// By Gershgorin's theorem, no mode of the springs has an ω² over the sum of one body's own.
Precise fastest_mode_of(const Scene& scene) {
  std::vector<Precise> sums(scene.bodies.size());
  Precise most;
  for (const Spring& spring : scene.springs) {
    const auto figures = own_figures_of(scene, spring);
    for (const std::size_t end : {spring.body_a, spring.body_b}) {
      if (figures && scene.bodies[end].is_dynamic())
        most = max(most, sums[end] += square(figures->omega));
    }
  }
  return sqrt(most);
}

bool may_alias(const Trajectory& run) {
  const Scene& scene = *run.scene;
  // Frames that are 1.2 rad apart, and span a period, see over 0.8 of a swing. That is more than
  // sizes_of() asks of them.
  const Precise radians = fastest_mode_of(scene) * interval_of(run);
  if (radians > (run.frames.size() > 6 ? 1.2 : 0.5)) return true;
  Precise rate;
  for (const DriveFigures& drive : drive_figures(scene)) rate = max(rate, drive.figures.omega);
  for (const Curve& curve : scene.curves) rate = max(rate, fastest_rate(curve));
  for (const Frame* frame : {&run.frames.front(), &run.frames.back()}) {
    for (const BodyState& body : frame->bodies) rate = max(rate, norm(body.angular_velocity));
  }
  return rate * interval_of(run) > 0.5;
}

// The start of a scene in frames that are shorter by the golden ratio, so that no period which fits
// the scene's own frames fits these too.
Scene between_frames(const Scene& scene) {
  constexpr int kFrames = 32;
  Scene finer = with_frames_of(
      scene, Number("0.6180339") * std::min<Number>(1, Number(scene.solver.frames()) / 20));
  finer.solver.duration = finer.solver.dt * kFrames;
  return finer;
}

std::vector<double> sizes_of(const TrueMotion::Source& source, const BodyMotions& bodies,
                             Quantity quantity) {
  std::vector<double> sizes = bodies.sizes(source.motion, quantity);
  if (!may_alias(source.motion)) return sizes;
  try {
    BodyMotions::Sizes between(bodies, quantity);
    source.solve(between_frames(*source.motion.scene),
                 [&](const Frame& frame) { between.add(frame); });
    const std::vector<double> finer = between.all();
    // So few samples place the mean only roughly, and count only where the frames clearly miss.
    for (std::size_t k = 0; k < sizes.size(); ++k) {
      if (finer[k] > 1.5 * sizes[k]) sizes[k] = finer[k];
    }
  } catch (const Unsupported&) {
    return sizes;  // sizes that are too small can only make the verdict stricter
  }
  return sizes;
}

// What stands for the size of a motion that has none.
double scale_at_rest(const BodyMotion& motion, const Trajectory& run, Quantity quantity) {
  if (quantity == Quantity::pose) return motion.extent;
  const double slowest = motion.extent / run.frames.back().time.to_double();
  if (!motion.is_of_a_body() || motion.is_relative()) return slowest;
  const BodyState& body = run.frames.front().bodies[motion.index];
  const bool turns = motion.kind == BodyMotion::Kind::orientation;
  return std::max(
      slowest,
      (turns ? motion.extent * norm(body.angular_velocity) : norm(body.velocity)).to_double());
}

// The sizes of the motions over the second half of a run.
std::vector<double> late_sizes(const Trajectory& run, const BodyMotions& bodies) {
  const auto middle = run.frames.begin() + std::ssize(run.frames) / 2;
  return bodies.sizes({run.scene, {middle, run.frames.end()}}, Quantity::pose);
}

double share_of(double error, double allowed) { return error == 0 ? 0 : error / allowed; }

}  // namespace

std::vector<double> reaction_times(const Trajectory& run, const BodyMotions& bodies) {
  const Scene& scene = *run.scene;
  std::vector<double> of_bodies(scene.bodies.size());
  const auto add_end = [&](std::size_t body, const Precise& omega) {
    if (omega * interval_of(run) > 2)
      of_bodies[body] = std::max(of_bodies[body], 1 / omega.to_double());
  };
  const auto add = [&](const auto& link, const Precise& omega) {
    for (const std::size_t end : {link.body_a, link.body_b}) add_end(end, omega);
  };
  for (const Spring& spring : scene.springs) {
    if (const auto figures = own_figures_of(scene, spring)) add(spring, figures->omega);
  }
  for (const DriveFigures& drive : drive_figures(scene)) {
    if (drive.is_row) {
      add(scene.rows[drive.index], drive.figures.omega);
    } else {
      add(scene.joints[drive.index], drive.figures.omega);
    }
  }
  for (const Load& load : scene.loads) {
    if (load.curve && scene.curves[*load.curve].sine)
      add_end(load.body, fastest_rate(scene.curves[*load.curve]));
  }
  std::vector<double> times;
  for (const BodyMotion& motion : bodies.all())
    times.push_back(motion.is_of_a_body() ? of_bodies[motion.index] : 0);
  return times;
}

TrueMotion::TrueMotion(Source source, const Tolerance& tolerance, Quantity quantity)
    : is_exact_(source.is_exact), quantity_(quantity), bodies_(*source.motion.scene) {
  scales_ = sizes_of(source, bodies_, quantity);
  motion_ = std::move(source.motion);
  const std::size_t count = scales_.size();
  GapsByFrame& unknown = source.uncertainties;
  for (std::size_t i = unknown.size(); i < motion_.frames.size(); ++i) {
    const Uncertainty& own = motion_.frames[i].uncertainty;
    unknown.emplace_back(count, quantity == Quantity::pose ? own.position : own.velocity);
  }

  const bool solves_constraints = is_exact_ || facts_of(motion_.scene->solver).converges;
  const double busiest = count == 0 ? 0 : std::ranges::max(scales_);
  const std::vector<double> most_unknown = bodies_.largest_of(unknown);
  const bool may_settle = motion_.scene->contact && quantity == Quantity::pose;
  const std::vector<double> late = may_settle ? late_sizes(motion_, bodies_) : scales_;
  for (std::size_t k = 0; k < count; ++k) {
    const BodyMotion& motion = bodies_.all()[k];
    const double unsure = most_unknown[k];
    // What only gives way to a load may move by far less than any run has resolved, and is not
    // therefore at rest.
    const double at_rest = scale_at_rest(motion, motion_, quantity);
    const double floor = source.noise + (is_exact_ || motion.is_held ? unsure : 0);
    // A motion that solves its constraints shows a rest to nine digits. If it is less sure, and no
    // other body's motion accounts for that, it may have missed a slip.
    const bool is_sure = !solves_constraints || unsure <= 1e-9 * at_rest + busiest / 100;
    // A shape that was set down a hair from where it rests has no motion to speak of either.
    const bool settles = may_settle && motion.is_held && scales_[k] <= at_rest / 1000 &&
                         late[k] <= kClearly * (floor + kContactGap);
    at_rest_.push_back(settles ||
                       (is_sure && scales_[k] <= kClearly * floor && scales_[k] <= at_rest / 100));
    if (!motion.is_relative()) largest_size_ = std::max(largest_size_, scales_[k]);
    if (at_rest_.back()) scales_[k] = at_rest;
    const double value = tolerance.value.to_double();
    allowed_.push_back(tolerance.of_motion_size ? value * scales_[k]
                       : motion.is_relative()
                           ? HUGE_VAL
                           : std::max(value, source.noise + (is_exact_ ? 2 * unsure : 0)));
  }
  reaction_times_ =
      quantity == Quantity::pose ? reaction_times(motion_, bodies_) : std::vector<double>(count);

  double worst = 0;
  for (const std::vector<double>& frame : unknown) {
    for (std::size_t k = 0; k < count; ++k)
      worst = std::max(worst, share_of(frame[k], allowed_[k]));
    uncertainty_.push_back(worst);
  }
}

TrueMotion TrueMotion::of_exact(Trajectory exact, const Tolerance& tolerance, Quantity quantity) {
  const auto solve = [](const Scene& scene, const FrameUse& use) {
    with_exact_solver(scene, digits_for(scene, 1),
                      [&](const Solver& solver) { stream_frames(solver, scene, 1, use); });
  };
  return {{.motion = std::move(exact),
           .is_exact = true,
           .noise = kFixedSolver.arithmetic.step,
           .solve = solve},
          tolerance,
          quantity};
}

TrueMotion TrueMotion::solved(const Scene& scene, std::int64_t stride, const Tolerance& tolerance,
                              double share) {
  Trajectory exact;
  const Digits digits =
      with_exact_solver(scene, digits_for(scene, std::min(share, tolerance.value.to_double())),
                        [&](const Solver& solver) { exact = record(solver, scene, stride); });
  TrueMotion truth = of_exact(std::move(exact), tolerance);
  // Three more digits settle a motion that magnifies errors, unless it is past their help too.
  const bool more_would_do = truth.uncertainty() > 0.1 && truth.uncertainty() < 1e4;
  // What limits a mesh is its budget.
  if (digits != Digits::nine || !scene.deformables.empty() || !more_would_do) return truth;
  std::optional<Trajectory> finer = record_exact_if_affordable(scene, stride);
  if (!finer) return truth;
  return of_exact(std::move(*finer), tolerance);
}

Deviation TrueMotion::deviation_of(const Trajectory& run, double until) const {
  Deviation worst;
  for (std::size_t i = 0; i < run.frames.size() && !(run.frames[i].time.to_double() > until); ++i)
    include(i, run.frames[i], worst);
  return worst;
}

void TrueMotion::include(std::size_t i, const Frame& frame, Deviation& worst) const {
  if (i >= motion_.frames.size()) return;
  const bool reacts = std::ranges::any_of(reaction_times_, [](double time) { return time > 0; });
  const std::vector<double> at_frame = bodies_.gaps(frame, motion_.frames[i], quantity_);
  const std::vector<double> errors =
      reacts ? bodies_.gaps_after(frame, motion_.frames[i], reaction_times_) : at_frame;
  for (std::size_t k = 0; k < errors.size(); ++k) {
    const double share = share_of(errors[k], allowed_[k]);
    if (!(share > worst.share) && !worst.subject.empty()) continue;
    worst = {share,
             errors[k],
             allowed_[k],
             scales_[k],
             at_rest_[k],
             bodies_.all()[k].subject,
             frame.time.to_double(),
             errors[k] > at_frame[k]};
  }
}

double TrueMotion::known_until(double share) const {
  const auto known =
      std::upper_bound(uncertainty_.begin(), uncertainty_.end(), share) - uncertainty_.begin();
  return known == 0 ? 0 : motion_.frames[static_cast<std::size_t>(known - 1)].time.to_double();
}

}  // namespace validation
