#pragma once

// A replay as it stands in the page: thinned, framed, and in whole numbers. The stills and
// player.js both draw from this alone.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "replay.hpp"

namespace reports::film {

/// The picture, in its own units.
inline constexpr int kWidth = 1000;
inline constexpr int kHeight = 700;
/// A film's coordinates count from the middle of the picture, in steps this much finer, so that
/// it can be zoomed.
inline constexpr int kStepsAUnit = 16;

using Spot = std::array<int, 3>;
using Pose = std::vector<Spot>;

enum class Form {
  face,   ///< a shaded polygon, seen from outside only
  sheet,  ///< a flat polygon
  line,   ///< a stroke with round ends, which on one point is a disc
  coil,
  pin,  ///< a line that is drawn over everything else
};

/// One `<path>`.
struct Stroke {
  std::string style;
  Form form = Form::line;
  int width = 0;   ///< in the picture's units, to which
  int radius = 0;  ///< twice this, in steps, is added
  std::vector<int> points;
};

struct Reel {
  std::vector<std::size_t> frames;  ///< in the film's times
  std::vector<Pose> poses;
  std::vector<std::string> errors;
  /// The poses are this many times too far from the ghost's, so that the error survives rounding.
  double magnification = 1;
  std::optional<std::size_t> worst;  ///< among the film's times
};

struct Film {
  std::vector<std::string> times;
  std::size_t frames = 0;  ///< of the scene, up to the last of those
  int turn = 0;            ///< of the first view, in degrees
  int tilt = 0;
  double width = 0;  ///< of the picture, in metres
  Pose fixed;
  std::vector<Stroke> scenery;
  std::vector<Stroke> strokes;
  std::vector<int> followed;  ///< the points whose middle a zoomed view follows
  Reel ghost;                 ///< it has the first of the times, without a gap
  std::vector<Reel> runs;
};

/// With about `moments` of the replay's times, and always each run's worst and last.
Film film_of(const Replay& replay, std::size_t moments);

/// The members of a JSON object. It holds no text of a user's.
std::string to_json_members(const Film& film);

/// Where a point is in a view: to the right, upwards, and towards the eye.
class Camera {
 public:
  Camera(int turn, int tilt);
  [[nodiscard]] Replay::Point operator()(const Replay::Point& point) const;

 private:
  double cos_turn_;
  double sin_turn_;
  double cos_tilt_;
  double sin_tilt_;
};

/// What is inside the `<svg>` of a run's `index`-th pose, in the first view.
std::string still(const Film& film, const Reel& run, std::size_t index, bool magnified);

/// The first of a run's poses that has a point well outside the picture.
std::optional<std::size_t> first_outside(const Film& film, const Reel& run);

}  // namespace reports::film
