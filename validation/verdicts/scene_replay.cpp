// The replay of a user's scene.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "checks/refinement.hpp"
#include "replay/side_by_side.hpp"
#include "verdicts/questions.hpp"

namespace validation {
namespace {

using reports::Replay;

// Where much is left out, the frames round the worst one are kept whole, so that it can be stepped
// through.
std::set<std::size_t> frames_to_keep(std::size_t count, std::size_t most,
                                     std::optional<std::size_t> worst) {
  const std::size_t near = worst && count > 2 * most ? most / 8 : 0;
  const std::vector<std::size_t> even = reports::evenly_spaced(count, most - 2 * near);
  std::set<std::size_t> kept(even.begin(), even.end());
  if (!worst) return kept;
  for (std::size_t i = *worst - std::min(*worst, near); i <= *worst + near && i < count; ++i)
    kept.insert(i);
  return kept;
}

/// In the verdict's own measure, at each frame for which the true motion is known.
struct ErrorsOverTime {
  Samples times;
  Samples of_subject;
  Samples of_any;
};

ErrorsOverTime errors_over_time(const Run& run, const TrueMotion& truth, std::size_t subject,
                                double until) {
  ErrorsOverTime errors;
  const std::vector<Frame>& frames = truth.motion().frames;
  const std::size_t count = std::min(frames.size(), run.frames.size());
  for (std::size_t i = 0; i < count && frames[i].time.to_double() <= until; ++i) {
    const std::vector<double> gaps = truth.bodies().gaps(run.frames[i], frames[i], Quantity::pose);
    double largest = 0;
    for (std::size_t k = 0; k < gaps.size(); ++k) {
      if (!truth.bodies().all()[k].is_relative()) largest = std::max(largest, gaps[k]);
    }
    errors.times.push_back(frames[i].time);
    errors.of_subject.emplace_back(gaps[subject]);
    errors.of_any.emplace_back(largest);
  }
  return errors;
}

reports::Plot plot_of(const ErrorsOverTime& errors, const Replay& replay,
                      const Tolerance& tolerance) {
  const Replay::Run& run = replay.runs.front();
  reports::Plot plot{"Distance from " + replay.ghost_name, "time (s)", "error (m)"};
  if (!replay.marked_name.empty() || errors.of_any != errors.of_subject)
    plot.series.push_back(series("the largest error of all", errors.times, errors.of_any));
  plot.series.push_back(series(run.subject, errors.times, errors.of_subject));
  if (const std::optional<double>& time = run.worst_time) {
    const Precise top = max(highest(errors.of_any), highest(errors.of_subject));
    plot.series.push_back(as_guide(
        series(tolerance.of_motion_size ? "worst, for the size of its motion" : "the worst moment",
               {*time, *time}, {0, top})));
  }
  return plot;
}

// It may claim no more than the verdict's sentence does.
std::string worst_in_words(const Accuracy& accuracy, const Deviation& found) {
  const TrueMotion& truth = accuracy.truth;
  if (accuracy.may_be_larger) {
    if (found.error == 0) return "The error could not be measured.";
    return fmt::format(
        "The error could not be measured. Against the finest run, {} is {:.3g} m off at t = {:.4g} "
        "s{}.",
        found.subject, found.error, found.time, where_measured(truth, found));
  }
  if (found.error == 0) return "The run does not differ from the ghost.";
  const std::string where = in_words(truth, found);
  if (!accuracy.unknown.empty()) return fmt::format("As far as it is known, {}.", where);
  if (found.share <= 1 && truth.is_exact() && truth.uncertainty() > found.share)
    return "The error is too small for the exact solution to show.";
  return fmt::format("At worst, {}.", where);
}

}  // namespace

void add_replay(const Inquiry& inquiry, const Accuracy& accuracy, const Deviation& found,
                Findings& findings) {
  const TrueMotion& truth = accuracy.truth;
  const std::vector<BodyMotion>& motions = truth.bodies().all();
  const auto subject = std::ranges::find(motions, found.subject, &BodyMotion::subject);
  if (subject == motions.end()) return;
  const bool ends_early = !accuracy.unknown.empty() && !accuracy.may_be_larger;
  const ErrorsOverTime errors =
      errors_over_time(inquiry.run, truth, static_cast<std::size_t>(subject - motions.begin()),
                       ends_early ? truth.measured_until(accuracy.deviation) : HUGE_VAL);
  const std::size_t known = errors.times.size();
  if (known < 2) return;

  Replay::Run run{.name = inquiry.solver.name,
                  .subject = found.subject,
                  .worst_time = found.error > 0 ? std::optional(found.time) : std::nullopt,
                  .worst = worst_in_words(accuracy, found),
                  .may_magnify = truth.known_until(found.share) >= errors.times.back().to_double()};
  const std::vector<Frame>& frames = inquiry.run.frames;
  std::optional<std::size_t> worst;
  for (std::size_t i = 0; i < known && !worst; ++i) {
    if (frames[i].time.to_double() == run.worst_time) worst = i;
  }
  const Sketch sketch(inquiry.scene, Sketch::kMostPoints, &*subject);
  std::set<std::size_t> kept =
      frames_to_keep(frames.size(), reports::affordable_moments(sketch.points(), 2), worst);
  kept.insert(known - 1);
  std::vector<Replay::Moment> ghost;
  for (const std::size_t i : kept) {
    run.moments.push_back(sketch.moment(frames[i]));
    if (i >= known) continue;
    run.moments.back().error = errors.of_subject[i].to_double();
    ghost.push_back(sketch.moment(truth.motion().frames[i]));
  }

  Replay replay = sketch.replay({std::move(run)}, std::move(ghost));
  replay.ghost_name = accuracy.may_be_larger ? "the finest run, which may itself be far off"
                                             : ghost_name(truth.is_exact(), truth.is_estimate());
  replay.errors = plot_of(errors, replay, inquiry.tolerance());
  if (found.is_between_frames) {
    replay.notes.emplace_back(
        "The worst error falls between frames, so the picture and the plot show less of it.");
  }
  if (known < frames.size()) {
    replay.notes.insert(
        replay.notes.begin(),
        fmt::format("The ghost ends at t = {:.4g} s, as the true motion is not known after that.",
                    replay.ghost.back().time));
  }
  findings.description().replay = std::make_shared<const Replay>(std::move(replay));
}

void add_replay_without_truth(const Inquiry& inquiry, Findings& findings) {
  const Sketch sketch(inquiry.scene, Sketch::kMostPoints);
  if (sketch.points() == 0) return;
  const std::vector<Frame>& frames = inquiry.run.frames;
  Replay::Run run{.name = inquiry.solver.name,
                  .worst = inquiry.solver.has_substeps()
                               ? "There is no ghost, as the true motion is not known."
                               : "There is no ghost, as this run is itself the exact solution."};
  for (const std::size_t i :
       reports::evenly_spaced(frames.size(), reports::affordable_moments(sketch.points(), 1)))
    run.moments.push_back(sketch.moment(frames[i]));
  findings.description().replay =
      std::make_shared<const Replay>(sketch.replay({std::move(run)}, {}));
}

void add_replay_of_blow_up(const Scene& scene, const Solver& solver, std::int64_t stride,
                           const std::string& cause, Findings& findings) {
  std::optional<TrueMotion> truth;
  SideBySide::Ghost ghost;
  try {
    truth = TrueMotion::of_exact(exact_for_engines(scene, stride), default_tolerance());
    ghost = {.motion = &truth->motion(),
             .uncertainty = truth->motion().frames.back().uncertainty.position,
             .is_estimate = truth->is_estimate()};
  } catch (const Unsupported&) {
    ghost = {};
  }
  const SideBySide stage(scene, stride, ghost, 1);
  ReplayedRun replayed = stage.record_blow_up(solver, scene);
  replayed.run.name = solver.name;
  replayed.stop("failed", cause);
  findings.description().replay = stage.replay({std::move(replayed)}, {});
}

}  // namespace validation
