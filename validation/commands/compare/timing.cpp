#include "commands/compare/timing.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <ctime>

#include "solvers/engines/process.hpp"

namespace validation {
namespace {

constexpr double kLeastDifference = 0.01;  // seconds
constexpr int kMostTimedSubsteps = 100'000'000;
constexpr int kMostFactor = 4096;

class NoFrames : public FrameSink {
 public:
  [[nodiscard]] bool wants(std::int64_t /*index*/) const override { return false; }
  void accept(Frame /*frame*/) override {}
  void warn(const std::string& /*message*/) override {}
};

double processor_seconds() { return own_seconds() + programs_seconds(); }

// The best of three, unless one is long enough to speak for itself.
double time_of(const Solver& solver, const Scene& scene) {
  double best = 0;
  for (int run = 0; run < 3 && best < 0.2; ++run) {
    NoFrames sink;
    const double start = processor_seconds();
    solver.run(scene, sink);
    const double seconds = processor_seconds() - start;
    best = run == 0 ? seconds : std::min(best, seconds);
  }
  return best;
}

}  // namespace

double own_seconds() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

double programs_seconds() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  double seconds = seconds_elsewhere;
  for (const timeval& time : {usage.ru_utime, usage.ru_stime})
    seconds += static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
  return seconds;
}

Solver told_of_timing(const Solver& solver) {
  const bool asks = std::ranges::any_of(solver.values, [](const Setting& setting) {
    return setting.key == "timed" && std::holds_alternative<bool>(setting.value);
  });
  return asks ? with_setting(solver, "timed", "true") : solver;
}

std::optional<double> seconds_a_substep(const Solver& untold, const Scene& scene) {
  const Solver solver = told_of_timing(untold);
  const int own = scene.solver.substeps;
  const double base = time_of(solver, scene);
  for (int factor = 4; factor <= kMostFactor && own <= kMostTimedSubsteps / factor; factor *= 4) {
    const double extra = time_of(solver, with_substeps(scene, own * factor)) - base;
    if (extra > std::max(kLeastDifference, base))
      return extra / (static_cast<double>(scene.solver.frames()) * own * (factor - 1));
  }
  return std::nullopt;
}

}  // namespace validation
