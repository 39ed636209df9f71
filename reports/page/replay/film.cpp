#include "page/replay/film.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace reports::film {
namespace {

using Look = Replay::Look;
using Moments = std::vector<Replay::Moment>;

constexpr double kFarthestStep = 1e7;
constexpr double kVisible = 0.01;  // of the picture's width

std::vector<double> kept_times(const Replay& replay, std::size_t most) {
  std::set<double> all;
  std::set<double> kept;
  for (const Replay::Run& run : replay.runs) {
    for (const Replay::Moment& moment : run.moments) all.insert(moment.time);
    if (run.worst_time) kept.insert(*run.worst_time);
    if (!run.moments.empty()) kept.insert(run.moments.back().time);
  }
  const std::vector<double> times(all.begin(), all.end());
  for (const std::size_t i : evenly_spaced(times.size(), most)) kept.insert(times[i]);
  return {kept.begin(), kept.end()};
}

// Motion in a plane is seen square on, or nearly so if it has solids, whose depth then shows.
void choose_view(const Replay& replay, const Extent& whole, Film& film) {
  const double x = whole.high[0] - whole.low[0];
  const double y = whole.high[1] - whole.low[1];
  const double z = whole.high[2] - whole.low[2];
  const bool has_solids = std::ranges::any_of(replay.shapes, [](const Replay::Shape& shape) {
    return shape.look == Look::face || shape.look == Look::skin || shape.look == Look::ground;
  });
  const double least = std::min(x, z);
  film.turn = z > 2 * x ? -90 : 0;
  if (least > 0.25 * std::max({x, y, z})) {
    film.turn += 30;
    film.tilt = y < 0.2 * least ? 50 : 20;
  } else if (has_solids) {
    film.turn += 15;
    film.tilt = 12;
  }
}

double width_to_hold(const std::vector<Extent>& extents, const Replay::Point& centre,
                     const Camera& camera) {
  double half = 0;
  for (const Extent& extent : extents) {
    for (unsigned corner = 0; corner < 8; ++corner) {
      Replay::Point point{};
      for (unsigned axis = 0; axis < 3; ++axis)
        point[axis] = ((corner >> axis & 1) != 0 ? extent.high : extent.low)[axis] - centre[axis];
      const Replay::Point seen = camera(point);
      half = std::max({half, std::abs(seen[0]), std::abs(seen[1]) * kWidth / kHeight});
    }
  }
  return half > 0 ? 2.2 * half : 1;
}

struct Scale {
  Replay::Point centre;
  double step;

  [[nodiscard]] int steps(double length) const {
    const double count = length / step;
    return static_cast<int>(std::lround(
        std::isnan(count) ? kFarthestStep : std::clamp(count, -kFarthestStep, kFarthestStep)));
  }
  [[nodiscard]] Pose pose_of(const std::vector<Replay::Point>& points) const {
    Pose pose;
    pose.reserve(points.size());
    for (const Replay::Point& point : points) {
      const double x = point[0] - centre[0];
      const double y = point[1] - centre[1];
      const double z = point[2] - centre[2];
      // What has flown far away keeps its direction.
      const double share =
          std::min(1.0, kFarthestStep * step / (std::abs(x) + std::abs(y) + std::abs(z)));
      pose.push_back({steps(share * x), steps(share * y), steps(share * z)});
    }
    return pose;
  }
};

// What has no size of its own is drawn the finer, the more of it there is.
void add_strokes(const Replay::Shape& shape, const Scale& scale, double weight,
                 std::vector<Stroke>& strokes) {
  const auto add = [&](const char* style, Form form, double width = 0, int outline = 0) {
    strokes.push_back({std::string(style) + (shape.is_marked ? " marked" : ""), form,
                       static_cast<int>(std::ceil(width * weight)) + outline,
                       scale.steps(shape.radius), shape.points});
  };
  const auto add_outlined = [&](const char* style, Form form, double width) {
    add("rim", form, width, 3);
    add(style, form, width);
  };
  // The marked body shows through whatever hides it.
  const auto show_through = [&](double width) {
    if (shape.is_marked) add("through", Form::pin, width);
  };
  switch (shape.look) {
    case Look::face:
      show_through(1);
      return add("face", Form::face);
    case Look::skin:
      return add("skin", Form::face);
    case Look::ground:
      return add("ground", Form::sheet);
    case Look::grid:
      return add("grid", Form::line);
    case Look::ball:
      show_through(1);
      return add_outlined("ball", Form::line, 1);
    case Look::mass:
      show_through(30);
      return add_outlined("ball", Form::line, 30);
    case Look::wire:
      return shape.is_marked ? add("wire", Form::pin, 3, 2) : add("wire", Form::line, 2);
    case Look::dot:
      return add("rim", Form::line, 8, 2);
    case Look::rod:
      return add("rim", Form::line, 7);
    case Look::link:
      return add("link", Form::pin, 3);
    case Look::coil:
      return add("rim", Form::coil, 3);
    case Look::joint:
      return add_outlined("joint", Form::pin, 10);
  }
}

const Replay::Moment* moment_at(const Moments& moments, double time) {
  const auto found = std::ranges::lower_bound(moments, time, {}, &Replay::Moment::time);
  return found != moments.end() && found->time == time ? &*found : nullptr;
}

double magnification_of(const Replay::Run& run, const Moments& ghost, double width) {
  double farthest = 0;
  double size = 0;
  for (const Replay::Moment& moment : run.moments) {
    const Replay::Moment* truth = moment_at(ghost, moment.time);
    for (std::size_t i = 0; truth != nullptr && i < 3 * moment.points.size(); ++i) {
      const double wanted = truth->points[i / 3][i % 3];
      farthest = std::max(farthest, std::abs(moment.points[i / 3][i % 3] - wanted));
      size = std::max(size, std::abs(wanted));
    }
  }
  // The points are doubles, whose own rounding must not be shown as an error.
  if (!run.may_magnify || farthest <= 1e-13 * size || farthest >= kVisible * width) return 1;
  return std::pow(10, std::ceil(std::log10(kVisible * width / farthest)));
}

Reel reel_of(const Moments& moments, const Moments& ghost, double magnification,
             const std::vector<double>& times, const Scale& scale) {
  Reel reel{.magnification = magnification};
  for (std::size_t frame = 0; frame < times.size(); ++frame) {
    const Replay::Moment* moment = moment_at(moments, times[frame]);
    if (moment == nullptr) continue;
    std::vector<Replay::Point> points = moment->points;
    const Replay::Moment* truth = magnification > 1 ? moment_at(ghost, moment->time) : nullptr;
    for (std::size_t i = 0; truth != nullptr && i < 3 * points.size(); ++i) {
      double& place = points[i / 3][i % 3];
      place += (magnification - 1) * (place - truth->points[i / 3][i % 3]);
    }
    reel.frames.push_back(frame);
    reel.poses.push_back(scale.pose_of(points));
    reel.errors.push_back(moment->error ? fmt::format("{:.3g}", *moment->error) : "");
  }
  return reel;
}

std::string json_list(const auto& items, const auto& json_of) {
  std::string text = "[";
  for (const auto& item : items) text.append(text.size() > 1 ? "," : "").append(json_of(item));
  return text + "]";
}

std::string quoted(const std::string& figure) { return '"' + figure + '"'; }

/// Each coordinate less what it was before, which takes fewer digits.
std::string changes(const Pose& pose, const Pose* before) {
  std::string text = "[";
  for (std::size_t i = 0; i < pose.size(); ++i) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (text.size() > 1) text += ',';
      text += std::to_string(pose[i][axis] - (before == nullptr ? 0 : (*before)[i][axis]));
    }
  }
  return text + "]";
}

