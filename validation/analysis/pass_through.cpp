#include "analysis/pass_through.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>

#include "analysis/strain.hpp"
#include "laws/distance_field.hpp"
#include "solvers/reference_model.hpp"

namespace validation {
namespace {

using Place = reference::Vector<double>;
using Field = reference::Collider<double>;

constexpr std::size_t kMostReported = 20;
constexpr int kLattice = 4;           // points along each side of where two shapes' boxes overlap
constexpr double kMostInstants = 16;  // looked at between two frames
// As shares of a shape's thickness: how deep is more than a touch, and how deep is its core.
constexpr double kTouch = 0.05;
constexpr double kCore = 0.45;

Place place_of(const PreciseVector& v) {
  const auto [x, y, z] = rounded(v);
  return {x, y, z};
}

struct Extent {
  Place low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Place high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  void add(const Place& point, double margin = 0) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], point[axis] - margin);
      high[axis] = std::max(high[axis], point[axis] + margin);
    }
  }

  [[nodiscard]] Extent within(Extent other) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      other.low[axis] = std::max(low[axis], other.low[axis]);
      other.high[axis] = std::min(high[axis], other.high[axis]);
    }
    return other;
  }

  [[nodiscard]] double thickness() const {
    return std::min({high.x - low.x, high.y - low.y, high.z - low.z});
  }
};

/// A shape where it is at one instant: a distance field, or the particles of a mesh.
struct Placed {
  const Field* field = nullptr;
  const Mesh* mesh = nullptr;
  reference::Quaternion<double> orientation;
  std::vector<Place> points;  ///< a field has one, its origin

  [[nodiscard]] reference::Distance<double> distance(const Place& point) const {
    auto found = distance_to(*field, rotate_back(orientation, point - points[0]));
    if (norm(found.normal) > 0) found.normal = rotate(orientation, normalised(found.normal));
    return found;
  }

  [[nodiscard]] bool holds(const Place& point, double depth) const {
    if (field != nullptr) return distance(point).distance <= -0.99 * depth;
    return std::any_of(mesh->tetrahedra.begin(), mesh->tetrahedra.end(), [&](const Tetrahedron& t) {
      const Place a = points[t[0]] - point;
      const Place b = points[t[1]] - point;
      const Place c = points[t[2]] - point;
      const Place d = points[t[3]] - point;
      const auto [least, most] = std::minmax(
          {dot(b, cross(c, d)), -dot(a, cross(c, d)), dot(a, cross(b, d)), -dot(a, cross(b, c))});
      return least != most && (least >= 0 || most <= 0);
    });
  }
};

struct Solid {
  std::string name;
  std::optional<Field> field;
  std::optional<std::size_t> body;
  std::optional<std::size_t> deformable;
  double thickness = HUGE_VAL;
  double reach = HUGE_VAL;  ///< of a field, from its origin
  bool moves = true;
  bool stops_particles = false;

  [[nodiscard]] Extent extent(const Placed& placed) const {
    Extent found;
    for (const Place& point : placed.points) found.add(point, field ? reach : 0);
    return found;
  }
};

Solid solid_of(std::string name, Field field) {
  Solid solid{.name = std::move(name)};
  switch (field.shape) {
    case reference::Shape::sphere:
    case reference::Shape::capsule:
      solid.thickness = 2 * field.radius;
      solid.reach = field.radius + field.length / 2;
      break;
    case reference::Shape::box:
      solid.thickness = std::min({field.size.x, field.size.y, field.size.z});
      solid.reach = norm(field.size) / 2;
      break;
    case reference::Shape::plane:
      field.normal = normalised(field.normal);
      break;
    case reference::Shape::grid:
    case reference::Shape::function:
      break;
  }
  field.orientation = normalised(field.orientation);
  solid.field = std::move(field);
  return solid;
}

std::optional<Field> field_of(const Body& body) {
  if (body.radius)
    return Field{.shape = reference::Shape::sphere, .radius = body.radius->to_double()};
  if (body.box) return Field{.shape = reference::Shape::box, .size = place_of(precise(*body.box))};
  if (!body.capsule) return std::nullopt;
  return Field{.shape = reference::Shape::capsule,
               .radius = body.capsule->radius.to_double(),
               .length = body.capsule->length.to_double()};
}

