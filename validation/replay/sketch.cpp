#include "replay/sketch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "analysis/strain.hpp"
#include "checks/picture.hpp"
#include "scene/fields.hpp"
#include "solvers/adapter.hpp"

namespace validation {
namespace {

using reports::Replay;
using Look = Replay::Look;

constexpr std::size_t kLeastPointsADeformable = 16;

/// The full size of the solid box that has a body's mass and inertia. If it has arms, the box is
/// shrunk until they show.
Spot box_of_inertia(const Body& body, double arm) {
  const Spot moments = place_of(body.inertia.value());
  Spot size;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double excess = moments.x + moments.y + moments.z - 2 * moments[axis];
    size[axis] = std::sqrt(6 * std::max(excess, 0.0) / body.mass.to_double());
  }
  std::array sorted{size.x, size.y, size.z};
  std::ranges::sort(sorted);
  const double share = arm > 0 ? std::min(1.0, arm / 3 / sorted[1]) : 1;
  const double least = sorted[2] / 100;  // a rod or a plate must keep faces to be seen by
  return share * Spot{std::max(size.x, least), std::max(size.y, least), std::max(size.z, least)};
}

}  // namespace

Sketch::Sketch(const Scene& scene, std::size_t most_points, const BodyMotion* subject)
    : scene_(scene),
      upright_(scene),
      arms_(scene.bodies.size()),
      has_shapes_(std::ranges::any_of(scene.bodies, &Body::has_shape)) {
  const auto reach = [&](std::size_t body, const Vector& anchor) {
    const Spot arm = place_of(anchor);
    arms_[body] = std::max(arms_[body], std::sqrt(dot(arm, arm)));
  };
  for_each_link(scene, [&](const auto& link) {
    reach(link.body_a, link.anchor_a);
    reach(link.body_b, link.anchor_b);
  });
  std::optional<std::size_t> body;
  std::optional<std::size_t> deformable;
  if (subject != nullptr) (subject->is_of_a_body() ? body : deformable) = subject->index;
  drawing_.frame_time = scene.solver.dt.to_double();
  add_deformables(scene.bodies.size() > 1 ? most_points / 2 : most_points, deformable);
  const bool has_links = scene.has_constraints() || !scene.springs.empty();
  add_bodies(has_links ? most_points * 3 / 4 : most_points, body);
  add_links(most_points);
  if (is_simplified_) drawing_.notes.emplace_back("A fine mesh is drawn with fewer of its points.");
  if (has_stand_ins_)
    drawing_.notes.push_back(
        fmt::format("A body with no shape is drawn as {}a box with the proportions of its inertia.",
                    has_shapes_ ? "the outline of " : ""));
}

int Sketch::add_point(const Source& source) {
  sources_.push_back(source);
  return static_cast<int>(sources_.size()) - 1;
}

int Sketch::point_on(std::size_t body, const Spot& anchor) {
  const auto [known, is_new] = known_points_.try_emplace({body, {anchor.x, anchor.y, anchor.z}});
  if (!is_new) return known->second;
  const Body& own = scene_.bodies[body];
  if (own.moves()) return known->second = add_point({.owner = body, .anchor = anchor});
  drawing_.fixed.push_back(
      upright_(place_of(own.position) + rotate(turn_of(precise(own.orientation)), anchor)));
  return known->second = -static_cast<int>(drawing_.fixed.size());
}

void Sketch::mark_from(std::size_t first_shape, std::string name) {
  const auto moving = static_cast<std::size_t>(std::ranges::count_if(scene_.bodies, &Body::moves));
  if (moving + scene_.deformables.size() < 2) return;
  for (Replay::Shape& shape : std::span(drawing_.shapes).subspan(first_shape))
    shape.is_marked = true;
  drawing_.marked_name = std::move(name);
}

void Sketch::add_deformables(std::size_t most_points, std::optional<std::size_t> marked) {
  const std::size_t all = scene_.deformables.size();
  const std::size_t count = std::min(all, most_points / kLeastPointsADeformable);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t index = (marked.value_or(0) + i) % all;
    add_deformable(index, most_points / count);
    if (index == marked) mark_from(0, label("deformable", scene_.deformables[index].name, index));
  }
  if (count < all)
    drawing_.notes.push_back(fmt::format("The replay draws {} of the {} deformables.", count, all));
}

