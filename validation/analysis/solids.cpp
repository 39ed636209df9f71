#include "analysis/solids.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/strain.hpp"
#include "methods/sphere_contact.hpp"
#include "solvers/reference_model.hpp"

namespace validation {
namespace {

using Field = reference::Collider<double>;

Solid solid_of(reference::Part part, Field field) {
  Solid solid{.part = part};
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
  if (body.box) return Field{.shape = reference::Shape::box, .size = spot_of(precise(*body.box))};
  if (!body.capsule) return std::nullopt;
  return Field{.shape = reference::Shape::capsule,
               .radius = body.capsule->radius.to_double(),
               .length = body.capsule->length.to_double()};
}

PreciseVector origin_of(const Scene& scene) {
  for (const Body& body : scene.bodies) {
    if (body.is_dynamic() && body.has_shape()) return precise(body.position);
  }
  if (scene.deformables.empty() || scene.deformables[0].mesh.nodes.empty()) return {};
  return precise(start_of(scene.deformables[0], 0).position);
}

bool is_in(const Tetrahedron& t, const std::vector<Spot>& points, const Spot& point) {
  const Spot a = points[t[0]] - point;
  const Spot b = points[t[1]] - point;
  const Spot c = points[t[2]] - point;
  const Spot d = points[t[3]] - point;
  const auto [least, most] = std::minmax(
      {dot(b, cross(c, d)), -dot(a, cross(c, d)), dot(a, cross(b, d)), -dot(a, cross(b, c))});
  return least != most && (least >= 0 || most <= 0);
}

double distance_from(const Triangle& t, const std::vector<Spot>& points, const Spot& point) {
  const Spot a = points[t[0]] - point;
  const Spot b = points[t[1]] - point;
  const Spot c = points[t[2]] - point;
  const std::array<double, 3> weights = reference::nearest_weights(a, b, c);
  return norm(weights[0] * a + weights[1] * b + weights[2] * c);
}

}  // namespace

Spot spot_of(const PreciseVector& v) {
  const auto [x, y, z] = rounded(v);
  return {x, y, z};
}

Extent Placed::extent() const {
  Extent found;
  for (const Spot& point : points) found.add(point, solid->field ? solid->reach : 0);
  return found;
}

reference::Distance<double> Placed::distance(const Spot& point) const {
  auto found = distance_to(solid->field.value(), rotate_back(orientation, point - points[0]));
  if (norm(found.normal) > 0) found.normal = rotate(orientation, normalised(found.normal));
  return found;
}

bool Placed::holds(const Spot& point, double depth) const {
  if (solid->field) return distance(point).distance <= -0.99 * depth;
  const auto is_inside = [&](const Tetrahedron& t) { return is_in(t, points, point); };
  const auto is_near = [&](const Triangle& t) { return distance_from(t, points, point) < depth; };
  return std::ranges::any_of(solid->mesh->tetrahedra, is_inside) &&
         (depth == 0 || std::ranges::none_of(solid->surface, is_near));
}

Placed between(const Placed& before, const Placed& after, double share) {
  Placed placed = before;
  for (std::size_t i = 0; i < placed.points.size(); ++i)
    placed.points[i] = before.points[i] + share * (after.points[i] - before.points[i]);
  const auto& [w0, v0] = before.orientation;
  const auto& [w1, v1] = after.orientation;
  const double weight = w0 * w1 + dot(v0, v1) < 0 ? -share : share;
  placed.orientation = normalised(reference::Quaternion<double>{(1 - share) * w0 + weight * w1,
                                                                (1 - share) * v0 + weight * v1});
  return placed;
}

Solids::Solids(const Scene& scene) : origin_(origin_of(scene)) {
  for (std::size_t d = 0; d < scene.deformables.size(); ++d) {
    const Mesh& mesh = scene.deformables[d].mesh;
    Extent extent;
    for (const Vector& node : mesh.nodes) extent.add(spot_of(precise(node)));
    solids_.push_back({.part = {reference::PartKind::deformable, d},
                       .mesh = &mesh,
                       .surface = scene.contact ? surface_of(mesh) : std::vector<Triangle>(),
                       .thickness = mesh.tetrahedra.empty() ? HUGE_VAL : extent.thickness()});
  }
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const Body& body = scene.bodies[i];
    std::optional<Field> field = field_of(body);
    if (!field) continue;
    Solid& solid =
        solids_.emplace_back(solid_of({reference::PartKind::body, i}, std::move(*field)));
    solid.moves = body.moves();
    solid.is_dynamic = body.is_dynamic();
  }
  auto colliders =
      to_model<double>({.solver = scene.solver, .colliders = scene.colliders}).colliders;
  for (std::size_t i = 0; i < colliders.size(); ++i) {
    colliders[i].position = spot_of(precise(scene.colliders[i].position) - origin_);
    Solid& solid = solids_.emplace_back(solid_of({reference::PartKind::collider, i}, colliders[i]));
    solid.moves = solid.is_dynamic = false;
  }
}

std::vector<Placed> Solids::placed_in(const Frame& frame) const {
  std::vector<Placed> all;
  all.reserve(solids_.size());
  for (const Solid& solid : solids_) {
    Placed& placed = all.emplace_back(Placed{.solid = &solid});
    if (!solid.field) {
      for (const ParticleState& particle : frame.particles[solid.part.index])
        placed.points.push_back(spot_of(particle.position - origin_));
    } else if (solid.part.kind == reference::PartKind::body) {
      const BodyState& state = frame.bodies[solid.part.index];
      const Rotation<Precise>& q = state.orientation;
      placed.orientation = {q.w.to_double(), spot_of({q.x, q.y, q.z})};
      placed.points = {spot_of(state.position - origin_)};
    } else {
      placed.orientation = solid.field->orientation;
      placed.points = {solid.field->position};
    }
  }
  return all;
}

// They are swept along the axis on which they are most spread out.
std::vector<std::pair<std::size_t, std::size_t>> overlapping(std::span<const Extent> boxes) {
  Extent corners;
  for (const Extent& box : boxes) {
    if (std::isfinite(box.thickness())) corners.add(box.low);
  }
  const Spot spread = corners.high - corners.low;
  const std::size_t axis = spread.x >= std::max(spread.y, spread.z) ? 0
                           : spread.y >= spread.z                   ? 1
                                                                    : 2;
  std::vector<std::size_t> order(boxes.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t i, std::size_t j) {
    return boxes[i].low[axis] < boxes[j].low[axis];
  });
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (auto i = order.begin(); i != order.end(); ++i) {
    for (auto j = i + 1; j != order.end() && boxes[*j].low[axis] <= boxes[*i].high[axis]; ++j) {
      if (boxes[*i].within(boxes[*j]).thickness() >= 0) pairs.emplace_back(std::minmax(*i, *j));
    }
  }
  return pairs;
}

}  // namespace validation
