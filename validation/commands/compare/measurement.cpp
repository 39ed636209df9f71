#include "commands/compare/measurement.hpp"

#include <fmt/format.h>

#include <set>

#include "analysis/hash.hpp"
#include "checks/refinement.hpp"
#include "checks/run.hpp"
#include "commands/compare/stress.hpp"
#include "commands/compare/timing.hpp"
#include "scene/methods.hpp"
#include "solvers/exact.hpp"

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

void find_ringing(const Run& exact, SceneOracle& oracle) {
  const Precise interval = exact.dt() * oracle.stride;
  const Column* widest = widest_coordinate(exact);
  if (widest == nullptr || fastest_spring_rate(oracle.scene) * interval >= Precise::pi()) return;
  const Samples samples = even_samples(exact, widest->name, oracle.stride);
  const Mode mode = fit_mode(samples, interval);
  // Near critical damping a fit cannot tell frequency from damping.
  if (!(mode.damping_ratio() < 0.9) || !is_one_mode(samples, mode, interval)) return;
  oracle.ringing_column = widest->name;
  oracle.ringing = mode;
}

void measure_ringing(const Run& run, const SceneOracle& oracle, Measurement& found) {
  if (oracle.ringing_column.empty()) return;
  const Mode mode =
      fit_mode(even_samples(run, oracle.ringing_column, oracle.stride), run.dt() * oracle.stride);
  if (!mode.damping_ratio().is_finite()) return;
  found.added_damping = (mode.damping_ratio() - oracle.ringing.damping_ratio()).to_double();
  found.frequency_shift =
      (natural_frequency(mode) / natural_frequency(oracle.ringing) - 1).to_double();
}

void measure_energy(const Run& run, const SceneOracle& oracle, Measurement& found) {
  if (oracle.most_kinetic_energy == 0) return;
  Precise worst;
  for (std::size_t i = 0; i < run.frames.size(); ++i) {
    const Precise drift = run.mechanics().energy(run.frames[i]) - oracle.energy[i];
    if (abs(drift) > abs(worst)) worst = drift;
  }
  found.energy_drift = (worst / oracle.most_kinetic_energy).to_double();
}

// Runs that agree may all be wrong alike, so the gaps between them must be seen to shrink.
void find_finer_run(SceneOracle& oracle) {
  constexpr double kLeastOrder = 0.5;
  const Scene& scene = oracle.scene;
  const int finest = 32 * scene.solver.substeps;
  const auto give_up = [&](std::string_view what) {
    oracle.why_no_finer = fmt::format("runs at {} to {} substeps {}", finest / 4, finest, what);
  };
  std::vector<Run> runs;
  for (const int substeps : {finest / 4, finest / 2, finest}) {
    std::optional<Run> run = attempt(kFixedSolver, with_substeps(scene, substeps), oracle.stride);
    if (!run) return give_up("overflow");
    runs.push_back(std::move(*run));
  }
  const Level coarse{runs[0].h(), largest(gaps(runs[0], runs[1])).size};
  const Level fine{runs[1].h(), largest(gaps(runs[1], runs[2])).size};
  if (fine.error <= 2 * runs[2].position_rounding().value)
    return give_up("agree to rounding, which does not show that they are right");
  const Precise order = observed_order(coarse, fine);
  if (!(order >= kLeastOrder)) return give_up("do not converge");
  const Precise left = fine.error / (pow(2, min(order, order_of(scene.solver))) - 1);
  oracle.finer = FinerRun{static_cast<const Trajectory&>(runs[2]), left.to_double()};
}

// The order is that of the finest pair of runs whose errors stand clear of rounding, and of ten
// times an estimate's uncertainty, which then moves it by less than 0.1.
void measure_work(const Solver& solver, const Scene& scene, const Trajectory& best,
                  std::int64_t stride, Measurement& found) {
  const double uncertainty = found.error_uncertainty.value_or(0);
  std::set<int> study;
  // Radau's substeps are dear, and four levels of them span six decades of error.
  const bool is_dear = solver.follows_scheme && facts_of(scene.solver).converges;
  for (int eighths = 1; eighths <= 64 && !(is_dear && study.size() == 4); eighths *= 2)
    study.insert(std::max(1, scene.solver.substeps * eighths / 8));
  std::optional<Level> coarser;
  for (const int substeps : study) {
    std::optional<Run> run;
    try {
      run = attempt(solver, with_substeps(scene, substeps), stride);
    } catch (const Unsupported&) {
      if (found.work.empty()) throw;
      break;  // the substep is too short for the engine's numbers
    }
    if (!run) {
      coarser.reset();
      continue;
    }
    const Level level{run->h(), largest(gaps(*run, best)).size};
    found.work.push_back({substeps, level.error.to_double()});
    const bool is_clear = level.error > error_floor(*run, best).value + 10 * uncertainty;
    if (is_clear && coarser) found.order = observed_order(*coarser, level).to_double();
    coarser = is_clear ? std::optional(level) : std::nullopt;
  }
}

