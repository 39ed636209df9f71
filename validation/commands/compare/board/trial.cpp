#include "commands/compare/board/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <ctime>
#include <system_error>

#include "analysis/frame_gap.hpp"
#include "commands/compare/timing.hpp"
#include "scene/methods.hpp"
#include "scene/names.hpp"
#include "scene/source.hpp"

namespace validation::board {
namespace {

constexpr std::size_t kMostPlotted = 60;

/// Ends the process with SIGPROF once this thread has used some processor time. A timer of the
/// whole process would make that process's clock as coarse as the kernel's tick.
class Fuse {
 public:
  Fuse() {
    sigevent event{};
    event.sigev_notify = SIGEV_SIGNAL;
    event.sigev_signo = SIGPROF;
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) != 0)
      throw std::system_error(errno, std::generic_category(), "no timer");
  }
  Fuse(const Fuse&) = delete;
  Fuse& operator=(const Fuse&) = delete;
  ~Fuse() { timer_delete(timer_); }

  /// Zero is never.
  void set(double seconds) const {
    itimerspec time{};
    time.it_value.tv_sec = static_cast<time_t>(seconds);
    time.it_value.tv_nsec = static_cast<long>(1e9 * (seconds - std::floor(seconds)));
    timer_settime(timer_, 0, &time, nullptr);
  }

 private:
  timer_t timer_{};
};

/// Times what a solver does between giving one frame and offering the next. So neither setting up
/// nor reading the state counts.
class Stopwatch : public FrameSink {
 public:
  Stopwatch(const Trajectory& exact, double most_seconds)
      : exact_(exact), most_seconds_(most_seconds) {}

  [[nodiscard]] bool wants(std::int64_t /*index*/) const override {
    stop();
    return true;
  }
  void accept(Frame frame) override {
    const bool is_last = frame.index == exact_.frames.back().index;
    if (frame.index == exact_.frames.at(frames_.size()).index) frames_.push_back(std::move(frame));
    if (is_last) return;
    // An outside program has made all its frames already.
    if (most_seconds_ > 0 && programs_seconds() == programs_at_start_)
      fuse_.set(std::max(most_seconds_ - seconds_, 1e-3));
    start_ = own_seconds();
  }
  void warn(const std::string& /*message*/) override {}

  double stop() const {
    if (start_) seconds_ += own_seconds() - *start_;
    start_.reset();
    fuse_.set(0);
    return seconds_;
  }
  [[nodiscard]] double in_programs() const { return programs_seconds() - programs_at_start_; }

  void find_errors(Trial& trial) const {
    if (frames_.size() != exact_.frames.size()) throw ProgramFailure("gave too few frames");
    const FrameGap gap(*exact_.scene);
    const std::size_t stride = (frames_.size() + kMostPlotted - 1) / kMostPlotted;
    double lately = 0;
    for (std::size_t i = 0; i < frames_.size(); ++i) {
      const double error = gap.between(frames_[i], exact_.frames[i]).size.to_double();
      if (!std::isfinite(error)) throw SolverFailure("blew up");
      lately = std::max(lately, error);
      trial.error = std::max(trial.error, error);
      if (i % stride != 0 && i + 1 != frames_.size()) continue;
      trial.errors.push_back({frames_[i].time.to_double(), std::exchange(lately, 0)});
    }
  }

 private:
  const Trajectory& exact_;
  double most_seconds_;
  double programs_at_start_ = programs_seconds();
  Fuse fuse_;
  std::vector<Frame> frames_;
  mutable std::optional<double> start_;
  mutable double seconds_ = 0;
};

void note_outcome(Trial& trial, const std::function<void()>& run) {
  const auto end = [&](Trial::Outcome outcome, const std::exception& cause) {
    trial.outcome = outcome;
    trial.reason = cause.what();
  };
  try {
    run();
  } catch (const Unsupported& cause) {
    end(Trial::Outcome::unsupported, cause);
  } catch (const InputError& cause) {  // a number that this solver cannot hold
    end(Trial::Outcome::unsupported, cause);
  } catch (const ProgramFailure& cause) {
    end(Trial::Outcome::crashed, cause);
    if (trial.reason.find("passed its --time-limit") != std::string::npos)
      trial.outcome = Trial::Outcome::hung;
  } catch (const SolverFailure& cause) {
    end(Trial::Outcome::stopped, cause);
  }
}

std::string settings_of(const Solver& solver, const Scene& scene) {
  if (solver.is_engine) return solver.settings_in_use();
  const Settings& settings = scene.solver;
  return fmt::format("{}; method {}, with {}", solver.description, method_name(settings.method),
                     settings.method == Method::radau
                         ? fmt::format("{} stages", settings.stages)
                         : fmt::format("{} iterations", settings.iterations));
}

}  // namespace

Meter::Meter(const Entrant& entrant, std::function<void()> on_run)
    : entrant_(entrant), on_run_(std::move(on_run)) {
  if (entrant.stays_running) program_runner = std::bind_front(&Resident::ask, &resident_);
}

// Its start-up may be many times the budget, and varies by as much as that. So the cost of a
// substep is found once, from long runs.
double Meter::program_cost(const Solver& solver, const Scene& scene, const Attempt& attempt,
                           double whole, bool ran) {
  ProgramCost& cost = costs_[{attempt.row, attempt.setup}];
  cost.least = std::min(cost.least.value_or(whole), whole);
  if (ran && !std::exchange(cost.is_timed, true)) {
    try {
      cost.a_substep = seconds_a_substep(solver, scene);
    } catch (const SolverFailure&) {
      return whole;
    } catch (const Unsupported&) {
      return whole;
    }
  }
  if (!cost.a_substep) return ran ? whole : whole - *cost.least;
  return *cost.a_substep * static_cast<double>(scene.solver.frames()) * attempt.substeps;
}

Trial Meter::measure(const Row& row, const Attempt& attempt) {
  const SolverChoice& choice = entrant_.setups.at(attempt.setup);
  // A program set up afresh reports the settings of this run alone.
  const Solver& named = *choice.solver;
  Solver solver = told_of_timing(named.told_settings ? named.configured(named.values) : named);
  solver.solve = [this, solve = solver.solve](const Scene& scene, FrameSink& sink) {
    on_run_();
    solve(scene, sink);
  };

  Trial trial{.setup = attempt.setup, .substeps = attempt.substeps};
  Scene scene = with_substeps(row.scene, attempt.substeps);
  Stopwatch watch(row.exact.value(), entrant_.stays_running ? 0 : attempt.most_seconds);
  note_outcome(trial, [&] {
    scene = choice.prepare(scene);
    solver.run(scene, watch);
    watch.find_errors(trial);
  });
  trial.seconds = watch.stop();
  trial.settings = settings_of(solver, scene);
  if (entrant_.stays_running)
    trial.seconds = resident_.take_seconds();
  else if (const double whole = watch.in_programs(); whole > 0)
    trial.seconds = program_cost(solver, scene, attempt, whole, trial.ran());
  return trial;
}

}  // namespace validation::board