void Sketch::add_deformable(std::size_t index, std::size_t most_points) {
  const Deformable& body = scene_.deformables[index];
  std::map<std::size_t, int> by_node;
  const auto point_of = [&](std::size_t node) {
    const auto [known, is_new] = by_node.try_emplace(node);
    if (is_new) known->second = add_point({.owner = index, .node = node});
    return known->second;
  };
  const FewTriangles surface = simplified_surface(body.mesh, most_points);
  for (const auto& [a, b, c] : surface.triangles)
    drawing_.shapes.push_back({Look::skin, {point_of(a), point_of(b), point_of(c)}});

  std::vector<std::size_t> loose;
  const std::vector<bool> used = used_nodes(body.mesh.tetrahedra, body.mesh.nodes.size());
  for (std::size_t node = 0; node < used.size(); ++node) {
    if (!used[node]) loose.push_back(node);
  }
  const std::vector<std::size_t> dots = reports::evenly_spaced(loose.size(), most_points / 2);
  for (const std::size_t i : dots) drawing_.shapes.push_back({Look::dot, {point_of(loose[i])}});
  is_simplified_ = is_simplified_ || surface.is_simplified || dots.size() < loose.size();
  for (const auto& [node, point] : by_node) {
    if (start_of(body, node).pin != nullptr) drawing_.shapes.push_back({Look::dot, {point}});
  }
}

// Static shapes come first, since a floor's centre may be far from what lies on it.
void Sketch::add_bodies(std::size_t most_points, std::optional<std::size_t> marked) {
  const std::vector<Body>& bodies = scene_.bodies;
  const std::size_t middle = marked.value_or(bodies.size() / 2);
  const Spot centre = place_of(bodies[middle].position);
  std::vector<std::pair<double, std::size_t>> nearest;
  for (std::size_t i = kWorld + 1; i < bodies.size(); ++i) {
    const Spot away = place_of(bodies[i].position) - centre;
    if (bodies[i].moves() || bodies[i].has_shape())
      nearest.emplace_back(i == middle ? -1 : dot(away, away), i);
  }
  std::ranges::sort(nearest);
  for (const auto& [distance, i] : nearest) {
    if (!bodies[i].moves() && drawing_.fixed.size() < most_points / 5) add_body(i);
  }
  for (const auto& [distance, i] : nearest) {
    if (used() >= most_points) break;
    const std::size_t first_shape = drawing_.shapes.size();
    if (!drawn_sizes_.contains(i)) add_body(i);
    if (i == marked) mark_from(first_shape, label("body", bodies[i].name, i));
  }
  if (drawn_sizes_.size() == nearest.size()) return;
  drawing_.notes.push_back(
      fmt::format("The replay draws {} of the {} bodies: those that start nearest to {}.",
                  drawn_sizes_.size(), nearest.size(), label("body", bodies[middle].name, middle)));
}

void Sketch::add_body(std::size_t index) {
  const Body& body = scene_.bodies[index];
  const PointOf point_of = [&](const Spot& anchor) { return point_on(index, anchor); };
  Spot& size = drawn_sizes_[index];
  if (body.radius || body.capsule) {
    const Capsule capsule = body.capsule.value_or(Capsule{body.radius.value_or(0)});
    const double radius = capsule.radius.to_double();
    size = {2 * radius, 2 * radius + capsule.length.to_double(), 2 * radius};
    add_capsule(radius, capsule.length.to_double(), point_of, drawing_.shapes);
    if (!body.turns()) return;
    // Two spots, so that one always shows how it spins.
    for (const double way : {-radius, radius})
      drawing_.shapes.push_back({Look::dot, {point_of(way * Spot{0.36, 0.48, 0.8})}});
  } else if (body.box || (body.is_dynamic() && body.inertia)) {
    has_stand_ins_ = has_stand_ins_ || !body.box;
    size = body.box ? place_of(*body.box) : box_of_inertia(body, arms_[index]);
    (has_shapes_ && !body.box ? add_outline_of_box : add_box)(size, point_of, drawing_.shapes);
  } else {
    drawing_.shapes.push_back({Look::mass, {point_of({})}});
  }
}

