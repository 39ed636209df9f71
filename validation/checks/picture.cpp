#include "checks/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace validation {
namespace {

using Point = Triple<double>;
using Corners = std::array<Point, 3>;
using reports::Picture;

constexpr std::size_t kMostTriangles = 900;  // of which about half face the eye
constexpr std::size_t kMostBodies = 48;
constexpr std::size_t kFramesTried = 24;
constexpr double kNegligible = 1e-7;  // as a strain, or a share of the size

double length(const Point& v) { return std::sqrt(dot(v, v)); }

struct Box {
  Point low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Point high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  void add(const Point& p) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
  }
};

/// Merges the nodes nearest to each point of a grid of `cells` a side.
std::vector<Triangle> clustered(const std::vector<Triangle>& surface,
                                const std::vector<Point>& nodes, int cells) {
  Box box;
  for (const Point& node : nodes) box.add(node);
  std::map<std::array<long, 3>, std::pair<double, std::uint32_t>> nearest;
  std::vector<const std::uint32_t*> delegate(nodes.size());
  for (const Triangle& triangle : surface) {
    for (const std::uint32_t node : triangle) {
      std::array<long, 3> key{};
      double distance = 0;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double place =
            cells * (nodes[node][axis] - box.low[axis]) / (box.high[axis] - box.low[axis]);
        key[axis] = std::lround(place);
        distance += std::abs(place - std::round(place));
      }
      auto& best = nearest.try_emplace(key, distance, node).first->second;
      best = std::min(best, {distance, node});
      delegate[node] = &best.second;
    }
  }
  std::set<Triangle> kept;
  for (Triangle triangle : surface) {
    for (std::uint32_t& node : triangle) node = *delegate[node];
    std::rotate(triangle.begin(), std::min_element(triangle.begin(), triangle.end()),
                triangle.end());
    if (triangle[0] != triangle[1] && triangle[1] != triangle[2] && triangle[2] != triangle[0])
      kept.insert(triangle);
  }
  return {kept.begin(), kept.end()};
}

/// The few triangles that stand for a scene's deformable bodies.
class Skin {
 public:
  explicit Skin(const Scene& scene) {
    const auto is_solid = [](const Deformable& body) { return !body.mesh.tetrahedra.empty(); };
    const auto solids = static_cast<std::size_t>(
        std::count_if(scene.deformables.begin(), scene.deformables.end(), is_solid));
    for (std::size_t body = 0, added = 0; body < scene.deformables.size(); ++body) {
      if (!is_solid(scene.deformables[body]) || ++added > kMostBodies) continue;
      add(scene.deformables[body], body, kMostTriangles / std::min(solids, kMostBodies));
    }
    is_simplified_ = is_simplified_ || solids > kMostBodies;
  }

  [[nodiscard]] bool is_simplified() const { return is_simplified_; }
  [[nodiscard]] const std::vector<Corners>& at_rest() const { return at_rest_; }

  [[nodiscard]] std::vector<Corners> in(const Frame& frame) const {
    std::vector<Corners> shape(faces_.size());
    for (std::size_t i = 0; i < faces_.size(); ++i) {
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const PreciseVector& p =
            frame.particles[faces_[i].first][faces_[i].second[corner]].position;
        shape[i][corner] = {p.x.to_double(), p.y.to_double(), p.z.to_double()};
      }
    }
    return shape;
  }

 private:
  void add(const Deformable& body, std::size_t index, std::size_t most) {
    const std::vector<Point> nodes = rounded_nodes(body.mesh);
    const FewTriangles surface = simplified_surface(body.mesh, most);
    is_simplified_ = is_simplified_ || surface.is_simplified;
    const PreciseVector place = precise(body.position);
    const Point offset{place.x.to_double(), place.y.to_double(), place.z.to_double()};
    for (const Triangle& t : surface.triangles) {
      faces_.emplace_back(index, t);
      at_rest_.push_back({offset + nodes[t[0]], offset + nodes[t[1]], offset + nodes[t[2]]});
    }
  }

  std::vector<std::pair<std::size_t, Triangle>> faces_;  // with their bodies
  std::vector<Corners> at_rest_;
  bool is_simplified_ = false;
};

/// Of any edge; NaN if a corner is not finite.
double largest_strain(const std::vector<Corners>& shape, const std::vector<Corners>& rest) {
  double largest = 0;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    for (std::size_t a = 0; a < 3; ++a) {
      const std::size_t b = (a + 1) % 3;
      const double strain =
          std::abs(length(shape[i][a] - shape[i][b]) / length(rest[i][a] - rest[i][b]) - 1);
      if (!std::isfinite(strain)) return NAN;
      largest = std::max(largest, strain);
    }
  }
  return largest;
}

