#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <random>
#include <type_traits>

#include "exact/island_solver.hpp"
#include "exact/ration.hpp"
#include "exact/regimes.hpp"
#include "exact/schedule.hpp"
#include "exact/shared_error.hpp"
#include "exact/step_control.hpp"

namespace reference {

/// One island's motion by adaptive collocation, from event to event: see docs/reference/exact.md.
template <class Real>
class IslandRun final : public IslandSolver {
 public:
  IslandRun(const IslandModel<Precise>& model, const Commission& asked)
      : asked_(asked),
        aims_(first_aims(model.model, asked)),
        island_({Conversion<Real, Precise>::of(model.model), model.members}, aims_.epsilon),
        mechanism_(island_.mechanism),
        stages_(mechanism_, aims_.stages),
        regimes_(island_),
        dt_(mechanism_.world.settings.dt),
        control_(aims_, static_cast<double>(dt_)),
        error_(model.model, aims_),
        stops_(stops_of<Real>(model.model)),
        fastest_curve_(fastest_curve_of(model.model)),
        last_step_(static_cast<double>(dt_)) {
    for (const RigidBody<Real>& body : mechanism_.world.bodies) {
      is_led_ = is_led_ || (body.moves && !body.movable) || !mechanism_.world.curves.empty();
      if (body.turnable)
        radius_ = std::min(
            radius_, std::sqrt(static_cast<double>(body.inverse_mass * norm(*body.given.inertia))));
    }
    if (mechanism_.meshes.elements == 0 || mechanism_.dynamic() == 0) return;
    StageMatrix& matrix = stages_.matrix();
    matrix.set_decoupled(true);
    ration_.emplace(asked, static_cast<double>(dt_), matrix.factor_work() / kProductsPerUnit,
                    matrix.solve_work() / kProductsPerUnit +
                        evaluation_cost() * static_cast<double>(aims_.stages));
  }

  State<Precise> advance(std::int64_t frame) override {
    const Real end = Real(frame) * dt_;
    if (mechanism_.dynamic() == 0 &&
        std::ranges::none_of(mechanism_.world.springs, &SpringLink<Real>::can_break)) {
      follow_prescribed(end);
    } else {
      while (!step_ || end > step_->end + Real(step_->fired ? aims_.instant : 0)) {
        if (step_) commit();
        settle();
        take_step(end);
      }
      go_to(end);
    }
    Plan<Real> resting = regimes_.resting_plan();
    std::vector<Real> guess = island_.forces;
    island_.react(resting);
    State<Real> own = island_.state();
    error_.note_frame(island_, own, static_cast<double>(end));
    island_.forces = std::move(guess);
    if (damps_) damp(own);
    charge();
    return Conversion<Precise, Real>::of(own);
  }

  [[nodiscard]] ErrorEstimate shared_error() const override { return error_.estimate(); }

  void loosen(double error) override {
    const double tolerance = loosened_to(error, mechanism_.length());
    if (!ration_ && tolerance > asked_.tolerance) aim_at(tolerance);
  }

 private:
  using Finding = typename EventSearch<Real>::Finding;

  /// A step from `time_` that has been solved, and how far it holds.
  struct Step {
    Real h;
    Real end;  ///< a time
    bool is_whole = true;
    std::optional<Guard> fired;
  };

  static constexpr double kProductsPerUnit = 256;  // of a mesh, whose factors outgrow the cache

  static double rounding() { return static_cast<double>(std::numeric_limits<Real>::epsilon()); }

  /// The fine run has two stages more, so that it is the better even where frames set both runs'
  /// steps.
  static Aims first_aims(const Model<Precise>& model, const Commission& asked) {
    const std::size_t stages = model.deformables.empty()   ? (asked.tolerance < 1e-16  ? 10
                                                              : asked.tolerance < 1e-7 ? 6
                                                                                       : 5)
                               : model.bodies.size() < 500 ? 5
                                                           : 3;
    Aims aims{.stages = stages + (asked.is_fine() ? 2 : 0), .instant = asked.tolerance};
    aims.aim_at(asked.tolerance, asked.is_fine(), rounding());
    return aims;
  }

  void aim_at(double tolerance) {
    aims_.aim_at(tolerance, asked_.is_fine(), rounding());
    mechanism_.epsilon = aims_.epsilon;
  }