std::string reel_json(const Reel& reel) {
  const auto pose_json = [&](const Pose& pose) {
    return changes(pose, &pose == reel.poses.data() ? nullptr : &pose - 1);
  };
  return fmt::format(R"({{"frames":[{}],"errors":{},"magnification":{},"changes":{}}})",
                     fmt::join(reel.frames, ","), json_list(reel.errors, quoted),
                     reel.magnification, json_list(reel.poses, pose_json));
}

std::string stroke_json(const Stroke& stroke) {
  constexpr std::array kForms{"face", "sheet", "line", "coil", "pin"};
  return fmt::format(R"(["{}","{}",{},{},[{}]])", stroke.style,
                     kForms.at(static_cast<std::size_t>(stroke.form)), stroke.width, stroke.radius,
                     fmt::join(stroke.points, ","));
}

}  // namespace

Film film_of(const Replay& replay, std::size_t moments) {
  Film film;
  const std::vector<double> times = kept_times(replay, moments);
  film.frames = static_cast<std::size_t>(std::lround(times.back() / replay.frame_time));
  // As many as a verdict has, or enough to tell the frames apart.
  const std::size_t digits = std::max<std::size_t>(std::to_string(film.frames).size() + 1, 4);
  for (const double time : times) film.times.push_back(fmt::format("{:.{}g}", time, digits));

  const std::vector<Extent> extents = extents_of(replay);
  const Extent whole = whole_of(extents);
  choose_view(replay, whole, film);
  film.width = width_to_hold(extents, whole.centre(), {film.turn, film.tilt});
  const Scale scale{whole.centre(), film.width / (kWidth * kStepsAUnit)};

  film.fixed = scale.pose_of(replay.fixed);
  const double weight = std::clamp(std::sqrt(40 / static_cast<double>(extents.size())), 0.2, 1.0);
  std::set<int> followed;
  for (const Replay::Shape& shape : replay.shapes) {
    const bool is_in_front = std::ranges::max(shape.points) >= 0 || shape.look == Look::joint;
    add_strokes(shape, scale, weight, is_in_front ? film.strokes : film.scenery);
    if (shape.is_marked || replay.marked_name.empty())
      followed.insert(shape.points.begin(), shape.points.end());
  }
  // In a flat scene everything is equally near, and what comes later is on top.
  std::stable_partition(film.strokes.begin(), film.strokes.end(), [](const Stroke& stroke) {
    return stroke.radius == 0 && stroke.points.size() == 2;
  });
  film.followed.assign(followed.lower_bound(0), followed.end());

  film.ghost = reel_of(replay.ghost, {}, 1, times, scale);
  for (const Replay::Run& run : replay.runs) {
    Reel& reel = film.runs.emplace_back(reel_of(
        run.moments, replay.ghost, magnification_of(run, replay.ghost, film.width), times, scale));
    if (run.worst_time) reel.worst = std::ranges::find(times, *run.worst_time) - times.begin();
  }
  return film;
}

std::string to_json_members(const Film& film) {
  return fmt::format(R"("stepsAUnit":{},"width":{},"times":{},"fixed":{},"scenery":{},)"
                     R"("strokes":{},"followed":[{}],"ghost":{},"runs":{})",
                     kStepsAUnit, film.width, json_list(film.times, quoted),
                     changes(film.fixed, nullptr), json_list(film.scenery, stroke_json),
                     json_list(film.strokes, stroke_json), fmt::join(film.followed, ","),
                     reel_json(film.ghost), json_list(film.runs, reel_json));
}

}  // namespace reports::film
