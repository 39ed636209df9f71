// Draws a film's strokes. `paths` in player.js does the same for any view, and a test in the
// browser holds the two to the same text.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "page/replay/film.hpp"

namespace reports::film {
namespace {

using Points = std::vector<Replay::Point>;

constexpr int kShades = 6;
constexpr int kCoilBends = 14;

long nearest(double value) { return static_cast<long>(std::floor(value + 0.5)); }

/// In the picture's units. A pose that was magnified is brought back towards the ghost's.
Points seen(const Film& film, const Pose& pose, const Pose* ghost = nullptr, double share = 1) {
  const Camera camera(film.turn, film.tilt);
  Points points;
  points.reserve(pose.size());
  for (std::size_t i = 0; i < pose.size(); ++i) {
    Replay::Point point{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double from = ghost == nullptr ? pose[i][axis] : (*ghost)[i][axis];
      point[axis] = (from + share * (pose[i][axis] - from)) / kStepsAUnit;
    }
    points.push_back(camera(point));
  }
  return points;
}

Replay::Point normal_of(const Points& c) {
  const auto side = [&](std::size_t corner, std::size_t axis) {
    return c[corner][axis % 3] - c[0][axis % 3];
  };
  Replay::Point normal{};
  for (std::size_t i = 0; i < 3; ++i)
    normal[i] = side(1, i + 1) * side(2, i + 2) - side(1, i + 2) * side(2, i + 1);
  const double length = std::hypot(normal[0], normal[1], normal[2]);
  for (double& part : normal) part /= length;
  return normal;
}

Points zigzag(const Replay::Point& a, const Replay::Point& b, int width) {
  const double x = b[0] - a[0];
  const double y = b[1] - a[1];
  const double reach = std::min(0.2, 4 * width / std::hypot(x, y));
  Points bends{a};
  for (int i = 0; i <= kCoilBends; ++i) {
    const double along = 0.1 + 0.8 * i / kCoilBends;
    const double aside = i % kCoilBends == 0 ? 0 : i % 2 == 0 ? reach : -reach;
    bends.push_back({a[0] + along * x - aside * y, a[1] + along * y + aside * x, 0});
  }
  bends.push_back(b);
  return bends;
}

std::string paths(const std::vector<Stroke>& strokes, const Points& fixed, const Points& moving) {
  std::vector<std::pair<long, std::string>> by_depth;
  for (const Stroke& stroke : strokes) {
    Points corners;
    double depth = stroke.form == Form::pin ? 1e9 : 0;
    for (const int i : stroke.points) {
      corners.push_back(i < 0 ? fixed[static_cast<std::size_t>(-1 - i)]
                              : moving[static_cast<std::size_t>(i)]);
      depth += corners.back()[2] / static_cast<double>(stroke.points.size());
    }
    std::string style = stroke.style;
    if (stroke.form == Form::face) {
      const auto [x, y, z] = normal_of(corners);
      if (!(z > 1e-6)) continue;
      style +=
          fmt::format(" f{}", nearest((1 - 0.36 * x + 0.8 * y + 0.48 * z) / 2 * (kShades - 1)));
      // What stands on a face must come after it.
      for (const Replay::Point& corner : corners)
        depth = y > 0.7 ? std::min(depth, corner[2]) : depth;
    }
    if (stroke.form == Form::sheet) depth = -1e9;
    if (stroke.form == Form::coil) corners = zigzag(corners[0], corners[1], stroke.width);
    std::string path = fmt::format(R"(<path class="{}" d="M)", style);
    for (const auto& [x, y, z] : corners) path += fmt::format("{} {} ", nearest(x), nearest(-y));
    path += stroke.form == Form::face || stroke.form == Form::sheet ? "z\"" : "h0\"";
    if (stroke.width > 0) {
      path += fmt::format(R"( style="stroke-width:{}")",
                          nearest(stroke.width + 2.0 * stroke.radius / kStepsAUnit));
    }
    by_depth.emplace_back(nearest(depth), path + "/>");
  }
  std::ranges::stable_sort(by_depth, {}, &std::pair<long, std::string>::first);
  std::string svg;
  for (const auto& [depth, path] : by_depth) svg += path;
  return svg;
}

}  // namespace

Camera::Camera(int turn, int tilt)
    : cos_turn_(std::cos(turn * std::numbers::pi / 180)),
      sin_turn_(std::sin(turn * std::numbers::pi / 180)),
      cos_tilt_(std::cos(tilt * std::numbers::pi / 180)),
      sin_tilt_(std::sin(tilt * std::numbers::pi / 180)) {}

Replay::Point Camera::operator()(const Replay::Point& point) const {
  const auto [x, y, z] = point;
  const double near = x * sin_turn_ + z * cos_turn_;
  return {x * cos_turn_ - z * sin_turn_, y * cos_tilt_ - near * sin_tilt_,
          y * sin_tilt_ + near * cos_tilt_};
}

std::string still(const Film& film, const Reel& run, std::size_t index, bool magnified) {
  const std::size_t frame = run.frames[index];
  const Pose* ghost = frame < film.ghost.poses.size() ? &film.ghost.poses[frame] : nullptr;
  const Points fixed = seen(film, film.fixed);
  return fmt::format(
      "<g class=scenery>{}</g><g class=ghost>{}</g><g class=run>{}</g>",
      paths(film.scenery, fixed, {}),
      ghost == nullptr ? "" : paths(film.strokes, fixed, seen(film, *ghost)),
      paths(film.strokes, fixed,
            seen(film, run.poses[index], ghost, magnified ? 1 : 1 / run.magnification)));
}

std::optional<std::size_t> first_outside(const Film& film, const Reel& run) {
  if (run.magnification > 1) return std::nullopt;
  const Camera camera(film.turn, film.tilt);
  for (std::size_t index = 0; index < run.poses.size(); ++index) {
    for (const Spot& spot : run.poses[index]) {
      const auto [x, y, z] = camera({1.0 * spot[0], 1.0 * spot[1], 1.0 * spot[2]});
      if (std::max(std::abs(x) / kWidth, std::abs(y) / kHeight) > 0.55 * kStepsAUnit) return index;
    }
  }
  return std::nullopt;
}

}  // namespace reports::film
