#include "replay.hpp"

#include <algorithm>
#include <cmath>

namespace reports {
namespace {

/// One for each point, over the moments after a time.
void add_moments(std::vector<Extent>& paths, const std::vector<Replay::Moment>& moments,
                 double after = -1) {
  for (const Replay::Moment& moment : moments) {
    if (moment.time <= after) continue;
    paths.resize(moment.points.size());
    for (std::size_t i = 0; i < paths.size(); ++i) paths[i].add(moment.points[i]);
  }
}

std::vector<Extent> of_shapes(const Replay& replay, const std::vector<Extent>& paths) {
  std::vector<Extent> all;
  for (const Replay::Shape& shape : replay.shapes) {
    if (paths.empty() || std::ranges::max(shape.points) < 0) continue;
    Extent& extent = all.emplace_back();
    for (const int point : shape.points) {
      if (point < 0) {
        extent.add(replay.fixed[static_cast<std::size_t>(-1 - point)]);
      } else {
        extent.add(paths[static_cast<std::size_t>(point)].low);
        extent.add(paths[static_cast<std::size_t>(point)].high);
      }
    }
    for (double& low : extent.low) low -= shape.radius;
    for (double& high : extent.high) high += shape.radius;
  }
  return all;
}

}  // namespace

void Extent::add(const Replay::Point& point) {
  if (!std::isfinite(point[0] + point[1] + point[2])) return;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    low[axis] = std::min(low[axis], point[axis]);
    high[axis] = std::max(high[axis], point[axis]);
  }
}

Replay::Point Extent::centre() const {
  return {(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2};
}

double Extent::diagonal() const {
  return std::hypot(high[0] - low[0], high[1] - low[1], high[2] - low[2]);
}

Extent whole_of(const std::vector<Extent>& extents) {
  Extent whole;
  for (const Extent& extent : extents) {
    whole.add(extent.low);
    whole.add(extent.high);
  }
  return whole;
}

std::vector<Extent> extents_of(const Replay& replay) {
  std::vector<Extent> paths;
  add_moments(paths, replay.ghost);
  for (const Replay::Run& run : replay.runs) {
    if (run.moments.empty()) continue;
    add_moments(paths, {run.moments.front()});
    if (run.outcome.empty())
      add_moments(paths, run.moments, replay.ghost.empty() ? 0 : replay.ghost.back().time);
  }
  // A run that blows up must not shrink everything else to a dot.
  const double most = 1.5 * whole_of(of_shapes(replay, paths)).diagonal();
  for (const Replay::Run& run : replay.runs) {
    std::vector<Extent> wider = paths;
    add_moments(wider, run.moments);
    if (whole_of(of_shapes(replay, wider)).diagonal() <= most) paths = std::move(wider);
  }
  return of_shapes(replay, paths);
}

std::size_t affordable_moments(std::size_t points, std::size_t motions) {
  return std::clamp(Replay::kMostNumbers / std::max<std::size_t>(3 * points * motions, 1),
                    Replay::kFewestMoments, Replay::kMostMoments);
}

std::vector<std::size_t> evenly_spaced(std::size_t count, std::size_t most) {
  if (count == 0) return {};
  const std::size_t step = count <= most ? 1 : (count - 2) / (most - 1) + 1;
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i + 1 < count; i += step) indices.push_back(i);
  indices.push_back(count - 1);
  return indices;
}

}  // namespace reports
