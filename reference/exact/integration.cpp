#include "exact/integration.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "exact/adaptive_stepper.hpp"
#include "exact/break_search.hpp"
#include "exact/scales.hpp"
#include "exact/schedule.hpp"
#include "model/conversion.hpp"

namespace reference {
namespace {

struct Quick {
  using Real = long double;
  static constexpr unsigned short kOrder = 12;
  static constexpr int kCost = 1;
  static constexpr int kNoise = 32;  ///< how much extrapolating to this order magnifies rounding
};

struct Deep {
  using Real = Precise;
  static constexpr unsigned short kOrder = 20;
  static constexpr int kCost = 24;
  static constexpr int kNoise = 1024;
};

/// The error that one step may make, as a share of the world's size.
template <class Arithmetic>
double step_tolerance(double tolerance, Integration::Grade grade) {
  return tolerance / 16 / std::pow(static_cast<int>(grade), Arithmetic::kOrder - 1);
}

template <class Arithmetic>
class Run final : public Integration {
  using Real = typename Arithmetic::Real;
  using Coordinates = typename Equations<Real>::Coordinates;

 public:
  Run(const Model<Precise>& model, double tolerance, Grade grade, WorkMeter& meter)
      : world_(Conversion<Real, Precise>::of(model)),
        equations_(world_),
        stepper_(equations_, step_tolerance<Arithmetic>(tolerance, grade), meter,
                 equations_.cost() * Arithmetic::kCost),
        stops_(stops_of<Real>(model)),
        fastest_curve_(fastest_curve_of(model)),
        tolerance_(tolerance),
        grade_(grade),
        dt_(model.settings.dt) {}

  State<Precise> step() override {
    elapsed_ = 0;
    for (; stops_done_ < stops_.size() && stops_[stops_done_].frame == frame_; ++stops_done_) {
      const Stop<Real>& next = stops_[stops_done_];
      advance_to(next.delay);
      if (next.kick) world_.bodies[next.kick->body].receive(*next.kick);
    }
    advance_to(world_.settings.dt);
    ++frame_;

    std::vector<Real> forces;
    for (const auto& spring : world_.springs) forces.push_back(add_spring_forces(spring).tension());
    note_shared_error(forces);
    world_.damp();
    State<Real> state = world_.state(frame_);
    for (std::size_t i = 0; i < forces.size(); ++i) state.springs[i].force = forces[i];
    State<Precise> result = Conversion<Precise, Real>::of(state);
    result.time = frame_ * dt_;
    return result;
  }

  [[nodiscard]] ErrorEstimate shared_error() const override { return shared_error_; }

 private:
  static double epsilon() { return static_cast<double>(std::numeric_limits<Real>::epsilon()); }

  /// Takes the world to a time within the frame.
  void advance_to(const Real& end) {
    start_ = equations_.read();
    measure();
    while (elapsed_ < end) {
      // Equal steps to the end; the slack keeps rounding from adding one.
      const Real remaining = end - elapsed_;
      const double count = std::ceil(static_cast<double>(remaining) / longest_step() * (1 - 1e-9));
      const Real h = remaining / Real(count);
      equations_.start_at(frame_ * world_.settings.dt + elapsed_);
      if (!stepper_.attempt(start_, h, sizes_, end_)) {
        check_progress();
        continue;
      }
      const Real taken = has_breakable_spring() ? stop_at_first_break(h) : h;
      elapsed_ = taken == remaining ? end : elapsed_ + taken;
      start_.swap(end_);
      ++steps_;
    }
    equations_.start_at(frame_ * world_.settings.dt + elapsed_);
    equations_.write(start_, Real(0), Side::before);
  }

  /// Sets the size against which each coordinate's error is measured.
  void measure() {
    scales_ = Scales<Real>::of(world_);
    const Real& dt = world_.settings.dt;
    length_ = std::max(scales_.length, dt * (scales_.speed + dt * norm(world_.settings.gravity)));
    if (length_ == 0) length_ = 1;
    // A velocity's error counts as the distance that it makes in a second; but it cannot be held
    // below what a position's rounding does to it through the stiffest spring.
    const Real noise(8 * epsilon() / step_tolerance<Arithmetic>(tolerance_, Grade::fine));
    const Real rate = std::max({Real(1), noise * scales_.frequency, scales_.spin});
    sizes_.clear();
    for (std::size_t i = 0; i < start_.size(); ++i) {
      sizes_.push_back(size_of(equations_.quantity(i), rate));
    }
  }