Run replayed_run(const Solver& solver, const Scene& scene, std::int64_t stride,
                 const SideBySide* stage, Measurement& found) {
  if (stage == nullptr) return run_of(solver, scene, stride);
  try {
    Run run = run_of(solver, scene, stride);
    found.replayed = stage->record(run);
    return run;
  } catch (const ProgramFailure&) {
    throw;
  } catch (const SolverFailure&) {
    found.replayed = stage->record_blow_up(solver, scene);
    throw;
  }
}

// A blow-up at the scene's own substeps is reported after the figures that show the way out of it.
void measure_all(const Solver& solver, const Scene& scene, const SceneOracle& oracle,
                 const SideBySide* stage, Measurement& found) {
  const std::int64_t stride = oracle.stride;
  const std::optional<Trajectory>& exact = oracle.exact;
  const std::optional<FinerRun>& finer = oracle.finer;
  const Trajectory* best = exact ? &*exact : finer ? &finer->run : nullptr;
  if (finer) found.error_uncertainty = finer->uncertainty;
  if (oracle.is_exact_vague) found.error_uncertainty = oracle.exact_uncertainty;
  if (best != nullptr) measure_work(solver, scene, *best, stride, found);
  // These two change the scene, and may take it out of the range of an engine's numbers.
  const auto if_in_range = [](const std::function<void()>& measure_one) {
    try {
      measure_one();
    } catch (const Unsupported&) {
      return;
    }
  };
  if_in_range([&] {
    if (!exact) return;
    found.unstable_stiffness =
        unstable_stiffness(solver, scene, oracle.most_kinetic_energy, stride);
  });
  const Run run = replayed_run(solver, scene, stride, stage, found);
  if_in_range([&] { found.far_error = far_error(solver, run, stride); });
  Hash hash;
  for (const Frame& frame : run.frames) hash.add(frame);
  found.run_hash = hash.text();
  if (best != nullptr) found.error = largest(gaps(run, *best)).size.to_double();
  if (!exact) return;
  measure_ringing(run, oracle, found);
  measure_energy(run, oracle, found);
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

SceneOracle::SceneOracle(Scene measured, bool stiff)
    : scene(std::move(measured)), is_stiff(stiff), stride(affordable_stride(scene)) {
  try {
    const Run run(record_exact(scene, stride, digits_to_compare(scene)),
                  kQuickExactSolver.arithmetic);
    const Mechanics& mechanics = run.mechanics();
    energy = run.each([&](const Frame& frame) { return mechanics.energy(frame); });
    most_kinetic_energy =
        highest(run.each([&](const Frame& frame) { return mechanics.kinetic_energy(frame); }));
    find_ringing(run, *this);
    exact = static_cast<const Trajectory&>(run);
    exact_uncertainty = run.frames.back().uncertainty.position;
    is_exact_vague = exact_uncertainty > 1e-4 * max(motion_size(run), 1e-3);
  } catch (const Unsupported& reason) {
    why_no_exact = reason.what();
    find_finer_run(*this);
  }
}

Measurement measure(const SolverChoice& choice, const SceneOracle& oracle,
                    const SideBySide* stage) {
  Measurement found;
  catching(found, oracle.is_stiff ? Outcome::unstable : Outcome::failed, [&] {
    measure_all(*choice.solver, choice.prepare(oracle.scene), oracle, stage, found);
  });
  return found;
}

bool are_alike(const Measurement& a, const Measurement& b) {
  return !a.run_hash.empty() && a.run_hash == b.run_hash && a.work == b.work &&
         a.unstable_stiffness == b.unstable_stiffness && a.far_error == b.far_error;
}

void measure_cost(const SolverChoice& choice, const SceneOracle& oracle, Measurement& measurement) {
  const bool ran = measurement.outcome == Outcome::measured;
  if (!ran && (measurement.outcome == Outcome::unsupported || measurement.work.empty())) return;
  const int substeps = ran ? oracle.scene.solver.substeps : measurement.work.back().substeps;
  catching(measurement, Outcome::failed, [&] {
    measurement.seconds_a_substep =
        seconds_a_substep(*choice.solver, with_substeps(choice.prepare(oracle.scene), substeps));
  });
}

}  // namespace validation