void Sketch::add_once(Look look, std::vector<int> points) {
  // The rows of one joint stand together, and often share their anchors.
  const std::span recent =
      std::span(drawing_.shapes).last(std::min<std::size_t>(drawing_.shapes.size(), 8));
  const auto is_same = [&](const Replay::Shape& shape) {
    return shape.look == look && shape.points == points;
  };
  if (std::ranges::none_of(recent, is_same)) drawing_.shapes.push_back({look, std::move(points)});
}

// An anchor that lies outside its body is on an arm.
int Sketch::add_end(std::size_t body, const Vector& anchor) {
  const Spot own = place_of(anchor);
  const int point = point_on(body, own);
  const auto drawn = drawn_sizes_.find(body);
  if (drawn == drawn_sizes_.end()) return point;
  const Spot reach = 0.55 * drawn->second;
  if (std::abs(own.x) > reach.x || std::abs(own.y) > reach.y || std::abs(own.z) > reach.z)
    add_once(Look::rod, {point_on(body, {}), point});
  return point;
}

void Sketch::add_link(int a, int b, const Spring& spring) {
  if (a < b) std::swap(a, b);
  if (b < 0) add_once(Look::joint, {b});
  if (spring.break_force && a >= 0) {
    a = add_point(Source(sources_[static_cast<std::size_t>(a)]));
    breaks_.push_back({static_cast<std::size_t>(&spring - scene_.springs.data()), a, b});
  }
  add_once(Look::coil, {b, a});
}

void Sketch::add_link(int a, int b, const Row& row) {
  if (row.kind == RowKind::angular || row.drive.model == RowModel::disabled) return;
  const Look line = row.drive.model == RowModel::hard ? Look::rod : Look::coil;
  add_once(row.kind == RowKind::distance ? line : Look::link, {a, b});
  add_once(Look::joint, {std::min(a, b)});
}

void Sketch::add_link(int a, int b, const Joint& joint) {
  const bool is_rod = joint.kind == JointKind::distance;
  add_once(is_rod ? Look::rod : Look::link, {a, b});
  if (is_rod) add_once(Look::joint, {a});
  add_once(Look::joint, {b});
}

void Sketch::add_links(std::size_t most_points) {
  const auto is_drawn = [&](std::size_t body) {
    return !scene_.bodies[body].moves() || drawn_sizes_.contains(body);
  };
  std::size_t count = 0;
  std::size_t left_out = 0;
  for_each_link(scene_, [&](const auto& link) {
    if (!is_drawn(link.body_a) || !is_drawn(link.body_b)) return;
    if (++count > most_points || used() >= most_points) {
      ++left_out;
      return;
    }
    const int a = add_end(link.body_a, link.anchor_a);
    add_link(a, add_end(link.body_b, link.anchor_b), link);
  });
  if (left_out == 0) return;
  drawing_.notes.push_back(
      fmt::format("The replay leaves out {} of the {} springs, rows and joints among those bodies.",
                  left_out, count));
}

Replay::Moment Sketch::moment(const Frame& frame) const {
  Replay::Moment moment{.time = frame.time.to_double()};
  moment.points.reserve(sources_.size());
  for (const Source& source : sources_) {
    if (source.node) {
      moment.points.push_back(
          upright_(rounded(frame.particles[source.owner][*source.node].position)));
    } else {
      const BodyState& body = frame.bodies[source.owner];
      moment.points.push_back(
          upright_(rounded(body.position) + rotate(turn_of(body.orientation), source.anchor)));
    }
  }
  for (const auto& [spring, end, other] : breaks_) {
    if (spring >= frame.springs.size() || !frame.springs[spring].broken) continue;
    moment.points[static_cast<std::size_t>(end)] =
        other < 0 ? drawing_.fixed[static_cast<std::size_t>(-1 - other)]
                  : moment.points[static_cast<std::size_t>(other)];
  }
  return moment;
}

Replay Sketch::replay(std::vector<Replay::Run> runs, std::vector<Replay::Moment> ghost) const {
  Replay replay = drawing_;
  replay.runs = std::move(runs);
  replay.ghost = std::move(ghost);
  add_colliders(scene_, replay);
  return replay;
}

}  // namespace validation