  [[nodiscard]] Real size_of(Quantity quantity, const Real& rate) const {
    switch (quantity) {
      case Quantity::position:
        return length_;
      case Quantity::velocity:
        return std::max<Real>(length_ * rate, scales_.speed);
      case Quantity::angular_velocity:
        return rate;
      case Quantity::orientation:
        break;
    }
    return 1;
  }

  [[nodiscard]] bool has_breakable_spring() const {
    return std::any_of(world_.springs.begin(), world_.springs.end(),
                       [](const SpringLink<Real>& spring) { return spring.can_break(); });
  }

  /// A step spans at most a radian of any sine, and while a spring can break, of any swing or spin.
  [[nodiscard]] double longest_step() const {
    Real pace = std::max<Real>(1 / world_.settings.dt, fastest_curve_);
    if (has_breakable_spring()) pace = std::max<Real>(pace, scales_.frequency + scales_.spin);
    return std::min(stepper_.suggestion(),
                    1 / static_cast<double>(pace * static_cast<int>(grade_)));
  }

  void check_progress() const {
    if (stepper_.suggestion() > 64 * epsilon() * static_cast<double>(dt_)) return;
    throw NoExactSolution(NoExactSolution::Reason::not_smooth,
                          "in frame " + std::to_string(frame_ + 1) +
                              " the force jumps or grows without bound, as it does where the ends "
                              "of a spring with a rest length meet");
  }

  /// Cuts a step that has succeeded short, if a spring breaks in it. Returns its length.
  Real stop_at_first_break(const Real& h) {
    Coordinates between;
    const auto move_to = [&](const Real& delay) {
      if (delay > 0 && delay < h) stepper_.advance(start_, delay, between);
      equations_.write(delay <= 0  ? start_
                       : delay < h ? between
                                   : end_,
                       delay, delay <= 0 ? Side::after : Side::before);
    };
    const Real blur = Real(tolerance_) * length_;
    const auto first = BreakSearch<Real>(world_.springs, move_to, blur).first_within(h);
    if (!first) return h;
    stepper_.advance(start_, first->delay, end_);
    world_.springs[first->spring].snap(frame_ * world_.settings.dt + elapsed_ + first->delay);
    return first->delay;
  }

  /// Both runs start from the same rounded model, and both cross a short gap between two events in
  /// the same single step.
  void note_shared_error(const std::vector<Real>& forces) {
    const Scales<Real> now = Scales<Real>::of(world_);
    const Real once(Arithmetic::kNoise * epsilon());
    const Real summed = (steps_ + 1) * (once + step_tolerance<Arithmetic>(tolerance_, grade_));
    const Real drift = once * sqrt(Real(steps_ + 1));  // roundings add as a random walk
    const Real speed = std::max(now.speed, now.spin);
    Real force = 0;
    for (const Real& f : forces) force = std::max<Real>(force, abs(f));
    const auto raise = [](double& error, const Real& value) {
      error = std::max(error, static_cast<double>(value));
    };
    const Real moved(stepper_.series_rounding());
    raise(shared_error_.position, summed * std::max<Real>(now.length, 1) + moved);
    raise(shared_error_.velocity,
          summed * speed + drift * now.frequency * now.length + moved * now.frequency);
    raise(shared_error_.force, summed * force +
                                   drift * (now.stiffness * now.length + now.damping * speed) +
                                   moved * (now.stiffness + now.damping * now.frequency));
    raise(shared_error_.break_time, summed * frame_ * world_.settings.dt);
  }

  World<Real> world_;
  Equations<Real> equations_;
  AdaptiveStepper<Real, Arithmetic::kOrder> stepper_;
  std::vector<Stop<Real>> stops_;
  double fastest_curve_;
  double tolerance_;
  Grade grade_;
  Precise dt_;

  std::int64_t frame_ = 0;
  Real elapsed_{};  ///< since the start of the frame
  std::size_t stops_done_ = 0;
  std::int64_t steps_ = 0;
  Scales<Real> scales_;
  Real length_{};
  Coordinates start_;  ///< of the present step
  Coordinates end_;
  Coordinates sizes_;
  ErrorEstimate shared_error_;
};

}  // namespace

std::unique_ptr<Integration> Integration::by_extrapolation(const Model<Precise>& model,
                                                           double tolerance, Grade grade,
                                                           WorkMeter& meter) {
  if (step_tolerance<Quick>(tolerance, Grade::fine) >=
      16 * std::numeric_limits<Quick::Real>::epsilon()) {
    return std::make_unique<Run<Quick>>(model, tolerance, grade, meter);
  }
  return std::make_unique<Run<Deep>>(model, tolerance, grade, meter);
}

}  // namespace reference