std::vector<Solid> solids_of(const Scene& scene) {
  std::vector<Solid> all;
  for (std::size_t d = 0; d < scene.deformables.size(); ++d) {
    const Deformable& body = scene.deformables[d];
    Extent extent;
    for (const Vector& node : body.mesh.nodes) extent.add(place_of(precise(node)));
    all.push_back({.name = label("deformable", body.name, d),
                   .deformable = d,
                   .thickness = body.mesh.tetrahedra.empty() ? HUGE_VAL : extent.thickness()});
  }
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const Body& body = scene.bodies[i];
    std::optional<Field> field = field_of(body);
    if (!field) continue;
    Solid& solid = all.emplace_back(solid_of(label("body", body.name, i), std::move(*field)));
    solid.body = i;
    solid.moves = body.moves();
    solid.stops_particles = body.radius.has_value();
  }
  const auto colliders =
      to_model<double>({.solver = scene.solver, .colliders = scene.colliders}).colliders;
  for (std::size_t i = 0; i < colliders.size(); ++i) {
    Solid& solid =
        all.emplace_back(solid_of(label("collider", scene.colliders[i].name, i), colliders[i]));
    solid.moves = false;
    solid.stops_particles = true;
  }
  return all;
}

Placed placed_in(const Solid& solid, const Scene& scene, const Frame& frame) {
  Placed placed{.field = solid.field ? &*solid.field : nullptr};
  if (solid.deformable) {
    placed.mesh = &scene.deformables[*solid.deformable].mesh;
    for (const ParticleState& particle : frame.particles[*solid.deformable])
      placed.points.push_back(place_of(particle.position));
  } else if (solid.body) {
    const BodyState& state = frame.bodies[*solid.body];
    const Rotation<Precise>& q = state.orientation;
    placed.orientation = {q.w.to_double(), place_of({q.x, q.y, q.z})};
    placed.points = {place_of(state.position)};
  } else if (solid.field) {
    placed.orientation = solid.field->orientation;
    placed.points = {solid.field->position};
  }
  return placed;
}

// With the orientation of the nearer frame.
Placed between(const Placed& before, const Placed& after, double share) {
  Placed placed = share < 0.5 ? before : after;
  for (std::size_t i = 0; i < placed.points.size(); ++i)
    placed.points[i] = before.points[i] + share * (after.points[i] - before.points[i]);
  return placed;
}

/// Two solids over one frame. Meshes come first in the list, so b is one only if a is.
struct Encounter {
  const Solid& a;
  const Solid& b;

  [[nodiscard]] bool has_contact() const { return a.deformable && b.stops_particles; }

  // Looks for a point that is well inside both. Contacts hold particles only, and leave a shape
  // free to dent the faces between them, so there the point must be in the shape's core.
  [[nodiscard]] bool overlap(const Placed& first, const Placed& second) const {
    const double touch = kTouch * std::min(a.thickness, b.thickness);
    const double depth = has_contact() ? kCore * b.thickness : touch;
    const Extent common = a.extent(first).within(b.extent(second));
    if (!std::isfinite(depth) || !(common.thickness() > (b.deformable ? touch : 0))) return false;
    for (int cell = 0; cell < kLattice * kLattice * kLattice; ++cell) {
      Place point;
      for (int axis = 0, rest = cell; axis < 3; ++axis, rest /= kLattice) {
        const auto i = static_cast<std::size_t>(axis);
        point[i] =
            common.low[i] + (rest % kLattice + 0.5) / kLattice * (common.high[i] - common.low[i]);
      }
      for (int round = 0; round < 3; ++round) {
        for (const Placed* placed : {&first, &second}) {
          if (placed->field == nullptr) continue;
          const auto [distance, normal] = placed->distance(point);
          if (distance > -depth && std::isfinite(distance))
            point = point - (distance + depth) * normal;
        }
      }
      if (second.holds(point, depth) && first.holds(point, depth)) return true;
    }
    return false;
  }

  // Whether a point of a went in at one side of b and out at the other, however thin b is.
  [[nodiscard]] bool crosses(const Placed& a0, const Placed& a1, const Placed& b0,
                             const Placed& b1) const {
    if (!b.field) return false;
    for (std::size_t i = 0; i < a0.points.size(); ++i) {
      const Place from = a0.points[i] + b1.points[0] - b0.points[0];
      const Place path = a1.points[i] - from;
      if (!(dot(b1.distance(from).normal, b1.distance(from + path).normal) < -0.5)) continue;
      const double length = norm(path);
      const double shortest = std::max(std::min(b.thickness, length) / 8, length / 1e6);
      for (double gone = 0; gone < length;) {
        const double distance = b1.distance(from + gone / length * path).distance;
        if (distance < -shortest / 2) return true;
        gone += std::max(distance, shortest);
      }
    }
    return false;
  }

