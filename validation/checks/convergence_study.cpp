#include "checks/convergence_study.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/cost.hpp"
#include "scene/methods.hpp"

namespace validation {

ConvergenceStudy::ConvergenceStudy(Scene scene, const Plan& plan)
    : scene_(std::move(scene)), plan_(plan) {
  for (int level = 0; level < plan.levels; ++level) {
    runs_.push_back(
        run_of(*plan.solver, with_substeps(scene_, scene_.solver.substeps << level), plan.stride));
  }
  frames_ = own().frames.size();
  try {
    exact_ = record(kQuickExactSolver, scene_, plan.stride);
  } catch (const Unsupported& reason) {
    why_no_exact_ = reason.what();
  }
  order_ = order_shown();
}

void ConvergenceStudy::stop_after(std::size_t frames) {
  frames_ = std::min(frames_, frames);
  order_ = order_shown();
}

int ConvergenceStudy::expected_order() const {
  const Settings& solver = scene_.solver;
  const Frame& last = own().frames[frames_ - 1];
  const auto waits = [&](const Kick& kick) {
    return kick.time < last.index * solver.dt &&
           kick.substep(solver) * solver.substep() != kick.time;
  };
  const bool has_events = last.events.count > 0 || finest().frames[frames_ - 1].events.count > 0;
  return has_events || std::any_of(scene_.kicks.begin(), scene_.kicks.end(), waits)
             ? 1
             : order_of(solver.method);
}

// Motion that the substep does not resolve converges more slowly than the method's order, and
// extrapolating at that order would understate its error. So the finest three runs must show it.
int ConvergenceStudy::order_shown() const {
  const int expected = expected_order();
  if (expected == 1) return 1;
  const auto level = [&](std::size_t from_finest) {
    const Run* run = &finest() - from_finest;
    return Level{run->h(), largest(gaps(run[0], run[1]), frames_).size};
  };
  return observed_order(level(2), level(1)) < expected - 0.5 ? 1 : expected;
}

Precise ConvergenceStudy::share_seen(const Precise& ratio) const { return 1 - pow(ratio, -order_); }

std::string ConvergenceStudy::method() const {
  if (exact_) return "the scheme against the exact solution of the force law";
  return fmt::format("extrapolated at order {} from runs at up to {} substeps, as {}", order_,
                     finest().scene->solver.substeps, why_no_exact_);
}

std::vector<Gap> ConvergenceStudy::errors() const {
  std::vector<Gap> all = gaps(own(), best());
  all.resize(frames_);
  const Precise share = exact_ ? Precise(1) : share_seen(own().h() / finest().h());
  for (Gap& gap : all) gap.size /= share;
  return all;
}

Precise ConvergenceStudy::error_of(const Trajectory& run, const Trajectory* doubled) const {
  return exact_ ? largest(gaps(run, *exact_), frames_).size
                : largest(gaps(run, *doubled), frames_).size / share_seen(2);
}

std::vector<Level> ConvergenceStudy::levels() const {
  // Events make the error uneven, so that the next level can be farther off than this one.
  const bool uneven = !exact_ && own().frames[frames_ - 1].events.count > 0;
  std::vector<Level> all;
  for (std::size_t i = 0; i + (exact_ ? 0 : 1) < runs_.size(); ++i) {
    const Run& run = runs_[i];
    all.push_back({run.h(), uneven ? largest(gaps(run, finest()), frames_).size /
                                         share_seen(run.h() / finest().h())
                                   : error_of(run, runs_.data() + i + 1)});
  }
  return all;
}

Precise ConvergenceStudy::noise() const {
  return 2 * (finest().position_rounding().value + best().frames[frames_ - 1].uncertainty.position);
}

Precise ConvergenceStudy::error_at(int substeps) const {
  const auto run = [&](int count) {
    return record(*plan_.searcher, with_substeps(scene_, count), plan_.stride);
  };
  try {
    const Trajectory doubled = exact_ ? Trajectory() : run(2 * substeps);
    return error_of(run(substeps), &doubled);
  } catch (const SolverFailure&) {
    return Precise::nan();  // unstable, and so never good enough
  }
}

ConvergenceStudy::Needed ConvergenceStudy::substeps_for(const Precise& target) const {
  const double seconds_a_substep =
      estimated_seconds(with_substeps(scene_, exact_ ? 1 : 3), *plan_.searcher);
  double seconds_left = plan_.seconds;
  const auto can_afford = [&](const Precise& substeps) {
    seconds_left -= substeps.to_double() * seconds_a_substep;
    return seconds_left >= 0 && substeps <= 5'000'000;
  };

  int too_few = 0;
  int enough = 0;
  Precise last_error;
  const auto learn = [&](int substeps, const Precise& error) {
    (error <= target ? enough : too_few) = substeps;
    last_error = error;
  };
  const std::vector<Level> known = levels();
  for (std::size_t i = 0; i < known.size() && enough == 0; ++i)
    learn(scene_.solver.substeps << i, known[i].error);

  while (enough == 0) {
    const Precise predicted = ceil(too_few * pow(last_error / target, Precise(1) / order_));
    const Precise next = max(ceil(1.05 * predicted), 2 * too_few);
    if (!can_afford(next)) return {.substeps = predicted};
    const auto substeps = static_cast<int>(next.to_double());
    learn(substeps, error_at(substeps));
  }
  while (enough - too_few > std::max(1, enough / 50) && can_afford(enough)) {
    const int middle = too_few + (enough - too_few) / 2;
    learn(middle, error_at(middle));
  }
  return {.substeps = enough, .was_run = true};
}

}  // namespace validation
