#pragma once

#include <map>
#include <optional>
#include <vector>

#include "analysis/body_motions.hpp"
#include "replay/scenery.hpp"

namespace validation {

/// A scene as points and shapes, for its replay. Of a large scene it takes a part, and says so.
class Sketch {
 public:
  static constexpr std::size_t kMostPoints = 1500;

  /// The `subject` is marked, and the bodies nearest to it are drawn first. The scene must outlive
  /// the sketch.
  Sketch(const Scene& scene, std::size_t most_points, const BodyMotion* subject = nullptr);

  [[nodiscard]] std::size_t points() const { return sources_.size(); }
  [[nodiscard]] reports::Replay::Moment moment(const Frame& frame) const;
  /// With neither names nor plot. There must be a point, and a moment of it.
  [[nodiscard]] reports::Replay replay(std::vector<reports::Replay::Run> runs,
                                       std::vector<reports::Replay::Moment> ghost) const;

 private:
  /// Where a point comes from.
  struct Source {
    std::size_t owner = 0;            ///< a body, or a deformable
    std::optional<std::size_t> node;  ///< of the deformable
    Spot anchor;                      ///< in the body's frame
  };
  /// A spring that may break has an end of its own, which then falls back on the other.
  struct Break {
    std::size_t spring = 0;
    int end = 0;
    int other_end = 0;
  };

  [[nodiscard]] std::size_t used() const { return points() + drawing_.fixed.size(); }
  int add_point(const Source& source);
  int point_on(std::size_t body, const Spot& anchor);
  void add_deformables(std::size_t most_points, std::optional<std::size_t> marked);
  void add_deformable(std::size_t index, std::size_t most_points);
  void add_bodies(std::size_t most_points, std::optional<std::size_t> marked);
  void add_body(std::size_t index);
  void add_links(std::size_t most_points);
  int add_end(std::size_t body, const Vector& anchor);
  void add_link(int a, int b, const Spring& spring);
  void add_link(int a, int b, const Row& row);
  void add_link(int a, int b, const Joint& joint);
  void add_once(reports::Replay::Look look, std::vector<int> points);
  void mark_from(std::size_t first_shape, std::string name);

  const Scene& scene_;
  Upright upright_;
  std::vector<double> arms_;  // of each body: how far its farthest anchor is
  bool has_shapes_;  // then a solid stand-in would pass for one, and hide those that are real
  reports::Replay drawing_;
  std::vector<Source> sources_;
  std::vector<Break> breaks_;
  std::map<std::pair<std::size_t, std::array<double, 3>>, int> known_points_;
  std::map<std::size_t, Spot> drawn_sizes_;  // of each body that is drawn: a box round it
  bool has_stand_ins_ = false;
  bool is_simplified_ = false;
};

}  // namespace validation