  void follow_prescribed(const Real& end) {
    mechanism_.pieces.clear();
    mechanism_.enter(mechanism_.moment_at(end));
    mechanism_.count_turns(end - std::exchange(time_, end));
    mechanism_.read_rows();
    mechanism_.take_sizes();
  }

  /// Puts the mechanism at a frame's end. An event that falls on it is left to follow it.
  void go_to(const Real& end) {
    if (damps_ && end != step_->end) step_ = Step{step_->h, end, false};
    if (end == step_->end && !step_->fired) return commit();
    stages_.load_at((end - time_) / step_->h);
    mechanism_.read_rows();
  }

  void damp(State<Real>& own) {
    if (step_) commit();
    mechanism_.damp(own);
    is_settled_ = false;
  }

  /// Moves to the end of the step.
  void commit() {
    stages_.load_at(step_->is_whole ? Real(1) : (step_->end - time_) / step_->h);
    mechanism_.count_turns(step_->end - std::exchange(time_, step_->end));
    if (!asked_.is_fine()) nudge();
    step_->is_whole ? mechanism_.read_rows() : island_.close(&regimes_.plan());
    island_.project(regimes_.plan());
    if (is_redundant()) {
      Plan<Real> plan = regimes_.plan();
      island_.react(plan);  // to start the next step from, with no self-stress
    }
    if (ration_) ration_->note_step();
    error_.note_step(step_->is_whole, island_.nearness);
    fired_ = step_->fired;
    is_settled_ = !fired_;
    step_.reset();
  }

  /// Changes the velocities by far more than rounding does, so that two runs part wherever the
  /// motion magnifies that, even the rounding that they share. What is exactly zero stays so.
  void nudge() {
    const double step = std::max(control_.longest(), last_step_);
    const auto jitter = [&] {
      return Real(64 * aims_.epsilon * (static_cast<double>(dice_()) / 0x1p30 - 1));
    };
    for (RigidBody<Real>& body : mechanism_.world.bodies) {
      for (std::size_t i = 0; body.movable && i < 3; ++i) {
        body.velocity[i] += jitter() * (abs(body.velocity[i]) + abs(body.position[i]) / Real(step));
        Real& spin = body.angular_velocity[i];
        if (spin != 0) spin += jitter() * (abs(spin) + Real(1 / step));
      }
    }
  }

  [[nodiscard]] bool is_redundant() const {
    return std::ranges::count(mechanism_.redundant, true) > 0;
  }

  [[nodiscard]] std::optional<Real> next_stop() const {
    if (stops_done_ == stops_.size()) return std::nullopt;
    return static_cast<Real>(stops_[stops_done_].frame) * dt_ + stops_[stops_done_].delay;
  }

  /// What rounding does to the poses: that of a position turns a small body, and that of the time
  /// moves whatever a curve or a kinematic body leads.
  [[nodiscard]] double noise() const {
    const double led =
        is_led_ ? std::max(mechanism_.pace(), fastest_curve_) * static_cast<double>(time_) : 0;
    return std::max(aims_.epsilon,
                    rounding() * (1 + led) * std::max(1.0, mechanism_.length() / (8 * radius_)));
  }

  void take_sizes() {
    mechanism_.take_sizes();
    island_.nearness = {
        .gap_share = 4 * aims_.within + 4096 * aims_.epsilon + 16 * noise(),
        .rate_share = 4 * control_.rate_tolerance(mechanism_.pace(), last_step_, noise())};
  }

  /// Does whatever is due at the present time.
  void settle() {
    for (; next_stop() && *next_stop() <= time_; ++stops_done_) {
      if (const auto& kick = stops_[stops_done_].kick)
        mechanism_.world.bodies[kick->body].receive(*kick);
      is_settled_ = false;
    }
    if (std::exchange(is_settled_, true)) return take_sizes();
    if (fired_ && fired_->kind == Guard::Kind::overload)
      mechanism_.world.springs[fired_->index].snap(time_);
    mechanism_.pieces.clear();
    for (const Curve<Real>& curve : mechanism_.world.curves)
      mechanism_.pieces.push_back(piece_at(curve, time_, Side::after));
    mechanism_.enter(mechanism_.moment_at(time_));
    take_sizes();
    const bool has_moved_on = !fired_ || time_ - settled_at_ > Real(1e-6 * last_step_);
    const auto neglect = regimes_.settle(std::exchange(fired_, std::nullopt), has_moved_on);
    settled_at_ = time_;
    error_.note_neglect(neglect.gap, neglect.speed, static_cast<double>(time_) + neglect.duration);
    take_sizes();
    has_guide_ = false;
  }

