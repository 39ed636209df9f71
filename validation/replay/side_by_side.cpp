#include "replay/side_by_side.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "checks/findings.hpp"
#include "page/figures.hpp"

namespace validation {
namespace {

using reports::Replay;

std::size_t motions_shown(std::size_t solvers) {
  return std::min(solvers, SideBySide::kMostRuns) + 1;
}

// A log axis has no room for the start, which is given, nor for all the decades of a blow-up.
void trim(reports::Series& line, double largest) {
  std::erase_if(line.points, [](const auto& point) { return point[0] == 0; });
  const auto over =
      std::ranges::find_if(line.points, [&](const auto& point) { return point[1] > largest; });
  if (line.points.end() - over < 2) return;
  line.points.erase(over + 1, line.points.end());
  line.label += " (until it is far off)";
}

}  // namespace

std::string ghost_name(bool is_exact, bool is_estimate) {
  if (!is_exact) return "an estimate from finer runs";
  return is_estimate ? "an estimate of the exact motion" : "the exact motion";
}

void ReplayedRun::stop(std::string_view outcome, std::string_view cause) {
  run.outcome = outcome;
  run.reason = fmt::format("It stopped: {}.", cause);
}

SideBySide::SideBySide(const Scene& scene, std::int64_t stride, Ghost ghost, std::size_t solvers)
    : ghost_(ghost),
      sketch_(scene,
              std::min(Sketch::kMostPoints, 3 * Sketch::kMostPoints / motions_shown(solvers))),
      gap_(scene),
      stride_(stride),
      step_(static_cast<std::size_t>((scene.solver.frames() - 1) / stride) /
                reports::affordable_moments(sketch_.points(), motions_shown(solvers)) +
            1) {}

ReplayedRun SideBySide::record(const Trajectory& run) const {
  return record_from([&](const FrameUse& use) { std::ranges::for_each(run.frames, use); });
}

ReplayedRun SideBySide::record_blow_up(const Solver& solver, const Scene& scene) const {
  return record_from([&](const FrameUse& use) {
    try {
      stream_frames(solver, scene, stride_, use);
    } catch (const SolverFailure&) {
      return;
    }
  });
}

ReplayedRun SideBySide::record_from(const std::function<void(const FrameUse&)>& play) const {
  std::vector<Gap> gaps;
  std::map<double, Replay::Moment> kept;
  std::optional<Replay::Moment> latest;
  Replay::Moment worst_moment;
  Gap worst;
  std::size_t count = 0;
  play([&](const Frame& frame) {
    latest = sketch_.moment(frame);
    if (ghost_.motion != nullptr && count < ghost_.motion->frames.size()) {
      const Gap& gap = gaps.emplace_back(gap_.between(frame, ghost_.motion->frames[count]));
      latest->error = gap.size.to_double();
      if (is_worse(gap.size, worst.size)) std::tie(worst, worst_moment) = std::tie(gap, *latest);
    }
    if (count++ % step_ == 0) kept.emplace(latest->time, *latest);
  });
  if (latest) kept.emplace(latest->time, *latest);

  ReplayedRun found{.run = {.subject = "the farthest body"}, .errors = series("", gaps)};
  if (worst.size > 0) {
    kept.emplace(worst_moment.time, worst_moment);
    found.run.worst_time = worst_moment.time;
    found.run.may_magnify = worst.size > ghost_.uncertainty;
    found.run.worst = fmt::format("At worst, {} is {}{:.3g} m off at t = {:.4g} s.", worst.subject,
                                  ghost_.is_estimate ? "an estimated " : "", worst.size.to_double(),
                                  worst_moment.time);
  }
  for (auto& [time, moment] : kept) found.run.moments.push_back(std::move(moment));
  return found;
}

std::shared_ptr<const Replay> SideBySide::replay(std::vector<ReplayedRun> runs,
                                                 std::vector<std::string> notes) const {
  if (runs.size() > kMostRuns) {
    notes.push_back(
        fmt::format("The replay plays the first {} of the {} solvers.", kMostRuns, runs.size()));
    runs.resize(kMostRuns);
  }
  std::set<double> times;
  std::vector<Replay::Run> shown;
  const std::string name = ghost_name(ghost_.is_exact, ghost_.is_estimate);
  reports::Plot errors{"Distance from " + name, "time (s)", "error (m)", false, true};
  for (auto& [run, line, place] : runs) {
    for (const Replay::Moment& moment : run.moments) times.insert(moment.time);
    line.label = run.name;
    if (!line.points.empty()) reports::page::put_series(errors, place, std::move(line));
    shown.push_back(std::move(run));
  }
  if (times.size() < 2 || sketch_.points() == 0) return nullptr;

  std::vector<Replay::Moment> ghost;
  if (ghost_.motion == nullptr) {
    notes.emplace_back("There is no ghost, as the true motion is not known.");
  } else {
    for (const Frame& frame : ghost_.motion->frames) {
      if (times.contains(frame.time.to_double())) ghost.push_back(sketch_.moment(frame));
    }
  }
  Replay replay = sketch_.replay(std::move(shown), std::move(ghost));
  replay.ghost_name = name;
  const double size = whole_of(extents_of(replay)).diagonal();
  for (reports::Series& line : errors.series) trim(line, size > 0 ? 10 * size : 1);
  replay.errors = std::move(errors);
  replay.notes.insert(replay.notes.begin(), notes.begin(), notes.end());
  return std::make_shared<const Replay>(std::move(replay));
}

}  // namespace validation
