#include "contact/geometry/soft_pairs.hpp"

namespace hooke::detail::geometry {
namespace {

bool can_move(const SoftPoint& point, const Courses& courses) {
  Scaled sum;
  for (std::size_t i = 0; i < point.count; ++i) {
    if (courses.points[point.points[i]].is_movable) sum += point.weights[i];
  }
  return sum > kOne.times_two_to(-4);
}

std::uint32_t listed(const SoftPoint& point, Touches& found) {
  found.soft_points.push_back(point);
  return static_cast<std::uint32_t>(found.soft_points.size() - 1);
}

/// The vertices of one deformable against the faces of the other.
void add_vertices(const Inquiry& inquiry, SoftView& own, SoftView& other, bool own_is_a,
                  const Ruler& ruler) {
  if (other.mesh().faces.empty()) return;
  const i64 size = pair_size(own.size(), other.size());
  for (const std::uint32_t i : own.near(Soft::particles, other.soft().bounds())) {
    if (!own.mesh().is_vertex(i)) continue;
    const auto faces = [&](const Word3& direction) { return own.vertex_faces(i, direction); };
    const std::optional<Landing> landing = land(own.spot(i), faces, other, size, ruler);
    if (!landing) continue;
    const BlockVec outwards = block_of_direction(other.facet(landing->face).normal);
    const Scaled gap = ruler.metres(landing->foot.gap);
    const SoftPoint foot = other.on_face(landing->face, landing->foot.weights);
    using Kind = ContactFeatures::Kind;
    if (own_is_a) {
      inquiry.add({.normal = -outwards, .gap = gap, .features = {Kind::vertex_of_a, i, 0}},
                  own.on_particle(i), foot);
    } else {
      inquiry.add({.normal = outwards, .gap = gap, .features = {Kind::vertex_of_b, 0, i}}, foot,
                  own.on_particle(i));
    }
  }
}

void add_edges(const Inquiry& inquiry, SoftView& a, SoftView& b, const Ruler& ruler) {
  for (const std::uint32_t i : a.near(Soft::edges, b.soft().bounds())) {
    const auto faces = [&](const Word3& direction) { return a.edge_faces(i, direction); };
    for (const std::uint32_t j : b.near(Soft::edges, a.soft().box_of(Soft::edges, i))) {
      const std::optional<EdgeContact> met = edge_contact(a.rod(i), faces, b, j, ruler.touching());
      if (!met) continue;
      inquiry.add({.normal = block_of_direction(met->normal),
                   .gap = ruler.metres(met->crossing.gap),
                   .features = {ContactFeatures::Kind::edge_edge, i, j}},
                  a.on_edge(i, met->crossing.along[0]), b.on_edge(j, met->crossing.along[1]));
    }
  }
}

}  // namespace

void Inquiry::add(const Solid& a, Touch touch, const SoftPoint& on_b) const {
  if (!a.is_movable && !can_move(on_b, courses)) return;
  touch.soft_points = {0, listed(on_b, found)};
  found.touches.push_back(touch);
}

void Inquiry::add(Touch touch, const SoftPoint& on_a, const SoftPoint& on_b) const {
  if (!can_move(on_a, courses) && !can_move(on_b, courses)) return;
  touch.soft_points = {listed(on_a, found), listed(on_b, found)};
  found.touches.push_back(touch);
}

void soft_and_soft(const Inquiry& inquiry, Soft& a, std::size_t number_of_a, Soft& b,
                   std::size_t number_of_b) {
  const Vec3 origin = inquiry.points_of(number_of_a)[0].position;
  const Ruler ruler(std::max(a.top(origin, inquiry.h), b.top(origin, inquiry.h)));
  SoftView view_of_a = inquiry.view(a, number_of_a, origin, ruler);
  SoftView view_of_b = inquiry.view(b, number_of_b, origin, ruler);
  add_vertices(inquiry, view_of_a, view_of_b, true, ruler);
  add_vertices(inquiry, view_of_b, view_of_a, false, ruler);
  add_edges(inquiry, view_of_a, view_of_b, ruler);
}

}  // namespace hooke::detail::geometry