  /// The next step to try. It passes over frames if it can be dense, and else is one of several
  /// equal steps to `target`. One that reaches a stop ends on it, unless that is very near.
  [[nodiscard]] Step plan_step(const Real& target, bool is_stop, bool must_be_dense) const {
    const double most =
        1 / std::max({mechanism_.spin(), fastest_curve_, 1 / (32 * static_cast<double>(dt_))});
    const auto remaining = static_cast<double>(target - time_);
    const double dense = std::min(control_.dense(), most);
    const bool lands = is_stop && remaining > std::min(dense, static_cast<double>(dt_)) / 1024;
    if (dense >= remaining && !lands && (!ration_ || remaining < dense / 1024))
      return {Real(dense), time_ + Real(dense)};
    double longest = must_be_dense ? dense : std::min(control_.longest(), most);
    if (ration_)
      longest = std::min(most, ration_->step_for(longest, remaining, static_cast<double>(time_)));
    const double count = std::ceil(remaining / longest * (1 - 1e-7));
    const Real end = count > 1 ? time_ + (target - time_) / Real(count) : target;
    return {end - time_, end};
  }

  void take_step(const Real& frame_end) {
    const std::optional<Real> stop = next_stop();
    const bool is_stop = damps_ || (stop && *stop <= frame_end);
    const Real target = stop ? std::min(*stop, frame_end) : frame_end;
    bool must_be_dense = std::exchange(is_near_event_, false);
    std::optional<Real> pause;  // just short of a suspected event
    for (;; stages_.load_start()) {
      Step step = plan_step(pause.value_or(target), is_stop || pause, must_be_dense);
      step.h = step.end - time_;
      const std::optional<StepControl::Verdict> verdict =
          attempt(step.h, must_be_dense || step.end > target);
      if (!verdict) continue;
      const auto h = static_cast<double>(step.h);
      const Finding found =
          EventSearch<Real>(island_, stages_, regimes_.plan(), h).first(verdict->is_dense);
      if (found.kind == Finding::Kind::unresolved) {
        shorten(h);
      } else if (found.kind == Finding::Kind::suspect) {
        const double wait = static_cast<double>(found.theta) * h - control_.dense() / 2;
        must_be_dense = pause || wait < control_.dense();
        if (!must_be_dense) pause = time_ + Real(wait);
      } else {
        is_near_event_ = pause && step.end == *pause;
        if (found.kind == Finding::Kind::event)
          step = {step.h, time_ + found.theta * step.h, false, found.guard};
        if (stop && *stop < step.end) step = {step.h, *stop, false};
        if (verdict->is_dense) error_.note_dense(*verdict, h);
        step_ = step;
        return;
      }
    }
  }

  /// Solves a step. Returns nothing if it is not accurate enough.
  std::optional<StepControl::Verdict> attempt(const Real& length, bool must_be_dense) {
    const auto h = static_cast<double>(length);
    require_progress(h);
    if (has_guide_ && h < 4 * last_step_) {
      stages_.carry_on(time_, length, island_.forces);
    } else {
      stages_.begin(time_, length, island_.forces);
    }
    last_step_ = h;
    stages_.matrix().set_decoupled(ration_ && !is_redundant());
    has_guide_ = stages_.solve(regimes_.plan(), Stages<Real>::Regimes::kept, ration_ ? 32 : 16) &&
                 length * stages_.largest_spin() < 1.5;
    charge();
    if (!has_guide_) {
      if (h < 0x1p-24 * static_cast<double>(dt_))
        throw island_.failure("its equations cannot be solved", regimes_.plan(), h);
      shorten(h);
      return std::nullopt;
    }

    const Tail poses(stages_, stages_.moves(), mechanism_);
    const Tail rates(stages_, stages_.gains(), mechanism_);
    // A mesh may move by a millionth of its size, and its error is judged against that.
    const double travel = std::min(1.0, travel_ + stages_.motion());
    if (ration_) aim_at(asked_.tolerance * travel);
    StepControl judged = control_;
    StepControl::Verdict verdict =
        judged.judge(poses, rates, h, mechanism_.pace(), stages_.matrix(), noise());
    // Near a singular pose, what spoils a step may be its rounding.
    if (std::max(poses.within, h * rates.within) < 1e9 * noise() && judged.dense() < h) {
      judged = control_;
      verdict = judged.judge(poses, rates, h, mechanism_.pace(), stages_.matrix(),
                             std::max(noise(), stages_.noise(regimes_.plan())));
    }
    control_ = judged;
    if (!verdict.is_dense && (must_be_dense || !verdict.is_accepted)) {
      if (!ration_ || !ration_->must_accept(h, static_cast<double>(time_))) return std::nullopt;
      verdict.is_dense = true;
    }
    if (ration_) note_ringing(poses, h);
    travel_ = travel;

    island_.forces = stages_.forces().back();
    return verdict;
  }

