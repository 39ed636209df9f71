#include "checks/run.hpp"

#include <fmt/format.h>

namespace validation {

Run::Run(Trajectory trajectory, const Arithmetic& arithmetic)
    : Trajectory(std::move(trajectory)), arithmetic_(arithmetic) {}

const Columns& Run::columns() const {
  if (!columns_) columns_.emplace(scene);
  return *columns_;
}

const RoundingBound& Run::bound() const {
  if (!bound_) bound_ = rounding_bound(*this, arithmetic_);
  return *bound_;
}

Samples Run::each(const std::function<Precise(const Frame&)>& value) const {
  Samples samples;
  samples.reserve(frames.size());
  for (const Frame& frame : frames) samples.push_back(value(frame));
  return samples;
}

Bound Run::energy_rounding(const Precise& energy) const {
  const Precise& mass = mechanics().total_mass();
  return rounding(
      sqrt(2 * mass * abs(energy)) * bound().velocity + mass * square(bound().velocity) / 2, "J");
}

Run run_of(const Solver& solver, const Scene& scene, std::int64_t stride) {
  return {record(solver, scene, stride), solver.arithmetic};
}

const Column* widest_coordinate(const Run& run) {
  const Column* widest = nullptr;
  Precise widest_range = -1;
  for (const Column& column : run.columns().all()) {
    if (column.unit != "m") continue;
    const Samples values = run.each(column.value);
    if (highest(values) - lowest(values) <= widest_range) continue;
    widest = &column;
    widest_range = highest(values) - lowest(values);
  }
  return widest;
}

RoundingComparison compare_rounding(const Run& subject, const Run& oracle,
                                    const Solver& oracle_solver) {
  RoundingComparison comparison{.gaps = gaps(subject, oracle),
                                .bound = subject.position_rounding()};
  if (&oracle_solver != &kReferenceSolver) {
    comparison.bound =
        comparison.bound + Bound{.value = oracle.position_rounding().value,
                                 .basis = fmt::format("the same for {}", oracle_solver.name)};
    comparison.notes.push_back(
        fmt::format("50 digits would take too long, so rounding is measured against {}, and "
                    "includes that solver's own",
                    oracle_solver.name));
  }
  const std::size_t count = frames_before_branching(subject, oracle);
  if (count < comparison.gaps.size()) {
    comparison.notes.push_back(
        fmt::format("a contact, bounce or break falls on different substeps in the two solvers by "
                    "t = {} s, so the rounding comparison ends there",
                    comparison.gaps[count].time.general(6)));
    comparison.gaps.resize(count);
  }
  return comparison;
}

}  // namespace validation
