#pragma once

// A scene's motion, as a report replays it: points that move, and shapes drawn on those points.
// Lengths are in metres, and y is up.

#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "results.hpp"

namespace reports {

struct Replay {
  using Point = std::array<double, 3>;

  enum class Look {
    face,    ///< of a rigid body, wound outwards
    skin,    ///< of a deformable, likewise
    ground,  ///< a polygon that shows from both sides
    grid,    ///< a line on it
    ball,    ///< a sphere on one point, or a capsule on two
    mass,    ///< a body that is only a point
    wire,    ///< a thin line through its points, for a body that has no shape
    dot,
    rod,
    link,  ///< between the two anchors of a joint
    coil,
    joint,
  };

  struct Shape {
    Look look = Look::dot;
    std::vector<int> points;  ///< i is a moment's points[i], and −1 − i is fixed[i]
    double radius = 0;
    bool is_marked = false;
  };

  struct Moment {
    double time = 0;
    std::vector<Point> points;
    std::optional<double> error;
  };

  struct Run {
    std::string name;
    std::vector<Moment> moments;  ///< none if it never started
    std::string subject;          ///< whose error the moments give
    std::optional<double> worst_time;
    std::string worst;         ///< a sentence on that moment
    bool may_magnify = false;  ///< its error is larger than the ghost's own
    std::string outcome;       ///< one word, if it did not reach the end
    std::string reason;
  };

  /// Coordinates in all moments together, which is about what one page holds.
  static constexpr std::size_t kMostNumbers = 450'000;
  static constexpr std::size_t kMostMoments = 600;
  static constexpr std::size_t kFewestMoments = 8;
  static constexpr std::size_t kMostOnAPage = 12;

  std::vector<Point> fixed;
  std::vector<Shape> shapes;
  std::vector<Run> runs;      ///< none once it is known that the page has no room for it
  std::vector<Moment> ghost;  ///< at every time of any run, for as long as it is known
  std::string ghost_name;
  std::string marked_name;
  Plot errors;  ///< against time; it has no series without a ghost
  double frame_time = 1;
  std::vector<std::string> notes;
};

struct Extent {
  static constexpr double kFar = std::numeric_limits<double>::infinity();
  Replay::Point low{kFar, kFar, kFar};
  Replay::Point high{-kFar, -kFar, -kFar};

  void add(const Replay::Point& point);
  [[nodiscard]] Replay::Point centre() const;
  [[nodiscard]] double diagonal() const;
};

/// Boxes that together hold what is worth seeing: the ghost, what it is tied to, and each run that
/// stays near it. There is one for each shape that moves.
std::vector<Extent> extents_of(const Replay& replay);
Extent whole_of(const std::vector<Extent>& extents);

/// How many moments there is room for, with so many points in each of so many motions.
std::size_t affordable_moments(std::size_t points, std::size_t motions);

/// At most `most` indices below `count`, evenly spaced, with the first and the last.
std::vector<std::size_t> evenly_spaced(std::size_t count, std::size_t most);

}  // namespace reports