  /// After a step of that length has failed.
  void shorten(double h) {
    control_.shorten(h / 2);
    if (ration_) ration_->note_failure(h);
  }

  /// What a mesh's step has left out. Its equations need be solved no closer than that, and its
  /// polynomials, which hold the ringing, are no guide to the next step unless they are smooth.
  void note_ringing(const Tail& poses, double h) {
    mechanism_.epsilon = std::max(aims_.epsilon, 1e-4 * poses.within);
    has_guide_ = poses.within * std::pow(6.0, aims_.stages) < stages_.motion();
    if (h * stages_.matrix().pace() > StepControl::kResolved)
      error_.note_ringing(island_, stages_, poses, h);
  }

  void require_progress(double h) const {
    if (h > 0x1p-40 * static_cast<double>(dt_) &&
        h > 16 * aims_.epsilon * static_cast<double>(time_))
      return;
    throw NoExactSolution(NoExactSolution::Reason::not_smooth,
                          "in frame " + std::to_string(asked_.meter.frame()) +
                              " a force jumps or grows without bound, as it does where the ends of "
                              "a spring with a rest length meet");
  }

  /// These two are in the units of Accuracy::work_budget, by what each kind of work was measured to
  /// take.
  [[nodiscard]] double evaluation_cost() const {
    constexpr double kArithmetic = std::is_same_v<Real, double>     ? 0.25
                                   : std::is_floating_point_v<Real> ? 1
                                                                    : 16;
    return kArithmetic * size();
  }

  void charge() {
    const double laws = evaluation_cost() * static_cast<double>(mechanism_.evaluations) +
                        (ration_ ? 10 : 4) * size() * static_cast<double>(stages_.linearisations());
    const auto total = static_cast<std::int64_t>(
        laws + static_cast<double>(stages_.matrix().work() + island_.matrix_work()) /
                   (ration_ ? kProductsPerUnit : 2 * kProductsPerUnit));
    const std::int64_t more = total - std::exchange(charged_, total);
    ration_ ? ration_->charge(more) : asked_.meter.charge(more);
  }

  [[nodiscard]] double size() const {
    return static_cast<double>(mechanism_.rows.size()) / 2 +
           static_cast<double>(2 + 2 * mechanism_.dynamic() + mechanism_.world.springs.size() +
                               3 * mechanism_.meshes.elements);
  }

  Commission asked_;
  Aims aims_;
  Island<Real> island_;
  Mechanism<Real>& mechanism_;
  Stages<Real> stages_;
  Regimes<Real> regimes_;
  Real dt_;
  StepControl control_;
  SharedError error_;
  std::vector<Stop<Real>> stops_;
  double fastest_curve_;
  bool damps_ = damps(mechanism_.world);
  bool is_led_ = false;
  double radius_ = HUGE_VAL;      ///< the least of gyration
  std::optional<Ration> ration_;  ///< if it has a mesh
  double travel_ = 0;             ///< so far, as a share of its size

  Real time_{};
  Real settled_at_{};
  std::optional<Step> step_;
  std::optional<Guard> fired_;  ///< at `time_`
  bool is_settled_ = false;
  bool is_near_event_ = false;
  bool has_guide_ = false;  ///< whether the last polynomials can be carried on
  double last_step_;
  std::size_t stops_done_ = 0;
  std::int64_t charged_ = 0;
  std::minstd_rand dice_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): a run must repeat
};

}  // namespace reference