  /// The share of the frame after which they are seen in each other.
  [[nodiscard]] std::optional<double> first_overlap(const Placed& a0, const Placed& a1,
                                                    const Placed& b0, const Placed& b1) const {
    const double closing = norm(a1.points[0] - a0.points[0] - b1.points[0] + b0.points[0]);
    const auto instants = static_cast<int>(std::clamp(
        std::ceil(2 * closing / std::min(a.thickness, b.thickness)), 1.0, kMostInstants));
    for (int i = 1; i <= instants; ++i) {
      const double share = 1.0 * i / instants;
      if (overlap(between(a0, a1, share), between(b0, b1, share))) return share;
    }
    return std::nullopt;
  }
};

using Pair = std::pair<std::size_t, std::size_t>;

// Those whose boxes, swept over the frame, overlap.
std::vector<Pair> near_pairs(const std::vector<Solid>& solids, const std::vector<Placed>& before,
                             const std::vector<Placed>& after) {
  std::vector<Extent> swept;
  for (std::size_t i = 0; i < solids.size(); ++i) {
    Extent& extent = swept.emplace_back(solids[i].extent(before[i]));
    for (const Place& point : after[i].points)
      extent.add(point, solids[i].field ? solids[i].reach : 0);
  }
  std::vector<std::size_t> order(solids.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t i, std::size_t j) { return swept[i].low.x < swept[j].low.x; });
  std::vector<Pair> pairs;
  for (auto i = order.begin(); i != order.end(); ++i) {
    for (auto j = i + 1; j != order.end() && swept[*j].low.x <= swept[*i].high.x; ++j) {
      if ((solids[*i].moves || solids[*j].moves) && swept[*i].within(swept[*j]).thickness() >= 0)
        pairs.emplace_back(std::minmax(*i, *j));
    }
  }
  return pairs;
}

bool is_pinned_to(const Scene& scene, const Solid& soft, const Solid& rigid) {
  return soft.deformable && rigid.body &&
         std::ranges::any_of(scene.deformables[*soft.deformable].pins,
                             [&](const Pin& pin) { return pin.body == rigid.body; });
}

}  // namespace

std::vector<PassThrough> pass_throughs(const Trajectory& run) {
  const Scene& scene = *run.scene;
  const std::vector<Solid> solids = solids_of(scene);
  if (solids.size() < 2) return {};
  std::set<Pair> tied;
  for (const Row& row : scene.rows) tied.insert(std::minmax(row.body_a, row.body_b));
  for (const Joint& joint : scene.joints) tied.insert(std::minmax(joint.body_a, joint.body_b));
  const auto place_all = [&](const Frame& frame) {
    std::vector<Placed> all;
    all.reserve(solids.size());
    for (const Solid& solid : solids) all.push_back(placed_in(solid, scene, frame));
    return all;
  };

  std::vector<PassThrough> found;
  std::set<Pair> settled;
  std::vector<Placed> before = place_all(run.frames.front());
  for (std::size_t k = 1; k < run.frames.size() && found.size() < kMostReported; ++k) {
    std::vector<Placed> after = place_all(run.frames[k]);
    const double start = run.frames[k - 1].time.to_double();
    const double end = run.frames[k].time.to_double();
    for (const auto& [i, j] : near_pairs(solids, before, after)) {
      const Encounter pair{solids[i], solids[j]};
      if (settled.contains({i, j}) ||
          (pair.a.body && pair.b.body && tied.contains({*pair.a.body, *pair.b.body})))
        continue;
      if (is_pinned_to(scene, pair.a, pair.b) || is_pinned_to(scene, pair.b, pair.a)) continue;
      if (k == 1 && pair.overlap(before[i], before[j])) {
        settled.insert({i, j});
        continue;
      }
      const bool crosses = pair.crosses(before[i], after[i], before[j], after[j]);
      const std::optional<double> share =
          crosses ? 1 : pair.first_overlap(before[i], after[i], before[j], after[j]);
      if (!share) continue;
      settled.insert({i, j});
      found.push_back({pair.a.name, pair.b.name, start + *share * (end - start),
                       crosses && pair.has_contact()});
    }
    before = std::move(after);
  }
  found.resize(std::min(found.size(), kMostReported));
  return found;
}

}  // namespace validation
