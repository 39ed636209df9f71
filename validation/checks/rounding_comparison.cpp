#include "checks/rounding_comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "analysis/body_motions.hpp"
#include "analysis/frame_gap.hpp"
#include "solvers/reference_step.hpp"

namespace validation {
namespace {

// How much a single frame may magnify its own rounding: the gain at which a whole run is no longer
// compared.
constexpr int kGainInAFrame = 100;
constexpr int kTrialsForATie = 8;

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

Frame jittered(Frame frame, const Precise& size, std::mt19937& random) {
  const auto jitter = [&](PreciseVector& v) {
    for (std::size_t axis = 0; axis < 3; ++axis) v[axis] += random() % 2 == 0 ? size : -size;
  };
  for (BodyState& body : frame.bodies) {
    for (PreciseVector* part : {&body.position, &body.velocity, &body.angular_velocity})
      jitter(*part);
  }
  for (auto& particles : frame.particles) {
    for (ParticleState& particle : particles) jitter(particle.position);
  }
  return frame;
}

void compare_frame_by_frame(const Run& subject, const Solver& oracle_solver,
                            RoundingComparison& comparison) {
  std::vector<Gap>& gaps = comparison.gaps;
  comparison.frame_bound =
      comparison.bound.times(min(Precise(kGainInAFrame) / (gaps.size() - 1), 1), "m");
  comparison.frame_bound.basis += fmt::format(
      "; one frame's share of that, which the frame may magnify {} times", kGainInAFrame);
  if (subject.scene->contact) {
    const Precise unsolved = rounding_bound(subject, subject.arithmetic()).substep_contacts *
                             subject.substeps_to(subject.frames[1]);
    if (unsolved > 0) {
      comparison.frame_bound =
          comparison.frame_bound +
          Bound{.value = unsolved, .basis = "the 2⁻⁴² to which each substep's contacts are solved"};
    }
  }
  // The reference in double is no check on itself.
  const bool is_independent = &oracle_solver != &kFixedSolver;
  ReferenceStepper stepper(*subject.scene, &oracle_solver == &kReferenceSolver);
  const FrameGap poses(*subject.scene);
  const BodyMotions bodies(*subject.scene);
  const Precise& bound = comparison.frame_bound.value;
  const auto gap_between = [&](const Frame& a, const Frame& b) {
    return gap_after_a_frame(a, b, poses, bodies, subject.h());
  };
  std::mt19937 random(1);

  // Nothing, if the frame holds a tie that rounding decides: a limit that is only just reached need
  // not show as an event. Then the reference parts from itself too, when its start is rounded anew.
  const auto compare = [&](const Frame& before, const Frame& found) -> std::optional<Gap> {
    const std::int64_t frames = found.index - before.index;
    const Frame expected = stepper.step_from(before, frames);
    const Gap gap = gap_between(found, expected);
    if (gap.size <= bound) return gap;
    if (found.events != expected.events) return std::nullopt;
    if (has_other_motions(*subject.scene, before, frames)) {
      ++comparison.not_unique;
      return std::nullopt;
    }
    for (int trial = 0; trial < kTrialsForATie; ++trial) {
      const Frame other =
          stepper.step_from(jittered(before, bound / kGainInAFrame, random), frames);
      if (10 * gap_between(other, expected).size > max(gap.size, 10 * bound)) return std::nullopt;
    }
    return gap;
  };
  for (std::size_t i = comparison.whole; i < gaps.size(); ++i) {
    std::optional<Gap> gap;
    try {
      if (is_independent) gap = compare(subject.frames[i - 1], subject.frames[i]);
    } catch (const NoConvergence&) {
      gap.reset();  // the reference has nothing to hold this frame to
    }
    gaps[i] = gap.value_or(Gap{.time = gaps[i].time});
    comparison.left_out += gap ? 0 : 1;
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
  // Contacts stick, slip and part with no event, and each can magnify what rounding has done.
  for (std::size_t i = 1; subject.scene->contact && i < comparison.whole; ++i) {
    if (!(comparison.gaps[i].size <= comparison.bound.value)) comparison.whole = i;
  }
  if (comparison.whole < comparison.gaps.size())
    compare_frame_by_frame(subject, oracle_solver, comparison);
  return comparison;
}

}  // namespace validation