/// The last frame, unless an earlier one is more strained.
const Frame* most_strained(const Trajectory& run, const Skin& skin) {
  const Frame* chosen = nullptr;
  double most = -1;
  const std::size_t last = run.frames.size() - 1;
  const std::size_t steps = std::clamp<std::size_t>(last, 1, kFramesTried);
  for (std::size_t i = 0; i <= steps; ++i) {
    const Frame& frame = run.frames[last - last * i / steps];
    const double strain = largest_strain(skin.in(frame), skin.at_rest());
    if (!(strain > most + kNegligible)) continue;
    most = strain;
    chosen = &frame;
  }
  return chosen;
}

/// Makes displacements too small to see larger by a power of ten, and returns it.
double magnify(std::vector<Corners>& shape, const std::vector<Corners>& rest) {
  Box box;
  double farthest = 0;
  for (std::size_t i = 0; i < 3 * shape.size(); ++i) {
    box.add(rest[i / 3][i % 3]);
    farthest = std::max(farthest, length(shape[i / 3][i % 3] - rest[i / 3][i % 3]));
  }
  const double share = farthest / length(box.high - box.low);
  if (share < kNegligible || share > 0.02) return 1;
  const double factor = std::pow(10, std::floor(std::log10(0.2 / share)));
  for (std::size_t i = 0; i < 3 * shape.size(); ++i) {
    Point& corner = shape[i / 3][i % 3];
    corner += (factor - 1) * (corner - rest[i / 3][i % 3]);
  }
  return factor;
}

/// Turned so that x is to the right, y up and z towards an eye above and to the right of +z.
std::vector<Corners> as_seen(std::vector<Corners> shape) {
  const Point right{0.8, 0, -0.6};
  const Point eye{0.576, 0.28, 0.768};
  for (Corners& corners : shape) {
    for (Point& p : corners) p = {dot(p, right), dot(p, cross(eye, right)), dot(p, eye)};
  }
  const auto depth = [](const Corners& c) { return c[0].z + c[1].z + c[2].z; };
  std::stable_sort(shape.begin(), shape.end(),
                   [&](const Corners& a, const Corners& b) { return depth(a) < depth(b); });
  return shape;
}

std::vector<Picture::Facet> facets(const std::vector<Corners>& shape, const Point& middle,
                                   double scale) {
  const Point light{-0.36, 0.8, 0.48};
  std::vector<Picture::Facet> all;
  for (const Corners& c : shape) {
    const Point normal = cross(c[1] - c[0], c[2] - c[0]);
    if (!(normal.z > 0)) continue;
    Picture::Facet& facet = all.emplace_back();
    for (std::size_t i = 0; i < 3; ++i) {
      facet[2 * i] =
          static_cast<int>(std::lround(0.5 * Picture::kWidth + scale * (c[i].x - middle.x)));
      facet[2 * i + 1] =
          static_cast<int>(std::lround(0.46 * Picture::kHeight - scale * (c[i].y - middle.y)));
    }
    const double lit = (1 + dot(normal, light) / length(normal)) / 2;
    facet[6] = static_cast<int>(std::lround(lit * (Picture::kShades - 1)));
  }
  return all;
}

Picture projected(const std::vector<Corners>& shape, const std::vector<Corners>& rest) {
  Box box;
  for (const std::vector<Corners>* each : {&shape, &rest}) {
    for (std::size_t i = 0; i < 3 * each->size(); ++i) box.add((*each)[i / 3][i % 3]);
  }
  const Point size = box.high - box.low;
  const Point middle = 0.5 * (box.low + box.high);
  const double scale = std::min(0.94 * Picture::kWidth / size.x, 0.88 * Picture::kHeight / size.y);
  const double bar = std::pow(10, std::floor(std::log10(0.45 * Picture::kWidth / scale)));
  return {.facets = facets(shape, middle, scale),
          .shadow = facets(rest, middle, scale),
          .shadow_label = "at rest, where it started",
          .scale_length = static_cast<int>(std::lround(bar * scale)),
          .scale_label = fmt::format("{:g} m", bar)};
}

}  // namespace

FewTriangles simplified_surface(const Mesh& mesh, std::size_t most) {
  const std::vector<Triangle> whole = surface_of(mesh);
  if (whole.size() <= most) return {whole};
  const std::vector<Point> nodes = rounded_nodes(mesh);
  std::vector<Triangle> surface = whole;
  for (int cells = 24; surface.size() > most && cells > 0; cells = cells * 3 / 4)
    surface = clustered(whole, nodes, cells);
  return {surface, surface.size() < whole.size()};
}

std::optional<Picture> picture_of(const Trajectory& run) {
  const Skin skin(*run.scene);
  const Frame* frame = skin.at_rest().empty() ? nullptr : most_strained(run, skin);
  if (frame == nullptr) return std::nullopt;
  std::vector<Corners> shape = skin.in(*frame);
  const double factor = magnify(shape, skin.at_rest());
  Picture picture = projected(as_seen(shape), as_seen(skin.at_rest()));
  picture.title = fmt::format("The shape at t = {} s", frame->time.general(4));
  if (factor > 1) picture.title += fmt::format(", displacements × {:.0f}", factor);
  if (skin.is_simplified()) picture.title += " (simplified)";
  return picture;
}

}  // namespace validation
