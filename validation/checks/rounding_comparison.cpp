#include "checks/rounding_comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/body_motions.hpp"
#include "analysis/frame_gap.hpp"
#include "solvers/reference_step.hpp"

namespace validation {
namespace {

// How much a single frame may magnify its own rounding: the gain at which a whole run is no longer
// compared.
constexpr int kGainInAFrame = 100;

// A wrong velocity at a frame's end would be taken over by the reference, and never show as a
// position. So it counts too, by how far it goes in a substep.
Gap gap_after_a_frame(const Frame& found, const Frame& expected, const FrameGap& poses,
                      const BodyMotions& bodies, const Precise& h) {
  Gap gap = poses.between(found, expected);
  const std::vector<double> speeds = bodies.gaps(found, expected, Quantity::velocity);
  for (std::size_t k = 0; k < speeds.size(); ++k) {
    if (!bodies.all()[k].is_relative() && is_worse(h * speeds[k], gap.size))
      gap = {h * speeds[k], found.time, "the velocity of " + bodies.all()[k].subject};
  }
  return gap;
}

void compare_frame_by_frame(const Run& subject, const Solver& oracle_solver,
                            RoundingComparison& comparison) {
  std::vector<Gap>& gaps = comparison.gaps;
  comparison.frame_bound =
      comparison.bound.times(min(Precise(kGainInAFrame) / (gaps.size() - 1), 1), "m");
  comparison.frame_bound.basis += fmt::format(
      "; one frame's share of that, which the frame may magnify {} times", kGainInAFrame);
  // The reference in double is no check on itself.
  const bool is_independent = &oracle_solver != &kFixedSolver;
  ReferenceStepper stepper(*subject.scene, &oracle_solver == &kReferenceSolver);
  const FrameGap poses(*subject.scene);
  const BodyMotions bodies(*subject.scene);
  for (std::size_t i = comparison.whole; i < gaps.size(); ++i) {
    const Frame& before = subject.frames[i - 1];
    const Frame& found = subject.frames[i];
    gaps[i].size = 0;
    if (is_independent) {
      const Frame expected = stepper.step_from(before, found.index - before.index);
      const Gap gap = gap_after_a_frame(found, expected, poses, bodies, subject.h());
      if (gap.size <= comparison.frame_bound.value || found.events == expected.events) {
        gaps[i] = gap;
        continue;
      }
    }
    ++comparison.left_out;
  }
}

}  // namespace

std::string RoundingComparison::coverage_in_words() const {
  std::string words = fmt::format("covers {}% of the run", std::floor(100 * coverage()));
  if (whole < gaps.size())
    words += fmt::format(", frame by frame after t = {} s", gaps[whole - 1].time.general(4));
  return words;
}

RoundingComparison compare_rounding(const Run& subject, const Run& oracle,
                                    const Solver& oracle_solver, std::size_t horizon) {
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
  comparison.whole =
      std::max<std::size_t>(std::min(horizon, frames_before_branching(subject, oracle)), 1);
  if (comparison.whole < comparison.gaps.size())
    compare_frame_by_frame(subject, oracle_solver, comparison);
  return comparison;
}

}  // namespace validation
