#include "commands/compare/measurement.hpp"

#include <set>

#include "checks/refinement.hpp"
#include "checks/run.hpp"
#include "commands/compare/stress.hpp"
#include "commands/compare/timing.hpp"

namespace validation {
namespace {

using Outcome = Measurement::Outcome;

Precise natural_frequency(const Mode& mode) {
  return sqrt(square(mode.frequency) + square(mode.decay_rate));
}

// Evenly spaced samples: the last frame, and those that expectations name, may be off the stride.
Samples even_samples(const Run& run, const std::string& column, std::int64_t stride) {
  Samples samples;
  for (const Frame& frame : run.frames) {
    if (frame.index % stride == 0) samples.push_back(run.columns().find(column).value(frame));
  }
  return samples;
}

// The differences of one damped sinusoid obey a recurrence of two terms.
bool is_one_mode(const Samples& x, const Mode& mode, const Precise& interval) {
  const Precise kept = exp(-mode.decay_rate * interval);
  const Precise a = 2 * kept * cos(mode.frequency * interval);
  Samples residuals;
  for (std::size_t n = 0; n + 3 < x.size(); ++n)
    residuals.push_back(x[n + 3] - x[n + 2] - a * (x[n + 2] - x[n + 1]) +
                        square(kept) * (x[n + 1] - x[n]));
  return residuals.size() > 4 && largest_size(residuals) < 1e-9 * (highest(x) - lowest(x));
}

void find_ringing(const Run& exact, Yardstick& yardstick) {
  const Precise interval = exact.dt() * yardstick.stride;
  const Column* widest = widest_coordinate(exact);
  if (widest == nullptr || fastest_spring_rate(yardstick.scene) * interval >= Precise::pi()) return;
  const Samples samples = even_samples(exact, widest->name, yardstick.stride);
  const Mode mode = fit_mode(samples, interval);
  // Near critical damping a fit cannot tell frequency from damping.
  if (!(mode.damping_ratio() < 0.9) || !is_one_mode(samples, mode, interval)) return;
  yardstick.ringing_column = widest->name;
  yardstick.ringing = mode;
}

void measure_ringing(const Run& run, const Yardstick& yardstick, Measurement& found) {
  if (yardstick.ringing_column.empty()) return;
  const Mode mode = fit_mode(even_samples(run, yardstick.ringing_column, yardstick.stride),
                             run.dt() * yardstick.stride);
  if (!mode.damping_ratio().is_finite()) return;
  found.added_damping = (mode.damping_ratio() - yardstick.ringing.damping_ratio()).to_double();
  found.frequency_shift =
      (natural_frequency(mode) / natural_frequency(yardstick.ringing) - 1).to_double();
}

void measure_energy(const Run& run, const Yardstick& yardstick, Measurement& found) {
  if (yardstick.most_kinetic_energy == 0) return;
  Precise worst;
  for (std::size_t i = 0; i < run.frames.size(); ++i) {
    const Precise drift = run.mechanics().energy(run.frames[i]) - yardstick.energy[i];
    if (abs(drift) > abs(worst)) worst = drift;
  }
  found.energy_drift = (worst / yardstick.most_kinetic_energy).to_double();
}

// The order is that of the finest pair of runs whose errors stand clear of rounding.
void measure_work(const Solver& solver, const Scene& scene, const Trajectory& exact,
                  std::int64_t stride, Measurement& found) {
  std::set<int> study;
  for (int eighths = 1; eighths <= 64; eighths *= 2)
    study.insert(std::max(1, scene.solver.substeps * eighths / 8));
  std::optional<Level> coarser;
  for (const int substeps : study) {
    const std::optional<Run> run = attempt(solver, with_substeps(scene, substeps), stride);
    if (!run) {
      coarser.reset();
      continue;
    }
    const Level level{run->h(), largest(gaps(*run, exact)).size};
    found.work.push_back({substeps, level.error.to_double()});
    const bool is_clear = level.error > error_floor(*run, exact).value;
    if (is_clear && coarser) found.order = observed_order(*coarser, level).to_double();
    coarser = is_clear ? std::optional(level) : std::nullopt;
  }
}

// A blow-up at the scene's own substeps is reported after the figures that show the way out of it.
void measure_all(const Solver& solver, const Scene& scene, const Yardstick& yardstick,
                 Measurement& found) {
  const std::int64_t stride = yardstick.stride;
  const std::optional<Trajectory>& exact = yardstick.exact;
  if (exact) {
    measure_work(solver, scene, *exact, stride, found);
    found.unstable_stiffness =
        unstable_stiffness(solver, scene, yardstick.most_kinetic_energy, stride);
  }
  const Run run = run_of(solver, scene, stride);
  found.far_error = far_error(solver, run, stride);
  if (!exact) return;
  found.error = largest(gaps(run, *exact)).size.to_double();
  measure_ringing(run, yardstick, found);
  measure_energy(run, yardstick, found);
}

void catching(Measurement& found, Outcome of_blow_up, const std::function<void()>& measure_some) {
  const auto stop = [&](Outcome outcome, const std::exception& cause) {
    found.outcome = outcome;
    found.reason = cause.what();
  };
  try {
    measure_some();
  } catch (const Unsupported& cause) {
    stop(Outcome::unsupported, cause);
  } catch (const InputError& cause) {  // a number that this solver cannot hold
    stop(Outcome::unsupported, cause);
  } catch (const ProgramFailure& cause) {
    stop(Outcome::failed, cause);
  } catch (const SolverFailure& cause) {
    stop(of_blow_up, cause);
  }
}

}  // namespace

Yardstick::Yardstick(Scene measured, bool stiff)
    : scene(std::move(measured)), is_stiff(stiff), stride(affordable_stride(scene)) {
  try {
    const Run run = run_of(kQuickExactSolver, scene, stride);
    const Mechanics& mechanics = run.mechanics();
    energy = run.each([&](const Frame& frame) { return mechanics.energy(frame); });
    most_kinetic_energy =
        highest(run.each([&](const Frame& frame) { return mechanics.kinetic_energy(frame); }));
    find_ringing(run, *this);
    exact = static_cast<const Trajectory&>(run);
  } catch (const Unsupported& reason) {
    why_no_exact = reason.what();
  }
}

Measurement measure(const Entrant& entrant, const Yardstick& yardstick) {
  Measurement found;
  catching(found, yardstick.is_stiff ? Outcome::unstable : Outcome::failed, [&] {
    measure_all(*entrant.solver, entrant.prepare(yardstick.scene), yardstick, found);
  });
  return found;
}

void measure_cost(const Entrant& entrant, const Yardstick& yardstick, Measurement& measurement) {
  const bool ran = measurement.outcome == Outcome::measured;
  if (!ran && (measurement.outcome == Outcome::unsupported || measurement.work.empty())) return;
  const int substeps = ran ? yardstick.scene.solver.substeps : measurement.work.back().substeps;
  catching(measurement, Outcome::failed, [&] {
    measurement.seconds_a_substep = seconds_a_substep(
        *entrant.solver, with_substeps(entrant.prepare(yardstick.scene), substeps));
  });
}

}  // namespace validation
